package survey

import (
	"math/rand/v2"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// A Rewirer draws simple graphs with the degrees of a finest level, by double edge swaps (Maslov and Sneppen 2002).
// The weights are dealt out anew.
type Rewirer struct {
	matrix kernel.Sparse
	from   []int32 // by entry: its row
	rng    *rand.Rand
}

// NewRewirer copies the level.
func NewRewirer(l *level.Level, seed uint64) *Rewirer {
	r := &Rewirer{rng: rand.New(rand.NewPCG(seed, 1))}
	r.matrix = kernel.Sparse{Start: l.Start, Adj: slices.Clone(l.Adj[:l.Entries()])}
	if l.Weights != nil {
		r.matrix.Weights = slices.Clone(l.Weights[:l.Entries()])
	}
	for u := range l.Len() {
		for range l.Neighbors(u) {
			r.from = append(r.from, int32(u))
		}
	}
	return r
}

// Next returns a graph that holds until the next call.
func (r *Rewirer) Next(team *parallel.Team) *level.Level {
	m := &r.matrix
	for i := range m.Adj {
		j := r.rng.IntN(len(m.Adj))
		a, b, c, d := r.from[i], m.Adj[i], r.from[j], m.Adj[j]
		if a == c || b == d {
			continue
		}
		if m.Weights != nil {
			first, second := m.Weights[i], m.Weights[j]
			m.Weights[i], m.Weights[r.entry(b, a)] = second, second
			m.Weights[j], m.Weights[r.entry(d, c)] = first, first
		}
		// a–b and c–d become a–d and c–b.
		if a == d || b == c || r.entry(a, d) >= 0 || r.entry(c, b) >= 0 {
			continue
		}
		back, otherBack := r.entry(b, a), r.entry(d, c)
		m.Adj[i], m.Adj[otherBack], m.Adj[j], m.Adj[back] = d, a, b, c
		if m.Weights != nil {
			m.Weights[otherBack], m.Weights[back] = m.Weights[i], m.Weights[j]
		}
	}
	for u := range m.Len() {
		r.sortRow(u)
	}
	return level.New(team, *m)
}

// entry returns where v stands in row u, or -1.
func (r *Rewirer) entry(u, v int32) int64 {
	first := r.matrix.Start[u]
	at := slices.Index(r.matrix.Adj[first:r.matrix.Start[u+1]], v)
	if at < 0 {
		return -1
	}
	return first + int64(at)
}

// sortRow is an insertion sort, which costs no more than the searches did.
func (r *Rewirer) sortRow(u int) {
	m := &r.matrix
	for next := m.Start[u] + 1; next < m.Start[u+1]; next++ {
		for at := next; at > m.Start[u] && m.Adj[at] < m.Adj[at-1]; at-- {
			m.Adj[at], m.Adj[at-1] = m.Adj[at-1], m.Adj[at]
			if m.Weights != nil {
				m.Weights[at], m.Weights[at-1] = m.Weights[at-1], m.Weights[at]
			}
		}
	}
}
