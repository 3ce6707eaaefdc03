package store

import (
	"time"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/planted"
)

// A Record has one of its fields set. Package format has its stored form.
type Record struct {
	Job   *job.Job
	Graph *Graph
}

// A Graph is the record of a graph that is kept for many jobs.
type Graph struct {
	ID         string
	Tenant     string
	Title      string // the user's, for lists
	Info       dataset.Info
	Model      *planted.Summary // of a generated graph
	Components int              // that have edges
	NameBytes  int64
	Data       job.Blob
	CreatedAt  time.Time
	ExpiresAt  time.Time
	// Fingerprint identifies the request that an idempotency key stands for.
	Fingerprint string
}

// Tenant returns the record's owner.
func (r Record) Tenant() string {
	switch {
	case r.Job != nil:
		return r.Job.Tenant
	case r.Graph != nil:
		return r.Graph.Tenant
	}
	return ""
}

// CreatedAt returns when the job was submitted, or the graph stored.
func (r Record) CreatedAt() time.Time {
	switch {
	case r.Job != nil:
		return r.Job.CreatedAt
	case r.Graph != nil:
		return r.Graph.CreatedAt
	}
	return time.Time{}
}

// Blobs lists the blobs that the record keeps alive, some of which may be the zero Blob.
func (r Record) Blobs() []job.Blob {
	switch {
	case r.Job != nil:
		return []job.Blob{r.Job.Input, r.Job.Previous, r.Job.Output}
	case r.Graph != nil:
		return []job.Blob{r.Graph.Data}
	}
	return nil
}
