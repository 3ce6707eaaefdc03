package theory

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/planted"
)

func mustAnalyze(t *testing.T, text string) (*Analysis, Request) {
	t.Helper()
	var request Request
	if err := json.Unmarshal([]byte(text), &request); err != nil {
		t.Fatal(err)
	}
	analysis, err := Analyze(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := json.Marshal(analysis); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return analysis, request
}

func near(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9*math.Abs(want)+1e-11) {
		t.Errorf("%s = %.12g, want %.12g", name, got, want)
	}
}

func square(x float64) float64 { return x * x }

func sides(t *testing.T, c Condition, left, right float64) {
	t.Helper()
	if c.Left == nil || c.Right == nil {
		t.Fatalf("%s lacks a side", c.Statement)
	}
	near(t, "the left of "+c.Statement, *c.Left, left)
	near(t, "the right of "+c.Statement, *c.Right, right)
}

// A roster lists a model node by node.
type roster struct {
	*planted.Plan
	d, degree []float64 // the degree counts the node itself, as the paper does
	community []int32
}

func enroll(t *testing.T, request Request) roster {
	t.Helper()
	plan, err := request.Model.Plan(request.Seed)
	if err != nil {
		t.Fatal(err)
	}
	r := roster{Plan: plan, d: slices.Repeat([]float64{plan.Levels[0].D}, plan.Nodes)}
	if err := parallel.Run(t.Context(), func(team *parallel.Team) error {
		all := plan.Populate(team)
		r.community = all.Community
		copy(r.d, all.D)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	mass := make([]float64, plan.Communities)
	for u, d := range r.d {
		mass[r.community[u]] += d
	}
	for u, d := range r.d {
		r.degree = append(r.degree, d*(plan.Q*floats.Sum(mass)+(plan.P-plan.Q)*mass[r.community[u]]))
	}
	return r
}

func (r roster) probability(u, v int) float64 {
	if r.community[u] == r.community[v] {
		return r.d[u] * r.P * r.d[v]
	}
	return r.d[u] * r.Q * r.d[v]
}

// over lists a term for each node of a community.
func (r roster) over(community int, term func(d, degree float64) float64) (terms []float64) {
	for u, d := range r.d {
		if int(r.community[u]) == community {
			terms = append(terms, term(d, r.degree[u]))
		}
	}
	return terms
}

// eigenvalues returns the k of largest magnitude, descending.
func (r roster) eigenvalues(t *testing.T, scale func(u int) float64) []float64 {
	t.Helper()
	matrix := mat.NewSymDense(r.Nodes, nil)
	for u := range r.Nodes {
		for v := range u + 1 {
			matrix.SetSym(u, v, scale(u)*r.probability(u, v)*scale(v))
		}
	}
	var solver mat.EigenSym
	if !solver.Factorize(matrix, false) {
		t.Fatal("no eigenvalues")
	}
	values := solver.Values(nil)
	for len(values) > r.Communities {
		i := floats.NearestIdx(values, 0)
		values = slices.Delete(values, i, i+1)
	}
	slices.Reverse(values)
	return values
}

func TestExpectationsMatchTheDenseMatrix(t *testing.T) {
	for _, model := range []string{
		`{"nodes": 60, "communities": 2, "p": 0.5, "q": 0.2}`,
		`{"nodes": 62, "communities": 5, "p": 0.1, "q": 0.6}`,
		`{"nodes": 30, "communities": 1, "p": 0.3}`,
		`{"nodes": 30, "communities": 3, "p": 0.3, "q": 0.3}`,
		`{"sizes": [10, 30, 10, 5], "p": 0.7, "q": 0}`,
		`{"sizes": [10, 30, 10, 5], "p": 0, "q": 0.2}`,
		`{"sizes": [40, 25, 15], "mean_degree": 6, "mixing": 0.2, "d": {"power_law": 2.5}}`,
		`{"sizes": [3, 3, 2], "p": 0.05, "q": 0.2, "d": [2, 1, 0, 0.5, 1, 2, 0.1, 1]}`,
	} {
		t.Run(model, func(t *testing.T) {
			a, request := mustAnalyze(t, `{"seed": 3, "model": `+model+`}`)
			r := enroll(t, request)
			degrees := make([]float64, r.Nodes)
			for u := range degrees {
				for v := range u {
					degrees[u], degrees[v] = degrees[u]+r.probability(u, v), degrees[v]+r.probability(u, v)
				}
			}
			near(t, "least degree", a.Degrees.Min, slices.Min(degrees))
			near(t, "largest degree", a.Degrees.Max, slices.Max(degrees))
			if edges := floats.Sum(degrees) / 2; r.Nodes > 10 && !(math.Abs(a.Edges.Total/edges-1) < 1e-3) {
				t.Errorf("edges = %g, want %g", a.Edges.Total, edges)
			}
			adjacency := r.eigenvalues(t, func(int) float64 { return 1 })
			normalized := r.eigenvalues(t, func(u int) float64 { return 1 / math.Sqrt(r.degree[u]+a.Tau) })
			for i, got := range []Spectrum{a.Adjacency, a.Normalized} {
				want := [][]float64{adjacency, normalized}[i]
				if !floats.EqualApprox(got.Eigenvalues, want, 1e-9) {
					t.Errorf("eigenvalues = %g, want %g", got.Eigenvalues, want)
				}
				near(t, "gap", got.Gap, math.Abs(want[floats.NearestIdx(want, 0)]))
			}
			near(t, "detectability", a.Detectability.Ratio, math.Pow(floats.Norm(adjacency[1:], math.Inf(1)), 2)/adjacency[0])
		})
	}
}

// With a = np and b = nq, k equal communities are detectable where (a − b)² > k·(a + (k − 1)·b).
func TestKestenStigumThreshold(t *testing.T) {
	for _, c := range []struct{ k, a, b float64 }{{2, 5, 1}, {2, 4, 1}, {4, 30, 10}, {3, 0, 9}} {
		got, _ := mustAnalyze(t, fmt.Sprintf(`{"model": {"nodes": 1.2e9, "communities": %g, "p": %g, "q": %g}}`, c.k, c.a/1.2e9, c.b/1.2e9))
		want := (c.a - c.b) * (c.a - c.b) / (c.k * (c.a + (c.k-1)*c.b))
		if near(t, "ratio", got.Detectability.Ratio, want); got.Detectability.Detectable != (want > 1) {
			t.Errorf("%+v: detectable = %t", c, got.Detectability.Detectable)
		}
	}
}

// The lecture's own example: p = 1/2 and q = p − 12/√n give n/8.
func TestLectureBound(t *testing.T) {
	a, _ := mustAnalyze(t, `{"model": {"nodes": 10000, "communities": 2, "p": 0.5, "q": 0.38}}`)
	near(t, "stated bound", a.Lecture.Bounds["misplaced_stated"], 10000.0/8)
	near(t, "proved bound", a.Lecture.Bounds["misplaced_proved"], 10000)
	near(t, "noise", a.Lecture.Bounds["noise_norm"], 3*math.Sqrt(5000))
}

func TestConditionsMatchSumsOverNodes(t *testing.T) {
	const n, k, tau, delta = 30_000, 3, 500.0, 0.01
	a, request := mustAnalyze(t, `{"tau": 500, "delta": 0.01,
		"model": {"sizes": [6000, 15000, 9000], "p": 0.3, "q": 0.05, "d": {"power_law": 4}}}`)
	r := enroll(t, request)
	log := func(factor float64) float64 { return math.Log(factor / delta) }
	damped := func(d, degree float64) float64 { return square(d / (degree + tau)) }
	squared := func(d, _ float64) float64 { return d * d }

	sides(t, a.Lemma4.Conditions[0], 0.2, 8*log(4*k)/n)
	for i, term := range []func(d, degree float64) float64{func(d, _ float64) float64 { return d }, squared, damped} {
		smallest := r.over(0, term)
		sides(t, a.Lemma4.Conditions[i+1], floats.Sum(smallest), 8.0/3*math.Sqrt(log(4*k))*floats.Norm(smallest, 2))
	}

	least := slices.Min(r.degree)
	sides(t, a.Lemma6.Conditions[0], least/2, 6*log(2*n))
	near(t, "Lemma 6's bound", a.Lemma6.Bounds["norm"], 6*math.Sqrt(log(2*n))/math.Sqrt(tau+least))

	sides(t, a.Theorem3.Assumptions[2], least, 128.0/9*log(6*n))
	var z, squares, noise [k]float64
	for i := range k {
		degrees := r.over(i, func(_, degree float64) float64 { return degree })
		z[i], squares[i] = r.over(i, func(d, degree float64) float64 { return degree / d })[0], floats.Sum(r.over(i, squared))
		half := slices.Max(degrees) / 2
		lambda := 9 * math.Sqrt(k*log(6*k*n)) / (math.Sqrt2 * (half - 8*math.Sqrt(half*log(6*n))))
		noise[i] = 384*math.Sqrt(log(2*n))/(z[i]*math.Sqrt(tau+slices.Min(degrees)))*math.Pow(floats.Sum(r.over(i, damped)), -0.5) + 2*lambda
	}
	left, right := math.Inf(1), 1.0
	for i := range k {
		for j := range i {
			signal := square(r.P/z[i]-r.Q/z[j])*squares[i] + square(r.P/z[j]-r.Q/z[i])*squares[j]
			if limit := 64 * square(noise[i]+noise[j]); signal/limit < left/right {
				left, right = signal, limit
			}
		}
	}
	sides(t, a.Theorem3.Conditions[0], left, right)
}

func TestTheoremsForEqualD(t *testing.T) {
	const n, k, d, p, q, share, delta = 8, 3, 0.5, 2.5, 1.5, 0.25, 0.05
	a, _ := mustAnalyze(t, `{"tau": 0, "model": {"sizes": [3, 2, 3], "p": 2.5, "q": 1.5, "d": [0.5`+strings.Repeat(", 0.5", n-1)+`]}}`)
	sides(t, a.Theorem2.Conditions[0], p-q,
		math.Sqrt(q*math.Log(2*n/delta))/(d*share*math.Sqrt(n))+math.Sqrt(k*math.Log(6*k*n/delta))/(d*d*math.Sqrt(n*share)))
	sides(t, a.Theorem2.Assumptions[5], share, 1)
	sides(t, a.Theorem9.Conditions[0], p-q, math.Sqrt(math.Log(2))/(2*d*d*math.Sqrt(3*n*share)))
}

func TestStatuses(t *testing.T) {
	// In the order of the lecture, Lemmas 4 and 6, and Theorems 2, 3 and 9.
	for request, want := range map[string][6]Status{
		`{"model": {"nodes": 2000, "communities": 2, "p": 0.5, "q": 0.3}}`:           {Unknown, Holds, Holds, Fails, Fails, Fails},
		`{"model": {"nodes": 2000, "communities": 2, "p": 0.05, "q": 0.01}}`:         {Fails, Holds, Fails, Fails, Fails, Fails},
		`{"model": {"nodes": 3000, "communities": 3, "p": 0.6, "q": 0.4}, "tau": 0}`: {Fails, Holds, Holds, Unknown, Fails, Holds},
		`{"model": {"nodes": 2e9, "communities": 2, "p": 1, "q": 0}, "tau": 0}`:      {Fails, Holds, Holds, Fails, Holds, Fails},
		`{"model": {"nodes": 1, "communities": 1, "p": 0}}`:                          {Fails, Fails, Fails, Fails, Fails, Fails},
	} {
		a, _ := mustAnalyze(t, request)
		if got := [6]Status{a.Lecture.Status, a.Lemma4.Status, a.Lemma6.Status, a.Theorem2.Status, a.Theorem3.Status, a.Theorem9.Status}; got != want {
			t.Errorf("%s: statuses = %v, want %v", request, got, want)
		}
	}
}

// Here p − q is below Theorem 9's bound, and yet the components are the communities.
func TestTheorem9IsNotClaimedForSparseGraphs(t *testing.T) {
	a, request := mustAnalyze(t, `{"model": {"nodes": 30000, "communities": 3, "p": 0.002, "q": 0}}`)
	g, _, err := enroll(t, request).Draw(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if g.Components() != 3 || g.Connected() != g.Len() || a.Theorem9.Conditions[0].Status != Fails {
		t.Fatalf("no counterexample: %d components, and the condition %s", g.Components(), a.Theorem9.Conditions[0].Status)
	}
	if !slices.ContainsFunc(a.Theorem9.Assumptions, func(c Condition) bool { return c.Status == Fails }) {
		t.Error("all assumptions hold, so the analysis says that no method finds these communities")
	}
}

func TestExtremeModelsGiveFiniteFigures(t *testing.T) {
	for _, request := range []string{
		`{"model": {"nodes": 2e9, "communities": 2e9, "p": 0, "q": 1}}`,
		`{"model": {"nodes": 2e9, "communities": 7, "mean_degree": 3, "mixing": 0.1, "d": {"power_law": 1.1}}}`,
		`{"model": {"sizes": [1, 2], "p": 1e60, "q": 1e60, "d": [0, 0, 0]}, "tau": 0}`,
		`{"model": {"sizes": [1, 2], "p": 1e60, "q": 1e60, "d": [1e30, 0, 0]}}`,
		`{"model": {"sizes": [1, 2], "p": 1e-61, "q": 0, "d": [1e30, 1e30, 1e-30]}, "tau": 1e308, "delta": 5e-324}`,
		`{"model": {"nodes": 9, "communities": 3, "p": 1e-90, "q": 0}, "tau": 0}`,
		`{"model": {"nodes": 150, "communities": 2, "p": 0, "q": 0}, "tau": 1e-320}`,
		`{"model": {"nodes": 150, "communities": 1, "p": 0, "q": 1}, "tau": 1e-320}`,
	} {
		if a, _ := mustAnalyze(t, request); len(a.Adjacency.Eigenvalues) == 0 {
			t.Errorf("%s: no eigenvalues", request)
		}
	}
}

func TestBadRequests(t *testing.T) {
	model := &planted.Model{Nodes: 2, Communities: 1, P: new(1.0)}
	for want, request := range map[string]Request{
		"give a model": {},
		"tau":          {Model: model, Tau: new(-1.0)},
		"delta":        {Model: model, Delta: new(1.0)},
	} {
		_, err := Analyze(t.Context(), request)
		_, ofModel := errors.AsType[*planted.ModelError](err)
		_, ofOption := errors.AsType[*engine.OptionError](err)
		if ofModel != (request.Model == nil) || ofOption == ofModel || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %#v, want one about %q", err, want)
		}
	}
}
