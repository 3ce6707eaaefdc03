// Package quota counts what each tenant's records take of the store, the queue and memory, and admits new ones.
package quota

import (
	"cmp"
	"context"
	"sync"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/blobs"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

// Limits are shared among the tenants.
type Limits struct {
	StoreBytes int64
	Queue      int
	Tenants    int
}

// A Ledger is safe for concurrent use.
type Ledger struct {
	limits Limits
	budget *admission.Budget
	blobs  *blobs.Cache

	mu       sync.RWMutex
	stored   *admission.Shares
	queued   *admission.Shares
	large    map[string]*job.Job     // unended jobs whose memory must stay within reach
	reserved map[string]*reservation // for records that are yet to appear
}

// A reservation is the room that Admit has set aside. It is zero once the record has taken it.
type reservation struct {
	footprint
	large *job.Job // nil unless the record is a large job
}

// New returns an empty ledger.
func New(limits Limits, budget *admission.Budget, cache *blobs.Cache) *Ledger {
	return &Ledger{
		limits: limits, budget: budget, blobs: cache,
		stored:   admission.NewShares(limits.StoreBytes, limits.Tenants),
		queued:   admission.NewShares(int64(limits.Queue), limits.Tenants),
		large:    map[string]*job.Job{},
		reserved: map[string]*reservation{},
	}
}

// Totals returns the queued jobs and the stored bytes of all tenants.
func (l *Ledger) Totals() (queued int, bytes int64) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return int(l.queued.Total()), l.stored.Total()
}

// recordBytes is what a record takes in the mirror, with its places in the indexes.
const recordBytes = 2048

// A footprint is what records count for.
type footprint struct{ recordBytes, blobBytes, queued int64 }

func (f footprint) minus(g footprint) footprint {
	return footprint{f.recordBytes - g.recordBytes, f.blobBytes - g.blobBytes, f.queued - g.queued}
}

// footprintOf leaves out the blobs that the record refers to, since others may share them.
func footprintOf(record store.Record) (f footprint) {
	if record != (store.Record{}) {
		f.recordBytes = recordBytes
	}
	if j := record.Job; j != nil {
		if j.Status == job.Queued {
			f.queued = 1
		}
		if !j.Status.Ended() {
			f.blobBytes = j.Need.OutputBytes
		}
		if j.Result != nil {
			f.recordBytes += 8 * int64(len(j.Result.Sizes))
		}
	}
	return f
}

// Apply books a record's change as one sum. In steps, it would for a moment count twice
// or not at all, and others would be refused or admitted on that.
func (l *Ledger) Apply(key string, old, record store.Record) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change := footprintOf(record).minus(footprintOf(old))
	// The new references come first, so that a blob in both never seems unused.
	change.blobBytes += l.blobs.Retain(record.Blobs()...)
	change.blobBytes -= l.blobs.Release(old.Blobs()...)
	if room := l.reserved[key]; room != nil && record != (store.Record{}) {
		change = change.minus(room.footprint)
		*room = reservation{}
	}
	delete(l.large, key)
	if l.isLarge(record.Job) {
		l.large[key] = record.Job
	}
	l.charge(cmp.Or(record, old).Tenant(), change)
}

func (l *Ledger) isLarge(j *job.Job) bool {
	return j != nil && !j.Status.Ended() && !l.budget.Small(j.Need.WorkingBytes)
}

// Pin keeps a job's inputs on this process's books, and from being deleted by it, whatever becomes of their records.
func (l *Ledger) Pin(ctx context.Context, j job.Job) (unpin func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.charge(j.Tenant, footprint{blobBytes: l.blobs.Retain(j.Input, j.Previous)})
	return func() {
		l.mu.Lock()
		l.charge(j.Tenant, footprint{blobBytes: -l.blobs.Release(j.Input, j.Previous)})
		l.mu.Unlock()
		l.blobs.Discard(ctx, j.Input, j.Previous)
	}
}

func (l *Ledger) charge(tenant string, f footprint) {
	l.stored.Add(tenant, f.recordBytes+f.blobBytes)
	l.queued.Add(tenant, f.queued)
	if memory := l.memory(f); memory != 0 {
		l.budget.Keep(tenant, memory)
	}
}

func (l *Ledger) memory(f footprint) int64 { return f.recordBytes + l.blobs.ResidentBytes(f.blobBytes) }
