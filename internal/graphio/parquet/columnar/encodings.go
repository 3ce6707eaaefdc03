package columnar

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go/format"
)

// A decoder yields a page's values in their plain form, each valid until the next call.
// It returns false when the data runs out or is damaged.
type decoder func() ([]byte, bool)

func (c *Column) decoder(encoding format.Encoding, data []byte) (decoder, error) {
	switch {
	case c.Kind == Boolean && encoding == format.Plain:
		bits := packedBits{data: data, width: 1}
		return widened(bits.next), nil
	case c.Kind == Boolean && encoding == format.RLE:
		data, _ = takeSized(&data)
		bits := runs{data: data, bits: packedBits{width: 1}}
		return widened(bits.next), nil
	case encoding == format.Plain:
		return plain(data, c.width), nil
	case encoding == format.ByteStreamSplit && c.width > 0 && c.width <= maxDecimalBytes:
		return byteStreams(data, c.width), nil
	case encoding == format.DeltaBinaryPacked && c.integer:
		numbers, value := newDeltas(data), make([]byte, 8)
		return func() ([]byte, bool) {
			number, ok := numbers.next()
			binary.LittleEndian.PutUint64(value, uint64(number))
			return value[:c.width], ok
		}, nil
	case encoding == format.DeltaLengthByteArray && c.width == 0:
		return lengthsFirst(data), nil
	case encoding == format.DeltaByteArray:
		return sharedPrefixes(data, c.width), nil
	}
	return nil, unreadable("column %q has the encoding %v, which does not suit its type", c.Name, encoding)
}

// take cuts size bytes off the front of data.
func take(data *[]byte, size int64) ([]byte, bool) {
	if size < 0 || size > int64(len(*data)) {
		return nil, false
	}
	taken := (*data)[:size]
	*data = (*data)[size:]
	return taken, true
}

// takeSized cuts off a 32-bit length and that many bytes.
func takeSized(data *[]byte) ([]byte, bool) {
	size, ok := take(data, 4)
	if !ok {
		return nil, false
	}
	return take(data, int64(binary.LittleEndian.Uint32(size)))
}

func takeUvarint(data *[]byte) (uint64, bool) {
	value, size := binary.Uvarint(*data)
	if size <= 0 {
		return 0, false
	}
	*data = (*data)[size:]
	return value, true
}

func takeVarint(data *[]byte) (int64, bool) {
	zigzag, ok := takeUvarint(data)
	return int64(zigzag>>1) ^ -int64(zigzag&1), ok
}

func plain(data []byte, width int) decoder {
	if width == 0 {
		return func() ([]byte, bool) { return takeSized(&data) }
	}
	return func() ([]byte, bool) { return take(&data, int64(width)) }
}

// widened gives each bit a byte.
func widened(next func() (uint64, bool)) decoder {
	value := make([]byte, 1)
	return func() ([]byte, bool) {
		bit, ok := next()
		value[0] = byte(bit)
		return value, ok
	}
}

// byteStreams reads every value's first byte, then every value's second, and so on.
func byteStreams(data []byte, width int) decoder {
	count, at, value := len(data)/width, 0, make([]byte, width)
	return func() ([]byte, bool) {
		if at == count {
			return nil, false
		}
		for i := range value {
			value[i] = data[i*count+at]
		}
		at++
		return value, true
	}
}

func lengthsFirst(data []byte) decoder {
	lengths := newDeltas(data)
	data = lengths.rest()
	return func() ([]byte, bool) {
		length, ok := lengths.next()
		if !ok {
			return nil, false
		}
		return take(&data, int64(int32(length)))
	}
}

// sharedPrefixes reads values that each keep the start of the one before.
func sharedPrefixes(data []byte, width int) decoder {
	prefixes := newDeltas(data)
	suffixes := lengthsFirst(prefixes.rest())
	var value []byte
	return func() ([]byte, bool) {
		prefix, hasPrefix := prefixes.next()
		suffix, hasSuffix := suffixes()
		kept := int(int32(prefix))
		if !hasPrefix || !hasSuffix || kept < 0 || kept > len(value) {
			return nil, false
		}
		value = append(value[:kept], suffix...)
		return value, width == 0 || len(value) == width
	}
}

// packedBits reads numbers of one width, least significant bit first.
type packedBits struct {
	data      []byte
	at, width uint64 // in bits
}

func (p *packedBits) next() (uint64, bool) {
	if p.at+p.width > 8*uint64(len(p.data)) {
		return 0, false
	}
	window, shift := p.data[p.at/8:], p.at%8
	if len(window) < 9 {
		var padded [9]byte
		copy(padded[:], window)
		window = padded[:]
	}
	p.at += p.width
	return (binary.LittleEndian.Uint64(window)>>shift | uint64(window[8])<<(64-shift)) & (1<<p.width - 1), true
}

// start takes the bytes of count numbers. Writers may leave off the padding of the last few.
func (p *packedBits) start(data *[]byte, count uint64) {
	p.data, _ = take(data, int64(min(count*p.width/8, uint64(len(*data)))))
	p.at = 0
}

// runs reads the hybrid of repeated and bit-packed runs that holds definition levels and dictionary indexes.
type runs struct {
	data     []byte
	bits     packedBits
	left     uint64 // in this run
	packed   bool
	repeated uint64
}

func (r *runs) next() (uint64, bool) {
	for r.left == 0 {
		header, ok := takeUvarint(&r.data)
		if !ok || header >= 1<<32 || r.bits.width > 32 {
			return 0, false
		}
		if r.left, r.packed = header>>1, header&1 == 1; r.packed {
			r.left *= 8
			r.bits.start(&r.data, r.left)
			continue
		}
		value, ok := take(&r.data, int64(r.bits.width+7)/8)
		if !ok {
			return 0, false
		}
		var padded [8]byte
		copy(padded[:], value)
		r.repeated = binary.LittleEndian.Uint64(padded[:])
	}
	r.left--
	if r.packed {
		return r.bits.next()
	}
	return r.repeated, true
}

// deltas reads DELTA_BINARY_PACKED: a first number, then blocks of differences in bit-packed miniblocks.
type deltas struct {
	data                     []byte
	miniblocks, perMiniblock uint64
	left, leftInMiniblock    uint64 // numbers
	started                  bool
	last, least              int64
	widths                   []byte // of the block's remaining miniblocks
	bits                     packedBits
}

// newDeltas returns an empty sequence if the header is damaged.
func newDeltas(data []byte) *deltas {
	const maxBlock = 1 << 20
	block, _ := takeUvarint(&data)
	miniblocks, _ := takeUvarint(&data)
	count, _ := takeUvarint(&data)
	first, ok := takeVarint(&data)
	if !ok || miniblocks == 0 || block > maxBlock || block < miniblocks || block/miniblocks%8 != 0 {
		return &deltas{}
	}
	return &deltas{data: data, miniblocks: miniblocks, perMiniblock: block / miniblocks, left: count, last: first}
}

func (d *deltas) nextMiniblock() bool {
	if len(d.widths) == 0 {
		var hasLeast, hasWidths bool
		d.least, hasLeast = takeVarint(&d.data)
		if d.widths, hasWidths = take(&d.data, int64(d.miniblocks)); !hasLeast || !hasWidths {
			return false
		}
	}
	if d.bits.width, d.widths = uint64(d.widths[0]), d.widths[1:]; d.bits.width > 64 {
		return false
	}
	d.bits.start(&d.data, d.perMiniblock)
	d.leftInMiniblock = d.perMiniblock
	return true
}

func (d *deltas) next() (int64, bool) {
	if d.left == 0 || d.started && d.leftInMiniblock == 0 && !d.nextMiniblock() {
		return 0, false
	}
	d.left--
	if !d.started {
		d.started = true
		return d.last, true
	}
	difference, ok := d.bits.next()
	d.leftInMiniblock--
	d.last += d.least + int64(difference)
	return d.last, ok
}

// rest returns the bytes after a sequence that has not been read from, and leaves it unread.
func (d deltas) rest() []byte {
	for passed := uint64(1); passed < d.left; passed += d.perMiniblock {
		if !d.nextMiniblock() {
			return nil
		}
	}
	return d.data
}
