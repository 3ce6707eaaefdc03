package knn

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/huge"
)

// clouds are Gaussian groups that each span latent dimensions, with some noise in all of them.
// With skew above 1, the groups differ in size and in spread.
func clouds(n, dimensions, groups, latent int, skew float64) Points {
	rng := rand.New(rand.NewPCG(uint64(n), uint64(dimensions)))
	bases := gaussian(groups*(latent+1), dimensions).rows()
	p := gaussian(n, dimensions)
	for i := range int32(n) {
		group := int(math.Pow(rng.Float64(), skew) * float64(groups))
		spread := float32(math.Pow(skew, float64(group%5-2)))
		row, center := p.rows().Row(i), bases.Row(int32(group*(latent+1)+latent))
		for j := range row {
			row[j] = 0.3*spread*row[j] + 0.6*center[j]
		}
		for l := range latent {
			z := 0.4 * spread * float32(rng.NormFloat64())
			for j, b := range bases.Row(int32(group*(latent+1) + l)) {
				row[j] += z * b
			}
		}
	}
	return p
}

func gaussian(n, dimensions int) Points {
	rng := rand.New(rand.NewPCG(uint64(dimensions), uint64(n)))
	p := Points{huge.Make[float32](n * dimensions), dimensions}
	for i := range p.Values {
		p.Values[i] = float32(rng.NormFloat64())
	}
	return p
}

// changed applies change to each value.
func changed(p Points, change func(point, dimension int, x float32) float32) Points {
	p = clone(p)
	for i, x := range p.Values {
		p.Values[i] = change(i/p.Dimensions, i%p.Dimensions, x)
	}
	return p
}

func clone(p Points) Points { return Points{slices.Clone(p.Values), p.Dimensions} }

func plainDistance(a, b []float32, metric Metric) float64 {
	var sum, dot, aa, bb float64
	for j := range a {
		x, y := float64(a[j]), float64(b[j])
		sum, dot, aa, bb = sum+(x-y)*(x-y), dot+x*y, aa+x*x, bb+y*y
	}
	if metric == Cosine {
		sum = max(0, 2-2*dot/math.Sqrt(aa*bb))
	}
	return math.Sqrt(sum)
}

type plainNeighbor struct {
	point    int32
	distance float64
}

// plainNearest compares a query with every point but skip.
func plainNearest(p Points, query []float32, skip int32, k int, metric Metric) (best []plainNeighbor) {
	for v := range int32(p.Len()) {
		d := plainDistance(query, p.rows().Row(v), metric)
		if v != skip && (len(best) < k || d < best[k-1].distance) {
			best = append(best, plainNeighbor{v, d})
			slices.SortStableFunc(best, func(a, b plainNeighbor) int { return cmp.Compare(a.distance, b.distance) })
			best = best[:min(k, len(best))]
		}
	}
	return best
}

// graphRecallOf is the share of the true neighbors of some points to which the graph joins them. Ties count alike.
func graphRecallOf(g *graph.Graph, p Points, k int, metric Metric) float64 {
	const samples = 150
	rng, found := rand.New(rand.NewPCG(1, 2)), 0
	for range samples {
		row := rng.IntN(p.Len())
		point := p.rows().Row(g.Node[row])
		radius, within := plainNearest(p, point, g.Node[row], k, metric)[k-1].distance, 0
		for _, v := range g.Neighbors(row) {
			if plainDistance(point, p.rows().Row(g.Node[v]), metric) <= radius {
				within++
			}
		}
		found += min(within, k)
	}
	return float64(found) / float64(samples*k)
}
