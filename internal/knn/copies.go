package knn

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/knn/internal/simd"
)

// copies says which points are equal. Only the first of them is searched, since the others
// would crowd the true neighbors out of every list and make the local scale zero.
type copies struct {
	first    []int32 // by point; noGroup for a point without a place
	distinct []int32 // the points that are their own first, ascending
	repeated int
}

func findCopies(team *parallel.Team, rows simd.Rows, metric Metric) copies {
	n, seed := rows.Len(), maphash.MakeSeed()
	hashes, first := make([]uint32, n), make([]int32, n)
	team.For(n, rowGrain(rows.Width), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			row := rows.Row(int32(i))
			hashes[i] = uint32(maphash.Bytes(seed, unsafe.Slice((*byte)(unsafe.Pointer(&row[0])), 4*len(row))))
			if !hasPlace(row, metric) {
				first[i] = noGroup
			}
		}
	})

	g := copies{first: first, distinct: make([]int32, 0, n)}
	table := huge.Make[int32](2 << bits.Len(uint(n))) // of point + 1, by open addressing
	mask, grain := uint32(len(table)-1), rowGrain(rows.Width)
	for lo := 0; lo < n; lo += grain {
		team.Check()
		for i := int32(lo); int(i) < min(lo+grain, n); i++ {
			if first[i] == noGroup {
				continue
			}
			slot := hashes[i] & mask
			for ; table[slot] != 0; slot = (slot + 1) & mask {
				other := table[slot] - 1
				if hashes[other] == hashes[i] && slices.Equal(rows.Row(other), rows.Row(i)) {
					break
				}
			}
			if table[slot] == 0 {
				table[slot] = i + 1
				g.distinct = append(g.distinct, i)
			} else {
				g.repeated++
			}
			first[i] = table[slot] - 1
		}
	}
	return g
}

// groups lists the copies of each distinct point, itself first, with the groups in this order.
func (c copies) groups(order []int32) grouping {
	labels := make([]int32, len(c.first))
	for position, point := range order {
		labels[point] = int32(position)
	}
	for point, first := range c.first {
		if first == noGroup {
			labels[point] = noGroup
		} else {
			labels[point] = labels[first]
		}
	}
	return groupBy(labels, len(order))
}
