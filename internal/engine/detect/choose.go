package detect

import (
	"cmp"
	"math"

	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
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

// settle moves each node to its likeliest community, and compacts p.
func (d *detector) settle(p *level.Partition) {
	improve.NewMover(d.team, d.level, *p).Settle(2, tuning.FewMoves)
	p.Compact()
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
	d.bestModularity = max(d.bestModularity, objective.PlainModularity(found.groups))
	// Who asks for a higher resolution asks for divisions that the graph does not insist on.
	if d.Resolution <= 1 {
		found.groups = d.merger(objective.ByNoise(d.team, d.level, found.Partition)).WhileGaining(found.groups, &found.Partition, 1)
	}
	return found
}

// choose decides what the partition of highest modularity is: the answer, a coarse view of planted communities,
// or noise.
func (d *detector) choose(top candidate) candidate {
	// A few heavy weights can pay for any partition that holds them.
	if d.level.Weights != nil && !d.clustering.HasExcess() && d.survey().Signals == 0 && !d.isPlainToy(top) && !d.beatsRewiring() {
		return d.noise(BySpectrum)
	}
	if d.Resolution == 0 {
		top = d.findPlanted(d.mergeBackground(top))
	}
	switch {
	case top.regime != General:
		return top
	case top.K == 1 || !d.hasStructure(top):
		return d.faintOrNoise(top)
	case top.rule == ByModularity && !objective.IsFlat(top.groups):
		return d.coarser(top)
	}
	return top
}

// hasStructure reports whether there is evidence for a partition, trying the cheapest first.
func (d *detector) hasStructure(c candidate) bool {
	// Modularity cuts faint planted communities into parts that are all linked alike, and so does it noise.
	isUneven := !objective.IsFlat(c.groups)
	switch {
	case objective.Saving(c.groups) > 0:
		return true
	case d.clustering.HasExcess() && (isUneven || d.clustering.Observed >= tuning.TreeLikeClustering):
		return true
	case d.affordsRewiring():
		return d.beatsRewiring()
	}
	return isUneven && d.survey().Signals > 0
}

// faintOrNoise lets the spectrum decide where there is no evidence for the partition of highest modularity.
func (d *detector) faintOrNoise(top candidate) candidate {
	// One of several tiny components would be divided on less evidence than the whole graph's modularity asks for.
	if top.K == 1 && d.Share <= 2.0/3 && d.level.Len() <= tuning.TinyNodes {
		return d.noise(ByModularity)
	}
	spectrum := d.survey()
	switch {
	case spectrum.Signals == 0 && d.isPlainToy(top):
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
