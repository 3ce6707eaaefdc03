package planted

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestRefusalsNameTheCause(t *testing.T) {
	for model, want := range map[string]string{
		`[]`: "must be an object",
		`{"nodes": 10, "comunities": 2, "p": 1, "q": 0}`:                                     `"comunities" is unknown`,
		`{"nodes": 10.5, "communities": 2, "p": 1, "q": 0}`:                                  "nodes must be a whole number",
		`{"communities": 2, "p": 1, "q": 0}`:                                                 "give nodes",
		`{"nodes": 10, "p": 1, "q": 0}`:                                                      "give communities",
		`{"nodes": 3, "communities": 4, "p": 1, "q": 0}`:                                     "4 communities need more than 3 nodes",
		`{"nodes": 9, "sizes": [5, 5], "p": 1, "q": 0}`:                                      "sizes add up to 10",
		`{"sizes": [], "p": 1, "q": 0}`:                                                      "sizes is empty",
		`{"sizes": [5, null], "p": 1, "q": 0}`:                                               "sizes must",
		`{"sizes": [2000000000, 2000000000], "p": 0, "q": 0}`:                                "add up to at most",
		`{"sizes": [5, 5], "p": 1}`:                                                          "either p and q",
		`{"sizes": [5, 5], "p": 1, "q": 0, "mixing": 0.1}`:                                   "either p and q",
		`{"sizes": [5, 5], "p": 1.5, "q": 0}`:                                                "p is 1.5",
		`{"sizes": [5, 5], "p": 1, "q": -1}`:                                                 "q is -1",
		`{"sizes": [5, 5], "mean_degree": 2, "mixing": 2}`:                                   "mixing is 2",
		`{"sizes": [5, 5], "mean_degree": 8, "mixing": 0}`:                                   "probability of 2 inside a community",
		`{"sizes": [5, 5], "mean_degree": 8, "mixing": 0, "d": {"power_law": 2.5}}`:          "lower mean_degree to 4 or less",
		`{"sizes": [2, 2], "p": 0.5, "q": 0.1, "d": [1, 3, 1, 2]}`:                           "3 and 2, with p = 0.5 give an edge probability of 3",
		`{"sizes": [2, 2], "p": 0.5, "q": 0.1, "d": [1, 1]}`:                                 "d has 2 numbers",
		`{"sizes": [2, 2], "p": 0.5, "q": 0.1, "d": [1, -1, 1, 1]}`:                          "d of node 1 is -1",
		`{"sizes": [2, 2], "p": 0.5, "q": 0.1, "d": [1, null, 1, 1]}`:                        "d must be",
		`{"sizes": [2, 2], "mean_degree": 1, "mixing": 0.5, "d": [0, 0, 1, 0]}`:              "fewer than two nodes",
		`{"sizes": [2, 2], "p": 0.5, "q": 0.1, "d": {"power_law": 1}}`:                       "power_law is 1",
		`{"nodes": 4, "communities": 1, "mean_degree": 1, "mixing": 0.5}`:                    "only community",
		`{"nodes": 4, "communities": 4, "mean_degree": 1, "mixing": 0.5}`:                    "community of one node",
		`{"sizes": [2, 2], "p": 0.5, "q": 0.1, "d": {"power_law": 2.5, "something_new": 1}}`: "d must be",
	} {
		_, err := parse(model, 0)
		if _, ok := errors.AsType[*ModelError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want a ModelError with %q", model, err, want)
		}
	}
}

func TestSizes(t *testing.T) {
	for model, want := range map[string][]int{
		`{"nodes": 1e1, "communities": 3, "p": 0.5, "q": 0}`: {4, 3, 3},
		`{"sizes": [1, 7, 7, 2], "p": 0.5, "q": 0}`:          {1, 7, 7, 2},
		`{"nodes": 1, "communities": 1, "p": 1}`:             {1},
	} {
		_, truth := mustDraw(t, mustPlan(t, model, 0))
		got := make([]int, len(want))
		for _, community := range truth {
			got[community]++
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: sizes = %v, want %v", model, got, want)
		}
	}
}

func TestPowerLawIsCutOffWhereAProbabilityReachesOne(t *testing.T) {
	plan := mustPlan(t, `{"nodes": 50000, "communities": 4, "mean_degree": 20, "mixing": 0.2, "d": {"power_law": 2.5}}`, 0)
	d := slices.Sorted(slices.Values(propensities(t, plan)))
	slices.Reverse(d)
	if highest := d[0] * plan.P * d[1]; !(math.Abs(highest-1) < 1e-9) || plan.Cutoff.D != d[0] {
		t.Errorf("the likeliest edge has probability %g, with d = %g and cut-off %g", highest, d[0], plan.Cutoff.D)
	}
	if n := plan.Cutoff.Nodes; n == 0 || d[n-1] != d[0] || d[n] == d[0] {
		t.Errorf("the cut-off counts %d nodes, which are not those at it", n)
	}
	// Under the exponent γ, d falls as rank^(-1/(γ-1)).
	if exponent := 1 + math.Log(20)/math.Log(d[1000]/d[20_000]); !(math.Abs(exponent-2.5) < 0.02) {
		t.Errorf("exponent = %g, want 2.5", exponent)
	}
}

func TestModelSurvivesJSON(t *testing.T) {
	for _, d := range []*Propensity{nil, {PowerLaw: 2.5}, {List: []float64{1, 0, 0.5}}} {
		want := Model{Sizes: []int{1, 2}, P: new(0.5), Q: new(0.0), D: d, Seed: new(uint64(math.MaxUint64))}
		text, err := json.Marshal(want)
		if err != nil {
			t.Fatal(err)
		}
		var got Model
		if err := json.Unmarshal(text, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s came back as %+v, %v", text, got, err)
		}
	}
}

func TestModelsSeedBeatsTheJobs(t *testing.T) {
	if got := mustPlan(t, `{"nodes": 2, "communities": 1, "p": 1, "seed": 0}`, 5).Seed; got != 0 {
		t.Errorf("seed = %d, want 0", got)
	}
}
