package worker

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
	"go.uber.org/zap"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/blobs"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/store"
)

// A grant is the memory and the slot of an attempt. The slot is given up before every write that may
// have to wait, so that a store in trouble stops no work that does without it.
type grant struct {
	lease       *admission.Lease
	releaseSlot func()
}

func (g grant) release() {
	g.releaseSlot()
	g.lease.Release()
}

// attempt claims the job, runs it and records how it ended.
// Until the claim the job stays queued, and any other worker may take it.
func (p *Pool) attempt(ctx context.Context, t *task) {
	var j job.Job
	var g grant
	err := p.retry(ctx, t.job.ID, stillApplies, func() (err error) {
		j, g, err = p.begin(ctx, t)
		return err
	})
	if err != nil {
		return
	}
	p.config.Observer.JobStarted(j.StartedAt.Sub(j.CreatedAt))

	outcome := p.runStored(ctx, j, g)
	g.release()
	switch cause := context.Cause(ctx); {
	case cause == nil, cause == ErrShutdown && outcome.Failure == nil:
		err = p.record(ctx, t, func(j job.Job) (job.Job, error) { return j.Finish(t.attempt, outcome, time.Now()) })
	case cause == ErrShutdown:
		err = p.record(ctx, t, func(j job.Job) (job.Job, error) { return j.Requeue(t.attempt) })
	}
	// After a write that may yet take effect, the output is left to the sweep.
	if err == nil || !stillApplies(err) {
		p.config.Catalog.Blobs.Discard(ctx, outcome.Output)
	}
}

// begin waits for memory and a slot, and claims the job. After an error it holds neither.
func (p *Pool) begin(ctx context.Context, t *task) (j job.Job, g grant, err error) {
	g.lease = p.config.Budget.Lease(t.job.Tenant)
	if err := g.lease.Grow(ctx, p.BytesToRun(&t.job), admission.Forever); err != nil {
		return j, g, err
	}
	weight := shared
	if t.job.RunsAlone() {
		weight = exclusive
	}
	if g.releaseSlot, err = p.acquire(ctx, p.classOf(t.job.Need.Work), t.job.Tenant, weight); err != nil {
		g.lease.Release()
		return j, g, err
	}
	if j, err = p.claim(ctx, t); err != nil {
		g.release()
	}
	return j, g, err
}

func (p *Pool) claim(ctx context.Context, t *task) (job.Job, error) {
	p.mu.Lock()
	t.claimed = ctx.Err() == nil
	claimed := t.claimed
	p.mu.Unlock()
	if !claimed {
		return job.Job{}, context.Cause(ctx)
	}
	return p.transition(ctx, t, func(j job.Job) (job.Job, error) {
		if j.Attempt+1 != t.attempt {
			return j, job.ErrSuperseded
		}
		return j.Claim(p.config.Version, time.Now())
	})
}

func (p *Pool) transition(ctx context.Context, t *task, change func(job.Job) (job.Job, error)) (job.Job, error) {
	return p.Apply(ctx, t.job.ID, func(j job.Job) (job.Job, error) {
		if !t.owns(j) {
			return j, job.ErrSuperseded
		}
		return change(j)
	})
}

// record tries a transition until it is made or no longer applies, or ctx ends.
func (p *Pool) record(ctx context.Context, t *task, change func(job.Job) (job.Job, error)) error {
	return p.retry(ctx, t.job.ID, stillApplies, func() error {
		_, err := p.transition(ctx, t, change)
		return err
	})
}

func stillApplies(err error) bool {
	return !errors.Is(err, job.ErrSuperseded) && !errors.Is(err, store.ErrNotFound)
}

func unreachable(err error) bool { return errors.Is(err, store.ErrUnavailable) }

// retry calls try at least once, and again for as long as its error is one that may pass.
func (p *Pool) retry(ctx context.Context, id string, mayPass func(error) bool, try func() error) error {
	err := try()
	if err == nil || !mayPass(err) || ctx.Err() != nil {
		return err
	}
	p.config.Logger.Warn("job is waiting for the store", zap.String("job", id), zap.Error(err))
	pauses := &backoff.ExponentialBackOff{InitialInterval: 50 * time.Millisecond, Multiplier: 2, MaxInterval: 2 * time.Second}
	_, err = backoff.Retry(ctx, func() (none struct{}, err error) {
		if err = try(); err != nil && !mayPass(err) {
			err = backoff.Permanent(err)
		}
		return none, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0))
	return err
}

// runStored loads a job's inputs, does its work and stores its output.
func (p *Pool) runStored(ctx context.Context, j job.Job, g grant) (outcome job.Outcome) {
	timer := newStageTimer(func(progress job.Progress) {
		p.config.Catalog.Announce(store.Beat{Job: j.ID, Attempt: j.Attempt, Progress: progress})
	})
	// A cancel frees the inputs on the books at once, but the work takes a moment to let go of them.
	defer p.config.Catalog.Quota.Pin(ctx, j)()
	outcome.Failure = p.contain(ctx, j.ID, func() error {
		var in inputs
		if err := p.retry(ctx, j.ID, unreachable, func() error { return in.load(ctx, p.config.Catalog, j) }); err != nil {
			return &job.Failure{Cause: job.Storage, Detail: "the job's input could not be read: " + err.Error() + ": submit it again"}
		}
		computed, err := p.compute(ctx, j, in, timer, &outcome)
		if err != nil {
			return err
		}
		timer.report(job.StageSave, computedFraction)
		outcome.Output, err = p.save(ctx, j.ID, computed.Clustering, g)
		return err
	})
	outcome.Progress, outcome.Timings = timer.stop()
	return outcome
}

// save keeps only the memory that writing the output takes. It waits for a store that is away, but not for one that is full.
func (p *Pool) save(ctx context.Context, id string, clustering result.Clustering, g grant) (job.Blob, error) {
	ref := job.Blob{Bytes: clustering.Bytes()}
	g.releaseSlot()
	g.lease.Shrink(p.config.Catalog.Blobs.LoadBytes(ref))
	output := store.OutputBlob(clustering)
	err := p.retry(ctx, id, unreachable, func() error {
		ref = blobs.NewRef(ref.Bytes)
		return p.config.Catalog.Blobs.Put(ctx, ref, output)
	})
	if err != nil {
		return ref, &job.Failure{Cause: job.Storage, Detail: "the job's result could not be stored: " + err.Error()}
	}
	return ref, nil
}
