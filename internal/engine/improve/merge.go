package improve

import (
	"cmp"
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// Merge joins adjacent groups for as long as that gains something, and more than least are left.
// It relabels p, whose contraction groups is, and returns the new contraction.
func Merge(team *parallel.Team, groups *level.Level, p *level.Partition, by objective.Criterion, least int) *level.Level {
	return merge(team, groups, p, by, least, false)
}

// MergeTo is like Merge, but goes on with the mergers that lose least until k groups are left, or none are adjacent.
func MergeTo(team *parallel.Team, groups *level.Level, p *level.Partition, by objective.Criterion, k int) *level.Level {
	return merge(team, groups, p, by, k, true)
}

// A proposal is a group's best partner.
type proposal struct {
	group, partner int32
	gain           float64
}

func merge(team *parallel.Team, groups *level.Level, p *level.Partition, by objective.Criterion, k int, force bool) *level.Level {
	joined := level.Singletons(groups.Len())
	for groups.Len() > k {
		proposals := propose(team, groups, by(groups, joined))
		if !force || slices.ContainsFunc(proposals, func(p proposal) bool { return p.gain > 0 }) {
			proposals = slices.DeleteFunc(proposals, func(p proposal) bool { return p.gain <= 0 })
		}
		if len(proposals) == 0 {
			break
		}
		slices.SortFunc(proposals, func(a, b proposal) int { return cmp.Or(cmp.Compare(b.gain, a.gain), int(a.group-b.group)) })
		// The worse proposals wait a round: the mergers before them may give those groups better partners.
		step := accept(groups, proposals[:max(1, min(len(proposals), groups.Len()-k)*2/3)])
		groups = groups.Contract(team, step)
		joined.Project(step)
	}
	if joined.K < p.K {
		p.Project(joined)
	}
	return groups
}

// propose finds the best partner of each group that has a neighbor.
func propose(team *parallel.Team, groups *level.Level, gainOf objective.Gain) []proposal {
	proposals := make([]proposal, groups.Len())
	groups.EachRange(team, func(_, lo, hi int) {
		for r := lo; r < hi; r++ {
			best := proposal{int32(r), -1, math.Inf(-1)}
			for at := groups.Start[r]; at < groups.Start[r+1]; at++ {
				gain := gainOf(r, int(groups.Adj[at]), float64(groups.Weights[at]))
				if gain > best.gain || best.partner < 0 {
					best.partner, best.gain = groups.Adj[at], gain
				}
			}
			proposals[r] = best
		}
	})
	return slices.DeleteFunc(proposals, func(p proposal) bool { return p.partner < 0 })
}

// accept joins each group that is still alone to its partner, if that has not itself joined another.
func accept(groups *level.Level, proposals []proposal) level.Partition {
	step, grown := level.Singletons(groups.Len()), make([]float32, groups.Len())
	for _, p := range proposals {
		// The smaller joins the larger, or a hub would leave with one leaf in each round.
		small, large := p.group, p.partner
		if groups.Degree[small] > groups.Degree[large] {
			small, large = large, small
		}
		areFree := grown[small] == 0 && step.Labels[small] == small && step.Labels[large] == large
		// A partner that has grown by half is no longer the group that was judged.
		if areFree && grown[large] < groups.Degree[large]/2 {
			step.Labels[small] = large
			grown[large] += groups.Degree[small]
		}
	}
	step.Compact()
	return step
}
