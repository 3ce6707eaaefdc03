package engine_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/eigencut/eigencut/internal/engine"
)

func TestModularityIsAsHighAsGonumsLouvain(t *testing.T) {
	for seed, s := range []*sketch{nested(1500, 1), nested(1500, 2).weighted(1), recipe{1000, 2, 10, 0.5, 2.5}.draw(t, 3)} {
		g, theirs := s.graph(t), simple.NewWeightedUndirectedGraph(0, 0)
		for e := range g.Edges() {
			theirs.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(e.U), T: simple.Node(e.V), W: e.Weight})
		}
		want := community.Q(theirs, community.Modularize(theirs, 1, random(1)).Communities(), 1)
		if got := clustered(t, g, engine.Options{Method: engine.Modularity}); got.Summary.Modularity < want-0.003 || got.Confidence != nil {
			t.Errorf("graph %d: modularity %.4f, and gonum's Louvain has %.4f", seed, got.Summary.Modularity, want)
		}
	}
}

func TestAHigherResolutionGivesSmallerCommunities(t *testing.T) {
	g := nested(4000, 3).graph(t)
	for _, method := range []engine.Method{engine.Regularized, engine.Modularity, engine.CPM} {
		var counts []int
		for _, resolution := range []float64{1e-300, 0.01, 0.1, 0.9, 1e300} {
			counts = append(counts, clustered(t, g, engine.Options{Method: method, Resolution: &resolution}).Summary.K)
		}
		if counts[0] != 1 || !slices.IsSorted(counts[:4]) || counts[1] == counts[3] {
			t.Errorf("%s: %v communities", method, counts)
		}
	}
}

func TestCPMTakesADensityInTheWeightsOwnUnit(t *testing.T) {
	// Modularity would join neighboring cliques in so long a ring.
	s := ringOfCliques(300, 5)
	for i := range s.edges {
		s.edges[i].Weight = 40
	}
	for resolution, k := range map[float64]int{20: 300, 41: 1500} {
		if got := clustered(t, s.graph(t), engine.Options{Method: engine.CPM, Resolution: &resolution}).Summary.K; got != k {
			t.Errorf("resolution %g: %d communities, want %d", resolution, got, k)
		}
	}
}
