package improve

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// A Mover moves each node of a finest level to its likeliest community under the block model, given the others' labels.
type Mover struct {
	level.Partition
	level        *level.Level
	team         *parallel.Team
	schedule     kernel.Schedule
	volume, size []float64
	terms        []objective.Terms
	unlinked     objective.Terms // that of a typical community, to which a node has no edge
	rival        objective.Terms // the most that any community could offer, with its volume folded into perDegree

	Lead []float32 // by row: the bits by which its label beat the next, at its last visit
	// sureLead is that from which a row sits the next sweep out.
	sureLead float32
	next     []int32
	ballot   kernel.Ballot  // for few communities
	tallies  []kernel.Tally // for many, by worker
}

// NewMover returns a mover that changes p's labels in place.
func NewMover(team *parallel.Team, l *level.Level, p level.Partition) *Mover {
	m := newMover(team, l, p)
	m.volume, m.size = l.Masses(p)
	return m
}

func newMover(team *parallel.Team, l *level.Level, p level.Partition) *Mover {
	m := &Mover{
		Partition: p, level: l, team: team, schedule: kernel.NewSchedule(&l.Sparse, kernel.UsualBatches), tallies: make([]kernel.Tally, team.Size()),
		Lead: make([]float32, l.Len()), sureLead: math.MaxFloat32,
		ballot: kernel.Ballot{Matrix: &l.Sparse, Degree: l.Degree, Labels: p.Labels, Width: kernel.WidthFor(p.K)},
	}
	m.terms = slices.Repeat([]objective.Terms{{Prior: -1e30}}, int(m.blank())+1)
	m.next = make([]int32, m.schedule.Longest)
	return m
}

// blank is the label of a row that has no community yet.
func (m *Mover) blank() int32 { return int32(max(m.K, kernel.MaxWidth)) }

// Extend labels every row, given the labels of head, which is the level's first rows. Each joins
// its likeliest community on the evidence of the rows before it.
func Extend(team *parallel.Team, l, head *level.Level, known level.Partition) *Mover {
	m := newMover(team, l, level.Partition{Labels: make([]int32, l.Len()), K: known.K})
	kernel.Fill(m.Labels[copy(m.Labels, known.Labels):], m.blank())
	m.volume, m.size = l.Masses(known)
	volume, _ := head.Masses(known)
	inner := head.EstimateInner(team, known, volume, 2*level.Rough)
	// The head's rates go with the degrees that it has by itself.
	rates := objective.FitPlanted(inner, volume)
	rates.Scale(math.Pow(head.Totals.Volume/floats.Sum(m.volume), 2))
	m.setTerms(rates, 1)
	m.sweep(head.Len(), true)
	if slices.Contains(m.Labels, m.blank()) {
		for u, label := range m.Labels {
			if label == m.blank() {
				m.Labels[u] = -1
			}
		}
		l.Spread(&m.Partition)
		m.volume, m.size = l.Masses(m.Partition)
	}
	// Odds from part of a row's edges are still odds, and the rest seldom overturn long ones.
	m.sureLead = 2 * tuning.SettledLead
	return m
}

func (m *Mover) setTerms(rates objective.Planted, sizePrior float64) {
	m.unlinked = rates.SetTerms(m.terms, m.volume, m.size, m.level.Totals.InverseDispersion, sizePrior)
	m.rival = objective.Terms{PerDegree: math.MaxFloat32, Prior: m.unlinked.Prior}
	for _, p := range m.terms[:m.K] {
		m.rival.PerEdge, m.rival.PerDegree = max(m.rival.PerEdge, p.PerEdge), min(m.rival.PerDegree, p.PerDegree*p.Volume)
	}
}

// Settle sweeps under rates learned from the labels, until a sweep moves less than this share of the volume.
func (m *Mover) Settle(sweeps int, share float64) {
	for range sweeps {
		inner := m.level.EstimateInner(m.team, m.Partition, m.volume, level.Rough)
		m.setTerms(objective.FitPlanted(inner, m.volume), objective.SizePrior(m.level.Groups(inner, m.volume, m.size)))
		moved := m.sweep(0, false)
		m.sureLead = math.MaxFloat32
		if moved < share {
			return
		}
	}
}

// sweep visits the rows from first on, and returns the share of the volume that moved.
// Rough says that the labels are too raw for a row's own to be likely to win.
func (m *Mover) sweep(first int, rough bool) (moved float64) {
	m.setBallot()
	m.schedule.Sweep(m.team, func(worker int, rows kernel.Span) {
		lo := min(max(rows.Lo, first), rows.Hi)
		copy(m.next[rows.Lo-rows.First:], m.Labels[rows.Lo:rows.Hi])
		if m.K <= kernel.MaxWidth {
			m.ballot.Rows(lo, rows.Hi, m.next[lo-rows.First:], m.Lead[lo:])
		} else {
			m.choose(&m.tallies[worker], lo, m.next[lo-rows.First:rows.Hi-rows.First], rough)
		}
	}, func(rows kernel.Span) {
		for i, to := range m.next[rows.Lo-rows.First : rows.Hi-rows.First] {
			u, from := rows.Lo+i, m.Labels[rows.Lo+i]
			// Two nodes of one batch may each choose the other's community, and would swap for ever.
			if from == to || m.size[to] == 0 {
				continue
			}
			degree := float64(m.level.Degree[u])
			m.Labels[u] = to
			if from != m.blank() {
				m.resize(from, -degree, -1)
			}
			m.resize(to, degree, 1)
			moved += degree
		}
		if rows.Last {
			m.setBallot()
		}
	})
	return moved / m.level.Totals.Volume
}

func (m *Mover) setBallot() {
	for r, p := range m.terms[:kernel.MaxWidth] {
		b := &m.ballot
		b.PerEdge[r], b.PerDegree[r], b.Volume[r], b.Prior[r] = p.PerEdge, p.PerDegree, p.Volume, p.Prior
	}
}

func (m *Mover) resize(r int32, volume, size float64) {
	m.volume[r] += volume
	m.size[r] += size
	m.terms[r].Volume = float32(m.volume[r])
}

// choose takes the labels of some rows from lo on, and replaces them by their likeliest.
func (m *Mover) choose(t *kernel.Tally, lo int, labels []int32, rough bool) {
	l, terms := m.level, m.terms
	t.Reserve(len(terms))
	for i, own := range labels {
		u := lo + i
		if m.Lead[u] > m.sureLead {
			continue
		}
		degree, p := l.Degree[u], terms[own]
		base := p.Prior - degree*(p.Volume-degree)*p.PerDegree
		if !rough {
			// Most rows would win even if all their other edges led to one rival.
			inside := l.OwnWeight(m.Labels, u)
			lead := base + inside*p.PerEdge - (degree-inside)*m.rival.PerEdge + degree*m.rival.PerDegree - m.rival.Prior
			m.Lead[u] = lead
			if lead > tuning.SettledLead {
				continue
			}
		}
		scale := l.TallyScale(float64(degree))
		unit := 1 / scale
		t.Add(&l.Sparse, m.Labels, int32(u), scale)
		best, second := base+unit*float32(t.Peek(own))*p.PerEdge, m.unlinked.Prior-degree*m.unlinked.PerDegree
		for _, r := range t.Labels() {
			p := &terms[r]
			score := unit*float32(t.Take(r))*p.PerEdge - degree*p.Volume*p.PerDegree + p.Prior
			switch {
			case score <= second && score <= best, r == own:
			case score > best:
				second, best, labels[i] = max(best, second), score, r
			default:
				second = score
			}
		}
		m.Lead[u] = best - second
	}
}
