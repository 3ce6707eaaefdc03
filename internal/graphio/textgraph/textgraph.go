// Package textgraph reads the graph formats that are plain text: Matrix Market, METIS, Pajek, GML, SIF and DOT.
package textgraph

import (
	"bytes"
	"html"
	"regexp"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A lineReader reads a format that has an edge, or a node's edges, on each line.
type lineReader struct {
	*input.Lines
	build.Sink
}

// textEdge adds an edge whose weight is given as text.
func (r lineReader) textEdge(u, v int32, text []byte) error {
	weight, err := r.Weight(text)
	if err != nil {
		return err
	}
	return r.WeightedEdge(u, v, weight)
}

// numberedNode takes a node's number from 1 to count, and returns it counted from 0.
func (r lineReader) numberedNode(f *input.Fields, count int64) (int32, error) {
	number, ok := f.Count()
	switch {
	case !ok:
		return 0, r.Fail(input.CodeInvalid, "a %s file needs a node's number here, but has %s: correct the row", r.Info.ReadAs.Input, input.Excerpt(f.Next()))
	case number < 1 || number > count:
		return 0, r.Fail(input.CodeInvalid, "there is no node %d, as this %s file numbers them from 1 to %d: correct the row or the declared size", number, r.Info.ReadAs.Input, count)
	}
	return int32(number - 1), nil
}

// addCell adds a cell of a dense matrix, where 0 means no edge even if the weights are ignored.
func (r lineReader) addCell(u, v int32, text []byte) error {
	if weight, ok := input.ParseFloat(text); ok && weight == 0 {
		return nil
	}
	return r.textEdge(u, v, text)
}

var entityPattern = regexp.MustCompile(`&#?\w+;`)

// unescapeEntities reads the HTML entities of GML and Pajek. An ampersand that starts none stays.
func unescapeEntities(text []byte) []byte {
	const tooLongAnyway = 1 << 20
	if len(text) > tooLongAnyway || bytes.IndexByte(text, '&') < 0 {
		return text
	}
	return entityPattern.ReplaceAllFunc(text, func(entity []byte) []byte { return []byte(html.UnescapeString(string(entity))) })
}
