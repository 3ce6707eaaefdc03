// Package graph holds the immutable sparse graph.
//
// A vertex has two numbers. Its node is the number that the builder's caller gave it, and is what
// the rest of the service uses. Its row is its place in the arrays, chosen for speed.
package graph

import (
	"iter"
	"math/rand/v2"
	"slices"
	"sort"
)

// A Graph is undirected, immutable and safe to share. Row u's neighbors are the rows
// Adj[Start[u]:Start[u+1]], ascending, without repeats or u itself.
//
// Rows are grouped by connected component, those with the most edges first. Within one they descend by
// how often the input named them, so the rows that are read most lie together, ahead of the others.
type Graph struct {
	Start   []int64
	Adj     []int32
	Weights []float64 // beside Adj, positive and finite; nil if the graph is unweighted
	Node    []int32   // by row
	// Component c is the rows ComponentStart[c]:ComponentStart[c+1].
	// The rows after the last one have no edges.
	ComponentStart []int32
}

// An Edge joins two nodes. Its weight is 1 in an unweighted graph.
type Edge struct {
	U, V   int32
	Weight float64
}

// A Shape is what the memory need of a graph depends on.
type Shape struct {
	Nodes    int
	Edges    int64
	Weighted bool

	// Geometric is set where the graph is known to join nearest neighbors, and so to have many triangles.
	Geometric bool
}

// Len is the number of nodes.
func (g *Graph) Len() int { return len(g.Start) - 1 }

// Shape returns the graph's counts.
func (g *Graph) Shape() Shape {
	return Shape{Nodes: g.Len(), Edges: int64(len(g.Adj) / 2), Weighted: g.Weights != nil}
}

// Bytes is the memory that a graph of this shape holds.
func (s Shape) Bytes() int64 {
	perEdge := int64(8)
	if s.Weighted {
		perEdge += 16
	}
	return 12*int64(s.Nodes) + perEdge*s.Edges
}

// Neighbors returns the rows next to row u.
func (g *Graph) Neighbors(u int) []int32 { return g.Adj[g.Start[u]:g.Start[u+1]] }

// Weight returns the weight of the entry Adj[at].
func (g *Graph) Weight(at int64) float64 {
	if g.Weights == nil {
		return 1
	}
	return g.Weights[at]
}

// Strength is row u's weighted degree.
func (g *Graph) Strength(u int) float64 {
	if g.Weights == nil {
		return float64(g.Start[u+1] - g.Start[u])
	}
	sum := 0.0
	for _, w := range g.Weights[g.Start[u]:g.Start[u+1]] {
		sum += w
	}
	return sum
}

// Components counts the connected components that have edges.
func (g *Graph) Components() int { return len(g.ComponentStart) - 1 }

// Connected counts the nodes that have edges. They are the first rows.
func (g *Graph) Connected() int { return int(g.ComponentStart[g.Components()]) }

// Edges yields each edge once, the smaller node first, in a fixed order.
func (g *Graph) Edges() iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for u := range g.Len() {
			for at := g.Start[u]; at < g.Start[u+1] && int(g.Adj[at]) < u; at++ {
				if !yield(g.edge(u, at)) {
					return
				}
			}
		}
	}
}

// SampleEdges yields count edges drawn uniformly without replacement, or all if there are no more.
// The same count gives the same sample.
func (g *Graph) SampleEdges(count int) iter.Seq[Edge] {
	if 2*count >= len(g.Adj) {
		return g.Edges()
	}
	rng := rand.New(rand.NewPCG(0, 0))
	rowAt := make(map[int64]int, count)
	places := make([]int64, 0, count)
	for len(places) < count {
		at := rng.Int64N(int64(len(g.Adj)))
		u := sort.Search(g.Len(), func(u int) bool { return g.Start[u+1] > at })
		if _, drawn := rowAt[at]; !drawn && int(g.Adj[at]) < u {
			rowAt[at] = u
			places = append(places, at)
		}
	}
	slices.Sort(places)
	return func(yield func(Edge) bool) {
		for _, at := range places {
			if !yield(g.edge(rowAt[at], at)) {
				return
			}
		}
	}
}

func (g *Graph) edge(u int, at int64) Edge {
	a, b := g.Node[u], g.Node[g.Adj[at]]
	return Edge{U: min(a, b), V: max(a, b), Weight: g.Weight(at)}
}

// ByNode rearranges values, which are by row.
func ByNode[T int32 | float32](g *Graph, values []T) []T {
	out := make([]T, len(values))
	for row, node := range g.Node {
		out[node] = values[row]
	}
	return out
}

// ByRow rearranges values, which are by node.
func ByRow[T int32 | float32](g *Graph, values []T) []T {
	out := make([]T, len(values))
	for row, node := range g.Node {
		out[row] = values[node]
	}
	return out
}
