// Package around finds the community around a few nodes, in time that does not depend on the graph's size.
//
// It ranks nodes by approximate personalised PageRank and sweeps that order for the set of least conductance
// (Andersen, Chung and Lang, "Local graph partitioning using PageRank vectors", 2006). Single moves then improve the set.
//
// A connected set has a spanning tree's edges inside for nothing, so a ring of ten loses conductance to any large tree of
// sparse nodes. The search therefore counts one average edge of each added node as cut.
package around

import (
	"cmp"
	"context"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/graph"
)

const (
	// restart is the probability that the walk returns to a seed.
	restart = 0.15
	// reach is how many times the largest answer's volume the walk may spread over.
	reach = 10
	// shortlist is how many times the largest answer's nodes are candidates.
	shortlist = 2
)

// A Question asks for a community that holds the seeds.
type Question struct {
	Graph   *graph.Graph
	Volume  float64 // of the whole graph
	Seeds   []int32 // rows, without repeats
	MaxSize int     // at least the number of seeds
}

// A Community has the seeds first, and then the rows that the walk reached most.
type Community struct {
	Rows                           []int32
	Volume, CutWeight, Conductance float64
}

// Find answers the question. Its error is the context's cause.
func Find(ctx context.Context, q Question) (Community, error) {
	ranked, err := q.rank(ctx)
	if err != nil {
		return Community{}, err
	}
	s := newSubset(q, ranked[:min(len(ranked), shortlist*q.MaxSize)])
	s.search(ctx)
	if s.cost(s.cut+s.charges, s.volume) >= 1-rounding { // nothing nearby is denser than a tree
		clear(s.charge)
		s.search(ctx)
	}
	s.absorb()
	s.connect()
	found := Community{Volume: s.volume, CutWeight: max(s.cut, 0)}
	if found.CutWeight > 0 {
		found.Conductance = s.cut / max(min(s.volume, q.Volume-s.volume), s.cut)
	}
	for i, row := range s.rows {
		if s.inside[i] {
			found.Rows = append(found.Rows, row)
		}
	}
	return found, context.Cause(ctx)
}

// Bytes bounds the memory that Find takes.
func (q Question) Bytes() int64 {
	const visitBytes, linkBytes = 96, 32
	visits := q.spread() / restart
	for _, seed := range q.Seeds {
		visits += q.degree(seed)
	}
	candidates := int64(shortlist * q.MaxSize)
	return visitBytes*min(int64(visits), int64(q.Graph.Len())) + linkBytes*min(candidates*candidates, int64(len(q.Graph.Adj)))
}

func (q Question) degree(row int32) float64 {
	return float64(q.Graph.Start[row+1] - q.Graph.Start[row])
}

// spread is 1/ε of the paper. A seed's degree stands for its community's, unless it is a hub's.
func (q Question) spread() float64 {
	typical := float64(len(q.Graph.Adj)) / float64(q.Graph.Len())
	for _, seed := range q.Seeds {
		typical = max(typical, min(q.degree(seed), float64(q.MaxSize)))
	}
	return reach * float64(q.MaxSize) * typical
}

// A visit is a row that the walk has reached.
type visit struct {
	row            int32
	queued         bool
	rank, residual float64
}

// rank lists the seeds, and then the rows that the walk reaches, by PageRank over degree.
// A row passes its residual on only while that is at least ε for each of its edges, so the work is below 1/(ε·restart).
func (q Question) rank(ctx context.Context) ([]int32, error) {
	g, epsilon := q.Graph, 1/q.spread()
	places := make(map[int32]int32, 1<<10)
	var visits []visit
	var queue []int32
	for i, seed := range q.Seeds {
		places[seed] = int32(i)
		visits = append(visits, visit{row: seed, queued: true, residual: 1 / float64(len(q.Seeds))})
		queue = append(queue, int32(i))
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		from := visits[queue[0]]
		visits[queue[0]] = visit{row: from.row, rank: from.rank + restart*from.residual}
		strength := g.Strength(int(from.row))
		for at := g.Start[from.row]; at < g.Start[from.row+1]; at++ {
			place, known := places[g.Adj[at]]
			if !known {
				place = int32(len(visits))
				places[g.Adj[at]] = place
				visits = append(visits, visit{row: g.Adj[at]})
			}
			to := &visits[place]
			to.residual += (1 - restart) * from.residual * (g.Weight(at) / strength)
			// The first test spares most rows a look at their degree, which misses the cache.
			if !to.queued && to.residual >= epsilon && to.residual >= epsilon*q.degree(to.row) {
				to.queued = true
				queue = append(queue, place)
			}
		}
	}
	return append(slices.Clone(q.Seeds), q.best(visits[len(q.Seeds):])...), nil
}

// best orders the visits that may be candidates.
func (q Question) best(visits []visit) []int32 {
	byRank := func(a, b visit) int { return cmp.Or(cmp.Compare(b.rank, a.rank), cmp.Compare(a.row, b.row)) }
	// Most visits fall short of the worst candidate so far, and are never sorted.
	count, least := shortlist*q.MaxSize, 0.0
	kept := visits[:0]
	for _, v := range visits {
		v.rank = (v.rank + restart*v.residual) / q.degree(v.row)
		if v.rank >= least {
			kept = append(kept, v)
		}
		if len(kept) == 2*count {
			slices.SortFunc(kept, byRank)
			kept, least = kept[:count], kept[count-1].rank
		}
	}
	slices.SortFunc(kept, byRank)
	visits = kept[:min(len(kept), count)]
	if q.Graph.Weights != nil {
		// Only now, since adding up the weights of every row that was reached would cost more than the walk.
		for i := range visits {
			v := &visits[i]
			v.rank *= q.degree(v.row) / q.Graph.Strength(int(v.row))
		}
		slices.SortFunc(visits, byRank)
	}
	rows := make([]int32, len(visits))
	for i, v := range visits {
		rows[i] = v.row
	}
	return rows
}
