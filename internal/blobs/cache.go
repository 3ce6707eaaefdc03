package blobs

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/knn"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/store"
)

// A Handle is a blob in memory, shared by all who are reading it. It stays cached after the
// last of them, until its memory is wanted or it has long been idle.
type Handle struct {
	Blob *store.Blob

	cache       *Cache
	tenant      string
	stored      job.Blob
	index       *result.Index // of a job's output
	vectorIndex *knn.Index    // of a dataset
	rows        []int32       // of a graph's nodes
	// These are made apart, so that a look-up by node never waits for the index.
	blobPart, indexPart, rowsPart lazy

	// Guarded by the cache's lock.
	readers   int
	idleSince time.Time
	orphaned  int64 // the bytes of a deleted blob that only its readers keep in memory
}

// A lazy is something that the first reader who needs it makes for all.
type lazy struct {
	making chan struct{}
	made   atomic.Bool
	lease  *admission.Lease
}

func (p *lazy) ensure(ctx context.Context, bytes int64, maxWait time.Duration, build func() error) error {
	if p.made.Load() {
		return nil
	}
	select {
	case p.making <- struct{}{}:
		defer func() { <-p.making }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if p.made.Load() {
		return nil
	}
	err := p.lease.Grow(ctx, bytes, maxWait)
	if err == nil {
		err = build()
	}
	p.made.Store(err == nil)
	return err
}

// LoadBytes is the memory that it takes to bring a blob into this process.
func (c *Cache) LoadBytes(ref job.Blob) int64 {
	const decodingBytes = 32 << 20
	if c.resident {
		return 0
	}
	return ref.Bytes + min(ref.Bytes, decodingBytes)
}

// Load returns a handle to a blob, waiting for memory for at most maxWait. The caller closes it.
func (c *Cache) Load(ctx context.Context, tenant string, ref job.Blob, maxWait time.Duration) (*Handle, error) {
	h := c.open(tenant, ref)
	err := h.blobPart.ensure(ctx, c.LoadBytes(ref), maxWait, func() (err error) {
		defer h.blobPart.lease.Shrink(ref.Bytes)
		h.Blob, err = c.store.GetBlob(ctx, ref.Key)
		return err
	})
	if err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

// Fetch is for a caller who has booked the blob's LoadBytes already, and so must not wait for memory,
// or for a reader who does. It leaves the blob in the cache if there is room at once.
func (c *Cache) Fetch(ctx context.Context, tenant string, ref job.Blob) (*store.Blob, error) {
	if c.resident {
		return c.store.GetBlob(ctx, ref.Key)
	}
	h := c.open(tenant, ref)
	defer h.Close()
	if h.blobPart.made.Load() {
		return h.Blob, nil
	}
	loaded, err := c.store.GetBlob(ctx, ref.Key)
	if err != nil {
		return nil, err
	}
	select {
	case h.blobPart.making <- struct{}{}:
		if !h.blobPart.made.Load() && h.blobPart.lease.Grow(ctx, ref.Bytes, 0) == nil {
			h.Blob = loaded
			h.blobPart.made.Store(true)
		}
		<-h.blobPart.making
	default:
	}
	return loaded, nil
}

// open counts the caller among the readers of a blob, which may not be loaded yet.
func (c *Cache) open(tenant string, ref job.Blob) *Handle {
	c.mu.Lock()
	defer c.mu.Unlock()
	h := c.handles[ref.Key]
	if h == nil {
		h = &Handle{cache: c, tenant: tenant, stored: ref}
		for _, p := range h.parts() {
			p.making, p.lease = make(chan struct{}, 1), c.budget.Lease(tenant)
		}
		c.handles[ref.Key] = h
	}
	h.readers++
	return h
}

func (h *Handle) parts() [3]*lazy { return [3]*lazy{&h.blobPart, &h.indexPart, &h.rowsPart} }

// Index returns the index of a job's output, making it on first use.
func (h *Handle) Index(ctx context.Context, maxWait time.Duration) (*result.Index, error) {
	err := h.indexPart.ensure(ctx, result.IndexBytes(h.Blob.Result), maxWait, func() error {
		h.index = result.NewIndex(h.Blob.Result, h.Blob.Names)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return h.index, nil
}

// Rows returns the row of each node of a graph, working them out on first use.
func (h *Handle) Rows(ctx context.Context, maxWait time.Duration) ([]int32, error) {
	g := h.Blob.Dataset.Graph
	err := h.rowsPart.ensure(ctx, 4*int64(g.Len()), maxWait, func() error {
		h.rows = result.RowsOf(g)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return h.rows, nil
}

// VectorIndex returns the index of a dataset's vectors, making it on first use. Every search of them finds the same scales.
func (h *Handle) VectorIndex(ctx context.Context, scales []float32, maxWait time.Duration) (*knn.Index, error) {
	model := *h.Blob.Dataset.Vectors
	model.Scales = scales
	err := h.indexPart.ensure(ctx, model.Size().IndexBytes(), maxWait, func() (err error) {
		h.vectorIndex, err = knn.NewIndex(ctx, model)
		return err
	})
	if err != nil {
		return nil, err
	}
	return h.vectorIndex, nil
}

func (h *Handle) contended() bool {
	return h.blobPart.lease.Contended() || h.indexPart.lease.Contended() || h.rowsPart.lease.Contended()
}

// Close ends the caller's use of the blob.
func (h *Handle) Close() {
	c := h.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	if h.readers--; h.readers > 0 {
		return
	}
	h.idleSince = time.Now()
	savesWork := h.Blob != nil && (h.indexPart.made.Load() || h.rowsPart.made.Load() || !c.resident)
	if !savesWork || c.handles[h.stored.Key] != h || h.contended() {
		c.evict(h)
	}
}

// EvictIdle drops the cached blobs that nobody has read since the given time, and idle ones whose memory is wanted.
func (c *Cache) EvictIdle(since time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, h := range c.handles {
		if h.readers == 0 && (h.idleSince.Before(since) || h.contended()) {
			c.evict(h)
		}
	}
}

// forget drops a blob that has been deleted.
func (c *Cache) forget(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	h := c.handles[key]
	if h == nil {
		return
	}
	if h.readers > 0 && c.resident {
		h.orphaned = h.stored.Bytes
		c.budget.Keep(h.tenant, h.orphaned)
	}
	c.evict(h)
}

// evict leaves the memory of a handle that is being read to its last Close.
func (c *Cache) evict(h *Handle) {
	if c.handles[h.stored.Key] == h {
		delete(c.handles, h.stored.Key)
	}
	if h.readers > 0 {
		return
	}
	for _, p := range h.parts() {
		p.lease.Release()
	}
	if h.orphaned > 0 {
		c.budget.Keep(h.tenant, -h.orphaned)
	}
}
