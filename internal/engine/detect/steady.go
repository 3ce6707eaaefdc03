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
	MaxSize   int     // unless 0, no move or merger makes a community larger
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
	before := p.Clone()
	s.Refine(&p, 0)
	if s.MaxSize > 0 {
		p = s.limit(before, p)
	}
	s.merge(&p, p.Clone())
	return p
}

// limit makes those of the moves from start to p for which there is room.
func (s Steady) limit(start, p level.Partition) level.Partition {
	// P's labels have been compacted. Each stands for the one that most of its nodes had.
	_, homes := largestOverlaps(s.Team, start.Labels, p.Labels)
	sizes := start.Sizes()
	for u, label := range p.Labels {
		from, to := start.Labels[u], homes[label].A
		if to != from && int(sizes[to]) < s.MaxSize {
			start.Labels[u] = to
			sizes[from]--
			sizes[to]++
		}
	}
	start.Compact()
	return s.Level.Pieces(s.Team, start)
}

// Refine moves the nodes that gain more than the price. Unless k is 0, it keeps p's k communities.
func (s Steady) Refine(p *level.Partition, k int) {
	improve.Multilevel{Team: s.Team, Objective: s.Objective, Seed: s.Seed}.Refine(s.Level, p, s.Previous, float32(s.inertia()))
	if p.K < k {
		improve.DivideTo(s.Team, s.Level, p, k)
	}
}

// NeedsRival reports whether a cold search, which alone can split a community, is cheap,
// or whether so many nodes are new or have moved that it may do much better.
func (s Steady) NeedsRival(p level.Partition) bool {
	if float64(s.Level.Entries())*tuning.StartPasses*8 <= s.Share*tuning.Budget {
		return true
	}
	return float64(len(p.Labels)-s.stayed(p)) > tuning.UsualChange*float64(len(p.Labels))
}

// Graft cuts from warm's communities those that only cold has, and keeps the cuts that gain more than their price.
// So one community can be born, split or merge without the rest being drawn anew. It returns cold if that is better still.
func (s Steady) Graft(warm, cold level.Partition) level.Partition {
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
	if s.Prefers(p, warm, 1) {
		warm = p
	}
	if s.Prefers(cold, warm, tuning.RedrawPrice) {
		return cold
	}
	s.moveGroups(&warm)
	return warm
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
	improve.Merger{Team: s.Team, By: priced, MaxSize: s.MaxSize}.WhileGaining(s.Level.Contract(s.Team, *p), p, 1)
}

// Prefers reports whether a rival gains more than its moves cost, at this multiple of the price.
func (s Steady) Prefers(rival, p level.Partition, multiple float64) bool {
	worth := func(p level.Partition) float64 {
		quality := s.Objective.Quality(s.Level.Contract(s.Team, p)) * s.Level.Totals.Volume / 2
		return quality + multiple*s.inertia()*float64(s.stayed(p))
	}
	return worth(rival) > worth(p)
}

// moveGroups moves the small groups that one sweep from singletons forms, cut along p's borders.
// A hub that would not leave its followers can then go with them.
func (s Steady) moveGroups(p *level.Partition) {
	search := improve.Multilevel{Team: s.Team, Objective: s.Objective, Seed: s.Seed}
	h := search.Coarsen(improve.Hierarchy{Levels: []*level.Level{s.Level}})
	blocks := level.Singletons(s.Level.Len())
	for _, coarser := range h.Groups[:min(len(h.Groups), 2)] {
		blocks.Project(coarser)
		groups := blocks.Intersect(*p)
		labels := level.Partition{Labels: make([]int32, groups.K), K: p.K}
		for u, group := range groups.Labels {
			labels.Labels[group] = p.Labels[u]
		}
		search.Refine(s.Level.Contract(s.Team, groups), &labels, slices.Clone(labels.Labels), float32(s.inertia()))
		*p = groups.Projected(s.Team, labels)
	}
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
