// Package kernel holds the engine's inner loops. Each runs in AVX2 where the processor has it, and has
// a plain Go twin for the others and for the purego tag.
//
// Assembly is neither preempted nor bounds-checked: call a kernel on a modest range of rows.
package kernel

import "github.com/eigencut/eigencut/internal/engine/huge"

// MaxWidth is the widest Block. Its rows fill a cache line.
const MaxWidth = 16

// A Block is a tall matrix, stored by row. Its width is 4, 8 or 16.
type Block struct {
	Width int
	Data  []float32
}

// WidthFor is the least width that holds this many columns, or MaxWidth if none does.
func WidthFor(columns int) int {
	width := 4
	for width < min(columns, MaxWidth) {
		width *= 2
	}
	return width
}

// NewBlock returns a block of zeros.
func NewBlock(rows, width int) Block { return Block{width, huge.Make[float32](rows * width)} }

// Len is the number of rows.
func (b Block) Len() int { return len(b.Data) / b.Width }

// Row returns row u, sharing its memory.
func (b Block) Row(u int) []float32 { return b.Data[u*b.Width:][:b.Width] }

// Rows returns the rows lo to hi, sharing their memory.
func (b Block) Rows(lo, hi int) Block { return Block{b.Width, b.Data[lo*b.Width : hi*b.Width]} }

// Slack is how far the assembly reads ahead in a Sparse's Adj, to prefetch. Rows nearer than this to
// the end of its capacity take the slower twin.
const Slack = 32

// A Sparse matrix has row u's columns in Adj[Start[u]:Start[u+1]]. The kernels trust these indices.
type Sparse struct {
	Start   []int64
	Adj     []int32
	Weights []float32 // beside Adj; nil makes every entry 1
}

// Len is the number of rows.
func (m *Sparse) Len() int { return len(m.Start) - 1 }

// Entries is the number of entries.
func (m *Sparse) Entries() int { return int(m.Start[m.Len()]) }

// Weight returns the value of the entry Adj[at].
func (m *Sparse) Weight(at int64) float32 {
	if m.Weights == nil {
		return 1
	}
	return m.Weights[at]
}

// Cut divides the rows into consecutive ranges of about this much work, where an entry counts one and
// a row four. Range i is the rows cuts[i]:cuts[i+1].
func (m *Sparse) Cut(work int) (cuts []int) {
	const rowWork = 4
	done := func(u int) int { return int(m.Start[u]) + rowWork*u }
	cuts = append(make([]int, 0, done(m.Len())/work+2), 0)
	for lo := 0; lo < m.Len(); {
		goal := done(lo) + work
		lo++
		for hi := min(m.Len(), lo+work/rowWork); lo < hi; {
			if middle := (lo + hi) / 2; done(middle) < goal {
				lo = middle + 1
			} else {
				hi = middle
			}
		}
		cuts = append(cuts, lo)
	}
	return cuts
}

// Fill sets all the values to x, at the speed of a copy.
func Fill[T int32 | float32](values []T, x T) {
	if len(values) > 0 {
		values[0] = x
	}
	for done := 1; done < len(values); done *= 2 {
		copy(values[done:], values[:done])
	}
}
