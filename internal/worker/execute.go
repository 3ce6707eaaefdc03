package worker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/score"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/store"
)

// Where the stages end, as fractions of a whole job.
const (
	drawnFraction    = 0.25
	computedFraction = 0.98
)

// Inputs are the blobs that a job works on.
type Inputs struct {
	Graph    *store.Blob
	Previous *store.Blob // nil for a cold start
}

// A Product is what a job that succeeds has made.
type Product struct {
	Dataset *graphio.Dataset
	Result  *engine.Result
}

// A stopwatch times the stages, and passes on progress that is worth telling.
type stopwatch struct {
	progress job.Progress
	since    time.Time
	timings  map[engine.Stage]float64
	publish  func(job.Progress)
}

func newStopwatch(publish func(job.Progress)) *stopwatch {
	return &stopwatch{
		progress: job.Progress{Stage: job.StageLoad}, since: time.Now(),
		timings: map[engine.Stage]float64{}, publish: publish,
	}
}

func (s *stopwatch) report(stage engine.Stage, fraction float64) {
	const step = 0.01
	if stage != s.progress.Stage {
		s.lap()
	} else if fraction < s.progress.Fraction+step {
		return
	}
	s.progress = s.progress.Advance(job.Progress{Stage: stage, Fraction: fraction})
	s.publish(s.progress)
}

func (s *stopwatch) lap() {
	now := time.Now()
	s.timings[s.progress.Stage] += now.Sub(s.since).Seconds()
	s.since = now
}

// compute does a job's work, filling in the outcome as it goes.
func (p *Pool) compute(ctx context.Context, j job.Job, in Inputs, watch *stopwatch, outcome *job.Outcome) (Product, error) {
	dataset, begun := in.Graph.Dataset, 0.0
	if dataset == nil {
		watch.report(job.StageGenerate, 0)
		plan, err := in.Graph.Model.Plan(j.Options.Seed)
		if err != nil {
			return Product{}, err
		}
		dataset, err = draw(ctx, plan, func(fraction float64) { watch.report(job.StageGenerate, drawnFraction*fraction) })
		if err != nil {
			return Product{}, err
		}
		outcome.Graph, begun = new(dataset.Info), drawnFraction
	}
	opts := j.Options
	if in.Previous != nil {
		var err error
		if opts.Previous, err = carryOver(ctx, in.Previous, dataset.Names); err != nil {
			return Product{}, err
		}
	}
	result, err := p.config.Engine(ctx, dataset.Graph, opts, func(stage engine.Stage, fraction float64) {
		watch.report(stage, begun+(computedFraction-begun)*fraction)
	})
	if err != nil {
		return Product{}, err
	}
	outcome.Result = &job.Result{Summary: result.Summary}
	if dataset.Truth != nil {
		recovery, err := score.Recover(ctx, dataset.Truth, result.Labels)
		if err != nil {
			return Product{}, err
		}
		outcome.Result.Recovery = &recovery
	}
	return Product{Dataset: dataset, Result: result}, nil
}

func draw(ctx context.Context, plan *planted.Plan, progress func(float64)) (*graphio.Dataset, error) {
	g, truth, err := plan.Draw(ctx, progress)
	if err != nil {
		return nil, err
	}
	return graphio.Generated(g, truth), nil
}

// carryOver gives the nodes of a new graph the labels that their ids had in an earlier output.
func carryOver(ctx context.Context, earlier *store.Blob, names *graphio.Names) (*engine.Previous, error) {
	previous := &engine.Previous{
		Labels:     make([]int32, names.Len()),
		Sizes:      make(map[int32]int32, len(earlier.Result.Communities)),
		NextNumber: earlier.Result.NextNumber,
	}
	for _, community := range earlier.Result.Communities {
		previous.Sizes[community.Number] = int32(community.Size)
	}
	if names == earlier.Names {
		copy(previous.Labels, earlier.Result.Labels)
		return previous, nil
	}
	return previous, parallel.Run(ctx, func(team *parallel.Team) error {
		team.For(names.Len(), 1<<13, func(_, lo, hi int) {
			for node := lo; node < hi; node++ {
				previous.Labels[node] = -1
				if was, known := earlier.Names.Find(names, int32(node)); known {
					previous.Labels[node] = earlier.Result.Labels[was]
				}
			}
		})
		return nil
	})
}

// contain runs work, and turns whatever goes wrong, a panic included, into a failure.
func (p *Pool) contain(ctx context.Context, id string, work func() error) (failure *job.Failure) {
	internal := func(cause zap.Field) *job.Failure {
		p.config.Logger.Error("job hit a fault", zap.String("job", id), cause)
		return &job.Failure{Cause: job.Internal, Detail: "the job hit a fault in the service: the server's log has the details under " + id}
	}
	defer func() {
		if cause := recover(); cause != nil {
			failure = internal(zap.Dict("panic", zap.String("value", fmt.Sprint(cause)), zap.Stack("stack")))
		}
	}()
	err := work()
	if err == nil {
		return nil
	}
	if unfit, ok := errors.AsType[*engine.UnfitError](err); ok {
		return &job.Failure{Cause: job.Unfit, Detail: unfit.Detail}
	}
	if failure, ok := errors.AsType[*job.Failure](err); ok {
		return failure
	}
	if ctx.Err() != nil { // the caller looks at the context, and records no failure
		return &job.Failure{Cause: job.Internal, Detail: err.Error()}
	}
	return internal(zap.Error(err))
}
