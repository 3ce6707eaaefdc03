package improve

import (
	"slices"

	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// DivideTo makes p use exactly k labels, where it uses at most k, by halving its largest communities.
func DivideTo(team *parallel.Team, l *level.Level, p *level.Partition, k int) {
	for p.Compact(); p.K < k; {
		nodes, start := p.Members()
		size := func(r int32) int { return int(start[r+1] - start[r]) }
		order := level.Singletons(p.K).Labels
		slices.SortStableFunc(order, func(a, b int32) int { return size(b) - size(a) })
		for _, r := range order[:min(k-p.K, len(order))] {
			if size(r) == 1 || 2*size(r) < size(order[0]) {
				break
			}
			team.Check()
			halve(l, p, nodes[start[r]:start[r+1]])
		}
	}
}

// halve gives a new label to half of a community's members, found breadth first so that they hang together.
func halve(l *level.Level, p *level.Partition, members []int32) {
	old, taken := p.Labels[members[0]], make([]int32, 0, len(members)/2)
	take := func(u int32) {
		if p.Labels[u] == old && len(taken) < cap(taken) {
			p.Labels[u] = int32(p.K)
			taken = append(taken, u)
		}
	}
	for seed, next := len(members)-1, 0; len(taken) < cap(taken); seed-- {
		for take(members[seed]); next < len(taken) && len(taken) < cap(taken); next++ {
			for _, v := range l.Neighbors(int(taken[next])) {
				take(v)
			}
		}
	}
	p.K++
}
