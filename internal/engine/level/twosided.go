package level

import (
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// TwoSided is a finest level in which every edge joins one of the first Left rows to one of the others: the matrix
// [0 A; Aᵀ 0], whose eigenvectors are A's singular vectors. On each side, the rows of high degree come first.
//
// Its null model expects the weight dᵤ·dᵥ/m between the sides, where m is the total, and none within one (Barber 2007).
type TwoSided struct {
	*Level
	Left int
	// Directed says that node u has two rows: u holds the arcs that it sends, and Left+u those that it receives.
	Directed bool
}

// Nodes counts those of the graph.
func (t TwoSided) Nodes() int {
	if t.Directed {
		return t.Left
	}
	return t.Len()
}

// Side returns the rows of the left side, 0, or of the right, 1.
func (t TwoSided) Side(side int) (lo, hi int) {
	if side == 0 {
		return 0, t.Left
	}
	return t.Left, t.Len()
}

func newTwoSided(team *parallel.Team, matrix kernel.Sparse, left int, directed bool) TwoSided {
	t := TwoSided{New(team, matrix), left, directed}
	t.Totals.InverseDispersion = t.inverseDispersion(team)
	return t
}

// allocate gives a matrix that has its Start the room for its entries.
func allocate(m *kernel.Sparse, weighted bool) {
	m.Adj = huge.Make[int32](m.Entries() + kernel.Slack)[:m.Entries()]
	if weighted {
		m.Weights = huge.Make[float32](m.Entries())
	}
}

// BySide reorders a finest level whose edges all cross between the sides. Node u becomes the row place[u].
func (l *Level) BySide(team *parallel.Team, isRight []bool) (t TwoSided, place []int32) {
	left := 0
	for _, right := range isRight {
		if !right {
			left++
		}
	}
	place = huge.Make[int32](l.Len())
	m, next := kernel.Sparse{Start: huge.Make[int64](l.Len() + 1)}, [2]int32{0, int32(left)}
	for u, right := range isRight {
		side := 0
		if right {
			side = 1
		}
		place[u] = next[side]
		next[side]++
		m.Start[place[u]+1] = l.Start[u+1] - l.Start[u]
	}
	for row := range l.Len() {
		m.Start[row+1] += m.Start[row]
	}
	allocate(&m, l.Weights != nil)
	l.EachRange(team, func(_, lo, hi int) {
		for u := lo; u < hi; u++ {
			first, neighbors := m.Start[place[u]], l.Neighbors(u)
			kernel.Lookup(m.Adj[first:][:len(neighbors)], place, neighbors)
			if l.Weights != nil {
				copy(m.Weights[first:], l.Weights[l.Start[u]:l.Start[u+1]])
			}
		}
	})
	return newTwoSided(team, m, left, false), place
}

// OfArcs returns a directed graph. Sent lies beside the entries of its undirected edges, and is 0 where no arc leaves.
// Weigh, unless nil, turns it into an arc's weight.
func OfArcs(team *parallel.Team, edges *kernel.Sparse, sent []float64, weigh func(float64) float32) TwoSided {
	n, cuts := edges.Len(), edges.Cut(chunkEntries)
	m := kernel.Sparse{Start: huge.Make[int64](2*n + 1)}
	team.For(len(cuts)-1, 1, func(_, i, _ int) {
		for u := cuts[i]; u < cuts[i+1]; u++ {
			count := uint64(0)
			for _, weight := range sent[edges.Start[u]:edges.Start[u+1]] {
				count += isSent(weight)
			}
			m.Start[u+1] = int64(count)
		}
	})
	for u := range n {
		m.Start[u+1] += m.Start[u]
	}
	m.Start[2*n] = 2 * m.Start[n]
	allocate(&m, weigh != nil)
	team.For(len(cuts)-1, 1, func(_, i, _ int) {
		to, end := m.Start[cuts[i]], m.Start[cuts[i+1]]
		for at := edges.Start[cuts[i]]; to < end; at++ {
			// Writing every entry avoids a branch that cannot be predicted.
			m.Adj[to] = edges.Adj[at] + int32(n)
			if weigh != nil && sent[at] > 0 {
				m.Weights[to] = weigh(sent[at])
			}
			to += int64(isSent(sent[at]))
		}
	})
	transpose(team, &m, n)
	return newTwoSided(team, m, n, true)
}

// isSent is 1 for a positive weight, and 0 for 0.
func isSent(weight float64) uint64 { return -math.Float64bits(weight) >> 63 }

// transpose fills in the rows from left on, given those before.
func transpose(team *parallel.Team, m *kernel.Sparse, left int) {
	const grain = 1 << 12 // rows between checks for cancellation
	// While the rows fill, Start[v+1] is the place of row v's next entry.
	next := m.Start[1:]
	clear(next[left:])
	for _, v := range m.Adj[:m.Start[left]] {
		next[v]++
	}
	for v, first := left, m.Start[left]; v < m.Len(); v++ {
		next[v], first = first, first+next[v]
	}
	for u := range left {
		if u%grain == 0 {
			team.Check()
		}
		for at := m.Start[u]; at < m.Start[u+1]; at++ {
			to := next[m.Adj[at]]
			next[m.Adj[at]]++
			m.Adj[to] = int32(u)
			if m.Weights != nil {
				m.Weights[to] = m.Weights[at]
			}
		}
	}
}

// Head returns the subgraph on the first rows of each side.
func (t TwoSided) Head(team *parallel.Team, left, right int) TwoSided {
	const grain = 256
	// source returns the row of t that a row of the head is, and what its neighbors' numbers lose.
	source := func(row int) (u int, shift int32) {
		if row < left {
			return row, int32(t.Left - left)
		}
		return row - left + t.Left, 0
	}
	m := kernel.Sparse{Start: make([]int64, left+right+1)}
	team.For(m.Len(), grain, func(_, lo, hi int) {
		for row := lo; row < hi; row++ {
			u, _ := source(row)
			m.Start[row+1] = int64(t.ToHead(u, left, right))
		}
	})
	for row := range m.Len() {
		m.Start[row+1] += m.Start[row]
	}
	allocate(&m, t.Weights != nil)
	team.For(m.Len(), grain, func(_, lo, hi int) {
		for row := lo; row < hi; row++ {
			u, shift := source(row)
			kept := m.Adj[m.Start[row]:m.Start[row+1]]
			for j, v := range t.Neighbors(u)[:len(kept)] {
				kept[j] = v - shift
			}
			if t.Weights != nil {
				copy(m.Weights[m.Start[row]:m.Start[row+1]], t.Weights[t.Start[u]:])
			}
		}
	})
	return newTwoSided(team, m, left, t.Directed)
}

// ToHead counts row u's neighbors among the first rows of each side.
func (t TwoSided) ToHead(u, left, right int) int {
	bound := left
	if u < t.Left {
		bound = t.Left + right
	}
	count, _ := slices.BinarySearch(t.Neighbors(u), int32(bound))
	return count
}

// degreeSquares is Σ dᵤ·min(dᵤ, cutoff) on one side.
func (t TwoSided) degreeSquares(side int, cutoff float64) (sum float64) {
	lo, hi := t.Side(side)
	for _, degree := range t.Degree[lo:hi] {
		sum += float64(degree) * min(float64(degree), cutoff)
	}
	return sum
}

// inverseDispersion is that of Totals, under the null model for two sides.
func (t TwoSided) inverseDispersion(team *parallel.Team) float64 {
	const negligible = 0.02
	squares, total := t.Totals.WeightSquares, t.Totals.Volume/2
	expectedSquares := 2 * t.degreeSquares(0, total) * t.degreeSquares(1, total) / (total * total)
	if t.Entries() == 0 || expectedSquares < negligible*squares {
		return 1
	}
	residual := squares + expectedSquares
	for u, sum := range t.Times(team, t.Degree) {
		residual -= 2 * float64(sum) * float64(t.Degree[u]) / total
	}
	return max(1, squares/max(residual, squares/tuning.MostInverseDispersion))
}

// Branching is the geometric mean of the two sides' mean excess degrees, since a path goes back and forth.
func (t TwoSided) Branching() float64 {
	product, total := 1.0, t.Totals.Volume/2
	// Two hubs share at most one edge. The cutoffs are in the ratio of the sides' mean degrees.
	ratio := math.Sqrt(float64(t.Len()-t.Left) / float64(t.Left))
	for side, factor := range [2]float64{ratio, 1 / ratio} {
		onward := t.degreeSquares(side, factor*float64(t.Cutoff())) - t.Totals.WeightSquares/2
		product *= max(onward, 0) / total
	}
	return t.Totals.InverseDispersion * math.Sqrt(product)
}
