package build

import (
	"errors"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// Finish numbers the nodes and builds the graph. The builder is spent afterwards.
func (b *Builder) Finish() (*dataset.Dataset, error) {
	b.Line = 0
	if len(b.Batches()) == 0 {
		return nil, b.Fail(input.CodeEmpty, "the input has no edges: send at least one pair of node ids")
	}
	if err := b.reportOptions(); err != nil {
		return nil, err
	}
	d := new(dataset.Dataset)
	var err error
	if d.Names, err = b.Names(); err != nil {
		return nil, err
	}
	if d.Right, err = b.sides(d.Names); err != nil {
		return nil, err
	}
	b.Info.TwoSided = d.Right != nil
	if err := b.attachLabels(d.Names, d.Right); err != nil {
		return nil, err
	}
	b.noteTwins(d.Names)
	if err := b.buildGraph(d); err != nil {
		return nil, err
	}
	d.Info = b.Info
	return d, nil
}

// reportOptions fills in ReadAs, and refuses the options that the file turned out to have no use for.
func (b *Builder) reportOptions() error {
	o, as := &b.Options, &b.Info.ReadAs
	as.Negative, as.Directed, as.Bipartite = o.Negative, input.On(o.Directed), input.On(o.Bipartite)
	if b.byReference {
		as.SourcePrefix, as.TargetPrefix = b.Prefixes()[Source], b.Prefixes()[Target]
	}
	switch {
	case o.Input == input.Vectors:
		return b.Fail(input.CodeOption, "this %s file holds edges, and no vectors: leave input out", as.Input)
	case o.ID != "" || o.Neighbors != 0 || o.Metric != "":
		err := b.Fail(input.CodeOption, "id, neighbors and metric are for vectors, and the input was read as edges: leave them out, or send input=vectors")
		return input.WithFixes(err, input.Fix{"input": input.Vectors})
	case o.SourcePrefix+o.TargetPrefix != "" && as.SourcePrefix+as.TargetPrefix == "":
		return b.Fail(input.CodeOption, "this %s file declares one set of nodes, so source_prefix and target_prefix do not apply: leave them out", as.Input)
	case o.Negative != "" && !b.weighted && !b.matrix:
		return b.Fail(input.CodeOption, "the edges have no weights, so negative does not apply: leave it out, or name their column with weight")
	case as.Directed && b.undirected:
		return b.Fail(input.CodeOption, "this %s file says that edges in it have no direction, so directed=true does not apply: leave it out", as.Input)
	}
	if !b.weighted {
		as.Repeats = o.Repeats
	} else if o.Repeats != "" {
		b.Note("The edges have weights, which add up, so repeats=%s does nothing. Send weight=none for it to apply.", o.Repeats)
	}
	if b.Info.DeclaresDirection && o.Directed == nil {
		b.Note("The file calls its edges directed, and they were read without direction. To keep it, send directed=true.")
	}
	return nil
}

func (b *Builder) buildGraph(d *dataset.Dataset) (err error) {
	info := &b.Info
	in := graph.Input{Nodes: d.Names.Len(), Batches: b.batches, Weighted: b.weighted || b.Options.Repeats == input.RepeatsCount}
	negative := b.zeroNegatives()
	rowBytes := 8 * b.rows
	if b.weighted {
		rowBytes *= 2
	}
	need := rowBytes + d.Names.Bytes() + int64(len(d.Right)) + graph.Shape{Nodes: in.Nodes, Edges: b.rows, Weighted: in.Weighted}.BuildBytes()
	if info.ReadAs.Directed {
		need += rowBytes + 16*b.rows // a copy of the rows, and Sent
	}
	b.batches, b.table, b.labels, b.labelOf, b.lones = nil, idTable{}, dataset.Strings{}, nil, [2][]int32{}
	if err := b.Settle(need); err != nil {
		return err
	}
	var arcs []graph.Batch
	if info.ReadAs.Directed {
		arcs = cloneBatches(in.Batches)
	}
	var tally graph.Tally
	if d.Graph, tally, err = graph.Build(b.Ctx, in); errors.Is(err, graph.ErrWeightOverflow) {
		return b.Fail(input.CodeWeight, "%v", err)
	} else if err != nil {
		return err
	}
	if negative > 0 {
		b.Note("Rows with a negative weight are no edges: %d.", negative)
	}
	if tally.ZeroWeights > negative {
		b.Note("Rows with weight 0 are no edges: %d.", tally.ZeroWeights-negative)
	}
	info.Nodes, info.Edges, info.Weighted = in.Nodes, d.Graph.Shape().Edges, in.Weighted
	info.TotalWeight, info.SelfLoops, info.MergedRows = tally.TotalWeight, tally.SelfLoops, tally.MergedRows
	if arcs != nil {
		d.Sent, err = sentWeights(b.Ctx, d.Graph, arcs)
	} else if b.isSymmetricMatrix() && in.Weighted {
		halve(d.Graph.Weights)
		info.TotalWeight /= 2
	}
	return err
}

// zeroNegatives makes the rows with a negative weight no edges, and counts them apart from self-loops.
func (b *Builder) zeroNegatives() (count int64) {
	if b.Options.Negative == "" {
		return 0
	}
	for _, batch := range b.batches {
		for i, weight := range batch.Weights {
			if weight < 0 && batch.Ends[2*i] != batch.Ends[2*i+1] {
				batch.Weights[i] = 0
				count++
			}
		}
	}
	return count
}
