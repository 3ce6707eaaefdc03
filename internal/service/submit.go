package service

import (
	"context"
	"errors"

	"github.com/eigencut/eigencut/internal/blobs"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/pipeline"
	"github.com/eigencut/eigencut/internal/store"
)

// Submit queues a job, and releases its memory. replayed says that the job is an earlier submission's,
// with the same idempotency key.
func (t Tenant) Submit(ctx context.Context, sub Submission) (j job.Job, replayed bool, err error) {
	err = t.begin(ctx, &sub)
	defer sub.Memory.Release()
	if err != nil {
		return j, false, err
	}
	id := t.idFor(jobKind, sub)
	replayed, err = t.once(ctx, sub,
		func() (fingerprint string, found bool) {
			j, found = t.service.catalog.Job(t.name, id)
			return j.Fingerprint, found
		},
		func() error {
			d, err := t.draft(ctx, id, sub)
			if err == nil {
				j, err = t.enqueue(ctx, d)
			}
			return err
		})
	return t.shown(j), replayed, err
}

// once calls create, unless find comes up with what an earlier submission with the same key created.
func (t Tenant) once(ctx context.Context, sub Submission, find func() (fingerprint string, found bool), create func() error) (replayed bool, err error) {
	if sub.IdempotencyKey == "" {
		return false, create()
	}
	if err := t.service.catalog.Sync(ctx); err != nil {
		return false, err
	}
	fingerprint, found := find()
	for !found {
		if err = create(); err == nil {
			return false, nil
		}
		// Whatever stopped this one, a twin that ran beside it may have got through, and may be gone again.
		if fingerprint, found = find(); !found && !errors.Is(err, store.ErrConflict) {
			return false, err
		}
	}
	if fingerprint != sub.fingerprint() {
		return false, ErrKeyReused
	}
	return true, nil
}

func (t Tenant) enqueue(ctx context.Context, d draft) (job.Job, error) {
	s, j := t.service, d.job
	var own job.Blob
	var input *store.Blob
	if d.source != (pipeline.Source{}) {
		input = &store.Blob{Dataset: d.source.Dataset, Model: d.source.Model}
		own = blobs.NewRef(d.source.Bytes())
		j.Input = own
	}
	newBytes := own.Bytes
	if d.previous != nil {
		j.Previous = blobs.NewRef(d.previous.Bytes())
		newBytes += j.Previous.Bytes
	}
	if err := s.checkMemory(s.memoryFor(j)); err != nil {
		return j, err
	}
	record := store.Record{Job: new(j)}
	release, err := s.catalog.Quota.Admit(j.ID, record, newBytes)
	if err != nil {
		return j, err
	}
	defer release()
	if d.previous != nil {
		defer s.catalog.Blobs.Discard(ctx, j.Previous) // unless the record holds it by then
		if err := s.catalog.Blobs.Put(ctx, j.Previous, store.OutputBlob(*d.previous)); err != nil {
			return j, err
		}
	}
	if err := s.catalog.CreateWithBlob(ctx, j.ID, record, own, input); err != nil {
		return j, err
	}
	// The record holds the graph and the previous output from now on. If their own records are still there,
	// whoever deletes those later will see the hold. If not, the data may be gone already.
	gone := s.missingInput(j)
	if gone == nil {
		return j, nil
	}
	// A quick job may have made its own predecessor expire, by succeeding it.
	if now, found := s.catalog.Job(t.name, j.ID); found && now.Status == job.Succeeded {
		return j, nil
	}
	s.warn(ctx, "withdrawing a job", s.catalog.Delete(ctx, j.ID))
	return j, gone
}

// missingInput returns an error if the job's stored graph or previous job has gone since it was drafted.
func (s *Service) missingInput(j job.Job) error {
	switch {
	case j.GraphID != "" && !s.catalog.Has(j.GraphID, j.Input):
		return unknownInput("graph", j.GraphID)
	case j.PreviousID != "" && !s.catalog.Has(j.PreviousID, j.Previous):
		return unknownInput("previous job", j.PreviousID)
	}
	return nil
}
