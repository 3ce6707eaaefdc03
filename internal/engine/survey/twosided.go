package survey

import (
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/eigen"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// Singular is the survey of a two-sided or directed graph.
type Singular struct {
	// Signals are the singular values that stand above noise, in units of the largest that noise would give.
	Signals []float64
	// IsFull says that there may be more signals than were counted.
	IsFull bool
	// Values are the eigenvalues of Operator, and Vectors has a column for each.
	Values   []float64
	Vectors  kernel.View
	Operator *eigen.Gram
}

// CountTwoSided is like Count, under the null model for two sides. The Bethe Hessian keeps its form there,
// with the geometric mean of the sides' excess degrees for r².
func CountTwoSided(team *parallel.Team, t level.TwoSided, want Request) Singular {
	coupled, metric := betheHessian(team, t.Level, t.Branching())
	trivial, volume := trivialPart(team, coupled, metric)
	operator := eigen.NewGram(&coupled.Sparse, t.Left, metric, trivial, volume/2)

	columns, enough := kernel.MaxWidth, MostSignals
	if want.K > 0 {
		columns, enough = kernel.WidthFor(want.K+1), min(want.K-1, enough)
	}
	nodes := 2 * math.Sqrt(float64(t.Left)*float64(t.Len()-t.Left))
	edge := 1 + tuning.EdgeMargin*math.Pow(nodes, -2.0/3)
	s := &Spectrum{Iteration: eigen.Start(team, operator, columns, want.Seed), edge: 2*edge*edge - 1}
	// Each pass is two steps.
	s.Low, s.passes = -1, int(tuning.SurveyPasses*math.Log(max(nodes, 6)))/2
	if want.Passes > 0 {
		s.passes = want.Passes / 2
	}
	s.OnPass = func() { want.Progress(float64(s.Passes) / float64(s.Passes+4)) }
	s.filter(1.5*tuning.Surprise, s.passes)
	s.await(enough, 0.5)
	saturated := s.saturated(t)
	if len(saturated) > 0 {
		s.await(enough+len(saturated), 1)
		saturated = s.saturated(t)
	}

	found := Singular{Values: s.Values, Vectors: s.Smoothed(len(s.Values)), Operator: operator, IsFull: s.IsFull()}
	for _, column := range slices.Backward(saturated) {
		found.drop(column)
	}
	for _, value := range found.Values[:s.Signals-len(saturated)] {
		found.Signals = append(found.Signals, eigen.SingularValue(value)/edge)
	}
	return found
}

// saturated lists the signals that tell only of the degrees. Two hubs share at most one edge, where the null model
// expects many, and so hubs seem to avoid each other. A vector that shows this is weak, and a function of the degree.
func (s *Spectrum) saturated(t level.TwoSided) (columns []int) {
	const bins, sample = 64, 1 << 16
	hubEdges := float64(slices.Max(t.Degree[:t.Left])) * float64(slices.Max(t.Degree[t.Left:])) / (t.Totals.Volume / 2)
	if hubEdges < 1 || t.Left < 4*bins {
		return nil
	}
	vectors, stride := s.Smoothed(len(s.Values)), 1+t.Left/sample
	for c := range min(s.Signals, len(s.Values)-1) {
		if eigen.SingularValue(s.Values[c]) >= tuning.PlainSignal {
			continue
		}
		// The hubs come first. Of the other rows a sample is enough.
		var sums, weights [bins]float64
		var squares, between float64
		for u, step := 0, 1; u < t.Left; u += step {
			if u >= sample/16 {
				step = stride
			}
			x, weight := float64(vectors.Data[u*vectors.RowStride+c]), float64(step)*float64(t.Degree[u])
			bin := min(int(2*kernel.Log2(1+t.Degree[u])), bins-1)
			sums[bin] += weight * x
			weights[bin] += weight
			squares += weight * x * x
		}
		for bin, sum := range sums {
			between += sum * sum / (weights[bin] + 1e-30)
		}
		if between > tuning.DegreeShare*squares {
			columns = append(columns, c)
		}
	}
	return columns
}

// drop takes a column out.
func (s *Singular) drop(column int) {
	s.Values = slices.Delete(s.Values, column, column+1)
	for u := range s.Vectors.Rows {
		row := s.Vectors.Data[u*s.Vectors.RowStride:][:s.Vectors.Columns]
		copy(row[column:], row[column+1:])
	}
	s.Vectors.Columns--
}

// betheHessian returns the matrix and the metric of the survey's operator, for this mean excess degree.
func betheHessian(team *parallel.Team, l *level.Level, branching float64) (coupled *level.Level, metric []float32) {
	branching = max(branching, 1.001)
	diagonal, tau := l.Degree, branching-1
	if l.Weights != nil {
		l, diagonal = couplings(team, l, float32(branching))
		tau = branching
	}
	metric = make([]float32, l.Len())
	for u, sum := range diagonal {
		metric[u] = (sum + float32(tau/l.Totals.InverseDispersion)) * float32(1/math.Sqrt(branching))
	}
	return l, metric
}
