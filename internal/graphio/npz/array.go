package npz

import (
	"archive/zip"
	"bufio"
	"encoding/binary"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/sbinet/npyio/npy"
	"github.com/x448/float16"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// An array streams the numbers of one .npy file, so that no declared size is ever allocated.
type array struct {
	name  string
	data  *bufio.Reader
	order binary.ByteOrder
	kind  byte // NumPy's letter
	width int
	left  int64
	err   error // the first
}

var numberType = regexp.MustCompile(`^[<>|=](b1|[iu][1248]|f[248]|[SU]3)$`)

func openArray(archive *zip.Reader, name string, r *input.Reading) *array {
	a := &array{name: name, order: binary.LittleEndian}
	at := slices.IndexFunc(archive.File, func(f *zip.File) bool { return f.Name == name+".npy" })
	if at < 0 {
		return a.fail("is missing")
	}
	var member io.Reader
	if member, a.err = r.OpenMember(archive.File[at]); a.err != nil {
		return a
	}
	a.data = bufio.NewReader(member)
	header, ok := readHeader(a.data)
	descr := header.Descr
	if !ok || len(descr.Shape) > 1 || !numberType.MatchString(descr.Type) {
		return a.fail("is no list of real numbers")
	}
	if descr.Type[0] == '>' {
		a.order = binary.BigEndian
	}
	a.kind, a.width, a.left = descr.Type[1], int(descr.Type[2]-'0'), 1
	if len(descr.Shape) == 1 {
		a.left = int64(descr.Shape[0])
	}
	return a
}

// readHeader takes only version 1, whose header has at most 64 KiB. npyio allocates what a header declares,
// and panics on one that is malformed.
func readHeader(data *bufio.Reader) (header npy.Header, ok bool) {
	defer func() { ok = recover() == nil && ok }()
	if start, _ := data.Peek(7); string(start) != "\x93NUMPY\x01" {
		return header, false
	}
	reader, err := npy.NewReader(data)
	if err != nil {
		return header, false
	}
	return reader.Header, true
}

func (a *array) fail(cause string) *array {
	if a.err == nil {
		a.err = input.Errorf(0, input.CodeInvalid, "the array %q %s: write the matrix again with scipy.sparse.save_npz", a.name, cause)
	}
	return a
}

// take returns the next bytes, or zeros after an error.
func (a *array) take(size int) []byte {
	if a.left--; a.left < 0 {
		a.fail("is too short")
	}
	if a.err != nil {
		return make([]byte, size)
	}
	value, err := a.data.Peek(size)
	if err == nil {
		_, _ = a.data.Discard(size) // they are in the buffer
		return value
	}
	if err != io.EOF {
		a.err = err
	}
	return a.fail("is cut short").take(size)
}

// word reads a name of three letters, as bytes or as UTF-32.
func (a *array) word() string {
	if a.kind == 'U' {
		return strings.ReplaceAll(string(a.take(4*a.width)), "\x00", "")
	}
	return string(a.take(a.width))
}

func (a *array) number() float64 {
	var bits uint64
	switch value := a.take(max(a.width, 1)); a.width {
	case 2:
		bits = uint64(a.order.Uint16(value))
	case 4:
		bits = uint64(a.order.Uint32(value))
	case 8:
		bits = a.order.Uint64(value)
	default:
		bits = uint64(value[0])
	}
	switch spare := 64 - 8*a.width; {
	case a.kind == 'i':
		return float64(int64(bits<<spare) >> spare)
	case a.kind != 'f':
		return float64(bits)
	case a.width == 2:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case a.width == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// index reads a whole number from least to most.
func (a *array) index(least, most int64) int64 {
	value := a.number()
	if a.kind == 'f' || value < float64(least) || value > float64(most) {
		a.fail("holds a number that does not fit the matrix")
		return least
	}
	return int64(value)
}

// end reads to the end of the file, where its checksum is tested.
func (a *array) end() error {
	if a.err != nil {
		return a.err
	}
	if _, err := a.data.ReadByte(); err != nil && err != io.EOF {
		return err
	} else if a.left > 0 || err == nil {
		a.fail("is too long")
	}
	return a.err
}
