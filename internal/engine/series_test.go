package engine_test

import (
	"math"
	"slices"
	"testing"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
)

func previousOf(result *engine.Result) *engine.Previous {
	p := &engine.Previous{Labels: result.Labels, Sizes: map[int32]int32{}, NextNumber: result.NextNumber, Fingerprint: result.Fingerprint}
	for _, each := range result.Levels {
		p.Levels = append(p.Levels, each.Labels)
	}
	for _, c := range result.Communities {
		p.Sizes[c.Number] = int32(c.Size)
	}
	return p
}

// rewire moves the far end of each edge that pick chooses to a random node that target accepts.
func (s *sketch) rewire(seed uint64, pick func(e graph.Edge) bool, target func(e graph.Edge, v int32) bool) *sketch {
	rng, out := random(seed), &sketch{slices.Clone(s.edges), s.truth}
	for i, e := range out.edges {
		if rng.IntN(2) == 0 {
			e.U, e.V = e.V, e.U
		}
		if pick(e) {
			for e.V = rng.Int32N(int32(len(s.truth))); !target(e, e.V); {
				e.V = rng.Int32N(int32(len(s.truth)))
			}
			out.edges[i] = e
		}
	}
	return out
}

func TestASmallChangeKeepsTheNumbers(t *testing.T) {
	for _, r := range []recipe{{8000, 6, 20, 0.35, 2.5}, {6000, 30, 16, 0.35, 0}} {
		for _, k := range []int{r.k, 0} {
			s, rng := r.draw(t, 1), random(1)
			before := clustered(t, s.graph(t), withK(k))
			changed := s.rewire(2, func(graph.Edge) bool { return rng.Float64() < 0.02 }, func(graph.Edge, int32) bool { return true })
			cold, warm := clustered(t, changed.graph(t), withK(k)), rerun(t, changed, k, before)

			confident, kept := 0, 0
			for u, sure := range before.Confidence {
				if sure >= 0.9 {
					if confident++; warm.Labels[u] == before.Labels[u] {
						kept++
					}
				}
			}
			loss := recovered(t, s.truth, cold.Labels).NMI - recovered(t, s.truth, warm.Labels).NMI
			t.Logf("%+v, k=%d: %d of %d kept, NMI %.4f under a cold run's", r, k, kept, confident, loss)
			if 100*kept < 99*confident || loss > 0.005 || k == 0 && warm.Summary.Choice.Rule != "previous" {
				t.Errorf("the change was too large: %+v", warm.Summary)
			}
		}
	}
}

func TestASmallComponentJoinsWithoutAColdSearch(t *testing.T) {
	s := recipe{3000, 3, 16, 0.2, 0}.draw(t, 7)
	pair := s.clique(2)
	before := clustered(t, s.graph(t), withK(0))
	s.link(pair, 0)
	searched := false
	after, err := engine.Run(t.Context(), s.graph(t), engine.Options{Previous: previousOf(before)}, func(stage engine.Stage, _ float64) {
		searched = searched || stage == engine.StageCluster
	})
	if err != nil || after.Summary.K != 3 || searched {
		t.Errorf("searched = %t, error = %v", searched, err)
	}
}

func TestASplitAndAMergeAreReported(t *testing.T) {
	apart := recipe{6000, 6, 20, 0.25, 0}.draw(t, 3)
	inPair := func(u int32) bool { return apart.truth[u] < 2 }
	joined := apart.rewire(4, func(e graph.Edge) bool { return inPair(e.U) && inPair(e.V) }, func(_ graph.Edge, v int32) bool { return inPair(v) })
	for _, given := range []int{0, 1} {
		first := clustered(t, apart.graph(t), withK(6*given))
		second := rerun(t, joined, 5*given, first)
		if c := second.Summary.Changes; len(c.Merged) != 1 || len(c.Split) != 0 || len(c.Kept) != 5 || len(c.Gone) != 1 {
			t.Errorf("after the merge: %+v", c)
		}
		if c := rerun(t, apart, 6*given, second).Summary.Changes; len(c.Split) != 1 || len(c.Merged) != 0 || !slices.Equal(c.Born, []int32{6}) {
			t.Errorf("after the split: %+v", c)
		}
	}
}

// nested is a ring with links of every length, in which many partitions are about as likely, as in a real network.
func nested(nodes int, seed uint64) *sketch {
	rng, s := random(seed), &sketch{}
	s.group(nodes)
	for u := range nodes {
		for range 3 {
			if v := (u + int(math.Pow(1-rng.Float64(), -2.5))%nodes) % nodes; v != u {
				s.link(u, v)
			}
		}
	}
	return s
}

// thinned lacks a hundredth of the edges.
func (s *sketch) thinned(seed uint64) *sketch {
	rng := random(seed)
	return &sketch{slices.DeleteFunc(slices.Clone(s.edges), func(graph.Edge) bool { return rng.Float64() < 0.01 }), s.truth}
}

func rerun(t *testing.T, s *sketch, k int, before *engine.Result) *engine.Result {
	t.Helper()
	opts := withK(k)
	opts.Previous = previousOf(before)
	opts.Previous.Labels = append(slices.Clone(before.Labels), slices.Repeat([]int32{-1}, len(s.truth)-len(before.Labels))...)
	return clustered(t, s.graph(t), opts)
}

func TestAnEquallyGoodPartitionDoesNotReplaceThePreviousOne(t *testing.T) {
	const nodes, newcomers = 6000, 40
	s := nested(nodes, 1)
	result := clustered(t, s.graph(t), withK(0))
	for night := range uint64(4) {
		if result = rerun(t, s.thinned(night), 0, result); result.Summary.Changes.Moved > nodes/10 {
			t.Errorf("night %d moved %d nodes", night, result.Summary.Changes.Moved)
		}
	}
	first := s.clique(newcomers)
	for i := range newcomers {
		s.link(first+i, i*nodes/newcomers)
	}
	result = rerun(t, s, 0, result)
	c, labels := result.Summary.Changes, slices.Compact(slices.Clone(result.Labels[first:]))
	if len(labels) != 1 || !slices.Contains(c.Born, labels[0]) || c.Moved > nodes/10 {
		t.Errorf("the newcomers are in %v, after %+v", labels, c)
	}
}

func TestFaintCommunitiesSurviveASeries(t *testing.T) {
	r := recipe{8000, 10, 12, 0.6, 0}
	s := r.draw(t, 6)
	result := clustered(t, s.graph(t), withK(0))
	first := result.Summary.K
	for night := range uint64(2) {
		if result = rerun(t, s.thinned(night), 0, result); first < r.k/2 || result.Summary.K < first*3/4 {
			t.Fatalf("k went from %d to %d", first, result.Summary.K)
		}
	}
}

func TestAnUnchangedGraphMovesNoNode(t *testing.T) {
	sketches := []*sketch{nested(40, 2), nested(300, 3).weighted(1), nested(20000, 4), recipe{600, 2, 8, 0.1, 2.5}.draw(t, 4), routes["faint"].draw(t, 1)}
	for _, s := range sketches {
		g := s.graph(t)
		for _, opts := range []engine.Options{
			withK(0), withK(3), withK(20), {Levels: true}, {Levels: true, MaxSize: new(10)},
			{Method: engine.Modularity, Levels: true}, {Method: engine.CPM, Resolution: new(0.05)},
		} {
			before := clustered(t, g, opts)
			opts.Previous, opts.Seed = previousOf(before), 1
			after := clustered(t, g, opts)
			same := slices.EqualFunc(before.Levels, after.Levels, func(a, b engine.Level) bool { return slices.Equal(a.Labels, b.Labels) })
			if !same || !slices.Equal(before.Labels, after.Labels) {
				t.Errorf("%d nodes, k=%d: %d moved, and the levels went from %v to %v", g.Len(), before.Summary.K,
					after.Summary.Changes.Moved, before.Summary.Levels, after.Summary.Levels)
			}
		}
	}
}

func TestOtherOptionsGetTheirOwnAnswer(t *testing.T) {
	g := nested(3000, 5).graph(t)
	before := clustered(t, g, engine.Options{Resolution: new(10.0)})
	for _, opts := range []engine.Options{{Resolution: new(0.1)}, {}, {MaxSize: new(500)}} {
		want := clustered(t, g, opts).Summary.K
		opts.Previous = previousOf(before)
		if got := clustered(t, g, opts).Summary.K; got != want {
			t.Errorf("%d communities, and %d without previous", got, want)
		}
	}
}

func TestAnotherGraphOfTheSameSizeIsNotTakenForUnchanged(t *testing.T) {
	noise, planted := recipe{2000, 4, 24, 0.75, 0}.draw(t, 1), recipe{2000, 4, 24, 0.1, 0}.draw(t, 1)
	for _, s := range []*sketch{noise, planted} {
		random(1).Shuffle(len(s.edges), func(i, j int) { s.edges[i], s.edges[j] = s.edges[j], s.edges[i] })
		s.edges = s.edges[:22000]
	}
	if got := rerun(t, planted, 0, clustered(t, noise.graph(t), withK(0))).Summary.K; got != 4 {
		t.Errorf("%d communities, want 4", got)
	}
}

func TestACappedSeriesSeesItsCommunitiesSplit(t *testing.T) {
	opts := engine.Options{MaxSize: new(150)}
	opts.Previous = previousOf(clustered(t, recipe{2000, 20, 12, 0.2, 0}.draw(t, 1).graph(t), opts))
	if got := clustered(t, recipe{2000, 40, 12, 0.2, 0}.draw(t, 1).graph(t), opts).Summary.K; got != 40 {
		t.Errorf("%d communities, want 40", got)
	}
}

func TestEveryLevelIsSteady(t *testing.T) {
	s := nested(8000, 6)
	for _, opts := range []engine.Options{{Levels: true}, {Levels: true, MaxSize: new(25)}, {Levels: true, Method: engine.Modularity}} {
		before := clustered(t, s.graph(t), opts)
		opts.Previous = previousOf(before)
		g := s.thinned(1).graph(t)
		after := clustered(t, g, opts)
		wantHierarchy(t, g, after, opts)
		if len(after.Levels) != len(before.Levels) {
			t.Fatalf("the levels went from %v to %v", before.Summary.Levels, after.Summary.Levels)
		}
		for i, each := range after.Levels {
			moved := 0
			for u, number := range each.Labels {
				if number != before.Levels[i].Labels[u] {
					moved++
				}
			}
			if moved > len(s.truth)/10 {
				t.Errorf("on level %d of %v, %d nodes moved", i, after.Summary.Levels, moved)
			}
		}
	}
}

func TestAGivenKHoldsWithPrevious(t *testing.T) {
	const size = 20000
	s, rng := &sketch{}, random(8)
	for block := range 3 {
		first := s.group(size)
		for range 4 * size {
			s.link(first+rng.IntN(size), first+rng.IntN(size))
		}
		for range 200 * min(block, 1) {
			s.link(first+rng.IntN(size), first-1-rng.IntN(size))
		}
	}
	if sizes := rerun(t, s, 2, clustered(t, s.graph(t), withK(3))).Summary.Sizes; len(sizes) != 2 || slices.Min(sizes) < size*99/100 {
		t.Errorf("the sizes are %v", sizes)
	}
}

func TestAssignIsAsGoodAsAFullRun(t *testing.T) {
	for _, r := range []recipe{{60000, 4, 12, 0.35, 2.5}, {20000, 40, 12, 0.45, 0}} {
		const every = 20
		s := r.draw(t, 5)
		known, neighbors := &sketch{truth: s.truth}, make([][]engine.Neighbor, r.nodes/every)
		for _, e := range s.edges {
			if e.U%every != 0 && e.V%every != 0 {
				known.edges = append(known.edges, e)
			}
			for _, ends := range [][2]int32{{e.U, e.V}, {e.V, e.U}} {
				if u, v := ends[0], ends[1]; u%every == 0 {
					if v%every == 0 {
						v = int32(r.nodes) + v/every
					}
					neighbors[u/every] = append(neighbors[u/every], engine.Neighbor{Node: v})
				}
			}
		}
		full, partial := clustered(t, s.graph(t), withK(r.k)), clustered(t, known.graph(t), withK(r.k))
		placed, err := partial.AssignTogether(t.Context(), neighbors)
		if err != nil {
			t.Fatal(err)
		}
		var truth, fullLabels, assigned []int32
		expected := 0.0
		for i, p := range placed {
			truth, fullLabels, assigned = append(truth, s.truth[i*every]), append(fullLabels, full.Labels[i*every]), append(assigned, p.Community)
			expected += float64(1 - p.Confidence)
		}
		best, wrong := recovered(t, truth, fullLabels).Misclassified, recovered(t, truth, assigned).Misclassified
		t.Logf("%+v: of %d, %d wrong in a full run, %d assigned wrongly, %.0f expected", r, len(truth), best, wrong, expected)
		if wrong > best+len(truth)/100 || math.Abs(expected-float64(wrong)) > float64(len(truth))/50 {
			t.Error("assign falls short")
		}
		if label, sure := partial.Assign([]engine.Neighbor{{Node: 0}}); label != -1 || sure != 0 {
			t.Errorf("a neighbor without a community gives %d at %g", label, sure)
		}
	}
}
