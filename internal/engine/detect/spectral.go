package detect

import (
	"slices"

	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/survey"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// fromCore tries a shortcut. The nodes of highest degree share a small part of the edges, but often enough to
// show every community. Then those are found there, and the other nodes join them in one pass.
func (d *detector) fromCore(k int) (found candidate, ok bool) {
	core := d.seeder.Core(k)
	if core == nil {
		return found, false
	}
	d.begin("core")
	inner := newDetector(d.team, core, d.Request)
	spectrum := inner.count(k, tuning.PlainPasses)
	if spectrum.Signals == 0 || spectrum.Values[0] < tuning.PlainSignal {
		return found, false
	}
	found, ok = inner.readSpectrum(spectrum, k)
	// Where some community has only a few nodes in the core, others may have none.
	if !ok || found.regime != Planted || slices.Min(found.groups.Sizes) < tuning.CoreNodes {
		return found, false
	}
	// The core's survey is short, so its count holds only where no further signal was on the way.
	if k == 0 && found.rule == BySpectrum && found.K <= tuning.FewCommunities && !spectrum.Shows(found.K) {
		return found, false
	}
	mover := improve.Extend(d.team, d.level, core, found.Partition)
	if mover.K != found.K || k == 0 && d.seeder.HidesFromCore(mover.Partition, core.Len()) {
		return found, false
	}
	d.signals = inner.signals
	return candidate{Partition: mover.Partition, regime: Planted, rule: found.rule, mover: mover}, true
}

// fromSpectrum surveys the whole graph, and takes its word where that is clear.
func (d *detector) fromSpectrum(k int) (found candidate, ok bool) {
	var spectrum *survey.Spectrum
	if 0 < k && k <= tuning.FewCommunities {
		spectrum = d.count(k, 0)
	} else {
		spectrum = d.survey()
	}
	// The survey has little power on a small graph, which can afford the test by rewiring.
	isFinal := k > 0 || !d.affordsRewiring()
	switch {
	case k == 0 && spectrum.Signals == 0:
		return d.noise(BySpectrum), isFinal
	case k == 0 && spectrum.IsFull():
		return found, false // local moves are the cheaper way to many communities
	}
	d.begin("spectral")
	found, ok = d.readSpectrum(spectrum, k)
	if ok && k == 0 && found.regime == Planted && d.affords(tuning.SmallGraphPasses) {
		// The spectrum of a small graph can miss its smallest communities.
		found = d.finest(found, isEven)
		found.regime = Planted
	}
	return found, ok && (found.regime == Planted || isFinal)
}

// readSpectrum makes the partition that would suit k planted communities, or any number if k is 0.
// It reports whether the graph looks like those, so that no other start would do better.
func (d *detector) readSpectrum(spectrum *survey.Spectrum, k int) (found candidate, adequate bool) {
	switch {
	case k == 0 && spectrum.IsFull():
		found = d.countByMerging(spectrum)
	case k == 0:
		found = d.countBySignals(spectrum)
	case k <= tuning.FewCommunities && spectrum.Shows(k):
		found = d.leading(spectrum, k)
	case k > tuning.FewCommunities && showsMany(spectrum) && tuning.SpareGroups*k <= kernel.MaxScores:
		found = d.leading(spectrum, k)
	default:
		return found, false
	}
	if found.K == 1 {
		return found, false
	}
	if found.regime == Faint {
		// Labels this doubtful leave excess edges between any groups, so those tell nothing.
		return found, true
	}
	// Planted communities are one more than their signals. Fewer are a coarse view of some other structure.
	if !isEven(found.groups) || k == 0 && found.K < spectrum.Signals {
		return found, false
	}
	// Under a given k, or after merging many groups, no community can have gone unseen.
	return found, found.rule != BySpectrum || k > 0 || !survey.AnyDivides(d.team, d.level, found.Partition, d.Seed)
}

// showsMany reports whether the spectrum could be that of many communities. Of faint ones, only some signals show.
func showsMany(spectrum *survey.Spectrum) bool {
	return spectrum.Signals >= tuning.FewCommunities-1 || spectrum.Signals >= tuning.FewCommunities/2 && spectrum.IsFaint(2)
}

// countBySignals makes one community more than the survey has signals.
func (d *detector) countBySignals(spectrum *survey.Spectrum) candidate {
	found := d.leading(spectrum, spectrum.Signals+1)
	before := spectrum.Signals
	// One community that holds most nodes is the rest of a graph in which only a dense spot has shown.
	if 3*int(slices.Max(found.Sizes())) > 2*d.level.Len() {
		spectrum.Complete()
		d.signals = spectrum.Strengths()
	}
	if spectrum.Signals > before {
		return d.leading(spectrum, spectrum.Signals+1)
	}
	return found
}

// leading makes k communities from the survey's vectors.
func (d *detector) leading(spectrum *survey.Spectrum, k int) candidate {
	var p level.Partition
	if k <= tuning.FewCommunities {
		p = d.seeder.Leading(spectrum, k)
	} else {
		p = d.seeder.Oversegment(spectrum, tuning.SpareGroups*k)
		d.mergeTo(&p, k, 2*tuning.SpareGroups)
	}
	// Greedy moves would harden the noise in faint communities.
	if spectrum.IsFaint(k) && d.doesNotPay(p) {
		return candidate{Partition: p, regime: Faint, rule: BySpectrum}
	}
	mover := improve.NewMover(d.team, d.level, p)
	mover.Settle(1, 0)
	improve.DivideTo(d.team, d.level, &p, k)
	return d.candidate(p, Planted, BySpectrum)
}

func (d *detector) doesNotPay(p level.Partition) bool {
	return objective.Saving(d.level.Outline(d.team, p)) <= 0
}

// countByMerging makes many groups from the survey's vectors, and merges them while that shortens the description.
// Where none of that pays, it merges those that have excess edges between them.
func (d *detector) countByMerging(spectrum *survey.Spectrum) candidate {
	groups := 8 * (spectrum.Signals + 1)
	if spectrum.Signals == len(spectrum.Values) {
		groups = 2 * tuning.ManyCommunities
	}
	p := d.seeder.Oversegment(spectrum, groups)
	found := d.candidate(p, Planted, ByLength)
	if spectrum.Values[spectrum.Signals/2] < tuning.PlainSignal && objective.Saving(found.groups) <= 0 {
		return d.mergeLinked(found, spectrum.IsFaint(2))
	}
	found = d.shorten(found)
	// By chance, a small community may have got no group.
	if found.K > 1 && objective.IsFlat(found.groups) && survey.AnyDivides(d.team, d.level, found.Partition, d.Seed) {
		again := d.shorten(d.candidate(d.seeder.Oversegment(spectrum, 2*groups), Planted, ByLength))
		if again.K > found.K {
			return again
		}
	}
	return found
}

// shorten merges groups while that shortens the description, and lets the nodes move in between.
func (d *detector) shorten(c candidate) candidate {
	for {
		before := c.K
		c.groups = d.merger(objective.BySaving(1)).WhileGaining(c.groups, &c.Partition, max(1, before/tuning.SpareGroups))
		if c.K == before || c.K == 1 {
			return c
		}
		improve.NewMover(d.team, d.level, c.Partition).Settle(1, 0)
		c.Compact()
		c.groups = d.level.Contract(d.team, c.Partition)
		// A few mergers move too few nodes to lead to more.
		if c.K >= before-before/16 {
			return c
		}
	}
}

// mergeLinked counts many weak communities, whose labels do not pay before they are refined.
func (d *detector) mergeLinked(c candidate, isFaint bool) candidate {
	d.merger(objective.ByExcessEdges).WhileGaining(c.groups, &c.Partition, 1)
	d.settle(&c.Partition)
	c.groups = d.merger(objective.ByExcessEdges).WhileGaining(d.level.Contract(d.team, c.Partition), &c.Partition, 1)
	c.rule = ByLinkage
	if isFaint {
		c.regime = Faint
	}
	return c
}

// mergeTo merges p's groups down to exactly k, by this factor at a time, and lets the nodes move in between.
func (d *detector) mergeTo(p *level.Partition, k, factor int) {
	for p.Compact(); p.K > k; p.Compact() {
		groups := d.level.Contract(d.team, *p)
		d.merger(objective.BySaving(objective.SizePrior(groups))).To(groups, p, max(k, p.K/factor))
		if p.K <= k || p.K == groups.Len() {
			break
		}
		improve.NewMover(d.team, d.level, *p).Settle(1, 0)
	}
	improve.DivideTo(d.team, d.level, p, k)
}
