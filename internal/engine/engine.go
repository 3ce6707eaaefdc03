// Package engine finds the communities of a graph. It knows nothing of HTTP, logs, metrics or stores.
package engine

import (
	"context"
	"fmt"

	"github.com/eigencut/eigencut/internal/engine/detect"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// Run clusters g. Its error is an *OptionError, an *UnfitError or the context's cause.
// The report may be nil.
func Run(ctx context.Context, g *graph.Graph, opts Options, report Report) (*Result, error) {
	opts, err := opts.WithDefaults()
	if err != nil {
		return nil, err
	}
	if err := checkFit(g, opts); err != nil {
		return nil, err
	}
	result := &Result{Summary: Summary{Notes: []string{}, Converged: true}}
	err = parallel.Run(ctx, func(team *parallel.Team) error {
		r := &run{team: team, g: g, opts: opts, progress: newProgress(report, opts.Embedding), summary: &result.Summary}
		r.regime = detect.General
		r.progress.advance(StagePrepare, 0)
		found, err := r.cluster()
		if err != nil {
			return err
		}
		found, levels := r.nest(found)
		r.progress.advance(StageMeasure, 0)
		r.measure(found, result)
		if levels != nil {
			r.measureLevels(levels, result)
		}
		if opts.Arcs != nil {
			result.Summary.Flows = r.flows(result)
		}
		if opts.Embedding {
			result.Embedding = r.embedding(len(found.volume))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

func checkFit(g *graph.Graph, opts Options) error {
	switch {
	case opts.K != nil && *opts.K > g.Len():
		return &UnfitError{fmt.Sprintf("k is %d, but the graph has only %d nodes: give a smaller k, or leave it out", *opts.K, g.Len())}
	case g.Connected() == 0:
		return &UnfitError{fmt.Sprintf("the graph has %d nodes and no edges, so it has no communities: self-loops and zero weights are no edges", g.Len())}
	case opts.K != nil && *opts.K > g.Connected():
		return &UnfitError{fmt.Sprintf("k is %d, but only %d of the graph's %d nodes have edges: give a smaller k, or leave it out",
			*opts.K, g.Connected(), g.Len())}
	}
	return nil
}

func (r *run) cluster() (*labeling, error) {
	r.weights = weigh(r.team, r.g, r.opts, 0)
	r.noteWeights()
	r.notesBeforeSearch = len(r.summary.Notes)
	r.isWarm = r.continuesPrevious()
	if r.isWarm && r.capWasBinding() {
		return r.capPrevious()
	}
	return r.byMethod()
}

func (r *run) byMethod() (*labeling, error) {
	r.noteSides()
	if r.opts.Arcs != nil {
		return r.directed(), nil
	}
	method := r.bisection
	switch r.opts.Method {
	case Regularized:
		return r.regularized(), nil
	case Modularity, CPM:
		return r.potts(), nil
	case Split:
		method = r.split
	}
	labels, err := method()
	if err != nil {
		return nil, err
	}
	return r.finishWhole(labels), nil
}
