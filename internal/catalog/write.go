package catalog

import (
	"context"
	"errors"
	"time"

	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

// writeTimeout bounds the write of a record to a store outside the process.
const writeTimeout = 15 * time.Second

// Create adds a record. It returns store.ErrConflict if a record that has not expired has the id.
func (c *Catalog) Create(ctx context.Context, id string, record store.Record) error {
	return c.change(ctx, id, func(e *entry) (store.Record, error) {
		if e != nil && !c.expired(e, time.Now()) {
			return record, store.ErrConflict
		}
		return record, nil
	})
}

// CreateWithBlob is Create for a record that refers to a new blob, which it stores first unless it is nil.
func (c *Catalog) CreateWithBlob(ctx context.Context, id string, record store.Record, ref job.Blob, blob *store.Blob) error {
	if blob == nil {
		return c.Create(ctx, id, record)
	}
	if err := c.Blobs.Put(ctx, ref, blob); err != nil {
		return err
	}
	err := c.Create(ctx, id, record)
	// After any other error the record may have been written, and the blob is left to the sweep.
	if errors.Is(err, store.ErrConflict) || errors.Is(err, store.ErrFull) {
		c.Blobs.Discard(ctx, ref)
	}
	return err
}

// Update applies a transition to a job, and returns the job as it then is, even if the transition fails.
// The transition may be called several times, and must not use the catalog.
func (c *Catalog) Update(ctx context.Context, id string, transition func(job.Job) (job.Job, error)) (j job.Job, err error) {
	err = c.change(ctx, id, func(e *entry) (store.Record, error) {
		if e == nil || e.record.Job == nil {
			return store.Record{}, store.ErrNotFound
		}
		next, err := transition(e.job())
		j = next
		return store.Record{Job: &next}, err
	})
	return j, err
}

// Delete removes a record, if there is one.
func (c *Catalog) Delete(ctx context.Context, id string) error {
	return c.change(ctx, id, func(*entry) (store.Record, error) { return store.Record{}, nil })
}

// change writes what decide makes of the key's entry, which is nil if there is none.
func (c *Catalog) change(ctx context.Context, id string, decide func(*entry) (store.Record, error)) error {
	// A write that is abandoned may or may not have happened, so a caller's hang-up does not stop it.
	ctx = context.WithoutCancel(ctx)
	if !c.Blobs.Resident() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, writeTimeout)
		defer cancel()
	}
	for {
		var old entry
		c.mu.RLock()
		e := c.entries[id]
		if e != nil {
			old.record, old.revision = e.record, e.revision
		}
		record, err := decide(e)
		c.mu.RUnlock()
		switch {
		case err != nil:
			return err
		case record != store.Record{}:
			err = c.store.Put(ctx, id, record, old.revision)
		case e != nil:
			err = c.store.Delete(ctx, id, old.revision)
		}
		if err == nil {
			c.Blobs.Discard(ctx, old.record.Blobs()...)
		}
		if !errors.Is(err, store.ErrConflict) {
			return err
		}
		if err := c.store.Sync(ctx); err != nil {
			return err
		}
	}
}
