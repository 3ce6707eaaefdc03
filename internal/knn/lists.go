package knn

import (
	"math"

	"github.com/eigencut/eigencut/internal/engine/huge"
)

// A neighbor is a squared distance and a point. Neighbors compare by distance, and then by number.
type neighbor uint64

// vacant fills the end of a list. It is farther than any point.
var vacant = newNeighbor(math.MaxFloat32, noGroup)

func newNeighbor(squared float32, point int32) neighbor {
	return neighbor(math.Float32bits(squared))<<32 | neighbor(uint32(point))
}

func (n neighbor) squared() float32 { return math.Float32frombits(uint32(n >> 32)) }

func (n neighbor) point() int32 { return int32(n) }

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

// offer inserts a candidate, which must not be in the list yet, if it is near enough.
// It has no branch on the data, which would be mispredicted.
func (l lists) offer(query int32, candidate neighbor) {
	list := l.of(query)
	for i, present := range list {
		list[i] = min(present, candidate)
		candidate = max(present, candidate)
	}
}
