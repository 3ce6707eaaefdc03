package engine

import (
	"gonum.org/v1/gonum/floats"

	"github.com/eigencut/eigencut/internal/engine/detect"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// A run is one call of Run. Inside it, vertices go by row.
type run struct {
	team              *parallel.Team
	g                 *graph.Graph
	opts              Options
	progress          *progress
	summary           *Summary
	weights           weighting
	previous          []int32       // the labels to start from, or nil
	regime            detect.Regime // of the largest component
	isWarm            bool          // the search starts from the previous result
	notesBeforeSearch int
	unchanged         bool // they are this graph's own, under the same options
}

func (r *run) note(text string) { r.summary.Notes = append(r.summary.Notes, text) }

// volume is the sum of the weighted degrees.
func (r *run) volume() float64 { return volumeOf(r.g) }

func volumeOf(g *graph.Graph) float64 {
	if g.Weights == nil {
		return float64(len(g.Adj))
	}
	return floats.Sum(g.Weights)
}

// adjacency returns the graph's matrix with the transformed weights, divided by unit so that their mean is 1.
func (r *run) adjacency() (matrix *kernel.Sparse, unit float64) {
	return r.weighted(r.team, r.g.Start, r.g.Adj, 0)
}

// weighted is like adjacency for some consecutive rows, whose entries begin at first in the graph.
func (r *run) weighted(team *parallel.Team, start []int64, adj []int32, first int64) (matrix *kernel.Sparse, unit float64) {
	matrix = &kernel.Sparse{Start: start, Adj: adj}
	if len(r.transformed().Weights) == 0 {
		return matrix, 1
	}
	weights := r.transformed().Weights[first:][:matrix.Entries()]
	unit = floats.Sum(weights) / float64(len(weights))
	matrix.Weights = huge.Make[float32](len(weights))
	team.For(len(weights), 1<<16, func(_, lo, hi int) {
		for at := lo; at < hi; at++ {
			// The floor keeps every degree positive, and its square a normal float32.
			matrix.Weights[at] = float32(max(weights[at]/unit, 1e-15))
		}
	})
	return matrix, unit
}
