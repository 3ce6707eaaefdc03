package cocluster

import (
	"slices"

	"github.com/eigencut/eigencut/internal/engine/belief"
	"github.com/eigencut/eigencut/internal/engine/detect"
	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/survey"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// TwoSided is detect.Run for a connected graph whose edges all join a left node to a right one.
// Its communities hold nodes of both sides.
func TwoSided(team *parallel.Team, l *level.Level, isRight []bool, want detect.Request) detect.Answer {
	graph, place := l.BySide(team, isRight)
	s := &searcher{Request: want, team: team, graph: graph, edges: graph.Level, evidence: graph.Totals.InverseDispersion}
	if want.Previous != nil {
		s.Previous = make([]int32, len(place))
		for u, row := range place {
			s.Previous[row] = want.Previous[u]
		}
	}
	s.oneSided = func() candidate {
		cold := want
		cold.Previous, cold.Unchanged = nil, false
		answer := detect.Run(team, l, cold)
		found := newLabeling(level.Partition{Labels: make([]int32, len(place)), K: answer.K})
		for u, row := range place {
			found.Labels[row], found.confidence[row] = answer.Labels[u], answer.Confidence[u]
		}
		found.converged, found.unsupported = answer.Converged, answer.Unsupported
		// The mixture would undo a resolution, and has nothing to add where the block model holds.
		isFinal := answer.Regime != detect.General || want.Resolution > 0
		return candidate{labeling: found, regime: answer.Regime, rule: answer.Rule, starts: answer.Starts, isFinal: isFinal}
	}

	answer := s.run()
	labels, confidence := make([]int32, len(place)), make([]float32, len(place))
	for u, row := range place {
		labels[u], confidence[u] = answer.Labels[row], answer.Confidence[row]
	}
	answer.Labels, answer.Confidence = labels, confidence
	doubt := func(u int) { confidence[u] = min(confidence[u], 1-confidence[u]) }
	switch {
	case answer.Regime == detect.Faint || answer.K == 1 || want.Unchanged:
	case want.K == 0:
		improve.Connect(team, l, &answer.Partition, doubt)
	default:
		improve.Attach(team, l, answer.Partition, doubt)
	}
	return answer
}

// searchTwoSided takes few communities from the singular vectors, and many from the search that knows no sides.
// That search expects edges within a side too, but of a community that has equal volumes on both it expects
// as many inner edges as the null model for two sides does.
func (s *searcher) searchTwoSided() candidate {
	spectrum := s.survey(0)
	signals := len(spectrum.Signals)
	switch {
	case signals == 0 && s.isSmall():
		if found := s.oneSided(); found.K > 1 && (s.K > 0 || objective.Saving(s.graph.Contract(s.team, found.Partition)) > 0) {
			found.isFinal = true
			return found
		}
		return s.noise(spectrum)
	case signals == 0 && s.K <= tuning.FewCommunities:
		return s.noise(spectrum)
	case s.Resolution > 0 || s.K > survey.MostSignals || s.K == 0 && spectrum.IsFull:
		return s.oneSided()
	case s.K > 0 && signals >= s.K:
		return s.bestMixture(s.K)
	}
	return s.plantedCommunities(spectrum)
}

// plantedCommunities makes one community more than there are signals, and merges those that have excess edges between them.
func (s *searcher) plantedCommunities(spectrum survey.Singular) candidate {
	if s.K > 0 {
		return s.leading(spectrum, s.K)
	}
	found := s.leading(spectrum, len(spectrum.Signals)+1)
	found.Compact()
	before := found.K
	improve.Merger{Team: s.team, By: objective.ByExcessEdges}.WhileGaining(s.graph.Contract(s.team, found.Partition), &found.Partition, 2)
	if found.K < before && found.regime == detect.Planted {
		found.regime, found.rule = detect.General, detect.ByLinkage
	}
	return found
}

// beliefs propagates them among the nodes that are in doubt.
func (s *searcher) beliefs(c candidate) belief.Posterior {
	want := belief.Request{
		Sweeps: tuning.BeliefSweeps, Tolerance: tuning.BeliefTolerance, KeepAll: s.K > 0, Faint: c.regime == detect.Faint,
		Incumbent: s.home, Fixed: s.home != nil && s.Unchanged, Progress: func(share float64) { s.Progress(detect.Polishing, share) },
	}
	if slices.Max(c.lead) > 0 {
		want.Lead = c.lead
	}
	return belief.Propagate(s.team, s.graph.Level, c.Partition, want)
}
