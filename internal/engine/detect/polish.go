package detect

import (
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/belief"
	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// Whole puts every node in one community.
func Whole(nodes int) belief.Posterior {
	return belief.Posterior{Partition: level.Whole(nodes), Confidence: slices.Repeat([]float32{1}, nodes), Converged: true}
}

// polish gives a candidate its final labels and their confidence, in the way that suits its regime.
func (d *detector) polish(c candidate) belief.Posterior {
	if c.K == 1 {
		return Whole(d.level.Len())
	}
	d.Progress(Polishing, 0)
	var found belief.Posterior
	switch {
	case d.Unchanged && c.shown == 0 && (c.regime == Faint || c.regime == Planted):
		want := d.beliefRequest()
		want.Faint, want.Incumbent, want.Fixed = c.regime == Faint, c.Labels, true
		return belief.Propagate(d.team, d.level, c.Partition, want)
	case d.Unchanged && c.regime == Faint:
		return guess(c.Partition)
	case c.regime == Faint:
		return d.softBeliefs(c)
	case c.regime == Noise:
		found = guess(c.Partition)
	case c.regime == Planted && !d.edgesAreSure():
		found = d.beliefs(c)
	case c.rule == ByPrevious:
		found.Partition = c.Partition
	default:
		found = d.smooth(c)
		// Here the beliefs are too sure, and take some sweeps more than it is worth to converge.
		found.Confidence = nil
	}
	doubt := func(u int) {
		// A node that had to move has less belief in its new community than it had in the old.
		if found.Confidence != nil {
			found.Confidence[u] = min(found.Confidence[u], 1-found.Confidence[u])
		}
	}
	switch {
	case d.Unchanged:
	case d.K == 0:
		improve.Connect(d.team, d.level, &found.Partition, doubt)
	default:
		improve.Attach(d.team, d.level, found.Partition, doubt)
	}
	if found.Confidence == nil {
		found.Confidence, found.Converged = d.stability(c, found.Partition), true
		shareAmongParts(found, c.natural)
	}
	return found
}

// shareAmongParts lowers the confidence of nodes that could as well be in any part of their natural community.
func shareAmongParts(found belief.Posterior, natural level.Partition) {
	parts, wholes := found.Sizes(), natural.Sizes()
	for u, whole := range natural.Labels {
		found.Confidence[u] *= min(1, float32(parts[found.Labels[u]])/float32(wholes[whole]))
	}
}

// beliefRequest asks more of a small graph, where sweeps cost little.
func (d *detector) beliefRequest() belief.Request {
	smallness := min(1, max(0.05, 1024*float64(d.level.Entries())/tuning.Budget))
	return belief.Request{
		Sweeps: int(tuning.BeliefSweeps / math.Sqrt(math.Sqrt(smallness))), Tolerance: tuning.BeliefTolerance * smallness,
		KeepAll: d.K > 0, Progress: func(share float64) { d.Progress(Polishing, share) },
	}
}

// beliefs settles the nodes by greedy moves, and propagates beliefs among those that stay in doubt.
func (d *detector) beliefs(c candidate) belief.Posterior {
	mover, start := c.mover, c.Clone()
	if mover == nil {
		mover = improve.NewMover(d.team, d.level, c.Partition)
	}
	mover.Settle(4, 2*tuning.FewMoves)
	if d.K > 0 {
		mover.Restore(start, func(u int) { mover.Lead[u] = 0 })
	}
	mover.Compact()
	want := d.beliefRequest()
	want.Lead = mover.Lead
	if c.rule == ByPrevious && mover.K == start.K {
		want.Incumbent = start.Labels
	}
	return belief.Propagate(d.team, d.level, mover.Partition, want)
}

// smooth serves where the block model holds only roughly. A few sweeps of beliefs draw the borders better than
// modularity does.
func (d *detector) smooth(c candidate) belief.Posterior {
	want := d.beliefRequest()
	want.Sweeps = tuning.SmoothingSweeps
	if c.isRough {
		want.Sweeps--
		// Only the nodes near a border take part: those whose lead is within the deviation of their weight.
		want.Lead = d.multilevel(c.objective).Refine(d.level, &c.Partition, nil, 0)
		if c.groups.Coverage() > 1-tuning.LeastContrast {
			return belief.Posterior{Partition: c.Partition} // there are next to no borders
		}
		border := float32(tuning.SettledLead / tuning.BorderLead)
		for u, weight := range want.Lead {
			want.Lead[u] = weight * border / float32(math.Sqrt(float64(d.level.Degree[u])))
		}
	}
	if c.K == 1 || d.edgesAreSure() {
		return belief.Posterior{Partition: c.Partition}
	}
	found := belief.Propagate(d.team, d.level, c.Partition, want)
	if c.isRough {
		return found
	}
	// Among a few dozen nodes, or along a chain, beliefs can swing whole communities to and fro.
	before, after := d.level.Contract(d.team, c.Partition), d.level.Contract(d.team, found.Partition)
	if sizePrior := objective.SizePrior(before); merit(after, sizePrior) < merit(before, sizePrior) {
		return belief.Posterior{Partition: c.Partition}
	}
	return found
}

// edgesAreSure reports whether single edges say more than the couplings of belief propagation can hold.
func (d *detector) edgesAreSure() bool {
	return d.level.Totals.InverseDispersion >= tuning.SureInverseDispersion || d.isTinyAndDense()
}

// isTinyAndDense reports whether the graph has too few nodes for a sparse graph's statistics to hold even roughly.
func (d *detector) isTinyAndDense() bool {
	return d.level.Len() <= tuning.TinyNodes && d.level.Totals.InverseDispersion >= tuning.DenseInverseDispersion
}

// softBeliefs propagates beliefs from a start that is wrong about as often as it is right.
func (d *detector) softBeliefs(c candidate) belief.Posterior {
	d.spectrum = nil // the beliefs need its memory
	want := d.beliefRequest()
	if c.shown > 0 && c.K > kernel.MaxWidth {
		return guess(c.Partition)
	}
	if c.shown > 0 {
		return d.symmetricBeliefs(c.Partition, want.Sweeps)
	}
	want.Faint = true
	if c.rule == ByPrevious {
		want.Incumbent = c.Labels
	}
	found := belief.Propagate(d.team, d.level, c.Partition, want)
	if !found.Converged && found.K == c.K && c.K <= kernel.MaxWidth && hasStrayed(c.Partition, found.Partition) {
		return d.symmetricBeliefs(c.Partition, tuning.SmoothingSweeps)
	}
	if c.rule != ByLinkage || d.K > 0 {
		return found
	}
	// Beliefs can bring out the excess edges between pieces that were left apart.
	before := found.K
	d.merger(objective.ByExcessEdges).WhileGaining(d.level.Contract(d.team, found.Partition), &found.Partition, 2)
	if found.K < before {
		return belief.Propagate(d.team, d.level, found.Partition, want)
	}
	return found
}

// symmetricBeliefs serves at the edge of detection, where rates that are learned would follow the noise.
func (d *detector) symmetricBeliefs(start level.Partition, sweeps int) belief.Posterior {
	want := d.beliefRequest()
	want.Sweeps, want.Faint, want.Symmetric, want.KeepAll = sweeps, true, true, true
	// Beliefs that have faded to even odds know less than the start did.
	want.Incumbent = start.Labels
	return belief.Propagate(d.team, d.level, start, want)
}

// hasStrayed reports whether p agrees with its start hardly more than chance would make it.
func hasStrayed(start, p level.Partition) bool {
	same := 0
	for u, label := range p.Labels {
		if label == start.Labels[u] {
			same++
		}
	}
	chance := 1 / float64(p.K)
	return float64(same)/float64(len(p.Labels)) < chance+tuning.FragmentShare*(1-chance)
}

// guess trusts each label no more than its share of the nodes.
func guess(p level.Partition) belief.Posterior {
	found := belief.Posterior{Partition: p, Confidence: make([]float32, len(p.Labels)), Converged: true}
	sizes := p.Sizes()
	for u, label := range p.Labels {
		found.Confidence[u] = float32(sizes[label]) / float32(len(p.Labels))
	}
	return found
}

// Improve polishes a start that another method made, and that uses all its labels.
func Improve(team *parallel.Team, l *level.Level, start level.Partition, want Request) belief.Posterior {
	want.K = start.K
	d, c := newDetector(team, l, want), candidate{Partition: start}
	if start.K == 1 {
		return Whole(l.Len())
	}
	// Where the start does not pay, the survey tells how many of its communities are more than noise.
	if start.K <= kernel.MaxWidth && d.doesNotPay(start) && !d.affordsRewiring() {
		if shown := d.survey().Signals + 1; shown < start.K {
			c.shown = shown
		}
		return d.softBeliefs(c)
	}
	return d.beliefs(c)
}
