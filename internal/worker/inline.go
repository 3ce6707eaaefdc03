package worker

import (
	"context"
	"time"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/store"
)

const (
	// inlinePatience is how long a caller who is waiting for an answer waits for memory.
	inlinePatience = 2 * time.Minute
	// tinyPatience is how long tiny work waits for a slot when the queue has no place for it.
	tinyPatience = time.Second
)

// RunTransient runs a job that has no record, on the caller's goroutine, taking its turn with all others.
// input is nil if the job refers to a stored graph. The lease holds the input, and on success the
// product too. The error of a job that fails is its *job.Failure.
func (p *Pool) RunTransient(ctx context.Context, j job.Job, input *store.Blob, lease *admission.Lease) (job.Job, Product, error) {
	in, held := Inputs{Graph: input}, lease.Bytes()
	if j.Input.Key != "" || j.Previous.Key != "" {
		defer p.config.Catalog.Hold(ctx, j)()
		if err := lease.Grow(ctx, held+p.BytesToRun(&j)-j.Need.WorkingBytes, inlinePatience); err != nil {
			return j, Product{}, err
		}
		if err := in.load(ctx, p.config.Catalog, j); err != nil {
			return j, Product{}, err
		}
		held = lease.Bytes()
	}
	var product Product
	err := p.inline(ctx, j.Tenant, j.Need, lease, func(ctx context.Context) error {
		j, _ = j.Claim(p.config.Version, time.Now())
		p.config.Observer.JobStarted(j.StartedAt.Sub(j.CreatedAt))
		var outcome job.Outcome
		watch := newStopwatch(func(job.Progress) {})
		outcome.Failure = p.contain(ctx, j.ID, func() (err error) {
			product, err = p.compute(ctx, j, in, watch, &outcome)
			return err
		})
		watch.lap()
		outcome.Progress, outcome.Timings = watch.progress, watch.timings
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
		return j, Product{}, err
	}
	if in.Graph.Dataset == nil {
		held += product.Dataset.Bytes()
	}
	lease.Shrink(held + product.Result.Bytes())
	return j, product, nil
}

// Draw generates a graph, taking its turn with the jobs. booked is the memory that has been set aside
// for the graph already. On success the lease holds the rest of it.
func (p *Pool) Draw(ctx context.Context, tenant string, plan *planted.Plan, lease *admission.Lease, booked int64) (dataset *graphio.Dataset, err error) {
	held := lease.Bytes()
	need := job.Need{Work: plan.Shape().Edges + int64(plan.Nodes), WorkingBytes: plan.DrawBytes() - booked}
	err = p.inline(ctx, tenant, need, lease, func(ctx context.Context) (err error) {
		dataset, err = draw(ctx, plan, nil)
		return err
	})
	if err == nil {
		lease.Shrink(held + max(0, dataset.Bytes()-booked))
	}
	return dataset, err
}

// inline calls work once it has memory and a slot, and stops it if the pool is closed.
func (p *Pool) inline(ctx context.Context, tenant string, need job.Need, lease *admission.Lease, work func(context.Context) error) error {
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

	leave, err := p.takeTurn(ctx, tenant, need, lease)
	if err != nil {
		return err
	}
	defer leave()
	return work(ctx)
}

func (p *Pool) takeTurn(ctx context.Context, tenant string, need job.Need, lease *admission.Lease) (leave func(), err error) {
	l, total := p.laneFor(need.Work), lease.Bytes()+need.WorkingBytes
	if err := admission.CheckMemory(total, p.config.Budget.Most()); err != nil {
		return nil, err
	}
	// Tiny work does not wait for a job that runs alone: it is too slight to be what kills a worker.
	tiny, company := l == &p.lanes[0], int64(1)
	if tiny {
		company = 0
	}
	if !tiny || len(l.slots) == cap(l.slots) {
		release, full := p.config.Catalog.HoldPlace(tenant)
		if full != nil && !tiny {
			return nil, full
		}
		if full != nil { // perhaps of larger work, while the tiny slots come free in a moment
			ctx, release = context.WithTimeoutCause(ctx, tinyPatience, full)
		}
		defer release()
	}
	if err := lease.Grow(ctx, total, inlinePatience); err != nil {
		return nil, err
	}
	return p.enter(ctx, l, company)
}
