package cocluster

import (
	"github.com/eigencut/eigencut/internal/engine/detect"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/survey"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// Directed groups the nodes by whom they send to and receive from. Edges is the same graph without directions.
// It returns what the groups save of the graph's description too, if their number was chosen.
func Directed(team *parallel.Team, arcs level.TwoSided, edges *level.Level, want detect.Request) (answer detect.Answer, saving float64) {
	// An arc that is answered says no more than the answer did.
	answered := 2 * (1 - float64(edges.Entries())/float64(arcs.Entries()))
	s := &searcher{Request: want, team: team, graph: arcs, edges: edges, evidence: arcs.Totals.InverseDispersion / (1 + answered)}
	answer = s.run()
	if want.K == 0 && answer.K > 1 {
		saving = s.fit(answer.Partition).saving()
	}
	return answer, saving
}

func (s *searcher) searchDirected() candidate {
	spectrum := s.survey(0)
	signals := len(spectrum.Signals)
	switch {
	case signals == 0 && s.isSmall():
		if found := s.byMerging(s.singularVectors(), blockVectors); found.K > 1 && s.fit(found.Partition).saving() > 0 {
			return found
		}
		return s.noise(spectrum)
	case signals == 0:
		return s.noise(spectrum)
	case s.K > 0 && signals >= s.K:
		return s.bestMixture(s.K)
	}
	return s.plantedFlows(spectrum)
}

// plantedFlows counts the groups by merging. There are more groups than signals, and there may be many more:
// two groups can send alike and differ only in what they receive.
func (s *searcher) plantedFlows(spectrum survey.Singular) candidate {
	signals := len(spectrum.Signals)
	k := s.K
	if k == 0 {
		k = signals + 1
	}
	if s.K == signals+1 || spectrum.Signals[0] < tuning.FaintSignal {
		return s.leading(spectrum, k)
	}
	found := s.byMerging(spectrum, signals)
	if found.K == 1 || s.fit(found.Partition).saving() <= 0 && signals < survey.MostSignals {
		return s.leading(spectrum, k)
	}
	return found
}

// byMerging makes many groups from some vectors, and merges them down to k, or while that shortens the description.
func (s *searcher) byMerging(spectrum survey.Singular, vectors int) candidate {
	least := max(s.K, len(s.signals)+1)
	groups := 2 * tuning.SpareGroups * max(least, 2)
	if len(s.signals) >= survey.MostSignals {
		groups = max(groups, tuning.ManyCommunities)
	}
	groups = max(min(groups, 2*MaxGroups, s.graph.Nodes()/2), least)
	p := s.kMeans(s.points(spectrum, vectors), min(groups, s.graph.Nodes()), 1, 0)
	found := spectral(s.shorten(p, least, s.K > 0, func(*flows) float64 { return 1 }), detect.Planted, detect.ByLength)
	if s.K > 0 || found.K <= least {
		return found
	}
	// The shortest description of a real graph has its finest significant groups, and coarser ones serve better.
	finest := found.K
	found.labeling = s.shorten(found.Partition, 2, false, func(f *flows) float64 { return max(1, tuning.CoarseYield*f.yield()) })
	if found.K < finest {
		found.regime = detect.General
	}
	return found
}

// shorten merges groups, down to least at most, at a price of the labels that may depend on the flows.
// It lets the nodes move in between. With force, it goes on to least in any case.
func (s *searcher) shorten(p level.Partition, least int, force bool, price func(*flows) float64) *labeling {
	for {
		l := s.settle(p, 2)
		l.Compact()
		p = l.Partition
		f := s.fit(p)
		// Where the edges say less than the labels cost, their full cost would favor one large group.
		s.merge(&p, f, min(price(f), f.yield()), max(least, p.K/2), force || p.K > MaxGroups)
		if p.K == l.K {
			return l
		}
	}
}
