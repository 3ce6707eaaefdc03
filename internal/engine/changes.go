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

// Compare returns a Change for each number in use in either result, ascending. The labels go by node.
func (p *Previous) Compare(team *parallel.Team, labels []int32) []Change {
	changes, _ := p.compare(slices.Collect(score.Overlaps(team, p.Labels, labels)))
	return changes
}

// Summarize is Compare in the short form that a job shows.
func (p *Previous) Summarize(team *parallel.Team, labels []int32) *Changes {
	return summarize(p.compare(slices.Collect(score.Overlaps(team, p.Labels, labels))))
}

// compare also counts the nodes that have a community in both results.
func (p *Previous) compare(overlaps []score.Overlap) (changes []Change, compared int) {
	places := make(map[int32]int32, len(p.Sizes))
	var earlier, later []lineage // beside changes
	placeOf := func(number int32) int32 {
		place, known := places[number]
		if !known {
			place = int32(len(changes))
			places[number] = place
			changes, earlier, later = append(changes, Change{Number: number}), append(earlier, lineage{}), append(later, lineage{})
		}
		return place
	}
	for number, size := range p.Sizes {
		place := placeOf(number)
		changes[place].EarlierSize = size
	}
	for _, overlap := range overlaps {
		was, is := placeOf(overlap.A), placeOf(overlap.B)
		earlier[was].meet(overlap.B, overlap.Nodes)
		later[is].meet(overlap.A, overlap.Nodes)
		if was == is {
			changes[is].Stayed = overlap.Nodes
		}
		if overlap.A >= 0 && overlap.B >= 0 {
			compared += int(overlap.Nodes)
		}
	}
	pieces, parts := make([]int32, len(changes)), make([]int32, len(changes))
	for i := range changes {
		c := &changes[i]
		c.Size, c.From, c.Into = later[i].size, later[i].majority(), earlier[i].majority()
		if c.Number >= 0 && c.From >= 0 {
			pieces[places[c.From]]++
		}
		if c.Number >= 0 && c.Into >= 0 {
			parts[places[c.Into]]++
		}
	}
	for i := range changes {
		changes[i].Split, changes[i].Merged = pieces[i] > 1, parts[i] > 1
	}
	changes = slices.DeleteFunc(changes, func(c Change) bool { return c.Number < 0 })
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Number, b.Number) })
	return changes, compared
}

// majority is the partner if it shares over half of the nodes, and otherwise -1.
func (l lineage) majority() int32 {
	if l.shared > l.size/2 {
		return l.partner
	}
	return -1
}

func summarize(all []Change, compared int) *Changes {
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
