package build

import (
	"context"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/huge"
)

// Direction records what a file says of an edge that it holds, or of all.
func (b *Builder) Direction(directed bool) {
	b.Info.DeclaresDirection = b.Info.DeclaresDirection || directed
	b.undirected = b.undirected || !directed
}

// cloneBatches keeps the rows' directions, since graph.Build consumes its input.
func cloneBatches(batches []graph.Batch) []graph.Batch {
	clones := make([]graph.Batch, len(batches))
	for i, batch := range batches {
		clones[i] = graph.Batch{Ends: slices.Clone(batch.Ends), Weights: slices.Clone(batch.Weights)}
	}
	return clones
}

// sentWeights returns Dataset.Sent. Repeated arcs add up exactly where repeated edges do.
func sentWeights(ctx context.Context, g *graph.Graph, arcs []graph.Batch) ([]float64, error) {
	sent, rowOf := huge.Make[float64](len(g.Adj)), make([]int32, g.Len())
	for row, node := range g.Node {
		rowOf[node] = int32(row)
	}
	for _, batch := range arcs {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		for i := range len(batch.Ends) / 2 {
			from, to := rowOf[batch.Ends[2*i]], rowOf[batch.Ends[2*i+1]]
			offset, isEdge := slices.BinarySearch(g.Neighbors(int(from)), to)
			switch at := g.Start[from] + int64(offset); {
			case !isEdge:
			case batch.Weights != nil:
				sent[at] += batch.Weights[i]
			case g.Weights != nil:
				sent[at]++
			default:
				sent[at] = 1
			}
		}
	}
	return sent, nil
}
