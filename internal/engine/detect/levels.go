package detect

import (
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// MaxLevels bounds a hierarchy.
const MaxLevels = 12

// A Nester builds the levels above and below a partition of a whole graph. Their communities are connected.
type Nester struct {
	Team  *parallel.Team
	Level *level.Level
	Seed  uint64
	// Unchanged says that any previous labels are this graph's own, so that no node may move.
	Unchanged bool
}

// Coarser returns ever coarser partitions. It lowers the resolution on the contracted graph, until the edges
// between the groups look random: then no two belong together more than any others.
func (n Nester) Coarser(p level.Partition) (levels []level.Partition) {
	groups := n.Level.Contract(n.Team, p)
	goal := objective.Modularity(objective.FittedResolution(groups), n.Level.Totals.Volume)
	for len(levels) < MaxLevels/3 && groups.Entries() > 0 && !objective.IsFlat(groups) {
		goal.Penalty /= math.Sqrt(tuning.LevelRatio)
		joined := groups.Pieces(n.Team, improve.Multilevel{Team: n.Team, Objective: goal, Seed: n.Seed}.Run(groups))
		coarse := groups.Contract(n.Team, joined)
		// One community for each component says nothing new.
		if coarse.Entries() == 0 {
			break
		}
		if tuning.LevelRatio*effectiveCount(coarse) <= effectiveCount(groups) {
			p, groups = p.Projected(n.Team, joined), coarse
			levels = append(levels, p)
		}
	}
	return levels
}

// effectiveCount is the number of equal groups that would be as concentrated (Simpson's index, inverted).
func effectiveCount(groups *level.Level) float64 {
	squares := 0.0
	for _, volume := range groups.Degree {
		squares += float64(volume) * float64(volume)
	}
	return groups.Totals.Volume * groups.Totals.Volume / squares
}

// Finer returns at most this many ever finer partitions. A community is divided only where that is more than noise.
func (n Nester) Finer(p level.Partition, most int) (levels []level.Partition) {
	isNew := slices.Repeat([]bool{true}, p.K)
	for len(levels) < most {
		sizes := p.Sizes()
		canDivide := func(r int) bool { return isNew[r] && sizes[r] >= tuning.ToyNodes }
		next := divideEach(n.Team, n.Level, p, canDivide, 2, func(alone *parallel.Team, _ []int32, community *level.Level) []level.Partition {
			return n.significantParts(alone, community)
		})
		middle, fine := next[0], next[1]
		if fine.K == p.K {
			break
		}
		if middle.K < fine.K && len(levels)+1 < most {
			levels = append(levels, middle)
		}
		levels = append(levels, fine)
		fineSizes := fine.Sizes()
		isNew = make([]bool, fine.K)
		for u, r := range fine.Labels {
			isNew[r] = fineSizes[r] < sizes[p.Labels[u]]
		}
		p = fine
	}
	return levels
}

// significantParts returns a community's middle level and its parts, or nil if it has none that are more than noise.
func (n Nester) significantParts(team *parallel.Team, community *level.Level) []level.Partition {
	parts, groups := subdivide(team, community, n.Seed, 0)
	if !isSignificant(community, groups) {
		return nil
	}
	return []level.Partition{middleLevel(team, parts, groups, n.Seed), parts}
}

// Capped divides the communities that have more than maxSize nodes, again and again. It returns the partition
// after each round, of which the last has none.
func (n Nester) Capped(p level.Partition, maxSize int) (levels []level.Partition) {
	for sizes := p.Sizes(); int(slices.Max(sizes)) > maxSize; sizes = p.Sizes() {
		// A hub can keep most of its community in every round. Growing groups from single nodes always ends.
		isLast := len(levels)+2 >= MaxLevels-MaxLevels/3
		isLarge := func(r int) bool { return int(sizes[r]) > maxSize }
		p = divideEach(n.Team, n.Level, p, isLarge, 1, func(alone *parallel.Team, _ []int32, community *level.Level) []level.Partition {
			parts := level.Singletons(community.Len())
			if isLast {
				mergeNoise(alone, community, &parts, maxSize)
			} else {
				parts, _ = subdivide(alone, community, n.Seed, maxSize)
			}
			return []level.Partition{parts}
		})[0]
		levels = append(levels, p)
	}
	return levels
}

// KeepCapped moves the nodes of a previous partition under a cap, and returns what made the moves. It goes by the
// named objective if that is CPM, or asks for smaller communities than the previous ones suggest.
func (n Nester) KeepCapped(previous []int32, maxSize int, named objective.Potts) (level.Partition, Steady) {
	p := level.Partition{Labels: slices.Clone(previous), K: int(max(slices.Max(previous), 0)) + 1}
	n.Level.Spread(&p)
	steady := n.steady(n.Team, n.Level, p, previous, maxSize)
	if named.BySize || named.Penalty > steady.Objective.Penalty {
		steady.Objective = named
	}
	if n.Unchanged {
		return p, steady
	}
	return n.Level.Pieces(n.Team, steady.Moves()), steady
}

// KeepFiner divides p's communities as a previous, finer level did, and moves the nodes within each.
func (n Nester) KeepFiner(p level.Partition, previous []int32) level.Partition {
	homes, _ := largestOverlaps(n.Team, previous, p.Labels)
	all := func(int) bool { return true }
	return divideEach(n.Team, n.Level, p, all, 1, func(alone *parallel.Team, members []int32, community *level.Level) []level.Partition {
		// A node that has come from another community has no part here yet.
		own := slices.Repeat([]int32{-1}, len(members))
		for i, u := range members {
			if was := previous[u]; was >= 0 && homes[was].B == p.Labels[u] {
				own[i] = was
			}
		}
		switch slices.Max(level.Densify(own)) {
		case -1:
			return n.significantParts(alone, community)
		case 0:
			return nil
		}
		parts := level.Partition{Labels: own, K: int(slices.Max(own)) + 1}
		community.Spread(&parts)
		if !n.Unchanged {
			n.steady(alone, community, parts, slices.Clone(own), 0).Refine(&parts, 0)
			improve.Connect(alone, community, &parts, func(int) {})
			// Parts stay for as long as they explain half of what they cost, lest they come and go.
			groups := community.Contract(alone, parts)
			if 2*objective.LogLikelihood(groups) < objective.Cost(groups) && !isSignificant(community, groups) {
				return n.significantParts(alone, community)
			}
		}
		return []level.Partition{parts}
	})[0]
}

// KeepCoarser joins p's communities as a previous, coarser level did. Each goes where most of its nodes were.
func (n Nester) KeepCoarser(p level.Partition, previous []int32) level.Partition {
	_, homes := largestOverlaps(n.Team, previous, p.Labels)
	parents := make([]int32, p.K)
	for r, home := range homes {
		parents[r] = -1
		if home.Nodes > 0 {
			parents[r] = home.A
		}
	}
	groups, joined := n.Level.Contract(n.Team, p), level.Partition{Labels: level.Densify(parents)}
	joined.K = int(max(slices.Max(joined.Labels), 0)) + 1
	groups.Spread(&joined)
	return p.Projected(n.Team, groups.Pieces(n.Team, joined))
}

// steady moves nodes at the resolution that suits p.
func (n Nester) steady(team *parallel.Team, l *level.Level, p level.Partition, previous []int32, maxSize int) Steady {
	goal := objective.Modularity(objective.FittedResolution(l.Outline(team, p)), l.Totals.Volume)
	return Steady{Team: team, Level: l, Objective: goal, Previous: previous, Seed: n.Seed, Share: 1, MaxSize: maxSize}
}

// Confidence is that of a partition which no search can repeat, such as one under a cap.
// It goes by each node's surroundings alone.
func (n Nester) Confidence(p level.Partition) []float32 {
	return newDetector(n.Team, n.Level, Request{}).stability(candidate{}, p)
}
