// Package format is the stored form of records and blobs. It writes the present version, and reads every version.
package format

import (
	"bytes"
	"io"

	"github.com/eigencut/eigencut/internal/store"
	"github.com/eigencut/eigencut/internal/store/codec"
	"github.com/eigencut/eigencut/internal/store/format1"
)

// Version is the one that is written. Adding a field does not change it.
const Version = 2

// MarshalRecord returns a record's stored form.
func MarshalRecord(r store.Record) ([]byte, error) {
	var out bytes.Buffer
	err := codec.Write(&out, recordFields(&r))
	return out.Bytes(), err
}

// UnmarshalRecord reads a record of the given version. Its error wraps codec.ErrMalformed.
func UnmarshalRecord(version int, data []byte) (r store.Record, err error) {
	if version == 1 {
		err = format1.ReadRecord(data, recordFields(&r))
	} else {
		err = codec.Read(bytes.NewReader(data), int64(len(data)), recordFields(&r))
	}
	if err != nil {
		return store.Record{}, err
	}
	return r, nil
}

// WriteBlob writes a blob's stored form.
func WriteBlob(out io.Writer, b *store.Blob) error { return codec.Write(out, blobFields(b)) }

// ReadBlob reads a blob of the given version and size. Its error wraps codec.ErrMalformed, or is the reader's.
func ReadBlob(version int, in io.Reader, size int64) (_ *store.Blob, err error) {
	b := new(store.Blob)
	if version == 1 {
		err = format1.ReadBlob(in, size, blobFields(b))
	} else {
		err = codec.Read(in, size, blobFields(b))
	}
	if err != nil {
		return nil, err
	}
	return b, nil
}
