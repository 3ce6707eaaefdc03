package level_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// onRandomGraphs passes check a dense matrix, its level, and a partition with few or many communities.
func onRandomGraphs(t *testing.T, check func(team *parallel.Team, dense [][]float64, l *level.Level, p level.Partition)) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 0))
		n := 20 + rng.IntN(300)
		dense, matrix := make([][]float64, n), kernel.Sparse{Start: []int64{0}}
		for u := range dense {
			dense[u] = make([]float64, n)
		}
		for range n * (1 + rng.IntN(6)) {
			if u, v, w := rng.IntN(n), rng.IntN(n), float64(float32(math.Exp(float64(seed%2)*rng.NormFloat64()))); u != v {
				dense[u][v], dense[v][u] = w, w
			}
		}
		p := level.Partition{K: 1 + rng.IntN([]int{4, n}[seed/2%2])}
		for _, row := range dense {
			for v, w := range row {
				if w > 0 {
					matrix.Adj, matrix.Weights = append(matrix.Adj, int32(v)), append(matrix.Weights, float32(w))
				}
			}
			matrix.Start, p.Labels = append(matrix.Start, int64(len(matrix.Adj))), append(p.Labels, rng.Int32N(int32(p.K)))
		}
		if seed%2 == 0 {
			matrix.Weights = nil
		}
		p.Compact()
		if err := parallel.Run(t.Context(), func(team *parallel.Team) error {
			check(team, dense, level.New(team, matrix), p)
			return nil
		}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestContractSumsTheWeightsInOneStepOrTwo(t *testing.T) {
	onRandomGraphs(t, func(team *parallel.Team, dense [][]float64, l *level.Level, p level.Partition) {
		want := make([]float64, p.K*p.K)
		for u, row := range dense {
			for v, w := range row {
				want[int(p.Labels[u])*p.K+int(p.Labels[v])] += w
			}
		}
		pieces := l.Pieces(team, p)
		outer := level.Partition{Labels: make([]int32, pieces.K), K: p.K}
		for u, piece := range pieces.Labels {
			outer.Labels[piece] = p.Labels[u]
		}
		for _, groups := range []*level.Level{l.Contract(team, p), l.Contract(team, pieces).Contract(team, outer)} {
			got := make([]float64, len(want))
			for r, inner := range groups.Inner {
				got[r*p.K+r] = float64(inner)
				for at := groups.Start[r]; at < groups.Start[r+1]; at++ {
					got[r*p.K+int(groups.Adj[at])] += float64(groups.Weights[at])
				}
			}
			isNear := func(a, b float64) bool { return math.Abs(a-b) <= 1e-6*b }
			if !slices.EqualFunc(got, want, isNear) || !slices.Equal(groups.Sizes, p.Sizes()) {
				t.Fatalf("the weights between %d groups are %v, want %v", p.K, got, want)
			}
		}
	})
}

func TestSumsDoNotStallAt2To24(t *testing.T) {
	// A star whose first edge weighs 2²⁴, after which a float32 could not count the others.
	const leaves = 1000
	star := kernel.Sparse{Start: []int64{0, leaves}, Adj: make([]int32, 2*leaves), Weights: slices.Repeat([]float32{1}, 2*leaves)}
	for leaf := range int32(leaves) {
		star.Adj[leaf], star.Start = leaf+1, append(star.Start, int64(leaves+leaf+1))
	}
	star.Weights[0], star.Weights[leaves] = 1<<24, 1<<24
	_ = parallel.Run(t.Context(), func(team *parallel.Team) error {
		l := level.New(team, star)
		for _, fine := range []*level.Level{l, l.Contract(team, level.Singletons(l.Len()))} {
			if got, want := fine.Contract(team, level.Whole(l.Len())).Inner[0], float32(2<<24+2*leaves); got != want {
				t.Errorf("the inner weight is %.0f, want %.0f", got, want)
			}
		}
		return nil
	})
}

func TestPiecesAreTheComponentsOfTheInnerEdges(t *testing.T) {
	onRandomGraphs(t, func(team *parallel.Team, dense [][]float64, l *level.Level, p level.Partition) {
		inner := simple.NewUndirectedGraph()
		for u, row := range dense {
			inner.AddNode(simple.Node(u))
			for v, w := range row[:u] {
				if w > 0 && p.Labels[u] == p.Labels[v] {
					inner.SetEdge(simple.Edge{F: simple.Node(u), T: simple.Node(v)})
				}
			}
		}
		pieces, want := l.Pieces(team, p), topo.ConnectedComponents(inner)
		if pieces.K != len(want) {
			t.Fatalf("%d pieces, want %d", pieces.K, len(want))
		}
		for _, component := range want {
			for _, node := range component {
				if pieces.Labels[node.ID()] != pieces.Labels[component[0].ID()] {
					t.Fatalf("node %d is apart from its piece", node.ID())
				}
			}
		}
	})
}

func TestSubgraphsKeepTheirOwnEdges(t *testing.T) {
	onRandomGraphs(t, func(team *parallel.Team, dense [][]float64, l *level.Level, p level.Partition) {
		check := func(_ *parallel.Team, _ int, members []int32, sub *level.Level) {
			for i, u := range members {
				row := make([]float64, len(members))
				for at := sub.Start[i]; at < sub.Start[i+1]; at++ {
					row[sub.Adj[at]] = float64(sub.Weight(at))
				}
				if !slices.EqualFunc(row, members, func(w float64, v int32) bool { return w == dense[u][v] }) {
					t.Errorf("node %d has the row %v", u, row)
				}
			}
		}
		l.Induce(team, p, check)
		check(team, 0, level.Singletons(l.Len()/2).Labels, l.Head(team, l.Len()/2))
	})
}
