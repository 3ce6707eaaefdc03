package table

import (
	"iter"
	"math/rand/v2"
	"slices"
)

// Rows have positions from 0 to Span, by which they are cut into parts and pages.
// They are dense if every position holds a row, and otherwise sparse.
type Rows[R any] struct {
	Span int
	// Range yields the rows at the positions from lo up to hi. It is safe for concurrent use.
	Range func(lo, hi int) iter.Seq[R]
}

// Count returns the rows 0 to n-1.
func Count(n int) Rows[int32] {
	return Rows[int32]{Span: n, Range: func(lo, hi int) iter.Seq[int32] {
		return func(yield func(int32) bool) {
			for row := lo; row < hi; row++ {
				if !yield(int32(row)) {
					return
				}
			}
		}
	}}
}

// List returns a slice's elements as rows.
func List[R any](rows []R) Rows[R] {
	return Rows[R]{Span: len(rows), Range: func(lo, hi int) iter.Seq[R] { return slices.Values(rows[lo:hi]) }}
}

// All yields every row.
func (r Rows[R]) All() iter.Seq[R] { return r.Range(0, r.Span) }

// Slice returns the rows at the positions from start up to end.
func (r Rows[R]) Slice(start, end int) Rows[R] {
	return Rows[R]{Span: end - start, Range: func(lo, hi int) iter.Seq[R] { return r.Range(start+lo, start+hi) }}
}

// Sample draws size of the dense rows uniformly, in their order, and the same ones each time.
// It is selection sampling (Knuth, volume 2, algorithm 3.4.2 S).
func (r Rows[R]) Sample(size int) Rows[R] {
	if size >= r.Span {
		return r
	}
	rng := rand.New(rand.NewPCG(0, 0))
	sample := make([]R, 0, size)
	left := r.Span
	for row := range r.All() {
		if rng.IntN(left) < size-len(sample) {
			sample = append(sample, row)
		}
		left--
	}
	return List(sample)
}
