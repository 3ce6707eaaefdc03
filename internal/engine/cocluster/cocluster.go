// Package cocluster finds the communities of two-sided and directed graphs. Both are a rectangular matrix, whose
// singular vectors give the start. docs/kinds.md follows it step by step.
package cocluster

import (
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/belief"
	"github.com/eigencut/eigencut/internal/engine/detect"
	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/survey"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// MaxGroups bounds those of a directed graph, each pair of which has a rate of its own.
const MaxGroups = 256

// A searcher works on one graph. Its partitions go by node, which in a two-sided graph is by row.
type searcher struct {
	detect.Request
	team  *parallel.Team
	graph level.TwoSided
	// edges is the graph without sides or directions, numbered as the partitions are.
	edges    *level.Level
	evidence float64 // of a unit of weight
	// reciprocity is the share of the arcs that have a reverse one. It is 0 in a two-sided graph.
	reciprocity float64
	hasRoles    bool // its nodes are either senders or receivers, more than by chance
	// countsDirections says that the likelihood tells senders from receivers.
	countsDirections bool
	signals          []float64
	// oneSided runs the search that knows no sides. It is nil in a directed graph.
	oneSided func() candidate

	home    []int32 // unless nil, the label or -1 that each node keeps unless another leads by the inertia
	inertia float32 // in bits
}

// A candidate is a partition before its polish.
type candidate struct {
	*labeling
	regime  detect.Regime
	rule    detect.Rule
	starts  []string
	isFinal bool // it has had its polish
}

func (s *searcher) homeOf(u int) int32 {
	if s.home == nil {
		return -1
	}
	return s.home[u]
}

// budget is the passes over the edges that optional work may take.
func (s *searcher) budget() int { return int(s.Share * tuning.Budget / float64(s.graph.Entries()+1)) }

// fewMoves is the share of the nodes under which another sweep is not worth its time. A small graph can afford more.
func (s *searcher) fewMoves() float64 {
	return tuning.FewMoves * min(1, max(0.05, tuning.StartPasses/float64(s.budget()+1)))
}

// isSmall reports whether the survey lacks power.
func (s *searcher) isSmall() bool { return s.graph.Nodes() <= tuning.RewiredNodes }

// pays reports whether p's groups shorten the graph's description.
func (s *searcher) pays(p level.Partition) bool { return s.fit(p).saving() > 0 }

func (s *searcher) survey(passes int) survey.Singular {
	found := survey.CountTwoSided(s.team, s.graph, survey.Request{
		K: s.K, Passes: passes, Seed: s.Seed, Progress: func(share float64) { s.Progress(detect.Surveying, share) },
	})
	if s.K == 0 && s.stemsFromAnswers(found) {
		found.Signals = nil
	}
	s.signals = found.Signals
	s.Progress(detect.Seeding, 0)
	return found
}

// run returns exactly the groups asked for, or else as many as the graph shows.
func (s *searcher) run() detect.Answer {
	if s.K == 1 {
		return detect.Answer{Posterior: detect.Whole(s.graph.Nodes()), Regime: detect.General}
	}
	found, ok := s.fromCore()
	if !ok && s.graph.Directed {
		found = s.searchDirected()
	} else if !ok {
		found = s.searchTwoSided()
	}
	if s.graph.Directed && s.K == 0 {
		s.divideByDirection(&found)
	}
	if s.Previous != nil {
		found = s.steady(found)
	}
	answer := detect.Answer{Posterior: s.polish(found), Regime: found.regime, Rule: found.rule, Signals: s.signals, Starts: found.starts}
	if shown := len(s.signals) + 1; found.regime == detect.Faint && shown < s.K && shown <= survey.MostSignals {
		answer.Shown = shown
	}
	return answer
}

// spectral is a candidate that the singular vectors gave.
func spectral(l *labeling, regime detect.Regime, rule detect.Rule) candidate {
	return candidate{labeling: l, regime: regime, rule: rule, starts: []string{"spectral"}}
}

// noise is one group, or the k that the leading vectors suggest.
func (s *searcher) noise(spectrum survey.Singular) candidate {
	p := level.Whole(s.graph.Nodes())
	if s.K > 0 {
		p = s.kMeans(s.points(spectrum, s.K-1), s.K, 2, 0)
	}
	return spectral(newLabeling(p), detect.Noise, detect.BySpectrum)
}

// leading makes k groups from the survey's first k − 1 vectors. They are faint if their labels do not pay.
func (s *searcher) leading(spectrum survey.Singular, k int) candidate {
	p := s.kMeans(s.points(spectrum, k-1), k, min(2+k/2, 8), 0)
	// Greedy moves would harden the noise in faint communities. A directed node has the evidence of two rows.
	isWeak := !s.graph.Directed && s.signals[min(k-1, len(s.signals))-1] < tuning.FaintSignal
	if isWeak && !s.pays(p) {
		return spectral(newLabeling(p), detect.Faint, detect.BySpectrum)
	}
	return spectral(s.settle(newLabeling(p), tuning.RefiningSweeps), detect.Planted, detect.BySpectrum)
}

// planted makes the partition that would suit the block model, and reports whether that holds.
func (s *searcher) planted(spectrum survey.Singular) (found candidate, holds bool) {
	if s.graph.Directed {
		found = s.plantedFlows(spectrum)
	} else {
		found = s.plantedCommunities(spectrum)
	}
	return found, found.regime == detect.Planted && found.K > 1 && (s.K == 0 || found.K == s.K)
}

// bestMixture makes k groups from as many starts as the budget allows, and returns the likeliest.
// Where a graph shows more signals than k groups have, further vectors help to tell the groups apart.
func (s *searcher) bestMixture(k int) candidate {
	const mostStarts = 6
	points := s.points(s.singularVectors(), blockVectors)
	var best *labeling
	most := math.Inf(-1)
	for attempt := range min(max(s.budget()/(16*tuning.RefiningSweeps*min(k, kernel.MaxWidth)), 1), mostStarts) {
		p := s.kMeans(points, k, 2, attempt)
		improve.DivideTo(s.team, s.edges, &p, k)
		if found, bits := s.mixAll(p); bits > most || best == nil {
			best, most = found, bits
		}
	}
	found := spectral(best, detect.General, detect.BySpectrum)
	found.isFinal = true
	return found
}

// mixAll is mix, with the groups that it empties restored if k was given.
func (s *searcher) mixAll(p level.Partition) (found *labeling, bits float64) {
	start := p.Clone()
	found, bits = s.mix(p)
	s.keepAll(found, start)
	return found, bits
}

func (s *searcher) keepAll(l *labeling, start level.Partition) {
	if s.K > 0 {
		l.unsupported = l.Restore(start, func(u int) { l.confidence[u] = min(l.confidence[u], 1-l.confidence[u]) })
	}
}

// polish gives a candidate its final labels and their confidence, in the way that suits its regime.
func (s *searcher) polish(c candidate) belief.Posterior {
	s.Progress(detect.Polishing, 0)
	if slices.Contains(c.Sizes(), 0) || c.K < s.K {
		s.home = nil // the groups get new numbers
		improve.DivideTo(s.team, s.edges, &c.Partition, s.K)
		clear(c.lead)
	}
	l := c.labeling
	switch {
	case c.K == 1:
		return detect.Whole(len(c.Labels))
	case c.isFinal:
	case c.regime == detect.Noise:
		// No label is trusted more than its share of the nodes.
		sizes := c.Sizes()
		for u, label := range c.Labels {
			l.confidence[u] = float32(sizes[label]) / float32(len(c.Labels))
		}
		l.converged = true
	case c.regime == detect.General:
		l, _ = s.mixAll(c.Partition)
	case !s.graph.Directed && s.graph.Totals.InverseDispersion < tuning.DenseInverseDispersion:
		return s.beliefs(c)
	default:
		start := c.Clone()
		s.settle(l, tuning.RefiningSweeps)
		s.keepAll(l, start)
		if c.regime == detect.Faint {
			s.discount(l)
		}
	}
	l.Compact()
	return belief.Posterior{Partition: l.Partition, Confidence: l.confidence, Converged: l.converged, Unsupported: l.unsupported}
}

// discount lowers the confidence in faint groups, whose rates were fitted to much noise. A singular value σ times
// the noise edge comes from a signal θ with 2σ = θ + 1/θ, and its vector has the overlap √(1 − θ⁻²) with the true one
// (Benaych-Georges and Nadakuditi 2011).
func (s *searcher) discount(l *labeling) {
	weakest := 1.0
	if len(s.signals) > 0 {
		weakest = s.signals[len(s.signals)-1]
	}
	theta := weakest + math.Sqrt(weakest*weakest-1)
	overlap, even := float32(math.Sqrt(1-1/(theta*theta))), 1/float32(l.K)
	for u, confidence := range l.confidence {
		l.confidence[u] = even + overlap*(confidence-even)
	}
}

// steady starts from the previous labels, and keeps what comes of them unless the cold search did clearly better.
func (s *searcher) steady(cold candidate) candidate {
	start := level.Partition{Labels: slices.Clone(s.Previous), K: int(slices.Max(s.Previous)) + 1}
	warm := candidate{regime: cold.regime, rule: detect.ByPrevious, starts: append([]string{"previous"}, cold.starts...)}
	s.home, s.inertia = s.Previous, tuning.InertiaBits
	if s.Unchanged && !slices.Contains(s.Previous, -1) && (s.K == 0 || s.K == start.K) {
		warm.labeling, s.inertia = newLabeling(start), math.MaxFloat32
		return warm
	}
	// Planted groups are counted reliably, so another count is news.
	mayDiffer := s.K == 0 && cold.regime == detect.General
	if start.K > 1 && cold.K > 1 && start.K <= MaxGroups && cold.K <= MaxGroups && (start.K == cold.K || mayDiffer) {
		warm.labeling = newLabeling(start)
		// New nodes join a group, and the old ones stay.
		s.inertia = math.MaxFloat32
		s.sweep(warm.labeling, s.rowLabels(start).Labels, s.fit(start))
		s.inertia = tuning.InertiaBits
		now, rival := s.fit(start), s.fit(cold.Partition)
		if now.logLikelihood() >= (1-tuning.CoarseYield/2)*rival.logLikelihood() && s.isAsGood(warm, cold) {
			clear(warm.lead)
			return warm
		}
	}
	s.home = nil
	return cold
}

// isAsGood reports whether the warm labels come close to the cold ones once they have settled.
func (s *searcher) isAsGood(warm, cold candidate) bool {
	if cold.regime != detect.Planted {
		return true
	}
	s.settle(newLabeling(warm.Partition), 2)
	return s.fit(warm.Partition).logLikelihood() >= (1-tuning.UsualChange)*s.fit(cold.Partition).logLikelihood()
}

// Bytes is the most memory that a search needs, for a matrix with this many rows and entries on both sides.
func Bytes(rows int, entries int64, weighted bool) int64 {
	const (
		rowBytes   = 56 // the matrix, the metrics and the labels
		blockBytes = 4 * kernel.MaxWidth
		linkBytes  = 12
	)
	held, coupled := rowBytes*int64(rows)+4*entries, int64(0)
	if weighted {
		held, coupled = held+4*entries, 4*entries
	}
	// The solver has three blocks. The points take one more, and outlast it.
	return held + blockBytes*int64(rows) + max(3*blockBytes*int64(rows)+coupled, linkBytes*entries)
}
