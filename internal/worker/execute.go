package worker

import (
	"context"
	"errors"
	"fmt"

	"go.uber.org/zap"

	"github.com/eigencut/eigencut/internal/catalog"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/pipeline"
	"github.com/eigencut/eigencut/internal/result"
)

// computedFraction is how much of a job is done when only saving is left.
const computedFraction = 0.98

// inputs are what a job works on.
type inputs struct {
	source   pipeline.Source
	previous *result.Clustering // nil for a cold start
}

// load fetches those of a job's stored inputs that are still missing.
func (in *inputs) load(ctx context.Context, from *catalog.Catalog, j job.Job) error {
	if in.source == (pipeline.Source{}) {
		blob, err := from.Blobs.Fetch(ctx, j.Tenant, j.Input)
		if err != nil {
			return err
		}
		in.source = pipeline.Source{Dataset: blob.Dataset, Model: blob.Model}
	}
	if j.Previous.Key != "" {
		blob, err := from.Blobs.Fetch(ctx, j.Tenant, j.Previous)
		if err != nil {
			return err
		}
		in.previous = new(blob.Clustering())
	}
	return nil
}

// compute runs the pipeline, and fills in what the job's record shows of it.
func (p *Pool) compute(ctx context.Context, j job.Job, in inputs, timer *stageTimer, outcome *job.Outcome) (pipeline.Outcome, error) {
	computed, err := pipeline.Run(ctx, pipeline.Request{
		Source:   in.source,
		Options:  j.Options,
		Previous: in.previous,
		Engine:   p.config.Engine,
		Report:   func(stage engine.Stage, fraction float64) { timer.report(stage, computedFraction*fraction) },
	})
	if computed.Dataset != nil && computed.Dataset != in.source.Dataset {
		outcome.Graph = new(computed.Dataset.Info)
	}
	if err == nil {
		outcome.Result = &job.Result{Summary: computed.Clustering.Result.Summary, Recovery: computed.Recovery}
	}
	return computed, err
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
