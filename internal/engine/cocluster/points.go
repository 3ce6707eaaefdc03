package cocluster

import (
	"math"

	"github.com/eigencut/eigencut/internal/engine/eigen"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/kmeans"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/survey"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// blockVectors is the most that the solver finds with one block.
const blockVectors = 13

// Metric is each row's degree plus its side's mean degree, which is that side's τ (Rohe, Qin and Yu 2016).
func Metric(t level.TwoSided) []float32 {
	metric := make([]float32, t.Len())
	for side := range 2 {
		lo, hi := t.Side(side)
		tau := float32(t.Totals.Volume / 2 / float64(hi-lo))
		for u := lo; u < hi; u++ {
			metric[u] = t.Degree[u] + tau
		}
	}
	return metric
}

// singularVectors roughly converges those of (D₁ + τ₁I)^-½·A·(D₂ + τ₂I)^-½, apart from the first.
func (s *searcher) singularVectors() survey.Singular {
	const tolerance, leastPasses, mostPasses = 3e-3, 10, 60
	operator := eigen.NewGram(&s.graph.Sparse, s.graph.Left, Metric(s.graph), s.graph.Degree, s.graph.Totals.Volume/2)
	spectrum := eigen.Solve(s.team, operator, eigen.Request{
		Count: min(blockVectors, s.graph.Left), Tolerance: tolerance, Low: -1, Seed: s.Seed,
		MaxPasses: min(max(s.budget()/8, leastPasses), mostPasses),
	})
	return survey.Singular{Values: spectrum.Values, Vectors: spectrum.Vectors, Operator: operator}
}

// points gives each node its coordinates in some singular vectors, each weighted by its singular value, and in the
// first one, which is about constant. A directed node has those of both its rows, side by side.
func (s *searcher) points(found survey.Singular, count int) kernel.View {
	t := s.graph
	count = min(count, found.Vectors.Columns)
	both := found.Operator.Across(s.team, kernel.Block{Width: found.Vectors.RowStride, Data: found.Vectors.Data})
	columns := (count + 1) * t.Len() / t.Nodes()
	points := kernel.View{Data: make([]float32, t.Nodes()*columns), Rows: t.Nodes(), Columns: columns, RowStride: columns, ColumnStride: 1}
	metric := Metric(t)
	for side := range 2 {
		lo, hi := t.Side(side)
		// Each side's vectors get the length of their singular value, and the constant one that of the largest.
		squares, factors := make([]float64, count+1), make([]float32, count+1)
		for u := lo; u < hi; u++ {
			for c, x := range both.Row(u)[:count] {
				squares[c] += float64(metric[u] * x * x)
			}
			squares[count] += float64(t.Degree[u] * t.Degree[u] / metric[u])
		}
		for c, square := range squares {
			factors[c] = float32(eigen.SingularValue(found.Values[c%count]) / math.Sqrt(square+1e-30))
		}
		s.team.For(hi-lo, 4096, func(_, from, to int) {
			for u := lo + from; u < lo+to; u++ {
				point := points.Data[u%t.Nodes()*columns+u/t.Nodes()*(count+1):][:count+1]
				copy(point, both.Row(u)[:count])
				point[count] = t.Degree[u] / metric[u]
				square := float32(1e-30)
				for c, factor := range factors {
					point[c] *= factor
					square += point[c] * point[c]
				}
				// At unit length, a row no longer tells of its degree.
				scale := 1 / float32(math.Sqrt(float64(square)))
				for c := range point {
					point[c] *= scale
				}
			}
		})
	}
	return points
}

// kMeans makes at most k groups, from the best of some tries. Attempts differ in their seeds.
func (s *searcher) kMeans(points kernel.View, k, tries, attempt int) level.Partition {
	const rounds = 20
	want := kmeans.Request{
		K: k, Mass: s.mass(), Sample: tuning.KMeansSample * min(max(k, 20), 60), Tries: tries, Rounds: rounds, Seed: s.Seed + uint64(attempt),
	}
	p := level.Partition{Labels: kmeans.Cluster(s.team, points, want), K: k}
	p.Compact()
	return p
}

// mass counts the entries of the nodes before each node.
func (s *searcher) mass() []int64 {
	t := s.graph
	if !t.Directed {
		return t.Start
	}
	mass := make([]int64, t.Left+1)
	for u := range mass {
		mass[u] = t.Start[u] + t.Start[t.Left+u] - t.Start[t.Left]
	}
	return mass
}
