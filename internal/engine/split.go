package engine

import (
	"cmp"
	"fmt"

	"github.com/eigencut/eigencut/internal/engine/eigen"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/split"
)

// A SplitReport says how the grouping step of Split went.
type SplitReport struct {
	// Groups is how many the radii made in each half. It need not be k.
	Groups [2]int `json:"groups"`
	// RadiiOverlap says that the radii were too wide to tell k groups apart: some node was in reach
	// of two, or a half had fewer than k.
	RadiiOverlap bool `json:"radii_overlap"`
	// Ambiguous counts the nodes in reach of several groups. Each went to the first.
	Ambiguous int `json:"ambiguous"`
	// SatOut counts the nodes that were not grouped.
	SatOut int `json:"sat_out"`
}

// split is the paper's Algorithm 1.
func (r *run) split() ([]int32, error) {
	k, refine := *r.opts.K, *r.opts.Refine
	if most := min(r.g.Len()/2, eigen.MaxCount); k > most {
		return nil, &UnfitError{fmt.Sprintf("k is %d, but split can take at most %d here: it needs k singular vectors of half the nodes, "+
			"and finds up to %d. Use method regularized", k, most, eigen.MaxCount)}
	}
	matrix, unit := r.adjacency()
	r.summary.Tau = *cmp.Or(r.opts.Tau, new(unit*float64(matrix.Entries())/float64(matrix.Len())))
	// A pass takes two products with each half, and as many again go into the vectors that it starts from.
	want := split.Request{
		Solver: r.effort(4), Tau: r.summary.Tau / unit, Delta: *r.opts.Delta,
		Normalized: r.opts.Matrix == Normalized, PaperRadius: r.opts.Radius == PaperRadius, Mend: refine,
	}
	want.Solver.Count = k
	if least := r.opts.MinDegree; least != nil {
		want.SitsOut = func(u int) bool { return r.transformed().Strength(u) < *least }
	}
	found, err := split.Run(r.team, matrix, want)
	if err != nil {
		return nil, &UnfitError{err.Error()}
	}
	r.progress.advance(StageCluster, 1)

	report := &SplitReport{found.Groups, found.Ambiguous > 0 || min(found.Groups[0], found.Groups[1]) < k, found.Ambiguous, found.SatOut}
	r.summary.Split, r.summary.Converged = report, found.Converged
	if !found.Converged {
		r.note("The k-th singular value of a half is so close to the next that the subspace had not settled when the solver stopped.")
	}
	outcome := fmt.Sprintf("The radii made %d and %d groups in the two halves, where k is %d, and %d nodes were in reach of several.",
		found.Groups[0], found.Groups[1], k, found.Ambiguous)
	switch {
	case found.Mended:
		r.note(outcome + " Refinement started from k-means on the same projections instead.")
	case report.RadiiOverlap || found.Groups != [2]int{k, k}:
		r.note(outcome + " These labels are not reliable: add refine=true, or use method regularized.")
	}
	if found.SatOut > 0 && !refine {
		r.note(fmt.Sprintf("%d nodes sat out and have no community: they are below min_degree, have no neighbor in the other half, "+
			"or were beyond a half's first %d groups. refine=true places those that have edges.", found.SatOut, split.MaxGroups))
	}
	return found.Labels, nil
}

func splitBytes(shape graph.Shape, k int) int64 {
	k, entries := min(k, eigen.MaxCount), 8*shape.Edges+float32Weights(shape)
	return split.Bytes(shape.Nodes, k) + eigen.GuessBytes(shape.Nodes/2, k, entries/4) + entries + float32Weights(shape)
}
