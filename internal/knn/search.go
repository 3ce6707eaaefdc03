package knn

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/knn/internal/simd"
)

// likelySlack covers about two standard deviations of the rounding error in a dot product, which are
// each √((‖u‖² + ‖v‖²)/12). It loses a few pairs that almost tie with the farthest neighbor.
var likelySlack float32 = 0.4

// An invertedFile is cells with the codes of their members, each relative to its center. It is immutable.
type invertedFile struct {
	*cells
	all    []int32 // the numbers of the cells
	blocks []simd.Block
	exact  bool
	slack  float32
}

func newInvertedFile(c *crew, points simd.Rows, ids []int32) *invertedFile {
	f := &invertedFile{cells: newCells(c, points, ids), exact: len(ids) <= MaxExact, slack: likelySlack}
	if f.exact {
		f.slack = simd.SureSlack(points.Width)
	}
	f.all = sequence(f.members.len())
	start := make([]int, len(f.all)+1)
	for _, cell := range f.all {
		start[cell+1] = start[cell] + simd.BlockWords(len(f.members.of(cell)), points.Width)
	}
	room := huge.Make[uint32](start[len(f.all)])
	f.blocks = make([]simd.Block, len(f.all))
	c.each(len(f.all), func(w *worker, cell int) {
		f.blocks[cell] = w.codes.Pack(room[start[cell]:], points, f.members.of(int32(cell)), f.centers.Row(int32(cell)), f.slack)
	})
	return f
}

// A search finds the nearest points of a file for each of some queries. A query's list is written by one
// worker, which meets the cells in a fixed order, so the result does not depend on the scheduling.
type search struct {
	*invertedFile
	crew    *crew
	queries simd.Rows
	nearest lists
}

func (f *invertedFile) newSearch(c *crew, queries simd.Rows, k int) *search {
	return &search{invertedFile: f, crew: c, queries: queries, nearest: newLists(queries.Len(), k)}
}

// run fills the lists of the queries, which are grouped by their home: the cell in which each lies.
func (s *search) run(homes grouping, e effort, report progress) {
	pieces := homes.pieces(maxPiece)
	var done atomic.Int64
	s.crew.each(len(pieces), func(w *worker, i int) {
		s.scanHome(w, pieces[i].label, pieces[i].items)
		s.scanOthers(w, pieces[i].label, pieces[i].items, e)
		share := float64(done.Add(int64(len(pieces[i].items)))) / float64(len(homes.items))
		if w.owner {
			report.at(share)
		}
	})
}

// scanHome starts the lists afresh. A query's home gives it a short radius, with which other cells offer few candidates.
func (s *search) scanHome(w *worker, home int32, queries []int32) {
	for _, query := range queries {
		s.nearest.reset(query)
	}
	s.scan(w, home, queries)
}

// scanOthers compares each query with the e.probes cells nearest to it, among the e.reach that are nearest to its home.
func (s *search) scanOthers(w *worker, home int32, queries []int32, e effort) {
	others := w.nearest(s.centers.Row(home), s.centers, s.all, e.reach+1)
	others = slices.DeleteFunc(others, func(cell int32) bool { return cell == home })
	if e.probes >= len(others) {
		for _, cell := range others {
			s.scan(w, cell, queries)
		}
		return
	}

	words := (len(queries) + 63) / 64
	probers := resize(&w.probers, words*len(others))
	clear(probers)
	w.eachRanking(s.queries, queries, s.centers, others, s.centers.Row(home), func(q int, scores []float32) {
		w.probeCutoff = simd.Cutoff(scores, e.probes, w.probeCutoff)
		for _, place := range w.selector.Below(scores, w.probeCutoff) {
			probers[int(place)*words+q/64] |= 1 << (q % 64)
		}
	})
	for place, cell := range others {
		w.kept = w.kept[:0]
		for i, word := range probers[place*words:][:words] {
			for ; word != 0; word &= word - 1 {
				w.kept = append(w.kept, queries[64*i+bits.TrailingZeros64(word)])
			}
		}
		s.scan(w, cell, w.kept)
	}
}

// maxPending is the number of pairs at which their distances are due.
const maxPending = 1024

// scan offers a cell's members to some queries, but for those whose estimate rules them out.
func (s *search) scan(w *worker, cell int32, queries []int32) {
	members := s.members.of(cell)
	if len(members) == 0 || s.crew.ctx.Err() != nil {
		return
	}
	w.eachTile(s.queries, queries, s.blocks[cell], s.centers.Row(cell), s.slack, func(first int, scores simd.Rows) {
		tile := queries[first:][:scores.Len()]
		s.seed(w, tile, members, scores)
		for q, query := range tile {
			for _, place := range w.selector.Below(scores.Row(int32(q)), s.nearest.farthest(query).squared()) {
				w.queries, w.targets = append(w.queries, query), append(w.targets, members[place])
			}
		}
		if len(w.targets) >= maxPending {
			s.offerPending(w)
		}
	})
	s.offerPending(w)
}

// seed fills lists that have vacancies from the members with the lowest scores, and strikes those out.
func (s *search) seed(w *worker, tile, members []int32, scores simd.Rows) {
	seeded := false
	for q, query := range tile {
		if s.nearest.farthest(query) != vacant {
			continue
		}
		row := scores.Row(int32(q))
		w.seedCutoff = simd.Cutoff(row, s.nearest.k, w.seedCutoff)
		for _, place := range w.selector.Below(row, w.seedCutoff) {
			w.queries, w.targets = append(w.queries, query), append(w.targets, members[place])
			row[place] = infinity
		}
		seeded = true
	}
	if seeded {
		s.offerPending(w)
	}
}

func (s *search) offerPending(w *worker) {
	lengths := resize(&w.lengths, len(w.targets))
	simd.Distances(lengths, s.queries, w.queries, s.points, w.targets)
	for i, query := range w.queries {
		s.nearest.offer(query, newNeighbor(lengths[i], w.targets[i]))
	}
	w.queries, w.targets = w.queries[:0], w.targets[:0]
}
