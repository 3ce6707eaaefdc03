package engine

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/survey"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// A WeightScale turns a weight into evidence: the number of unweighted edges that it stands for.
// A heavier weight never gives less, unless the weights are distances. The zero WeightScale gives every edge 1.
type WeightScale struct {
	// Weighting is LogWeights or DistanceWeights, or else empty for a power.
	Weighting Weighting
	// Knee is the weight whose evidence is Top. Below it, evidence goes as the weight to the Power.
	// Above it, evidence grows only as the logarithm. For distances, it is their mean.
	Knee, Power, Top float64
	Mean             float64 // the evidence of an average edge
}

// Evidence takes 0 for an unknown weight.
func (s WeightScale) Evidence(weight float64) float64 {
	switch {
	case s.Knee == 0:
		return 1
	case weight == 0:
		return s.Mean
	}
	return s.Top * float64(s.shape(weight))
}

// shape is the evidence in units of Top. Its floor keeps every degree positive, and its square a normal float32.
func (s *WeightScale) shape(weight float64) float32 {
	const floor = -50 // as a power of 2
	switch ratio := weight / s.Knee; {
	case s.Weighting == LogWeights:
		return float32(max(math.Log1p(weight)/math.Log1p(s.Knee), 0x1p-50))
	case s.Weighting == DistanceWeights:
		return kernel.Exp2(float32(max(-ratio/math.Ln2, floor)))
	case ratio > 1:
		return float32(1 + s.Power*(math.Log(weight)-math.Log(s.Knee)))
	case s.Power == 1:
		return float32(max(ratio, 0x1p-50))
	default:
		fraction, exponent := math.Frexp(max(ratio, math.SmallestNonzeroFloat64))
		return kernel.Exp2(max(float32(s.Power)*(float32(exponent)+kernel.Log2(float32(fraction))), floor))
	}
}

// A weighting is a graph's weights as the methods read them.
type weighting struct {
	scale    WeightScale
	evidence []float32 // beside the graph's Adj; nil makes every edge 1
	volume   float64   // its sum
	unit     float64   // the evidence for a transformed weight of 1
	once     *sync.Once
	graph    *graph.Graph // with the transformed weights, once a matrix has needed them
	name     string       // of what was done
}

// weigh transforms the weights, and scales them so that their variance equals their mean, as that of counts does.
// Tempering takes at least this power.
func weigh(team *parallel.Team, g *graph.Graph, opts Options, leastPower float64) weighting {
	w := weighting{volume: float64(len(g.Adj)), unit: 1, name: string(NoWeights), once: new(sync.Once)}
	if g.Weights == nil || opts.Weighting == NoWeights {
		if opts.Method == Regularized && opts.Weighting == AutoWeights {
			w.muteHubs(g)
		}
		return w
	}
	w.scale, w.name = WeightScale{Knee: slices.Max(g.Weights), Power: 1}, string(opts.Weighting)
	atTop := w.scale.Knee // the transformed weight whose evidence is Top
	switch opts.Weighting {
	case AutoWeights:
		w.scale.temper(team, g)
		w.scale.Power = max(w.scale.Power, leastPower)
		if w.scale.Power == 1 && w.scale.Knee == atTop {
			w.name = string(RawWeights)
		} else {
			w.name = "tempered"
		}
		atTop = math.Pow(w.scale.Knee, w.scale.Power)
	case LogWeights:
		w.scale.Weighting, atTop = LogWeights, math.Log1p(atTop)
	case DistanceWeights:
		w.scale.Weighting, w.scale.Knee, atTop = DistanceWeights, floats.Sum(g.Weights)/float64(len(g.Weights)), 1
	case RawWeights, NoWeights:
	}

	const grain = 1 << 15
	w.evidence = huge.Make[float32](len(g.Weights))
	sums, squares := make([]float64, parallel.Chunks(len(g.Weights), grain)), make([]float64, parallel.Chunks(len(g.Weights), grain))
	team.For(len(g.Weights), grain, func(_, lo, hi int) {
		var sum, square float64
		for at := lo; at < hi; at++ {
			x := w.scale.shape(g.Weights[at])
			w.evidence[at] = x
			sum += float64(x)
			square += float64(x) * float64(x)
		}
		sums[lo/grain], squares[lo/grain] = sum, square
	})
	w.scale.Top = floats.Sum(sums) / floats.Sum(squares)
	w.volume, w.unit = w.scale.Top*floats.Sum(sums), w.scale.Top/atTop
	w.scale.Mean = w.volume / float64(len(g.Weights))
	top := float32(w.scale.Top)
	team.For(len(g.Weights), grain, func(_, lo, hi int) {
		for at := lo; at < hi; at++ {
			w.evidence[at] *= top
		}
	})
	return w
}

// temper takes the heaviest weight as the Knee. It moves that below the heaviest hundredth of the weights, and
// chooses the largest Power at which a few heavy edges do not outweigh the rest. Both change smoothly with the data.
func (s *WeightScale) temper(team *parallel.Team, g *graph.Graph) {
	// Bin i counts the weights about 2^(−i/perOctave) times the heaviest.
	const shift, perOctave, bins = 48, 16, 16 * 1024
	histograms := make([][]float64, team.Size())
	team.For(len(g.Weights), 1<<15, func(worker, lo, hi int) {
		counts := histograms[worker]
		for _, weight := range g.Weights[lo:hi] {
			// Round ratios are common, and would lie on the bins' edges, where a change of unit could tip them.
			const offEdge = 1.0137035999
			bin := min(bins, int(math.Float64bits(offEdge)>>shift)-int(math.Float64bits(weight/s.Knee*offEdge)>>shift))
			if bin >= len(counts) {
				counts = append(counts, make([]float64, bin+1-len(counts))...)
			}
			counts[bin]++
		}
		histograms[worker] = counts
	})
	slices.SortFunc(histograms, func(a, b []float64) int { return len(b) - len(a) })
	counts := histograms[0]
	for _, other := range histograms[1:] {
		floats.Add(counts[:len(other)], other)
	}
	total, knee := float64(len(g.Weights)), 0
	for ; counts[knee] < tuning.OutlierShare*total; knee++ {
		counts[knee+1] += counts[knee]
	}
	if knee > 0 {
		s.Knee *= math.Float64frombits(math.Float64bits(1) - uint64(knee-1)<<shift)
	}
	// Evenness is (Σw)²/(m·Σw²): the share of the m edges that still count (Kish's effective sample size).
	// Light edges outweigh nothing, so those under the mean count as the mean.
	evenness := func(power float64) float64 {
		moments := func(floor float64) (sum, squares float64) {
			value, step := 1.0, math.Exp2(-power/perOctave)
			for _, count := range counts[knee:] {
				sum += count * max(value, floor)
				squares += count * max(value, floor) * max(value, floor)
				value *= step
			}
			return sum, squares
		}
		sum, _ := moments(0)
		sum, squares := moments(sum / total)
		return sum * sum / (total * squares)
	}
	if least := tuning.Evenness; evenness(1) < least {
		s.Power = 0.5
		for step := 0.25; step > 1e-3; step /= 2 {
			s.Power += math.Copysign(step, evenness(s.Power)-least)
		}
	}
	// The denser the graph, the less its edges say without their weights.
	nodes := float64(g.Connected())
	s.Power += (1 - s.Power) * total / (nodes * (nodes - 1))
}

// muteHubs takes the evidence from the edges of nodes that touch nearly everything in a sparse graph.
// They say nothing, but would draw every node toward the hub's own community.
func (w *weighting) muteHubs(g *graph.Graph) {
	nodes := int(g.ComponentStart[1])
	if pairs := float64(nodes) * float64(nodes); float64(g.Start[nodes]) > (1-tuning.HubReach)*pairs {
		return
	}
	w.evidence = survey.MutedWeights(&kernel.Sparse{Start: g.Start, Adj: g.Adj}, nodes, tuning.HubReach*float64(nodes))
	for _, evidence := range w.evidence {
		w.volume -= 1 - float64(evidence)
	}
}

// keepsWeights reports whether the papers' matrices take the weights as given. Only an explicit weighting changes those.
func (r *run) keepsWeights() bool {
	return r.g.Weights == nil || r.opts.Weighting == AutoWeights || r.opts.Weighting == RawWeights
}

// transformed returns the graph that the papers' matrices are made of.
func (r *run) transformed() *graph.Graph {
	if r.keepsWeights() {
		return r.g
	}
	w := &r.weights
	w.once.Do(func() {
		w.graph = new(*r.g)
		w.graph.Weights = nil
		if w.evidence != nil {
			w.graph.Weights = huge.Make[float64](len(w.evidence))
		}
		for at, evidence := range w.evidence {
			w.graph.Weights[at] = float64(evidence) / w.unit
		}
	})
	return w.graph
}

// transformedVolume is that graph's sum of weighted degrees.
func (r *run) transformedVolume() float64 {
	if r.keepsWeights() {
		return r.volume()
	}
	return r.weights.volume / r.weights.unit
}

// noteWeights says what was done to the weights.
func (r *run) noteWeights() {
	r.summary.Weighting = r.weights.name
	if r.g.Weights != nil && r.opts.Weighting == AutoWeights && !*r.opts.Refine && !r.opts.isPotts() {
		r.summary.Weighting = string(RawWeights)
	}
	if r.g.Weights == nil && !slices.Contains([]Weighting{AutoWeights, RawWeights, NoWeights}, r.opts.Weighting) {
		r.note(fmt.Sprintf("The graph has no weights, so weighting=%s changes nothing.", r.opts.Weighting))
	}
}
