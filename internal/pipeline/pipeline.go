// Package pipeline leads from a graph or a model to a clustering. It is all the work of a job,
// without the queue, the store or HTTP, so that a worker and a command line give the same answer.
package pipeline

import (
	"context"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/overlap"
	"github.com/eigencut/eigencut/internal/engine/score"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/result"
)

// StageGenerate draws a model's graph. It comes before the engine's stages.
const StageGenerate engine.Stage = "generate"

// generatedFraction is the share of a run that drawing a model takes.
const generatedFraction = 0.25

// A Source is what a run clusters. Exactly one field is set.
type Source struct {
	Dataset *dataset.Dataset
	Model   *planted.Model
}

// An Engine clusters a graph, as engine.Run does.
type Engine func(context.Context, *graph.Graph, engine.Options, engine.Report) (*engine.Result, error)

// A Request describes a run. Only its Source is required.
type Request struct {
	Source
	Options  engine.Options
	Previous *result.Clustering // to start from
	Report   engine.Report      // hears of the whole run's progress
	Engine   Engine             // takes the place of engine.Run
}

// An Outcome is what a run has made.
type Outcome struct {
	Dataset    *dataset.Dataset // the source's, or the one that was drawn or connected
	Clustering result.Clustering
	Recovery   *score.Recovery // nil unless the graph has planted labels
}

// Run clusters the source. Its error is a *planted.ModelError, or one of engine.Run.
// After an error, the outcome still has the Dataset if the run got that far.
func Run(ctx context.Context, request Request) (outcome Outcome, err error) {
	report, run := request.Report, request.Engine
	if report == nil {
		report = func(engine.Stage, float64) {}
	}
	if run == nil {
		run = engine.Run
	}

	data, done := request.Dataset, 0.0
	if data == nil {
		if data, err = generate(ctx, request.Model, request.Options.Seed, report); err != nil {
			return outcome, err
		}
		done = generatedFraction
	}
	if data.NeedsSearch() {
		if data, err = connect(ctx, data, report); err != nil {
			return outcome, err
		}
		done = searchedFraction
	}
	outcome.Dataset = data

	options := request.Options
	if data.Right != nil {
		options.Sides = &engine.Sides{Right: data.Right}
	}
	if data.Sent != nil {
		options.Arcs = &engine.Arcs{Sent: data.Sent}
	}
	if data.Vectors != nil {
		if options, err = vectorDefaults(options); err != nil {
			return outcome, err
		}
	}
	var continuation *result.Continuation
	if request.Previous != nil {
		if continuation, err = request.Previous.Continue(ctx, data); err != nil {
			return outcome, err
		}
		options.Previous = continuation.Start
	}
	found, err := run(ctx, data.Graph, options, func(stage engine.Stage, fraction float64) {
		report(stage, done+(1-done)*fraction)
	})
	if err != nil {
		return outcome, err
	}
	outcome.Clustering = result.Clustering{Result: found, Names: data.Names}
	if data.Info.ReadAs.Bipartite {
		outcome.Clustering.Right = data.Right
	}
	if continuation != nil {
		if outcome.Clustering.History, err = continuation.Finish(ctx, found); err != nil {
			return outcome, err
		}
	}
	if options.Overlap {
		if outcome.Clustering.Memberships, err = overlap.Find(ctx, data.Graph, found.Labels, found.Model.Scale.Evidence); err != nil {
			return outcome, err
		}
		found.Summary.Overlapping = new(outcome.Clustering.Memberships.Count())
	}

	if data.Vectors != nil {
		outcome.Clustering.Scales = data.Vectors.Scales
		if options.Method == engine.Regularized && options.Resolution != request.Options.Resolution && found.Summary.K > data.Graph.Components() {
			found.Summary.Notes = append(found.Summary.Notes, resolutionNote)
		}
	}

	if data.Truth != nil {
		recovery, err := score.Recover(ctx, data.Truth, found.Labels)
		if err != nil {
			return outcome, err
		}
		outcome.Recovery = &recovery
	}
	return outcome, nil
}

func generate(ctx context.Context, model *planted.Model, seed uint64, report engine.Report) (*dataset.Dataset, error) {
	report(StageGenerate, 0)
	plan, err := model.Plan(seed)
	if err != nil {
		return nil, err
	}
	return Draw(ctx, plan, func(fraction float64) { report(StageGenerate, generatedFraction*fraction) })
}

// Draw generates a plan's graph. progress may be nil.
func Draw(ctx context.Context, plan *planted.Plan, progress func(fraction float64)) (*dataset.Dataset, error) {
	g, truth, err := plan.Draw(ctx, progress)
	if err != nil {
		return nil, err
	}
	return dataset.Generated(g, truth), nil
}
