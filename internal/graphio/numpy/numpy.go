// Package numpy reads the header and the numbers of a .npy file.
package numpy

import (
	"bufio"
	"encoding/binary"
	"math"
	"regexp"

	"github.com/sbinet/npyio/npy"
	"github.com/x448/float16"
)

// Magic starts a .npy file.
const Magic = "\x93NUMPY"

// A Header describes an array.
type Header struct {
	Shape   []int
	Fortran bool // the first index varies fastest
	Kind    byte // NumPy's letter for the type
	Width   int  // bytes in a number, or letters in a string
	Order   binary.ByteOrder
}

// knownType takes real numbers, and the three letters by which SciPy names the form of a sparse matrix.
var knownType = regexp.MustCompile(`^[<>|=](b1|[iu][1248]|f[248]|[SU]3)$`)

// ReadHeader takes only version 1, whose header has at most 64 KiB. npyio allocates what a header declares,
// and panics on one that is malformed.
func ReadHeader(data *bufio.Reader) (h Header, ok bool) {
	defer func() { ok = recover() == nil && ok }()
	if start, _ := data.Peek(len(Magic) + 1); string(start) != Magic+"\x01" {
		return h, false
	}
	reader, err := npy.NewReader(data)
	if err != nil || !knownType.MatchString(reader.Header.Descr.Type) {
		return h, false
	}
	descr := reader.Header.Descr
	h = Header{Shape: descr.Shape, Fortran: descr.Fortran, Kind: descr.Type[1], Width: int(descr.Type[2] - '0'), Order: binary.LittleEndian}
	if descr.Type[0] == '>' {
		h.Order = binary.BigEndian
	}
	return h, true
}

// Number converts the value that starts the bytes.
func (h *Header) Number(value []byte) float64 {
	var bits uint64
	switch h.Width {
	case 2:
		bits = uint64(h.Order.Uint16(value))
	case 4:
		bits = uint64(h.Order.Uint32(value))
	case 8:
		bits = h.Order.Uint64(value)
	default:
		bits = uint64(value[0])
	}
	switch spare := 64 - 8*h.Width; {
	case h.Kind == 'i':
		return float64(int64(bits<<spare) >> spare)
	case h.Kind != 'f':
		return float64(bits)
	case h.Width == 2:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case h.Width == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// Floats fills dst from the bytes of as many values. It has short cuts for the two usual types.
func (h *Header) Floats(dst []float32, values []byte) {
	usual := h.Kind == 'f' && h.Order == binary.LittleEndian
	switch {
	case usual && h.Width == 4:
		for i := range dst {
			dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(values[4*i : 4*i+4]))
		}
	case usual && h.Width == 8:
		for i := range dst {
			dst[i] = float32(math.Float64frombits(binary.LittleEndian.Uint64(values[8*i : 8*i+8])))
		}
	default:
		for i := range dst {
			dst[i] = float32(h.Number(values[i*h.Width:]))
		}
	}
}
