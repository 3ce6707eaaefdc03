package detect

import (
	"slices"

	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/survey"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// fromPrevious starts from the previous labels, and changes them only where the evidence is clear.
func (d *detector) fromPrevious() candidate {
	start := level.Partition{Labels: slices.Clone(d.Previous), K: int(slices.Max(d.Previous)) + 1}
	if start.K < max(2, d.K) && !d.Unchanged {
		return d.cold(d.K)
	}
	d.starts = append(d.starts, "previous")
	d.level.Spread(&start)
	if d.K > 0 {
		d.mergeTo(&start, d.K, 2)
	}
	warm := d.candidate(start, General, ByPrevious)
	if start.K == 1 {
		return d.noise(ByPrevious)
	}
	// Labels that explain next to nothing are those of another graph.
	if !d.Unchanged && objective.LogLikelihood(warm.groups) < tuning.LeastContrast*objective.Cost(warm.groups) {
		return d.cold(d.K)
	}
	warm.objective = d.lowered(warm.groups)
	if isEven(warm.groups) && d.Resolution == 0 && d.clustering.Observed < tuning.TreeLikeClustering {
		return d.resumeBlockModel(warm)
	}
	if d.Unchanged {
		return warm
	}
	steady := Steady{Team: d.team, Level: d.level, Objective: warm.objective, Previous: d.Previous, Seed: d.Seed, Share: d.Share}
	if d.K > 0 {
		steady.Refine(&warm.Partition, d.K)
		if steady.NeedsRival(warm.Partition) {
			return d.steadiest(warm, d.cold(d.K))
		}
		return warm
	}
	warm.Partition = steady.Run(func() (level.Partition, objective.Potts) {
		cold := d.cold(0)
		if cold.regime != General {
			return cold.Partition, d.fitted(cold.Partition)
		}
		return d.smooth(cold).Partition, cold.objective
	})
	return warm
}

// fitted is modularity at the resolution that suits p's communities as planted ones.
func (d *detector) fitted(p level.Partition) objective.Potts {
	return objective.Modularity(objective.FittedResolution(d.level.Outline(d.team, p)), d.level.Totals.Volume)
}

// resumeBlockModel keeps planted communities, unless one of them now divides, or they have become too weak to tell.
func (d *detector) resumeBlockModel(warm candidate) candidate {
	if objective.Saving(warm.groups) > 0 {
		warm.regime = Planted
		if d.Unchanged || d.K > 0 || !d.lacksCommunities(warm.Partition) {
			return warm
		}
	}
	cold := d.cold(d.K)
	if d.Unchanged || cold.K == warm.K && cold.regime != General {
		warm.regime = cold.regime
		return warm
	}
	if cold.regime == Noise || cold.regime == Faint {
		return cold
	}
	if d.K > 0 {
		return d.steadiest(warm, cold)
	}
	steady := Steady{Team: d.team, Level: d.level, Objective: warm.objective, Previous: d.Previous, Seed: d.Seed, Share: d.Share}
	rival := cold.objective
	if cold.regime == Planted {
		rival = d.fitted(cold.Partition)
	}
	warm.Partition, warm.regime = steady.Graft(steady.Moves(), cold.Partition, rival), cold.regime
	return warm
}

// lacksCommunities reports whether some community of p divides, by way of the core if there is one.
func (d *detector) lacksCommunities(p level.Partition) bool {
	core := d.seeder.Core(0)
	if core == nil {
		return survey.AnyDivides(d.team, d.level, p, d.Seed)
	}
	inCore := level.Partition{Labels: p.Labels[:core.Len()], K: p.K}
	return survey.AnyDivides(d.team, core, inCore, d.Seed) || d.seeder.HidesFromCore(p, core.Len())
}

// steadiest returns the cold answer if it gains more than its moves cost.
func (d *detector) steadiest(warm, cold candidate) candidate {
	steady := Steady{Team: d.team, Level: d.level, Objective: d.fitted(cold.Partition), Previous: d.Previous}
	if steady.worth(cold.Partition) > steady.worth(warm.Partition) {
		return cold
	}
	return warm
}
