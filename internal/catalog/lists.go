package catalog

import (
	"math"
	"time"

	"github.com/google/btree"

	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

// A listKey names one of a tenant's lists. An empty name or status stands for all.
type listKey struct {
	tenant string
	graphs bool
	name   string
	status job.Status
}

// listsOf gives each filter a list of its own, so that a page costs its length however many jobs are kept.
func listsOf(record store.Record) []listKey {
	j := record.Job
	switch {
	case j == nil:
		return []listKey{{tenant: record.Graph.Tenant, graphs: true}}
	case j.Transient:
		return nil
	}
	keys := []listKey{{tenant: j.Tenant}, {tenant: j.Tenant, status: j.Status}}
	if j.Name != "" {
		keys = append(keys, listKey{tenant: j.Tenant, name: j.Name}, listKey{tenant: j.Tenant, name: j.Name, status: j.Status})
	}
	return keys
}

// spareNodes is shared by all lists, since there are two for every name.
var spareNodes = btree.NewFreeListG[*entry](btree.DefaultFreeListSize)

func (c *Catalog) addToLists(e *entry) {
	for _, key := range listsOf(e.record) {
		if c.lists[key] == nil {
			c.lists[key] = btree.NewWithFreeListG(treeDegree, createdSooner, spareNodes)
		}
		c.lists[key].ReplaceOrInsert(e)
	}
}

func (c *Catalog) removeFromLists(e *entry) {
	for _, key := range listsOf(e.record) {
		c.lists[key].Delete(e)
		if c.lists[key].Len() == 0 {
			delete(c.lists, key)
		}
	}
}

// A Position is a place in a list, which stays valid when the record there is deleted.
type Position struct {
	CreatedAt int64 // in nanoseconds since 1970
	ID        string
}

func createdSooner(a, b *entry) bool {
	if a.position.CreatedAt != b.position.CreatedAt {
		return a.position.CreatedAt < b.position.CreatedAt
	}
	return a.position.ID < b.position.ID
}

// latest returns the success of a name that was submitted last, or nil.
// By the time of its end, a slow run would replace a newer one.
func (c *Catalog) latest(tenant, name string) *entry {
	successes := c.lists[listKey{tenant: tenant, name: name, status: job.Succeeded}]
	if name == "" || successes == nil {
		return nil
	}
	e, _ := successes.Max()
	return e
}

// Jobs lists up to limit of the tenant's jobs, newest first, with the given status unless that is empty.
// The list starts after a position, and next is where it goes on. Nil stands for either end.
func (c *Catalog) Jobs(tenant string, status job.Status, after *Position, limit int) (jobs []job.Job, next *Position) {
	return c.Runs(tenant, "", status, after, limit)
}

// Runs is Jobs for the jobs of one name. An empty name stands for all.
func (c *Catalog) Runs(tenant, name string, status job.Status, after *Position, limit int) (jobs []job.Job, next *Position) {
	return page(c, listKey{tenant: tenant, name: name, status: status}, after, limit, (*entry).job)
}

// Successes lists all the runs of a name that have succeeded, starting with the one that @name stands for.
func (c *Catalog) Successes(tenant, name string) []job.Job {
	jobs, _ := c.Runs(tenant, name, job.Succeeded, nil, math.MaxInt)
	return jobs
}

// Graphs lists the tenant's graphs as Jobs does its jobs.
func (c *Catalog) Graphs(tenant string, after *Position, limit int) (graphs []store.Graph, next *Position) {
	return page(c, listKey{tenant: tenant, graphs: true}, after, limit, func(e *entry) store.Graph { return *e.record.Graph })
}

func page[T any](c *Catalog, key listKey, after *Position, limit int, view func(*entry) T) (items []T, next *Position) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	items = []T{}
	if c.lists[key] == nil {
		return items, nil
	}
	last, now := Position{CreatedAt: math.MaxInt64}, time.Now()
	if after != nil {
		last = *after
	}
	c.lists[key].DescendLessOrEqual(&entry{position: last}, func(e *entry) bool {
		switch {
		case e.position == last, c.expired(e, now):
		case len(items) == limit:
			next = &last
		default:
			items, last = append(items, view(e)), e.position
		}
		return next == nil
	})
	return items, next
}
