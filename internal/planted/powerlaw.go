package planted

import "math"

// Below this exponent the square of the largest d can overflow.
const minExponent = 1.1

// fitPowerLaw gives the nodes the quantiles of a Pareto law, lowers the largest to the highest
// cut-off at which no probability passes 1, and scales them to mean 1.
func (p *Plan) fitPowerLaw(m *Model) error {
	if !(m.D.PowerLaw >= minExponent) || math.IsInf(m.D.PowerLaw, 0) {
		return refuse("power_law is %g: give an exponent of %g or more, usually between 2 and 3", m.D.PowerLaw, minExponent)
	}
	law := paretoLevels(p.Nodes, m.D.PowerLaw)
	fits := func(ceiling float64) bool {
		p.cutOff(law, ceiling)
		p.setRates(m)
		return p.Cutoff.D*p.Cutoff.D*max(p.P, p.Q) <= 1
	}
	low, high := law[len(law)-1].D, law[0].D
	if fits(high) {
		return nil
	}
	for high > low*(1+rounding) {
		if middle := math.Sqrt(low * high); fits(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	fits(low)
	return nil
}

// paretoLevels lets nodes whose ranks are within 1% share a value, so that a plan's size is logarithmic.
func paretoLevels(nodes int, exponent float64) []Level {
	var levels []Level
	for rank := 0; rank < nodes; {
		count := min(rank/100+1, nodes-rank)
		share := (float64(rank) + float64(count)/2) / float64(nodes)
		levels = append(levels, Level{math.Pow(share, -1/(exponent-1)), count})
		rank += count
	}
	return levels
}

func (p *Plan) cutOff(law []Level, ceiling float64) {
	p.Levels, p.Cutoff = p.Levels[:0], &Cutoff{}
	mean := 0.0
	for _, level := range law {
		if level.D > ceiling {
			level.D = ceiling
			p.Cutoff.Nodes += level.Count
		}
		p.Levels = append(p.Levels, level)
		mean += level.D * float64(level.Count) / float64(p.Nodes)
	}
	for i := range p.Levels {
		p.Levels[i].D /= mean
	}
	p.Cutoff.D = p.Levels[0].D
}
