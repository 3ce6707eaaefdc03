// Package codec writes and reads values as CBOR (RFC 8949), under names that the caller gives to their fields.
//
// A document is a CBOR array of byte strings. The first, the head, is a CBOR map of the fields. The others are
// sections that the head refers to by number. A section holds a large array as it lies in memory, little-endian,
// so that a graph is written and read at the speed of a copy, with no second copy held.
package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unsafe"

	"github.com/fxamacker/cbor/v2"

	"github.com/eigencut/eigencut/internal/engine/huge"
)

// ErrMalformed reports input that was not written for these fields.
var ErrMalformed = errors.New("the encoding is malformed")

func malformed(format string, figures ...any) error {
	return fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, figures...))
}

// The options are constant, so that an error here would show in every test.
var (
	encoding, _ = cbor.EncOptions{Sort: cbor.SortBytewiseLexical, Time: cbor.TimeRFC3339Nano}.EncMode()
	decoding, _ = cbor.DecOptions{MaxArrayElements: 1<<31 - 1, MaxMapPairs: 1<<31 - 1, UTF8: cbor.UTF8DecodeInvalid}.DecMode()
)

// The first bytes of a CBOR array and of a byte string, each with a length of 8 bytes.
const (
	arrayStart = 0x9b
	bytesStart = 0x5b
	startBytes = 1 + 8
)

// A writer collects the sections that a head refers to. Each is made only when its turn comes.
type writer struct {
	sections []func() ([]byte, error)
	// allowStructs lets the CBOR library name the fields of a plain struct, by their tags.
	allowStructs bool
}

// add returns the section's number. The head is number 0.
func (w *writer) add(section func() ([]byte, error)) int {
	w.sections = append(w.sections, section)
	return len(w.sections)
}

func (w *writer) head(fields Fields) ([]byte, error) {
	tree, err := fields.encode(w)
	if err != nil {
		return nil, err
	}
	return encoding.Marshal(tree)
}

// A reader knows what to do with each section that its head has referred to.
type reader struct {
	awaited map[int]func(section []byte) error
	size    int64 // of the document, which bounds what a damaged head can ask for
	strict  bool  // refuse a name that the fields do not have
}

func newReader(size int64) *reader {
	return &reader{awaited: map[int]func([]byte) error{}, size: size}
}

// take passes over a section that no known field refers to.
func (r *reader) take(number int, section []byte) error {
	use := r.awaited[number]
	if use == nil {
		return nil
	}
	delete(r.awaited, number)
	return use(section)
}

func (r *reader) finish() error {
	if len(r.awaited) > 0 {
		return malformed("%d sections are missing", len(r.awaited))
	}
	return nil
}

// Write writes the fields as a document. It leaves out those that are zero.
func Write(out io.Writer, fields Fields) error {
	var w writer
	head, err := w.head(fields)
	if err != nil {
		return err
	}
	if err := writeStart(out, arrayStart, 1+len(w.sections)); err != nil {
		return err
	}
	if err := writeBytes(out, head); err != nil {
		return err
	}
	for _, produce := range w.sections {
		section, err := produce()
		if err != nil {
			return err
		}
		if err := writeBytes(out, section); err != nil {
			return err
		}
	}
	return nil
}

func writeStart(out io.Writer, kind byte, length int) error {
	_, err := out.Write(binary.BigEndian.AppendUint64([]byte{kind}, uint64(length)))
	return err
}

func writeBytes(out io.Writer, data []byte) error {
	if err := writeStart(out, bytesStart, len(data)); err != nil {
		return err
	}
	_, err := out.Write(data)
	return err
}

// Read fills zero fields from a document of size bytes. A field that the document lacks stays zero,
// and a name that the fields lack is passed over. The errors of in are returned as they are.
func Read(in io.Reader, size int64, fields Fields) error {
	rest := &io.LimitedReader{R: in, N: size}
	count, err := readStart(rest, arrayStart)
	if err != nil {
		return err
	}
	r := newReader(size)
	r.awaited[0] = func(head []byte) error { return fields.decode(r, head) }
	for number := range count {
		section, err := readBytes(rest)
		if err != nil {
			return err
		}
		if err := r.take(number, section); err != nil {
			return err
		}
	}
	if rest.N > 0 {
		return malformed("%d bytes follow its end", rest.N)
	}
	return r.finish()
}

func readStart(in *io.LimitedReader, kind byte) (length int, err error) {
	var start [startBytes]byte
	if err := readFull(in, start[:]); err != nil {
		return 0, err
	}
	stated := binary.BigEndian.Uint64(start[1:])
	if start[0] != kind || stated > uint64(in.N) {
		return 0, malformed("a section has a wrong start")
	}
	return int(stated), nil
}

func readBytes(in *io.LimitedReader) ([]byte, error) {
	length, err := readStart(in, bytesStart)
	if err != nil {
		return nil, err
	}
	data := Aligned(length)
	return data, readFull(in, data)
}

func readFull(in io.Reader, into []byte) error {
	_, err := io.ReadFull(in, into)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return malformed("it ends early")
	}
	return err
}

// Aligned returns bytes that can be viewed as an array of any kind of number.
func Aligned(length int) []byte {
	words := huge.Make[uint64]((length + 7) / 8)
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), length)
}

// Convert passes values from one set of fields to another, as if they were written and read, but copies no Array.
// It serves migrations, so a name that the target lacks is an error, and the source may hold structs with cbor tags.
func Convert(source, target Fields) error {
	w := writer{allowStructs: true}
	head, err := w.head(source)
	if err != nil {
		return err
	}
	r := newReader(1<<63 - 1)
	r.strict = true
	if err := target.decode(r, head); err != nil {
		return err
	}
	for i, produce := range w.sections {
		section, err := produce()
		if err != nil {
			return err
		}
		if err := r.take(i+1, section); err != nil {
			return err
		}
	}
	return r.finish()
}
