package build

import (
	"slices"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// TwoSides records that the file declares two id spaces. It comes before the first reference.
func (b *Builder) TwoSides() { b.twoSided = true }

// SecondSideFrom records that the file's nodes from this one on are of a second kind.
func (b *Builder) SecondSideFrom(node int32) { b.twoSided, b.firstRight = true, node }

// Prefixes returns what is put before the ids of each side.
func (b *Builder) Prefixes() [2]string {
	o := &b.Options
	if o.SourcePrefix == "" && o.TargetPrefix == "" && (b.twoSided || input.On(o.Bipartite)) {
		return [2]string{"left:", "right:"}
	}
	return [2]string{o.SourcePrefix, o.TargetPrefix}
}

// sides returns Dataset.Right. Unless the file lists its nodes by side, the second side is the targets.
func (b *Builder) sides(names *dataset.Names) ([]bool, error) {
	asked := input.On(b.Options.Bipartite)
	if !asked && (!b.twoSided || b.Options.Bipartite != nil) {
		return nil, nil
	}
	if err := b.Reserve(int64(names.Len())); err != nil {
		return nil, err
	}
	right := make([]bool, names.Len())
	for node := int(b.firstRight); b.firstRight > 0 && node < len(right); node++ {
		right[node] = true
	}
	for _, node := range b.lones[Target] {
		right[node] = true
	}
	for _, batch := range b.batches {
		for i := 1; b.firstRight == 0 && i < len(batch.Ends); i += 2 {
			right[batch.Ends[i]] = true
		}
	}
	for _, batch := range b.batches {
		for row := range slices.Chunk(batch.Ends, 2) {
			if right[row[0]] != right[row[1]] {
				continue
			}
			id := input.Excerpt(names.ID(row[0]))
			if asked {
				return nil, b.Fail(input.CodeOption, "the node %s is on both sides: give each edge its source on one side and its target on the other, or leave bipartite out", id)
			}
			b.Note("The file declares two sides, but the node %s has an edge within its own, so the sides are not used.", id)
			return nil, nil
		}
	}
	return right, nil
}
