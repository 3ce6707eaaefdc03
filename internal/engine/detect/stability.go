package detect

import (
	"math"

	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// stability estimates how likely each node is to keep its community if the edges were slightly different.
// Most such changes move a whole group, which a node's own edges cannot show, so it takes reruns.
//
// The estimate is a logistic function of the share of the reruns in which the node stays, of that share after
// two steps of a random walk that ends when it leaves the community, and of the node's degree.
func (d *detector) stability(c candidate, p level.Partition) []float32 {
	stays := d.rerun(c, p)
	nearby := d.walk(p, d.walk(p, stays))
	d.level.EachRange(d.team, func(_, lo, hi int) {
		for u := lo; u < hi; u++ {
			edges := float32(d.level.Start[u+1] - d.level.Start[u])
			bits := tuning.StabilityBase + tuning.StabilityOwn*stays[u] + tuning.StabilityNearby*nearby[u] + tuning.StabilityDegree*kernel.Log2(edges)
			stays[u] = 1 / (1 + kernel.Exp2(-bits))
		}
	})
	return stays
}

// rerun repeats the search with perturbed weights, from the finest level that the budget allows,
// and returns the share of those runs in which each node stays with most of its community.
func (d *detector) rerun(c candidate, p level.Partition) []float32 {
	h := d.hierarchy
	if h.Levels == nil {
		h.Levels = []*level.Level{d.level}
	}
	work := max(int(d.Share*tuning.RerunEntries), d.level.Entries()/6)
	from := 0
	for from < len(h.Levels) && 2*h.Levels[from].Entries() > work {
		from++
	}
	stays := huge.Make[float32](d.level.Len())
	if from == len(h.Levels) || c.objective.Penalty == 0 {
		kernel.Fill(stays, 1)
		return stays
	}
	// The groups that move as one, each with the label of its first node, which has the highest degree.
	groups := level.Singletons(h.Levels[from].Len())
	for i := from - 1; i >= 0; i-- {
		groups = h.Groups[i].Projected(d.team, groups)
	}
	own := level.Partition{Labels: make([]int32, groups.K), K: p.K}
	for u := len(p.Labels) - 1; u >= 0; u-- {
		own.Labels[groups.Labels[u]] = p.Labels[u]
	}

	base := h.Levels[from]
	agreed := make([][]bool, min(tuning.MostReruns, work/(base.Entries()+1)))
	d.team.Each(len(agreed), 1, func(alone *parallel.Team, run int) {
		search := improve.Multilevel{Team: alone, Objective: c.objective, Seed: d.Seed + uint64(run) + 1}
		other := search.Run(perturbed(alone, base, search.Seed))
		if d.K > 0 {
			// The rerun's communities are as a rule parts of those asked for.
			agreed[run] = withMost(base, other, own)
		} else {
			agreed[run] = withMost(base, own, other)
		}
	})
	shares := make([]float32, groups.K)
	for _, each := range agreed {
		for group, agrees := range each {
			if agrees {
				shares[group] += 1 / float32(len(agreed))
			}
		}
	}
	for u, group := range groups.Labels {
		stays[u] = shares[group]
	}
	return stays
}

// perturbed changes each weight by about its Poisson deviation, and by at most half.
func perturbed(team *parallel.Team, l *level.Level, seed uint64) *level.Level {
	out := *l
	out.Weights, out.Degree = make([]float32, l.Entries()), make([]float32, l.Len())
	for u := range l.Len() {
		degree := 0.0
		for at := l.Start[u]; at < l.Start[u+1]; at++ {
			// Both entries of an edge draw the same number.
			v := uint64(l.Adj[at])
			hash := (min(v, uint64(u))*0x9e3779b97f4a7c15 + max(v, uint64(u)) + seed<<32) * 0xbf58476d1ce4e5b9
			hash = (hash ^ hash>>31) * 0x94d049bb133111eb
			weight := l.Weight(at)
			reach := min(weight/2, float32(math.Sqrt(3*float64(weight))))
			out.Weights[at] = weight + reach*(float32(hash>>40)/(1<<23)-1)
			degree += float64(out.Weights[at])
		}
		if l.Inner != nil {
			degree += float64(l.Inner[u])
		}
		out.Degree[u] = float32(degree)
		if u%4096 == 0 {
			team.Check()
		}
	}
	return &out
}

// withMost reports whether each node has the label in other that most of its community in p has.
func withMost(l *level.Level, p, other level.Partition) []bool {
	nodes, first := p.Members()
	sizes, agrees := make([]int32, other.K), make([]bool, len(nodes))
	for r := range p.K {
		members, heir := nodes[first[r]:first[r+1]], int32(0)
		for _, u := range members {
			label := other.Labels[u]
			sizes[label] += l.Size(int(u))
			if sizes[label] > sizes[heir] {
				heir = label
			}
		}
		for _, u := range members {
			agrees[u], sizes[other.Labels[u]] = other.Labels[u] == heir, 0
		}
	}
	return agrees
}

// walk returns each node's mean of x over its neighbors, where those in other communities count as 0.
func (d *detector) walk(p level.Partition, x []float32) []float32 {
	l, next := d.level, huge.Make[float32](len(x))
	// A label and its value lie together, to halve the cache misses.
	tagged := huge.Make[uint64](len(x))
	d.team.For(len(x), 1<<15, func(_, lo, hi int) {
		for u := lo; u < hi; u++ {
			tagged[u] = uint64(p.Labels[u])<<32 | uint64(x[u]*kernel.TagUnit)
		}
	})
	l.EachRange(d.team, func(_, lo, hi int) {
		for u := lo; u < hi; u++ {
			next[u] = l.SumTagged(tagged, u) / l.Degree[u]
		}
	})
	return next
}
