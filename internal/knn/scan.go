package knn

import "github.com/eigencut/eigencut/internal/knn/internal/simd"

// maxPending is the number of pairs at which their distances are due.
const maxPending = 1024

// pairs of a query and a point's position await their exact distance. In a batch, the points can be prefetched.
type pairs struct {
	queries, positions   []int32
	queryRows, pointRows []int32
}

func (p *pairs) add(query, first int32, places []int32) {
	for _, place := range places {
		p.queries = append(p.queries, query)
		p.positions = append(p.positions, first+place)
	}
}

// scan offers a cell's members to some queries, but for those whose estimate rules them out.
func (s *search) scan(w *worker, cell int32, queries []int32) {
	if len(queries) == 0 || len(s.members.of(cell)) == 0 || s.crew.ctx.Err() != nil {
		return
	}
	start := s.members.start[cell]
	w.eachTile(s.values, s.rows(w, queries), s.blocks[cell], s.centers.Row(cell), s.slack, func(first int, scores simd.Rows) {
		tile := queries[first:][:scores.Len()]
		s.seed(w, tile, start, scores)
		for q, query := range tile {
			w.pending.add(query, start, w.selector.Below(scores.Row(int32(q)), s.nearest.farthest(query).squared()))
		}
		if len(w.pending.queries) >= maxPending {
			s.offerPending(w)
		}
	})
	s.offerPending(w)
}

// seed fills lists that have vacancies from the members with the lowest scores, and strikes those out.
func (s *search) seed(w *worker, tile []int32, start int32, scores simd.Rows) {
	seeded := false
	for q, query := range tile {
		if s.nearest.farthest(query) != vacant {
			continue
		}
		row := scores.Row(int32(q))
		w.seedCutoff = simd.Cutoff(row, s.nearest.k, w.seedCutoff)
		places := w.selector.Below(row, w.seedCutoff)
		w.pending.add(query, start, places)
		for _, place := range places {
			row[place] = infinity
		}
		seeded = true
	}
	if seeded {
		s.offerPending(w)
	}
}

func (s *search) offerPending(w *worker) {
	p, n := &w.pending, len(w.pending.queries)
	queryRows, pointRows, lengths := resize(&p.queryRows, n), resize(&p.pointRows, n), resize(&w.lengths, n)
	for i, query := range p.queries {
		queryRows[i], pointRows[i] = s.rowOf[query], s.members.items[p.positions[i]]
	}
	simd.Distances(lengths, s.values, queryRows, s.points, pointRows)
	for i, query := range p.queries {
		if s.nearest.offer(query, newNeighbor(lengths[i], p.positions[i])) {
			w.accepted++
		}
	}
	p.queries, p.positions = p.queries[:0], p.positions[:0]
}
