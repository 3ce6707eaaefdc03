package improve

import (
	"slices"

	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// Connect makes every community of p connected. A fragment, which is a piece far smaller than its community's largest,
// joins the neighboring community that it has most weight to. Other pieces become communities. It calls moved
// for the nodes of the fragments.
func Connect(team *parallel.Team, l *level.Level, p *level.Partition, moved func(node int)) {
	pieces := l.Pieces(team, *p)
	if pieces.K == p.K {
		return
	}
	nodes, first := pieces.Members()
	members := func(piece int32) []int32 { return nodes[first[piece]:first[piece+1]] }
	largest := make([]int, p.K)
	for piece := range int32(pieces.K) {
		r := p.Labels[members(piece)[0]]
		largest[r] = max(largest[r], len(members(piece)))
	}
	// Fragments wait under one more label until they have found a community.
	waiting, labels := int32(pieces.K), slices.Clone(pieces.Labels)
	var queue []int32
	for piece := range int32(pieces.K) {
		size, most := len(members(piece)), largest[p.Labels[members(piece)[0]]]
		if size < most && float64(size) <= max(1, tuning.FragmentShare*float64(most)) {
			queue = append(queue, piece)
			for _, u := range members(piece) {
				labels[u] = waiting
				moved(int(u))
			}
		}
	}
	var tally kernel.Tally
	tally.Reserve(pieces.K + 1)
	for i := 0; i < len(queue); i++ {
		if i%1024 == 0 {
			team.Check()
		}
		fragment := members(queue[i])
		if labels[fragment[0]] != waiting {
			continue
		}
		to := heaviest(&tally, l, labels, fragment, waiting)
		if to == waiting {
			continue
		}
		for _, u := range fragment {
			labels[u] = to
		}
		// A fragment among fragments gets another turn once a neighbor has found a community.
		for _, u := range fragment {
			for _, v := range l.Neighbors(int(u)) {
				if labels[v] == waiting {
					queue = append(queue, pieces.Labels[v])
				}
			}
		}
	}
	*p = level.Partition{Labels: labels, K: pieces.K + 1}
	p.Compact()
}

// Attach moves each node that has no neighbor in its community to the community that it has most weight to,
// unless that would leave its own empty. It calls moved for those nodes.
func Attach(team *parallel.Team, l *level.Level, p level.Partition, moved func(node int)) {
	isStranded := func(u int32) bool {
		return !slices.ContainsFunc(l.Neighbors(int(u)), func(v int32) bool { return p.Labels[v] == p.Labels[u] })
	}
	const grain = 4096
	stranded := make([][]int32, parallel.Chunks(l.Len(), grain))
	team.For(l.Len(), grain, func(_, lo, hi int) {
		for u := int32(lo); u < int32(hi); u++ {
			if isStranded(u) {
				stranded[lo/grain] = append(stranded[lo/grain], u)
			}
		}
	})
	nodes := slices.Concat(stranded...)
	if len(nodes) == 0 {
		return
	}
	var tally kernel.Tally
	tally.Reserve(p.K)
	sizes := p.Sizes()
	// A node that leaves strands no other, since it had no neighbor there.
	for i, u := range nodes {
		if i%grain == 0 {
			team.Check()
		}
		if own := p.Labels[u]; sizes[own] > 1 && isStranded(u) {
			p.Labels[u] = heaviest(&tally, l, p.Labels, nodes[i:i+1], own)
			sizes[own]--
			sizes[p.Labels[u]]++
			moved(int(u))
		}
	}
}

// AbsorbSingletons moves each node that is alone to the community that it has most weight to.
func AbsorbSingletons(team *parallel.Team, l *level.Level, p *level.Partition) {
	var tally kernel.Tally
	tally.Reserve(p.K)
	sizes := p.Sizes()
	for u, own := range p.Labels {
		if u%4096 == 0 {
			team.Check()
		}
		if sizes[own] == 1 {
			p.Labels[u] = heaviest(&tally, l, p.Labels, []int32{int32(u)}, own)
			sizes[p.Labels[u]]++
		}
	}
	p.Compact()
}

// heaviest returns the label, other than the excepted one, that the nodes have most weight to, or else that one.
func heaviest(tally *kernel.Tally, l *level.Level, labels, nodes []int32, except int32) int32 {
	volume := 0.0
	for _, u := range nodes {
		volume += float64(l.Degree[u])
	}
	for _, u := range nodes {
		tally.Add(&l.Sparse, labels, u, l.TallyScale(volume))
	}
	best, most := except, int64(0)
	for _, label := range tally.Labels() {
		if weight := tally.Take(label); weight > most && label != except {
			best, most = label, weight
		}
	}
	return best
}
