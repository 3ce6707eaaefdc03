// Package blobs is the one way to a store's blobs. It writes them, shares one copy in memory among their readers,
// counts the references to each, and deletes those that have none.
package blobs

import (
	"context"
	"sync"
	"time"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

// A Cache stands in front of a store's blobs. It is safe for concurrent use.
type Cache struct {
	store    store.Store
	resident bool
	budget   *admission.Budget

	referencesMu sync.RWMutex
	references   map[string]int

	mu      sync.Mutex
	handles map[string]*Handle
}

// New returns a cache that takes its memory from the budget, and gives it back under pressure.
func New(s store.Store, budget *admission.Budget) *Cache {
	c := &Cache{
		store: s, resident: s.Traits().Resident, budget: budget,
		references: map[string]int{}, handles: map[string]*Handle{},
	}
	budget.OnPressure(func() { c.EvictIdle(time.Time{}) })
	return c
}

// NewRef returns a reference that was never used, for a blob that takes this much memory.
func NewRef(bytes int64) job.Blob { return job.Blob{Key: store.NewKey("b"), Bytes: bytes} }

// Put stores a blob under a new reference. Unless a record comes to refer to it, Discard or Sweep deletes it.
func (c *Cache) Put(ctx context.Context, ref job.Blob, blob *store.Blob) error {
	return c.store.PutBlob(ctx, ref.Key, blob)
}

// Resident says that blobs stay in this process's memory, and end with it.
func (c *Cache) Resident() bool { return c.resident }

// ResidentBytes is the memory that the store takes in this process to keep blobs of this size.
func (c *Cache) ResidentBytes(blobBytes int64) int64 {
	if c.resident {
		return blobBytes
	}
	return 0
}

// Retain counts one more reference to each blob, and returns the size of those that had none.
func (c *Cache) Retain(refs ...job.Blob) (bytes int64) {
	c.referencesMu.Lock()
	defer c.referencesMu.Unlock()
	for _, ref := range refs {
		if ref.Key == "" {
			continue
		}
		if c.references[ref.Key] == 0 {
			bytes += ref.Bytes
		}
		c.references[ref.Key]++
	}
	return bytes
}

// Release undoes Retain, and returns the size of the blobs that are left with no reference. It deletes nothing.
func (c *Cache) Release(refs ...job.Blob) (bytes int64) {
	c.referencesMu.Lock()
	defer c.referencesMu.Unlock()
	for _, ref := range refs {
		if ref.Key == "" {
			continue
		}
		c.references[ref.Key]--
		if c.references[ref.Key] == 0 {
			bytes += ref.Bytes
			delete(c.references, ref.Key)
			c.forget(ref.Key)
		}
	}
	return bytes
}

// Discard deletes those of the blobs that have no reference. What it fails to delete is left to Sweep.
func (c *Cache) Discard(ctx context.Context, refs ...job.Blob) {
	for _, ref := range refs {
		if ref.Key != "" && !c.inUse(ref.Key) {
			_ = c.store.DeleteBlob(context.WithoutCancel(ctx), ref.Key)
		}
	}
}

// Sweep deletes the blobs from before the given time that have no reference.
func (c *Cache) Sweep(ctx context.Context, before time.Time) error {
	return c.store.Sweep(ctx, before, c.inUse)
}

func (c *Cache) inUse(key string) bool {
	c.referencesMu.RLock()
	defer c.referencesMu.RUnlock()
	return c.references[key] > 0
}
