package knn

import (
	"context"
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/knn/internal/simd"
)

const (
	// minTypicalCell balances the cost of each visit to a cell against that of its members.
	minTypicalCell = 256
	// branches is the most parts into which one step divides a cell.
	branches = 64
	// Training a center takes this many points, and steps of k-means.
	trainingPoints, trainingSteps = 64, 8
	// lloydSteps move points across the borders of the hierarchy, each to one of the lloydReach nearest cells.
	lloydSteps, lloydReach = 2, 64
	// meanSample is the most members whose mean places a center.
	meanSample = 256
	// maxDepth ends the division of points that k-means hardly divides, such as those that are all equally far apart.
	maxDepth = 10
	// minCell is the fewest members for which a cell is kept.
	minCell = 32
	// maxPiece is the most points in one unit of parallel work.
	maxPiece = 1024
)

// typicalCell grows as √n, so that comparing all centers with each other stays linear in n.
func typicalCell(n int) int { return max(minTypicalCell, int(math.Sqrt(float64(n))/3)) }

// maxCell bounds the size of a cell.
func maxCell(n int) int { return 8 * typicalCell(n) }

// cells divide points by the center that is nearest, or nearly so.
type cells struct {
	points  simd.Rows
	centers simd.Rows
	cellOf  []int32 // by point; noGroup for those that are left out
	members grouping
}

// newCells divides the points that ids name, by hierarchical k-means (Nistér and Stewénius 2006).
func newCells(c *crew, points simd.Rows, ids []int32) *cells {
	p := &cells{points: points, cellOf: slices.Repeat([]int32{noGroup}, points.Len())}
	for _, id := range ids {
		p.cellOf[id] = 0
	}
	p.centers = simd.Rows{Values: slices.Clone(points.Row(0)), Width: points.Width}
	p.members = groupBy(p.cellOf, 1)
	if len(ids) == 0 {
		return p
	}
	// The first point may be an outlier, from which one step does not find the middle.
	p.recenter(c)
	p.recenter(c)
	for range maxDepth {
		if !p.split(c, typicalCell(len(ids))) {
			break
		}
	}
	for range lloydSteps {
		p.recenter(c)
		p.reassign(c)
	}
	p.chop(maxCell(len(ids)))
	p.recenter(c)
	return p
}

// split divides each cell that is well above the typical size, and reports whether there was one.
func (p *cells) split(c *crew, typical int) bool {
	count := p.members.len()
	firstChild := make([]int32, count+1)
	for cell := range int32(count) {
		parts := (len(p.members.of(cell)) + typical/3) / typical
		firstChild[cell+1] = firstChild[cell] + int32(max(1, min(parts, branches)))
	}
	if int(firstChild[count]) == count {
		return false
	}
	children := sequence(int(firstChild[count]))
	childrenOf := func(cell int32) []int32 { return children[firstChild[cell]:firstChild[cell+1]] }
	centers := simd.Rows{Values: make([]float32, len(children)*p.points.Width), Width: p.points.Width}
	c.each(count, func(w *worker, i int) { p.train(c.ctx, w, int32(i), centers, childrenOf(int32(i))) })
	p.assign(c, centers, func(_ *worker, cell int32) []int32 { return childrenOf(cell) })
	return true
}

// train places the centers of a cell's children, by k-means on a sample of its members.
func (p *cells) train(ctx context.Context, w *worker, cell int32, centers simd.Rows, children []int32) {
	origin := p.centers.Row(cell)
	if len(children) == 1 {
		copy(centers.Row(children[0]), origin)
		return
	}
	sample := spreadSample(p.members.of(cell), trainingPoints*len(children))
	for i, id := range spreadSample(sample, len(children)) {
		copy(centers.Row(children[i]), p.points.Row(id))
	}
	labels := make([]int32, len(sample))
	for step := 0; step < trainingSteps && ctx.Err() == nil; step++ {
		w.eachRanking(p.points, sample, centers, children, origin, func(i int, scores []float32) {
			labels[i] = int32(simd.ArgMin(scores))
		})
		groups := groupBy(labels, len(children))
		for i, place := range groups.items {
			groups.items[i] = sample[place]
		}
		for i, child := range children {
			w.moveToMean(centers.Row(child), p.points, groups.of(int32(i)))
		}
	}
}

// assign replaces the centers. Each point goes to the nearest of the candidates for its present cell.
func (p *cells) assign(c *crew, centers simd.Rows, candidates func(w *worker, cell int32) []int32) {
	pieces := p.members.pieces(maxPiece)
	c.each(len(pieces), func(w *worker, i int) {
		ids, some := pieces[i].items, candidates(w, pieces[i].label)
		if len(some) == 1 {
			for _, id := range ids {
				p.cellOf[id] = some[0]
			}
			return
		}
		w.eachRanking(p.points, ids, centers, some, p.centers.Row(pieces[i].label), func(j int, scores []float32) {
			p.cellOf[ids[j]] = some[simd.ArgMin(scores)]
		})
	})
	p.centers, p.members = centers, groupBy(p.cellOf, centers.Len())
}

// reassign is a step of Lloyd's algorithm among nearby cells. It empties those that are too small.
func (p *cells) reassign(c *crew) {
	least := min(minCell, slices.Max(p.members.sizes()))
	kept := slices.DeleteFunc(sequence(p.members.len()), func(cell int32) bool { return len(p.members.of(cell)) < least })
	p.assign(c, p.centers, func(w *worker, cell int32) []int32 {
		return w.nearest(p.centers.Row(cell), p.centers, kept, lloydReach)
	})
}

// chop drops the empty cells, and cuts those that are too large into arbitrary parts.
func (p *cells) chop(size int) {
	pieces := p.members.pieces(size)
	centers := simd.Rows{Values: make([]float32, len(pieces)*p.points.Width), Width: p.points.Width}
	for cell, piece := range pieces {
		copy(centers.Row(int32(cell)), p.centers.Row(piece.label))
		for _, id := range piece.items {
			p.cellOf[id] = int32(cell)
		}
	}
	p.centers, p.members = centers, groupBy(p.cellOf, len(pieces))
}

func (p *cells) recenter(c *crew) {
	c.each(p.members.len(), func(w *worker, cell int) {
		w.moveToMean(p.centers.Row(int32(cell)), p.points, spreadSample(p.members.of(int32(cell)), meanSample))
	})
}

// moveToMean moves a center to the mean of some points. It leaves out those that are more than
// four times as far as the median, since one outlier would drag the center away from all the others.
func (w *worker) moveToMean(center []float32, points simd.Rows, ids []int32) {
	if len(ids) == 0 {
		return
	}
	lengths := w.distances(center, points, ids)
	var few [9]float32
	for i := range few {
		few[i] = lengths[(2*i+1)*len(ids)/(2*len(few))]
	}
	slices.Sort(few[:])
	limit := 4 * 4 * few[len(few)/2]
	w.kept = w.kept[:0]
	for i, id := range ids {
		if lengths[i] <= limit {
			w.kept = append(w.kept, id)
		}
	}
	sum := resize(&w.sum, simd.Padded(points.Width))
	clear(sum)
	simd.Accumulate(sum, center, points, w.kept)
	for j := range center {
		center[j] += sum[j] / float32(len(w.kept))
	}
}
