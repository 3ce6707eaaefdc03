package knn

import (
	"context"
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/knn/internal/simd"
)

// A crew is a team with scratch space for each of its workers.
type crew struct {
	ctx     context.Context
	team    *parallel.Team
	width   int
	workers []*worker
}

// A worker is one thread's scratch space. What its methods return lasts until their next call.
type worker struct {
	owner    bool // it runs on the goroutine that owns the team
	codes    *simd.Codes
	selector simd.Selector
	room     []uint32
	scores   []float32
	lengths  []float32
	sum      []float32
	from     []int32
	near     []int32
	kept     []int32
	rows     []int32
	pending  pairs
	accepted int // candidates that entered a list
	// These have a bit for each query of a piece, for each cell in reach.
	wanted, scanned []uint64
	// The last cutoffs, as guesses for the next.
	seedCutoff, probeCutoff float32
}

func newCrew(ctx context.Context, team *parallel.Team, width int) *crew {
	return &crew{ctx: ctx, team: team, width: width, workers: make([]*worker, team.Size())}
}

// each calls body for 0 to n−1 in parallel.
func (c *crew) each(n int, body func(w *worker, i int)) {
	c.team.For(n, 1, func(number, i, _ int) {
		if c.workers[number] == nil {
			c.workers[number] = &worker{owner: number == 0, codes: simd.NewCodes(c.width)}
		}
		body(c.workers[number], i)
	})
}

// resize gives a buffer the length n, and undefined contents.
func resize[T any](buffer *[]T, n int) []T {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}

// eachTile estimates the distances from some rows to a block whose origin is given. It passes use a few of the rows
// at a time, from ids[first], with a row of scores for each.
func (w *worker) eachTile(rows simd.Rows, ids []int32, b simd.Block, origin []float32, slack float32, use func(first int, scores simd.Rows)) {
	columns := b.Columns()
	scores := resize(&w.scores, simd.Tile*columns)
	for start := 0; start < len(ids); start += simd.Batch {
		batch := ids[start:min(start+simd.Batch, len(ids))]
		w.codes.Encode(rows, batch, origin, slack)
		for first := 0; first < len(batch); first += simd.Tile {
			w.codes.Estimate(scores, first, b)
			use(start+first, simd.Rows{Values: scores[:min(simd.Tile, len(batch)-first)*columns], Width: columns})
		}
	}
}

// eachRanking passes use the estimated distances from each row ids[i] to some centers. The origin should lie among them.
func (w *worker) eachRanking(rows simd.Rows, ids []int32, centers simd.Rows, some []int32, origin []float32, use func(i int, scores []float32)) {
	block := w.codes.Pack(resize(&w.room, simd.BlockWords(len(some), centers.Width)), centers, some, origin, 0)
	w.eachTile(rows, ids, block, origin, 0, func(first int, scores simd.Rows) {
		for q := range scores.Len() {
			use(first+q, scores.Row(int32(q)))
		}
	})
}

// distances returns the squared distances from a point to some rows. Its capacity is whole panels, filled with +Inf.
func (w *worker) distances(point []float32, rows simd.Rows, ids []int32) []float32 {
	lengths := resize(&w.lengths, simd.Columns(len(ids)))
	simd.Distances(lengths, simd.Rows{Values: point, Width: len(point)}, resize(&w.from, len(ids)), rows, ids) // from stays zero
	for i := len(ids); i < len(lengths); i++ {
		lengths[i] = infinity
	}
	return lengths[:len(ids):len(lengths)]
}

var infinity = float32(math.Inf(1))

// nearest returns the count of ids whose rows are nearest to a point, and any that tie with them, nearest first.
func (w *worker) nearest(point []float32, rows simd.Rows, ids []int32, count int) []int32 {
	lengths := w.distances(point, rows, ids)
	lengths = lengths[:cap(lengths)]
	places := w.selector.Below(lengths, simd.Cutoff(lengths, count, lengths[0]))
	slices.SortFunc(places, func(a, b int32) int {
		if newNeighbor(lengths[a], a) < newNeighbor(lengths[b], b) {
			return -1
		}
		return 1
	})
	near := resize(&w.near, len(places))
	for i, place := range places {
		near[i] = ids[place]
	}
	return near
}
