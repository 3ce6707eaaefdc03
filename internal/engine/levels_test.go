package engine_test

import (
	"slices"
	"testing"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
)

// wantHierarchy checks what must hold of every result with levels.
func wantHierarchy(t *testing.T, g *graph.Graph, result *engine.Result, opts engine.Options) {
	t.Helper()
	s := result.Summary
	if len(result.Levels) > 12 || !slices.Equal(result.Levels[*s.Level].Labels, result.Labels) {
		t.Fatalf("the labels are not level %d of %v", *s.Level, s.Levels)
	}
	if opts.MaxSize != nil && *s.Level != len(s.Levels)-1 {
		t.Errorf("the capped labels are level %d of %v", *s.Level, s.Levels)
	}
	type identity struct{ size, central int }
	meanings := map[int32]identity{}
	for i, each := range result.Levels {
		if opts.K == nil && !s.Faint {
			wantSound(t, g, each.Labels, true)
		}
		for _, c := range each.Communities {
			is := identity{c.Size, int(c.Central[0])}
			if was, seen := meanings[c.Number]; seen && was != is || c.Number >= result.NextNumber {
				t.Fatalf("on level %d, %d means another community than before, or is past the next number", i, c.Number)
			}
			meanings[c.Number] = is
		}
		if i == 0 {
			continue
		}
		parents, children := map[int32]int32{}, map[int32]int{}
		for u, number := range each.Labels {
			above := result.Levels[i-1].Labels[u]
			if parent, seen := parents[number]; !seen {
				children[above]++
			} else if parent != above {
				t.Fatalf("community %d of level %d has two parents", number, i)
			}
			parents[number] = above
		}
		for number, parent := range parents {
			if children[parent] == 1 && number != parent {
				t.Fatalf("community %d is not divided on level %d, and became %d", parent, i, number)
			}
		}
	}
}

func TestAPlantedHierarchyHasItsLevelsAndNoOthers(t *testing.T) {
	const tops, parts, size = 4, 5, 200
	s, rng, fine := &sketch{}, random(1), []int32{}
	for range tops {
		s.group(parts * size)
	}
	for u := range s.truth {
		fine = append(fine, int32(u/size))
		for _, span := range []int{size, size, size, size, size, size, size, parts * size, parts * size, parts * size, parts * size, len(s.truth)} {
			s.link(u, u/span*span+rng.IntN(span))
		}
	}
	g := s.graph(t)
	for _, opts := range []engine.Options{{Levels: true}, {Levels: true, K: new(tops * parts)}, {Levels: true, Method: engine.Modularity}} {
		result := clustered(t, g, opts)
		wantHierarchy(t, g, result, opts)
		if !slices.Equal(result.Summary.Levels, []int{tops, tops * parts}) {
			t.Fatalf("the levels have %v communities", result.Summary.Levels)
		}
		for i, truth := range [][]int32{s.truth, fine} {
			if nmi := recovered(t, truth, result.Levels[i].Labels).NMI; nmi < 0.98 {
				t.Errorf("level %d has the NMI %.3f", i, nmi)
			}
		}
	}
}

func TestLevelsLeaveTheAnswerAsItIs(t *testing.T) {
	s := nested(5000, 2)
	s.clique(3)
	s.group(2)
	g := s.graph(t)
	for _, opts := range []engine.Options{withK(0), withK(4), {MaxSize: new(20)}, {Method: engine.CPM, Resolution: new(0.02)}} {
		flat := clustered(t, g, opts)
		opts.Levels = true
		result := clustered(t, g, opts)
		wantHierarchy(t, g, result, opts)
		if !slices.Equal(flat.Labels, result.Labels) || len(result.Levels) < 2 {
			t.Errorf("k=%d became level %d of %v", flat.Summary.K, *result.Summary.Level, result.Summary.Levels)
		}
	}
}

func TestNoiseHasOneLevel(t *testing.T) {
	for _, degree := range []float64{4, 20} {
		if levels := clustered(t, recipe{5000, 2, degree, 0.5, 0}.draw(t, 3).graph(t), engine.Options{Levels: true}).Summary.Levels; len(levels) != 1 {
			t.Errorf("mean degree %g: the levels have %v communities", degree, levels)
		}
	}
}

func TestTheCapAlwaysHolds(t *testing.T) {
	for name, s := range map[string]*sketch{
		"noise": recipe{3000, 2, 10, 0.5, 2.5}.draw(t, 1), "faint": routes["faint"].draw(t, 1), "nested": nested(3000, 1).weighted(1),
		"star":   shape(500, func(u, _ int) bool { return u == 0 }),
		"wheel":  shape(500, func(u, v int) bool { return u == 0 || v == u+1 }),
		"clique": shape(120, func(int, int) bool { return true }),
		"path":   shape(500, func(u, v int) bool { return v == u+1 }),
	} {
		for _, most := range []int{1, 2, 25} {
			opts := engine.Options{MaxSize: &most, Levels: true}
			for _, g := range []*graph.Graph{s.graph(t), s.thinned(1).graph(t)} {
				result := clustered(t, g, opts)
				wantHierarchy(t, g, result, opts)
				largest := slices.MaxFunc(result.Communities, func(a, b engine.Community) int { return a.Size - b.Size }).Size
				if largest > most || 2*largest < most {
					t.Errorf("%s, max_size=%d: the largest community has %d nodes", name, most, largest)
				}
				opts.Previous = previousOf(result)
			}
		}
	}
}
