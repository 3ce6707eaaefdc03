// Package catalog mirrors a store's records in memory, so that jobs and graphs are found, listed, followed
// and expired in the same way on every store.
//
// The mirror changes only through the store's feed. A write is a compare-and-swap against the
// mirror's revision, so a process that is behind loses the swap, catches up and tries again.
package catalog

import (
	"context"
	"sync"
	"time"

	"github.com/google/btree"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/blobs"
	"github.com/eigencut/eigencut/internal/catalog/quota"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

// Config is what a catalog is made of.
type Config struct {
	Store      store.Store
	Budget     *admission.Budget
	StoreLimit int64
	QueueLimit int
	Tenants    int
}

// A Catalog is safe for concurrent use.
type Catalog struct {
	// The catalog tells these two of every change to a record.
	Blobs *blobs.Cache
	Quota *quota.Ledger

	store store.Store
	onJob func(id string, j *job.Job)

	mu       sync.RWMutex
	entries  map[string]*entry
	lists    map[listKey]*btree.BTreeG[*entry] // oldest first; none is empty
	expiring *btree.BTreeG[*entry]             // soonest first
	unended  map[string]*entry
	graphs   int
	workers  map[int64]time.Time // when a worker of each size was last heard
}

// treeDegree is a usual width for a B-tree in memory.
const treeDegree = 16

type entry struct {
	position Position
	record   store.Record
	revision uint64
	gone     bool

	progress    job.Progress  // ahead of the record's
	silentTicks int           // calls of Silent since the last sign of life
	changed     chan struct{} // closed at the next change; nil if nobody waits
}

// New returns a catalog, which is empty until Open.
func New(config Config) *Catalog {
	cache := blobs.New(config.Store, config.Budget)
	limits := quota.Limits{StoreBytes: config.StoreLimit, Queue: config.QueueLimit, Tenants: config.Tenants}
	return &Catalog{
		Blobs:    cache,
		Quota:    quota.New(limits, config.Budget, cache),
		store:    config.Store,
		entries:  map[string]*entry{},
		lists:    map[listKey]*btree.BTreeG[*entry]{},
		expiring: btree.NewG(treeDegree, expiresSooner),
		unended:  map[string]*entry{},
		workers:  map[int64]time.Time{},
	}
}

// Open loads the records. onJob is then told of every job and every change to one, in order,
// with nil for a deletion. It must return quickly, and must not write to the catalog.
func (c *Catalog) Open(ctx context.Context, onJob func(id string, j *job.Job)) error {
	c.onJob = onJob
	return c.store.Watch(ctx, mirror{c})
}

// Sync brings the mirror up to date with what other processes have done.
func (c *Catalog) Sync(ctx context.Context) error { return c.store.Sync(ctx) }

// Ready returns nil if records can be read and changed. Its error wraps store.ErrUnavailable.
func (c *Catalog) Ready(ctx context.Context) error {
	if err := c.store.Sync(ctx); err != nil {
		return err
	}
	return c.store.Health()
}

// Usage is how full the catalog is, over all processes and tenants.
type Usage struct {
	Queued, Jobs, Graphs int
	Bytes                int64
}

// Usage returns the present figures.
func (c *Catalog) Usage() Usage {
	c.mu.RLock()
	defer c.mu.RUnlock()
	queued, bytes := c.Quota.Totals()
	return Usage{Queued: queued, Jobs: len(c.entries) - c.graphs, Graphs: c.graphs, Bytes: bytes}
}

// job returns the record with the latest progress.
func (e *entry) job() job.Job {
	j := *e.record.Job
	j.Progress = e.progress
	return j
}

func (e *entry) wake() {
	if e.changed != nil {
		close(e.changed)
		e.changed = nil
	}
}
