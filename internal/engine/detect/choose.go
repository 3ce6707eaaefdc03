package detect

import (
	"cmp"
	"math"

	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// modularity is the whole graph's, at the resolution asked for, as it applies to this component.
func (d *detector) modularity() objective.Potts {
	return objective.Modularity(cmp.Or(d.Resolution, 1)*d.Share, d.level.Totals.Volume)
}

func (d *detector) multilevel(o objective.Potts) improve.Multilevel {
	return improve.Multilevel{Team: d.team, Objective: o, Seed: d.Seed}
}

func (d *detector) merger(by objective.Criterion) improve.Merger {
	return improve.Merger{Team: d.team, By: by}
}

// fromSingletons maximises modularity, and then undoes the divisions that noise would give.
func (d *detector) fromSingletons() candidate {
	d.begin("singletons")
	search := d.multilevel(d.modularity())
	d.hierarchy = search.Coarsen(improve.Hierarchy{Levels: []*level.Level{d.level}})
	d.Progress(Seeding, 0.7)
	return d.denoise(search, d.hierarchy)
}

// denoise returns a hierarchy's communities, after merging those whose division noise would give too.
// On a large graph, it leaves the moves of single nodes for later.
func (d *detector) denoise(search improve.Multilevel, h improve.Hierarchy) candidate {
	base := 1
	if d.affords(tuning.SmallGraphPasses) || len(h.Groups) == 0 {
		base = 0
	}
	p := search.Uncoarsen(h.Slice(base, len(h.Levels)))
	found := candidate{Partition: p, regime: General, rule: ByModularity, objective: search.Objective, isRough: base > 0}
	found.groups = h.Levels[base].Contract(d.team, p)
	if base > 0 {
		found.Partition = h.Groups[0].Projected(d.team, p)
	}
	d.bestModularity = max(d.bestModularity, objective.Modularity(1, d.level.Totals.Volume).Quality(found.groups))
	found.groups = d.merger(objective.ByNoise(d.team, d.level, found.Partition)).WhileGaining(found.groups, &found.Partition, 1)
	return found
}

// choose decides what the partition of highest modularity is: the answer, a coarse view of planted communities,
// or noise.
func (d *detector) choose(top candidate) candidate {
	if top.isRough && objective.IsFlat(top.groups) {
		// Nodes that are still misplaced make the edges between the groups look more random than they are.
		d.multilevel(top.objective).Refine(d.level, &top.Partition, nil, 0)
		top.groups = d.level.Contract(d.team, top.Partition)
	}
	if top.K > 1 && !objective.IsFlat(top.groups) && d.hasStructure(top) {
		return d.coarser(top)
	}
	if d.Resolution == 0 {
		best := d.finestFlat(top, func(groups *level.Level) bool {
			return objective.IsFlat(groups) && !objective.HasExcessEdges(groups)
		})
		if best.K > 1 && objective.Saving(best.groups) > 0 {
			best.regime = Planted
			return d.rival(best)
		}
		// Cliques are communities even where they are too small to pay.
		if objective.InnerDensity(best.groups) > 0.5 {
			top = best
		}
	}
	if top.K > 1 && (d.clustering.HasExcess() && d.clustering.Observed >= tuning.TreeLikeClustering || d.beatsRewiring()) {
		return top
	}
	// One of several small components would be divided on less evidence than the whole graph's modularity asks for.
	if top.K == 1 && d.Share <= 2.0/3 && d.affordsRewiring() {
		return d.noise(ByModularity)
	}
	spectrum := d.survey()
	switch {
	case spectrum.Signals == 0 && top.K > 1 && d.isPlainToy(top):
		top.rule = ByShape
		return top
	case spectrum.Signals == 0:
		return d.noise(BySpectrum)
	case d.Resolution > 0:
		return top
	}
	d.begin("spectral")
	found, adequate := d.readSpectrum(spectrum, 0)
	if adequate || top.K == 1 {
		return found
	}
	return top
}

// hasStructure reports whether there is evidence against noise, trying the cheapest first.
func (d *detector) hasStructure(c candidate) bool {
	switch {
	case d.clustering.HasExcess() || objective.Saving(c.groups) > 0:
		return true
	case d.affordsRewiring():
		return d.beatsRewiring()
	}
	return d.survey().Signals > 0
}

// rival gives the spectrum its turn where it has shown many communities: local moves can miss weak ones.
func (d *detector) rival(best candidate) candidate {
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

// lowered is modularity at a resolution that suits how cleanly these groups divide the graph. Modularity is the
// block model's likelihood at a mean of the rates inside and between (Newman 2016). For two halves that keep
// the share c of their edges those are 2c and 2(1 − c), and this takes their geometric mean.
func (d *detector) lowered(groups *level.Level) objective.Potts {
	goal := d.modularity()
	// Communities that hold most of their possible edges are whole as they are.
	if d.Resolution == 0 && objective.InnerDensity(groups) <= 0.5 {
		inside := min(max(groups.Coverage(), 0.5), 1-tuning.LeastContrast)
		goal.Penalty *= 2 * math.Sqrt(inside*(1-inside))
	}
	return goal
}

// coarser searches again at the lowered resolution, from the second contraction on.
func (d *detector) coarser(top candidate) candidate {
	search := d.multilevel(d.lowered(top.groups))
	if search.Objective == top.objective {
		return top
	}
	found := d.denoise(search, search.Coarsen(d.hierarchy.Slice(0, 3)))
	if found.K > 1 && search.Objective.Quality(found.groups) > search.Objective.Quality(top.groups) {
		return found
	}
	return top
}

// finestFlat lifts modularity's resolution limit (Fortunato and Barthélemy 2007). It subdivides the communities
// for as long as that shortens the description, and the edges between the parts still look random:
// then nothing speaks for keeping any two together.
func (d *detector) finestFlat(c candidate, looksPlanted func(groups *level.Level) bool) candidate {
	for {
		all := func(int) bool { return true }
		parts := divideEach(d.team, d.level, c.Partition, all, 1, func(alone *parallel.Team, _ []int32, community *level.Level) []level.Partition {
			own, _ := subdivide(alone, community, d.Seed, 0)
			return []level.Partition{own}
		})[0]
		if parts.K == c.K {
			return c
		}
		improve.NewMover(d.team, d.level, parts).Settle(2, tuning.FewMoves)
		parts.Compact()
		finer := d.shorten(d.candidate(parts, General, ByLength))
		isBetter := finer.K > c.K && objective.Saving(finer.groups) > objective.Saving(c.groups)
		if !isBetter || !looksPlanted(finer.groups) {
			return c
		}
		c = finer
		c.objective = d.fitted(c.Partition)
	}
}
