package engine_test

import (
	"math"
	"slices"
	"testing"

	"github.com/eigencut/eigencut/internal/engine"
)

func TestAHeavierEdgeIsNeverWeakerEvidence(t *testing.T) {
	s, rng := nested(2000, 1), random(1)
	for i := range s.edges {
		s.edges[i].Weight = math.Exp(3 * rng.NormFloat64())
	}
	for _, weighting := range []engine.Weighting{engine.AutoWeights, engine.RawWeights, engine.LogWeights, engine.DistanceWeights} {
		scale := clustered(t, s.graph(t), engine.Options{Weighting: weighting}).Model.Scale
		for weight := 1e-9; weight < 1e9; weight *= 1.01 {
			rise := scale.Evidence(1.01*weight) - scale.Evidence(weight)
			if weighting == engine.DistanceWeights {
				rise = -rise
			}
			if !(rise >= 0) {
				t.Fatalf("%s: the evidence turns at the weight %g", weighting, weight)
			}
		}
	}
}

func TestAFewRowsDoNotFlipTheWeighting(t *testing.T) {
	s := nested(3000, 2).weighted(2)
	whole := clustered(t, s.graph(t), withK(0))
	other := s.thinned(1).thinned(2)
	other.edges[0].Weight = 1e12
	part := clustered(t, other.graph(t), withK(0))
	if math.Abs(part.Model.Scale.Power-whole.Model.Scale.Power) > 0.02 || part.Summary.Weighting != "tempered" {
		t.Errorf("%+v became %+v", whole.Model.Scale, part.Model.Scale)
	}
}

func TestWeightingNoneIgnoresTheWeightsInEveryMethod(t *testing.T) {
	s := recipe{2000, 2, 20, 0.3, 0}.draw(t, 3)
	for _, opts := range []engine.Options{
		{}, {Method: engine.Modularity}, {Method: engine.Bisection}, {Method: engine.Split, K: new(2)}, {Refine: new(false), K: new(2)},
	} {
		want := clustered(t, s.graph(t), opts)
		opts.Weighting = engine.NoWeights
		if got := clustered(t, s.weighted(3).graph(t), opts); !slices.Equal(got.Labels, want.Labels) || got.Summary.Weighting != "none" {
			t.Errorf("%+v: the weights count", opts)
		}
	}
}

func TestDistancesJoinWhatIsNear(t *testing.T) {
	s, rng := shape(60, func(int, int) bool { return true }), random(4)
	places := make([]float64, len(s.truth))
	for u := range places {
		s.truth[u] = int32(u % 3)
		places[u] = float64(10*(u%3)) + rng.Float64()
	}
	for i, e := range s.edges {
		s.edges[i].Weight = math.Abs(places[e.U] - places[e.V])
	}
	for _, opts := range []engine.Options{{}, {Refine: new(false), K: new(3)}} {
		opts.Weighting = engine.DistanceWeights
		if result := clustered(t, s.graph(t), opts); recovered(t, s.truth, result.Labels).Misclassified > 0 {
			t.Errorf("the sizes are %v", result.Summary.Sizes)
		}
	}
}

func TestAssignReadsWeightsWhenTheLargestComponentStaysWhole(t *testing.T) {
	s := &sketch{}
	first, second := s.clique(12), s.clique(10)
	result := clustered(t, s.weighted(5).graph(t), withK(2))
	for _, ends := range [][2]int32{{int32(first), int32(second)}, {int32(second), int32(first)}} {
		neighbors := []engine.Neighbor{{Node: ends[0], Weight: 5}, {Node: ends[1], Weight: 0.05}}
		if got, _ := result.Assign(neighbors); got != result.Labels[ends[0]] {
			t.Errorf("a new node went to community %d, and not with its heavy edge to node %d", got, ends[0])
		}
	}
}

func TestWeightsThatAreTheOnlySignalAreNotFlattened(t *testing.T) {
	s, rng := recipe{4000, 4, 30, 0.75, 0}.draw(t, 6), random(6)
	for i, e := range s.edges {
		s.edges[i].Weight = math.Exp(0.3 * rng.NormFloat64())
		if s.truth[e.U] == s.truth[e.V] {
			s.edges[i].Weight *= 5
		}
	}
	if nmi := recovered(t, s.truth, clustered(t, s.graph(t), withK(0)).Labels).NMI; nmi < 0.85 {
		t.Errorf("the NMI is %.3f", nmi)
	}
}
