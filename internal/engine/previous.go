package engine

import (
	"cmp"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/score"
)

// Previous is an earlier result to start from.
type Previous struct {
	Labels      []int32         // by node of the new graph; -1 for a node that is new or had no community
	Sizes       map[int32]int32 // of the earlier communities, counting nodes that have since gone
	NextNumber  int32           // the earlier result's
	Levels      [][]int32       // the earlier result's levels, by node of the new graph
	Fingerprint uint64          // the earlier result's, or 0
}

// Changes says how a result differs from the one that it started from. Every number in use before is
// kept or gone, and every one in use now is kept or born. Split and Merged tell why, where that is clear.
type Changes struct {
	Kept   []int32    `json:"kept"`
	Born   []int32    `json:"born"`
	Gone   []int32    `json:"gone"`
	Split  []Division `json:"split"`
	Merged []Merger   `json:"merged"`
	// Compared counts the nodes that have a community in both results, and Moved those whose number changed.
	Compared int `json:"compared"`
	Moved    int `json:"moved"`
	// Truncated says that some list stops at MaxListed numbers.
	Truncated bool `json:"truncated"`
}

// A Division is an earlier community that gave several new ones most of their nodes.
type Division struct {
	From int32   `json:"from"`
	Into []int32 `json:"into"`
}

// A Merger is a new community that took most of the remaining nodes of several earlier ones.
type Merger struct {
	From []int32 `json:"from"`
	Into int32   `json:"into"`
}

// A lineage is a community's largest overlap with the other result.
type lineage struct {
	size, partner, shared int32
}

// meet prefers the lower partner in a tie.
func (l *lineage) meet(partner, shared int32) {
	l.size += shared
	if partner >= 0 && (shared > l.shared || shared == l.shared && partner < l.partner) {
		l.partner, l.shared = partner, shared
	}
}

// continueNumbers numbers the k communities of labels, which go by node. A community continues an earlier
// one if each is the other's largest overlap, and that is at least a third of the smaller of the two.
// The changes are nil unless the earlier sizes are known.
func (p *Previous) continueNumbers(team *parallel.Team, labels []int32, k int) (numbers []int32, changes *Changes, next int32) {
	overlaps := slices.Collect(score.Overlaps(team, p.Labels, labels))
	earlier, later := make(map[int32]lineage, len(p.Sizes)), make([]lineage, k)
	for _, overlap := range overlaps {
		if overlap.A >= 0 {
			old := earlier[overlap.A]
			old.meet(overlap.B, overlap.Nodes)
			earlier[overlap.A] = old
		}
		if overlap.B >= 0 {
			later[overlap.B].meet(overlap.A, overlap.Nodes)
		}
	}
	numbers, next = make([]int32, k), p.NextNumber
	for c, now := range later {
		old := earlier[now.partner]
		if now.shared > 0 && int(old.partner) == c && now.shared > (min(now.size, max(old.size, p.Sizes[now.partner]))-1)/3 {
			numbers[c] = now.partner
		} else {
			numbers[c] = next
			next++
		}
	}
	team.Check()
	if p.Sizes == nil {
		return numbers, nil, next
	}
	for i, overlap := range overlaps {
		if overlap.B >= 0 {
			overlaps[i].B = numbers[overlap.B]
		}
	}
	return numbers, summarize(p.compare(overlaps)), next
}

func (c *Changes) list(numbers []int32, room int) []int32 {
	c.Truncated = c.Truncated || len(numbers) > room
	return append([]int32{}, numbers[:min(len(numbers), room)]...)
}

// A kinship says that most of one community lies in another, of the other result.
type kinship struct{ whole, part int32 }

// families passes add each whole that has several parts, up to MaxListed parts in all.
func (c *Changes) families(all []kinship, add func(whole int32, parts []int32)) {
	slices.SortFunc(all, func(a, b kinship) int { return cmp.Or(cmp.Compare(a.whole, b.whole), cmp.Compare(a.part, b.part)) })
	room := MaxListed
	var parts []int32
	for i, each := range all {
		if parts = append(parts, each.part); i+1 < len(all) && all[i+1].whole == each.whole {
			continue
		}
		if len(parts) > 1 {
			if listed := c.list(parts, room); len(listed) > 1 {
				add(each.whole, listed)
				room -= len(listed)
			}
		}
		parts = parts[:0]
	}
}
