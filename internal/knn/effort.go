package knn

import (
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/parallel"
)

const (
	// graphRecall is what the lists aim at, with room for the sample's error of about 0.01.
	// The graph has some hundredths more, since either end may find an edge.
	graphRecall = 0.915
	// newPointRecall is higher, since no stored point finds a new one from its own side.
	newPointRecall = 0.97
	// tolerance is how far the sample may fall short of the aim before the search is repeated.
	tolerance = 0.01
	// sampleSize queries are searched in full, to choose the effort for the others.
	sampleSize, sampleGrain = 256, 32
	// reachShare of the true neighbors lie in the cells that a query ranks.
	reachShare = 0.995
	// minProbes makes the search all but exact in few dimensions. There, the neighbors that
	// are missed would lie along the borders of cells, and make those look like gaps in the data.
	minProbes = 4
	// Rounds double the probes from firstRound on, for as long as each replaces minGain of the neighbors.
	firstRound, minGain = 12, 0.02
)

// An effort is how far from its home a query is searched.
type effort struct {
	reach  int   // the cells near its home that it ranks
	rounds []int // its probes, the number of those cells that it has scanned, after each round
}

// A sample is some queries, and what a search of all cells found for them.
type sample struct {
	queries  []int32
	farthest []neighbor  // by query
	ranks    []cellRanks // by true neighbor
}

// run fills the lists with the least effort that gives a sample this recall, and returns the recall
// that the sample got. The first skip entries of a list do not count.
func (s *search) run(skip int, aim float64, report progress) (recall float64) {
	if s.exact || len(s.rowOf) <= sampleSize {
		s.pass(effort{reach: len(s.all), rounds: []int{len(s.all)}}, report)
		return 1
	}
	truth := s.newSample(skip)
	e := s.chooseEffort(truth.ranks, aim)
	s.pass(e, report.between(0.05, 0.95))
	if s.recall(truth, skip) < aim-tolerance && len(e.rounds) > 1 {
		// Rounds ended too soon: there are neighbors beyond a stretch of cells that have none.
		e.rounds = e.rounds[len(e.rounds)-1:]
		s.pass(e, report.between(0.95, 1))
	}
	return s.recall(truth, skip)
}

func (s *search) recall(truth sample, skip int) float64 {
	found := 0
	for i, query := range truth.queries {
		for _, n := range s.nearest.of(query)[skip:] {
			if n.squared() <= truth.farthest[i].squared() {
				found++
			}
		}
	}
	return float64(found) / float64(len(truth.ranks))
}

func (s *search) chooseEffort(ranks []cellRanks, aim float64) effort {
	quantile := func(share float64, rank func(cellRanks) int) int {
		slices.SortFunc(ranks, func(a, b cellRanks) int { return rank(a) - rank(b) })
		return rank(ranks[int(math.Ceil(share*float64(len(ranks))))-1])
	}
	least := max(minProbes, s.cellsToHold(s.nearest.k))
	probes := max(least, quantile(aim+(1-reachShare), func(r cellRanks) int { return r.fromQuery }))
	e := effort{reach: max(2*probes, quantile(reachShare, func(r cellRanks) int { return r.fromHome }))}
	for round := max(least, firstRound); 3*round < 2*probes; round *= 2 {
		e.rounds = append(e.rounds, round)
	}
	e.rounds = append(e.rounds, probes)
	return e
}

// cellsToHold is the number of cells that surely fill a list of k, however small they are.
func (s *search) cellsToHold(k int) int {
	sizes := s.members.sizes()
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

func (s *search) newSample(skip int) sample {
	each := s.nearest.k - skip
	truth := sample{spreadSample(s.homes.items, sampleSize), make([]neighbor, sampleSize), make([]cellRanks, sampleSize*each)}
	s.crew.each(parallel.Chunks(sampleSize, sampleGrain), func(w *worker, chunk int) {
		first := chunk * sampleGrain
		queries := truth.queries[first : first+sampleGrain]
		s.scanAll(w, queries)
		for i, query := range queries {
			if s.crew.ctx.Err() != nil {
				return
			}
			truth.farthest[first+i] = s.nearest.farthest(query)
			s.rankCells(w, query, s.nearest.of(query)[skip:], truth.ranks[(first+i)*each:])
		}
	})
	return truth
}

// scanAll searches all cells, for queries of any home.
func (s *search) scanAll(w *worker, queries []int32) {
	for i, query := range queries {
		s.scanHome(w, s.homes.labelAt(query), queries[i:i+1])
	}
	for _, cell := range s.all {
		atHome := func(query int32) bool { return s.homes.start[cell] <= query && query < s.homes.start[cell+1] }
		w.kept = slices.DeleteFunc(append(w.kept[:0], queries...), atHome)
		s.scan(w, cell, w.kept)
	}
}

func (s *search) rankCells(w *worker, query int32, list []neighbor, ranks []cellRanks) {
	home := s.homes.labelAt(query)
	lengths := w.distances(s.centers.Row(home), s.centers, s.all)
	for i, n := range list {
		ranks[i].fromHome = rankAmongOthers(lengths, s.members.labelAt(n.position()), home)
	}
	lengths = w.distances(s.values.Row(s.rowOf[query]), s.centers, s.all)
	for i, n := range list {
		ranks[i].fromQuery = rankAmongOthers(lengths, s.members.labelAt(n.position()), home)
	}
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
