package level

import (
	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// Head returns the subgraph on the first nodes of a finest level. Some of them may have no edge in it.
func (l *Level) Head(team *parallel.Team, nodes int) *Level {
	start := l.HeadStarts(team, nodes)
	return New(team, kernel.Sparse{
		Start: start, Adj: kernel.Head(team, &l.Sparse, start, l.Adj), Weights: kernel.Head(team, &l.Sparse, start, l.Weights),
	})
}

// Induce passes visit the subgraph on each community of a finest level, several at a time. Node i of a subgraph
// is members[i], and may have no edge in it. Nodes with the label p.K are in no community.
func (l *Level) Induce(team *parallel.Team, p Partition, visit func(alone *parallel.Team, r int, members []int32, subgraph *Level)) {
	nodes, first := Partition{p.Labels, p.K + 1}.Members()
	// Each node's inner entries are first gathered where there is room for all that it has.
	members := first[p.K]
	place, room := huge.Make[int32](len(nodes)), huge.Make[int64](int(members)+1)
	kernel.Fill(place, -1)
	for i, u := range nodes[:members] {
		place[u], room[i+1] = int32(i), room[i]+l.Start[u+1]-l.Start[u]
	}
	all, kept := kernel.Sparse{Adj: huge.Make[int32](int(room[members]))}, make([]int32, members)
	if l.Weights != nil {
		all.Weights = huge.Make[float32](len(all.Adj))
	}
	l.EachRange(team, func(_, lo, hi int) {
		for u := lo; u < hi; u++ {
			if i, r := place[u], p.Labels[u]; i >= 0 {
				kept[i] = l.copyInner(&all, room[i], u, place, first[r], first[r+1])
			}
		}
	})
	team.Each(p.K, 1+p.K/1024, func(alone *parallel.Team, r int) {
		lo, hi := first[r], first[r+1]
		base, end := room[lo], room[hi]
		sub := kernel.Sparse{Start: make([]int64, hi-lo+1), Adj: all.Adj[base:end:end]}
		if l.Weights != nil {
			sub.Weights = all.Weights[base:end]
		}
		for i, count := range kept[lo:hi] {
			from, to := room[int(lo)+i]-base, sub.Start[i]
			sub.Start[i+1] = to + int64(copy(sub.Adj[to:], sub.Adj[from:][:count]))
			if l.Weights != nil {
				copy(sub.Weights[to:], sub.Weights[from:][:count])
			}
		}
		visit(alone, r, nodes[lo:hi], New(alone, sub))
	})
}

// copyInner writes to sub, from at on, node u's entries whose places lie between lo and hi, and counts them.
func (l *Level) copyInner(sub *kernel.Sparse, at int64, u int, place []int32, lo, hi int32) (count int32) {
	neighbors := l.Neighbors(u)
	out := sub.Adj[at:][:len(neighbors)]
	kernel.Lookup(out, place, neighbors)
	for j, v := range out {
		// Writing every entry avoids a branch that cannot be predicted.
		out[count] = v - lo
		if l.Weights != nil {
			sub.Weights[at+int64(count)] = l.Weights[l.Start[u]+int64(j)]
		}
		count += int32((uint64(uint32(v-lo)) - uint64(hi-lo)) >> 63)
	}
	return count
}
