package catalog

import "github.com/eigencut/eigencut/internal/store"

// mirror is the catalog as the store's watcher.
type mirror struct{ *Catalog }

func (c mirror) Changed(key string, record store.Record, revision uint64) {
	old := c.apply(key, record, revision)
	if record.Job != nil || old.Job != nil {
		c.onJob(key, record.Job)
	}
}

func (c mirror) Heard(beat store.Beat) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hear(beat)
}

// apply returns the record that the key had before.
func (c *Catalog) apply(key string, record store.Record, revision uint64) (old store.Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	deleted := record == store.Record{}
	position := Position{CreatedAt: record.CreatedAt().UnixNano(), ID: key}
	e := c.entries[key]
	if e != nil {
		old = e.record
		c.unindex(e)
		e.wake()
		// Another time of creation means that the record was deleted and made anew.
		e.gone = deleted || e.position != position
	}
	c.Quota.Apply(key, old, record)
	if deleted {
		return old
	}
	if e == nil || e.gone {
		e = &entry{position: position}
	}
	e.record, e.revision, e.silentTicks = record, revision, 0
	c.index(e)
	return old
}

// index enters the entry wherever its record puts it, and unindex undoes that.
func (c *Catalog) index(e *entry) {
	c.entries[e.position.ID] = e
	j := e.record.Job
	switch {
	case j == nil:
		c.graphs++
		c.expiring.ReplaceOrInsert(e)
	case j.Status.Ended():
		c.expiring.ReplaceOrInsert(e)
		if former := c.latest(j.Tenant, j.Name); former != nil {
			c.expiring.ReplaceOrInsert(former) // it may have been kept past its time for being the latest
		}
	default:
		c.unended[e.position.ID] = e
	}
	if j != nil {
		e.progress = e.progress.Advance(j.Progress)
	}
	c.addToLists(e)
}

func (c *Catalog) unindex(e *entry) {
	delete(c.entries, e.position.ID)
	delete(c.unended, e.position.ID)
	c.expiring.Delete(e)
	if e.record.Graph != nil {
		c.graphs--
	}
	c.removeFromLists(e)
}
