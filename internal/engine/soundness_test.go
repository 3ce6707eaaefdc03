package engine_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
)

func TestUnequalCliquesStayWholeAndApart(t *testing.T) {
	for _, sizes := range [][]int{{12, 5, 5}, {12, 4, 4}, {8, 3}, {24, 4, 5, 6}} {
		s := &sketch{}
		for i, size := range sizes {
			if first := s.clique(size); i > 0 {
				s.link(i, first)
			}
		}
		for _, k := range []int{len(sizes), 0} {
			if result := clustered(t, s.graph(t), withK(k)); recovered(t, s.truth, result.Labels).Misclassified > 0 {
				t.Errorf("cliques of %v, k=%d: sizes %v", sizes, k, result.Summary.Sizes)
			}
		}
	}
}

func TestSparseGraphsFarMoreModularThanTheirRewiringsAreNotNoise(t *testing.T) {
	hubs := &sketch{}
	for range 2 {
		hub := hubs.group(20)
		for follower := range 19 {
			hubs.link(hub, hub+1+follower)
		}
		hubs.link(hub+1, hub+2)
	}
	hubs.link(0, 20)
	for name, s := range map[string]*sketch{"two hubs with followers": hubs, "a ring of triangles": ringOfCliques(6, 3)} {
		if result := clustered(t, s.graph(t), withK(0)); recovered(t, s.truth, result.Labels).Misclassified > 0 {
			t.Errorf("%s: sizes %v", name, result.Summary.Sizes)
		}
	}
}

func TestACliqueInNoiseIsFound(t *testing.T) {
	s := recipe{20000, 2, 24, 0.5, 0}.draw(t, 1)
	clear(s.truth)
	for u := range 30 {
		s.truth[u*600] = 1
		for v := range u {
			s.link(u*600, v*600)
		}
	}
	if result := clustered(t, s.graph(t), withK(0)); recovered(t, s.truth, result.Labels).Misclassified > 0 {
		t.Errorf("sizes %v", result.Summary.Sizes)
	}
}

func TestSmallPlantedCommunitiesAreNotJoined(t *testing.T) {
	closed := recipe{6000, 200, 10, 0.1, 0}.draw(t, 1)
	g, rng := closed.graph(t), random(1)
	for range 10000 {
		if neighbors := g.Neighbors(rng.IntN(g.Connected())); len(neighbors) > 1 {
			closed.link(int(g.Node[neighbors[rng.IntN(len(neighbors))]]), int(g.Node[neighbors[rng.IntN(len(neighbors))]]))
		}
	}
	for k, s := range map[int]*sketch{
		300: recipe{15000, 300, 10, 0.1, 0}.draw(t, 1), 100: recipe{10000, 100, 10, 0.02, 0}.draw(t, 1), 200: closed,
	} {
		g := s.graph(t)
		if found := inLargest(g, clustered(t, g, withK(0)).Labels); found != k {
			t.Errorf("%d communities, want %d", found, k)
		}
	}
}

func TestDenseGroupsLeaveARandomBackgroundWhole(t *testing.T) {
	s, rng := recipe{5000, 2, 10, 0.5, 0}.draw(t, 2), random(2)
	clear(s.truth)
	for range 30 {
		first := s.clique(12)
		for range 6 {
			s.link(first+rng.IntN(12), rng.IntN(5000))
		}
	}
	if result := clustered(t, s.graph(t), withK(0)); recovered(t, s.truth, result.Labels).Misclassified > 10 {
		t.Errorf("sizes %v", result.Summary.Sizes)
	}
}

func TestAFewHubsDoNotPassForNoise(t *testing.T) {
	s, rng := recipe{4000, 4, 6, 0.15, 0}.draw(t, 3), random(3)
	for i := range 3 * 1200 {
		s.link(i%3, rng.IntN(len(s.truth)))
	}
	for _, g := range []*graph.Graph{s.graph(t), s.weighted(3).graph(t)} {
		if found := inLargest(g, clustered(t, g, withK(0)).Labels); found != 4 {
			t.Errorf("%d communities, want 4", found)
		}
	}
}

func TestDenseNoiseWithSkewedWeightsIsOneCommunity(t *testing.T) {
	if s := clustered(t, shape(200, func(int, int) bool { return true }).weighted(4).graph(t), withK(0)).Summary; s.K != 1 {
		t.Errorf("sizes %v", s.Sizes)
	}
}

func TestEachOfTwoFaintComponentsIsDivided(t *testing.T) {
	s, other := recipe{2000, 4, 10, 0.41, 0}.draw(t, 5), recipe{2000, 4, 10, 0.41, 0}.draw(t, 6)
	first := s.group(len(other.truth))
	for _, e := range other.edges {
		s.link(first+int(e.U), first+int(e.V))
	}
	if got := clustered(t, s.graph(t), withK(0)).Summary; got.K != 8 {
		t.Errorf("sizes %v", got.Sizes)
	}
}

func TestALargeKIsAsGoodAsTheRunThatChoseIt(t *testing.T) {
	g := nested(60000, 2).graph(t)
	chosen := clustered(t, g, engine.Options{Method: engine.Modularity, Resolution: new(100.0)}).Summary
	if given := clustered(t, g, withK(chosen.K)).Summary; chosen.K < 500 || given.Modularity < chosen.Modularity-0.01 {
		t.Errorf("k=%d has the modularity %.3f, and %.3f when it is chosen", chosen.K, given.Modularity, chosen.Modularity)
	}
}

func TestNotesAgreeWithTheResult(t *testing.T) {
	faint := recipe{12000, 4, 10, 0.465, 0}.draw(t, 2).graph(t)
	if notes := strings.Join(clustered(t, faint, withK(30)).Summary.Notes, " "); !strings.Contains(notes, "only 4 communities") || strings.Contains(notes, "random") {
		t.Errorf("a graph with three signals at k=30: %s", notes)
	}
	if s := clustered(t, faint, withK(0)).Summary; !s.Faint || !strings.Contains(strings.Join(s.Notes, " "), "faint") {
		t.Errorf("faint communities: %+v", s)
	}
	for _, k := range []int{2, 0} {
		if s := clustered(t, nested(2000, 3).graph(t), withK(k)).Summary; !s.Converged || len(s.Notes) > 0 {
			t.Errorf("clean communities: %+v", s)
		}
	}
}

func TestConfidenceTellsWhichNodesKeepTheirCommunity(t *testing.T) {
	s := nested(4000, 4)
	before := clustered(t, s.graph(t), withK(0))
	after := clustered(t, s.thinned(1).thinned(2).thinned(3).graph(t), engine.Options{Seed: 1})
	overlaps, heirs := map[[2]int32]int{}, map[int32]int32{}
	for u, was := range before.Labels {
		pair := [2]int32{was, after.Labels[u]}
		overlaps[pair]++
		if overlaps[pair] > overlaps[[2]int32{was, heirs[was]}] {
			heirs[was] = pair[1]
		}
	}
	median := slices.Sorted(slices.Values(before.Confidence))[len(s.truth)/2]
	left := map[bool]int{}
	for u, was := range before.Labels {
		if after.Labels[u] != heirs[was] {
			left[before.Confidence[u] > median]++
		}
	}
	if left[false] < 2*left[true] {
		t.Errorf("%d nodes of the surer half left their community, and %d of the other", left[true], left[false])
	}
}

// A countdown is a context that ends after it has been asked so often.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancelingAtAnyMomentIsClean(t *testing.T) {
	components := &sketch{}
	for range 9 {
		components.link(components.clique(6), components.clique(7))
	}
	for _, each := range []struct {
		*sketch
		engine.Options
	}{{components, withK(45)}, {nested(600, 5), engine.Options{Levels: true}}, {nested(600, 5), engine.Options{MaxSize: new(9)}}} {
		g := each.graph(t)
		for checks := int64(0); ; checks += 1 + checks/8 {
			ctx := &countdown{Context: context.Background()}
			ctx.left.Store(checks)
			if _, err := engine.Run(ctx, g, each.Options, nil); err == nil {
				break
			} else if !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
		}
	}
}
