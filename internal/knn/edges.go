package knn

import (
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

const (
	// scaleRank is the neighbor whose distance is a point's local scale.
	scaleRank = 3
	// minWeight keeps an outlier's edges, whose weights would round to zero.
	minWeight = 1e-6
)

// localScale is the distance to the third neighbor that is not the point itself, or to the last. It is positive.
func localScale(list []neighbor) float32 {
	squared, seen := float32(1), 0
	for _, n := range list {
		if n != vacant && n.squared() > 0 && seen < scaleRank {
			squared = n.squared()
			seen++
		}
	}
	return float32(math.Sqrt(float64(squared)))
}

// localScales has the scale of each group's first point, and zero for all other points.
func localScales(team *parallel.Team, nearest lists, groups copyGroups) []float32 {
	scales := make([]float32, groups.len())
	team.For(len(groups.distinct), 4096, func(_, lo, hi int) {
		for _, u := range groups.distinct[lo:hi] {
			scales[u] = localScale(nearest.of(u))
		}
	})
	return scales
}

// weight is exp(−d²/(σᵤσᵥ)): the local scaling of Zelnik-Manor and Perona, "Self-tuning spectral clustering" (2004).
func weight(squared, scaleU, scaleV float32) float64 {
	return max(minWeight, math.Exp(-float64(squared)/(float64(scaleU)*float64(scaleV))))
}

// others returns a point's neighbors without the point itself, which leads its list, and without vacancies.
func others(nearest lists, u int32) []neighbor {
	list := nearest.of(u)[1:]
	for len(list) > 0 && list[len(list)-1] == vacant {
		list = list[:len(list)-1]
	}
	return list
}

// listEdges joins two points, once, if either is among the other's neighbors.
// It goes cell by cell, where the neighbors' lists are in cache.
func listEdges(team *parallel.Team, nearest lists, members grouping, groups copyGroups, scales []float32) []graph.Batch {
	k := nearest.k - 1
	grain := 1 + (1<<15)/k
	batches := make([]graph.Batch, parallel.Chunks(len(members.items), grain))
	team.For(len(members.items), grain, func(_, lo, hi int) {
		room := 0
		for _, u := range members.items[lo:hi] {
			copies := len(groups.of(u))
			room += copies*k + (copies-1)*copyLinks(k)
		}
		e := edgeList{Ends: make([]int32, 0, 2*room), Weights: make([]float64, 0, room)}
		for _, u := range members.items[lo:hi] {
			own := groups.of(u)
			e.joinCopies(own, copyLinks(k))
			for _, n := range others(nearest, u) {
				v := n.point()
				far := groups.of(v)
				// If each lists the other, the one with more copies makes the edges.
				yields := len(far) > len(own) || len(far) == len(own) && v < u
				if v == u || yields && slices.Contains(others(nearest, v), newNeighbor(n.squared(), u)) {
					continue
				}
				e.joinGroups(own, far, k, weight(n.squared(), scales[u], scales[v]))
			}
		}
		batches[lo/grain] = graph.Batch(e)
	})
	return batches
}

// copyLinks is the number of edges from a copy to earlier ones.
func copyLinks(k int) int { return (k + 1) / 2 }

type edgeList graph.Batch

func (e *edgeList) add(u, v int32, weight float64) {
	e.Ends = append(e.Ends, u, v)
	e.Weights = append(e.Weights, weight)
}

// joinCopies joins each copy to the first few. Unlike a chain or a ring, that has no cut to find, and unlike a clique it is small.
func (e *edgeList) joinCopies(copies []int32, links int) {
	for i, u := range copies {
		for _, v := range copies[:min(i, links)] {
			e.add(u, v, 1)
		}
	}
}

// joinGroups gives each of own an edge to one of far, but none of far more than k.
// A heavily repeated point would otherwise make hubs of its neighbors.
func (e *edgeList) joinGroups(own, far []int32, k int, weight float64) {
	next := 0
	for _, u := range own[:min(len(own), k*len(far))] {
		e.add(u, far[next], weight)
		next++
		if next == len(far) {
			next = 0
		}
	}
}
