package engine_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/score"
	"github.com/eigencut/eigencut/internal/planted"
)

// A sketch is a graph under construction, with the communities that it is meant to have.
type sketch struct {
	edges []graph.Edge
	truth []int32
}

// group adds nodes that form one community, and returns the first.
func (s *sketch) group(size int) int {
	first, label := len(s.truth), int32(0)
	if first > 0 {
		label = slices.Max(s.truth) + 1
	}
	s.truth = append(s.truth, slices.Repeat([]int32{label}, size)...)
	return first
}

func (s *sketch) link(u, v int) {
	s.edges = append(s.edges, graph.Edge{U: int32(u), V: int32(v), Weight: 1})
}

func (s *sketch) clique(size int) int {
	first := s.group(size)
	for u := range size {
		for v := range u {
			s.link(first+u, first+v)
		}
	}
	return first
}

// shape makes one group in which joined says which nodes are.
func shape(nodes int, joined func(u, v int) bool) *sketch {
	s := &sketch{}
	s.group(nodes)
	for v := range nodes {
		for u := range v {
			if joined(u, v) {
				s.link(u, v)
			}
		}
	}
	return s
}

func ringOfCliques(count, size int) *sketch {
	s := &sketch{}
	for c := range count {
		first := s.clique(size)
		if count > 2 || c == 0 {
			s.link(first, (first+size+1)%(count*size))
		}
	}
	return s
}

// weighted returns a copy with log-normal weights that have nothing to do with the communities.
func (s *sketch) weighted(seed uint64) *sketch {
	rng, out := random(seed), &sketch{slices.Clone(s.edges), s.truth}
	for i := range out.edges {
		out.edges[i].Weight = math.Exp(rng.NormFloat64())
	}
	return out
}

func (s *sketch) graph(t testing.TB) *graph.Graph {
	t.Helper()
	var batch graph.Batch
	for _, e := range s.edges {
		batch.Ends, batch.Weights = append(batch.Ends, e.U, e.V), append(batch.Weights, e.Weight)
	}
	weighted := slices.ContainsFunc(batch.Weights, func(w float64) bool { return w != 1 })
	if !weighted {
		batch.Weights = nil
	}
	g, _, err := graph.Build(t.Context(), graph.Input{Nodes: len(s.truth), Batches: []graph.Batch{batch}, Weighted: weighted})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// A recipe is a planted partition. A power law of 0 makes the degrees equal.
type recipe struct {
	nodes, k                 int
	degree, mixing, powerLaw float64
}

func (r recipe) draw(t testing.TB, seed uint64) *sketch {
	t.Helper()
	model := planted.Model{Nodes: r.nodes, Communities: r.k, MeanDegree: &r.degree, Mixing: &r.mixing}
	if r.powerLaw > 0 {
		model.D = &planted.Propensity{PowerLaw: r.powerLaw}
	}
	return drawModel(t, model, seed)
}

func drawModel(t testing.TB, model planted.Model, seed uint64) *sketch {
	t.Helper()
	plan, err := model.Plan(seed)
	if err != nil {
		t.Fatal(err)
	}
	g, truth, err := plan.Draw(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return &sketch{slices.Collect(g.Edges()), truth}
}

func random(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

// withK leaves a k of 0 to the engine.
func withK(k int) engine.Options {
	if k == 0 {
		return engine.Options{}
	}
	return engine.Options{K: &k}
}

// clustered runs the engine, and checks what must hold of every result.
func clustered(t testing.TB, g *graph.Graph, opts engine.Options) *engine.Result {
	t.Helper()
	last := 0.0
	result, err := engine.Run(t.Context(), g, opts, func(_ engine.Stage, fraction float64) {
		if !(fraction >= last && fraction <= 1) {
			t.Errorf("progress went from %g to %g", last, fraction)
		}
		last = fraction
	})
	if err != nil {
		t.Fatal(err)
	}
	sizes := map[int32]int{}
	for node, label := range result.Labels {
		sizes[label]++
		if c := result.Confidence; c != nil && (!(c[node] >= 0 && c[node] <= 1) || label < 0 && c[node] != 0) {
			t.Fatalf("node %d in community %d has confidence %g", node, label, c[node])
		}
	}
	s := result.Summary
	if len(result.Communities) != s.K || sizes[-1] != s.Unassigned || math.IsNaN(s.Modularity) {
		t.Fatalf("%d communities and %d nodes without one, but the summary is %+v", len(result.Communities), sizes[-1], s)
	}
	for _, c := range result.Communities {
		if c.Size == 0 || c.Size != sizes[c.Number] || !(c.Conductance >= 0 && c.Conductance <= 1) {
			t.Fatalf("%d nodes have the label of %+v", sizes[c.Number], c)
		}
	}
	if opts.Method == engine.Modularity || opts.Method == engine.CPM {
		wantSound(t, g, result.Labels, true)
	}
	if opts.Method == "" {
		wantComponentsApart(t, g, result.Labels)
		if isDefault := opts.Matrix == "" && opts.Tau == nil && opts.Refine == nil; isDefault && !s.Faint {
			wantSound(t, g, result.Labels, opts.K == nil)
		}
		if opts.K != nil && s.K != *opts.K || opts.K == nil && s.Unassigned != g.Len()-g.Connected() {
			t.Fatalf("k = %d with %d nodes left out, under %+v", s.K, s.Unassigned, opts)
		}
	}
	return result
}

// wantSound checks that no node is in a larger community without a neighbor there, and perhaps that each is connected.
func wantSound(t testing.TB, g *graph.Graph, labels []int32, connected bool) {
	t.Helper()
	byRow, seen := graph.ByRow(g, labels), make([]bool, g.Len())
	pieces := map[int32][]int{}
	for first, label := range byRow {
		if seen[first] || label < 0 {
			continue
		}
		seen[first] = true
		piece := []int32{int32(first)}
		for i := 0; i < len(piece); i++ {
			for _, v := range g.Neighbors(int(piece[i])) {
				if !seen[v] && byRow[v] == label {
					seen[v] = true
					piece = append(piece, v)
				}
			}
		}
		pieces[label] = append(pieces[label], len(piece))
	}
	for label, sizes := range pieces {
		if len(sizes) > 1 && (connected || slices.Contains(sizes, 1)) {
			t.Fatalf("community %d is in pieces of the sizes %v", label, sizes)
		}
	}
}

func wantComponentsApart(t testing.TB, g *graph.Graph, labels []int32) {
	t.Helper()
	home := map[int32]int{}
	for c := range g.Components() {
		for _, node := range g.Node[g.ComponentStart[c]:g.ComponentStart[c+1]] {
			if other, seen := home[labels[node]]; seen && other != c && labels[node] >= 0 {
				t.Fatalf("community %d spans the components %d and %d", labels[node], other, c)
			}
			home[labels[node]] = c
		}
	}
}

func recovered(t testing.TB, truth, labels []int32) score.Recovery {
	t.Helper()
	recovery, err := score.Recover(t.Context(), truth, labels)
	if err != nil {
		t.Fatal(err)
	}
	return recovery
}

// inLargest counts the communities of the largest component.
func inLargest(g *graph.Graph, labels []int32) int {
	found := graph.ByRow(g, labels)[:g.ComponentStart[1]]
	slices.Sort(found)
	return len(slices.Compact(found))
}
