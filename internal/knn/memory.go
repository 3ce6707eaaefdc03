package knn

import (
	"runtime"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/knn/internal/simd"
)

// A Size is what the memory need depends on.
type Size struct {
	Points, Dimensions, Neighbors int
}

// Size is that of the model's points and their graph.
func (m Model) Size() Size {
	return Size{Points: m.Points.Len(), Dimensions: m.Points.Dimensions, Neighbors: m.Neighbors}
}

// ModelBytes is the memory that a Model holds, its points included.
func (s Size) ModelBytes() int64 { return 4 * int64(s.Points) * int64(s.Dimensions+1) }

// Graph bounds the shape of the graph. Points without repeats give about 0.8·Neighbors edges each.
func (s Size) Graph() graph.Shape {
	n, k := int64(s.Points), int64(edgesPerPoint(s.Neighbors))
	return graph.Shape{Nodes: s.Points, Edges: min(n*k, n*(n-1)/2), Weighted: true}
}

// BuildBytes bounds the memory that is live at the peak of Connect, the points and the result included.
func (s Size) BuildBytes() int64 {
	const edgeBytes, groupBytes = 16, 36
	n := int64(s.Points)
	edges := edgeBytes * n * int64(edgesPerPoint(s.Neighbors))
	searching := groupBytes*n + s.IndexBytes() + s.workBytes(s.Points)
	return s.ModelBytes() + edges + max(searching, s.Graph().BuildBytes())
}

// IndexBytes bounds the memory of an Index beside its model, also while it is made.
func (s Size) IndexBytes() int64 {
	const labelBytes, cellBytes = 16, 128
	centers := 2 * int64(s.cells()) * int64(4*s.Dimensions+cellBytes)
	codes := 4 * int64(simd.BlockWords(s.Points+s.cells()*(simd.Panel-1), s.Dimensions))
	return labelBytes*int64(s.Points) + centers + codes + s.scratchBytes()
}

// SearchBytes bounds the memory of a Search for so many new points, those and the result included.
func (s Size) SearchBytes(points int) int64 {
	const edgeBytes, listBytes = 16, 24
	return int64(points)*int64(4*s.Dimensions+edgeBytes*s.Neighbors+listBytes) + s.workBytes(points) + s.scratchBytes()
}

// workBytes is for the queries' lists and homes, and the ranks of the sample.
func (s Size) workBytes(queries int) int64 {
	return int64(queries)*int64(8*(s.Neighbors+1)+12) + 16*sampleSize*int64(s.Neighbors)
}

// cells bounds the number of cells, of which each kept one had minCell members.
func (s Size) cells() int { return 1 + s.Points/minCell + s.Points/maxCell(0) }

func (s Size) scratchBytes() int64 {
	columns := int64(max(s.cells(), min(simd.Columns(s.Points), maxCell(s.Points))))
	const columnBytes = 4*simd.Tile + 20*simd.Tile + 2*maxPiece/8 + 32 // scores, pending pairs, probes and lists of cells
	centers := 4 * int64(simd.BlockWords(s.cells(), s.Dimensions))
	batch := int64(simd.Padded(s.Dimensions)) * (simd.Batch + 8)
	return int64(runtime.GOMAXPROCS(0)) * (columns*columnBytes + centers + batch)
}
