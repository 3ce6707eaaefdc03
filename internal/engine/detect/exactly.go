package detect

import (
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/belief"
	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// exactly makes k communities, given those that the graph shows by itself, which it returns if k is 0.
func (d *detector) exactly(k int, natural candidate) candidate {
	isWeak := natural.regime == Noise || natural.regime == Faint
	// Below this mean degree, eigenvectors gather on a few branches.
	const treeDegree = 2.5
	var found candidate
	switch {
	case k == 0 || natural.K == k && natural.regime != General:
		return natural
	case natural.K == k:
		// The graph has just these by itself, which counts for more than the likelihood of another start.
		found = d.refineStart(natural.Partition, General, 1)
	case isWeak && k <= kernel.MaxWidth && float64(d.level.Entries()) > treeDegree*float64(d.level.Len()) && d.level.Len() > 200:
		// Just under the noise edge, the leading eigenvectors may still lean toward communities.
		d.begin("eigenvectors")
		spectrum := d.seeder.Eigenvectors(k-1, 1e-4, min(max(tuning.Budget/8/d.level.Entries(), 30), 600))
		found = candidate{Partition: d.seeder.Diffusion(spectrum, k-1, 0, k, 4)}
		if natural.regime == Noise {
			// With no signal to draw them, more sweeps would only stray from the start.
			found.Partition = d.symmetricBeliefs(found.Partition, tuning.SmoothingSweeps).Partition
		}
	case natural.K < k && (natural.regime == Faint || natural.regime == Planted && !d.affords(16*tuning.StartPasses)):
		// The surplus is cut out of the communities that there are, which keeps those apart.
		found = candidate{Partition: d.polish(natural).Partition}
		improve.DivideTo(d.team, d.level, &found.Partition, k)
	default:
		found = d.bestStart(k, natural)
	}
	found.regime, found.objective = General, natural.objective
	if isWeak {
		found.regime = natural.regime
	}
	if natural.regime != General && natural.K < k {
		found.shown, found.natural = natural.K, natural.Partition
	}
	return found
}

// bestStart makes several starts, refines each a little, and returns the likeliest.
func (d *detector) bestStart(k int, natural candidate) candidate {
	var best, cleanest candidate
	mostLikely, leastCut := math.Inf(-1), math.Inf(1)
	sizePrior := 0.0
	if natural.regime != Noise {
		sizePrior = objective.SizePrior(d.level.Outline(d.team, natural.Partition))
	}
	d.eachStart(k, natural, func(p level.Partition) {
		c := d.refineStart(p, natural.regime, sizePrior)
		likelihood := merit(c.groups, sizePrior)
		if likelihood > mostLikely || best.K == 0 {
			best, mostLikely = c, likelihood
		}
		if cut := objective.NormalizedCut(c.groups); cut < leastCut && isBalanced(c.groups) {
			cleanest, leastCut = c, cut
		}
	})
	// The block model likes compact communities, and would cut across two long ones that barely touch.
	if tuning.ClearCut*leastCut < objective.NormalizedCut(best.groups) {
		return cleanest
	}
	return best
}

// merit is the groups' log likelihood under the model that beliefs would use, less a share of their labels' cost.
// Where the edges say less than the labels cost, the full cost would favor one large community.
func merit(groups *level.Level, sizePrior float64) float64 {
	likelihood := objective.LogLikelihood
	if groups.Len() <= kernel.MaxWidth {
		likelihood = objective.MatrixLogLikelihood
	}
	return likelihood(groups) - sizePrior*objective.Cost(groups)
}

// isBalanced reports whether no group is a mere fragment of its share of the nodes.
func isBalanced(groups *level.Level) bool {
	return isSizeable(groups.Totals, slices.Min(groups.Sizes), groups.Len())
}

func isSizeable(totals *level.Totals, size int32, k int) bool {
	return float64(size)*float64(k) >= tuning.FragmentShare*float64(totals.Nodes)
}

// refineStart tells more of where a start leads than the start does. Beliefs do better than greedy moves
// on most graphs, but on a mesh or a chain they wander.
func (d *detector) refineStart(start level.Partition, regime Regime, sizePrior float64) candidate {
	p := start.Clone()
	improve.NewMover(d.team, d.level, p).Settle(2, tuning.FewMoves)
	p.Restore(start, func(int) {})
	greedy := d.candidate(p, General, "")
	if !d.affords(tuning.StartPasses) || d.edgesAreSure() || regime == Noise {
		return greedy
	}
	want := d.beliefRequest()
	want.Sweeps = tuning.StartSweeps
	believed := d.candidate(belief.Propagate(d.team, d.level, start, want).Partition, General, "")
	if merit(believed.groups, sizePrior) < merit(greedy.groups, sizePrior) {
		return greedy
	}
	return believed
}

// eachStart passes on partitions into k communities, as many as the budget allows.
func (d *detector) eachStart(k int, natural candidate, enter func(level.Partition)) {
	merged := func(p level.Partition) level.Partition {
		d.mergeTo(&p, k, 2)
		return p
	}
	if natural.K > k {
		enter(merged(natural.Clone()))
	}
	d.begin("resolution")
	fine := d.smallGroups(k)
	enter(d.byResolution(fine, k))
	if k > tuning.MostVectors {
		return
	}
	d.begin("eigenvectors")
	if fine.K > k {
		enter(d.seeder.CutGroups(fine.Partition, fine.groups, k))
	}
	// Finer cuts fall on the bottlenecks too, and merging them keeps the narrowest.
	if finer := tuning.SpareGroups * k; finer <= min(tuning.MostVectors, fine.K/2) {
		enter(merged(d.seeder.CutGroups(fine.Partition, fine.groups, finer)))
	}
	if !d.affords(tuning.StartPasses) {
		return
	}
	count := min(tuning.SpareGroups*(k+1), tuning.MostVectors)
	spectrum := d.seeder.Eigenvectors(count, 0.02, tuning.StartPasses/4)
	if k <= kernel.MaxWidth {
		enter(d.seeder.Diffusion(spectrum, k, 1, k, 4))
	}
	enter(merged(d.seeder.Diffusion(spectrum, count, 2, 4*k, 1)))
	enter(merged(d.seeder.Diffusion(spectrum, count, 2, 12*k, 1)))
}

// smallGroups returns a partition of high modularity with some times more groups than k.
func (d *detector) smallGroups(k int) candidate {
	groups := float64(min(max(tuning.ManyCommunities, 4*k), d.level.Len()/3))
	// Modularity at this resolution is the likelihood of that many groups, half of whose edges stay inside.
	resolution := objective.Resolution(groups/2, 0.5)
	p := d.multilevel(objective.Modularity(resolution, d.level.Totals.Volume)).Run(d.level)
	// At such a resolution the followers of a hub stay alone, and are no smaller a graph than before.
	improve.AbsorbSingletons(d.team, d.level, &p)
	improve.DivideTo(d.team, d.level, &p, max(k, p.K))
	return d.candidate(p, General, "")
}

// byResolution bisects for the resolution at which the small groups form k sizeable communities,
// and merges the rest into those.
func (d *detector) byResolution(fine candidate, k int) level.Partition {
	const steps = 7
	volume := d.level.Totals.Volume
	best, bestResolution := level.Singletons(fine.K), float64(k)
	low, high := math.Log(tuning.LeastContrast), math.Log(4*float64(k))
	for range steps {
		resolution := math.Exp((low + high) / 2)
		p := d.multilevel(objective.Modularity(resolution, volume)).Run(fine.groups)
		_, sizes := fine.groups.Masses(p)
		count := 0
		for _, size := range sizes {
			if isSizeable(d.level.Totals, int32(size), k) {
				count++
			}
		}
		if count < k {
			low = math.Log(resolution)
			continue
		}
		best, bestResolution, high = p, resolution, math.Log(resolution)
		if count == k {
			break
		}
	}
	goal := objective.Modularity(bestResolution, volume)
	d.merger(objective.ByPotts(goal)).To(fine.groups.Contract(d.team, best), &best, k)
	p := fine.Projected(d.team, best)
	d.multilevel(goal).Refine(d.level, &p, nil, 0)
	improve.DivideTo(d.team, d.level, &p, k)
	return p
}
