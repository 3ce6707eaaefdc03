package planted

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

func parse(text string, seed uint64) (*Plan, error) {
	var model Model
	if err := json.Unmarshal([]byte(text), &model); err != nil {
		return nil, err
	}
	return model.Plan(seed)
}

func mustPlan(tb testing.TB, text string, seed uint64) *Plan {
	tb.Helper()
	plan, err := parse(text, seed)
	if err != nil {
		tb.Fatal(err)
	}
	return plan
}

func mustDraw(tb testing.TB, plan *Plan) (*graph.Graph, []int32) {
	tb.Helper()
	g, truth, err := plan.Draw(tb.Context(), nil)
	if err != nil {
		tb.Fatal(err)
	}
	return g, truth
}

// propensities returns d by node.
func propensities(t *testing.T, plan *Plan) []float64 {
	t.Helper()
	d := slices.Repeat([]float64{plan.Levels[0].D}, plan.Nodes)
	if err := parallel.Run(t.Context(), func(team *parallel.Team) error {
		all := plan.Populate(team)
		for i, value := range all.D {
			d[all.Node[i]] = value
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return d
}

// ramp is a list of d that rises evenly from 0 to top.
func ramp(nodes int, top float64) string {
	list := make([]float64, nodes)
	for u := range list {
		list[u] = top * float64(u) / float64(nodes-1)
	}
	text, _ := json.Marshal(list)
	return string(text)
}

// A tally compares a sum of independent coins with its mean and variance.
type tally struct{ seen, mean, variance float64 }

func (c *tally) expect(p float64) { c.mean, c.variance = c.mean+p, c.variance+p*(1-p) }

// checkTallies is a two-sided χ² test, since counts that are too regular are wrong too.
func checkTallies(t *testing.T, name string, tallies []tally) {
	t.Helper()
	statistic, freedom := 0.0, 0.0
	for _, c := range tallies {
		if off := c.seen - c.mean; c.variance > 1e-9 {
			statistic, freedom = statistic+off*off/c.variance, freedom+1
		} else if math.Abs(off) > 1e-6 {
			t.Errorf("%s: a certain count is %g, want %g", name, c.seen, c.mean)
		}
	}
	if freedom == 0 {
		return
	}
	if share := (distuv.ChiSquared{K: freedom}).CDF(statistic); !(share > 1e-4 && share < 1-1e-4) {
		t.Errorf("%s: χ² = %.1f on %g degrees of freedom", name, statistic, freedom)
	}
}

func TestBlockCountsAndDegreesFollowTheModel(t *testing.T) {
	for name, model := range map[string]string{
		"sparse":         `{"nodes": 900, "communities": 4, "p": 0.012, "q": 0.004}`,
		"dense":          `{"nodes": 301, "communities": 2, "p": 0.9, "q": 0.4}`,
		"cliques":        `{"nodes": 100, "communities": 3, "p": 1, "q": 0}`,
		"disassortative": `{"nodes": 300, "communities": 3, "p": 0, "q": 0.3}`,
		"uneven":         `{"sizes": [30, 500, 100, 100, 1], "mean_degree": 30, "mixing": 0.3}`,
		"list":           `{"nodes": 600, "communities": 3, "p": 0.25, "q": 0.05, "d": ` + ramp(600, 2) + `}`,
		"constant list":  `{"nodes": 4, "communities": 2, "p": 0.25, "q": 0, "d": [2, 2, 2, 2]}`,
		"power law":      `{"nodes": 900, "communities": 3, "mean_degree": 25, "mixing": 0.25, "d": {"power_law": 2.2}}`,
	} {
		t.Run(name, func(t *testing.T) {
			var blocks, degrees []tally
			for seed := range uint64(5) {
				plan := mustPlan(t, model, seed)
				g, truth := mustDraw(t, plan)
				d, k := propensities(t, plan), int32(plan.Communities)
				block, degree := make([]tally, k*k), make([]tally, plan.Nodes)
				blockOf := func(u, v int32) *tally { return &block[min(truth[u], truth[v])*k+max(truth[u], truth[v])] }
				inside, total := 0.0, 0.0
				for u := range int32(plan.Nodes) {
					for v := range u {
						p := d[u] * plan.Q * d[v]
						if truth[u] == truth[v] {
							p = d[u] * plan.P * d[v]
							inside += p
						}
						if total += p; p > 1+rounding {
							t.Fatalf("an edge has probability %g", p)
						}
						blockOf(u, v).expect(p)
						degree[u].expect(p)
						degree[v].expect(p)
					}
				}
				if mean := 2 * total / float64(plan.Nodes); !(math.Abs(mean/plan.MeanDegree-1) < 1e-3 && math.Abs(1-inside/total-plan.Mixing) < 1e-3) {
					t.Errorf("mean degree and mixing are %g and %g, but the plan says %g and %g", mean, 1-inside/total, plan.MeanDegree, plan.Mixing)
				}
				for edge := range g.Edges() {
					blockOf(edge.U, edge.V).seen++
					degree[edge.U].seen++
					degree[edge.V].seen++
				}
				if got, most := g.Shape().Edges, plan.Shape().Edges; got > most {
					t.Errorf("drew %d edges, but planned for %d", got, most)
				}
				blocks, degrees = append(blocks, block...), append(degrees, degree...)
			}
			checkTallies(t, "block counts", blocks)
			checkTallies(t, "degrees", degrees)
		})
	}
}

func TestNamesSayNothingOfCommunities(t *testing.T) {
	const nodes, k, bins = 20_000, 4, 20
	_, truth := mustDraw(t, mustPlan(t, fmt.Sprintf(`{"nodes": %d, "communities": %d, "p": 0, "q": 0}`, nodes, k), 1))
	byRange, byRemainder := make([]tally, bins), make([]tally, bins)
	for u, community := range truth {
		for _, c := range []*tally{&byRange[u*bins/nodes], &byRemainder[u%bins]} {
			if c.expect(1.0 / k); community == 0 {
				c.seen++
			}
		}
	}
	checkTallies(t, "ranges of names", byRange)
	checkTallies(t, "remainders of names", byRemainder)
}

func TestSameGraphAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const model = `{"nodes": 20000, "communities": 5, "mean_degree": 24, "mixing": 0.3, "d": {"power_law": 2.5}}`
	want, wantTruth := mustDraw(t, mustPlan(t, model, 7))
	for _, threads := range []int{2, 7} {
		runtime.GOMAXPROCS(threads)
		if got, truth := mustDraw(t, mustPlan(t, model, 7)); !reflect.DeepEqual(got, want) || !slices.Equal(truth, wantTruth) {
			t.Errorf("%d threads drew another graph than one", threads)
		}
	}
	if other, _ := mustDraw(t, mustPlan(t, model, 8)); slices.Equal(other.Adj, want.Adj) {
		t.Error("two seeds drew one graph")
	}
}

func TestDrawStopsWhenCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	plan := mustPlan(t, `{"nodes": 50000, "communities": 2, "p": 0.5, "q": 0.5}`, 0)
	if _, _, err := plan.Draw(ctx, func(float64) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v, want the context's", err)
	}
}

func TestMeanStride(t *testing.T) {
	for p := 1.0; p > 1e-12; p *= 0.7 {
		if got, want := meanStride(p), -1/math.Log1p(-p); !(math.Abs(got-want) <= 1e-8*want) {
			t.Errorf("meanStride(%g) = %g, want %g", p, got, want)
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	for name, d := range map[string]string{"equal": "null", "power-law": `{"power_law": 2.5}`} {
		plan := mustPlan(b, `{"nodes": 1000000, "communities": 8, "mean_degree": 20, "mixing": 0.3, "d": `+d+`}`, 0)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				mustDraw(b, plan)
			}
		})
	}
}
