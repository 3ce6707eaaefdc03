package build

import (
	"math"
	"strconv"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

const (
	batchRows   = 1 << 14
	maxSlabRows = 1 << 20
	maxEdgeRows = math.MaxUint32 // keeps the count of a node's mentions within 32 bits
)

// Edge adds an edge, which weighs 1 if others have weights.
func (b *Builder) Edge(u, v int32) error {
	if len(b.ends) == cap(b.ends) {
		if err := b.nextSlab(1); err != nil {
			return err
		}
	}
	b.ends = append(b.ends, u, v)
	if b.weighted {
		b.weights = append(b.weights, 1)
	}
	return nil
}

// WeightedEdge checks the weight, and adds the edge.
func (b *Builder) WeightedEdge(u, v int32, weight float64) error {
	if b.Options.Weight == input.NoWeight {
		return b.Edge(u, v)
	}
	if !b.Options.Allows(weight) {
		return input.WeightError(b.Line, strconv.AppendFloat(nil, weight, 'g', -1, 64))
	}
	if err := b.useWeights(); err != nil {
		return err
	}
	if err := b.Edge(u, v); err != nil {
		return err
	}
	b.weights[len(b.weights)-1] = weight
	return nil
}

// Edges adds many rows at once. The weights are checked already, and nil if the rows have none.
func (b *Builder) Edges(ends []int32, weights []float64) error {
	if weights != nil {
		if err := b.useWeights(); err != nil {
			return err
		}
	}
	for len(ends) > 0 {
		if len(b.ends) == cap(b.ends) {
			if err := b.nextSlab(len(ends) / 2); err != nil {
				return err
			}
		}
		fit := min(len(ends), cap(b.ends)-len(b.ends))
		b.ends, ends = append(b.ends, ends[:fit]...), ends[fit:]
		if weights != nil {
			b.weights, weights = append(b.weights, weights[:fit/2]...), weights[fit/2:]
		}
		b.padWeights()
	}
	return nil
}

func (b *Builder) padWeights() {
	for b.weighted && len(b.weights) < len(b.ends)/2 {
		b.weights = append(b.weights, 1)
	}
}

func (b *Builder) useWeights() error {
	if b.weighted {
		return nil
	}
	b.weighted = true
	return b.makeWeights()
}

func (b *Builder) makeWeights() error {
	if err := b.Reserve(4 * int64(cap(b.ends))); err != nil {
		return err
	}
	b.weights = huge.Make[float64](cap(b.ends) / 2)[:0]
	b.padWeights()
	return nil
}

// nextSlab makes room for more rows. Slabs grow with the input and are never copied.
func (b *Builder) nextSlab(wanted int) error {
	b.seal()
	if b.rows+maxSlabRows > maxEdgeRows {
		return b.Fail(input.CodeTooLarge, "the file has more than the limit of %d edge rows", int64(maxEdgeRows-maxSlabRows))
	}
	rows := int(min(max(int64(wanted), b.rows, 128), maxSlabRows))
	if err := b.Reserve(8 * int64(rows)); err != nil {
		return err
	}
	b.ends = huge.Make[int32](2 * rows)[:0]
	if b.weighted {
		return b.makeWeights()
	}
	return nil
}

// Rows counts the edge rows so far.
func (b *Builder) Rows() int64 { return b.rows + int64(len(b.ends)/2) }

// Batches returns all rows so far, which the caller must not change.
func (b *Builder) Batches() []graph.Batch {
	b.seal()
	return b.batches
}

// seal moves the slab's rows to the batches.
func (b *Builder) seal() {
	rows := len(b.ends) / 2
	for lo := 0; lo < rows; lo += batchRows {
		hi := min(lo+batchRows, rows)
		batch := graph.Batch{Ends: b.ends[2*lo : 2*hi]}
		if b.weighted {
			batch.Weights = b.weights[lo:hi]
		}
		b.batches = append(b.batches, batch)
	}
	b.rows += int64(rows)
	b.ends, b.weights = nil, nil
}
