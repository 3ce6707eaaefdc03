package theory_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/score"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/theory"
)

// A sample is a graph and its planted communities.
type sample struct {
	*graph.Graph
	truth []int32
}

func equalSizes(nodes, k int, p, q float64) planted.Model {
	return planted.Model{Nodes: nodes, Communities: k, P: &p, Q: &q}
}

// withUniformD gives each node a d from [0.3, 1].
func withUniformD(model planted.Model, seed uint64) planted.Model {
	rng := rand.New(rand.NewPCG(seed, 1))
	model.D = &planted.Propensity{}
	for range model.Nodes {
		model.D.List = append(model.D.List, 0.3+0.7*rng.Float64())
	}
	return model
}

func draw(t *testing.T, model planted.Model, seed uint64) sample {
	t.Helper()
	plan, err := model.Plan(seed)
	if err != nil {
		t.Fatal(err)
	}
	g, truth, err := plan.Draw(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return sample{g, truth}
}

func (s sample) cluster(t *testing.T, opts engine.Options) (*engine.Result, score.Recovery) {
	t.Helper()
	result, err := engine.Run(t.Context(), s.Graph, opts, nil)
	if err != nil {
		t.Fatal(err)
	}
	recovery, err := score.Recover(t.Context(), s.truth, result.Labels)
	if err != nil {
		t.Fatal(err)
	}
	return result, recovery
}

func (s sample) dense() *mat.SymDense {
	a := mat.NewSymDense(s.Len(), nil)
	for edge := range s.Edges() {
		a.SetSym(int(edge.U), int(edge.V), edge.Weight)
	}
	return a
}

func decompose(t *testing.T, a *mat.SymDense) (ascending []float64, vectors *mat.Dense) {
	t.Helper()
	var solver mat.EigenSym
	if !solver.Factorize(a, true) {
		t.Fatal("no eigenvalues")
	}
	vectors = &mat.Dense{}
	solver.VectorsTo(vectors)
	return solver.Values(nil), vectors
}

func TestBisectionStaysFarInsideTheLecturesBound(t *testing.T) {
	for _, q := range []float64{0.2, 0.3, 0.4, 0.45} {
		var errs []int
		for seed := range uint64(seeds(20)) {
			_, recovery := draw(t, equalSizes(2000, 2, 0.5, q), seed).cluster(t, engine.Options{Method: engine.Bisection, Seed: seed})
			errs = append(errs, recovery.Misclassified)
		}
		slices.Sort(errs)
		bound, _ := theory.MisplacedBounds(0.5, q)
		if q < 0.45 && slices.Max(errs) > 5 || errs[len(errs)/2] > 80 || float64(slices.Max(errs)) > bound/20 {
			t.Errorf("q = %g: errors = %v, where the bound is %.0f", q, errs, bound)
		}
		t.Logf("q = %g: errors = %v", q, errs)
	}
}

func TestADenseModelIsNotCalledHopelessWhereBisectionWorks(t *testing.T) {
	for q, shows := range map[float64]bool{0.47: true, 0.49: false} {
		model := equalSizes(2000, 2, 0.5, q)
		a, err := theory.Analyze(t.Context(), theory.Request{Model: &model})
		if err != nil {
			t.Fatal(err)
		}
		_, recovery := draw(t, model, 0).cluster(t, engine.Options{Method: engine.Bisection})
		if a.Detectability.Detectable || (len(a.Notes) > 0) != shows || (recovery.ARI > 0.1) != shows {
			t.Errorf("q = %g: %+v with notes %q, and ARI %g", q, a.Detectability, a.Notes, recovery.ARI)
		}
	}
}

func TestBisectionAgreesWithDenseSigns(t *testing.T) {
	for seed, model := range []planted.Model{
		equalSizes(200, 2, 0.5, 0.35),
		equalSizes(150, 2, 0.1, 0.6), // the second eigenvalue is noise, and a negative one is larger in magnitude
		withUniformD(equalSizes(180, 3, 0.6, 0.2), 0),
	} {
		s := draw(t, model, uint64(seed))
		_, vectors := decompose(t, s.dense())
		for u := range s.truth {
			if s.truth[u] = 0; vectors.At(u, s.Len()-2) < 0 {
				s.truth[u] = 1
			}
		}
		if result, recovery := s.cluster(t, engine.Options{Method: engine.Bisection}); recovery.Misclassified > 0 || !result.Summary.Converged {
			t.Errorf("model %d: %d signs differ; converged = %t", seed, recovery.Misclassified, result.Summary.Converged)
		}
	}
}

// The solver starts from the highest degrees of the largest component, which know nothing of a separate clique.
func TestBisectionFindsAnEigenvectorOutsideTheCore(t *testing.T) {
	const nodes = 10_000
	s := draw(t, planted.Model{Nodes: nodes, Communities: 2, MeanDegree: new(30.0), Mixing: new(0.2), D: &planted.Propensity{PowerLaw: 2.5}}, 0)
	spectral, _ := s.cluster(t, engine.Options{K: new(2), Matrix: engine.Adjacency, Refine: new(false), Embedding: true})
	second := spectral.Summary.Eigenvalues[1]
	for _, size := range []int{int(second), int(second) + 2, int(second) + 10} {
		var batch graph.Batch
		for edge := range s.Edges() {
			batch.Ends = append(batch.Ends, edge.U, edge.V)
		}
		for u := range int32(size) {
			for v := range u {
				batch.Ends = append(batch.Ends, nodes+u, nodes+v)
			}
		}
		g, _, err := graph.Build(t.Context(), graph.Input{Nodes: nodes + size, Batches: []graph.Batch{batch}})
		if err != nil {
			t.Fatal(err)
		}
		result, _ := sample{g, make([]int32, g.Len())}.cluster(t, engine.Options{Method: engine.Bisection})
		// A clique's eigenvalue is its degree.
		if cutOff := result.Summary.Sizes[1] == size; cutOff != (float64(size-1) > second) || !result.Summary.Converged {
			t.Errorf("a clique of %d beside the eigenvalue %g: %+v", size, second, result.Summary)
		}
	}
}

func TestBisectionOfTwoComponents(t *testing.T) {
	for _, p := range []float64{1, 0.6} { // the largest eigenvalue repeats, and then does not
		for seed := range uint64(5) {
			if _, recovery := draw(t, equalSizes(60, 2, p, 0), seed).cluster(t, engine.Options{Method: engine.Bisection, Seed: seed}); recovery.Misclassified > 0 {
				t.Errorf("p = %g, seed %d: %d errors", p, seed, recovery.Misclassified)
			}
		}
	}
}

// Corollary 21.2.2 and Lemma 6, the latter on a whole graph that stands for one half.
func TestNoiseStaysInsideItsBounds(t *testing.T) {
	const n, p, q = 150, 0.9, 0.6
	s, whole := draw(t, equalSizes(n, 2, p, q), 0), equalSizes(2*n, 2, p, q)
	half, err := theory.Analyze(t.Context(), theory.Request{Model: new(equalSizes(n, 2, p, q))})
	if err != nil {
		t.Fatal(err)
	}
	both, err := theory.Analyze(t.Context(), theory.Request{Model: &whole})
	if err != nil {
		t.Fatal(err)
	}
	a, degree := s.dense(), graph.ByNode(s.Graph, degrees(s.Graph))
	expected := func(u, v int) float64 {
		if s.truth[u] == s.truth[v] {
			return p
		}
		return q
	}
	norm := func(entry func(u, v int, a float64) float64) float64 {
		var difference mat.Dense
		difference.Apply(entry, a)
		var svd mat.SVD
		if !svd.Factorize(&difference, mat.SVDNone) {
			t.Fatal("no singular values")
		}
		return svd.Values(nil)[0]
	}
	if got, bound := norm(func(u, v int, a float64) float64 { return a - expected(u, v) }), half.Lecture.Bounds["noise_norm"]; !(got <= bound) {
		t.Errorf("‖A − E[A]‖ = %g, above %g", got, bound)
	}
	got := norm(func(u, v int, a float64) float64 {
		return a/(float64(degree[u])+both.Tau) - expected(u, v)/(n*(p+q)/2+both.Tau)
	})
	if bound := both.Lemma6.Bounds["norm"]; both.Lemma6.Status != theory.Holds || !(got <= bound) {
		t.Errorf("the Laplacian is off by %g; Lemma 6 %s, and allows %g", got, both.Lemma6.Status, bound)
	}
}

func degrees(g *graph.Graph) []int32 {
	byRow := make([]int32, g.Len())
	for u := range byRow {
		byRow[u] = int32(len(g.Neighbors(u)))
	}
	return byRow
}

func TestSplitRecoversADenseGraphExactly(t *testing.T) {
	missed := 0
	for seed := range uint64(seeds(10)) {
		s := draw(t, withUniformD(equalSizes(3000, 3, 0.5, 0.1), seed), seed)
		result, recovery := s.cluster(t, engine.Options{Method: engine.Split, K: new(3), Seed: seed})
		if recovery.Misclassified > 0 {
			missed++
			t.Logf("seed %d: %d errors, %+v", seed, recovery.Misclassified, result.Summary.Split)
		}
	}
	if missed > 1 {
		t.Errorf("%d seeds were not recovered exactly", missed)
	}
}

func TestSplitRecoversManyCommunities(t *testing.T) {
	for _, matrix := range []engine.Matrix{engine.RandomWalk, engine.Normalized} {
		result, recovery := draw(t, equalSizes(2400, 12, 0.9, 0.01), 0).cluster(t, engine.Options{Method: engine.Split, K: new(12), Matrix: matrix})
		if want := (engine.SplitReport{Groups: [2]int{12, 12}}); recovery.Misclassified > 0 || *result.Summary.Split != want {
			t.Errorf("%s: %d errors, %+v", matrix, recovery.Misclassified, result.Summary.Split)
		}
	}
}

func TestSplitReportsOverlapAndRefinementMendsIt(t *testing.T) {
	for seed := range uint64(seeds(10)) {
		s := draw(t, withUniformD(equalSizes(3000, 3, 0.1, 0.02), seed), seed)
		opts := engine.Options{Method: engine.Split, K: new(3), Seed: seed}
		if result, _ := s.cluster(t, opts); !result.Summary.Split.RadiiOverlap || !strings.Contains(strings.Join(result.Summary.Notes, ""), "refine=true") {
			t.Errorf("seed %d: no warning in %+v and %q", seed, result.Summary.Split, result.Summary.Notes)
		}
		opts.Refine = new(true)
		if _, recovery := s.cluster(t, opts); !(recovery.ARI >= 0.99) {
			t.Errorf("seed %d: ARI = %g after refinement", seed, recovery.ARI)
		}
	}
}

func TestRefinementImprovesBisection(t *testing.T) {
	s := draw(t, planted.Model{Nodes: 4000, Communities: 2, MeanDegree: new(12.0), Mixing: new(0.2), D: &planted.Propensity{PowerLaw: 3}}, 0)
	_, before := s.cluster(t, engine.Options{Method: engine.Bisection})
	if _, after := s.cluster(t, engine.Options{Method: engine.Bisection, Refine: new(true)}); after.Misclassified >= before.Misclassified {
		t.Errorf("errors went from %d to %d", before.Misclassified, after.Misclassified)
	}
}

func TestLowDegreesSitOutUntilRefined(t *testing.T) {
	const least = 100
	s := draw(t, withUniformD(equalSizes(800, 2, 0.8, 0.05), 0), 0)
	opts := engine.Options{Method: engine.Split, K: new(2), MinDegree: new(float64(least))}
	result, recovery := s.cluster(t, opts)
	low := 0
	for u, degree := range graph.ByNode(s.Graph, degrees(s.Graph)) {
		if degree < least {
			low++
		}
		if (degree < least) != (result.Labels[u] < 0) {
			t.Fatalf("node %d has degree %d and label %d", u, degree, result.Labels[u])
		}
	}
	if low == 0 || result.Summary.Split.SatOut != low || recovery.Misclassified != low {
		t.Errorf("%d are below min_degree, %d sat out, and %d are wrong", low, result.Summary.Split.SatOut, recovery.Misclassified)
	}
	opts.Refine = new(true)
	if _, recovery := s.cluster(t, opts); recovery.Misclassified > 0 {
		t.Errorf("%d errors after refinement", recovery.Misclassified)
	}
}

func TestPaperRadiusFailsOnASmallGraphWithTheFigures(t *testing.T) {
	s := draw(t, equalSizes(200, 2, 1, 1), 0)
	_, err := engine.Run(t.Context(), s.Graph, engine.Options{Method: engine.Split, K: new(2), Radius: engine.PaperRadius}, nil)
	if _, ok := errors.AsType[*engine.UnfitError](err); !ok {
		t.Fatalf("error = %v, want an UnfitError", err)
	}
	// 64·ln(6·200/0.05) is 645.5.
	for _, want := range []string{"200 of 200 nodes", "= 645 neighbors", "from 100 to 100", "radius=measured"} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%q lacks %q", err, want)
		}
	}
}

func TestSameLabelsAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	s := draw(t, planted.Model{Nodes: 10_000, Communities: 2, MeanDegree: new(24.0), Mixing: new(0.1)}, 0)
	for _, method := range []engine.Method{engine.Bisection, engine.Split} {
		var labels [2][]int32
		for i, threads := range []int{1, 5} {
			runtime.GOMAXPROCS(threads)
			result, _ := s.cluster(t, engine.Options{Method: method, K: new(2)})
			labels[i] = result.Labels
		}
		if !slices.Equal(labels[0], labels[1]) {
			t.Errorf("%s gives other labels with five threads than with one", method)
		}
	}
}

// Tiny graphs have repeated eigenvalues, empty halves and nodes without edges.
func TestTinyGraphsGetLabelsOrARefusal(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for seed := range uint64(600) {
		nodes, batch := 2+rng.IntN(14), graph.Batch{}
		for range rng.IntN(3 * nodes) {
			batch.Ends = append(batch.Ends, rng.Int32N(int32(nodes)), rng.Int32N(int32(nodes)))
			if seed%3 == 0 {
				batch.Weights = append(batch.Weights, math.Exp(20*rng.NormFloat64()))
			}
		}
		g, _, err := graph.Build(t.Context(), graph.Input{Nodes: nodes, Batches: []graph.Batch{batch}, Weighted: seed%3 == 0})
		if err != nil {
			t.Fatal(err)
		}
		refine := new(rng.IntN(2) == 0)
		for _, opts := range []engine.Options{
			{Method: engine.Bisection, Refine: refine},
			{Method: engine.Split, Refine: refine, K: new(1 + rng.IntN(nodes/2))},
			{Method: engine.Split, Refine: refine, K: new(1 + rng.IntN(nodes/2)), Tau: new(0.0)},
			{Method: engine.Split, Refine: refine, K: new(1 + rng.IntN(nodes/2)), Tau: new(1e300), Matrix: engine.Normalized},
		} {
			result, err := engine.Run(t.Context(), g, opts, nil)
			if _, unfit := errors.AsType[*engine.UnfitError](err); unfit {
				continue
			}
			if err != nil || len(result.Labels) != nodes || slices.Max(result.Labels) < 0 {
				t.Fatalf("graph %d, %s: %+v, %v", seed, opts.Method, result, err)
			}
			if opts.Method == engine.Bisection && !*refine && result.Summary.K != 2 {
				t.Errorf("graph %d: bisection made %d communities", seed, result.Summary.K)
			}
		}
	}
}
