package service_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/service"
)

func TestFiltersAgreeWithScan(t *testing.T) {
	n := start(t, service.Config{})
	sub := model(600)
	sub.Model.MeanDegree, sub.Model.Mixing = new(4.0), new(0.12) // some nodes are unsure, and some have no edge
	transient := must(n.Cluster(t.Context(), sub))
	defer transient.Close()
	for _, out := range []*service.Output{n.output(n.finish(sub).ID), transient} {
		for _, community := range []*int32{nil, new(int32(-1)), new(int32(0)), new(int32(1)), new(int32(7))} {
			for _, least := range []float64{0, 0.9, 1} {
				want := []int32{}
				for node, label := range out.Result.Labels {
					if (community == nil || label == *community) && float64(out.Result.Confidence[node]) >= least-0.00005 {
						want = append(want, int32(node))
					}
				}
				rows, _, err := out.Select(result.Filter{Community: community, MinConfidence: &least})
				if err != nil || !slices.Equal(slices.Collect(rows.All()), want) {
					t.Errorf("got %v and error %v, want %v", slices.Collect(rows.All()), err, want)
				}
			}
		}
	}
}

func TestLookupByNode(t *testing.T) {
	n := start(t, service.Config{})
	out := n.output(n.finish(tiny()).ID)
	rows, missing, err := out.Select(result.Filter{Nodes: []string{"b3", "nobody", "a0", "b1"}, Community: new(int32(1))})
	if err != nil || rows.Span != 2 || out.Names.ID(slices.Collect(rows.All())[0]) != "b3" || !slices.Equal(missing, []string{"nobody"}) {
		t.Errorf("got %v, missing %q, error %v", slices.Collect(rows.All()), missing, err)
	}
}

func TestAssign(t *testing.T) {
	n := start(t, service.Config{})
	out := n.output(n.finish(tiny()).ID)
	placed := must(out.Assign(t.Context(), []result.NewNode{
		{Node: "x", Neighbors: []string{"b0", "nobody", "b1"}},
		{Node: "repeats count once", Neighbors: []string{"b0", "b1", "b1"}},
		{Node: "a zero is no edge", Neighbors: []string{"b0", "a0"}, Weights: []float64{0, 1}},
		{Node: "stranger", Neighbors: []string{"nobody"}},
		{Node: "a0", Neighbors: []string{"a0"}},
	}))
	for i, want := range []int32{1, 1, 0, -1, -1} {
		if placed[i].Community != want {
			t.Errorf("got %+v, want community %d", placed[i], want)
		}
	}
	if placed[0].Confidence != placed[1].Confidence {
		t.Errorf("got %+v", placed[:2])
	}
	for _, weights := range [][]float64{{-1}, {math.NaN()}, {1, 1}} {
		expectKind[*result.InvalidError](t, errorOf(out.Assign(t.Context(), []result.NewNode{{Neighbors: []string{"a0"}, Weights: weights}})))
	}
}

func TestAssignCountsEdgesBetweenNewNodes(t *testing.T) {
	n := start(t, service.Config{})
	out := n.output(n.finish(tiny()).ID)
	placed := must(out.Assign(t.Context(), []result.NewNode{
		{Node: "torn", Neighbors: []string{"a1", "b1", "by a"}},
		{Node: "also torn", Neighbors: []string{"a1", "b1", "by b"}},
		{Node: "by a", Neighbors: []string{"a1", "a2"}},
		{Node: "by b", Neighbors: []string{"b1", "b2"}},
		{Node: "knows only the new", Neighbors: []string{"by a"}},
	}))
	for i, want := range []int32{0, 1, 0, 1, -1} {
		if placed[i].Community != want {
			t.Errorf("got %+v, want community %d", placed[i], want)
		}
	}
}

func TestScore(t *testing.T) {
	n := start(t, service.Config{})
	out := n.output(n.finish(tiny()).ID)
	const rows = "a0,x\na1,x\na2,y\nb0,y\nb1,y\nnobody,x\n"
	classes := must(graphio.ReadClasses(t.Context(), strings.NewReader(rows), out.Names, graphio.Config{}))
	got, compared, err := out.Score(t.Context(), classes.Labels)
	// Of ten pairs, each side joins four and both join two: ARI = (2 − 1.6) / (4 − 1.6).
	if err != nil || compared != 5 || got.Misclassified != 1 || !(math.Abs(got.ARI-1.0/6) < 1e-12) {
		t.Errorf("got %+v of %d nodes, and error %v", got, compared, err)
	}
	_, _, err = out.Score(t.Context(), []int32{-1})
	expectKind[*engine.UnfitError](t, err)
}
