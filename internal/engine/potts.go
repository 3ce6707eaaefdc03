package engine

import (
	"slices"

	"github.com/eigencut/eigencut/internal/engine/belief"
	"github.com/eigencut/eigencut/internal/engine/detect"
	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/level"
)

// potts is the methods modularity and cpm. They take the graph whole, and divide noise too.
func (r *run) potts() *labeling {
	l := r.level(r.team, 0, r.g.Connected())
	goal := r.namedGoal(l)
	r.recall([]int32{0, int32(l.Len())})
	r.progress.advance(StageCluster, 0)
	cold := improve.Multilevel{Team: r.team, Objective: goal, Seed: r.opts.Seed}
	var p level.Partition
	switch {
	case r.previous == nil:
		p = cold.Run(l)
		if r.opts.Method == Modularity && *r.opts.Resolution <= 1 {
			// A follower whose hub left in the last sweep would become a community of one, which never gains here.
			improve.Attach(r.team, l, p, func(int) {})
		}
	case r.unchanged:
		p = level.Partition{Labels: r.previous[:l.Len()], K: int(slices.Max(r.previous)) + 1}
	default:
		steady := detect.Steady{Team: r.team, Level: l, Objective: goal, Previous: r.previous[:l.Len()], Seed: r.opts.Seed, Share: 1}
		p = steady.Moves()
		if steady.NeedsRival(p) {
			p = steady.Graft(p, cold.Run(l))
		}
	}
	p = l.Pieces(r.team, p)
	found := r.newLabeling()
	found.add(0, newPart(r.team, l, detect.Answer{Posterior: belief.Posterior{Partition: p}}))
	return found
}
