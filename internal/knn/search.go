package knn

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/eigencut/eigencut/internal/knn/internal/simd"
)

// A search finds the nearest points of a file for each of some queries. A query's list is written by one
// worker, which meets the cells in a fixed order, so the result does not depend on the scheduling.
type search struct {
	*invertedFile
	crew   *crew
	values simd.Rows
	// Queries are numbered by their home, the cell in which they lie. Query q is the row rowOf[q] of values.
	homes   grouping
	rowOf   []int32
	nearest lists
}

// newSearch takes the rows of values that are to be searched, grouped by their home.
func (f *invertedFile) newSearch(c *crew, values simd.Rows, rows grouping, k int) *search {
	n := len(rows.items)
	homes := grouping{items: sequence(n), start: rows.start}
	return &search{invertedFile: f, crew: c, values: values, homes: homes, rowOf: rows.items, nearest: newLists(n, k)}
}

// rows returns the queries' rows of values, in the worker's scratch space.
func (s *search) rows(w *worker, queries []int32) []int32 {
	rows := resize(&w.rows, len(queries))
	for i, query := range queries {
		rows[i] = s.rowOf[query]
	}
	return rows
}

// pass fills all lists afresh.
func (s *search) pass(e effort, report progress) {
	pieces := s.homes.pieces(maxPiece)
	var done atomic.Int64
	s.crew.each(len(pieces), func(w *worker, i int) {
		s.scanHome(w, pieces[i].label, pieces[i].items)
		s.scanOthers(w, pieces[i].label, pieces[i].items, e)
		share := float64(done.Add(int64(len(pieces[i].items)))) / float64(len(s.rowOf))
		if w.owner {
			report.at(share)
		}
	})
}

// scanHome starts the lists. A query's home gives it a short radius, with which other cells offer few candidates.
func (s *search) scanHome(w *worker, home int32, queries []int32) {
	for _, query := range queries {
		s.nearest.reset(query)
	}
	s.scan(w, home, queries)
}

// scanOthers compares each query with the cells nearest to it, among those in reach of its home.
// It goes in rounds, so that an easy region of the data does not take the effort that a hard one needs.
func (s *search) scanOthers(w *worker, home int32, queries []int32, e effort) {
	others := w.nearest(s.centers.Row(home), s.centers, s.all, e.reach+1)
	others = slices.DeleteFunc(others, func(cell int32) bool { return cell == home })
	if e.rounds[0] >= len(others) {
		for _, cell := range others {
			s.scan(w, cell, queries)
		}
		return
	}

	words := (len(queries) + 63) / 64
	wanted, scanned := resize(&w.wanted, words*len(others)), resize(&w.scanned, words*len(others))
	clear(wanted)
	for _, probes := range e.rounds {
		copy(scanned, wanted)
		w.eachRanking(s.values, s.rows(w, queries), s.centers, others, s.centers.Row(home), func(q int, scores []float32) {
			w.probeCutoff = simd.Cutoff(scores, probes, w.probeCutoff)
			for _, place := range w.selector.Below(scores, w.probeCutoff) {
				wanted[int(place)*words+q/64] |= 1 << (q % 64)
			}
		})
		w.accepted = 0
		for place, cell := range others {
			w.kept = w.kept[:0]
			for i := range words {
				for word := wanted[place*words+i] &^ scanned[place*words+i]; word != 0; word &= word - 1 {
					w.kept = append(w.kept, queries[64*i+bits.TrailingZeros64(word)])
				}
			}
			s.scan(w, cell, w.kept)
		}
		if float64(w.accepted) < minGain*float64(len(queries)*s.nearest.k) {
			return
		}
	}
}
