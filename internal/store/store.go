// Package store says what the service needs of the place where it keeps things: small records that
// change by compare-and-swap, large immutable blobs, and one ordered feed of changes.
//
// Every process mirrors the records from that feed (see package catalog). The queue, leases, names,
// lists, quotas and expiry are all worked out from the mirror, and so are written once for all stores.
package store

import (
	"context"
	"errors"
	"time"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/result"
)

// Errors that a store wraps, with the particulars.
var (
	ErrNotFound    = errors.New("not found")
	ErrConflict    = errors.New("the record has changed")
	ErrFull        = errors.New("the store is full")
	ErrCorrupt     = errors.New("stored data is damaged")
	ErrUnavailable = errors.New("the store cannot be reached")
)

// A Store is safe for concurrent use. Keys are made of ASCII letters, digits and hyphens.
// Neither side changes a record or a blob after passing it.
type Store interface {
	Traits() Traits

	// Watch gives the watcher every record that exists, and returns. From then until the store is closed,
	// the watcher gets the changes made by any process, one at a time, in an order that all agree on.
	// Watch is called once, before any method below.
	Watch(ctx context.Context, watcher Watcher) error
	// Sync returns once the watcher has had every change that any process completed before the call.
	Sync(ctx context.Context) error
	// Health returns ErrUnavailable, with the cause, while the store can take no write at all, not even a deletion.
	// A store that only has no room for new work is healthy.
	Health() error

	// Put writes a record if the key is at the given revision, 0 meaning that it is absent.
	// Otherwise it returns ErrConflict. When it succeeds, the watcher has already had the change.
	Put(ctx context.Context, key string, record Record, revision uint64) error
	// Delete removes a record on the same terms. The revision is not 0.
	Delete(ctx context.Context, key string, revision uint64) error

	// Announce passes a beat to the watchers of the other processes. It does not block or call this process's watcher, and beats may be lost.
	Announce(beat Beat)

	// PutBlob stores a blob under a key that was never used before. If it fails, it leaves nothing.
	PutBlob(ctx context.Context, key string, blob *Blob) error
	// GetBlob returns ErrNotFound for a key that is absent.
	GetBlob(ctx context.Context, key string) (*Blob, error)
	// DeleteBlob does nothing to a key that is absent.
	DeleteBlob(ctx context.Context, key string) error
	// Sweep deletes what crashes left behind: the blobs, whole or in part, that were last written to
	// before the given time and are not in use.
	Sweep(ctx context.Context, before time.Time, inUse func(key string) bool) error
}

// Traits are the ways in which stores differ.
type Traits struct {
	// Resident says that blobs stay in this process's memory, where they count against its limit.
	Resident bool
	// Shared says that other processes may be using the store. If none can,
	// a job found running at start-up has crashed, and is taken back at once.
	Shared bool
}

// A Watcher is told what happens in a store. It returns quickly, and does not call the store.
type Watcher interface {
	// Changed reports a record's new state, which is the zero Record if it was deleted. Revisions rise,
	// unless the store has lost its data and started again.
	// A store that has fallen behind may skip to a key's latest state.
	Changed(key string, record Record, revision uint64)
	// Heard may be called at the same time as Changed.
	Heard(beat Beat)
}

// A Beat says that a worker is alive and, unless Job is empty, how far one of its attempts has come.
type Beat struct {
	WorkerBytes int64        `json:"worker_bytes,omitempty"` // the most memory that the worker can give a job
	Job         string       `json:"job"`
	Attempt     int          `json:"attempt"`
	Progress    job.Progress `json:"progress"`
}

// A Blob is a graph (Dataset), a graph yet to be drawn (Model), or a job's output (Result, Names and Extras).
type Blob struct {
	Dataset *dataset.Dataset
	Model   *planted.Model
	Result  *engine.Result
	Names   *dataset.Names
	Extras  result.Extras
}

// OutputBlob returns the blob of a job's output.
func OutputBlob(c result.Clustering) *Blob {
	return &Blob{Result: c.Result, Names: c.Names, Extras: c.Extras}
}

// Clustering returns the job's output that the blob holds.
func (b *Blob) Clustering() result.Clustering {
	return result.Clustering{Result: b.Result, Names: b.Names, Extras: b.Extras}
}
