package engine

import (
	"cmp"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/score"
)

// A Change is what became of one community number between two results.
type Change struct {
	Number            int32
	Size, EarlierSize int32 // 0 where the number is not in use
	Stayed            int32 // nodes that have the number in both
	// From is the earlier community that gave it most of its nodes, and Into the one that took
	// most of those that it had and that are still in the graph. Each is -1 if there is none.
	From, Into int32
	// Split and Merged say that several communities have it as their From, or as their Into.
	Split, Merged bool
}

// Compare returns a Change for each number in use in either result, ascending. It also counts
// the nodes that have a community in both.
func (p *Previous) Compare(team *parallel.Team, labels []int32) (changes []Change, compared int) {
	earlier, later, compared := p.lineages(team, labels)
	for number := range earlier {
		changes = append(changes, Change{Number: number})
	}
	for number := range later {
		if _, listed := earlier[number]; !listed {
			changes = append(changes, Change{Number: number})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Number, b.Number) })
	pieces, parts := map[int32]int32{}, map[int32]int32{}
	for i := range changes {
		c := &changes[i]
		was, is := earlier[c.Number], later[c.Number]
		c.Size, c.EarlierSize, c.Stayed = is.size, p.Sizes[c.Number], is.stayed
		c.From, c.Into = is.majority(), was.majority()
		pieces[c.From]++
		parts[c.Into]++
	}
	for i := range changes {
		c := &changes[i]
		c.Split, c.Merged = pieces[c.Number] > 1, parts[c.Number] > 1
	}
	return changes, compared
}

// lineages finds, by number, the largest overlap of each earlier and each later community.
func (p *Previous) lineages(team *parallel.Team, labels []int32) (earlier, later map[int32]lineage, compared int) {
	earlier, later = make(map[int32]lineage, len(p.Sizes)), map[int32]lineage{}
	for number := range p.Sizes {
		earlier[number] = lineage{}
	}
	meet := func(all map[int32]lineage, number, partner, shared int32) {
		if number < 0 {
			return
		}
		each := all[number]
		each.meet(partner, shared)
		if partner == number {
			each.stayed = shared
		}
		all[number] = each
	}
	for overlap := range score.Overlaps(team, p.Labels, labels) {
		meet(earlier, overlap.A, overlap.B, overlap.Nodes)
		meet(later, overlap.B, overlap.A, overlap.Nodes)
		if overlap.A >= 0 && overlap.B >= 0 {
			compared += int(overlap.Nodes)
		}
	}
	return earlier, later, compared
}

// majority is the partner if it shares over half of the nodes, and otherwise -1.
func (l lineage) majority() int32 {
	if l.shared > l.size/2 {
		return l.partner
	}
	return -1
}

// Summarize is Compare in the short form that a job shows.
func (p *Previous) Summarize(team *parallel.Team, labels []int32) *Changes {
	all, compared := p.Compare(team, labels)
	s := &Changes{Compared: compared, Moved: compared, Split: []Division{}, Merged: []Merger{}}
	var kept, born, gone []int32
	var pieces, parts []kinship
	for _, c := range all {
		switch {
		case c.Size == 0:
			gone = append(gone, c.Number)
		case c.EarlierSize == 0:
			born = append(born, c.Number)
		default:
			kept = append(kept, c.Number)
		}
		s.Moved -= int(c.Stayed)
		if c.From >= 0 {
			pieces = append(pieces, kinship{c.From, c.Number})
		}
		if c.Into >= 0 {
			parts = append(parts, kinship{c.Into, c.Number})
		}
	}
	s.Kept, s.Born, s.Gone = s.list(kept, MaxListed), s.list(born, MaxListed), s.list(gone, MaxListed)
	s.families(pieces, func(from int32, into []int32) { s.Split = append(s.Split, Division{from, into}) })
	s.families(parts, func(into int32, from []int32) { s.Merged = append(s.Merged, Merger{from, into}) })
	return s
}
