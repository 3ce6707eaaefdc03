package objective

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// Planted is the block model with a rate inside each community, and one between any two.
type Planted struct {
	Inside  []float64
	Between float64
}

// FitPlanted takes twice each community's inner weight, and its volume.
func FitPlanted(inner, volume []float64) Planted {
	// Each rate gets this much weight at the common one, so that none is zero or rests on one edge.
	const priorWeight = 2
	var total, allInner, squares float64
	for r, v := range volume {
		total, allInner, squares = total+v, allInner+inner[r], squares+v*v
	}
	rates := Planted{make([]float64, len(volume)), (max(total-allInner, 0) + 1) / (total*total - squares + total)}
	common := (allInner + 1) / squares
	for r, v := range volume {
		rates.Inside[r] = max((inner[r]+priorWeight)/(v*v+priorWeight/common), (1+tuning.LeastContrast)*rates.Between)
	}
	return rates
}

// Scale multiplies every rate.
func (rates *Planted) Scale(factor float64) {
	rates.Between *= factor
	for r := range rates.Inside {
		rates.Inside[r] *= factor
	}
}

// Terms give the log odds, in bits, that a node of degree d belongs to a community to which it has the weight w:
// w·PerEdge − d·Volume·PerDegree + Prior.
type Terms struct{ PerEdge, PerDegree, Volume, Prior float32 }

// SetTerms fills in each community's terms. It returns those of a typical community, whose
// PerDegree includes its volume, and whose Prior is the largest.
func (rates Planted) SetTerms(terms []Terms, volume, size []float64, inverseDispersion, sizePrior float64) (typical Terms) {
	var total, penalty float64
	for r, inside := range rates.Inside {
		perDegree := inverseDispersion * (inside - rates.Between) / math.Ln2
		terms[r] = Terms{
			PerEdge: float32(inverseDispersion * math.Log2(inside/rates.Between)), PerDegree: float32(perDegree),
			Volume: float32(volume[r]), Prior: float32(sizePrior * math.Log2(size[r]+1)),
		}
		total += volume[r]
		penalty += perDegree * volume[r] * volume[r]
		typical.Prior = max(typical.Prior, terms[r].Prior)
	}
	typical.PerDegree = float32(penalty / total)
	return typical
}

// FitMatrix returns a rate for each pair of communities, from the k by k weights between them.
// The rates between communities are drawn toward their mean, by as much as chance explains their spread.
// Noise is the variance of a weight over its mean.
func FitMatrix(weights, volume []float64, noise float64) []float64 {
	k := len(volume)
	inner := make([]float64, k)
	for r := range k {
		inner[r] = weights[r*k+r]
	}
	simple := FitPlanted(inner, volume)
	var excess, expectedSquares float64
	for r := range k {
		for s := range r {
			expected := simple.Between * volume[r] * volume[s]
			surplus := weights[r*k+s] - expected
			excess += surplus*surplus - noise*expected
			expectedSquares += expected * expected
		}
	}
	// The shape of the gamma distribution that has the rates' relative variance.
	shape := max(1, (expectedSquares+1e-9)/max(excess, 1e-6*(expectedSquares+1e-9)))
	rates := make([]float64, k*k)
	for r := range k {
		rates[r*k+r] = simple.Inside[r]
		for s := range r {
			rate := (weights[r*k+s] + noise*shape) / (volume[r]*volume[s] + noise*shape/simple.Between)
			rate = min(rate, simple.Inside[r], simple.Inside[s])
			rates[r*k+s], rates[s*k+r] = rate, rate
		}
	}
	return rates
}

// FitSymmetric is like FitMatrix, with one rate inside every community and one between any two.
func FitSymmetric(weights, volume []float64, mostContrast float64) []float64 {
	k, total := len(volume), floats.Sum(volume)
	var inner, pairs float64
	for r, v := range volume {
		inner, pairs = inner+weights[r*k+r], pairs+v*v
	}
	// An edge stays inside with the chance contrast, and otherwise leads anywhere.
	const leastContrast = tuning.LeastContrast / 4
	share := pairs / (total * total)
	contrast := min(max((inner/total-share)/(1-share+1e-9), leastContrast), mostContrast, 1-leastContrast)
	between := (1 - contrast) / total
	rates := slices.Repeat([]float64{between}, k*k)
	for r := range k {
		rates[r*k+r] = between + contrast/(share*total)
	}
	return rates
}
