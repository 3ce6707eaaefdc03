package engine_test

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
)

var powerLaws = [2]float64{2.5, 2.5}

func accuracy(t *testing.T, o oriented, result *engine.Result) float64 {
	t.Helper()
	return 1 - float64(recovered(t, o.truth, result.Labels).Misclassified)/float64(o.Len())
}

func TestPlantedSidesAndFlowsAreRecovered(t *testing.T) {
	for name, c := range map[string]struct {
		blockRecipe
		least float64
	}{
		"even sides":   {blockRecipe{nodes: 3000, right: 3000, k: 4, edges: 36000, mixing: 0.4}, 0.97},
		"few items":    {blockRecipe{nodes: 8000, right: 200, k: 5, edges: 80000, mixing: 0.3, powerLaws: powerLaws}, 0.9},
		"few users":    {blockRecipe{nodes: 200, right: 8000, k: 5, edges: 80000, mixing: 0.3, powerLaws: powerLaws}, 0.9},
		"plays":        {blockRecipe{nodes: 2000, right: 4000, k: 8, edges: 90000, mixing: 0.3, powerLaws: [2]float64{0, 2.1}, counts: true}, 0.9},
		"many":         {blockRecipe{nodes: 6000, right: 3000, k: 30, edges: 90000, mixing: 0.35, powerLaws: powerLaws}, 0.95},
		"dense sides":  {blockRecipe{nodes: 100, right: 200, k: 3, edges: 10000, mixing: 0.5}, 0.99},
		"cycle":        {blockRecipe{nodes: 5000, k: 6, edges: 50000, mixing: 0.4, target: cycleOf(6), powerLaws: powerLaws}, 0.96},
		"pure layers":  {blockRecipe{nodes: 3000, k: 3, edges: 30000, target: layersOf(3)}, 0.99},
		"two layers":   {blockRecipe{nodes: 4000, k: 2, edges: 40000, mixing: 0.1, target: layersOf(2)}, 0.99},
		"refunds":      {blockRecipe{nodes: 4000, k: 2, edges: 40000, mixing: 0.2, target: layersOf(2), answered: 0.5}, 0.99},
		"five layers":  {blockRecipe{nodes: 5000, k: 5, edges: 50000, mixing: 0.2, target: layersOf(5), powerLaws: powerLaws}, 0.97},
		"answered":     {blockRecipe{nodes: 4000, k: 4, edges: 60000, mixing: 0.4, answered: 0.8}, 0.98},
		"payments":     {blockRecipe{nodes: 4000, k: 4, edges: 48000, mixing: 0.3, target: cycleOf(4), powerLaws: powerLaws, counts: true}, 0.97},
		"long cycle":   {blockRecipe{nodes: 4000, k: 24, edges: 60000, mixing: 0.3, target: cycleOf(24)}, 0.99},
		"nine nodes":   {blockRecipe{nodes: 9, k: 3, edges: 100, target: cycleOf(3)}, 1},
		"dense centre": {blockRecipe{nodes: 30000, k: 3, edges: 500000, mixing: 0.4, target: cycleOf(3), powerLaws: powerLaws}, 0.99},
	} {
		t.Run(name, func(t *testing.T) {
			o := c.draw(t, 7)
			for _, k := range []int{c.k, 0} {
				result, belief := o.cluster(t, withK(k)), 0.0
				for _, confidence := range result.Confidence {
					belief += float64(confidence) / float64(o.Len())
				}
				right := accuracy(t, o, result)
				if found := inLargest(o.Graph, result.Labels); found != c.k || right < c.least || math.Abs(belief-right) > 0.06 {
					t.Errorf("with k=%d: %d communities, %.3f of the labels right, mean confidence %.3f", k, found, right, belief)
				}
			}
		})
	}
}

func TestNoiseWithSidesOrArcsIsOneCommunity(t *testing.T) {
	heavy := [2]float64{2.1, 1.8}
	for _, r := range []blockRecipe{
		{nodes: 4000, right: 4000, edges: 24000},
		{nodes: 8000, right: 100, edges: 40000, powerLaws: powerLaws},
		{nodes: 5000, right: 2000, edges: 80000, powerLaws: heavy},
		{nodes: 2000, right: 3000, edges: 40000, powerLaws: powerLaws, counts: true},
		{nodes: 30, right: 20, edges: 130},
		{nodes: 4000, edges: 40000},
		{nodes: 4000, edges: 60000, powerLaws: heavy},
		{nodes: 1000, edges: 10000, answered: 1},
		{nodes: 4000, edges: 40000, answered: 0.3, powerLaws: [2]float64{2.2, 2.2}},
		{nodes: 4000, edges: 40000, answered: 0.5, powerLaws: powerLaws},
		{nodes: 100, edges: 20000, counts: true},
		{nodes: 30, edges: 150},
	} {
		r.k = 1
		o := r.draw(t, 11)
		result := o.cluster(t, withK(0))
		if k := inLargest(o.Graph, result.Labels); k != 1 || !hasNote(result, "random graph") {
			t.Errorf("%+v has %d communities, with the notes %q", r, k, result.Summary.Notes)
		}
	}
}

func hasNote(result *engine.Result, words string) bool {
	return slices.ContainsFunc(result.Summary.Notes, func(note string) bool { return strings.Contains(note, words) })
}

// Small graphs of each kind, whose degrees differ.
var (
	someSides = blockRecipe{nodes: 300, right: 120, k: 4, edges: 3000, mixing: 0.3, powerLaws: powerLaws, counts: true}
	someArcs  = blockRecipe{nodes: 300, k: 4, edges: 3000, mixing: 0.3, target: cycleOf(4), powerLaws: powerLaws, counts: true}
)

func TestSingularValuesAgreeWithDenseSVD(t *testing.T) {
	for _, r := range []blockRecipe{someSides, someArcs} {
		o := r.draw(t, 1)
		// A has a row and a column for every node. Those that stay empty add singular values of 0.
		a, total := mat.NewDense(o.Len(), o.Len(), nil), 0.0
		sent, received := make([]float64, o.Len()), make([]float64, o.Len())
		for _, e := range o.edges {
			if e.U != e.V {
				a.Set(int(e.U), int(e.V), a.At(int(e.U), int(e.V))+e.Weight)
				sent[e.U], received[e.V], total = sent[e.U]+e.Weight, received[e.V]+e.Weight, total+e.Weight
			}
		}
		rows, columns := float64(o.Connected()), float64(o.Connected())
		if r.right > 0 {
			columns = float64(len(slices.DeleteFunc(slices.Clone(received), func(d float64) bool { return d == 0 })))
			rows -= columns
		}
		a.Apply(func(u, v int, w float64) float64 {
			return w / math.Sqrt((sent[u]+total/rows)*(received[v]+total/columns))
		}, a)
		var svd mat.SVD
		if !svd.Factorize(a, mat.SVDNone) {
			t.Fatal("no SVD")
		}
		result := o.cluster(t, engine.Options{K: new(4), Embedding: true})
		for i, want := range svd.Values(nil)[:4] {
			if got := result.Summary.Eigenvalues[i]; !(math.Abs(got-want) <= 1e-4) {
				t.Errorf("right=%d: singular value %d is %g, want %g", r.right, i, got, want)
			}
		}
		// The first pair of vectors satisfies A·v = σ·u.
		e, lastColumns := result.Embedding, result.Embedding.Dimensions-4
		for u := range r.nodes {
			image := 0.0
			for v := range o.Len() {
				image += a.At(u, v) * float64(e.Coordinates[v*e.Dimensions+lastColumns])
			}
			if want := result.Summary.Eigenvalues[0] * float64(e.Coordinates[u*e.Dimensions]); !(math.Abs(image-want) <= 1e-3) {
				t.Fatalf("right=%d: node %d has A·v = %g and σ·u = %g", r.right, u, image, want)
			}
		}
	}
}

func TestFlowsSumTheArcs(t *testing.T) {
	o := someArcs.draw(t, 2)
	result := o.cluster(t, withK(4))
	var want [4][4]float64
	for _, e := range o.edges {
		if e.U != e.V {
			want[result.Labels[e.U]][result.Labels[e.V]] += e.Weight
		}
	}
	for from, row := range want {
		if got := result.Summary.Flows[from]; !slices.Equal(got, row[:]) {
			t.Errorf("the flows from %d are %v, want %v", from, got, row)
		}
	}
}

func TestCommunitiesListEachSide(t *testing.T) {
	o := someSides.draw(t, 3)
	result := o.cluster(t, withK(4))
	inner := make([]float64, o.Len())
	for _, e := range o.edges {
		if result.Labels[e.U] == result.Labels[e.V] {
			inner[e.U], inner[e.V] = inner[e.U]+e.Weight, inner[e.V]+e.Weight
		}
	}
	for _, c := range result.Communities {
		for isRight, side := range map[bool]engine.Side{false: *c.Left, true: *c.Right} {
			var weights []float64
			for node, label := range result.Labels {
				if label == c.Number && o.right[node] == isRight {
					weights = append(weights, inner[node])
				}
			}
			slices.Sort(weights)
			slices.Reverse(weights)
			if side.Size != len(weights) || len(side.Central) != 5 {
				t.Fatalf("community %d has %d nodes on the side %+v", c.Number, len(weights), side)
			}
			for rank, node := range side.Central {
				if o.right[node] != isRight || inner[node] != weights[rank] {
					t.Errorf("community %d has the wrong node at rank %d of %+v", c.Number, rank, side)
				}
			}
		}
	}
}

// inThrees has 24 groups in threes, so that a smaller k shows more signals than it explains.
func inThrees(right int) blockRecipe {
	target := func(from int, draw float64) int { return from/3*3 + (from+max(0, int(5*draw)-2))%3 }
	return blockRecipe{nodes: 4800, right: right, k: 24, edges: 100000, mixing: 0.2, target: target}
}

func TestFewerGroupsThanSignalsAreTheCoarseOnes(t *testing.T) {
	for _, right := range []int{2400, 0} {
		o := inThrees(right).draw(t, 4)
		for node := range o.truth {
			o.truth[node] /= 3
		}
		if share := accuracy(t, o, o.cluster(t, withK(8))); share < 0.98 {
			t.Errorf("right=%d: %.3f of the labels are right", right, share)
		}
	}
}

func TestSidesAndArcsGiveTheSameLabelsAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, r := range []blockRecipe{inThrees(2400), inThrees(0)} {
		o := r.draw(t, 5)
		for _, k := range []int{0, 8} {
			runtime.GOMAXPROCS(1)
			alone := o.cluster(t, withK(k))
			runtime.GOMAXPROCS(5)
			if shared := o.cluster(t, withK(k)); !slices.Equal(alone.Labels, shared.Labels) || !slices.Equal(alone.Confidence, shared.Confidence) {
				t.Errorf("right=%d, k=%d: the result depends on the threads", r.right, k)
			}
		}
	}
}

func TestPreviousSteadiesSidesAndArcs(t *testing.T) {
	for _, r := range []blockRecipe{someSides, someArcs, inThrees(2400)} {
		for _, k := range []int{0, 4} {
			o, opts := r.draw(t, 6), withK(k)
			first := o.cluster(t, opts)
			moved := func(later *engine.Result) int {
				return recovered(t, first.Labels, later.Labels).Misclassified - first.Summary.Unassigned
			}
			opts.Previous = &engine.Previous{Labels: first.Labels, NextNumber: first.NextNumber, Fingerprint: first.Fingerprint}
			if count := moved(o.cluster(t, opts)); count > 0 {
				t.Errorf("%d nodes, right=%d, k=%d: %d nodes moved in the same graph", r.nodes, r.right, k, count)
			}
			thinned := orient(t, &sketch{o.edges[:len(o.edges)*49/50], o.truth}, r.right)
			opts.Previous.Labels = slices.Clone(first.Labels)
			opts.Previous.Labels[0], opts.Previous.Labels[1] = -1, -1
			if count := moved(thinned.cluster(t, opts)); count > o.Len()/50 {
				t.Errorf("%d nodes, right=%d, k=%d: %d nodes moved with a fiftieth of the edges gone", r.nodes, r.right, k, count)
			}
		}
	}
}

func TestDirectedRefusesWhatWouldIgnoreDirections(t *testing.T) {
	for _, opts := range []engine.Options{
		{Method: engine.Modularity}, {Method: engine.Bisection}, {Matrix: engine.Adjacency}, {Tau: new(1.0)}, {Refine: new(false)},
		{Resolution: new(2.0)}, {Levels: true}, {MaxSize: new(9)}, {Overlap: true}, {K: new(engine.MaxDirectedK + 1)},
	} {
		opts.Arcs = &engine.Arcs{}
		_, err := opts.WithDefaults()
		if refusal, ok := errors.AsType[*engine.OptionError](err); !ok || !strings.Contains(refusal.Detail, "without directed=true") {
			t.Errorf("%+v gave %v", opts, err)
		}
	}
}

func TestTwoSidesTakeEveryOption(t *testing.T) {
	o := someSides.draw(t, 8)
	for _, opts := range []engine.Options{
		{Method: engine.Modularity}, {Method: engine.Bisection},
		{Matrix: engine.Adjacency, Embedding: true}, {Tau: new(1.0)}, {Refine: new(false)},
	} {
		if result := o.cluster(t, opts); !hasNote(result, "two sides") {
			t.Errorf("%+v has the notes %q", opts, result.Summary.Notes)
		}
	}
	natural := o.cluster(t, withK(0)).Summary.K
	if finer := o.cluster(t, engine.Options{Resolution: new(8.0)}); finer.Summary.Choice.Rule != "modularity" {
		t.Errorf("a resolution gave the choice %+v", finer.Summary.Choice)
	}
	if capped := o.cluster(t, engine.Options{MaxSize: new(20), Levels: true}).Summary; slices.Max(capped.Sizes) > 20 || !slices.Contains(capped.Levels, natural) {
		t.Errorf("max_size and levels gave %+v", capped)
	}
}

func TestAnyKOnTinySidesAndArcs(t *testing.T) {
	for seed := range uint64(150) {
		rng, s := random(seed), &sketch{}
		left, right := 1+rng.IntN(7), 1+rng.IntN(7)
		s.group(left + right)
		s.link(0, left)
		for range rng.IntN(30) {
			e := graph.Edge{U: int32(rng.IntN(left)), V: int32(left + rng.IntN(right)), Weight: 1}
			if seed%2 == 0 {
				e.U = int32(rng.IntN(left + right))
			}
			if seed%3 == 0 {
				e.Weight = math.Exp(20 * rng.NormFloat64())
			}
			s.edges = append(s.edges, e)
		}
		o := orient(t, s, right*int(seed%2))
		for k := range o.Connected() + 1 {
			opts := withK(k)
			opts.Embedding = true
			first := o.cluster(t, opts)
			opts.Previous = &engine.Previous{Labels: first.Labels, NextNumber: first.NextNumber}
			o.cluster(t, opts)
		}
	}
}
