package catalog

import (
	"slices"
	"strings"
	"time"

	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

// find returns the tenant's entry with this id, or the latest success of a name written as @name.
func (c *Catalog) find(tenant, ref string) *entry {
	if name, named := strings.CutPrefix(ref, "@"); named {
		return c.latest(tenant, name)
	}
	if e := c.entries[ref]; e != nil && e.record.Tenant() == tenant && !c.expired(e, time.Now()) {
		return e
	}
	return nil
}

// Job returns the tenant's job with this id or @name.
func (c *Catalog) Job(tenant, ref string) (job.Job, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if e := c.find(tenant, ref); e != nil && e.record.Job != nil {
		return e.job(), true
	}
	return job.Job{}, false
}

// IsLatest reports whether @name stands for the job, which does not expire while that is so.
func (c *Catalog) IsLatest(j job.Job) bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	e := c.latest(j.Tenant, j.Name)
	return e != nil && e.position.ID == j.ID
}

// Queued returns the queued jobs that match, in no order.
func (c *Catalog) Queued(match func(*job.Job) bool) (jobs []job.Job) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, e := range c.unended {
		if j := e.record.Job; j.Status == job.Queued && match(j) {
			jobs = append(jobs, e.job())
		}
	}
	return jobs
}

// Has reports whether the record with this id, expired or not, is there and refers to the blob.
func (c *Catalog) Has(id string, ref job.Blob) bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	e := c.entries[id]
	return e != nil && slices.Contains(e.record.Blobs(), ref)
}

// Graph returns the tenant's graph with this id.
func (c *Catalog) Graph(tenant, id string) (store.Graph, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if e := c.find(tenant, id); e != nil && e.record.Graph != nil {
		return *e.record.Graph, true
	}
	return store.Graph{}, false
}

// A Tracker follows one job. It holds no queue of changes, so a slow reader delays nobody.
type Tracker struct {
	catalog *Catalog
	entry   *entry
}

// Track starts to follow the tenant's job with this id or @name.
func (c *Catalog) Track(tenant, ref string) (Tracker, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	e := c.find(tenant, ref)
	return Tracker{c, e}, e != nil && e.record.Job != nil
}

// Latest returns the job and, unless it has ended, a channel that is closed when it next changes.
// A job that was deleted before its end is canceled.
func (t Tracker) Latest() (job.Job, <-chan struct{}) {
	t.catalog.mu.Lock()
	defer t.catalog.mu.Unlock()
	j := t.entry.job()
	if t.entry.gone {
		j, _ = j.Cancel(time.Now())
	}
	if j.Status.Ended() {
		return j, nil
	}
	if t.entry.changed == nil {
		t.entry.changed = make(chan struct{})
	}
	return j, t.entry.changed
}
