package graphio

import (
	"bytes"
	"context"
	"io"
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/edgelist"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/jsongraph"
	"github.com/eigencut/eigencut/internal/graphio/parquet"
	"github.com/eigencut/eigencut/internal/table"
)

// Classes are a user's own labels for the nodes of a graph.
type Classes struct {
	Labels  []int32 // by node, numbered from 0 in order of appearance; -1 for a node without one
	Given   int     // nodes with a label
	Unknown int64   // rows whose node is not in the graph
	Column  string  // that held the labels: its name, or its number from 1
}

// ReadClasses reads rows of a node and its label: delimited, or in JSON or Parquet as the service writes them.
// Its errors are those of Read. Nothing stays reserved.
func ReadClasses(ctx context.Context, body io.Reader, names *dataset.Names, config Config) (*Classes, error) {
	reading := newReading(ctx, config)
	defer func() { reading.Release(reading.Held()) }()
	src, err := input.Open(body, config.Size, reading)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	if err := reading.Reserve(4 * int64(names.Len())); err != nil {
		return nil, err
	}
	r := classReader{b: build.New(reading), names: names}
	r.Labels = slices.Repeat([]int32{-1}, names.Len())
	if r.Column, err = r.read(src, config); err != nil {
		return nil, err
	}
	if r.Given == 0 {
		return nil, input.Errorf(0, input.CodeInvalid, "no row gives a label to a node of the graph: send node,label rows with the ids that its edges use")
	}
	return &r.Classes, nil
}

func (r *classReader) read(src *input.Source, config Config) (column string, err error) {
	if parquet.Is(src) {
		data, err := src.ReadAll(math.MaxInt64)
		if err != nil {
			return "", err
		}
		return parquet.ReadClasses(data, src.Reading, config.ClassColumn, r.add)
	}
	if err = decode(src); err == nil && config.FormTyped {
		err = refuseLostLineEnds(src, src.Reading)
	}
	switch {
	case err != nil:
		return "", err
	case jsongraph.LooksLikeJSON(src.Head):
		return jsongraph.ReadClasses(src, config.ClassColumn, r.add)
	}
	return edgelist.ReadClasses(src, config.ClassColumn, r.isNode, r.add)
}

type classReader struct {
	Classes
	b     *build.Builder // numbers the labels as if they were nodes
	names *dataset.Names
}

// find also knows an id behind the apostrophe that CSV output gives a formula.
func (r *classReader) find(id []byte) (int32, bool) {
	node, found := r.names.Lookup(string(id))
	if plain, escaped := bytes.CutPrefix(id, []byte("'")); !found && escaped && table.IsFormula(plain) {
		return r.names.Lookup(string(plain))
	}
	return node, found
}

func (r *classReader) isNode(id []byte) bool {
	_, found := r.find(id)
	return found
}

// add takes an empty label as none.
func (r *classReader) add(id, label []byte) error {
	node, found := r.find(id)
	if !found {
		r.Unknown++
		return r.b.CheckText("node id", id)
	}
	if len(label) == 0 {
		return nil
	}
	class, err := r.b.Node(label)
	switch earlier := r.Labels[node]; {
	case err != nil:
		return err
	case earlier < 0:
		r.Labels[node] = class
		r.Given++
	case earlier != class:
		return r.b.Fail(input.CodeInvalid, "node %s has both the labels %s and %s: give each node one", input.Excerpt(id), input.Excerpt(r.b.ID(earlier)), input.Excerpt(label))
	}
	return nil
}
