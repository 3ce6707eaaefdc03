package build

import (
	"context"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/kernel"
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

// sentWeights returns Dataset.Sent. Repeated arcs add up exactly where repeated edges do. It consumes the arcs.
func sentWeights(ctx context.Context, g *graph.Graph, arcs []graph.Batch) ([]float64, error) {
	sent, rowOf := huge.Make[float64](len(g.Adj)), make([]int32, g.Len())
	for row, node := range g.Node {
		rowOf[node] = int32(row)
	}
	for _, batch := range arcs {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		kernel.Lookup(batch.Ends, rowOf, batch.Ends)
		for first := 0; 2*first < len(batch.Ends); first += searchLanes {
			var places [searchLanes]int64
			ends := batch.Ends[2*first : min(2*(first+searchLanes), len(batch.Ends))]
			for i, at := range findEntries(g, ends, places[:len(ends)/2]) {
				switch {
				case at < 0:
				case batch.Weights != nil:
					sent[at] += batch.Weights[first+i]
				case g.Weights != nil:
					sent[at]++
				default:
					sent[at] = 1
				}
			}
		}
	}
	return sent, nil
}

// searchLanes is how many binary searches advance together, so that their cache misses overlap.
const searchLanes = 64

// findEntries fills places with the entry of each pair of rows in g.Adj, or -1, and returns it.
func findEntries(g *graph.Graph, ends []int32, places []int64) []int64 {
	var widths [searchLanes]int64
	var open [searchLanes]uint8 // the lanes whose range is still wider than one entry
	count := 0
	for i := range places {
		places[i] = g.Start[ends[2*i]]
		widths[i] = g.Start[ends[2*i]+1] - places[i]
		open[count] = uint8(i)
		count += int(uint64(1-widths[i]) >> 63)
	}
	for count > 0 {
		lanes := open[:count]
		count = 0
		for _, i := range lanes {
			// Arithmetic takes the place of branches, which could not be predicted.
			half := widths[i] / 2
			places[i] += half &^ (int64(ends[2*int(i)+1]-g.Adj[places[i]+half]) >> 63)
			widths[i] -= half
			open[count] = i
			count += int(uint64(1-widths[i]) >> 63)
		}
	}
	for i, at := range places {
		if widths[i] == 0 || g.Adj[at] != ends[2*i+1] {
			places[i] = -1
		}
	}
	return places
}
