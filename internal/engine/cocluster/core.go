package cocluster

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/survey"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// core returns the subgraph on the nodes of highest degree, where those are dense enough by themselves to show
// the groups, as seed.Seeder's Core does for one side.
func (s *searcher) core() (core level.TwoSided, ok bool) {
	t, mass := s.graph, s.mass()
	if s.budget() >= tuning.SmallGraphPasses/4 || s.Resolution > 0 {
		return core, false
	}
	// head counts the first of the nodes lo to hi that have a share of their entries.
	head := func(lo, hi int, share float64) int {
		return sort.Search(hi-lo, func(i int) bool { return float64(mass[lo+i]-mass[lo]) >= share*float64(mass[hi]-mass[lo]) })
	}
	for share := tuning.CoreShare; share < 2.5*tuning.CoreShare; share += tuning.CoreShare / 3 {
		left := head(0, t.Left, share)
		right, degree := left, tuning.CoreDegree/2.0
		if !t.Directed {
			right, degree = head(t.Left, t.Len(), share), tuning.CoreDegree
		}
		// Nodes with a share of the entries have about its square among themselves.
		edges := share * share * float64(t.Entries()) / 2
		isLarge := min(left, right) >= 6*tuning.CoreNodes*max(s.K, survey.MostSignals)
		if isLarge && edges >= degree*math.Sqrt(float64(left)*float64(right)) {
			return t.Head(s.team, left, right), true
		}
	}
	return core, false
}

// fromCore finds planted groups in the core, and lets the other nodes join them.
func (s *searcher) fromCore() (found candidate, ok bool) {
	core, ok := s.core()
	if !ok || core.Entries() == 0 {
		return found, false
	}
	inner := *s
	// A node is in the core for sending much or for receiving much, which says nothing of its group.
	inner.graph, inner.countsDirections = core, false
	spectrum := inner.survey(tuning.PlainPasses)
	signals := spectrum.Signals
	hasManyGroups := s.graph.Directed && spectrum.IsFull && (s.K == 0 || s.K > survey.MostSignals)
	isCounted := !spectrum.IsFull && (s.K == 0 || s.K == len(signals)+1)
	if len(signals) == 0 || signals[0] < tuning.PlainSignal || !isCounted && !hasManyGroups {
		return found, false
	}
	found, ok = inner.planted(spectrum)
	if !ok || slices.Min(found.Sizes()) < tuning.CoreNodes {
		return found, false
	}
	t, rates := s.graph, inner.fit(found.Partition)
	p := level.Partition{Labels: slices.Repeat([]int32{-1}, t.Nodes()), K: found.K}
	copy(p.Labels, found.Labels[:core.Left])
	copy(p.Labels[t.Left:], found.Labels[core.Left:])
	found.labeling = newLabeling(p)
	rows := s.rowLabels(p)
	s.sweep(found.labeling, rows.Labels, rates)
	if s.K == 0 && s.hidesFromCore(rows, core) {
		return found, false
	}
	s.signals, found.starts = inner.signals, []string{"core"}
	return found, true
}

// hidesFromCore reports whether the rows' labels may miss a group that has no nodes in the core. Under the block model the
// share of a row's edges that lead into the core is binomial, at one rate in each group. The rows that are linked to a
// hidden group have a lower share, which shows in Pearson's dispersion.
func (s *searcher) hidesFromCore(rows level.Partition, core level.TwoSided) bool {
	const grain, sample = 1 << 12, 1 << 16
	t := s.graph
	stride := 1 + t.Len()/sample
	inCore := make([]float64, parallel.Chunks(t.Len(), stride))
	s.team.For(len(inCore), grain, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			inCore[i] = float64(t.ToHead(i*stride, core.Left, core.Len()-core.Left))
		}
	})
	share, entries := make([]float64, rows.K), slices.Repeat([]float64{2}, rows.K)
	floats.AddConst(1, share)
	// The core's own rows are left out, since two hubs can share only one edge.
	each := func(visit func(label int32, inCore, all float64)) {
		for i, count := range inCore {
			u := i * stride
			isOutside := u >= core.Left && u < t.Left || u >= t.Left+core.Len()-core.Left
			if all := len(t.Neighbors(u)); all > 0 && isOutside {
				visit(rows.Labels[u], count, float64(all))
			}
		}
	}
	each(func(label int32, inCore, all float64) {
		share[label] += inCore
		entries[label] += all
	})
	floats.Div(share, entries)
	var pearson, count float64
	each(func(label int32, inCore, all float64) {
		expected := all * share[label]
		pearson += (inCore - expected) * (inCore - expected) / (expected * (1 - share[label]))
		count++
	})
	return pearson > (1+tuning.FlatHeterogeneity)*count
}
