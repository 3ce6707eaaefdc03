package worker

import (
	"context"
	"time"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/pipeline"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/result"
)

const (
	// inlineTimeout is how long a caller who is waiting for an answer waits for memory.
	inlineTimeout = 2 * time.Minute
	// tinyTimeout is how long tiny work waits for a slot when the queue has no place for it.
	tinyTimeout = time.Second
)

// RunTransient runs a job that has no record, on the caller's goroutine, taking its turn with all others.
// The source is zero if the job refers to a stored graph, and previous is nil unless it came as a file.
// The lease holds both, and on success the outcome too. The error of a job that fails is its *job.Failure.
func (p *Pool) RunTransient(ctx context.Context, j job.Job, source pipeline.Source, previous *result.Clustering, lease *admission.Lease) (job.Job, pipeline.Outcome, error) {
	in, held := inputs{source: source, previous: previous}, lease.Bytes()
	if j.Input.Key != "" || j.Previous.Key != "" {
		defer p.config.Catalog.Quota.Pin(ctx, j)()
		if err := lease.Grow(ctx, held+p.BytesToRun(&j)-j.Need.WorkingBytes, inlineTimeout); err != nil {
			return j, pipeline.Outcome{}, err
		}
		if err := in.load(ctx, p.config.Catalog, j); err != nil {
			return j, pipeline.Outcome{}, err
		}
		held = lease.Bytes()
	}
	var computed pipeline.Outcome
	err := p.inline(ctx, j.Tenant, pipeline.Need(j.Need), lease, func(ctx context.Context) error {
		j, _ = j.Claim(p.config.Version, time.Now())
		p.config.Observer.JobStarted(j.StartedAt.Sub(j.CreatedAt))
		var outcome job.Outcome
		timer := newStageTimer(func(job.Progress) {})
		outcome.Failure = p.contain(ctx, j.ID, func() (err error) {
			computed, err = p.compute(ctx, j, in, timer, &outcome)
			return err
		})
		outcome.Progress, outcome.Timings = timer.stop()
		if ctx.Err() != nil {
			j, _ = j.Timed(outcome.Timings).Cancel(time.Now())
		} else {
			j, _ = j.Finish(j.Attempt, outcome, time.Now())
		}
		p.config.Observer.JobEnded(j)
		if j.Failure != nil {
			return j.Failure
		}
		return context.Cause(ctx)
	})
	if err != nil {
		return j, pipeline.Outcome{}, err
	}
	if in.source.Model != nil {
		held += computed.Dataset.Bytes()
	} else {
		held += computed.Dataset.Bytes() - in.source.Dataset.Bytes() // the graph of vectors
	}
	lease.Shrink(held + computed.Clustering.Bytes() - computed.Clustering.Names.Bytes())
	return j, computed, nil
}

// Draw generates a graph, taking its turn with the jobs. booked is the memory that has been set aside
// for the graph already. On success the lease holds the rest of it.
func (p *Pool) Draw(ctx context.Context, tenant string, plan *planted.Plan, lease *admission.Lease, booked int64) (drawn *dataset.Dataset, err error) {
	held := lease.Bytes()
	need := pipeline.DrawNeed(plan)
	need.WorkingBytes -= booked
	err = p.inline(ctx, tenant, need, lease, func(ctx context.Context) (err error) {
		drawn, err = pipeline.Draw(ctx, plan, nil)
		return err
	})
	if err == nil {
		lease.Shrink(held + max(0, drawn.Bytes()-booked))
	}
	return drawn, err
}

// inline calls work once it has memory and a slot, and stops it if the pool is closed.
func (p *Pool) inline(ctx context.Context, tenant string, need pipeline.Need, lease *admission.Lease, work func(context.Context) error) error {
	p.mu.Lock()
	if p.closed {
		p.mu.Unlock()
		return ErrShutdown
	}
	p.work.Add(1)
	p.mu.Unlock()
	defer p.work.Done()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(p.ctx, func() { cancel(ErrShutdown) })()

	release, err := p.admitInline(ctx, tenant, need, lease)
	if err != nil {
		return err
	}
	defer release()
	return work(ctx)
}

// admitInline waits for memory and a slot. While it does, it holds a place in the queue.
func (p *Pool) admitInline(ctx context.Context, tenant string, need pipeline.Need, lease *admission.Lease) (release func(), err error) {
	class := p.classOf(need.Work)
	tiny := class == p.tiny
	weight := shared
	if tiny {
		weight = exempt // it is too slight to be what kills a worker
	}
	if !tiny || !class.slots.free(tenant) {
		leaveQueue, full := p.config.Catalog.Quota.HoldPlace(tenant)
		if full != nil && !tiny {
			return nil, full
		}
		if full != nil { // perhaps of larger work, while the tiny slots come free in a moment
			ctx, leaveQueue = context.WithTimeoutCause(ctx, tinyTimeout, full)
		}
		defer leaveQueue()
	}
	if err := lease.Grow(ctx, lease.Bytes()+need.WorkingBytes, inlineTimeout); err != nil {
		return nil, err
	}
	return p.acquire(ctx, class, tenant, weight)
}
