package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

// transientTTL clears away a transient job whose API process died before it could remove it.
const transientTTL = 10 * time.Minute

// Cluster runs a job while the caller waits, and keeps nothing. It stops when ctx ends,
// and not for a drain, so that an upload under way is answered.
// The error of a job that fails is its *job.Failure. The caller closes the output.
func (t Tenant) Cluster(ctx context.Context, sub Submission) (out *Output, err error) {
	s := t.service
	err = t.prepare(ctx, &sub)
	defer func() {
		if out == nil {
			sub.Memory.Release()
		}
	}()
	if err != nil {
		return nil, err
	}
	if sub.Name != "" {
		return nil, invalid("name is for jobs that are kept, and this route keeps nothing: leave it out, or use POST /v1/jobs")
	}
	sub.TTL = 0
	d, err := t.draft(ctx, store.NewKey(jobKind), sub)
	if err != nil {
		return nil, err
	}
	d.job.Transient = true
	if s.config.Role == API {
		return t.clusterElsewhere(ctx, d, sub)
	}
	running := s.memoryFor(d.job)
	running.peak += sub.Memory.lease.Bytes()
	if err := s.checkMemory(running); err != nil {
		return nil, err
	}
	j, computed, err := s.pool.RunTransient(ctx, d.job, d.source, d.previous, sub.Memory.lease)
	if errors.Is(err, store.ErrNotFound) {
		err = cmp.Or(s.missingInput(j), err)
	}
	if err != nil {
		return nil, err
	}
	out = &Output{Clustering: computed.Clustering, Job: j, Dataset: computed.Dataset, memory: sub.Memory}
	out.Memory = outputMemory{out}
	return out, nil
}

// clusterElsewhere passes a transient job through the queue, and removes it when answered or abandoned.
func (t Tenant) clusterElsewhere(ctx context.Context, d draft, sub Submission) (*Output, error) {
	s := t.service
	d.job.TTL = transientTTL
	j, err := t.enqueue(ctx, d)
	if err != nil {
		return nil, err
	}
	defer func() { s.warn(ctx, "removing a transient job", t.remove(ctx, j.ID)) }()
	tracker, found := s.catalog.Track(t.name, j.ID)
	if !found {
		return nil, ErrCanceled
	}
	// Any worker is heard from several times in a lease.
	ticker := time.NewTicker(s.config.Lease)
	defer ticker.Stop()
	ended, changed := tracker.Latest()
	for ; changed != nil; ended, changed = tracker.Latest() {
		select {
		case <-changed:
		case <-ticker.C:
			if s.catalog.LargestWorker() == 0 {
				return nil, fmt.Errorf("%w: no worker is running: start one with --role=worker", store.ErrUnavailable)
			}
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	switch ended.Status {
	case job.Failed:
		return nil, ended.Failure
	case job.Canceled:
		return nil, ErrCanceled
	}
	out, err := t.Output(ctx, j.ID)
	if err != nil {
		return nil, err
	}
	out.Job.ExpiresAt = out.Job.FinishedAt
	out.Dataset, out.model, out.memory = sub.Dataset, sub.Model, sub.Memory
	return out, nil
}
