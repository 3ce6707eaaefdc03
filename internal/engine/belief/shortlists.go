package belief

import (
	"math"

	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// listed is how many communities a shortlist holds.
const listed = 4

// A shortlist is a row's belief in its likeliest communities, descending. Unused places have a belief of 0.
type shortlist struct {
	labels  [listed]int32
	beliefs [listed]float32
}

// A slot holds the factors that a row last sent along an entry, for each place of its shortlist,
// as the top halves of float32 values.
type slot [listed]uint16

func pack(x float32) uint16   { return uint16((math.Float32bits(x) + 1<<15) >> 16) }
func unpack(x uint16) float32 { return math.Float32frombits(uint32(x) << 16) }

// shortlists is belief propagation for many communities, in memory and time that do not grow with their
// number. It has a rate inside each, and one between any two.
type shortlists struct {
	team     *parallel.Team
	level    *level.Level
	open     *open
	schedule kernel.Schedule

	volume, size []float64         // expected under the beliefs
	terms        []objective.Terms // in bits
	// gains[class*k+r] is how much likelier an edge of that class is inside community r than outside, less 1.
	gains    []float32
	unlinked objective.Terms // that of all the communities to which a row has no edge
	inner    []float64       // twice the weight that the sweep so far expects inside each community

	lists      []shortlist
	slots      []slot
	firstSlots int // the first row that has slots
	next       []shortlist
	nextInner  [][listed]float32
	workers    []shortlister
}

// A shortlister is one worker's scratch space.
type shortlister struct {
	scores   []float32 // by community, in bits; zero between rows
	place    []uint8   // by community: 1 more than its place in the row's shortlist, or 0
	seen     []int32
	received []shortlist // by entry: the factors, less 1
	_        [64]byte
}

func newShortlists(team *parallel.Team, l *level.Level, o *open, start level.Partition) *shortlists {
	s := &shortlists{
		team: team, level: l, open: o, schedule: kernel.NewSchedule(&o.Sparse, kernel.UsualBatches), lists: make([]shortlist, o.Len()),
		terms: make([]objective.Terms, start.K), gains: make([]float32, len(o.values)*start.K), workers: make([]shortlister, team.Size()),
	}
	s.next, s.nextInner = make([]shortlist, s.schedule.Longest), make([][listed]float32, s.schedule.Longest)
	s.volume, s.size = l.Masses(start)
	s.inner = l.EstimateInner(team, start, s.volume, level.Fine)
	s.setRates()
	for u := range s.lists {
		s.lists[u].labels[0], s.lists[u].beliefs[0] = start.Labels[o.row(u)], 1
	}
	s.firstSlots = o.firstSlotted(s.schedule, messageBytes(l.Len(), start.K), 2*listed)
	s.slots = make([]slot, o.Entries()-int(o.Start[s.firstSlots]))
	return s
}

// learn keeps the start's rates unless every row is open. With many communities, few edges lie inside one by chance.
func (s *shortlists) learn() {
	if s.open.rows == nil {
		s.setRates()
	}
}

func (s *shortlists) setRates() {
	const mostGain = 20 // in bits
	for r, volume := range s.volume {
		s.volume[r], s.size[r] = max(volume, 0), max(s.size[r], 0)
	}
	s.unlinked = objective.FitPlanted(s.inner, s.volume).SetTerms(s.terms, s.volume, s.size, s.level.Totals.InverseDispersion, 1)
	for r, p := range s.terms {
		for class, weight := range s.open.values {
			s.gains[class*len(s.terms)+r] = kernel.Exp2(min(weight*p.PerEdge, mostGain)) - 1
		}
	}
	clear(s.inner)
}

func (s *shortlists) sweep() (change float64) {
	s.schedule.Sweep(s.team, func(worker int, rows kernel.Span) {
		w := &s.workers[worker]
		if w.scores == nil {
			k := len(s.terms)
			w.scores, w.place, w.seen = make([]float32, k+16), make([]uint8, k+64), make([]int32, k+16)
		}
		for u := rows.Lo; u < rows.Hi; u++ {
			next := &s.next[u-rows.First]
			s.rank(w, u, s.receive(w, u), next)
			s.nextInner[u-rows.First] = s.send(w, u, next)
		}
	}, func(rows kernel.Span) {
		for u := rows.Lo; u < rows.Hi; u++ {
			old, next, degree := &s.lists[u], &s.next[u-rows.First], float64(s.open.degree[u])
			step := float64(next.beliefs[0] - old.beliefIn(next.labels[0]))
			change += 2 * step * step
			s.weighIn(old, -degree, -1)
			s.weighIn(next, degree, 1)
			for i, inner := range s.nextInner[u-rows.First] {
				s.inner[next.labels[i]] += float64(inner)
			}
			*old = *next
		}
	})
	return change
}

func (s *shortlists) weighIn(list *shortlist, volume, size float64) {
	for i := 0; i < listed && list.beliefs[i] > 0; i++ {
		r := list.labels[i]
		s.volume[r] += volume * float64(list.beliefs[i])
		s.size[r] += size * float64(list.beliefs[i])
		s.terms[r].Volume = float32(s.volume[r])
	}
}

// support adds to a community's score, and returns how many communities have one.
func (w *shortlister) support(r int32, bits float32, found int) int {
	before := w.scores[r]
	w.scores[r], w.seen[found] = before+bits+1e-9, r
	return found + int((math.Float32bits(before)-1)>>31)
}

func (w *shortlister) mark(list *shortlist, step uint8) {
	for i := 0; i < listed && list.beliefs[i] > 0; i++ {
		w.place[list.labels[i]] = step * uint8(i+1)
	}
}

// receive scores the communities of row u's neighbors, and returns their number.
func (s *shortlists) receive(w *shortlister, u int) (found int) {
	o, own := s.open, &s.lists[u]
	found = w.support(own.labels[0], 0, 0)
	for at, end := o.voteRange(u); at < end; at++ {
		r := o.votes[at]
		found = w.support(r, s.open.values[classAt(o.voteClass, at)]*s.terms[r].PerEdge, found)
	}
	first := o.Start[u]
	// Copying first lets the cache misses overlap.
	w.received = w.received[:0]
	for _, v := range o.Adj[first:o.Start[u+1]] {
		w.received = append(w.received, s.lists[v])
	}
	w.mark(own, 1)
	for j := range w.received {
		message, gains := &w.received[j], s.gains[classAt(o.class, first+int64(j))*len(s.terms):]
		// Take out of the neighbor's belief what this row put in.
		unlisted, total, count := float32(1), float32(0), 0
		for ; count < listed && message.beliefs[count] > 0; count++ {
			r := message.labels[count]
			unlisted -= message.beliefs[count]
			if place := w.place[r]; place > 0 && u >= s.firstSlots {
				message.beliefs[count] /= 1 + unpack(s.slots[first+int64(j)-o.Start[s.firstSlots]][place-1])
			} else if place > 0 {
				message.beliefs[count] /= 1 + gains[r]*own.beliefs[place-1]
			}
			total += message.beliefs[count]
		}
		scale := 1 / (total + max(unlisted, 0))
		for i, r := range message.labels[:count] {
			message.beliefs[i] *= scale * gains[r]
			found = w.support(r, kernel.Log2(1+message.beliefs[i]), found)
		}
	}
	w.mark(own, 0)
	return found
}

// rank turns the scores into a shortlist, and clears them.
func (s *shortlists) rank(w *shortlister, u, found int, next *shortlist) {
	const negligible = -20 // in bits
	degree, own := s.open.degree[u], &s.lists[u]
	for i := 0; i < listed && own.beliefs[i] > 0; i++ {
		// A row's own share of a volume does not push it away.
		if r := own.labels[i]; w.scores[r] != 0 {
			w.scores[r] += degree * degree * own.beliefs[i] * s.terms[r].PerDegree
		}
	}
	top := float32(math.Inf(-1))
	for _, r := range w.seen[:found] {
		p := &s.terms[r]
		if w.scores[r] += p.Prior - degree*p.Volume*p.PerDegree; w.scores[r] > top {
			top = w.scores[r]
		}
	}
	unlinkeds := kernel.Log2(float32(s.level.Len())) - degree*s.unlinked.PerDegree - top
	total := kernel.Exp2(min(max(unlinkeds, -100), 20)) * (1 - float32(found)/float32(len(s.terms)))
	*next = shortlist{}
	for _, r := range w.seen[:found] {
		lead := w.scores[r] - top
		w.scores[r] = 0
		if lead < negligible {
			continue
		}
		belief := kernel.Exp2(lead)
		total += belief
		for i := listed - 1; i >= 0 && belief > next.beliefs[i]; i-- {
			if i+1 < listed {
				next.labels[i+1], next.beliefs[i+1] = next.labels[i], next.beliefs[i]
			}
			next.labels[i], next.beliefs[i] = r, belief
		}
	}
	for i := range next.beliefs {
		next.beliefs[i] /= total
	}
}

// send fills row u's slots, and returns the weight that it is expected to have inside each listed community.
func (s *shortlists) send(w *shortlister, u int, next *shortlist) (inner [listed]float32) {
	o, first := s.open, s.open.Start[u]
	w.mark(next, 1)
	for j := range w.received {
		class := classAt(o.class, first+int64(j))
		message, gains, weight := &w.received[j], s.gains[class*len(s.terms):], s.open.values[class]
		sent, total := next.beliefs, float32(1)
		for i := 0; i < listed && message.beliefs[i] > 0; i++ {
			r := message.labels[i]
			if place := w.place[r]; place > 0 {
				without := sent[place-1] / (1 + message.beliefs[i])
				inner[place-1] += weight * without * message.beliefs[i] * (1 + 1/gains[r])
				total += without - sent[place-1]
				sent[place-1] = without
			}
		}
		if u >= s.firstSlots {
			out, scale := &s.slots[first+int64(j)-o.Start[s.firstSlots]], 1/max(total, sent[0]+sent[1]+sent[2]+sent[3])
			for i, r := range next.labels {
				out[i] = pack(gains[r] * sent[i] * scale)
			}
		}
	}
	w.mark(next, 0)
	return inner
}

func (l *shortlist) beliefIn(label int32) (belief float32) {
	for i, r := range l.labels {
		if r == label {
			belief += l.beliefs[i]
		}
	}
	return min(belief, 1)
}

func (s *shortlists) likeliest(u int) (label int32, belief float32) {
	return s.lists[u].labels[0], min(s.lists[u].beliefs[0], 1)
}

func (s *shortlists) beliefIn(u int, label int32) float32 { return s.lists[u].beliefIn(label) }
