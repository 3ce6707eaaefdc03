package graphio

import (
	"context"
	"io"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"sync"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// An Encoding is a way to write rows.
type Encoding string

// The encodings. JSON is an array of the rows, without a line end after it.
const (
	JSON   Encoding = "json"
	NDJSON Encoding = "ndjson"
	CSV    Encoding = "csv"
)

// Output says how to write rows. Its zero value writes JSON.
type Output struct {
	Encoding Encoding
	// Exact writes ids to CSV as they are, even those that a spreadsheet would run as formulas.
	Exact bool
}

// Labels are the rows that WriteLabels writes.
type Labels struct {
	Names       *Names
	Communities []int32   // by node
	Confidence  []float32 // by node; nil leaves it out
	Nodes       []int32   // those to write; nil for all
}

// WriteLabels writes each node's id, community and confidence, and its display name if the file gave any.
func WriteLabels(ctx context.Context, w io.Writer, labels Labels, out Output) error {
	t, names, chosen := newTable(out), labels.Names, selection(labels.Nodes)
	node, community := t.column("node"), t.column("community")
	var confidence, label string
	if labels.Confidence != nil {
		confidence = t.column("confidence")
	}
	if names.HasLabels() {
		label = t.column("label")
	}
	return t.write(ctx, w, chosen.count(names), partRows, func(dst []byte, lo, hi int) []byte {
		for i := lo; i < hi; i++ {
			u := chosen.at(i)
			dst = t.appendID(append(dst, node...), names, u)
			dst = appendNumber(append(dst, community...), labels.Communities[u])
			if labels.Confidence != nil {
				dst = appendProbability(append(dst, confidence...), labels.Confidence[u])
			}
			if names.HasLabels() {
				dst = t.appendText(append(dst, label...), names.Labels.At(int(u)))
			}
			dst = append(dst, t.rowEnd...)
		}
		return dst
	})
}

// WriteEdges writes each edge once. In JSON an edge is an array, as a request gives it.
func WriteEdges(ctx context.Context, w io.Writer, d *Dataset, out Output) error {
	t := newEdgeTable(d, out)
	return t.writeEdges(ctx, w, d.Graph, t.appendEdge)
}

// writeEdges cuts its parts from the entries and not from the nodes, so that a hub does not make one huge.
func (t *table) writeEdges(ctx context.Context, w io.Writer, g *graph.Graph, appendEdge func([]byte, graph.Edge) []byte) error {
	return t.write(ctx, w, len(g.Adj), 2*partRows, func(dst []byte, lo, hi int) []byte {
		row := sort.Search(g.Len(), func(row int) bool { return g.Start[row+1] > int64(lo) })
		for at := int64(lo); at < int64(hi); at++ {
			for g.Start[row+1] <= at {
				row++
			}
			if int(g.Adj[at]) < row {
				u, v := g.Node[row], g.Node[g.Adj[at]]
				dst = appendEdge(dst, graph.Edge{U: min(u, v), V: max(u, v), Weight: g.Weight(at)})
			}
		}
		return dst
	})
}

// WriteEdgeSample is WriteEdges for at most count edges, drawn uniformly.
func WriteEdgeSample(ctx context.Context, w io.Writer, d *Dataset, count int, out Output) error {
	if int64(count) >= d.Graph.Shape().Edges {
		return WriteEdges(ctx, w, d, out)
	}
	edges, t := slices.Collect(d.Graph.SampleEdges(count)), newEdgeTable(d, out)
	return t.write(ctx, w, len(edges), partRows, func(dst []byte, lo, hi int) []byte {
		for _, edge := range edges[lo:hi] {
			dst = t.appendEdge(dst, edge)
		}
		return dst
	})
}

type edgeTable struct {
	*table
	names                  *Names
	weighted               bool
	source, target, weight string
}

func newEdgeTable(d *Dataset, out Output) *edgeTable {
	t := &edgeTable{table: newTable(out), names: d.Names, weighted: d.Graph.Weights != nil}
	if t.Encoding == JSON {
		t.source, t.target, t.weight, t.rowEnd = ",[", ",", ",", "]"
		return t
	}
	t.source, t.target = t.column("source"), t.column("target")
	if t.weighted {
		t.weight = t.column("weight")
	}
	return t
}

func (t *edgeTable) appendEdge(dst []byte, edge graph.Edge) []byte {
	dst = t.appendID(append(dst, t.source...), t.names, edge.U)
	dst = t.appendID(append(dst, t.target...), t.names, edge.V)
	if t.weighted {
		dst = appendWeight(append(dst, t.weight...), edge.Weight)
	}
	return append(dst, t.rowEnd...)
}

// WriteEmbedding writes the coordinates of some nodes, or of all if nodes is nil.
// A node's are coordinates[node*dimensions:][:dimensions].
func WriteEmbedding(ctx context.Context, w io.Writer, names *Names, dimensions int, coordinates []float32, nodes []int32, out Output) error {
	t, chosen := newTable(out), selection(nodes)
	node, open := t.column("node"), ""
	if t.Encoding == CSV {
		for i := range dimensions {
			open = t.column("x" + strconv.Itoa(i+1))
		}
	} else {
		open, t.rowEnd = t.column("coordinates")+"[", "]"+t.rowEnd
	}
	return t.write(ctx, w, chosen.count(names), partRows/(dimensions+1)+1, func(dst []byte, lo, hi int) []byte {
		for i := lo; i < hi; i++ {
			u := chosen.at(i)
			dst = append(t.appendID(append(dst, node...), names, u), open...)
			for axis, x := range coordinates[int(u)*dimensions:][:dimensions] {
				if axis > 0 {
					dst = append(dst, ',')
				}
				dst = strconv.AppendFloat(dst, float64(x), 'g', -1, 32)
			}
			dst = append(dst, t.rowEnd...)
		}
		return dst
	})
}

// A selection lists nodes, or is nil for all of them.
type selection []int32

func (s selection) count(names *Names) int {
	if s == nil {
		return names.Len()
	}
	return len(s)
}

func (s selection) at(i int) int32 {
	if s == nil {
		return int32(i)
	}
	return s[i]
}

const partRows = 1 << 12

// A table holds the punctuation of an encoding. Every row of JSON starts with a comma, and write drops the first.
type table struct {
	Output
	columns int
	header  []byte
	rowEnd  string
}

func newTable(out Output) *table {
	switch out.Encoding {
	case CSV:
		return &table{Output: out, rowEnd: "\n"}
	case NDJSON:
		return &table{Output: out, rowEnd: "}\n"}
	}
	return &table{Output: Output{Encoding: JSON}, rowEnd: "}"}
}

// column adds a column, and returns what goes before its value in a row.
func (t *table) column(name string) (lead string) {
	if t.columns++; t.columns > 1 {
		lead = ","
	}
	switch {
	case t.Encoding == CSV:
		t.header = append(append(t.header, lead...), name...)
		return lead
	case t.columns > 1:
	case t.Encoding == JSON:
		lead = ",{"
	default:
		lead = "{"
	}
	return lead + `"` + name + `":`
}

var partPool = sync.Pool{New: func() any { return new([]byte) }}

// write formats count items in parts, several at a time, and writes them in order.
func (t *table) write(ctx context.Context, w io.Writer, count, grain int, format func(dst []byte, lo, hi int) []byte) error {
	parts := make([]*[]byte, max(1, min(parallel.Chunks(count, grain), 4*runtime.GOMAXPROCS(0), 32)))
	for i := range parts {
		parts[i] = partPool.Get().(*[]byte)
		defer partPool.Put(parts[i])
	}
	opening, closing := "", ""
	switch t.Encoding {
	case JSON:
		opening, closing = "[", "]"
	case CSV:
		opening = string(t.header) + "\n"
	}
	if _, err := io.WriteString(w, opening); err != nil {
		return err
	}
	return parallel.Run(ctx, func(team *parallel.Team) error {
		leadingComma := t.Encoding == JSON
		for first := 0; first < count; first += grain * len(parts) {
			size := min(count-first, grain*len(parts))
			team.For(size, grain, func(_, lo, hi int) {
				part := parts[lo/grain]
				*part = format((*part)[:0], first+lo, first+hi)
			})
			for _, part := range parts[:parallel.Chunks(size, grain)] {
				text := *part
				if leadingComma && len(text) > 0 {
					text, leadingComma = text[1:], false
				}
				if _, err := w.Write(text); err != nil {
					return err
				}
			}
		}
		_, err := io.WriteString(w, closing)
		return err
	})
}

func (t *table) appendID(dst []byte, names *Names, node int32) []byte {
	switch {
	case int(node) >= names.Numbered:
		return t.appendText(dst, names.Texts.At(int(node)-names.Numbered))
	case t.Encoding == CSV:
		return names.AppendID(dst, node)
	}
	return append(names.AppendID(append(dst, '"'), node), '"')
}

func (t *table) appendText(dst, text []byte) []byte {
	if t.Encoding != CSV {
		return appendJSONString(dst, text)
	}
	return AppendCSV(dst, text, t.Exact)
}
