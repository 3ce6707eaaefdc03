package columnar

import (
	"errors"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// decodeThrift fills value from the start of data, and returns the bytes that follow it.
func decodeThrift[T any](data []byte, value *T, reserve func(int64) error) ([]byte, error) {
	reader := &boundedThrift{
		thriftReader: new(thrift.CompactProtocol).NewReaderFromBytes(data).(thriftReader),
		size:         len(data),
		reserve:      reserve,
	}
	if err := thrift.NewDecoder(reader).Decode(value); err != nil {
		if reader.refusal != nil {
			return nil, reader.refusal
		}
		return nil, unreadable("its metadata is damaged")
	}
	return data[reader.BytesRead():], nil
}

type thriftReader interface {
	thrift.Reader
	Discard(int) (int, error)
}

// boundedThrift keeps the decoder from trusting a list's length and from recursing without end.
type boundedThrift struct {
	thriftReader
	size    int
	open    []int32 // at each depth, the structs that have yet to end
	reserve func(int64) error
	refusal error // from reserve
}

var errImplausible = errors.New("no Parquet metadata has this shape")

func (r *boundedThrift) descend(structs int32) error {
	const maxDepth = 16
	if r.open = append(r.open, structs); len(r.open) > maxDepth {
		return errImplausible
	}
	return nil
}

func (r *boundedThrift) ReadField() (thrift.Field, error) {
	field, err := r.thriftReader.ReadField()
	switch last := len(r.open) - 1; {
	case err != nil:
	case field.Type == thrift.STRUCT:
		err = r.descend(1)
	case field.Type == thrift.SET || field.Type == thrift.MAP:
		err = errImplausible
	case field.Type == thrift.STOP && last >= 0:
		if r.open[last]--; r.open[last] == 0 {
			r.open = r.open[:last]
		}
	}
	return field, err
}

func (r *boundedThrift) ReadList() (thrift.List, error) {
	const structBytes = 128
	list, err := r.thriftReader.ReadList()
	switch {
	case err != nil || list.Size == 0:
		return list, err
	case int(list.Size) > r.size-r.BytesRead(), list.Type == thrift.LIST, list.Type == thrift.SET, list.Type == thrift.MAP:
		return list, errImplausible
	case list.Type != thrift.STRUCT:
		return list, nil
	}
	if r.refusal = r.reserve(structBytes * int64(list.Size)); r.refusal != nil {
		return list, r.refusal
	}
	return list, r.descend(list.Size)
}
