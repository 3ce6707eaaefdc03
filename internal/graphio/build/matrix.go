package build

import (
	"cmp"
	"hash/maphash"
	"math"
	"strconv"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// MatrixNodes makes the nodes of a matrix's rows and columns, whose ids count up from first, and returns
// the node of the first column. Row i and column i are one node unless the shape or the options part them.
func (b *Builder) MatrixNodes(first int32, rows, columns int64) (firstColumn int32, err error) {
	b.twoSided = rows != columns
	prefixes := b.Prefixes()
	if prefixes == [2]string{} {
		return 0, b.Numbered(first, rows)
	}
	b.Info.ReadAs.SourcePrefix, b.Info.ReadAs.TargetPrefix = prefixes[Source], prefixes[Target]
	counts := [2]int64{rows, columns}
	if prefixes[Source] != prefixes[Target] || b.twoSided {
		firstColumn, b.firstRight = int32(rows), int32(rows)
	} else {
		counts[Target] = 0
	}
	if err := b.checkRoom(max(rows, columns, rows+counts[Target])); err != nil {
		return 0, err
	}
	for side, count := range counts {
		for i := range count {
			b.scratch = strconv.AppendInt(append(b.scratch[:0], prefixes[side]...), int64(first)+i, 10)
			next := b.Nodes()
			if node, err := b.Node(b.scratch); err != nil {
				return 0, err
			} else if int(node) != next {
				return 0, b.Fail(input.CodeOption, "both sides have a node %s: give source_prefix and target_prefix that keep them apart", input.Excerpt(b.scratch))
			}
		}
	}
	return firstColumn, nil
}

// Cell adds a cell of an adjacency matrix. 0 is no edge even if the weights are ignored, a matrix of zeros and ones
// has no weights, and a symmetric one holds each edge twice but gives it its weight once.
func (b *Builder) Cell(u, v int32, weight float64) error {
	b.matrix = true
	if weight == 0 {
		return nil
	}
	// Mirrored cells that were computed apart may differ in their last digits.
	b.balance.Add(u, v, float64(float32(weight)))
	if weight == 1 {
		return b.Edge(u, v)
	}
	return b.WeightedEdge(u, v, weight)
}

func (b *Builder) isSymmetricMatrix() bool { return b.matrix && b.balance == 0 }

func halve(weights []float64) {
	for i := range weights {
		weights[i] /= 2
	}
}

// A Balance is zero when every arc has met its reverse, with the same weight.
type Balance uint64

// Add counts the arc from u to v.
func (s *Balance) Add(u, v int32, weight float64) {
	type edge struct {
		low, high int32
		weight    uint64
	}
	hash := maphash.Comparable(hashSeed, edge{min(u, v), max(u, v), math.Float64bits(weight)})
	*s += Balance(cmp.Compare(u, v)) * Balance(hash)
}
