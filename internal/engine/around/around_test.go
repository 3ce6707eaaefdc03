package around

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eigencut/eigencut/internal/engine/graph"
)

const ringSize = 10

// withRing draws a random graph, and joins each pair of its first ten nodes with the given probability.
// It returns those nodes' rows, ascending.
func withRing(t testing.TB, rng *rand.Rand, nodes, degree int, density float64, weighted bool) (q Question, ring []int32) {
	var batch graph.Batch
	for range nodes * degree {
		batch.Ends = append(batch.Ends, rng.Int32N(int32(nodes)))
	}
	for u := range int32(ringSize) {
		for v := range u {
			if rng.Float64() < density {
				batch.Ends = append(batch.Ends, u, v)
			}
		}
	}
	for i := 0; weighted && i < len(batch.Ends)/2; i++ {
		batch.Weights = append(batch.Weights, 1+rng.Float64())
	}
	g, tally, err := graph.Build(t.Context(), graph.Input{Nodes: nodes, Batches: []graph.Batch{batch}, Weighted: weighted})
	if err != nil {
		t.Fatal(err)
	}
	for row, node := range g.Node {
		if node < ringSize {
			ring = append(ring, int32(row))
		}
	}
	return Question{Graph: g, Volume: 2 * tally.TotalWeight, MaxSize: 100}, ring
}

func find(t testing.TB, q Question, seeds ...int32) Community {
	q.Seeds = seeds
	found, err := Find(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestARingIsFoundFromEachMember(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 8 {
		degree, density := []int{16, 30}[trial%2], []float64{1, 0.8}[trial/2%2]
		q, ring := withRing(t, rng, 20_000, degree, density, trial >= 4)
		for _, seed := range ring {
			if got := slices.Sorted(slices.Values(find(t, q, seed).Rows)); !slices.Equal(got, ring) {
				t.Errorf("trial %d from %d: found %v, want %v", trial, seed, got, ring)
			}
		}
	}
}

func TestFiguresAreThoseOfTheRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for trial := range 200 {
		q, _ := withRing(t, rng, 10+rng.IntN(100), 2, 0.5, trial%2 == 0)
		g := q.Graph
		seeds := slices.Compact([]int32{rng.Int32N(int32(g.Len())), rng.Int32N(int32(g.Len()))})
		q.MaxSize = 2 + rng.IntN(40)
		found := find(t, q, seeds...)
		volume, cut := 0.0, 0.0
		for _, row := range found.Rows {
			volume += g.Strength(int(row))
			for at := g.Start[row]; at < g.Start[row+1]; at++ {
				if !slices.Contains(found.Rows, g.Adj[at]) {
					cut += g.Weight(at)
				}
			}
		}
		conductance := cut / max(min(volume, q.Volume-volume), 1e-9)
		off := math.Abs(found.Volume-volume) + math.Abs(found.CutWeight-cut) + math.Abs(found.Conductance-conductance)
		if !(off < 1e-9) || len(found.Rows) > q.MaxSize || !slices.Equal(found.Rows[:len(seeds)], seeds) {
			t.Fatalf("trial %d: %+v from %v, want volume %g, cut %g and up to %d rows", trial, found, seeds, volume, cut, q.MaxSize)
		}
	}
}

func BenchmarkTenMillionEdges(b *testing.B) {
	q, _ := withRing(b, rand.New(rand.NewPCG(5, 6)), 1_000_000, 20, 1, false)
	for seed := int32(0); b.Loop(); seed = (seed + 7919) % 1_000_000 {
		find(b, q, seed)
	}
}
