package knn

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

func build(t testing.TB, p Points, k int, metric Metric) *Result {
	t.Helper()
	result, err := connect(t.Context(), clone(p), Options{Neighbors: k, Metric: metric}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if result.Tally.MergedRows+result.Tally.SelfLoops+result.Tally.ZeroWeights != 0 {
		t.Errorf("some edges were repeated or void: %+v", result.Tally)
	}
	if bound := (Size{p.Len(), p.Dimensions, k}).Graph(); result.Graph.Shape().Edges > bound.Edges {
		t.Errorf("%d edges exceed the bound of %d", result.Graph.Shape().Edges, bound.Edges)
	}
	return result
}

func weights(g *graph.Graph) map[[2]int32]float64 {
	all := map[[2]int32]float64{}
	for e := range g.Edges() {
		all[[2]int32{e.U, e.V}] = e.Weight
	}
	return all
}

// plainGraph follows the definition, in float64.
func plainGraph(p Points, k int, metric Metric) (edges map[[2]int32]float64, scales []float64) {
	lists := make([][]plainNeighbor, p.Len())
	for u := range int32(p.Len()) {
		lists[u] = plainNearest(p, p.rows().Row(u), u, k, metric)
		scales = append(scales, lists[u][min(3, len(lists[u]))-1].distance)
	}
	edges = map[[2]int32]float64{}
	for u, list := range lists {
		for _, n := range list {
			ends := [2]int32{min(int32(u), n.point), max(int32(u), n.point)}
			edges[ends] = max(1e-6, math.Exp(-n.distance*n.distance/(scales[u]*scales[n.point])))
		}
	}
	return edges, scales
}

func TestSmallSetsGiveThePlainGraph(t *testing.T) {
	base := clouds(900, 21, 5, 4, 1)
	times := func(factor float32) Points {
		return changed(base, func(_, _ int, x float32) float32 { return factor * x })
	}
	for name, c := range map[string]struct {
		points Points
		k      int
		metric Metric
	}{
		"clouds":         {base, 10, Euclidean},
		"cosine":         {base, 10, Cosine},
		"one neighbor":   {base, 1, Euclidean},
		"many neighbors": {gaussian(500, 3), 300, Euclidean},
		"a line":         {gaussian(1500, 1), 10, Euclidean},
		"wide":           {gaussian(400, 130), 5, Euclidean},
		"two points":     {gaussian(2, 4), 10, Euclidean},
		"few points":     {gaussian(7, 4), 10, Cosine},
		"huge values":    {times(1e30), 10, Euclidean},
		"tiny values":    {times(1e-30), 10, Euclidean},
		"huge cosine":    {times(1e30), 10, Cosine},
		"constant columns": {changed(base, func(_, j int, x float32) float32 {
			return []float32{x, 0, 3e38}[j%3]
		}), 10, Euclidean},
		"groups far apart": {changed(base, func(i, j int, x float32) float32 {
			return []float32{1e6 * float32(i%45), x}[min(j, 1)]
		}), 10, Euclidean},
	} {
		t.Run(name, func(t *testing.T) {
			result := build(t, c.points, c.k, c.metric)
			got := weights(result.Graph)
			want, _ := plainGraph(c.points, c.k, c.metric)
			if !result.Exact || len(got) != len(want) {
				t.Fatalf("exact: %t, with %d edges; want %d", result.Exact, len(got), len(want))
			}
			for ends, w := range want {
				if !(math.Abs(got[ends]-w) <= 1e-3*w) {
					t.Fatalf("edge %v weighs %g, want %g", ends, got[ends], w)
				}
			}
		})
	}
}

func TestLargeSetsKeepTheirRecall(t *testing.T) {
	const n = MaxExact + 2000
	base := clouds(n, 24, 6, 8, 1)
	for name, c := range map[string]struct {
		points Points
		metric Metric
		least  float64
	}{
		"clouds":       {base, Euclidean, 0.9},
		"cosine":       {base, Cosine, 0.9},
		"no structure": {gaussian(n, 32), Euclidean, 0.9},
		"uneven":       {clouds(n, 24, 100, 8, 3), Euclidean, 0.9},
		"a plane":      {gaussian(n, 2), Euclidean, 0.995},
		"columns of many scales": {changed(base, func(_, j int, x float32) float32 {
			return x * float32(math.Pow(10, float64(j%8)))
		}), Euclidean, 0.9},
		"groups far apart": {changed(base, func(i, j int, x float32) float32 {
			return []float32{1e6 * float32(i%300), x}[min(j, 1)]
		}), Euclidean, 0.9},
		"outliers": {changed(base, func(i, j int, x float32) float32 {
			if i%200 == 0 && j == i%7 {
				return x * 1e30
			}
			return x
		}), Euclidean, 0.9},
	} {
		t.Run(name, func(t *testing.T) {
			result := build(t, c.points, 10, c.metric)
			recall := graphRecallOf(result.Graph, c.points, 10, c.metric)
			if result.Exact || recall < c.least || result.Recall > recall+0.03 {
				t.Errorf("exact: %t, recall %.3f, reported as %.3f; want %g", result.Exact, recall, result.Recall, c.least)
			}
			for row := range n {
				if degree := len(result.Graph.Neighbors(row)); degree < 10 {
					t.Fatalf("node %d has %d edges", result.Graph.Node[row], degree)
				}
			}
		})
	}
}

func TestThreadCountDoesNotMatter(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	// Rounding makes ties and copies.
	p := changed(gaussian(MaxExact+4000, 7), func(_, _ int, x float32) float32 { return float32(math.Round(float64(1.5 * x))) })
	want := build(t, p, 10, Euclidean)
	if want.Exact || want.Repeated == 0 {
		t.Fatalf("exact: %t, with %d copies", want.Exact, want.Repeated)
	}
	for _, threads := range []int{2, 7} {
		runtime.GOMAXPROCS(threads)
		if !reflect.DeepEqual(build(t, p, 10, Euclidean), want) {
			t.Errorf("%d threads give another result than one", threads)
		}
	}
}

func TestCopiesKeepTheEdgesOfTheirPoints(t *testing.T) {
	const distinct, k = 200, 10
	base := gaussian(distinct, 3)
	want, _ := plainGraph(base, k, Euclidean)
	for name, original := range map[string]func(i int32) int32{
		"every point": func(i int32) int32 { return i % distinct },
		"twice":       func(i int32) int32 { return min(i/2, distinct-1) },
		"one point":   func(i int32) int32 { return min(i, distinct-1) },
	} {
		p := changed(gaussian(30*distinct, 3), func(i, j int, _ float32) float32 { return base.rows().Row(original(int32(i)))[j] })
		result := build(t, p, k, Euclidean)
		if result.Repeated != p.Len()-distinct || result.Graph.Components() != 1 || result.Graph.Connected() != p.Len() {
			t.Errorf("%s: %d copies, in %d components of %d nodes", name, result.Repeated, result.Graph.Components(), result.Graph.Connected())
		}
		joined, copies := map[[2]int32]bool{}, map[int32]int{}
		for i := range int32(p.Len()) {
			copies[original(i)]++
		}
		for e := range result.Graph.Edges() {
			u, v := original(e.U), original(e.V)
			ends, w := [2]int32{min(u, v), max(u, v)}, float64(copies[u])/float64(2*max(1, 3*copies[u]-6))
			if u != v {
				joined[ends], w = true, want[ends]
			}
			if !(math.Abs(e.Weight-w) <= 1e-3*w) {
				t.Fatalf("%s: edge %+v should weigh %g", name, e, w)
			}
		}
		if len(joined) != len(want) {
			t.Errorf("%s: %d pairs of points are joined, want %d", name, len(joined), len(want))
		}
	}
}

func TestDegenerateSets(t *testing.T) {
	minusZero := float32(math.Copysign(0, -1))
	for name, c := range map[string]struct {
		points                    Points
		metric                    Metric
		connected, repeated, zero int
	}{
		"one point":     {Points{[]float32{1, 2}, 2}, Euclidean, 0, 0, 0},
		"all equal":     {Points{make([]float32, 3*20_000), 3}, Euclidean, 20_000, 19_999, 0},
		"signed zeros":  {Points{[]float32{0, minusZero, 1}, 1}, Euclidean, 3, 1, 0},
		"underflow":     {Points{[]float32{1, 2, 3, 4, 5, 6, 1e-30, 2e-30, 3e-30}, 1}, Euclidean, 9, 0, 0},
		"zero vectors":  {Points{[]float32{0, 0, 1, 0, 0, minusZero, -1, 1}, 2}, Cosine, 2, 0, 2},
		"only zeros":    {Points{make([]float32, 6), 2}, Cosine, 0, 0, 3},
		"one direction": {Points{[]float32{1, 2, 3, 6, 10, 20}, 2}, Cosine, 3, 2, 0},
		"all equidistant": {changed(gaussian(400, 400), func(i, j int, _ float32) float32 {
			return float32(1 - min(1, max(i-j, j-i)))
		}), Euclidean, 400, 0, 0},
	} {
		r := build(t, c.points, 10, c.metric)
		if r.Graph.Len() != c.points.Len() || r.Graph.Connected() != c.connected || r.Repeated != c.repeated || r.Zero != c.zero {
			t.Errorf("%s: %d of %d nodes have edges, %d are copies and %d zero", name, r.Graph.Connected(), r.Graph.Len(), r.Repeated, r.Zero)
		}
		index, err := NewIndex(t.Context(), r.Model)
		if err != nil {
			t.Fatal(err)
		}
		edges, err := index.Search(t.Context(), gaussian(1, c.points.Dimensions))
		if want := min(10, c.points.Len()-c.repeated-c.zero); err != nil || len(edges[0]) != want {
			t.Errorf("%s: a new point gets %v, %v; want %d edges", name, edges, err, want)
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	for _, metric := range []Metric{Euclidean, Cosine} {
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			p := gaussian(50_000, 3)
			p.Values[3*30_000+2], p.Values[3*49_000] = float32(bad), float32(bad)
			_, err := connect(t.Context(), p, Options{Neighbors: 10, Metric: metric}, nil)
			if fault, ok := errors.AsType[*ValueError](err); !ok || *fault != (ValueError{30_000, 2}) {
				t.Errorf("%g under %s gives %v", bad, metric, err)
			}
		}
	}
	good := Options{Neighbors: 10, Metric: Euclidean}
	for name, c := range map[string]struct {
		points Points
		opts   Options
	}{
		"no points":      {Points{nil, 3}, good},
		"no dimensions":  {Points{}, good},
		"ragged":         {Points{make([]float32, 7), 3}, good},
		"no neighbors":   {gaussian(5, 2), Options{Metric: Cosine}},
		"unknown metric": {gaussian(5, 2), Options{Neighbors: 3, Metric: "manhattan"}},
	} {
		if _, err := connect(t.Context(), c.points, c.opts, nil); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestProgressAndCancellation(t *testing.T) {
	p, stop := gaussian(MaxExact+1, 4), errors.New("stop")
	for _, at := range []float64{0, 0.2, 0.5, 0.91, 2} {
		ctx, cancel := context.WithCancelCause(t.Context())
		var shares []float64
		_, err := connect(ctx, p, Options{Neighbors: 10, Metric: Euclidean}, func(share float64) {
			shares = append(shares, share)
			if share >= at {
				cancel(stop)
			}
		})
		cancel(nil)
		finished := shares[len(shares)-1] == 1
		if !slices.IsSorted(shares) || finished != (at > 1) || errors.Is(err, stop) == finished {
			t.Errorf("canceled at %g: %v, after %v", at, err, shares)
		}
	}
}

// Allocations bound the memory that is live. They are the same in every run, which the peak is not.
func TestBuildAllocatesWithinItsBound(t *testing.T) {
	for _, size := range []Size{{3000, 300, 5}, {MaxExact + 1, 200, 3}} {
		p := clouds(size.Points, size.Dimensions, 10, 4, 1)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := connect(t.Context(), p, Options{Neighbors: size.Neighbors, Metric: Euclidean}, nil); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		if used := int64(after.TotalAlloc-before.TotalAlloc) + 4*int64(len(p.Values)); used > size.BuildBytes() {
			t.Errorf("%+v took %d bytes, of a bound of %d", size, used, size.BuildBytes())
		}
	}
}

// A point of the shell finds all the core's cells nearer than some of the shell's that hold its neighbors.
func TestNeighborsBeyondADenseCore(t *testing.T) {
	const core, shell, aim = 16_000, 8000, 0.995
	rows := changed(gaussian(core+shell, 14), func(_, _ int, x float32) float32 { return 1e-3 * x }).rows()
	for i := range int32(shell) {
		toUnitLength(rows.Row(core + i))
	}
	err := parallel.Run(t.Context(), func(team *parallel.Team) error {
		c := newCrew(t.Context(), team, rows.Width)
		file := newInvertedFile(c, rows, sequence(core+shell))
		if recall := file.newSearch(c, rows, file.members, 11).run(1, aim, nil); recall < aim-tolerance {
			t.Errorf("recall = %.3f, want %g", recall, aim)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func connect(ctx context.Context, p Points, opts Options, progress func(float64)) (*Result, error) {
	model, err := NewModel(ctx, p, opts)
	if err != nil {
		return nil, err
	}
	return model.Connect(ctx, progress)
}
