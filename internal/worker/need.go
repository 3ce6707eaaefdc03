package worker

import (
	"math"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/planted"
)

// ScoringBytesPerNode is what it takes to compare two partitions.
const ScoringBytesPerNode = 24

// beyondAnyMemory is a number of coordinates past which counting their bytes could overflow.
const beyondAnyMemory = 1 << 48

// An Outline is what a job's need depends on, of its graph.
type Outline struct {
	Shape      graph.Shape
	Components int // that have edges
	NameBytes  int64
	Plan       *planted.Plan // set if the graph is yet to be drawn
}

// NeedOf works out what a job takes. warm says that it starts from an earlier result.
func NeedOf(outline Outline, opts engine.Options, warm bool) job.Need {
	nodes := int64(outline.Shape.Nodes)
	// A k left to the engine is unknown. Too low a guess lets the store run over a little, and refuses nothing.
	communities, width := int64(outline.Components)+int64(math.Sqrt(float64(nodes))), int64(16)
	if opts.K != nil {
		opts.K = new(min(*opts.K, outline.Shape.Nodes)) // more is the engine's to refuse, and takes no memory
		communities, width = int64(*opts.K), int64(*opts.K)
	}
	if nodes*width > beyondAnyMemory {
		return job.Need{Work: beyondAnyMemory, WorkingBytes: 4 * beyondAnyMemory}
	}
	var beside int64
	if warm {
		opts.Previous, beside = &engine.Previous{}, 4*nodes
	}
	need := job.Need{
		Work:         outline.Shape.Edges + nodes*width,
		WorkingBytes: beside + max(engine.WorkingBytes(outline.Shape, opts), (8+ScoringBytesPerNode)*nodes),
		OutputBytes:  outline.NameBytes + 8*nodes + 184*communities + 1024,
	}
	if opts.Embedding {
		need.OutputBytes += 4 * nodes * width
	}
	if outline.Plan != nil {
		need.WorkingBytes = max(outline.Plan.DrawBytes(), DrawnBytes(outline.Plan)+need.WorkingBytes)
	}
	return need
}

// DrawnBytes is the memory that a plan's graph holds, with its planted labels.
func DrawnBytes(plan *planted.Plan) int64 {
	const fixedBytes = 1024
	return plan.Shape().Bytes() + 4*int64(plan.Nodes) + fixedBytes
}
