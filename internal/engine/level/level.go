// Package level holds the graph that the engine works on. Its nodes may be groups of a finer level's:
// Contract and Induce each give another Level, so one method serves nodes and groups alike.
package level

import (
	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// A Level is a weighted graph without self-loops. It is immutable. On the finest level, neighbors ascend.
type Level struct {
	kernel.Sparse
	// Degree is each node's weight to all nodes. A group's is its volume, which includes Inner.
	Degree []float32
	Inner  []float32 // twice the weight inside each group; nil on the finest level
	Sizes  []int32   // the finest nodes in each group; nil on the finest level
	Totals *Totals   // of the finest level
}

// chunkEntries is the work that one worker takes at a time.
const chunkEntries = 1 << 14

// New returns the finest level of a matrix, which it keeps.
func New(team *parallel.Team, matrix kernel.Sparse) *Level {
	l := &Level{Sparse: matrix, Degree: huge.Make[float32](matrix.Len())}
	l.Totals = l.sum(team)
	return l
}

// Neighbors returns the nodes next to u.
func (l *Level) Neighbors(u int) []int32 { return l.Adj[l.Start[u]:l.Start[u+1]] }

// Size is the number of finest nodes in node u.
func (l *Level) Size(u int) int32 {
	if l.Sizes == nil {
		return 1
	}
	return l.Sizes[u]
}

// EachRange calls body in parallel on ranges of nodes that have about equally many entries.
func (l *Level) EachRange(team *parallel.Team, body func(worker, lo, hi int)) {
	cuts := l.Cut(chunkEntries)
	team.For(len(cuts)-1, 1, func(worker, i, _ int) { body(worker, cuts[i], cuts[i+1]) })
}

// OwnWeight is the weight from node u to the other nodes that have its label.
func (l *Level) OwnWeight(labels []int32, u int) (weight float32) {
	own, neighbors := labels[u], l.Neighbors(u)
	if l.Weights == nil {
		return float32(kernel.CountLabel(labels, neighbors, own))
	}
	return kernel.WeighLabel(labels, neighbors, l.Weights[l.Start[u]:l.Start[u+1]], own)
}

// OuterWeight is the weight from node u to all other nodes.
func (l *Level) OuterWeight(u int) float32 {
	if l.Inner == nil {
		return l.Degree[u]
	}
	return l.Degree[u] - l.Inner[u]
}

// Times returns the matrix times x.
func (l *Level) Times(team *parallel.Team, x []float32) []float32 {
	product := make([]float32, l.Len())
	l.EachRange(team, func(_, lo, hi int) {
		for u := lo; u < hi; u++ {
			// Two sums in turn halve the wait for each addition.
			var sum, next float64
			for j, v := range l.Neighbors(u) {
				sum, next = next+float64(l.Weight(l.Start[u]+int64(j))*x[v]), sum
			}
			product[u] = float32(sum + next)
		}
	})
	return product
}

// SquaredWeights returns the sum of each node's squared weights on the finest level. The caller must not change it.
func (l *Level) SquaredWeights(team *parallel.Team) []float32 {
	if l.Weights == nil {
		return l.Degree
	}
	squares := make([]float32, l.Len())
	l.EachRange(team, func(_, lo, hi int) {
		for u := lo; u < hi; u++ {
			sum := 0.0
			for _, w := range l.Weights[l.Start[u]:l.Start[u+1]] {
				sum += float64(w) * float64(w)
			}
			squares[u] = float32(sum)
		}
	})
	return squares
}

// Coverage is the share of the weight that lies inside the groups of a contracted level.
func (l *Level) Coverage() float64 {
	inner := 0.0
	for _, weight := range l.Inner {
		inner += float64(weight)
	}
	return inner / l.Totals.Volume
}
