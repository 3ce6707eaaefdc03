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
	if d.Unchanged {
		// The search serves only to tell the regime, on which confidence and the notes depend.
		cold := d.cold(d.K)
		cold.Partition, cold.rule, cold.isRough, cold.mover = start, ByPrevious, false, nil
		if cold.shown >= start.K {
			cold.shown = 0
		}
		return cold
	}
	if d.K > 0 {
		d.mergeTo(&start, d.K, 2)
	}
	warm := d.candidate(start.Clone(), General, ByPrevious)
	if start.K == 1 {
		return d.noise(ByPrevious)
	}
	// Labels that explain next to nothing are those of another graph.
	if objective.LogLikelihood(warm.groups) < tuning.LeastContrast*objective.Cost(warm.groups) {
		return d.cold(d.K)
	}
	warm.objective = d.lowered(warm.groups)
	isBlockModel := d.Resolution == 0 && d.clustering.Observed < tuning.TreeLikeClustering && isEven(warm.groups)
	pays := objective.Saving(warm.groups) > 0
	if isBlockModel && pays && (d.K > 0 || !d.lacksCommunities(start)) {
		warm.regime = Planted
		return warm
	}
	steady := d.steady(warm.objective)
	if d.K > 0 {
		steady.Refine(&warm.Partition, d.K)
	} else {
		warm.Partition = steady.Moves()
	}
	// Only a cold search tells faint communities from noise, and finds a new one inside an old one.
	if isBlockModel || steady.NeedsRival(warm.Partition) {
		return d.reconcile(warm, start, d.cold(d.K))
	}
	return warm
}

// reconcile takes from a cold answer what it does clearly better than the warm one, which began as start.
func (d *detector) reconcile(warm candidate, start level.Partition, cold candidate) candidate {
	isWeak := cold.regime == Noise || cold.regime == Faint
	switch {
	case isWeak && cold.K == start.K, cold.regime == Faint && cold.K < start.K && start.K <= 2*cold.K:
		// Greedy moves have only fitted the noise. The count of faint communities is rough, and errs low.
		warm.Partition, warm.regime, warm.shown = start, cold.regime, cold.shown
		return warm
	case cold.regime == Faint && d.modularityOf(start) > d.modularityOf(cold.Partition):
		// A graph at the edge of the faint regime would otherwise cross it back and forth.
		return warm
	case isWeak:
		return cold
	}
	goal := cold.objective
	if cold.regime == Planted || d.K > 0 {
		goal = d.fitted(cold.Partition)
	}
	steady := d.steady(goal)
	switch {
	case d.K == 0:
		warm.Partition = steady.Graft(warm.Partition, cold.Partition)
		if warm.K == cold.K {
			warm.regime = cold.regime
		}
	case steady.Prefers(cold.Partition, warm.Partition, 1):
		return cold
	}
	return warm
}

func (d *detector) steady(goal objective.Potts) Steady {
	return Steady{Team: d.team, Level: d.level, Objective: goal, Previous: d.Previous, Seed: d.Seed, Share: d.Share}
}

func (d *detector) modularityOf(p level.Partition) float64 {
	return d.modularity().Quality(d.level.Outline(d.team, p))
}

// fitted is modularity at the resolution that suits p's communities as planted ones.
func (d *detector) fitted(p level.Partition) objective.Potts {
	return objective.Modularity(objective.FittedResolution(d.level.Outline(d.team, p)), d.level.Totals.Volume)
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
