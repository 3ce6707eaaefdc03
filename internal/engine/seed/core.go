package seed

import (
	"slices"
	"sort"

	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/survey"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// Core returns the subgraph on the fewest nodes of highest degree that are dense enough by themselves to show
// k communities, or any number if k is 0. It returns nil if that would save little.
func (s Seeder) Core(k int) *level.Level {
	l, entries := s.Level, float64(s.Level.Entries())
	// The smallest community should have its nodes there.
	needed := 6 * tuning.CoreNodes * max(k, 7)
	if k == 0 {
		needed = max(needed, min(l.Len()/16, 5*tuning.CoreNodes*tuning.ManyCommunities))
	}
	// Nodes with a share of the entries have about its square among themselves.
	for share := tuning.CoreShare; share < 2.5*tuning.CoreShare; share += tuning.CoreShare / 3 {
		nodes := sort.Search(l.Len(), func(u int) bool { return float64(l.Start[u]) >= share*entries })
		if nodes < needed || share*share*entries < tuning.CoreDegree*float64(nodes) {
			continue
		}
		// That fails where such nodes avoid each other, as one side of a bipartite graph does.
		if core := l.Head(s.Team, nodes); 2*core.Entries() >= tuning.CoreDegree*nodes {
			return core
		}
		break
	}
	return nil
}

// HidesFromCore reports whether p has missed a community that has no nodes in the core.
// The members of such a one have fewer edges to the core than others do, so only those are surveyed.
func (s Seeder) HidesFromCore(p level.Partition, coreNodes int) bool {
	const belowUsual = 0.8
	l, suspects := s.Level, level.Partition{Labels: slices.Clone(p.Labels), K: p.K}
	share := belowUsual * float64(l.Start[coreNodes]) / float64(l.Entries())
	s.Team.For(l.Len(), 4096, func(_, lo, hi int) {
		for u := lo; u < hi; u++ {
			// Neighbors ascend, so one look tells whether more than this share are in the core.
			neighbors := l.Neighbors(u)
			if u < coreNodes || int(neighbors[int(share*float64(len(neighbors)))]) < coreNodes {
				suspects.Labels[u] = int32(p.K)
			}
		}
	})
	return survey.AnyDivides(s.Team, l, suspects, s.Seed)
}
