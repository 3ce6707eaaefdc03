package knn

import (
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/huge"
)

// A neighbor is a squared distance and a point's position. Neighbors compare in that order.
type neighbor uint64

// vacant fills the end of a list. It is farther than any point.
var vacant = newNeighbor(math.MaxFloat32, noGroup)

func newNeighbor(squared float32, position int32) neighbor {
	return neighbor(math.Float32bits(squared))<<32 | neighbor(uint32(position))
}

func (n neighbor) squared() float32 { return math.Float32frombits(uint32(n >> 32)) }

func (n neighbor) position() int32 { return int32(n) }

// lists hold the k nearest points that each query has met, nearest first.
type lists struct {
	k       int
	entries []neighbor
}

func newLists(queries, k int) lists { return lists{k: k, entries: huge.Make[neighbor](queries * k)} }

func (l lists) of(query int32) []neighbor { return l.entries[int(query)*l.k:][:l.k] }

func (l lists) reset(query int32) {
	list := l.of(query)
	for i := range list {
		list[i] = vacant
	}
}

// farthest is the neighbor that a candidate must beat.
func (l lists) farthest(query int32) neighbor { return l.entries[(int(query)+1)*l.k-1] }

// maxShort is the longest list in which a pass without branches, which would be mispredicted, beats bisection.
const maxShort = 32

// offer inserts a candidate, which must not be in the list yet, and reports whether it was near enough.
func (l lists) offer(query int32, candidate neighbor) bool {
	list := l.of(query)
	accepted := candidate < list[len(list)-1]
	if len(list) <= maxShort {
		before := neighbor(0)
		for i, present := range list {
			list[i] = min(present, max(before, candidate))
			before = present
		}
	} else if accepted {
		place, _ := slices.BinarySearch(list, candidate)
		copy(list[place+1:], list[place:])
		list[place] = candidate
	}
	return accepted
}

func contains(list []neighbor, n neighbor) bool {
	if len(list) <= maxShort {
		return slices.Contains(list, n)
	}
	_, found := slices.BinarySearch(list, n)
	return found
}
