package belief

import (
	"math"

	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// open is the part of a level whose labels are still in doubt, with rows of its own.
// Its settled neighbors keep their labels, and act on it only as votes.
type open struct {
	kernel.Sparse // without weights, which the classes give
	classes
	degree []float32
	rows   []int32 // in the level; nil if all its rows are open

	// Row u's votes are the first entries of votes[voteStart[u]:voteStart[u+1]], as many as it has settled neighbors.
	voteStart []int64
	votes     []int32
	voteClass []uint8
}

func allOpen(l *level.Level, weights classes) *open {
	return &open{Sparse: kernel.Sparse{Start: l.Start, Adj: l.Adj}, classes: weights, degree: l.Degree}
}

func (o *open) row(u int) int {
	if o.rows == nil {
		return u
	}
	return int(o.rows[u])
}

// voteRange returns where row u's votes lie.
func (o *open) voteRange(u int) (lo, hi int64) {
	if o.rows == nil {
		return 0, 0
	}
	return o.voteStart[u], o.voteStart[u+1] - (o.Start[u+1] - o.Start[u])
}

func classAt(classes []uint8, at int64) int {
	if classes == nil {
		return 0
	}
	return int(classes[at])
}

// unsettled returns the rows that are not settled.
func unsettled(team *parallel.Team, l *level.Level, weights classes, labels []int32, lead []float32) *open {
	count := 0
	// A settled row's code is its label. An open one's is negative: the complement of its new row.
	codes, rows := huge.Make[int32](l.Len()), make([]int32, l.Len()+1)
	for u, label := range labels {
		rows[count] = int32(u)
		// The mask is all ones for an open row, which a branch could not predict.
		isOpen := ^(int32(math.Float32bits(tuning.SettledLead-lead[u])) >> 31)
		codes[u] = label&^isOpen | ^int32(count)&isOpen
		count -= int(isOpen)
	}
	o := &open{rows: rows[:count], degree: make([]float32, count), voteStart: make([]int64, count+1)}
	o.values = weights.values
	for i, u := range o.rows {
		o.degree[i], o.voteStart[i+1] = l.Degree[u], o.voteStart[i]+l.Start[u+1]-l.Start[u]
	}
	o.Start, o.votes = make([]int64, count+1), huge.Make[int32](int(o.voteStart[count]))
	if weights.class != nil {
		o.voteClass = make([]uint8, len(o.votes))
	}

	const grain = 512
	team.For(count, grain, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			first, place := l.Start[o.rows[i]], o.voteStart[i]
			out := o.votes[place:o.voteStart[i+1]]
			front, back := 0, len(out)-1
			for j, v := range l.Adj[first:][:len(out)] {
				// Writing to both ends avoids a branch that cannot be predicted.
				code := codes[v]
				out[front], out[back] = code, code
				if weights.class != nil {
					o.voteClass[place+int64(front)], o.voteClass[place+int64(back)] = weights.class[first+int64(j)], weights.class[first+int64(j)]
				}
				front, back = front+1+int(code>>31), back+int(code>>31)
			}
			o.Start[i+1] = int64(len(out) - front)
		}
	})
	for i := range count {
		o.Start[i+1] += o.Start[i]
	}
	o.Adj = make([]int32, o.Entries(), o.Entries()+kernel.Slack)
	if weights.class != nil {
		o.class = make([]uint8, o.Entries())
	}
	team.For(count, 4*grain, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			_, from := o.voteRange(i)
			for j, code := range o.votes[from:o.voteStart[i+1]] {
				o.Adj[o.Start[i]+int64(j)] = ^code
			}
			if weights.class != nil {
				copy(o.class[o.Start[i]:], o.voteClass[from:o.voteStart[i+1]])
			}
		}
	})
	return o
}
