package seed

import (
	"math"

	"github.com/eigencut/eigencut/internal/engine/eigen"
	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/kmeans"
	"github.com/eigencut/eigencut/internal/engine/level"
)

// Eigenvectors converges those of (D + τI)^-½·A·(D + τI)^-½, with the mean degree as τ (Chaudhuri, Chung and
// Tsiatas 2012), apart from the first, which tells only of the degrees.
func (s Seeder) Eigenvectors(count int, tolerance float64, passes int) eigen.Spectrum {
	l := s.Level
	metric, tau := make([]float32, l.Len()), float32(l.Totals.Volume/float64(l.Len()))
	for u, degree := range l.Degree {
		metric[u] = degree + tau
	}
	operator := eigen.NewScaled(&l.Sparse, metric).Center(l.Degree, l.Totals.Volume)
	return eigen.Solve(s.Team, operator, eigen.Request{Count: min(count, l.Len()), Tolerance: tolerance, MaxPasses: passes, Seed: s.Seed})
}

// Diffusion makes k groups from some eigenvectors, each weighted by its eigenvalue to the power of a number of
// steps of the random walk (Coifman and Lafon 2006).
func (s Seeder) Diffusion(spectrum eigen.Spectrum, columns int, steps float64, k, tries int) level.Partition {
	points := spectrum.Vectors
	points.Columns = min(columns, points.Columns)
	stretch := make([]float32, points.Columns)
	for i := range stretch {
		stretch[i] = float32(math.Pow(max(spectrum.Values[i], 0)+1e-3, steps))
	}
	return s.KMeans(points, stretch, min(k, s.Level.Len()), tries)
}

// CutGroups makes k communities of p's groups, by the eigenvectors of their contraction's normalized Laplacian.
// Those of a mesh or a chain converge in a moment, where the whole graph's would take thousands of passes.
func (s Seeder) CutGroups(p level.Partition, groups *level.Level, k int) level.Partition {
	const tolerance, mostPasses, tries, rounds = 1e-5, 2000, 8, 30
	outer, widest := make([]float32, p.K), float32(1e-12)
	for r, volume := range groups.Degree {
		for _, weight := range groups.Weights[groups.Start[r]:groups.Start[r+1]] {
			outer[r] += weight
		}
		widest = max(widest, outer[r]/volume)
	}
	// The Laplacian is negated, and scaled so that its spectrum is about 2 wide however few edges are cut.
	metric, diagonal := make([]float32, p.K), make([]float32, p.K)
	for r, volume := range groups.Degree {
		metric[r], diagonal[r] = volume*widest, -outer[r]/(volume*widest)
	}
	operator := eigen.NewScaled(&groups.Sparse, metric).AddDiagonal(diagonal)
	passes := min(mostPasses, max(100, 100*s.Level.Entries()/(groups.Entries()+1)))
	spectrum := eigen.Solve(s.Team, operator, eigen.Request{Count: k, Tolerance: tolerance, MaxPasses: passes, Seed: s.Seed})
	labels := kmeans.Cluster(s.Team, spectrum.Vectors, kmeans.Request{K: k, Sample: p.K, Tries: tries, Rounds: rounds, Seed: s.Seed})
	cut := p.Clone()
	cut.Project(level.Partition{Labels: labels, K: k})
	improve.DivideTo(s.Team, s.Level, &cut, k)
	return cut
}
