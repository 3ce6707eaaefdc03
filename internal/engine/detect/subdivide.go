package detect

import (
	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/survey"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// subdivide divides a community as if it were the whole graph, and merges the parts whose division noise would give,
// up to a size unless that is 0. The parts are connected. It also returns their contraction.
func subdivide(team *parallel.Team, community *level.Level, seed uint64, maxSize int) (level.Partition, *level.Level) {
	search := improve.Multilevel{Team: team, Objective: objective.Modularity(1, community.Totals.Volume), Seed: seed}
	parts := community.Pieces(team, search.Run(community))
	if parts.K == 1 && maxSize > 0 {
		// A clique or a star has no division that is better than another.
		parts = level.Singletons(community.Len())
	}
	return parts, mergeNoise(team, community, &parts, maxSize)
}

func mergeNoise(team *parallel.Team, l *level.Level, p *level.Partition, maxSize int) *level.Level {
	merger := improve.Merger{Team: team, By: objective.ByNoise(team, l, *p), MaxSize: maxSize}
	return merger.WhileGaining(l.Contract(team, *p), p, 1)
}

// isSignificant reports whether a community's parts are more than noise: they pay, or it has excess triangles.
func isSignificant(community, parts *level.Level) bool {
	return parts.Len() > 1 && (objective.Saving(parts) > 0 || survey.SampleWedges(community).HasExcess())
}

// middleLevel returns a partition between a whole community and its parts, or the parts if those are all alike.
func middleLevel(team *parallel.Team, parts level.Partition, groups *level.Level, seed uint64) level.Partition {
	if objective.IsFlat(groups) {
		return parts
	}
	goal := objective.Modularity(1/tuning.LevelStep, groups.Totals.Volume)
	joined := groups.Pieces(team, improve.Multilevel{Team: team, Objective: goal, Seed: seed}.Run(groups))
	if joined.K == 1 {
		return parts
	}
	return parts.Projected(team, joined)
}

// A divider returns nested partitions of one community's subgraph, the coarsest first, or nil to leave it whole.
type divider func(alone *parallel.Team, members []int32, community *level.Level) []level.Partition

// divideEach returns depth partitions of the whole graph, in which each of p's communities that is chosen has
// given way to its parts.
func divideEach(team *parallel.Team, l *level.Level, p level.Partition, chosen func(r int) bool, depth int, divide divider) []level.Partition {
	// The chosen communities are numbered anew, and the rest get the label after theirs.
	selection, original := level.Partition{Labels: make([]int32, p.K)}, []int{}
	for r := range p.K {
		selection.Labels[r] = -1
		if chosen(r) {
			selection.Labels[r] = int32(len(original))
			original = append(original, r)
		}
	}
	for r, label := range selection.Labels {
		if label < 0 {
			selection.Labels[r] = int32(len(original))
		}
	}
	selection.K = len(original)

	levels, extra := make([]level.Partition, depth), make([][]int32, depth)
	for i := range levels {
		levels[i].Labels, extra[i] = make([]int32, l.Len()), make([]int32, p.K+1)
	}
	l.Induce(team, p.Projected(team, selection), func(alone *parallel.Team, r int, members []int32, community *level.Level) {
		nested := []level.Partition{level.Singletons(len(members))}
		if community.Entries() > 0 {
			nested = divide(alone, members, community)
		}
		for i := 0; i < depth && nested != nil; i++ {
			parts := nested[min(i, len(nested)-1)]
			for j, u := range members {
				levels[i].Labels[u] = parts.Labels[j]
			}
			extra[i][original[r]+1] = int32(parts.K - 1)
		}
	})
	team.For(depth, 1, func(_, i, _ int) {
		for r := range p.K {
			extra[i][r+1] += extra[i][r]
		}
		for u, r := range p.Labels {
			levels[i].Labels[u] += r + extra[i][r]
		}
		levels[i].K = p.K + int(extra[i][p.K])
	})
	return levels
}
