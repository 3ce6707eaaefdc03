package objective

import (
	"math"

	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// A Gain says how much is gained by merging two groups that have this weight between them.
type Gain func(r, s int, weight float64) float64

// A Criterion gives the gains among the groups of one round of mergers.
// Joined says which of those each group of the first round has become part of.
type Criterion func(groups *level.Level, joined level.Partition) Gain

// ByPotts gains the objective.
func ByPotts(o Potts) Criterion {
	return func(groups *level.Level, _ level.Partition) Gain {
		return func(r, s int, weight float64) float64 { return weight - o.Penalty*o.Mass(groups, r)*o.Mass(groups, s) }
	}
}

// BySaving gains what a merger adds to Saving, with the rate between groups held fixed.
// The labels' cost counts sizePrior times.
func BySaving(sizePrior float64) Criterion {
	return func(groups *level.Level, _ level.Partition) Gain {
		between, freed := betweenRate(groups), groupCost(groups)
		term := func(inner, volume float64, size int32) float64 {
			return groupTerm(groups.Totals, between, inner, volume, size) - sizePrior*labelCost(groups, float64(size))
		}
		alone := make([]float64, groups.Len())
		for r := range alone {
			alone[r] = term(float64(groups.Inner[r]), float64(groups.Degree[r]), groups.Sizes[r])
		}
		return func(r, s int, weight float64) float64 {
			inner := float64(groups.Inner[r]) + float64(groups.Inner[s]) + 2*weight
			merged := term(inner, float64(groups.Degree[r])+float64(groups.Degree[s]), groups.Sizes[r]+groups.Sizes[s])
			return merged - alone[r] - alone[s] + freed
		}
	}
}

// ByExcessEdges gains, for two groups with significantly more weight between them than the null model expects,
// how many times more that is. Pieces of one planted community have such an excess, and whole ones never do.
func ByExcessEdges(groups *level.Level, _ level.Partition) Gain {
	significant, typical := significantExcess(groups), 0.0
	for _, volume := range groups.Degree {
		typical += float64(volume) * float64(volume) / groups.Totals.Volume
	}
	return func(r, s int, weight float64) float64 {
		expected := float64(groups.Degree[r]) * float64(groups.Degree[s]) / groups.Totals.Volume
		evidence := groups.Totals.InverseDispersion * excess(weight, expected)
		// A fragment has too few edges for any excess to be significant.
		isFragment := float64(groups.Degree[r]) <= tuning.FragmentShare*typical
		if evidence == 0 || evidence <= significant && !isFragment {
			return 0
		}
		return weight / expected
	}
}

// significantExcess is the log likelihood that chance gives no pair of groups, by Bonferroni's bound.
func significantExcess(groups *level.Level) float64 { return 2*math.Log(float64(groups.Len())) + 2 }

// HasExcessEdges reports whether some two groups have significantly more weight between them than the null model expects.
func HasExcessEdges(groups *level.Level) bool {
	significant := significantExcess(groups) / groups.Totals.InverseDispersion
	for r, volume := range groups.Degree {
		for at := groups.Start[r]; at < groups.Start[r+1]; at++ {
			expected := float64(volume) * float64(groups.Degree[groups.Adj[at]]) / groups.Totals.Volume
			if excess(float64(groups.Weights[at]), expected) > significant {
				return true
			}
		}
	}
	return false
}

// groundState is the energy per spin of the Sherrington-Kirkpatrick model: Parisi's constant,
// with the correction for a finite number of spins (Boettcher 2005).
func groundState(spins float64) float64 { return 0.7632 - tuning.FiniteSize/math.Cbrt(spins*spins) }

// ByNoise gains by how much the division between two of p's communities falls short of what noise would give.
//
// In the subgraph on both, with the volumes a and b and a cut of weight x, the contrast is 1 − x/E[x].
// The best bisection of a random graph reaches 2·groundState·Σ√dᵤ/(a + b) (Dembo, Montanari and Sen 2017, there for
// equal degrees). √dᵤ is the standard deviation of a node's weight, so in general it is √(Σw² − ΣE[w]²).
func ByNoise(team *parallel.Team, finest *level.Level, p level.Partition) Criterion {
	type moments struct{ roots, squares, degreeSquares float64 }
	first := make([]moments, p.K)
	for u, squares := range finest.SquaredWeights(team) {
		m, degree := &first[p.Labels[u]], float64(finest.Degree[u])
		m.roots += math.Sqrt(float64(squares))
		m.squares += float64(squares)
		m.degreeSquares += degree * degree
	}
	return func(groups *level.Level, joined level.Partition) Gain {
		sums := make([]moments, groups.Len())
		for i, r := range joined.Labels {
			sums[r] = moments{sums[r].roots + first[i].roots, sums[r].squares + first[i].squares, sums[r].degreeSquares + first[i].degreeSquares}
		}
		return func(r, s int, cut float64) float64 {
			var both moments
			var volumes [2]float64
			for i, group := range [2]int{r, s} {
				// Each node is taken to keep the same share of its edges in the subgraph.
				volumes[i] = float64(groups.Inner[group]) + cut
				kept := volumes[i] / float64(groups.Degree[group])
				both.roots += sums[group].roots * math.Sqrt(kept)
				both.squares += sums[group].squares * kept
				both.degreeSquares += sums[group].degreeSquares * kept * kept
			}
			volume, size := volumes[0]+volumes[1], float64(groups.Sizes[r]+groups.Sizes[s])
			// No node is its own neighbor.
			contrast := 1 - cut*(volume-both.degreeSquares/volume)/(volumes[0]*volumes[1])
			density := min(1, volume*volume/(size*(size-1)*both.squares))
			noise := 2 * groundState(size) * both.roots * math.Sqrt(1-density) / volume
			return min(max(noise, tuning.LeastContrast), tuning.SureContrast) - contrast
		}
	}
}
