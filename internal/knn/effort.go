package knn

import (
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/parallel"
)

const (
	// graphRecall leaves room above 0.9 for the error of the sample, which is about 0.01.
	graphRecall = 0.925
	// newPointRecall is higher, since no stored point finds a new one from its own side.
	newPointRecall = 0.97
	// sampleSize queries are searched in full, to choose the effort for the others.
	sampleSize, sampleGrain = 256, 64
	// reachShare of the true neighbors lie in the cells that a query ranks.
	reachShare = 0.995
	// minProbes makes the search all but exact in few dimensions. There, the neighbors that
	// are missed would lie along the borders of cells, and make those look like gaps in the data.
	minProbes = 4
)

// An effort is how far from its home a query is searched.
type effort struct {
	reach  int // the cells near its home that it ranks
	probes int // those of them that it scans
	exact  bool
	recall float64
}

// chooseEffort finds the least effort that gives a sample of the queries this recall.
// The first skip entries of a list do not count.
func (s *search) chooseEffort(homes grouping, skip int, recall float64) effort {
	if s.exact || len(homes.items) <= sampleSize {
		return effort{reach: len(s.all), probes: len(s.all), exact: s.exact, recall: 1}
	}
	ranks := s.sampleRanks(homes, skip)
	quantile := func(share float64, rank func(cellRanks) int) int {
		slices.SortFunc(ranks, func(a, b cellRanks) int { return rank(a) - rank(b) })
		return rank(ranks[int(math.Ceil(share*float64(len(ranks))))-1])
	}
	reach := quantile(reachShare, func(r cellRanks) int { return r.fromHome })
	probes := quantile(recall+(1-reachShare), func(r cellRanks) int { return r.fromQuery })
	// However small the cells are, so many of them fill a list.
	probes = max(probes, minProbes, s.cellsToHold(s.nearest.k)-1)
	e := effort{reach: max(reach, 2*probes), probes: probes}
	found := 0
	for _, r := range ranks {
		if r.fromHome <= e.reach && r.fromQuery <= e.probes {
			found++
		}
	}
	e.recall = float64(found) / float64(len(ranks))
	return e
}

// cellsToHold is the number of the smallest cells that have k members between them.
func (s *search) cellsToHold(k int) int {
	sizes := make([]int, len(s.all))
	for cell := range sizes {
		sizes[cell] = len(s.members.of(int32(cell)))
	}
	slices.Sort(sizes)
	count := 0
	for ; k > 0 && count < len(sizes); count++ {
		k -= sizes[count]
	}
	return count
}

// cellRanks say where a true neighbor's cell stands among the cells other than the query's home, from 1.
// Both are 0 for the home itself.
type cellRanks struct {
	fromHome, fromQuery int
}

// sampleRanks searches all cells for a sample of the queries, and ranks the cells of their neighbors.
func (s *search) sampleRanks(homes grouping, skip int) []cellRanks {
	homeOf := make([]int32, s.queries.Len())
	for _, cell := range s.all {
		for _, query := range homes.of(cell) {
			homeOf[query] = cell
		}
	}
	sample, each := spreadSample(homes.items, sampleSize), s.nearest.k-skip
	ranks := make([]cellRanks, len(sample)*each)
	s.crew.each(parallel.Chunks(len(sample), sampleGrain), func(w *worker, chunk int) {
		first := chunk * sampleGrain
		queries := sample[first:min(first+sampleGrain, len(sample))]
		for q, query := range queries {
			s.scanHome(w, homeOf[query], queries[q:q+1])
		}
		for _, cell := range s.all {
			w.kept = slices.DeleteFunc(append(w.kept[:0], queries...), func(query int32) bool { return homeOf[query] == cell })
			s.scan(w, cell, w.kept)
		}
		for q, query := range queries {
			if s.crew.ctx.Err() != nil {
				return
			}
			home, list, own := homeOf[query], s.nearest.of(query)[skip:], ranks[(first+q)*each:]
			lengths := w.distances(s.centers.Row(home), s.centers, s.all)
			for i, n := range list {
				own[i].fromHome = rankAmongOthers(lengths, s.cellOf[n.point()], home)
			}
			lengths = w.distances(s.queries.Row(query), s.centers, s.all)
			for i, n := range list {
				own[i].fromQuery = rankAmongOthers(lengths, s.cellOf[n.point()], home)
			}
		}
	})
	return ranks
}

func rankAmongOthers(lengths []float32, cell, home int32) (rank int) {
	if cell == home {
		return 0
	}
	lengths[home] = infinity
	for _, length := range lengths {
		if length <= lengths[cell] {
			rank++
		}
	}
	return rank
}
