package format1

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"unsafe"

	"github.com/eigencut/eigencut/internal/store/codec"
)

// A tag starts each value, and says what follows it. Counts are unsigned varints.
const (
	tagNil     = 0
	tagScalar  = 1 // a varint: a bool, an integer's two's complement, or the bits of a float64
	tagBytes   = 2 // a count, and the bytes of a string or of names
	tagNumbers = 3 // the width of one, a count of bytes, and little-endian numbers
	tagList    = 4 // a count, and values
	// tagStruct has, for each field that is not zero, its name's number and its value, and then 0.
	// Names are numbered from 1 as they first appear, where the text follows the number.
	tagStruct = 6
)

// decode reads a value from size bytes. It returns the reader's errors as they are.
func decode[T any](r io.Reader, size int64) (*T, error) {
	d := decoder{in: bufio.NewReaderSize(r, int(min(size, 4096))), left: size, fields: map[fieldKey][]int{}}
	value := new(T)
	d.value(reflect.ValueOf(value).Elem())
	if d.left != 0 {
		d.refuse("%d bytes follow its end", d.left)
	}
	return value, d.err
}

// A decoder keeps its first error, and reads only zeros after it.
type decoder struct {
	in     *bufio.Reader
	left   int64
	err    error
	names  []string
	fields map[fieldKey][]int
}

type fieldKey struct {
	owner reflect.Type
	name  uint64
}

func (d *decoder) refuse(format string, figures ...any) {
	d.fail(fmt.Errorf("%w: %s", codec.ErrMalformed, fmt.Sprintf(format, figures...)))
}

func (d *decoder) fail(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		d.refuse("it ends early")
	} else if d.err == nil {
		d.err = err
	}
}

// ReadByte implements io.ByteReader. It leaves errors in the decoder.
func (d *decoder) ReadByte() (byte, error) {
	if d.err != nil {
		return 0, nil
	}
	d.left--
	next, err := d.in.ReadByte()
	d.fail(err)
	return next, nil
}

func (d *decoder) number() uint64 {
	number, err := binary.ReadUvarint(d)
	if err != nil {
		d.refuse("%v", err)
	}
	return number
}

// count reads a number of things that take a byte or more each, so that damage cannot ask for boundless memory.
func (d *decoder) count() int {
	count := d.number()
	if count > uint64(max(0, d.left)) {
		d.refuse("a count passes its end")
	}
	if d.err != nil {
		return 0
	}
	return int(count)
}

// bytes returns memory that is aligned for any number.
func (d *decoder) bytes() []byte {
	size := d.count()
	data := codec.Aligned(size)
	_, err := io.ReadFull(d.in, data)
	d.left -= int64(size)
	d.fail(err)
	return data
}

// value reads into v, which is zero.
func (d *decoder) value(v reflect.Value) {
	tag, _ := d.ReadByte()
	if tag == tagNil || d.err != nil {
		return
	}
	for v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	fits := false
	switch tag {
	case tagScalar:
		fits = setScalar(v, d.number())
	case tagBytes:
		fits = setBytes(v, d.bytes())
	case tagNumbers:
		fits = setNumbers(v, d.number(), d.bytes())
	case tagList:
		fits = d.list(v)
	case tagStruct:
		fits = d.structure(v)
	}
	if !fits {
		d.refuse("a value with tag %d is no %s", tag, v.Type())
	}
}

func setScalar(v reflect.Value, bits uint64) (fits bool) {
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(bits != 0)
	case v.CanInt() && !v.OverflowInt(int64(bits)):
		v.SetInt(int64(bits))
	case v.CanUint() && !v.OverflowUint(bits):
		v.SetUint(bits)
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(bits))
	default:
		return false
	}
	return true
}

func setBytes(v reflect.Value, data []byte) (fits bool) {
	switch target := v.Addr().Interface().(type) {
	case *string:
		*target = string(data)
		return true
	case *names:
		return target.parse(data)
	}
	return false
}

func setNumbers(v reflect.Value, width uint64, data []byte) (fits bool) {
	switch v.Interface().(type) {
	case []int32, []int64, []float32, []float64:
	default:
		return false
	}
	number := v.Type().Elem()
	if uint64(number.Size()) != width || len(data)%int(width) != 0 {
		return false
	}
	v.Set(reflect.SliceAt(number, unsafe.Pointer(unsafe.SliceData(data)), len(data)/int(width)))
	return true
}

func (d *decoder) list(v reflect.Value) (fits bool) {
	count := d.count()
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), count, count))
	} else if v.Kind() != reflect.Array || v.Len() != count {
		return false
	}
	for i := 0; i < count && d.err == nil; i++ {
		d.value(v.Index(i))
	}
	return true
}

func (d *decoder) structure(v reflect.Value) (fits bool) {
	if v.Kind() != reflect.Struct {
		return false
	}
	for name := d.number(); name != 0 && d.err == nil; name = d.number() {
		if name == uint64(len(d.names)+1) {
			d.names = append(d.names, string(d.bytes()))
		} else if name > uint64(len(d.names)) {
			return false
		}
		key := fieldKey{v.Type(), name}
		if d.fields[key] == nil {
			field, found := v.Type().FieldByName(d.names[name-1])
			if !found || !field.IsExported() {
				return false
			}
			d.fields[key] = field.Index
		}
		d.value(v.FieldByIndex(d.fields[key]))
	}
	return true
}
