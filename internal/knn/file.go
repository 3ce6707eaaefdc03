package knn

import (
	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/knn/internal/simd"
)

// likelySlack covers about two standard deviations of the rounding error in a dot product, which are
// each √((‖u‖² + ‖v‖²)/12). It loses a few pairs that almost tie with the farthest neighbor.
const likelySlack = 0.4

// An invertedFile is cells with the codes of their members, each relative to its center. It is immutable.
// A point's position is its place in members.items. Lists go by position, so that neighbors are near in memory too.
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
