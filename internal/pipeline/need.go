package pipeline

import (
	"math"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/overlap"
	"github.com/eigencut/eigencut/internal/knn"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/result"
)

// A Need is what a run takes.
type Need struct {
	// Work stands for running time, in edges or their equivalent.
	Work int64
	// WorkingBytes is the peak memory beside the Source and Previous.
	WorkingBytes int64
	// OutputBytes is the memory that the clustering will hold.
	OutputBytes int64
}

// An Outline is all that a need depends on, of a source. It is known without loading a stored graph.
type Outline struct {
	Shape      graph.Shape
	Components int // that have edges
	NameBytes  int64
	TwoSided   bool
	Directed   bool
	Plan       *planted.Plan // set if the graph is yet to be drawn
	Vectors    bool          // the nodes are points
	Search     *knn.Size     // set if their neighbors are yet to be found
}

// Outline describes the source. The seed serves a model without its own. The error is a *planted.ModelError.
func (s Source) Outline(seed uint64) (Outline, error) {
	if s.Dataset != nil {
		return OutlineOf(s.Dataset), nil
	}
	plan, err := s.Model.Plan(seed)
	if err != nil {
		return Outline{}, err
	}
	return Outline{Shape: plan.Shape(), Plan: plan}, nil
}

// OutlineOf describes a graph.
func OutlineOf(d *dataset.Dataset) Outline {
	o := Outline{
		Shape: d.Shape(), NameBytes: d.Names.Bytes(),
		TwoSided: d.Right != nil, Directed: d.Sent != nil, Vectors: d.Vectors != nil,
	}
	if d.NeedsSearch() {
		o.Search = new(d.Vectors.Size())
	} else {
		o.Components = d.Graph.Components()
	}
	return o
}

// Bytes is the memory that the source holds.
func (s Source) Bytes() int64 {
	const modelBytes = 256
	if s.Dataset != nil {
		return s.Dataset.Bytes()
	}
	return modelBytes + 8*listEntries(s.Model)
}

func listEntries(model *planted.Model) int64 {
	entries := len(model.Sizes)
	if model.D != nil {
		entries += len(model.D.List)
	}
	return int64(entries)
}

// beyondAnyMemory is a number of coordinates past which counting their bytes could overflow.
const beyondAnyMemory = 1 << 48

// Check refuses the options that this kind of graph cannot take. Its error is an *engine.OptionError.
func (o Outline) Check(options engine.Options) error {
	if o.Directed && options.Overlap {
		return &engine.OptionError{Detail: "overlap looks for dense ties, which the groups of a directed graph need not have: leave out overlap or directed"}
	}
	if o.Vectors {
		_, err := vectorDefaults(options)
		return err
	}
	_, err := o.withKind(options).WithDefaults()
	return err
}

// withKind says in the options which kind of graph they are for, without its sides and arcs themselves.
func (o Outline) withKind(options engine.Options) engine.Options {
	if o.TwoSided {
		options.Sides = &engine.Sides{}
	}
	if o.Directed {
		options.Arcs = &engine.Arcs{}
	}
	return options
}

// Need works out what Run takes. previousBytes is the memory of the clustering that it starts from, or 0.
func (o Outline) Need(options engine.Options, previousBytes int64) Need {
	const communityBytes, fixedBytes = 184, 1024
	const usualLevels, usualFinestSize = 6, 16
	options, o.Shape.Geometric = o.withKind(options), o.Vectors
	nodes := int64(o.Shape.Nodes)
	// A k left to the engine is unknown. Too low a guess lets a store run over a little, and refuses nothing.
	communities := int64(o.Components) + int64(math.Sqrt(float64(nodes)))
	width := int64(16)
	if options.K != nil {
		options.K = new(min(*options.K, o.Shape.Nodes)) // more is the engine's to refuse, and takes no memory
		communities, width = int64(*options.K), int64(*options.K)
	}
	if nodes*width > beyondAnyMemory {
		return Need{Work: beyondAnyMemory, WorkingBytes: 4 * beyondAnyMemory}
	}
	levels := int64(0)
	if options.MaxSize != nil {
		communities += 2 * nodes / int64(*options.MaxSize+1)
	}
	if options.Levels {
		levels = usualLevels
		communities = 2*communities + nodes/usualFinestSize
	}
	// The earlier labels are carried to this graph's nodes, and may be kept whole as a fallback.
	var historyBytes int64
	if previousBytes > 0 {
		options.Previous = &engine.Previous{}
		historyBytes = 4*nodes*(1+levels) + previousBytes
	}
	need := Need{
		Work:         o.Shape.Edges + nodes*width,
		WorkingBytes: historyBytes + max(engine.WorkingBytes(o.Shape, options), result.ScoringBytesPerNode*nodes),
		OutputBytes:  o.NameBytes + historyBytes + (9+4*levels)*nodes + communityBytes*communities + fixedBytes,
	}
	if options.Overlap {
		need.OutputBytes += 12 * nodes
		need.WorkingBytes = max(need.WorkingBytes, need.OutputBytes+overlap.WorkingBytes(o.Shape.Nodes))
	}
	if o.TwoSided {
		need.OutputBytes += engine.SidesBytes * communities
	}
	if o.Directed {
		width *= 2 // a node has coordinates as a source and as a target
		need.OutputBytes += 8 * engine.MaxFlows * engine.MaxFlows
	}
	if options.Embedding {
		need.OutputBytes += 4 * nodes * width
	}
	if o.Plan != nil {
		drawing := DrawNeed(o.Plan)
		need.WorkingBytes = max(drawing.WorkingBytes, drawing.OutputBytes+need.WorkingBytes)
	}
	return o.withVectors(need)
}

// DrawNeed is what Draw takes. Its output is the graph with its planted labels, which its working memory includes.
func DrawNeed(plan *planted.Plan) Need {
	const entryBytes, fixedBytes = 16, 1024
	shape := plan.Shape()
	return Need{
		Work:         shape.Edges + int64(plan.Nodes),
		WorkingBytes: plan.DrawBytes() + entryBytes*int64(cap(plan.Levels)+cap(plan.Groups)),
		OutputBytes:  shape.Bytes() + 4*int64(plan.Nodes) + fixedBytes,
	}
}
