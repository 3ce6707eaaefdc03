package theory

import (
	"maps"
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/planted"
)

// Up to this many nodes, a power law is dealt to the communities as the seed would deal it.
const maxDealt = 200_000

// A class is one or more communities that are alike. Its sums are over the nodes of one of them.
type class struct {
	communities, size      int
	least, most            float64 // of d
	mass, squares, fourths float64 // Σd, Σd², Σd⁴
	// z is the paper's Z: a node's expected degree is d·z, if it may be its own neighbor.
	z                     float64
	normalized            float64 // Σ d²/(d·z + τ)
	damped, dampedSquares float64 // Σ d²/(d·z + τ)², and the sum of its terms' squares
}

// A model is a plan reduced to the sums that the theorems use.
type model struct {
	*planted.Plan
	n, k, tau, delta float64
	classes          []class // ascending by size
	degrees          Degrees
	leastDegree      float64 // the least d·z
	averaged         bool
}

// members calls visit with each d of each class, and the number of nodes that have it.
type members func(visit func(c *class, d, nodes float64))

func summarize(team *parallel.Team, plan *planted.Plan, tau, delta float64) *model {
	m := &model{Plan: plan, n: float64(plan.Nodes), k: float64(plan.Communities), tau: tau, delta: delta}
	var each members
	if varies := len(plan.Levels) > 1; varies && (plan.Cutoff == nil || plan.Nodes <= maxDealt) {
		each = m.deal(team)
	} else {
		each, m.averaged = m.apportion(team), varies
	}
	total := 0.0
	each(func(c *class, d, nodes float64) {
		c.least, c.most = min(c.least, d), max(c.most, d)
		c.mass, c.squares, c.fourths = c.mass+nodes*d, c.squares+nodes*d*d, c.fourths+nodes*d*d*d*d
		total += float64(c.communities) * nodes * d
	})
	m.degrees, m.leastDegree = Degrees{Min: math.Inf(1), Mean: plan.MeanDegree}, math.Inf(1)
	each(func(c *class, d, nodes float64) {
		c.z = m.P*c.mass + m.Q*max(0, total-c.mass)
		m.leastDegree = min(m.leastDegree, d*c.z)
		degree := d * max(0, c.z-m.P*d)
		m.degrees.Min, m.degrees.Max = min(m.degrees.Min, degree), max(m.degrees.Max, degree)
		if corrected := d*c.z + tau; corrected > 0 {
			damped := (d / corrected) * (d / corrected)
			if c.z > 0 { // without edges the matrix is 0, however small τ is
				c.normalized += nodes * d * d / corrected
			}
			c.damped, c.dampedSquares = c.damped+nodes*damped, c.dampedSquares+nodes*damped*damped
		}
	})
	slices.SortStableFunc(m.classes, func(a, b class) int { return a.size - b.size })
	return m
}

// deal makes a class of each community, with the nodes that Draw would give it.
func (m *model) deal(team *parallel.Team) members {
	all := m.Populate(team)
	m.classes = slices.Repeat([]class{{communities: 1, least: math.Inf(1)}}, m.Communities)
	for _, community := range all.Community {
		m.classes[community].size++
	}
	return func(visit func(*class, float64, float64)) {
		team.Check()
		for i, d := range all.D {
			visit(&m.classes[all.Community[i]], d, 1)
		}
	}
}

// apportion makes a class of each size, with its share of every level.
func (m *model) apportion(team *parallel.Team) members {
	counts := map[int]int{}
	for _, group := range m.Groups {
		counts[group.Size] += group.Count
	}
	for _, size := range slices.Sorted(maps.Keys(counts)) {
		m.classes = append(m.classes, class{communities: counts[size], size: size, least: math.Inf(1)})
	}
	return func(visit func(*class, float64, float64)) {
		for i := range m.classes {
			team.Check()
			for _, level := range m.Levels {
				visit(&m.classes[i], level.D, float64(level.Count)/m.n*float64(m.classes[i].size))
			}
		}
	}
}

// smallest is n·w_min.
func (m *model) smallest() float64 { return float64(m.classes[0].size) }

// commonD is the d of all nodes, or the mean where a theorem asks for one that the model does not have.
func (m *model) commonD() float64 {
	mean := 0.0
	for _, level := range m.Levels {
		mean += level.D * (float64(level.Count) / m.n)
	}
	return mean
}

// log is ln(factor·n/δ), which stays finite for any δ.
func (m *model) log(factor float64) float64 { return math.Log(factor*m.n) - math.Log(m.delta) }
