package engine

import (
	"cmp"

	"github.com/eigencut/eigencut/internal/engine/belief"
	"github.com/eigencut/eigencut/internal/engine/cocluster"
	"github.com/eigencut/eigencut/internal/engine/detect"
	"github.com/eigencut/eigencut/internal/engine/eigen"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/kernel"
)

// WorkingBytes is the memory that Run needs at its peak beside the graph, its result included.
// A shape does not show how plain the communities are, so it allows for the costliest route.
func WorkingBytes(shape graph.Shape, opts Options) int64 {
	const labelBytes, previousBytes, communityBytes = 36, 16, 400
	opts, err := opts.WithDefaults()
	if err != nil {
		return 0
	}
	nodes, k := int64(shape.Nodes), 0
	if opts.K != nil {
		k = min(*opts.K, shape.Nodes)
	}
	most := methodBytes(shape, opts, k)
	if opts.Embedding {
		count := opts.dimensions(cmp.Or(k, shape.Nodes))
		rows, copied := shape.Nodes, int64(0)
		if opts.Arcs != nil {
			rows *= 2
		}
		if opts.Arcs != nil || opts.usesSides() {
			copied = 24*int64(rows) + 32*shape.Edges // the matrix by side, with an arc each way on every edge
		}
		most = max(most, eigen.Bytes(rows, count)+4*int64(rows)*int64(count)+float32Weights(shape)+copied)
	}
	if opts.Levels || opts.MaxSize != nil {
		// Each level is held by row and by node, though few graphs have them all.
		const levelBytes, communitiesBytes = 6 * detect.MaxLevels, 16
		most = max(most, improve.MultilevelBytes(shape.Nodes, 2*shape.Edges)) + 8*shape.Edges + (levelBytes+communitiesBytes)*nodes
	}
	if opts.MaxSize != nil {
		k = 2 * shape.Nodes / (*opts.MaxSize + 1)
	}
	if shape.Weighted && !opts.isPotts() && opts.Weighting != AutoWeights && opts.Weighting != RawWeights {
		most += 16 * shape.Edges // the transformed weights, for the papers' matrices
	}
	if shape.Weighted {
		most += 10 * shape.Edges // the evidence and its classes
	}
	if opts.Previous != nil {
		most += previousBytes * nodes
	}
	return most + labelBytes*nodes + communityBytes*int64(k)
}

// methodBytes is what the costliest step toward k communities, or 0, needs beside the labels.
func methodBytes(shape graph.Shape, opts Options, k int) (most int64) {
	switch {
	case opts.Arcs != nil:
		// Every edge may be an arc each way.
		return cocluster.Bytes(2*shape.Nodes, 4*shape.Edges, shape.Weighted)
	case opts.usesSides():
		// The search that knows no sides may run beside the matrix by side.
		opts.Sides = nil
		bySide := 40*int64(shape.Nodes) + 8*shape.Edges + float32Weights(shape)
		return max(cocluster.Bytes(shape.Nodes, 2*shape.Edges, shape.Weighted), bySide+methodBytes(shape, opts, k))
	case opts.isPotts():
		return improve.MultilevelBytes(shape.Nodes, 2*shape.Edges)
	case opts.Method == Regularized && (k == 0 || opts.searches()):
		// Each community is copied with its weights, to see whether it divides.
		most = detect.Bytes(shape.Nodes, 2*shape.Edges, k) + float32Weights(shape)
		if k == 0 && !shape.Geometric {
			// A graph with few triangles is surveyed first, and the spectrum is kept while other starts are tried.
			// The extra quarter is a measured margin.
			most += detect.SurveyBytes(shape.Nodes, 2*shape.Edges) * 5 / 4
		}
	case *opts.Refine:
		most = belief.Bytes(shape.Nodes, 2*shape.Edges, cmp.Or(k, kernel.MaxWidth))
	case opts.Method == Regularized:
		most = 8 * shape.Edges // a copy of the components after the first
	}
	switch {
	case opts.Method == Bisection:
		return max(most, bisectionBytes(shape))
	case opts.Method == Split:
		return max(most, splitBytes(shape, k))
	case opts.searches():
		return most
	}
	return max(most, eigen.Bytes(shape.Nodes, min(cmp.Or(k, eigen.MaxCount), eigen.MaxCount))+float32Weights(shape))
}
