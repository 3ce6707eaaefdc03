package survey

import (
	"math"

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
	// Values are the eigenvalues of Operator, and Vectors has a column for each.
	Values   []float64
	Vectors  kernel.View
	Operator *eigen.Gram
}

// CountTwoSided is like Count, under the null model for two sides. The Bethe Hessian keeps its form there,
// with the geometric mean of the sides' excess degrees for r². It sees at least one signal more than K communities have.
func CountTwoSided(team *parallel.Team, t level.TwoSided, want Request) Singular {
	branching := max(t.Branching(), 1.001)
	tau := float32(max((branching-1)/t.Totals.InverseDispersion, 1e-3))
	metric := make([]float32, t.Len())
	for u, squares := range t.SquaredWeights(team) {
		metric[u] = (squares + tau) * float32(1/math.Sqrt(branching))
	}
	trivial, volume := trivialPart(team, t.Level, metric)
	operator := eigen.NewGram(&t.Sparse, t.Left, metric, trivial, volume/2)

	columns, enough := kernel.MaxWidth, MostSignals
	if want.K > 0 {
		columns, enough = kernel.WidthFor(want.K+1), min(want.K, enough)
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

	found := Singular{Values: s.Values, Vectors: s.Smoothed(len(s.Values)), Operator: operator}
	for _, value := range s.Values[:s.Signals] {
		found.Signals = append(found.Signals, eigen.SingularValue(value)/edge)
	}
	return found
}
