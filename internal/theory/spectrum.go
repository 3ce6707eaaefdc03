package theory

import (
	"cmp"
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// A Spectrum belongs to an expected matrix with its diagonal filled in, as both texts have it.
// That has one eigenvalue for each community, and the others are 0.
type Spectrum struct {
	// Eigenvalues descend. With very many communities they are only the first.
	Eigenvalues []float64 `json:"eigenvalues"`
	// Gap is the distance from 0 of the nearest of the communities' eigenvalues.
	Gap float64 `json:"gap"`
}

// A pole is a diagonal entry that stands so many times, and the squared length of the rank-one part on them.
type pole struct {
	value, weight float64
	times         int
}

// A reduced matrix is the k by k matrix (p − q)·diag(s) + q·√s·√sᵀ, which has the eigenvalues that are not 0.
type reduced struct {
	team  *parallel.Team
	poles []pole // descending
}

func (m *model) reduce(team *parallel.Team, s func(*class) float64) reduced {
	poles := make([]pole, len(m.classes))
	for i := range poles {
		c := &m.classes[i]
		poles[i] = pole{(m.P - m.Q) * s(c), m.Q * s(c) * float64(c.communities), c.communities}
	}
	slices.SortFunc(poles, func(a, b pole) int { return cmp.Compare(b.value, a.value) })
	return reduced{team, poles}
}

// root finds the eigenvalue between pole i and the one above, where Σ weight/(x − value) falls through 1.
func (r reduced) root(i int) float64 {
	low := r.poles[i].value
	high := low
	if i > 0 {
		high = r.poles[i-1].value
	} else {
		for _, p := range r.poles {
			high += p.weight
		}
	}
	for range 64 {
		r.team.Check()
		middle, sum := (low+high)/2, 0.0
		if middle <= low || middle >= high {
			break
		}
		for _, p := range r.poles {
			sum += p.weight / (middle - p.value)
		}
		if sum > 1 {
			low = middle
		} else {
			high = middle
		}
	}
	if low == r.poles[i].value {
		return low
	}
	return high
}

func (r reduced) least() float64 {
	last := len(r.poles) - 1
	if r.poles[last].times > 1 {
		return r.poles[last].value
	}
	return r.root(last)
}

func (r reduced) spectrum() Spectrum {
	const maxListed, work = 1000, 250_000
	listed := min(max(2, work/len(r.poles)), maxListed)
	var values []float64
	for i := 0; i < len(r.poles) && len(values) < listed; i++ {
		values = append(values, r.root(i))
		values = append(values, slices.Repeat([]float64{r.poles[i].value}, min(r.poles[i].times-1, listed-len(values)))...)
	}
	// All but the first have one sign.
	gap := math.Abs(r.least())
	for _, value := range values {
		gap = min(gap, math.Abs(value))
	}
	return Spectrum{values, gap}
}
