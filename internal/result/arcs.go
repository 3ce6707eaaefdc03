package result

import (
	"math/rand/v2"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine/graph"
)

// arcSample draws count arcs of a directed graph uniformly, or all if there are no more (Vitter's Algorithm R).
// The same count gives the same sample.
func arcSample(d *dataset.Dataset, count int) (sample []graph.Edge) {
	rng, rows, seen := rand.New(rand.NewPCG(0, 0)), edgeRows(d), 0
	for arc := range rows.Range(0, rows.Span) {
		seen++
		if len(sample) < count {
			sample = append(sample, arc)
		} else if place := rng.IntN(seen); place < count {
			sample[place] = arc
		}
	}
	return sample
}

// leftFirst turns an edge of a two-sided graph so that a download reads back with the same sides.
func leftFirst(d *dataset.Dataset, edge graph.Edge) graph.Edge {
	if d.Right != nil && d.Right[edge.U] {
		edge.U, edge.V = edge.V, edge.U
	}
	return edge
}
