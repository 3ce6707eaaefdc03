package catalog

import (
	"context"
	"time"

	"github.com/eigencut/eigencut/internal/blobs"
	"github.com/eigencut/eigencut/internal/catalog/quota"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/store"
)

// Each of these has moved, and goes once it has no caller.

type (
	Handle = blobs.Handle
	Index  = result.Index
)

const IDLength = store.IDLength

var (
	ErrQueueFull = quota.ErrQueueFull
	NewKey       = store.NewKey
	NewIndex     = result.NewIndex
	IndexBytes   = result.IndexBytes
)

func (c *Catalog) Store() store.Store                        { return c.store }
func (c *Catalog) LoadBytes(ref job.Blob) int64              { return c.Blobs.LoadBytes(ref) }
func (c *Catalog) ResidentBytes(bytes int64) int64           { return c.Blobs.ResidentBytes(bytes) }
func (c *Catalog) EvictIdle(since time.Time)                 { c.Blobs.EvictIdle(since) }
func (c *Catalog) Discard(ctx context.Context, ref job.Blob) { c.Blobs.Discard(ctx, ref) }
func (c *Catalog) Sweep(ctx context.Context, before time.Time) error {
	return c.Blobs.Sweep(ctx, before)
}
func (c *Catalog) Load(ctx context.Context, tenant string, ref job.Blob, wait time.Duration) (*Handle, error) {
	return c.Blobs.Load(ctx, tenant, ref, wait)
}
func (c *Catalog) Fetch(ctx context.Context, tenant string, ref job.Blob) (*store.Blob, error) {
	return c.Blobs.Fetch(ctx, tenant, ref)
}
func (c *Catalog) Hold(ctx context.Context, j job.Job) func() { return c.Quota.Pin(ctx, j) }
func (c *Catalog) HoldPlace(tenant string) (func(), error)    { return c.Quota.HoldPlace(tenant) }
func (c *Catalog) CheckQueue(tenant string) error             { return c.Quota.CheckQueue(tenant) }
func (c *Catalog) CheckStore(tenant string) error             { return c.Quota.CheckStore(tenant) }
func (c *Catalog) Admit(id string, record store.Record, bytes int64) (func(), error) {
	return c.Quota.Admit(id, record, bytes)
}
