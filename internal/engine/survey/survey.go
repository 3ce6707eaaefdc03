// Package survey tells whether a connected graph has more structure than a random one with its degrees.
package survey

import (
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/eigen"
	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// A Spectrum counts the directions in which a graph has structure.
//
// With r² the mean excess degree, it filters r·(D + r² − 1)⁻¹·A. That has an eigenvalue above 1 for each
// negative one of the Bethe Hessian, and noise has none (Saade, Krzakala and Zdeborová 2014).
type Spectrum struct {
	*eigen.Iteration
	Signals int     // the Ritz values above the edge
	edge    float64 // what noise can reach at this size
	passes  int     // that it may take to find the first signal
}

// MostSignals is the count from which there may be more than one block of vectors can show.
const MostSignals = kernel.MaxWidth - 2

// A Request steers Count.
type Request struct {
	// K, unless 0, is the number of communities whose signals are enough.
	K int
	// Passes, unless 0, bounds the wait for the first signal.
	Passes   int
	Seed     uint64
	Progress func(share float64)
}

// Count filters until it has seen the signals that were asked for, or no more are coming.
func Count(team *parallel.Team, l *level.Level, want Request) *Spectrum {
	// There is room for one signal more than k communities have. Having seen a signal,
	// it waits for another this share of the passes so far.
	columns, enough, wait := kernel.MaxWidth, MostSignals, 0.5
	if want.K > 0 {
		columns, enough, wait = kernel.WidthFor(want.K+1), min(want.K-1, enough), 1
	}
	s := start(team, l, columns, want.Seed)
	if want.Passes > 0 {
		s.passes = want.Passes
	}
	if want.Progress != nil {
		s.OnPass = func() { want.Progress(float64(s.Passes) / float64(s.Passes+4)) }
	}
	s.filter(1.5*tuning.Surprise, s.passes)
	s.await(enough, wait)
	return s
}

// Complete waits for faint signals as long as if none had shown yet. A dense spot shows at once, and may hide them.
func (s *Spectrum) Complete() { s.await(MostSignals, float64(s.passes)) }

func start(team *parallel.Team, l *level.Level, columns int, seed uint64) *Spectrum {
	nodes := float64(l.Len())
	// The largest eigenvalue of a random matrix fluctuates as n^(−2/3) (Tracy and Widom 1994).
	s := &Spectrum{Iteration: eigen.Start(team, hessian(team, l), columns, seed), edge: 1 + tuning.EdgeMargin*math.Pow(nodes, -2.0/3)}
	s.Low, s.passes = -s.edge, int(tuning.SurveyPasses*math.Log(min(max(nodes, 6), tuning.SurveyNodes)))
	return s
}

func (s *Spectrum) await(enough int, wait float64) {
	for lastNews := s.Passes; s.Signals < min(enough, len(s.Values)) && s.Passes < 2*s.passes; {
		deadline := s.passes
		if s.Signals > 0 {
			deadline = min(deadline, lastNews+max(4, int(wait*float64(lastNews))))
		}
		// A value that has left the bulk may still rise past the edge.
		next := s.Values[s.Signals]
		mayRise := next >= tuning.OutOfBulk && next+s.Residuals[s.Signals] >= s.edge
		if s.Passes >= deadline && !mayRise {
			return
		}
		before := s.Signals
		s.filter(tuning.Surprise, max(deadline-s.Passes, s.Passes/3, 3))
		if s.Signals > before {
			lastNews = s.Passes
		}
	}
}

func (s *Spectrum) filter(surprise float64, passes int) {
	s.Filter(1, surprise, passes)
	s.Signals = 0
	for _, value := range s.Values {
		if value > s.edge {
			s.Signals++
		}
	}
}

// IsFull reports whether there may be more signals than were counted.
func (s *Spectrum) IsFull() bool { return s.Signals >= MostSignals }

// IsFaint reports whether the weakest signal of k communities leaves most labels in doubt.
// Where the vectors are too few to show that one, it goes by the strongest.
func (s *Spectrum) IsFaint(k int) bool {
	if k > tuning.FewCommunities || k-1 > len(s.Values) {
		k = 2
	}
	return s.Values[k-2] < tuning.FaintSignal
}

// Shows reports whether the signals are those of k communities, and no more.
func (s *Spectrum) Shows(k int) bool {
	// Eigenvalues far below the bulk come from hubs or from two sides, and slow the signals down.
	const leastLow = -1.5
	if s.Low <= leastLow || k-1 > len(s.Values) || s.Signals == 0 && k > 2 {
		return false
	}
	noMore := k > len(s.Values) || s.Values[k-1]+s.Residuals[k-1] < 1
	return s.Values[k-2] > 1 && noMore
}

// Strengths lists the signals, in units of the edge.
func (s *Spectrum) Strengths() (strengths []float64) {
	for _, value := range s.Values[:s.Signals] {
		strengths = append(strengths, value/s.edge)
	}
	return strengths
}

// hessian is the operator whose spectrum is counted.
func hessian(team *parallel.Team, l *level.Level) *eigen.Scaled {
	l, metric := betheHessian(team, l, l.Branching())
	return eigen.NewScaled(&l.Sparse, metric).Center(trivialPart(team, l, metric))
}

// couplings returns the parts of the weighted Bethe Hessian, times r and r²: t/(1 − t²) for each entry, and the sum
// of t²/(1 − t²) for each node, where t = w/r. Any t below 1 leaves a tree without a signal.
func couplings(team *parallel.Team, l *level.Level, branching float32) (coupled *level.Level, diagonal []float32) {
	heaviest := float32(math.Sqrt(float64(branching) / 2))
	coupled, diagonal = new(*l), make([]float32, l.Len())
	coupled.Weights, coupled.Degree = huge.Make[float32](l.Entries()), make([]float32, l.Len())
	l.EachRange(team, func(_, lo, hi int) {
		for u := lo; u < hi; u++ {
			var degree, squares float64
			for at := l.Start[u]; at < l.Start[u+1]; at++ {
				weight := min(l.Weights[at], heaviest)
				coupled.Weights[at] = weight / (1 - weight*weight/branching)
				degree += float64(coupled.Weights[at])
				squares += float64(weight * coupled.Weights[at])
			}
			coupled.Degree[u], diagonal[u] = float32(degree), float32(squares)
		}
	})
	return coupled, diagonal
}

// trivialPart returns d and volume such that d·dᵀ/volume is the part of the matrix that tells of no community.
// As a rule those are the degrees. Hubs, weights and density bend that part, and then it is taken
// from a few steps toward the leading eigenvector of diag(metric)⁻¹ times the matrix.
func trivialPart(team *parallel.Team, l *level.Level, metric []float32) (d []float32, volume float64) {
	const steps = 3
	if l.Weights == nil && l.Totals.InverseDispersion < tuning.DenseInverseDispersion && slices.Max(l.Degree) <= l.Cutoff() {
		return l.Degree, l.Totals.Volume
	}
	d, x := l.Degree, eigen.Ones(l.Len())
	for range steps {
		// Keeping half of x damps the negative eigenvalues.
		var before, after float64
		for u, m := range metric {
			before += float64(m * x[u])
			after += float64(d[u])
		}
		for u, m := range metric {
			x[u] = (x[u] + d[u]/m*float32(before/after)) / 2
		}
		d = l.Times(team, x)
	}
	for u := range x {
		volume += float64(x[u]) * float64(d[u])
	}
	return d, volume
}
