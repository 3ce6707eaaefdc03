package npz

import (
	"archive/zip"
	"bufio"
	"io"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/numpy"
)

// An array streams the numbers of one .npy file, so that no declared size is ever allocated.
type array struct {
	numpy.Header
	name string
	data *bufio.Reader
	left int64
	err  error // the first
}

func openArray(archive *zip.Reader, name string, r *input.Reading) *array {
	a := &array{name: name}
	at := slices.IndexFunc(archive.File, func(f *zip.File) bool { return f.Name == name+".npy" })
	if at < 0 {
		return a.fail("is missing")
	}
	var member io.Reader
	if member, a.err = r.OpenMember(archive.File[at]); a.err != nil {
		return a
	}
	a.data = bufio.NewReader(member)
	header, ok := numpy.ReadHeader(a.data)
	if !ok || len(header.Shape) > 1 {
		return a.fail("is no list of real numbers")
	}
	a.Header, a.left = header, 1
	if len(a.Shape) == 1 {
		a.left = int64(a.Shape[0])
	}
	return a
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
	if a.Kind == 'U' {
		return strings.ReplaceAll(string(a.take(4*a.Width)), "\x00", "")
	}
	return string(a.take(a.Width))
}

func (a *array) number() float64 { return a.Number(a.take(max(a.Width, 1))) }

// index reads a whole number from least to most.
func (a *array) index(least, most int64) int64 {
	value := a.number()
	if a.Kind == 'f' || value < float64(least) || value > float64(most) {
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
