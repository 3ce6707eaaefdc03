package improve

import (
	"cmp"
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// A Merger joins adjacent groups. Its methods relabel p, whose contraction groups is, and return the new contraction.
type Merger struct {
	Team    *parallel.Team
	By      objective.Criterion
	MaxSize int // of a group that it makes, unless 0
}

// WhileGaining merges for as long as that gains something, and more than least groups are left.
func (m Merger) WhileGaining(groups *level.Level, p *level.Partition, least int) *level.Level {
	return m.merge(groups, p, least, false)
}

// To goes on with the mergers that lose least until k groups are left, or none are adjacent.
func (m Merger) To(groups *level.Level, p *level.Partition, k int) *level.Level {
	return m.merge(groups, p, k, true)
}

func (m Merger) fits(size int32) bool { return m.MaxSize == 0 || int(size) <= m.MaxSize }

// A proposal is a group's best partner.
type proposal struct {
	group, partner int32
	gain           float64
}

func (m Merger) merge(groups *level.Level, p *level.Partition, k int, force bool) *level.Level {
	joined := level.Singletons(groups.Len())
	for groups.Len() > k {
		proposals := m.propose(groups, m.By(groups, joined))
		if !force || slices.ContainsFunc(proposals, func(p proposal) bool { return p.gain > 0 }) {
			proposals = slices.DeleteFunc(proposals, func(p proposal) bool { return p.gain <= 0 })
		}
		if len(proposals) == 0 {
			break
		}
		slices.SortFunc(proposals, func(a, b proposal) int { return cmp.Or(cmp.Compare(b.gain, a.gain), int(a.group-b.group)) })
		// The worse proposals wait a round: the mergers before them may give those groups better partners.
		step := m.accept(groups, proposals[:max(1, min(len(proposals), groups.Len()-k)*2/3)])
		groups = groups.Contract(m.Team, step)
		joined.Project(step)
	}
	if joined.K < p.K {
		p.Project(joined)
	}
	return groups
}

// propose finds the best partner of each group that has a neighbor.
func (m Merger) propose(groups *level.Level, gainOf objective.Gain) []proposal {
	proposals := make([]proposal, groups.Len())
	groups.EachRange(m.Team, func(_, lo, hi int) {
		for r := lo; r < hi; r++ {
			best := proposal{int32(r), -1, math.Inf(-1)}
			for at := groups.Start[r]; at < groups.Start[r+1]; at++ {
				if !m.fits(groups.Sizes[r] + groups.Sizes[groups.Adj[at]]) {
					continue
				}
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
func (m Merger) accept(groups *level.Level, proposals []proposal) level.Partition {
	step, grown := level.Singletons(groups.Len()), make([]float32, groups.Len())
	sizes := slices.Clone(groups.Sizes)
	for _, p := range proposals {
		// The smaller joins the larger, or a hub would leave with one leaf in each round.
		small, large := p.group, p.partner
		if groups.Degree[small] > groups.Degree[large] {
			small, large = large, small
		}
		areFree := grown[small] == 0 && step.Labels[small] == small && step.Labels[large] == large
		// A partner that has grown by half is no longer the group that was judged.
		if areFree && grown[large] < groups.Degree[large]/2 && m.fits(sizes[large]+sizes[small]) {
			sizes[large] += sizes[small]
			step.Labels[small] = large
			grown[large] += groups.Degree[small]
		}
	}
	step.Compact()
	return step
}
