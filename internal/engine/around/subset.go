package around

import (
	"context"
	"math"
	"slices"

	"github.com/google/btree"
)

// A subset is some of the candidates, which go by their place in the ranking. The seeds are always inside.
type subset struct {
	Question
	rows     []int32
	links    [][]link // among the candidates
	strength []float64
	charge   []float64 // what a candidate adds to the cut for the edge that connects it

	inside               []bool
	toInside             []float64 // each candidate's weight to the subset
	size                 int
	volume, cut, charges float64
}

type link struct {
	to     int
	weight float64
}

func newSubset(q Question, rows []int32) *subset {
	g, n := q.Graph, len(rows)
	s := &subset{Question: q, rows: rows, links: make([][]link, n), strength: make([]float64, n), charge: make([]float64, n), inside: make([]bool, n), toInside: make([]float64, n)}
	places := make(map[int32]int, n)
	for i, row := range rows {
		places[row] = i
	}
	for i, row := range rows {
		s.strength[i] = g.Strength(int(row))
		neighbors := g.Neighbors(int(row))
		if i >= len(q.Seeds) {
			s.charge[i] = 2 * s.strength[i] / float64(len(neighbors))
		}
		add := func(to, offset int) {
			s.links[i] = append(s.links[i], link{to, g.Weight(g.Start[row] + int64(offset))})
		}
		if len(neighbors) > 4*n { // a hub is searched, not read
			for to, other := range rows {
				if offset, found := slices.BinarySearch(neighbors, other); found {
					add(to, offset)
				}
			}
			continue
		}
		for offset, other := range neighbors {
			if to, found := places[other]; found {
				add(to, offset)
			}
		}
	}
	return s
}

// moved returns the cut and the volume with candidate i on the other side.
func (s *subset) moved(i int) (cut, volume, sign float64) {
	sign = 1
	if s.inside[i] {
		sign = -1
	}
	return s.cut + sign*(s.strength[i]-2*s.toInside[i]), s.volume + sign*s.strength[i], sign
}

func (s *subset) move(i int) {
	var sign float64
	s.cut, s.volume, sign = s.moved(i)
	s.inside[i] = !s.inside[i]
	s.size += int(sign)
	s.charges += sign * s.charge[i]
	for _, l := range s.links[i] {
		s.toInside[l.to] += sign * l.weight
	}
}

// rounding is the relative error allowed in sums of weights.
const rounding = 1e-9

// cost is the conductance. The whole graph has none, and is no answer.
func (s *subset) cost(cut, volume float64) float64 {
	smaller := min(volume, s.Volume-volume)
	if smaller <= rounding*volume {
		return math.Inf(1)
	}
	return cut / smaller
}

func (s *subset) empty() {
	clear(s.inside)
	clear(s.toInside)
	s.size, s.volume, s.cut, s.charges = 0, 0, 0, 0
}

// search keeps the better of two starts. A sweep suits a large community, and peeling a small dense one,
// some of whose members rank below the seed's other neighbors.
func (s *subset) search(ctx context.Context) {
	s.empty()
	s.peel()
	s.improve(ctx)
	peeled, peeledCost := slices.Clone(s.inside), s.cost(s.cut+s.charges, s.volume)
	s.empty()
	s.sweep()
	s.improve(ctx)
	if peeledCost >= s.cost(s.cut+s.charges, s.volume) {
		return
	}
	for i, inside := range peeled {
		if s.inside[i] != inside {
			s.move(i)
		}
	}
}

// peel starts with all the candidates, takes out the one with the least share of its weight inside again and again,
// and leaves the best of those sets (after Charikar's densest subgraph, 2000).
func (s *subset) peel() {
	for i := range s.rows {
		s.move(i)
	}
	share := func(i int) float64 { return s.toInside[i] / s.strength[i] }
	loosest := btree.NewG(8, func(a, b link) bool { return a.weight < b.weight || a.weight == b.weight && a.to > b.to })
	for i := len(s.Seeds); i < len(s.rows); i++ {
		loosest.ReplaceOrInsert(link{i, share(i)})
	}
	best := math.Inf(1)
	var sinceBest []int
	for loosest.Len() > 0 {
		if cost := s.cost(s.cut+s.charges, s.volume); s.size <= s.MaxSize && cost < best {
			best, sinceBest = cost, sinceBest[:0]
		}
		out, _ := loosest.DeleteMin()
		for _, l := range s.links[out.to] {
			if _, listed := loosest.Delete(link{l.to, share(l.to)}); listed {
				loosest.ReplaceOrInsert(link{l.to, (s.toInside[l.to] - l.weight) / s.strength[l.to]})
			}
		}
		s.move(out.to)
		sinceBest = append(sinceBest, out.to)
	}
	for i := 0; i < len(sinceBest) && !math.IsInf(best, 1); i++ {
		s.move(sinceBest[i])
	}
}

// sweep leaves the best prefix of the ranking inside.
func (s *subset) sweep() {
	last, best, bestSize := min(len(s.rows), s.MaxSize), math.Inf(1), len(s.Seeds)
	for i := range last {
		s.move(i)
		if cost := s.cost(s.cut+s.charges, s.volume); s.size >= len(s.Seeds) && cost < best-rounding {
			best, bestSize = cost, s.size
		}
	}
	for i := bestSize; i < last; i++ {
		s.move(i)
	}
}

// improve moves single candidates in or out for as long as that lowers the cost.
func (s *subset) improve(ctx context.Context) {
	for improved := true; improved && ctx.Err() == nil; {
		improved = false
		for i := len(s.Seeds); i < len(s.rows); i++ {
			cut, volume, sign := s.moved(i)
			gain := s.cost(s.cut+s.charges, s.volume) - s.cost(cut+s.charges+sign*s.charge[i], volume)
			if (s.inside[i] || s.size < s.MaxSize) && gain > rounding {
				s.move(i)
				improved = true
			}
		}
	}
}

// absorb adds the candidates with most of their weight inside, such as leaves, which their charge kept out.
func (s *subset) absorb() {
	for i := range s.rows {
		cut, volume, _ := s.moved(i)
		if !s.inside[i] && s.size < s.MaxSize && cut < s.cut && s.cost(cut, volume) < s.cost(s.cut, s.volume) {
			s.move(i)
		}
	}
}

// connect drops what no seed reaches inside the subset. It counts afresh, which also clears the moves' rounding errors.
func (s *subset) connect() {
	chosen := slices.Clone(s.inside)
	s.empty()
	var queue []int
	for i := range s.Seeds {
		s.move(i)
		queue = append(queue, i)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, l := range s.links[queue[0]] {
			if chosen[l.to] && !s.inside[l.to] {
				s.move(l.to)
				queue = append(queue, l.to)
			}
		}
	}
	if s.cut < rounding*s.volume {
		s.cut = 0
	}
}
