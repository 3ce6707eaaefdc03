package eigen

import (
	"math"

	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// A Gram operator has the eigenvalue 2σ² − 1 for each singular value σ of S₁^-½·(A − d₁·d₂ᵀ/total)·S₂^-½, where the
// diagonal matrices S hold the metric. Its vectors lie on A's rows alone.
//
// The eigenvalues of [0 A; Aᵀ 0] are ±σ, and the negative ones would grow under a filter as fast as those wanted.
// Going there and back folds them together, and takes two steps for one reading of the entries.
type Gram struct {
	product kernel.Product
	metric  []float32
	total   float64
	left    int
	cuts    [2][]int     // of each side's rows
	both    kernel.Block // a vector on the left side, and its image on the right
}

// NewGram takes the matrix [0 A; Aᵀ 0], where A has left rows. The metric and d cover both sides. It keeps them.
func NewGram(matrix *kernel.Sparse, left int, metric, d []float32, total float64) *Gram {
	g := &Gram{product: NewScaled(matrix, metric).Center(d, total).product, metric: metric, total: total, left: left}
	g.cuts[1] = []int{left}
	for _, cut := range matrix.Cut(productWork) {
		if cut < left {
			g.cuts[0] = append(g.cuts[0], cut)
		} else if cut > left {
			g.cuts[1] = append(g.cuts[1], cut)
		}
	}
	g.cuts[0] = append(g.cuts[0], left)
	return g
}

// SingularValue returns the one that an eigenvalue of a Gram operator stands for.
func SingularValue(eigenvalue float64) float64 { return math.Sqrt(max(eigenvalue+1, 0) / 2) }

// Metric implements Operator.
func (g *Gram) Metric() []float32 { return g.metric[:g.left] }

// Step implements Operator.
func (g *Gram) Step(team *parallel.Team, dst, src kernel.Block, a, b, c float32) {
	g.Across(team, src)
	g.half(team, 0, dst, 2*a, b-a, c)
}

// Across returns some vectors of the left side, followed by their images on the right. It is valid until the next call.
func (g *Gram) Across(team *parallel.Team, left kernel.Block) kernel.Block {
	if g.both.Width != left.Width {
		g.both = kernel.NewBlock(len(g.metric), left.Width)
	}
	team.For(g.left*left.Width, 1<<16, func(_, lo, hi int) { copy(g.both.Data[lo:hi], left.Data[lo:hi]) })
	// The rows that this writes are not those that it reads.
	g.half(team, 1, g.both, 1, 0, 0)
	return g.both
}

// half computes one side's rows from the other's.
func (g *Gram) half(team *parallel.Team, side int, dst kernel.Block, a, b, c float32) {
	p, cuts, other := &g.product, g.cuts[side], g.cuts[1-side]
	p.Dst, p.Src, p.A, p.B, p.C = dst, g.both, a, b, c
	first, end := other[0], other[len(other)-1]
	for i, sum := range sumRows(team, end-first, dst.Width, func(_, lo, hi int, sums []float32) {
		degrees := kernel.View{Data: p.Degree[first+lo : first+hi], Rows: 1, Columns: hi - lo, ColumnStride: 1}
		kernel.Multiply(sums, 0, 0, degrees, g.both.Rows(first+lo, first+hi))
	}) {
		p.Mean[i] = float32(sum / g.total)
	}
	team.For(len(cuts)-1, 1, func(_, i, _ int) { p.Rows(cuts[i], cuts[i+1]) })
	p.Dst = kernel.Block{}
}
