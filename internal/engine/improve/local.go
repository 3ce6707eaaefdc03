// Package improve raises the objective of a partition, by moving nodes and by merging groups.
package improve

import (
	"math/bits"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// A localMover moves each node to the community that raises a Potts objective most.
//
// Its result does not depend on the number of threads. A sweep is cut into spans, and those into batches.
// A span sees its own moves at once, and those of the other spans only from the next batch on.
// To that end each worker has a replica of the labels, in which it replays the others' moves.
type localMover struct {
	team      *parallel.Team
	level     *level.Level
	objective objective.Potts
	// Node u's score in community r is w(u,r)/mass(u) − Penalty·mass(r). Scores are integers, so that sums
	// of them are the same in any order. Unit is the integer for 1, and loadPerMass that for Penalty.
	unit        float32
	loadPerMass float64
	mask        int64 // the bits of a score that hold a label
	// A node that has its label in home stays unless a move gains more than the inertia for each finest node in it.
	home    []int32
	inertia float32
	// lead is by how much each node's community beat the next at its last visit, less the weight of
	// the neighbors that have moved since. A node is visited only if that is not positive.
	lead []float32

	cuts     []int // span i is the nodes cuts[i]:cuts[i+1]
	batch    int   // spans in a batch
	moves    [][]move
	replicas []replica
}

// mostSpans bounds a batch, and so the workers: each replays every move, and more would add only memory.
const mostSpans = 16

type move struct{ node, from, to int32 }

type replica struct {
	kernel.Potts
	disturbed []uint16 // by node: the neighbors that this worker moved in this sweep
	log       []move   // room for its moves
	replayed  int      // the spans whose moves it holds, counted from the last
	ahead     int      // one more than a later span whose moves it holds too, or 0
	_         [64]byte
}

// newLocalMover returns a mover that changes p's labels in place.
func newLocalMover(team *parallel.Team, l *level.Level, o objective.Potts, p level.Partition, seed uint64) *localMover {
	m := &localMover{team: team, level: l, objective: o}
	labelBits := bits.Len(uint(p.K))
	mask := int64(1)<<labelBits - 1
	mostWeight := 1.0
	if o.BySize {
		mostWeight = float64(slices.Max(l.Degree))
	}
	// Past this, no node gains by any move, and the unit would underflow.
	o.Penalty = min(o.Penalty, 1e12*mostWeight/o.TotalMass(l))
	m.unit = float32((1 << 60) / (mostWeight + o.Penalty*o.TotalMass(l)))
	offers := huge.Make[int64](p.K)
	for r := range offers {
		// The seed breaks ties.
		offers[r] = int64((uint64(r)+seed)*(2*seed+1)*0x9e3779b97f4a7c15>>62)<<labelBits | int64(r)
	}
	m.loadPerMass, m.mask = o.Penalty*float64(m.unit), mask
	for u, label := range p.Labels {
		offers[label] -= m.load(int32(u))
	}

	// Nodes of one batch decide from stale labels, so a sweep has many batches.
	const leastBatches, leastWork, mostWork = 24, 1 << 11, 1 << 15
	batchWork := (l.Entries() + 4*l.Len()) / leastBatches
	m.batch = 1
	if batchWork >= 2*leastWork {
		m.batch = min(2*parallel.Chunks(batchWork, 8*mostWork), mostSpans)
	}
	m.cuts = l.Cut(min(max(batchWork/m.batch, leastWork), mostWork))
	m.moves = make([][]move, len(m.cuts)-1)
	m.replicas = make([]replica, min(team.Size(), m.batch))
	for i := range m.replicas {
		r := &m.replicas[i]
		r.Potts = kernel.Potts{Matrix: &l.Sparse, Labels: p.Labels, Offers: offers, Mask: mask}
		if i > 0 {
			r.Labels, r.Offers = huge.Clone(p.Labels), huge.Clone(offers)
		}
	}
	return m
}

// load is what a node takes from its community's offer.
func (m *localMover) load(u int32) int64 {
	return int64(m.objective.Mass(m.level, int(u))*m.loadPerMass) &^ m.mask
}

// run sweeps until none of them moves a node. Fresh says that the labels are singletons,
// so that nearly every node moves in the first sweep.
func (m *localMover) run(sweeps int, fresh bool) {
	for sweep := range sweeps {
		first := fresh && sweep == 0
		if !first && m.lead == nil {
			m.lead = huge.Make[float32](m.level.Len())
		}
		if m.sweep(sweepKind{fresh: first, screen: !fresh && sweep == 0, again: !first && sweep+1 < sweeps}) == 0 {
			return
		}
	}
}

type sweepKind struct {
	fresh  bool // nearly every node will move, so leads are not worth keeping
	screen bool // nearly every node will stay, and none has a lead yet
	again  bool // another sweep follows
}

// sweep visits the nodes from the last to the first, which is by ascending degree: leaves settle before their hubs do.
func (m *localMover) sweep(kind sweepKind) (moved int) {
	spans, lanes := len(m.moves), len(m.replicas)
	done := 0
	body := func(_, lane, _ int) {
		r := &m.replicas[lane]
		for i := done + lane; i < min(done+m.batch, spans); i += lanes {
			m.catchUp(r, done)
			m.moves[i] = m.visit(r, m.cuts[spans-1-i], m.cuts[spans-i], kind)
			r.ahead = i + 1
		}
	}
	for ; done < spans; done += m.batch {
		m.team.For(lanes, 1, body)
	}
	for i := range m.replicas {
		r := &m.replicas[i]
		m.catchUp(r, spans)
		r.replayed, r.log = 0, r.log[:0]
	}
	for _, moves := range m.moves {
		moved += len(moves)
	}
	if kind.again && moved > 0 {
		m.chargeLeads()
	}
	return moved
}

// catchUp makes a replica hold the moves of exactly the first spans.
func (m *localMover) catchUp(r *replica, spans int) {
	if r.ahead > spans {
		for _, each := range m.moves[r.ahead-1] {
			r.apply(move{each.node, each.to, each.from}, m.load(each.node))
		}
	}
	for ; r.replayed < spans; r.replayed++ {
		if r.replayed+1 != r.ahead {
			for _, each := range m.moves[r.replayed] {
				r.apply(each, m.load(each.node))
			}
		}
	}
	r.ahead = 0
}

func (r *replica) apply(m move, load int64) {
	r.Labels[m.node] = m.to
	r.Offers[m.from] += load
	r.Offers[m.to] -= load
}

// visit moves the nodes lo to hi in one replica, and returns the moves.
func (m *localMover) visit(r *replica, lo, hi int, kind sweepKind) []move {
	const block = 128 // nodes whose data is fetched together
	if cap(r.log)-len(r.log) < hi-lo {
		// Blocks of this size are soon used up from singletons, and later one is enough.
		r.log = make([]move, 0, min(4*(hi-lo), m.level.Len()))
	}
	if kind.again && r.disturbed == nil {
		r.disturbed = make([]uint16, m.level.Len())
	}
	before := len(r.log)
	var room [block]int32
	for ; hi > lo; hi -= block {
		nodes := m.unsettled(r, room[:], max(lo, hi-block), hi, kind.screen)
		if len(r.Offers) > kernel.CacheRows {
			r.Prefetch(nodes)
		}
		for _, u := range nodes {
			m.moveNode(r, u, kind)
		}
	}
	return r.log[before:]
}

// unsettled lists the nodes from hi down to lo that have no lead.
func (m *localMover) unsettled(r *replica, room []int32, lo, hi int, screen bool) []int32 {
	l, count := m.level, 0
	for u := hi - 1; u >= lo; u-- {
		if screen {
			// Most nodes would stay even if all their other edges led to one rival, and that had no mass.
			own := l.OwnWeight(r.Labels, u)
			penalty := float32(-r.Offers[r.Labels[u]]-m.load(int32(u))) * float32(m.objective.Mass(l, u)) / m.unit
			m.lead[u] = own - penalty + m.bonus(r, u) - (l.OuterWeight(u) - own)
		}
		room[count] = int32(u)
		if m.lead == nil || m.lead[u] <= 0 {
			count++
		}
	}
	return room[:count]
}

func (m *localMover) bonus(r *replica, u int) float32 {
	if m.home != nil && m.home[u] == r.Labels[u] {
		return m.inertia * float32(m.level.Size(u))
	}
	return 0
}

func (m *localMover) moveNode(r *replica, u int32, kind sweepKind) {
	scale, load := m.unit/float32(m.objective.Mass(m.level, int(u))), m.load(u)
	own, other := r.Best(u, scale)
	lead := float32(own+load-other)/scale + m.bonus(r, int(u))
	if !kind.fresh {
		m.lead[u] = lead
	}
	if lead >= 0 {
		return
	}
	step := move{u, r.Labels[u], int32(other & r.Mask)}
	r.log = append(r.log, step)
	r.apply(step, load)
	if kind.again {
		m.lead[u] = -lead
		for _, v := range m.level.Neighbors(int(u)) {
			r.disturbed[v]++
		}
	}
}

// chargeLeads takes from each node's lead its mean weight for each neighbor that has moved.
func (m *localMover) chargeLeads() {
	l := m.level
	m.team.For(l.Len(), 1<<14, func(_, lo, hi int) {
		for i := range m.replicas {
			disturbed := m.replicas[i].disturbed
			if i == 0 || disturbed == nil {
				continue
			}
			sums := m.replicas[0].disturbed[lo:hi]
			for j, count := range disturbed[lo:hi] {
				sums[j] += count
			}
			clear(disturbed[lo:hi])
		}
		disturbed := m.replicas[0].disturbed
		for u := lo; u < hi; u++ {
			weight := float32(disturbed[u])
			if l.Weights != nil && weight > 0 {
				weight *= l.OuterWeight(u) / float32(l.Start[u+1]-l.Start[u])
			}
			m.lead[u] -= weight
		}
		clear(disturbed[lo:hi])
	})
}
