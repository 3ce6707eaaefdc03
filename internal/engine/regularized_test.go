package engine_test

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/planted"
)

// routes has a graph for each start that finds planted communities.
var routes = map[string]recipe{
	"few, from the core":  {8000, 4, 20, 0.3, 2.5},
	"many, from the core": {12000, 24, 30, 0.35, 2.5},
	"few, equal degrees":  {4000, 3, 12, 0.3, 0},
	"many, equal degrees": {4000, 40, 14, 0.35, 0},
	"faint":               {12000, 3, 8, 0.375, 0},
	"very many":           {6000, 400, 12, 0.2, 0},
}

// oracle labels each node by the majority of its neighbors' true communities, which no method can know.
func oracle(s *sketch, k int) []int32 {
	votes := make([]int, len(s.truth)*k)
	for _, e := range s.edges {
		votes[int(e.U)*k+int(s.truth[e.V])]++
		votes[int(e.V)*k+int(s.truth[e.U])]++
	}
	labels := make([]int32, len(s.truth))
	for u := range labels {
		own := votes[u*k:][:k]
		labels[u] = int32(slices.Index(own, slices.Max(own)))
	}
	return labels
}

func TestPlantedCommunitiesAreFoundAndCounted(t *testing.T) {
	for name, r := range routes {
		t.Run(name, func(t *testing.T) {
			s := r.draw(t, 1)
			g, least := s.graph(t), recovered(t, s.truth, oracle(s, r.k)).NMI-0.06
			if name == "faint" { // here the neighbors' own labels are in doubt
				least /= 2
			}
			for _, k := range []int{r.k, 0} {
				result := clustered(t, g, withK(k))
				recovery := recovered(t, s.truth, result.Labels)
				if found := inLargest(g, result.Labels); found != r.k || recovery.NMI < least {
					t.Errorf("k=%d: %d communities at NMI %.3f, want %d at %.3f", k, found, recovery.NMI, r.k, least)
				}
				expected := 0.0
				for _, c := range result.Confidence {
					expected += float64(1 - c)
				}
				if math.Abs(expected-float64(recovery.Misclassified)) > 0.03*float64(r.nodes) {
					t.Errorf("k=%d: confidence expects %.0f errors, and there are %d", k, expected, recovery.Misclassified)
				}
			}
		})
	}
}

func TestWeakCommunitiesBesideStrongOnesAreCounted(t *testing.T) {
	model := planted.Model{Sizes: []int{170, 130, 100, 80, 70, 50}, MeanDegree: new(10.0), Mixing: new(0.07), D: &planted.Propensity{PowerLaw: 2.8}}
	for seed := range uint64(4) {
		s := drawModel(t, model, seed)
		g := s.graph(t)
		if found := inLargest(g, clustered(t, g, withK(0)).Labels); found != 6 {
			t.Errorf("seed %d: %d communities, want 6", seed, found)
		}
	}
}

func TestNoiseIsOneCommunityAndSaysSo(t *testing.T) {
	for _, r := range []recipe{{60, 2, 6, 0.5, 0}, {300, 2, 8, 0.5, 2.5}, {300, 2, 100, 0.5, 0}, {5000, 2, 4, 0.5, 0}, {4000, 2, 20, 0.5, 2.5}} {
		for seed := range uint64(3) {
			g := r.draw(t, seed).graph(t)
			chosen, given := clustered(t, g, withK(0)), clustered(t, g, withK(2))
			if found := inLargest(g, chosen.Labels); found != 1 || len(chosen.Summary.Notes) == 0 {
				t.Errorf("%+v, seed %d: %d communities, notes %q", r, seed, found, chosen.Summary.Notes)
			}
			if sure := *given.Communities[1].MeanConfidence; sure > 0.65 || len(given.Summary.Notes) == 0 {
				t.Errorf("%+v, seed %d, k=2: confidence %.2f, notes %q", r, seed, sure, given.Summary.Notes)
			}
		}
	}
}

func TestCliquesAreCommunities(t *testing.T) {
	for _, each := range [][2]int{{2, 3}, {2, 4}, {2, 5}, {3, 4}, {2, 30}, {6, 5}, {30, 5}, {200, 6}} {
		s := ringOfCliques(each[0], each[1])
		for _, k := range []int{each[0], 0} {
			if result := clustered(t, s.graph(t), withK(k)); recovered(t, s.truth, result.Labels).Misclassified > 0 {
				t.Errorf("%d cliques of %d, k=%d: sizes %v", each[0], each[1], k, result.Summary.Sizes)
			}
		}
	}
}

func TestLabelsDoNotDependOnThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	type request struct {
		*sketch
		engine.Options
	}
	ring := nested(30000, 2)
	requests := map[string]request{
		"nested":     {ring, engine.Options{Levels: true}},
		"capped":     {ring.weighted(2), engine.Options{MaxSize: new(30)}},
		"modularity": {ring.weighted(3), engine.Options{Method: engine.Modularity}},
		"cpm":        {ring, engine.Options{Method: engine.CPM, Resolution: new(0.01)}},
	}
	for name, r := range routes {
		requests[name] = request{r.draw(t, 2), withK(r.k)}
		requests[name+", weighted"] = request{r.draw(t, 2).weighted(1), withK(0)}
	}
	for name, each := range requests {
		g := each.graph(t)
		var first *engine.Result
		for _, threads := range []int{1, 2, 7} {
			runtime.GOMAXPROCS(threads)
			result := clustered(t, g, each.Options)
			if first == nil {
				first = result
			} else if !reflect.DeepEqual(result, first) {
				t.Errorf("%s: %d threads give another result than one", name, threads)
			}
		}
	}
}

func TestNamesAndOrderDoNotMatter(t *testing.T) {
	s := recipe{3000, 5, 12, 0.3, 2.5}.draw(t, 3)
	want := recovered(t, s.truth, clustered(t, s.graph(t), withK(5)).Labels).NMI
	for seed := range uint64(4) {
		rng := random(seed)
		names, other := rng.Perm(len(s.truth)), &sketch{truth: make([]int32, len(s.truth))}
		for u, name := range names {
			other.truth[name] = s.truth[u]
		}
		for _, i := range rng.Perm(len(s.edges)) {
			other.link(names[s.edges[i].V], names[s.edges[i].U])
		}
		if got := recovered(t, other.truth, clustered(t, other.graph(t), withK(5)).Labels).NMI; math.Abs(got-want) > 0.01 {
			t.Errorf("seed %d: NMI %.3f, and %.3f before", seed, got, want)
		}
	}
}

func TestWeightsAreEvidenceInAnyUnit(t *testing.T) {
	// Only the weights show the communities.
	s, rng := recipe{600, 3, 40, 2.0 / 3, 0}.draw(t, 4), random(4)
	for i, e := range s.edges {
		if s.edges[i].Weight = float64(1 + rng.IntN(2)); s.truth[e.U] == s.truth[e.V] {
			s.edges[i].Weight += 4
		}
	}
	want := clustered(t, s.graph(t), withK(0)).Labels
	if wrong := recovered(t, s.truth, want).Misclassified; wrong > 12 {
		t.Errorf("%d nodes are wrong", wrong)
	}
	for _, unit := range []float64{1e-250, 0.1, 3, 1e280} {
		scaled := &sketch{slices.Clone(s.edges), s.truth}
		for i := range scaled.edges {
			scaled.edges[i].Weight *= unit
		}
		if !slices.Equal(clustered(t, scaled.graph(t), withK(0)).Labels, want) {
			t.Errorf("the unit %g changes the labels", unit)
		}
	}
}

func TestHeavyWeightsDoNotHideCommunities(t *testing.T) {
	for name, weight := range map[string]func(i int, x float64) float64{
		"twelve orders of magnitude": func(_ int, x float64) float64 { return math.Pow(10, 12*x) },
		"a few outliers":             func(i int, _ float64) float64 { return 1 + 1e9*float64(1-min(1, i%500)) },
	} {
		s, rng := recipe{1500, 5, 24, 0.2, 0}.draw(t, 5), random(5)
		for i := range s.edges {
			s.edges[i].Weight = weight(i, rng.Float64())
		}
		for _, k := range []int{5, 0} {
			if result := clustered(t, s.graph(t), withK(k)); recovered(t, s.truth, result.Labels).Misclassified > 15 {
				t.Errorf("%s, k=%d: sizes %v", name, k, result.Summary.Sizes)
			}
		}
	}
}

func TestAHubThatTouchesEverythingHidesNothing(t *testing.T) {
	withHub := func(mixing float64) *sketch {
		s := recipe{3000, 4, 12, mixing, 0}.draw(t, 6)
		for u := 1; u < len(s.truth); u++ {
			s.link(0, u)
		}
		return s
	}
	s := withHub(0.15)
	for _, k := range []int{4, 0} {
		if result := clustered(t, s.graph(t), withK(k)); recovered(t, s.truth, result.Labels).Misclassified > 30 {
			t.Errorf("k=%d: sizes %v", k, result.Summary.Sizes)
		}
	}
	if noise := clustered(t, withHub(0.75).graph(t), withK(0)).Summary; noise.K != 1 {
		t.Errorf("noise has the sizes %v", noise.Sizes)
	}
}

func TestAwkwardGraphsGetSensibleAnswers(t *testing.T) {
	for name, each := range map[string]struct {
		*sketch
		whole      bool    // it has no communities
		modularity float64 // the least of a sensible cut in four
	}{
		"star":      {shape(200, func(u, _ int) bool { return u == 0 }), true, -1},
		"path":      {shape(400, func(u, v int) bool { return v == u+1 }), true, 0.7},
		"cycle":     {shape(400, func(u, v int) bool { return v == u+1 || v-u == 399 }), true, 0.7},
		"tree":      {shape(511, func(u, v int) bool { return (v-1)/2 == u }), true, 0.68},
		"grid":      {shape(900, func(u, v int) bool { return v == u+30 || v == u+1 && v%30 > 0 }), false, 0.66},
		"complete":  {shape(40, func(int, int) bool { return true }), true, -1},
		"bipartite": {shape(50, func(u, v int) bool { return u < 20 && v >= 20 }), true, -1},
		"wheel":     {shape(60, func(u, v int) bool { return u == 0 || v == u+1 }), false, 0.25},
		"square":    {shape(4, func(u, v int) bool { return (v-u)%2 == 1 }), true, -1},
	} {
		t.Run(name, func(t *testing.T) {
			g, n := each.graph(t), len(each.truth)
			if chosen := clustered(t, g, withK(0)).Summary; each.whole && chosen.K != 1 || chosen.K > 1 && chosen.Modularity < each.modularity {
				t.Errorf("chose %+v", chosen)
			}
			if four := clustered(t, g, withK(4)).Summary; four.Modularity < each.modularity {
				t.Errorf("k=4: %+v", four)
			}
			for _, k := range []int{1, 2, min(n, 17), n / 2, n - 1, n} {
				clustered(t, g, withK(k))
			}
		})
	}
}

func TestEveryOptionHoldsOnSmallRandomGraphs(t *testing.T) {
	matrices := []engine.Matrix{engine.Normalized, engine.RandomWalk, engine.Adjacency, engine.Unnormalized}
	for seed := range uint64(400) {
		rng := random(seed)
		nodes, density := 2+rng.IntN(40), rng.Float64()*rng.Float64()
		s := shape(nodes, func(u, v int) bool {
			return v == 1 || u%3 == v%3 && rng.Float64() < density || rng.Float64() < density*density/2
		})
		for i := range s.edges {
			s.edges[i].Weight = math.Exp(rng.NormFloat64() * float64(seed%3*seed%40))
		}
		g := s.graph(t)
		opts := withK(rng.IntN(2) * rng.IntN(g.Connected()+1))
		if seed%2 == 0 {
			opts.Matrix, opts.Refine, opts.Embedding = matrices[rng.IntN(4)], new(rng.IntN(2) == 0), true
			if rng.IntN(2) == 0 {
				opts.Tau = new(0.0)
			}
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			result := clustered(t, g, opts)
			opts.Previous = previousOf(result)
			clustered(t, g, opts)
			if _, sure := result.Assign([]engine.Neighbor{{Node: 0}, {Node: 1, Weight: 1}}); !(sure >= 0 && sure <= 1) {
				t.Errorf("a new node's confidence is %g", sure)
			}
		})
	}
}

func TestCommunitiesGoToTheComponentsWhereTheyExplainMost(t *testing.T) {
	withStrays := func(cliques, size int) *sketch {
		s := recipe{900, 3, 16, 0.15, 0}.draw(t, 7)
		for range cliques {
			s.clique(size)
		}
		s.group(5) // no edges
		return s
	}
	for name, each := range map[string]struct {
		*sketch
		k, inLargest, unassigned int
	}{
		"a dense stray":          {withStrays(1, 12), 3, 3, 17},
		"a dense stray, k to it": {withStrays(1, 12), 4, 3, 5},
		"a large second":         {withStrays(1, 90), 3, 2, 5},
		"thousands of pairs":     {withStrays(2000, 2), 3, 3, 4005},
		"thousands, k chosen":    {withStrays(2000, 3), 0, 3, 5},
	} {
		g := each.graph(t)
		result := clustered(t, g, withK(each.k))
		if found := inLargest(g, result.Labels); found != each.inLargest || result.Summary.Unassigned != each.unassigned {
			t.Errorf("%s: %d in the largest component, and %d nodes left out", name, found, result.Summary.Unassigned)
		}
	}

	twins := &sketch{}
	for range 6 {
		twins.link(twins.clique(8), twins.clique(8))
	}
	for _, k := range []int{12, 0} {
		if result := clustered(t, twins.graph(t), withK(k)); recovered(t, twins.truth, result.Labels).Misclassified > 0 {
			t.Errorf("six pairs of cliques, k=%d: sizes %v", k, result.Summary.Sizes)
		}
	}
}

func TestMeasuresFollowTheirDefinitions(t *testing.T) {
	s := ringOfCliques(2, 5)
	s.edges = append(s.edges, graph.Edge{U: 2, V: 3, Weight: 1}) // doubles an edge of the first clique
	s.edges[0].Weight = 1.5
	result := clustered(t, s.graph(t), withK(2))
	first := result.Communities[0]
	want := engine.Community{Size: 5, Volume: 24, InnerWeight: 11.5, CutWeight: 1, Conductance: 1.0 / 21}
	if first.Volume != want.Volume || first.InnerWeight != want.InnerWeight || first.CutWeight != want.CutWeight ||
		first.Conductance != want.Conductance || first.Central[0]+first.Central[1] != 5 || first.Central[4] != 4 {
		t.Errorf("the first community is %+v, want %+v led by the nodes 2 and 3", first, want)
	}
	if want := 43.0/45 - (24.0*24+21*21)/(45*45); math.Abs(result.Summary.Modularity-want) > 1e-12 {
		t.Errorf("modularity = %g, want %g", result.Summary.Modularity, want)
	}
}

func TestRefinementHelpsAtTheThresholdOfDetection(t *testing.T) {
	for _, r := range []recipe{{2000, 2, 50, 0.435, 2.5}, {8000, 2, 3, 0.18, 0}, {3000, 5, 16, 0.575, 0}} {
		var plain, refined float64
		for seed := range uint64(3) {
			s := r.draw(t, seed)
			g, opts := s.graph(t), withK(r.k)
			refined += recovered(t, s.truth, clustered(t, g, opts).Labels).ARI / 3
			opts.Refine = new(false)
			plain += recovered(t, s.truth, clustered(t, g, opts).Labels).ARI / 3
		}
		if plain < 0.03 || refined < plain {
			t.Errorf("%+v: ARI %.3f, and %.3f without refinement", r, refined, plain)
		}
	}
}

func TestAWrongKKeepsTheCommunitiesWhole(t *testing.T) {
	s := recipe{8000, 4, 24, 0.15, 0}.draw(t, 8)
	g := s.graph(t)
	for _, k := range []int{2, 3, 7, 40} {
		result := clustered(t, g, withK(k))
		// Either each true community lies in one found, or each found one in a true one.
		coarse, fine := s.truth, result.Labels
		if k < 4 {
			coarse, fine = fine, coarse
		}
		home, strays := map[int32]int32{}, 0
		for u, label := range fine {
			if first, seen := home[label]; !seen {
				home[label] = coarse[u]
			} else if first != coarse[u] {
				strays++
			}
		}
		if strays > 40 || k > 4 && len(result.Summary.Notes) == 0 {
			t.Errorf("k=%d: %d nodes stray, with the sizes %v and the notes %q", k, strays, result.Summary.Sizes, result.Summary.Notes)
		}
	}
}

func TestUnevenNoiseIsOneCommunity(t *testing.T) {
	rng := random(9)
	weighted, gravity, mass := recipe{5000, 2, 10, 0.5, 0}.draw(t, 9), shape(300, func(int, int) bool { return true }), make([]float64, 3000)
	for u := range mass {
		mass[u] = math.Pow(rng.Float64(), -1/1.05)
	}
	for i := range weighted.edges {
		weighted.edges[i].Weight = math.Exp(2 * rng.NormFloat64())
	}
	for i, e := range gravity.edges {
		gravity.edges[i].Weight = math.Sqrt(mass[e.U] * mass[e.V])
	}
	for name, s := range map[string]*sketch{
		"heavy weights": weighted, "weights from masses": gravity,
		"hubs":            shape(3000, func(u, v int) bool { return rng.Float64() < mass[u]*mass[v]/12000 }),
		"users and items": shape(3000, func(u, v int) bool { return u < 500 && v >= 500 && rng.Float64() < 0.03 }),
	} {
		g := s.graph(t)
		if found := inLargest(g, clustered(t, g, withK(0)).Labels); found != 1 {
			t.Errorf("%s: %d communities", name, found)
		}
		clustered(t, g, withK(2))
	}
}

func TestSmallDifferencesInASimilarityMatrixCount(t *testing.T) {
	s, rng := shape(200, func(int, int) bool { return true }), random(10)
	for u := range s.truth {
		s.truth[u] = int32(u % 5)
	}
	for i, e := range s.edges {
		if s.edges[i].Weight = 0.8 + rng.Float64()/20; s.truth[e.U] == s.truth[e.V] {
			s.edges[i].Weight += 0.1
		}
	}
	if result := clustered(t, s.graph(t), withK(0)); recovered(t, s.truth, result.Labels).Misclassified > 0 {
		t.Errorf("sizes %v", result.Summary.Sizes)
	}
}

func TestMeshesAndChainsAreCutCleanly(t *testing.T) {
	const side = 100
	grid, chain := &sketch{}, &sketch{}
	for u := range grid.group(side*side) + side*side {
		if u%side > 0 {
			grid.link(u-1, u)
		}
		if u >= side {
			grid.link(u-side, u)
		}
		if chain.truth = grid.truth; u > 0 {
			chain.link(u-1, u)
		}
	}
	// Straight cuts would give 0.495, 0.907 and 0.5.
	for _, each := range []struct {
		*sketch
		k          int
		modularity float64
	}{{grid, 2, 0.485}, {grid, 16, 0.88}, {chain, 2, 0.49}} {
		if got := clustered(t, each.graph(t), withK(each.k)).Summary; got.Modularity < each.modularity {
			t.Errorf("%d edges, k=%d: modularity %.3f", len(each.edges), each.k, got.Modularity)
		}
	}
}

func TestASmallDenseSpotNeitherHidesNorIsHidden(t *testing.T) {
	halves := recipe{6000, 2, 10, 0.25, 0}.draw(t, 11)
	halves.link(0, halves.clique(40))
	tiny := drawModel(t, planted.Model{Sizes: []int{9900, 100}, P: new(0.001), Q: new(0.0004)}, 11)
	for rng, i := random(11), 0; i < 400; i++ {
		members := [2]int{}
		for end := range members {
			for members[end] = rng.IntN(len(tiny.truth)); tiny.truth[members[end]] == 0; {
				members[end] = rng.IntN(len(tiny.truth))
			}
		}
		tiny.link(members[0], members[1])
	}
	for name, each := range map[string]struct {
		*sketch
		k, mostWrong int
	}{"a clique beside two halves": {halves, 3, 700}, "one node in a hundred": {tiny, 2, 20}} {
		for _, k := range []int{each.k, 0} {
			if result := clustered(t, each.graph(t), withK(k)); recovered(t, each.truth, result.Labels).Misclassified > each.mostWrong {
				t.Errorf("%s, k=%d: sizes %v", name, k, result.Summary.Sizes)
			}
		}
	}
}

func TestHubsCostNoAccuracy(t *testing.T) {
	s := recipe{5000, 5, 12, 0.42, 0}.draw(t, 12)
	want := recovered(t, s.truth, clustered(t, s.graph(t), withK(5)).Labels).NMI
	for u := range 5 * len(s.truth) {
		s.link(u%5, u/5)
	}
	if got := recovered(t, s.truth, clustered(t, s.graph(t), withK(5)).Labels).NMI; got < want-0.02 {
		t.Errorf("NMI %.3f, and %.3f without", got, want)
	}
}

func TestManyFaintCommunitiesDoNotFormALump(t *testing.T) {
	s := recipe{12000, 24, 12, 0.6, 0}.draw(t, 13)
	g := s.graph(t)
	given, chosen := clustered(t, g, withK(24)), clustered(t, g, withK(0))
	if loss := recovered(t, s.truth, given.Labels).NMI - recovered(t, s.truth, chosen.Labels).NMI; loss > 0.03 || chosen.Summary.Sizes[0] > 1200 {
		t.Errorf("choosing k loses %.3f NMI, with the sizes %v", loss, chosen.Summary.Sizes)
	}
}

func TestHubsAreNotTakenForASmallCommunity(t *testing.T) {
	for seed := range uint64(3) {
		s := recipe{60000, 2, 4, 0.275, 2.5}.draw(t, seed)
		if sizes := clustered(t, s.graph(t), withK(2)).Summary.Sizes; 2*sizes[1] < sizes[0] {
			t.Errorf("seed %d: sizes %v", seed, sizes)
		}
	}
}
