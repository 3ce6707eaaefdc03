package level

import (
	"math"

	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// Contract returns the level that has a node for each community of p.
func (l *Level) Contract(team *parallel.Team, p Partition) *Level {
	const mostCells = 1 << 16 // a table for each worker stays in cache
	coarse := newCoarse(l.Totals, p.K)
	if cells := p.K * p.K; l.Inner == nil && cells <= mostCells && cells <= l.Entries() {
		coarse.fillFromTable(team, l, p)
	} else {
		coarse.fillByGroup(team, l, p)
	}
	return coarse
}

func newCoarse(totals *Totals, nodes int) *Level {
	l := &Level{Totals: totals, Degree: huge.Make[float32](nodes), Inner: huge.Make[float32](nodes), Sizes: huge.Make[int32](nodes)}
	l.Start = huge.Make[int64](nodes + 1)
	return l
}

// Table returns the k by k weights between the communities of a finest level, with twice the inner ones on the diagonal.
func (l *Level) Table(team *parallel.Team, p Partition) []float64 {
	k, labels := p.K, p.Labels
	// Integer sums do not depend on which worker had which nodes.
	_, exponent := math.Frexp(l.Totals.Volume)
	unitsPerWeight := math.Ldexp(1, 60-exponent)
	one := int64(unitsPerWeight)
	tables := make([][]int64, team.Size())
	l.EachRange(team, func(worker, lo, hi int) {
		if tables[worker] == nil {
			tables[worker] = make([]int64, k*k, k*k+8)
		}
		for u := lo; u < hi; u++ {
			sums := tables[worker][int(labels[u])*k:][:k]
			for j, v := range l.Neighbors(u) {
				if int(v) > u {
					break
				}
				if l.Weights == nil {
					sums[labels[v]] += one
				} else {
					sums[labels[v]] += 1 + int64(unitsPerWeight*float64(l.Weights[l.Start[u]+int64(j)]))
				}
			}
		}
	})
	weights := make([]float64, k*k)
	for i := range weights {
		sum := int64(0)
		for _, table := range tables {
			if table != nil {
				sum += table[i] + table[i%k*k+i/k]
			}
		}
		weights[i] = float64(sum) / unitsPerWeight
	}
	return weights
}

func (l *Level) fillFromTable(team *parallel.Team, fine *Level, p Partition) {
	k, weights := p.K, fine.Table(team, p)
	l.Sizes, l.Adj, l.Weights = p.Sizes(), make([]int32, 0, len(weights)), make([]float32, 0, len(weights))
	for r := range k {
		volume := 0.0
		for s, w := range weights[r*k:][:k] {
			volume += w
			if w > 0 && s != r {
				l.Adj, l.Weights = append(l.Adj, int32(s)), append(l.Weights, float32(w))
			}
		}
		l.Degree[r], l.Inner[r], l.Start[r+1] = float32(volume), float32(weights[r*k+r]), int64(len(l.Adj))
	}
}

// fillByGroup sums the fine rows one community at a time, in memory that does not grow as k².
func (l *Level) fillByGroup(team *parallel.Team, fine *Level, p Partition) {
	nodes, first := p.Members()
	// Chunks hold about equally many members, and a large community has one to itself.
	perChunk := int32(1 + chunkEntries/4*fine.Len()/(fine.Entries()+fine.Len()))
	cuts := []int{0}
	for r := range p.K {
		if first[r+1]-first[cuts[len(cuts)-1]] >= perChunk || r+1 == p.K {
			cuts = append(cuts, r+1)
		}
	}
	chunks, workers := make([]entries, len(cuts)-1), make([]contractor, team.Size())
	team.For(len(chunks), 1, func(worker, i, _ int) {
		c := &workers[worker]
		c.coarse, c.fine, c.labels = l, fine, p.Labels
		chunks[i] = c.sumGroups(cuts[i], nodes, first[cuts[i]:cuts[i+1]+1])
	})
	for r := range p.K {
		l.Start[r+1] += l.Start[r]
	}
	l.Adj, l.Weights = huge.Make[int32](l.Entries() + kernel.Slack)[:l.Entries()], huge.Make[float32](l.Entries())
	team.For(len(chunks), 32, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(l.Adj[l.Start[cuts[i]]:], chunks[i].adj)
			copy(l.Weights[l.Start[cuts[i]]:], chunks[i].weights)
		}
	})
}

type entries struct {
	adj     []int32
	weights []float32
}

// A contractor is one worker's share of a contraction.
type contractor struct {
	coarse, fine *Level
	labels       []int32
	ends         []int32 // the labels of some rows' neighbors
	free         entries // room for the coarse rows, allocated by blocks
	tally        kernel.Tally
}

// sumGroups makes the coarse nodes from r on, whose members are nodes[first[i]:first[i+1]], and returns their entries.
func (c *contractor) sumGroups(r int, nodes, first []int32) entries {
	coarse, fine, groups := c.coarse, c.fine, len(first)-1
	c.tally.Reserve(coarse.Len())
	members, total := nodes[first[0]:first[groups]], 0
	for _, u := range members {
		total += int(fine.Start[u+1] - fine.Start[u])
	}
	if room := min(total, groups*coarse.Len()) + 1; len(c.free.adj) < room {
		room = max(room, min(8*chunkEntries, fine.Entries()/8))
		c.free = entries{make([]int32, room), make([]float32, room)}
	}
	if fine.Len() > kernel.CacheRows && total < 2*chunkEntries {
		c.prefetch(members)
	}
	used := 0
	for i := range groups {
		count := c.sumGroup(int32(r+i), nodes[first[i]:first[i+1]], c.free.adj[used:], c.free.weights[used:])
		coarse.Start[r+i+1] = int64(count)
		used += count
	}
	done := entries{c.free.adj[:used], c.free.weights[:used]}
	c.free = entries{c.free.adj[used:], c.free.weights[used:]}
	return done
}

// prefetch follows the members' rows to the sums, one step at a time for all of them.
func (c *contractor) prefetch(members []int32) {
	c.fine.PrefetchRows(members)
	kernel.Prefetch(c.fine.Degree, members)
	c.ends = c.ends[:0]
	for _, u := range members {
		c.ends = append(c.ends, c.fine.Neighbors(int(u))...)
	}
	kernel.Lookup(c.ends, c.labels, c.ends)
	c.tally.Prefetch(c.ends)
}

// sumGroup makes coarse node r of its members. It writes r's entries, and counts them.
func (c *contractor) sumGroup(r int32, members, adj []int32, weights []float32) (count int) {
	coarse, fine := c.coarse, c.fine
	var volume, inner float64
	size := int32(0)
	for _, u := range members {
		volume += float64(fine.Degree[u])
		size += fine.Size(int(u))
		if fine.Inner != nil {
			inner += float64(fine.Inner[u])
		}
	}
	scale := fine.TallyScale(volume)
	for _, u := range members {
		c.tally.Add(&fine.Sparse, c.labels, u, scale)
	}
	unit := 1 / scale
	coarse.Degree[r], coarse.Sizes[r] = float32(volume), size
	coarse.Inner[r] = float32(inner) + unit*float32(c.tally.Peek(r))
	for _, other := range c.tally.Labels() {
		adj[count], weights[count] = other, unit*float32(c.tally.Take(other))
		// The group's own label is overwritten by the next.
		if other != r {
			count++
		}
	}
	return count
}
