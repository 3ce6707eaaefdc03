package engine_test

import (
	"math"
	"slices"
	"sort"
	"testing"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
)

// A blockRecipe is a degree-corrected block model whose edges run from a source to a target.
type blockRecipe struct {
	nodes int
	// right, unless 0, is how many more nodes are the targets. Otherwise the graph is directed.
	right, k, edges int
	// target is the group to which an edge from a group leads, or -1 for none. Nil keeps it inside.
	target func(from int, draw float64) int
	mixing float64 // the share of the edges whose ends are drawn blindly
	// powerLaws are those of the sources' and the targets' degrees, which are independent. 0 makes them equal.
	powerLaws [2]float64
	answered  float64 // the share of the arcs that have their reverse too
	counts    bool    // weights have a heavy tail that says nothing
}

// An oriented graph has sides or arcs.
type oriented struct {
	*graph.Graph
	truth []int32
	edges []graph.Edge
	right []bool
	sent  []float64
}

func cycleOf(k int) func(int, float64) int {
	return func(from int, _ float64) int { return (from + 1) % k }
}

// layersOf leads from each group to the next, and nowhere from the last.
func layersOf(k int) func(int, float64) int {
	return func(from int, _ float64) int { return (from+2)%(k+1) - 1 }
}

func (r blockRecipe) draw(t testing.TB, seed uint64) oriented {
	t.Helper()
	rng, truth := random(seed), make([]int32, r.nodes+r.right)
	first, sizes := [2]int{0, 0}, [2]int{r.nodes, r.nodes}
	if r.right > 0 {
		first[1], sizes[1] = r.nodes, r.right
	}
	var sums [2][]float64
	for side, size := range sizes {
		sum := 0.0
		for u := range size {
			truth[first[side]+u] = int32(u * r.k / size)
			if law := r.powerLaws[side]; law > 0 {
				sum += min(math.Pow(1-rng.Float64(), -1/(law-1)), float64(size)/20) - 1
			}
			sum++
			sums[side] = append(sums[side], sum)
		}
	}
	// pick draws a node from the groups lo to hi.
	pick := func(side, lo, hi int) int32 {
		from, to := (lo*sizes[side]+r.k-1)/r.k, (hi*sizes[side]+r.k-1)/r.k
		base := 0.0
		if from > 0 {
			base = sums[side][from-1]
		}
		return int32(first[side] + sort.SearchFloat64s(sums[side], base+(1-rng.Float64())*(sums[side][to-1]-base)*(1-1e-12)))
	}
	edges := make([]graph.Edge, 0, r.edges)
	for len(edges) < r.edges {
		e := graph.Edge{U: pick(0, 0, r.k), Weight: 1}
		to := int(truth[e.U])
		if r.target != nil {
			to = r.target(to, rng.Float64())
		}
		switch {
		case rng.Float64() < r.mixing:
			e.V = pick(1, 0, r.k)
		case to >= 0:
			e.V = pick(1, to, to+1)
		default:
			continue
		}
		if r.counts {
			e.Weight = math.Floor(math.Pow(1-rng.Float64(), -1/0.7))
		}
		edges = append(edges, e)
		if rng.Float64() < r.answered {
			edges = append(edges, graph.Edge{U: e.V, V: e.U, Weight: e.Weight})
		}
	}
	return orient(t, &sketch{edges, truth}, r.right)
}

// orient makes the last nodes of a sketch its right side, or its edges arcs if there are none of those.
func orient(t testing.TB, s *sketch, right int) oriented {
	t.Helper()
	o := oriented{Graph: s.graph(t), truth: s.truth, edges: s.edges}
	if right > 0 {
		o.right = append(make([]bool, o.Len()-right), slices.Repeat([]bool{true}, right)...)
		return o
	}
	o.sent = make([]float64, len(o.Adj))
	rowOf := make([]int32, o.Len())
	for row, node := range o.Node {
		rowOf[node] = int32(row)
	}
	for _, e := range s.edges {
		if offset, isEdge := slices.BinarySearch(o.Neighbors(int(rowOf[e.U])), rowOf[e.V]); isEdge {
			at := o.Start[rowOf[e.U]] + int64(offset)
			if o.Weights == nil {
				o.sent[at] = 0
			}
			o.sent[at] += e.Weight
		}
	}
	return o
}

// with adds the sides or the arcs to some options.
func (o oriented) with(opts engine.Options) engine.Options {
	if o.right != nil {
		opts.Sides = &engine.Sides{Right: o.right}
	} else {
		opts.Arcs = &engine.Arcs{Sent: o.sent}
	}
	return opts
}

func (o oriented) cluster(t testing.TB, opts engine.Options) *engine.Result {
	t.Helper()
	if o.sent != nil {
		// Naming the method spares the check that communities lie within components.
		opts.Method = engine.Regularized
	}
	result := clustered(t, o.Graph, o.with(opts))
	if opts.K != nil && result.Summary.K != *opts.K {
		t.Fatalf("k = %d, want %d", result.Summary.K, *opts.K)
	}
	return result
}
