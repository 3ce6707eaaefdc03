package detect

import (
	"slices"

	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// findPlanted returns the planted communities of which top, the partition of highest modularity, is a coarse view.
// Modularity joins those that are small beside the graph (Fortunato and Barthélemy 2007), and then the edges between
// its communities need not look random though those between the true ones do. It returns top if there are none.
func (d *detector) findPlanted(top candidate) candidate {
	isWorthTrying := d.affords(tuning.SmallGraphPasses) && isEven(top.groups)
	if !isWorthTrying && d.sampleIsNested(top) {
		return top
	}
	best := d.finest(top, isRandom)
	if best.K > 1 && objective.Saving(best.groups) > 0 && objective.IsFlat(best.groups) {
		best.regime, best.rule = Planted, ByLength
		return d.compareWithSpectrum(best)
	}
	// Cliques are communities even where they are too small to pay.
	if objective.InnerDensity(best.groups) > 0.5 || objective.Saving(best.groups) > 0 {
		return best
	}
	return top
}

// isRandom reports whether the edges between the groups look as if they fell at random.
func isRandom(groups *level.Level) bool {
	return objective.IsFlat(groups) && !objective.HasExcessEdges(groups)
}

// isEven is like isRandom, but allows for rates that differ a little.
func isEven(groups *level.Level) bool {
	isMild := objective.IsFlat(groups) || objective.Heterogeneity(groups) < tuning.MildHeterogeneity
	return isMild && !objective.HasExcessEdges(groups)
}

// sampleIsNested reports whether a few of the communities have parts that are bound together by many edges.
// That spares most real graphs the subdivision of them all.
func (d *detector) sampleIsNested(top candidate) bool {
	// Parts that one edge has joined are not bound, however few edges leave them.
	if objective.Heterogeneity(top.groups) < -tuning.MildHeterogeneity {
		return false
	}
	// The sample starts at the community that holds the median edge, and goes down in size.
	order := level.Singletons(top.K).Labels
	slices.SortStableFunc(order, func(a, b int32) int { return int(top.groups.Sizes[b] - top.groups.Sizes[a]) })
	sample, passed, outer := level.Partition{Labels: slices.Repeat([]int32{-1}, top.K)}, 0.0, 0.0
	for _, r := range order {
		passed += float64(top.groups.Degree[r]) / d.level.Totals.Volume
		if passed > 0.5 && (sample.K == 0 || passed < 0.5+tuning.CoreShare/4) {
			sample.Labels[r] = int32(sample.K)
			sample.K++
			outer += float64(top.groups.OuterWeight(int(r)))
		}
	}
	for r, label := range sample.Labels {
		if label < 0 {
			sample.Labels[r] = int32(sample.K)
		}
	}
	cuts := make([]float64, sample.K)
	d.level.Induce(d.team, top.Projected(d.team, sample), func(alone *parallel.Team, r int, _ []int32, community *level.Level) {
		if community.Entries() == 0 {
			return
		}
		if _, parts := subdivide(alone, community, d.Seed, 0); isSignificant(community, parts) {
			cuts[r] = community.Totals.Volume * (1 - parts.Coverage())
		}
	})
	cut := 0.0
	for _, each := range cuts {
		cut += each
	}
	// The larger communities, which the sample favors, have the most parts. Where few edges are
	// inside, as many are a larger share of those.
	return cut > 1.5*tuning.LooseCut*outer*top.groups.Coverage()
}

// finest subdivides the communities for as long as that shortens the description, and nothing speaks for keeping
// the parts together: the edges between them look random, or are few beside those that are cut already.
func (d *detector) finest(c candidate, looksRandom func(groups *level.Level) bool) candidate {
	nester, all := Nester{Seed: d.Seed}, func(int) bool { return true }
	for {
		parts := divideEach(d.team, d.level, c.Partition, all, 2, func(alone *parallel.Team, _ []int32, community *level.Level) []level.Partition {
			return nester.significantParts(alone, community)
		})[1]
		if parts.K == c.K {
			return c
		}
		d.settle(&parts)
		finer := d.shorten(d.candidate(parts, General, ByLength))
		isBetter := finer.K > c.K && objective.Saving(finer.groups) > objective.Saving(c.groups)
		isLoose := 1-finer.groups.Coverage() < (1+tuning.LooseCut)*(1-c.groups.Coverage())
		// A few more communities would as well come from a longer search, and tell of no finer structure.
		isLoose = isLoose && float64(finer.K) > tuning.LevelRatio*float64(c.K)
		if !isBetter || !isLoose && !looksRandom(finer.groups) {
			return c
		}
		c = finer
		c.objective = d.fitted(c.Partition)
	}
}

// compareWithSpectrum gives the spectrum its turn where it has shown many communities: local moves can miss weak ones.
func (d *detector) compareWithSpectrum(best candidate) candidate {
	if d.spectrum == nil || !d.spectrum.IsFull() {
		return best
	}
	d.begin("spectral")
	other, adequate := d.readSpectrum(d.spectrum, 0)
	if adequate && objective.Saving(other.groups) > objective.Saving(best.groups) {
		return other
	}
	return best
}
