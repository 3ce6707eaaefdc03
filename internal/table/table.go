// Package table writes rows of typed columns, with one encoder for each format.
// A table computes its cells as they are written, so it holds no copy of them.
package table

import (
	"context"
	"fmt"
	"io"
)

// A Format is a way to write a table.
type Format string

// The formats. JSON is an array of the rows, without a line end after it.
const (
	JSON    Format = "json"
	NDJSON  Format = "ndjson"
	CSV     Format = "csv"
	Parquet Format = "parquet"
	// Arrow is the IPC file format, also known as Feather.
	Arrow Format = "arrow"
	// GraphML holds two tables, and is written by WriteGraphML.
	GraphML Format = "graphml"
)

// Options say how to write a table.
type Options struct {
	Format Format
	// ExactText writes text to CSV as it is, even where a spreadsheet would run it as a formula.
	ExactText bool
	// Parallel encodes text on all cores. It takes ParallelBytes of memory beside the format's BufferBytes.
	Parallel bool
	// Directed says, in GraphML, that the edges are arcs.
	Directed bool
}

// BufferBytes is the memory that writing a table in the format takes, whatever the number of rows.
func (f Format) BufferBytes() int64 {
	switch f {
	case Parquet:
		return parquetBytes
	case Arrow:
		return arrowBytes
	}
	return SerialBytes
}

// A Table is immutable, and may be written any number of times.
type Table interface {
	// Span is the number of rows, or an upper bound for sparse Rows.
	Span() int
	Write(ctx context.Context, w io.Writer, options Options) error

	graphMLElement(name string, attributes ...string) (graphMLElement, error)
}

// New returns a table with a cell for each row and column.
func New[R any](rows Rows[R], columns ...Column[R]) Table {
	return &typedTable[R]{rows: rows, columns: columns}
}

// NewTuples is like New, but in JSON a row is an array and not an object.
func NewTuples[R any](rows Rows[R], columns ...Column[R]) Table {
	return &typedTable[R]{rows: rows, columns: columns, tuples: true}
}

type typedTable[R any] struct {
	rows    Rows[R]
	columns []Column[R]
	tuples  bool
}

func (t *typedTable[R]) Span() int { return t.rows.Span }

func (t *typedTable[R]) Write(ctx context.Context, w io.Writer, options Options) error {
	switch options.Format {
	case JSON:
		return t.writeText(ctx, w, t.jsonEncoder(), options.Parallel)
	case NDJSON:
		return t.writeText(ctx, w, t.ndjsonEncoder(), options.Parallel)
	case CSV:
		return t.writeText(ctx, w, t.csvEncoder(options.ExactText), options.Parallel)
	case Parquet:
		return writeParquet(ctx, w, t.batches())
	case Arrow:
		return writeArrow(ctx, w, t.batches())
	}
	return fmt.Errorf("a table cannot be written as %q", options.Format)
}
