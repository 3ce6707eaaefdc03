package result

import (
	"context"
	"slices"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/table"
)

// Projection is the table of a graph's vectors on the plane of their two leading principal components.
// The nodes are those of a clustering or, if that is nil, the graph's own. A positive sample keeps so many of them.
func (g Graph) Projection(ctx context.Context, c *Clustering, nodes table.Rows[int32], sample int) (table.Table, error) {
	if g.Vectors == nil {
		return nil, &engine.UnfitError{Detail: "this graph was not made from vectors, so its nodes have no coordinates: for spectral ones, run a job with embedding=true"}
	}
	const pointBytes = 12 // the sample, its nodes and their rows
	if err := g.Reserve(pointBytes*int64(nodes.Span) + g.Vectors.Size().PlaneBytes()); err != nil {
		return nil, err
	}
	if sample > 0 {
		nodes = nodes.Sample(sample)
	}
	chosen := slices.AppendSeq(make([]int32, 0, nodes.Span), nodes.All())
	if c != nil {
		chosen = g.rowsFor(c, chosen)
		for i, row := range chosen {
			chosen[i] = g.Graph.Node[row]
		}
	}
	plane, err := g.Vectors.FitPlane(ctx, chosen)
	if err != nil {
		return nil, err
	}
	coordinates := func(node int32) []float32 { return new(plane.At(node))[:] }
	return table.New(table.List(chosen), nodeColumn(g.Names), table.Vectors("coordinates", 2, coordinates)), nil
}
