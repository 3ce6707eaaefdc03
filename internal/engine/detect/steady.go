package detect

import (
	"slices"

	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/score"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// Steady maximises a Potts objective, less a price for each node that leaves its previous community.
type Steady struct {
	Team      *parallel.Team
	Level     *level.Level
	Objective objective.Potts
	Previous  []int32 // by node; -1 for a new one
	Seed      uint64
	Share     float64 // of the budget
}

// Run moves single nodes. Those moves cannot split a community, so where the graph is small or has
// changed much, it also asks for a cold search, with its objective, and takes what that does clearly better.
func (s Steady) Run(cold func() (level.Partition, objective.Potts)) level.Partition {
	warm := s.Moves()
	if !s.NeedsRival(warm) {
		return warm
	}
	rival, goal := cold()
	return s.Graft(warm, rival, goal)
}

func (s Steady) inertia() float64 {
	return tuning.Inertia * s.Level.Totals.Volume / float64(s.Level.Totals.Entries)
}

// Moves starts each new node alone, and moves and merges what gains more than the price.
func (s Steady) Moves() level.Partition {
	old := int(slices.Max(s.Previous)) + 1
	p := level.Partition{Labels: slices.Clone(s.Previous), K: old}
	for u, label := range p.Labels {
		if label < 0 {
			p.Labels[u] = int32(p.K)
			p.K++
		}
	}
	s.Refine(&p, 0)
	s.merge(&p, p.Clone())
	return p
}

// Refine moves the nodes that gain more than the price. Unless k is 0, it keeps p's k communities.
func (s Steady) Refine(p *level.Partition, k int) {
	improve.Multilevel{Team: s.Team, Objective: s.Objective, Seed: s.Seed}.Refine(s.Level, p, s.Previous, float32(s.inertia()))
	if p.K < k {
		improve.DivideTo(s.Team, s.Level, p, k)
	}
}

// NeedsRival reports whether a cold search is cheap, or so many nodes are new or have moved that it may do better.
func (s Steady) NeedsRival(p level.Partition) bool {
	if float64(s.Level.Entries())*tuning.StartPasses*8 <= s.Share*tuning.Budget {
		return true
	}
	return float64(len(p.Labels)-s.stayed(p)) > tuning.UsualChange*float64(len(p.Labels))
}

// Graft cuts from warm's communities those that only cold has, and keeps the cuts that gain more than their price.
// So one community can be born, split or merge without the rest being drawn anew. It returns cold if that is better still.
func (s Steady) Graft(warm, cold level.Partition, goal objective.Potts) level.Partition {
	s.Objective = goal
	inCold, inWarm := largestOverlaps(s.Team, warm.Labels, cold.Labels)
	p := level.Partition{Labels: slices.Clone(warm.Labels), K: warm.K + cold.K}
	for u, c := range cold.Labels {
		// New nodes had only a guess for a start, which may have scattered a new community.
		home := inWarm[c].A
		if inCold[home].B != c && (warm.Labels[u] == home || s.Previous[u] < 0) {
			p.Labels[u] = int32(warm.K) + c
		}
	}
	p.Compact()
	s.merge(&p, warm)
	best, most := warm, s.worth(warm)
	for _, rival := range []level.Partition{p, cold} {
		if worth := s.worth(rival); worth > most {
			best, most = rival, worth
		}
	}
	return best
}

// merge joins p's groups where that gains. Two groups from one community of warm spare the price of the
// smaller one's old nodes by it, and any other two pay that price.
func (s Steady) merge(p *level.Partition, warm level.Partition) {
	origins, oldNodes := make([]int32, p.K), make([]float64, p.K)
	for u, label := range p.Labels {
		if s.Previous[u] >= 0 {
			origins[label] = warm.Labels[u]
			oldNodes[label]++
		}
	}
	priced := func(groups *level.Level, joined level.Partition) objective.Gain {
		origin, nodes, most := make([]int32, joined.K), make([]float64, joined.K), make([]float64, joined.K)
		for first, r := range joined.Labels {
			nodes[r] += oldNodes[first]
			if oldNodes[first] > most[r] {
				origin[r], most[r] = origins[first], oldNodes[first]
			}
		}
		gain, inertia := objective.ByPotts(s.Objective)(groups, joined), s.inertia()
		return func(r, other int, weight float64) float64 {
			price := inertia * min(nodes[r], nodes[other])
			if origin[r] == origin[other] {
				price = -price
			}
			return gain(r, other, weight) - price
		}
	}
	improve.Merge(s.Team, s.Level.Contract(s.Team, *p), p, priced, 1)
}

// worth is the objective, in weight, plus the price that the nodes that stayed have spared.
func (s Steady) worth(p level.Partition) float64 {
	return s.Objective.Quality(s.Level.Contract(s.Team, p))*s.Level.Totals.Volume/2 + s.inertia()*float64(s.stayed(p))
}

// stayed counts the nodes whose community in p continues their previous one.
func (s Steady) stayed(p level.Partition) (nodes int) {
	before, now := largestOverlaps(s.Team, s.Previous, p.Labels)
	for was, overlap := range before {
		if overlap.Nodes > 0 && int(now[overlap.B].A) == was {
			nodes += int(overlap.Nodes)
		}
	}
	return nodes
}

// largestOverlaps returns that of each label of a, and of each of b.
func largestOverlaps(team *parallel.Team, a, b []int32) (ofA, ofB []score.Overlap) {
	ofA, ofB = make([]score.Overlap, slices.Max(a)+1), make([]score.Overlap, slices.Max(b)+1)
	for o := range score.Overlaps(team, a, b) {
		if o.A < 0 {
			continue
		}
		if o.Nodes > ofA[o.A].Nodes {
			ofA[o.A] = o
		}
		if o.Nodes > ofB[o.B].Nodes {
			ofB[o.B] = o
		}
	}
	return ofA, ofB
}
