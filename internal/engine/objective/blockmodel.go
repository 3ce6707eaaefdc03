package objective

import (
	"math"

	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// In the degree-corrected block model (Karrer and Newman 2011), nodes u and v of communities r and s share a
// Poisson weight of mean dᵤ·dᵥ·ωᵣₛ. The null model has one rate ω = 1/Volume. All figures here are in nats.

// poisson is the log likelihood of a weight under one mean, less that under another.
func poisson(weight, mean, otherMean float64) float64 {
	if mean <= 0 || otherMean <= 0 {
		return otherMean - mean
	}
	return weight*math.Log(mean/otherMean) - mean + otherMean
}

// excess is the log likelihood that a rate of its own gains for a weight above its expected value.
func excess(weight, expected float64) float64 {
	if weight <= expected {
		return 0
	}
	return poisson(weight, weight, expected)
}

// betweenRate is the likeliest rate between any two groups. One more edge keeps it positive.
func betweenRate(groups *level.Level) float64 {
	total := groups.Totals.Volume
	cut, pairs := total, total*total
	for r, volume := range groups.Degree {
		cut -= float64(groups.Inner[r])
		pairs -= float64(volume) * float64(volume)
	}
	return (max(cut, 0) + 1) / (max(pairs, 0) + total)
}

// LogLikelihood is what the groups add to the null model, with a rate inside each and one between any two.
// Groups that are sparser inside than outside add nothing.
func LogLikelihood(groups *level.Level) float64 {
	total, between := groups.Totals.Volume, betweenRate(groups)
	if between*total >= 1 {
		return 0
	}
	sum := groups.Totals.InverseDispersion * poisson(total, between*total*total, total) / 2
	for r, volume := range groups.Degree {
		sum += groupTerm(groups.Totals, between, float64(groups.Inner[r]), float64(volume), groups.Sizes[r])
	}
	return sum
}

// groupTerm is what a group's own rate adds to the log likelihood.
func groupTerm(t *level.Totals, between, inner, volume float64, size int32) float64 {
	// One edge makes no community, however heavy it is.
	if size <= 2 {
		return 0
	}
	return t.InverseDispersion*excess(inner, between*volume*volume)/2 + saturation(t, inner, volume, size)
}

// saturation is what a dense group gains because two nodes share at most one edge, which Poisson counts overlook.
// For m edges among N pairs, Bernoulli's log likelihood exceeds Poisson's by m + (N − m)·ln(1 − m/N).
// It fades in from a density of one half: in sparser groups, uneven degrees matter more.
func saturation(t *level.Totals, inner, volume float64, size int32) float64 {
	pairs, edgesPerWeight := float64(size)*float64(size-1)/2, float64(t.Entries)/t.Volume/2
	density := inner * edgesPerWeight / pairs
	if pairs < 2 || density <= 0.5 {
		return 0
	}
	surplus := min(pairs, max(0, (inner-volume*volume/t.Volume)*edgesPerWeight))
	return min(1, 2*density-1) * (surplus + (pairs-surplus)*math.Log(1-surplus/pairs+1e-9)) / t.InverseDispersion
}

// MatrixLogLikelihood is like LogLikelihood, with the rates that FitMatrix gives each pair of a few groups.
func MatrixLogLikelihood(groups *level.Level) float64 {
	k := groups.Len()
	weights, volume := make([]float64, k*k), make([]float64, k)
	for r := range k {
		weights[r*k+r], volume[r] = float64(groups.Inner[r]), float64(groups.Degree[r])
		for at := groups.Start[r]; at < groups.Start[r+1]; at++ {
			weights[r*k+int(groups.Adj[at])] = float64(groups.Weights[at])
		}
	}
	sum := 0.0
	for i, rate := range FitMatrix(weights, volume, 1) {
		pairs := volume[i/k] * volume[i%k]
		sum += groups.Totals.InverseDispersion * poisson(weights[i], rate*pairs, pairs/groups.Totals.Volume) / 2
	}
	for r, size := range groups.Sizes {
		sum += saturation(groups.Totals, weights[r*k+r], volume[r], size)
	}
	return sum
}

// labelCost is what the labels of a group of this size take to write down: −size·ln(size/nodes).
func labelCost(groups *level.Level, size float64) float64 {
	if size <= 0 {
		return 0
	}
	return -size * math.Log(size/float64(groups.Totals.Nodes))
}

// Entropy is what all the labels take to write down.
func Entropy(groups *level.Level) (nats float64) {
	for _, size := range groups.Sizes {
		nats += labelCost(groups, float64(size))
	}
	return nats
}

// groupCost is what one more group's rate and size take to write down (Rissanen 1978).
func groupCost(groups *level.Level) float64 {
	t := groups.Totals
	return math.Log(float64(t.Entries)/2)/2 + math.Log(float64(t.Nodes)/float64(groups.Len()))
}

// Cost is the description length of the partition.
func Cost(groups *level.Level) float64 {
	return Entropy(groups) + float64(groups.Len()-1)*groupCost(groups)
}

// Saving is how much shorter the groups make the graph's description (Peixoto 2013).
// Where it is positive, they pay for their labels.
func Saving(groups *level.Level) float64 { return LogLikelihood(groups) - Cost(groups) }

// GroupSavings returns what each group's own rate adds to the log likelihood, less what its labels cost.
func GroupSavings(groups *level.Level) []float64 {
	savings, between := make([]float64, groups.Len()), betweenRate(groups)
	for r, size := range groups.Sizes {
		savings[r] = groupTerm(groups.Totals, between, float64(groups.Inner[r]), float64(groups.Degree[r]), size) - labelCost(groups, float64(size))
	}
	return savings
}

// SizePrior is the weight, up to 1, that the communities' sizes get where labels are hard. Where the edges say
// less than the labels cost, the full weight would gather every node in the largest community.
func SizePrior(groups *level.Level) float64 {
	return min(1, max(0, LogLikelihood(groups)/(2*Entropy(groups)+1e-9)))
}

// Heterogeneity estimates the relative variance of the rates between groups, which is 0 in a planted partition.
// It rests on the factorial moment of a Poisson weight x of mean μ: E[x·(x − 1)] = μ².
func Heterogeneity(groups *level.Level) float64 {
	between, dispersion := betweenRate(groups), 1/groups.Totals.InverseDispersion
	var moments, cut float64
	for r, volume := range groups.Degree {
		for at := groups.Start[r]; at < groups.Start[r+1]; at++ {
			weight := float64(groups.Weights[at])
			moments += weight * (weight - dispersion) / (between * float64(volume) * float64(groups.Degree[groups.Adj[at]]))
			cut += weight
		}
	}
	return moments/(cut+1e-9) - 1
}

// IsFlat reports whether the edges between the groups look as if they fell at random,
// so that the groups form no coarser structure.
func IsFlat(groups *level.Level) bool {
	// Each linked pair adds a variance of 2 to the sum of the moments, and counts twice.
	cut := groups.Totals.Volume * (1 - groups.Coverage()) * groups.Totals.InverseDispersion
	deviation := 2 * math.Sqrt(float64(groups.Entries())) / max(cut, 1e-9)
	return Heterogeneity(groups) < tuning.FlatHeterogeneity+2*deviation
}

// Resolution is that at which modularity equals the likelihood under one rate inside and one between, in units of
// the null model's: (ωᵢₙ − ωₒᵤₜ)/(ln ωᵢₙ − ln ωₒᵤₜ) (Newman 2016).
func Resolution(inside, between float64) float64 {
	if inside <= between {
		return 1
	}
	return (inside - between) / math.Log(inside/between)
}

// InnerDensity is the share of the pairs inside the groups that are edges, taking each edge to have the mean weight.
func InnerDensity(groups *level.Level) float64 {
	pairs := 0.0
	for _, size := range groups.Sizes {
		pairs += float64(size) * float64(size-1)
	}
	return groups.Coverage() * float64(groups.Totals.Entries) / max(pairs, 1)
}

// FittedResolution is Resolution at the groups' own rates.
func FittedResolution(groups *level.Level) float64 {
	total, squares := groups.Totals.Volume, 0.0
	for _, volume := range groups.Degree {
		squares += float64(volume) * float64(volume)
	}
	return Resolution(groups.Coverage()*total*total/squares, betweenRate(groups)*total)
}
