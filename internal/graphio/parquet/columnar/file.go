// Package columnar reads the flat columns and the lists of a Parquet file that nobody vouches for.
//
// parquet-go supplies the metadata's types and their Thrift decoder, but not the page reader. Its decoders
// allocate whatever a run declares (8 GiB for seven bytes), and retry a damaged LZ4 block with ever larger buffers.
// arrow-go's do the same for a block of deltas, past its allocator (1 GiB for a file of 309 bytes).
// Neither takes a limit on that, and running out of memory cannot be recovered from. Here values are decoded
// one at a time, and memory is asked for first.
package columnar

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/format"
)

// Magic starts and ends a Parquet file.
const Magic = "PAR1"

// ErrUnreadable is wrapped by every error that the file causes. Other errors come from the Budget.
var ErrUnreadable = errors.New("the Parquet file cannot be read")

func unreadable(reason string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnreadable, fmt.Sprintf(reason, args...))
}

// A Budget may refuse work before it is done.
type Budget struct {
	Reserve func(bytes int64) error // memory about to be allocated
	Unpack  func(bytes int64) error // data about to be decompressed or expanded
}

// A File refers to the bytes that it was opened on.
type File struct {
	Columns []Column // the leaves of the schema, in order
	Rows    int64
	Index   []string // the columns that pandas made of its index
	Range   Range    // zero unless the index is one

	data    []byte
	groups  []rowGroup
	budget  Budget
	visited int64 // bytes of pages that cursors have read
}

// The footer's fields that matter here. Decoding skips the rest, statistics above all.
type (
	footer struct {
		Schema []format.SchemaElement `thrift:"2,required"`
		Groups []rowGroup             `thrift:"4,optional"`
		Notes  []format.KeyValue      `thrift:"5,optional"`
	}
	rowGroup struct {
		Chunks []columnChunk `thrift:"1,required"`
		Rows   int64         `thrift:"3,required"`
	}
	columnChunk struct {
		Place chunkPlace `thrift:"3,optional"`
	}
	chunkPlace struct {
		Codec        format.CompressionCodec `thrift:"4,optional"`
		Values       int64                   `thrift:"5,optional"`
		DataAt       int64                   `thrift:"9,optional"`
		DictionaryAt int64                   `thrift:"11,optional"`
	}
)

// Open reads the footer.
func Open(data []byte, budget Budget) (*File, error) {
	const trailer = 4 + len(Magic)
	if len(data) < len(Magic)+trailer || !bytes.HasSuffix(data, []byte(Magic)) {
		return nil, unreadable("its footer is missing, so it was cut short, encrypted or sent as text")
	}
	end := len(data) - trailer
	size := int64(binary.LittleEndian.Uint32(data[end:]))
	if size > int64(end-len(Magic)) {
		return nil, unreadable("its footer is longer than the file")
	}
	var meta footer
	if _, err := decodeThrift(data[end-int(size):end], &meta, budget.Reserve); err != nil {
		return nil, err
	}
	columns, err := leaves(meta.Schema, budget.Reserve)
	if err != nil {
		return nil, err
	}
	file := &File{Columns: columns, data: data[:end], groups: meta.Groups, budget: budget}
	for _, group := range meta.Groups {
		const maxGroupRows, leastRowBytes = 1 << 40, 4
		if group.Rows < 0 || group.Rows > maxGroupRows || len(group.Chunks) != len(columns) {
			return nil, unreadable("a row group does not fit the schema")
		}
		// A run of equal rows takes no room in the file, but takes time to read.
		if err := budget.Unpack(leastRowBytes * group.Rows); err != nil {
			return nil, err
		}
		file.Rows += group.Rows
	}
	if at := slices.IndexFunc(meta.Notes, func(note format.KeyValue) bool { return note.Key == "pandas" }); at >= 0 {
		file.findIndex(meta.Notes[at].Value)
	}
	return file, nil
}

// Names returns those of the columns.
func (f *File) Names() []string {
	names := make([]string, len(f.Columns))
	for i, column := range f.Columns {
		names[i] = column.Name
	}
	return names
}
