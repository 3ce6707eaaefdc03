package catalog

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

func (e *entry) expiresAt() time.Time {
	if e.record.Job != nil {
		return e.record.Job.ExpiresAt
	}
	return e.record.Graph.ExpiresAt
}

func expiresSooner(a, b *entry) bool {
	// By the wall clock, since only some of the times have a monotonic reading.
	if order := a.expiresAt().Round(0).Compare(b.expiresAt().Round(0)); order != 0 {
		return order < 0
	}
	return a.position.ID < b.position.ID
}

// expired spares a job that has not ended, and the latest success of a name.
func (c *Catalog) expired(e *entry, now time.Time) bool {
	if !now.After(e.expiresAt()) {
		return false
	}
	j := e.record.Job
	return j == nil || j.Status.Ended() && c.latest(j.Tenant, j.Name) != e
}

// Expire deletes the records whose time has passed. Readers stop seeing them even without it.
func (c *Catalog) Expire(ctx context.Context, now time.Time) error {
	// A replicated store takes milliseconds over each deletion, but does many at once.
	const batch, atOnce = 1024, 32
	for ctx.Err() == nil {
		ids := c.due(now, batch)
		if len(ids) == 0 {
			break
		}
		deletions, failed := errgroup.WithContext(ctx)
		deletions.SetLimit(atOnce)
		for _, id := range ids {
			if failed.Err() == nil {
				deletions.Go(func() error { return c.expire(ctx, id, now) })
			}
		}
		if err := deletions.Wait(); err != nil {
			return err
		}
	}
	return nil
}

func (c *Catalog) expire(ctx context.Context, id string, now time.Time) error {
	err := c.change(ctx, id, func(e *entry) (store.Record, error) {
		if e != nil && !c.expired(e, now) {
			return store.Record{}, job.ErrSuperseded
		}
		return store.Record{}, nil
	})
	if errors.Is(err, job.ErrSuperseded) {
		return nil
	}
	return err
}

// due returns the ids of up to most records that have expired, shuffled so that processes seldom race for one.
func (c *Catalog) due(now time.Time, most int) (ids []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var kept []*entry
	c.expiring.Ascend(func(e *entry) bool {
		if !now.After(e.expiresAt()) {
			return false
		}
		if c.expired(e, now) {
			ids = append(ids, e.position.ID)
		} else {
			kept = append(kept, e)
		}
		return len(ids) < most
	})
	for _, e := range kept { // the latest of a name stays out, until another follows it
		c.expiring.Delete(e)
	}
	rand.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	return ids
}
