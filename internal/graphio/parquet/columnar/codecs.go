package columnar

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// sized returns buffer with the given length, replaced if it is too small.
func sized[T any](buffer []T, length int, itemBytes int64, reserve func(int64) error) ([]T, error) {
	if length <= cap(buffer) {
		return buffer[:length], nil
	}
	room := length + length/8 // Pages differ a little in size.
	if err := reserve(itemBytes * int64(room-cap(buffer))); err != nil {
		return nil, err
	}
	return make([]T, length, room), nil
}

// unpack returns the size bytes that packed holds, in *buffer unless they are stored as they are.
func (c *Cursor) unpack(buffer *[]byte, packed []byte, size int) ([]byte, error) {
	// Zstandard's densest block gives 128 KiB for four bytes. Only Brotli can pass that, on pages that no writer makes.
	const maxRatio = 1 << 15
	if c.codec == format.Uncompressed || size == 0 {
		return packed, nil
	}
	if size < 0 || size/maxRatio > len(packed) {
		return nil, c.damaged()
	}
	err := c.file.budget.Unpack(int64(size))
	if err != nil {
		return nil, err
	}
	if *buffer, err = sized(*buffer, size, 1, c.file.budget.Reserve); err != nil {
		return nil, err
	}
	dst, ok := *buffer, false
	switch c.codec {
	case format.Snappy:
		if length, err := snappy.DecodedLen(packed); err == nil && length == size {
			_, err = snappy.Decode(dst, packed)
			ok = err == nil
		}
	case format.Gzip:
		reader, err := gzip.NewReader(bytes.NewReader(packed))
		ok = err == nil && fills(dst, reader)
	case format.Brotli:
		ok = fills(dst, brotli.NewReader(bytes.NewReader(packed)))
	case format.Zstd:
		if c.zstd == nil {
			if c.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
				return nil, err
			}
		}
		dst, err = c.zstd.DecodeAll(packed, dst[:0])
		ok = err == nil && len(dst) == size
	case format.Lz4Raw:
		ok = lz4Block(dst, packed)
	case format.Lz4: // Hadoop's frames, though some writers meant a bare block.
		ok = lz4Frames(dst, packed) || lz4Block(dst, packed)
	default:
		return nil, unreadable("it is compressed with %v; write it with Snappy, Zstandard, gzip, Brotli or LZ4", c.codec)
	}
	if !ok {
		return nil, c.damaged()
	}
	return dst, nil
}

// fills reads to the end, where gzip checks its sum.
func fills(dst []byte, reader io.Reader) bool {
	if _, err := io.ReadFull(reader, dst); err != nil {
		return false
	}
	_, err := io.ReadFull(reader, make([]byte, 1))
	return err == io.EOF
}

func lz4Block(dst, packed []byte) bool {
	size, err := lz4.UncompressBlock(packed, dst)
	return err == nil && size == len(dst)
}

func lz4Frames(dst, packed []byte) bool {
	for len(dst) > 0 {
		sizes, ok := take(&packed, 8)
		if !ok {
			return false
		}
		part, fits := take(&dst, int64(binary.BigEndian.Uint32(sizes)))
		block, whole := take(&packed, int64(binary.BigEndian.Uint32(sizes[4:])))
		if !fits || !whole || !lz4Block(part, block) {
			return false
		}
	}
	return true
}
