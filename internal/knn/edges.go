package knn

import (
	"math"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

const (
	// scaleRank is the neighbor whose distance is a point's local scale.
	scaleRank = 3
	// minWeight keeps an outlier's edges, whose weights would round to zero.
	minWeight = 1e-6
	// copyLinks is the number of edges from a copy to earlier ones.
	copyLinks = 3
)

// edgesPerPoint bounds the edges that each point adds to the graph.
func edgesPerPoint(neighbors int) int { return max(neighbors, 1+copyLinks) }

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

func localScales(team *parallel.Team, nearest lists) []float32 {
	scales := make([]float32, len(nearest.entries)/nearest.k)
	team.For(len(scales), 4096, func(_, lo, hi int) {
		for u := lo; u < hi; u++ {
			scales[u] = localScale(nearest.of(int32(u)))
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
// Its arguments go by position, and groups has the nodes at each.
func listEdges(team *parallel.Team, nearest lists, groups grouping, scales []float32) []graph.Batch {
	k := nearest.k - 1
	grain := 1 + (1<<15)/k
	batches := make([]graph.Batch, parallel.Chunks(len(scales), grain))
	team.For(len(scales), grain, func(_, lo, hi int) {
		nodes := int(groups.start[hi] - groups.start[lo])
		room := nodes * edgesPerPoint(k)
		e := edgeList{Ends: make([]int32, 0, 2*room), Weights: make([]float64, 0, room)}
		for u := int32(lo); u < int32(hi); u++ {
			own := groups.of(u)
			e.joinCopies(own)
			for rank, n := range others(nearest, u) {
				v := n.position()
				far := groups.of(v)
				// If each lists the other, the one with more copies makes the edges.
				yields := len(far) > len(own) || len(far) == len(own) && v < u
				if v == u || yields && contains(others(nearest, v), newNeighbor(n.squared(), u)) {
					continue
				}
				// A later copy's links to earlier ones take the place of its farthest neighbors.
				joined := own
				if rank >= max(k-copyLinks, 1) {
					joined = own[:1]
				}
				e.joinGroups(joined, far, k, weight(n.squared(), scales[u], scales[v]))
			}
		}
		batches[lo/grain] = graph.Batch(e)
	})
	return batches
}

type edgeList graph.Batch

func (e *edgeList) add(u, v int32, weight float64) {
	e.Ends = append(e.Ends, u, v)
	e.Weights = append(e.Weights, weight)
}

// joinCopies joins each copy to the first few. Unlike a chain or a ring, that has no cut to find, and unlike a clique it is small.
func (e *edgeList) joinCopies(copies []int32) {
	// A copy's links weigh 1 together, on average, as one neighbor at no distance does.
	// More would act as a self-loop, which makes communities smaller the more often their points repeat.
	first := min(len(copies), copyLinks)
	links := first*(first-1)/2 + copyLinks*(len(copies)-first)
	weight := float64(len(copies)) / float64(2*links)
	for i, u := range copies {
		for _, v := range copies[:min(i, copyLinks)] {
			e.add(u, v, weight)
		}
	}
}

// joinGroups gives each of own an edge to one of far, but none of far more than k.
// A heavily repeated point would otherwise make hubs of its neighbors.
func (e *edgeList) joinGroups(own, far []int32, k int, weight float64) {
	// Pairing the copies in order would make a layer of all first copies, one of all second copies, and so on.
	next := scatter(uint32(own[0]+1)*uint32(far[0]+1), len(far))
	for _, u := range own[:min(len(own), k*len(far))] {
		e.add(u, far[next], weight)
		next++
		if next == len(far) {
			next = 0
		}
	}
}
