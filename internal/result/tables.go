package result

import (
	"iter"
	"math"
	"slices"
	"sort"
	"strconv"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/table"
)

// Each column of each table is declared here once, and every format then has it.

// Nodes returns all the nodes, as rows.
func (c *Clustering) Nodes() table.Rows[int32] { return table.Count(c.Names.Len()) }

// Labels is the table of the nodes' communities.
func (c *Clustering) Labels(nodes table.Rows[int32]) table.Table {
	return table.New(nodes, c.labelColumns()...)
}

// Moves is Labels with each node's community in the previous clustering.
func (c *Clustering) Moves(nodes table.Rows[int32]) (table.Table, error) {
	earlier, err := c.earlier()
	if err != nil {
		return nil, err
	}
	return table.New(nodes, append(c.labelColumns(), labelColumn("previous", earlier.Labels))...), nil
}

func (c *Clustering) labelColumns() []table.Column[int32] {
	columns := []table.Column[int32]{nodeColumn(c.Names), labelColumn("community", c.partition().Labels)}
	if confidence := c.confidence(); confidence != nil {
		columns = append(columns, table.Probabilities("confidence", func(node int32) float32 { return confidence[node] }))
	}
	columns = append(columns, nameColumns(c.Names)...)
	if c.Right != nil {
		columns = append(columns, sideColumn(c.Right))
	}
	for i, level := range c.Result.Levels {
		columns = append(columns, labelColumn("level_"+strconv.Itoa(i), level.Labels))
	}
	if c.Memberships != nil && c.isAnswer() {
		columns = append(columns, table.Shares("memberships", c.sharesOf))
	}
	return columns
}

func (c *Clustering) sharesOf(node int32) (shares []table.Share) {
	lo, hi := c.Memberships.Of(node)
	if own := c.Result.Labels[node]; lo == hi && own >= 0 {
		return []table.Share{{Community: own, Share: 1}}
	}
	for i := lo; i < hi; i++ {
		shares = append(shares, table.Share{Community: c.Memberships.Communities[i], Share: c.Memberships.Shares[i]})
	}
	return shares
}

func labelColumn(name string, labels []int32) table.Column[int32] {
	return table.Ints(name, func(node int32) int64 { return int64(labels[node]) })
}

func sideColumn(isRight []bool) table.Column[int32] {
	left, right := []byte("left"), []byte("right")
	return table.Texts("side", func(node int32) []byte {
		if isRight[node] {
			return right
		}
		return left
	})
}

// Embedding is the table of the nodes' spectral coordinates, which the result must have.
func (c *Clustering) Embedding(nodes table.Rows[int32]) table.Table {
	width, all := c.Result.Embedding.Dimensions, c.Result.Embedding.Coordinates
	coordinates := func(node int32) []float32 { return all[int(node)*width:][:width] }
	return table.New(nodes, nodeColumn(c.Names), table.Vectors("coordinates", width, coordinates))
}

// Nodes is the table of a graph's nodes, without communities.
func Nodes(d *dataset.Dataset) table.Table {
	columns := append([]table.Column[int32]{nodeColumn(d.Names)}, nameColumns(d.Names)...)
	return table.New(table.Count(d.Names.Len()), columns...)
}

// Truth is the table of a generated graph's planted communities.
func Truth(d *dataset.Dataset) table.Table {
	planted := Clustering{Result: &engine.Result{Labels: d.Truth}, Names: d.Names}
	return planted.Labels(planted.Nodes())
}

// Edges is the table of a graph's edges, each once, or of its arcs. In JSON an edge is an array, as a request gives it.
func Edges(d *dataset.Dataset) table.Table { return edgeTable(d, edgeRows(d)) }

// SampledEdgeBytes is the memory that EdgeSample takes for each edge.
const SampledEdgeBytes = 64

// EdgeSample is Edges for at most count edges, drawn uniformly.
func EdgeSample(d *dataset.Dataset, count int) table.Table {
	if d.Sent != nil {
		return edgeTable(d, table.List(arcSample(d, count)))
	}
	if int64(count) >= d.Graph.Shape().Edges {
		return Edges(d)
	}
	return edgeTable(d, table.List(slices.Collect(d.Graph.SampleEdges(count))))
}

func edgeTable(d *dataset.Dataset, edges table.Rows[graph.Edge]) table.Table {
	columns := []table.Column[graph.Edge]{
		table.IDs("source", func(edge graph.Edge) table.ID { return idOf(d.Names, leftFirst(d, edge).U) }).Among(d.Names),
		table.IDs("target", func(edge graph.Edge) table.ID { return idOf(d.Names, leftFirst(d, edge).V) }).Among(d.Names),
	}
	if d.Graph.Weights != nil {
		columns = append(columns, table.Floats("weight", func(edge graph.Edge) float64 { return edge.Weight }))
	}
	return table.NewTuples(edges, columns...)
}

// edgeRows are positioned by the adjacency's entries and not by nodes, so that a hub makes no part huge.
func edgeRows(d *dataset.Dataset) table.Rows[graph.Edge] {
	g := d.Graph
	return table.Rows[graph.Edge]{Span: len(g.Adj), Range: func(lo, hi int) iter.Seq[graph.Edge] {
		return func(yield func(graph.Edge) bool) {
			row := sort.Search(g.Len(), func(row int) bool { return g.Start[row+1] > int64(lo) })
			for at := int64(lo); at < int64(hi); at++ {
				for g.Start[row+1] <= at {
					row++
				}
				if edge, ok := d.EdgeAt(row, at); ok && !yield(edge) {
					return
				}
			}
		}
	}}
}

func nodeColumn(names *dataset.Names) table.Column[int32] {
	return table.IDs("node", func(node int32) table.ID { return idOf(names, node) }).Among(names)
}

// nameColumns holds the display names, if the file gave any.
func nameColumns(names *dataset.Names) []table.Column[int32] {
	if !names.HasLabels() {
		return nil
	}
	return []table.Column[int32]{table.Texts("label", func(node int32) []byte { return names.Labels.At(int(node)) })}
}

func idOf(names *dataset.Names, node int32) table.ID {
	switch {
	case int(node) >= names.Numbered:
		return table.ID{Number: -1, Text: names.Texts.At(int(node) - names.Numbered)}
	case names.Numbers != nil:
		return table.ID{Number: int64(names.Numbers[node])}
	}
	return table.ID{Number: int64(names.First + node)}
}

func idsOf(names *dataset.Names, nodes []int32) []table.ID {
	ids := make([]table.ID, len(nodes))
	for i, node := range nodes {
		ids[i] = idOf(names, node)
	}
	return ids
}

func orMissing(value *float64) float64 {
	if value == nil {
		return math.NaN()
	}
	return *value
}
