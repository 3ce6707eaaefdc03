package knn

import (
	"math"
	"slices"
	"testing"
)

// split sets the last count points aside.
func split(p Points, count int) (stored, fresh Points) {
	at := len(p.Values) - count*p.Dimensions
	return Points{p.Values[:at], p.Dimensions}, Points{p.Values[at:], p.Dimensions}
}

func searchNew(t *testing.T, stored, fresh Points, metric Metric) [][]Neighbor {
	t.Helper()
	index, err := NewIndex(t.Context(), build(t, stored, 10, metric).Model)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := index.Search(t.Context(), gaussian(1, stored.Dimensions+1)); err == nil {
		t.Error("a vector of another length was accepted")
	}
	edges, err := index.Search(t.Context(), clone(fresh))
	if err != nil {
		t.Fatal(err)
	}
	return edges
}

func TestNewPointsGetThePlainWeights(t *testing.T) {
	stored, fresh := split(changed(clouds(900, 12, 4, 3, 1), func(_, _ int, x float32) float32 { return 1e25 * x }), 50)
	for _, metric := range []Metric{Euclidean, Cosine} {
		_, scales := plainGraph(stored, 10, metric)
		for q, edges := range searchNew(t, stored, fresh, metric) {
			want := plainNearest(stored, fresh.rows().Row(int32(q)), -1, 10, metric)
			for i, n := range want {
				w := max(1e-6, math.Exp(-n.distance*n.distance/(want[2].distance*scales[n.point])))
				if edges[i].Node != n.point || !(math.Abs(edges[i].Weight-w) <= 1e-3*w) {
					t.Fatalf("%s: edge %d of point %d is %+v, want {%d %g}", metric, i, q, edges[i], n.point, w)
				}
			}
		}
	}
}

func TestStoredAndZeroVectorsAsNewPoints(t *testing.T) {
	stored := gaussian(50, 3)
	edges := searchNew(t, stored, Points{append([]float32{0, 0, 0}, stored.rows().Row(7)...), 3}, Cosine)
	if len(edges[0]) != 0 || edges[1][0] != (Neighbor{Node: 7, Weight: 1}) {
		t.Errorf("edges = %v", edges)
	}
}

func TestNewPointsInALargeSet(t *testing.T) {
	for _, count := range []int{20, 400} {
		stored, fresh := split(clouds(MaxExact+2000, 16, 3, 10, 1), count)
		found := 0
		for q, edges := range searchNew(t, stored, fresh, Euclidean) {
			for _, want := range plainNearest(stored, fresh.rows().Row(int32(q)), -1, 10, Euclidean) {
				if slices.ContainsFunc(edges, func(n Neighbor) bool { return n.Node == want.point }) {
					found++
				}
			}
		}
		if recall := float64(found) / float64(10*count); recall < 0.95 {
			t.Errorf("recall for %d points is %.3f", count, recall)
		}
	}
}
