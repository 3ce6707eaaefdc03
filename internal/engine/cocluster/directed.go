package cocluster

import (
	"github.com/eigencut/eigencut/internal/engine/detect"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/survey"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// Directed groups the nodes by whom they send to and receive from. Edges is the same graph without directions.
// If the number of groups was chosen, it also returns the nats by which they shorten the graph's description.
func Directed(team *parallel.Team, arcs level.TwoSided, edges *level.Level, want detect.Request) (answer detect.Answer, saving float64) {
	reciprocity := 2 * (1 - float64(edges.Entries())/float64(arcs.Entries()))
	s := &searcher{
		Request: want, team: team, graph: arcs, edges: edges,
		reciprocity: reciprocity, hasRoles: hasRoles(arcs, edges), countsDirections: want.K > 0,
		// An arc that is answered says no more than the answer did.
		evidence: arcs.Totals.InverseDispersion / (1 + reciprocity),
	}
	answer = s.run()
	if want.K == 0 && answer.K > 1 {
		saving = s.estimate(answer.Partition, s.rowLabels(answer.Partition)).saving()
	}
	return answer, saving
}

func (s *searcher) searchDirected() candidate {
	spectrum := s.survey(0)
	signals := len(spectrum.Signals)
	switch {
	case signals == 0:
		return s.withoutSignals(spectrum)
	case s.K > 0 && signals >= s.K:
		return s.bestMixture(s.K)
	}
	found := s.plantedFlows(spectrum)
	if s.K > signals+1 && found.regime == detect.Faint && s.isSmall() {
		return s.bestMixture(s.K)
	}
	return found
}

// withoutSignals tries what the survey cannot see: the groups of a small graph, and senders beside receivers.
func (s *searcher) withoutSignals(spectrum survey.Singular) candidate {
	if s.isSmall() {
		if found := s.byMerging(s.singularVectors(), blockVectors); found.K > 1 && s.pays(found.Partition) {
			return found
		}
	}
	if s.K > 0 {
		halves := spectral(newLabeling(level.Whole(s.graph.Nodes())), detect.Noise, detect.BySpectrum)
		if s.divideByDirection(&halves); halves.K > 1 {
			return halves
		}
	}
	return s.noise(spectrum)
}

// plantedFlows counts the groups by merging. There are more groups than signals, and there may be many more:
// two groups can send alike and differ only in what they receive.
func (s *searcher) plantedFlows(spectrum survey.Singular) candidate {
	signals := len(spectrum.Signals)
	var found candidate
	if s.K == signals+1 {
		found = s.leading(spectrum, s.K)
	} else {
		found = s.byMerging(spectrum, signals)
	}
	// In a sparse graph, groups that fit only its noise can be too different for any two to merge.
	if s.K == 0 && found.K > signals+1 && found.regime == detect.Planted {
		if fewest := s.leading(spectrum, signals+1); s.fit(fewest.Partition).saving() > s.fit(found.Partition).saving() {
			found = fewest
		}
	}
	if found.regime == detect.Planted && !s.pays(found.Partition) {
		found.regime = detect.Faint
	}
	return found
}

// byMerging makes many groups from some vectors, and merges them down to k, or while that shortens the description.
func (s *searcher) byMerging(spectrum survey.Singular, vectors int) candidate {
	least := s.K
	if least == 0 {
		least = len(s.signals) + 1
	}
	groups := 2 * tuning.SpareGroups * max(least, 2)
	if spectrum.IsFull {
		groups = max(groups, tuning.ManyCommunities)
	}
	groups = max(min(groups, 2*MaxGroups, s.graph.Nodes()/2), least)
	p := s.kMeans(s.points(spectrum, vectors), min(groups, s.graph.Nodes()), 1, 0)
	found := spectral(s.shorten(p, least, func(*flows) float64 { return 1 }), detect.Planted, detect.ByLength)
	if s.K > 0 || found.K < 2*least && !spectrum.IsFull {
		return found
	}
	// The shortest description of a real graph has its finest significant groups, and coarser ones serve better.
	finest := found.K
	found.labeling = s.shorten(found.Partition, 2, func(f *flows) float64 { return max(1, tuning.CoarseYield*f.yield()) })
	if found.K < finest {
		found.regime = detect.General
	}
	return found
}

// shorten merges groups while that shortens the description, at a price of the labels that may depend on the flows,
// and more than least are left. It lets the nodes move in between. With k given, it goes on to least in any case.
func (s *searcher) shorten(p level.Partition, least int, price func(*flows) float64) *labeling {
	for {
		l := s.settle(newLabeling(p), 2)
		l.Compact()
		p = l.Partition
		f := s.fit(p)
		s.merge(&p, f, price(f), max(least, p.K/2), s.K > 0 || p.K > MaxGroups)
		if p.K == l.K {
			return l
		}
	}
}

// divideByDirection sets each group's senders apart from its receivers, where that shortens the description.
// The first and the last layer of a hierarchy differ in nothing else.
func (s *searcher) divideByDirection(c *candidate) {
	s.countsDirections = true
	halves, total := newFlows(2*c.K, s.evidence), s.graph.Totals.Volume/2
	halfOf := func(u int) int32 { return 2*c.Labels[u] + s.roleOf(u) }
	for u := range c.Labels {
		sent, received := s.directions(u)
		halves.count(halfOf(u), sent, received)
	}
	before, receivers := c.K, make([]int32, c.K)
	for r := range before {
		cost := pairEntropy(halves.size[2*r], halves.size[2*r+1]) + rateCost(s.evidence*total, c.K+1) - rateCost(s.evidence*total, c.K)
		receivers[r] = int32(r)
		if halves.directionLoss(2*r, 2*r+1) > cost && c.K < MaxGroups {
			receivers[r] = int32(c.K)
			c.K++
		}
	}
	if c.K == before {
		return
	}
	for u, label := range c.Labels {
		if halfOf(u) > 2*label {
			c.Labels[u] = receivers[label]
		}
	}
	clear(c.lead)
	if c.regime == detect.Noise {
		c.regime, c.rule = detect.Planted, detect.ByLength
	}
}
