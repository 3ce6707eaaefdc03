// Package parquet reads edges or vectors from the columns of Parquet files.
package parquet

import (
	"bytes"
	"errors"
	"math"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/parquet/columnar"
)

// Is also wants a byte that is not text, since PAR1 is a gene that can start an edge list.
func Is(src *input.Source) bool {
	const encrypted = "PARE"
	return (bytes.HasPrefix(src.Head, []byte(columnar.Magic)) || bytes.HasPrefix(src.Head, []byte(encrypted))) && bytes.IndexByte(src.Head, 0) >= 0
}

// Read adds the rows of a file. The files of a data set come one after the other, and must agree in their columns.
func Read(src *input.Source, b *build.Builder) error {
	before := b.Held()
	data, err := src.ReadAll(math.MaxInt64)
	if err != nil {
		return err
	}
	held := b.Held() - before
	reserve := func(bytes int64) error {
		held += bytes
		return b.Reserve(bytes)
	}
	file, err := columnar.Open(data, columnar.Budget{Reserve: reserve, Unpack: b.Unpack})
	if err != nil {
		return explain(err)
	}
	// A range with a name holds ids. The rows of a matrix, of a table of incidence or of vectors count from 0 without it.
	numbersRows := b.Options.NamesContent() && b.Options.Input != input.Adjacency || maySquare(file, b)
	if r := file.Range; r.Name != "" && (r.Start != 0 || r.Step != 1 || !numbersRows) || holdsOnlyNeighbors(file, b.Options) {
		file.AddRange()
	}
	switch {
	case b.Info.ReadAs.Input == input.Matrix || b.Info.ReadAs.Input == input.Incidence:
		err = input.Errorf(0, input.CodeInvalid, "a matrix or a table of incidence cannot come in parts: save it as one file")
	case mayListNeighbors(file, b):
		err = input.Ambiguous(0, input.OneOf("input", input.Adjacency, input.Vectors),
			"each row's neighbors may be listed in %s: send input=adjacency, or input=vectors for coordinates", columns.List(namesOf(file, neighborLists(file))))
	case b.Options.Input == input.Adjacency && len(neighborLists(file)) > 0:
		err = readAdjacency(file, b)
	case holdsVectors(file, b):
		err = readVectors(file, b)
	case b.Options.NamesContent() || maySquare(file, b):
		err = readTable(file, b)
	default:
		err = readEdges(file, b)
	}
	if err == nil {
		b.Release(held)
	}
	return explain(err)
}

func explain(err error) error {
	if errors.Is(err, columnar.ErrUnreadable) {
		return input.Errorf(0, input.CodeInvalid, "%.300v: write it again, and send it with curl --data-binary", err)
	}
	return input.InRows(err, 0)
}

func readEdges(file *columnar.File, b *build.Builder) error {
	l, err := chooseColumns(file, b)
	if err != nil {
		return err
	}
	sources := idColumn{Cursor: file.Cursor(l.source), side: build.Source, prefixed: b.Prefixes()[build.Source] != ""}
	targets := idColumn{Cursor: file.Cursor(l.target), side: build.Target, prefixed: b.Prefixes()[build.Target] != ""}
	var weights *columnar.Cursor
	if l.weight >= 0 {
		weights = file.Cursor(l.weight)
	}
	const checkEvery = 1 << 14
	for row := range file.Rows {
		if b.Line = row + 1; row%checkEvery == 0 && b.Ctx.Err() != nil {
			return b.Canceled()
		}
		u, err := sources.next(b)
		if err != nil {
			return err
		}
		v, err := targets.next(b)
		if err == nil {
			err = addEdge(b, u, v, weights)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// An idColumn reads a column of ids.
type idColumn struct {
	*columnar.Cursor
	side     build.Side
	prefixed bool
	text     []byte
}

func (e *idColumn) next(b *build.Builder) (int32, error) {
	if reference, known := e.Recall(); known {
		return reference, nil
	}
	value, present, err := e.Next()
	if err != nil {
		return 0, err
	}
	memo := e.Memo()
	if present && memo != nil && memo.Known {
		return memo.Result, nil
	}
	// pandas turns a column of integers into floats when one is missing, and writes that one as NaN.
	if !present || e.Kind == columnar.Float && math.IsNaN(e.Number(value)) {
		return 0, b.Fail(input.CodeInvalid, "the row has no id in the column %s: fill it in, or remove the row", input.Excerpt(e.Name))
	}
	reference, err := e.reference(b, value)
	if memo != nil {
		*memo = columnar.Memo{Result: reference, Known: true}
	}
	return reference, err
}

func (e *idColumn) reference(b *build.Builder, value []byte) (int32, error) {
	if e.Kind == columnar.Signed && !e.prefixed {
		if number := e.Number(value); number >= 0 && number < math.MaxInt32 {
			return b.NumberReference(int32(number)), nil
		}
	}
	if e.Kind != columnar.Text {
		e.text = e.AppendText(e.text[:0], value)
		value = e.text
	}
	return b.Reference(e.side, value)
}

func addEdge(b *build.Builder, u, v int32, weights *columnar.Cursor) error {
	if weights == nil {
		return b.Edge(u, v)
	}
	value, present, err := weights.Next()
	switch {
	case err != nil:
		return err
	case present && weights.Numeric():
		return b.WeightedEdge(u, v, weights.Number(value))
	}
	const longestNumber = 100
	if len(value) > longestNumber {
		return b.Fail(input.CodeWeight, "the weight %s is too long for a number: correct it, or send weight=none", input.Excerpt(value))
	}
	weight, err := b.Weight(value)
	if err != nil {
		return err
	}
	return b.WeightedEdge(u, v, weight)
}
