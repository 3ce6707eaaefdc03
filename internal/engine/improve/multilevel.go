package improve

import (
	"runtime"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// Multilevel maximises a Potts objective by the Louvain method (Blondel et al. 2008): move nodes, contract,
// and recurse. On the way back it moves the nodes of each level again (Rotta and Noack 2011).
type Multilevel struct {
	Team      *parallel.Team
	Objective objective.Potts
	Seed      uint64
}

// A Hierarchy is a graph and its contractions. Groups[i] gives the nodes of Levels[i] those of Levels[i+1].
type Hierarchy struct {
	Levels []*level.Level
	Groups []level.Partition
}

// Run starts from singletons. Its communities need not be connected.
func (m Multilevel) Run(l *level.Level) level.Partition {
	return m.Uncoarsen(m.Coarsen(Hierarchy{Levels: []*level.Level{l}}))
}

// Coarsen adds levels to h, by moving the nodes of its last and contracting them, until none moves.
func (m Multilevel) Coarsen(h Hierarchy) Hierarchy {
	for {
		l := h.Levels[len(h.Levels)-1]
		groups, sweeps := level.Singletons(l.Len()), tuning.GroupSweeps
		if l.Inner == nil {
			sweeps = tuning.GroupSweeps - 1
		}
		newLocalMover(m.Team, l, m.Objective, groups, m.Seed).run(sweeps+spareSweeps(l), true)
		groups.Compact()
		if groups.K == l.Len() {
			return h
		}
		if last := len(h.Groups); h.isTooLarge() {
			// The next level takes this one's place.
			groups = h.Groups[last-1].Projected(m.Team, groups)
			h = Hierarchy{slices.Clone(h.Levels[:last]), slices.Clone(h.Groups[:last-1])}
			l = h.Levels[last-1]
		}
		h.Levels, h.Groups = append(h.Levels, l.Contract(m.Team, groups)), append(h.Groups, groups)
	}
}

// Uncoarsen takes the nodes of h's last level for communities, and refines them on each finer one.
// It returns the communities of the first level.
func (m Multilevel) Uncoarsen(h Hierarchy) level.Partition {
	p := level.Singletons(h.Levels[len(h.Groups)].Len())
	for i := len(h.Groups) - 1; i >= 0; i-- {
		p = h.Groups[i].Projected(m.Team, p)
		newLocalMover(m.Team, h.Levels[i], m.Objective, p, m.Seed).run(tuning.GroupSweeps+spareSweeps(h.Levels[i]), false)
		p.Compact()
	}
	return p
}

// isTooLarge reports whether the contractions, with another as large as the last, could take more memory than two
// of the graph's own size. Those of a graph with little structure hardly shrink.
func (h Hierarchy) isTooLarge() bool {
	// A new contraction is held twice while its parts are joined.
	entries := 2 * h.Levels[len(h.Levels)-1].Entries()
	for _, l := range h.Levels[1:] {
		entries += l.Entries()
	}
	return len(h.Levels) > 1 && entries > max(2*h.Levels[0].Entries(), 1<<18)
}

// MultilevelBytes is the most memory that a Multilevel needs.
func MultilevelBytes(nodes int, entries int64) int64 {
	// An entry of a contraction takes 8 bytes, and isTooLarge allows two for each of the graph's.
	const entryBytes, nodeBytes, replicaBytes = 17, 20, 16
	return entryBytes*entries + int64(nodes)*(nodeBytes+replicaBytes*int64(min(runtime.GOMAXPROCS(0), mostSpans)))
}

// Slice returns the levels from lo up to hi, as far as there are any.
func (h Hierarchy) Slice(lo, hi int) Hierarchy {
	hi = min(hi, len(h.Levels))
	lo = min(lo, hi-1)
	return Hierarchy{h.Levels[lo:hi:hi], h.Groups[lo : hi-1 : hi-1]}
}

// Refine moves the nodes that gain by it. One that has its label in home, unless that is nil, must gain more than
// the inertia. It compacts p, and returns about the weight by which each node's community beats the next.
func (m Multilevel) Refine(l *level.Level, p *level.Partition, home []int32, inertia float32) (lead []float32) {
	mover := newLocalMover(m.Team, l, m.Objective, *p, m.Seed)
	mover.home, mover.inertia = home, inertia
	// These moves are the last, and the sweeps after the first visit few nodes.
	mover.run(2*tuning.GroupSweeps+spareSweeps(l), false)
	p.Compact()
	return mover.lead
}

// spareSweeps is how many more a level gets because it is small, by itself or beside the finest.
func spareSweeps(l *level.Level) int {
	const most = 8
	return min(most, max(l.Totals.Entries/32, 1<<15)/(l.Entries()+1))
}
