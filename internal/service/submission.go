package service

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base32"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/pipeline"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/store"
)

const (
	maxNameBytes  = 200
	maxTitleBytes = 255
)

// The first letters of keys.
const (
	jobKind   = "j"
	graphKind = "g"
)

// A Submission asks for a job or a stored graph.
type Submission struct {
	// Memory holds Dataset or Model. It may be nil.
	Memory *Reservation
	// Exactly one of these three is set.
	Dataset *dataset.Dataset
	GraphID string
	Model   *planted.Model

	Options  engine.Options
	Name     string
	Title    string // of a graph that is to be stored
	Previous string // a job's id or @name
	// PreviousLabels takes the place of Previous, and is held by Memory too.
	PreviousLabels *result.Clustering
	TTL            time.Duration // 0 takes the default

	// A submission with the IdempotencyKey of an earlier one gets that one's job or graph,
	// provided that their Digests, which cover the body and the options, are equal.
	IdempotencyKey string
	Digest         string
}

// begin prepares a submission whose outcome is to be kept.
func (t Tenant) begin(ctx context.Context, sub *Submission) error {
	return cmp.Or(t.prepare(ctx, sub), t.service.accepting())
}

// prepare checks what needs no look at the store, and fills in the defaults.
func (t Tenant) prepare(ctx context.Context, sub *Submission) error {
	if sub.Memory == nil {
		sub.Memory = t.NewReservation(ctx)
	}
	sub.TTL = cmp.Or(sub.TTL, t.service.config.DefaultTTL)
	sources := 0
	for _, given := range [...]bool{sub.Dataset != nil, sub.GraphID != "", sub.Model != nil} {
		if given {
			sources++
		}
	}
	switch name := sub.Name; {
	case sources != 1:
		return invalid("give exactly one of graph, edges and model")
	case sub.Previous != "" && sub.PreviousLabels != nil:
		return invalid("previous is given both as a job and as a file: give one of them")
	case sub.TTL < 0:
		return invalid("ttl is %s: give a positive time, such as 30m or 48h", sub.TTL)
	case !isLine(sub.Title, maxTitleBytes):
		return invalid("title must be text of at most %d bytes, with no control character", maxTitleBytes)
	case !isLine(name, maxNameBytes) || strings.HasPrefix(name, "@") || strings.Contains(name, "/"):
		return invalid("name must be text of at most %d bytes, with no / or control character, and no @ at its start", maxNameBytes)
	}
	return nil
}

func isLine(text string, maxBytes int) bool {
	return len(text) <= maxBytes && utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// idFor gives equal idempotency keys equal ids, so that the store's compare-and-swap settles any race between retries.
func (t Tenant) idFor(kind string, sub Submission) string {
	if sub.IdempotencyKey == "" {
		return store.NewKey(kind)
	}
	sum := sha256.Sum256([]byte(t.name + "\x00" + sub.IdempotencyKey))
	return kind + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:store.IDLength])
}

func (sub Submission) fingerprint() string {
	if sub.IdempotencyKey == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(sub.Digest))
	return base32.StdEncoding.EncodeToString(sum[:20])
}

// A draft is a job that has been checked, and not yet accepted.
type draft struct {
	job      job.Job
	source   pipeline.Source    // zero if the job uses a stored graph
	previous *result.Clustering // from a labels file
}

func (t Tenant) draft(ctx context.Context, id string, sub Submission) (draft, error) {
	s, now := t.service, time.Now()
	opts, err := sub.Options.WithDefaults()
	if err != nil {
		return draft{}, err
	}
	if sub.GraphID != "" || sub.Previous != "" {
		if err := s.catalog.Sync(ctx); err != nil {
			return draft{}, err
		}
	}
	d := draft{job: job.Job{
		ID: id, Tenant: t.name, Name: sub.Name, Version: s.config.Version, Status: job.Queued,
		Progress: job.Progress{Stage: job.StageQueued}, Options: opts, Fingerprint: sub.fingerprint(),
		Timings:   map[engine.Stage]float64{job.StageRead: now.Sub(sub.Memory.began).Seconds()},
		CreatedAt: now, ExpiresAt: now.Add(sub.TTL), TTL: sub.TTL,
	}}
	outline, err := t.resolveGraph(&d, sub)
	if err != nil {
		return d, err
	}
	if err := outline.Check(opts); err != nil {
		return d, err
	}
	if err := t.resolvePrevious(&d.job, sub); err != nil {
		return d, err
	}
	previousBytes := d.job.Previous.Bytes
	if d.previous = sub.PreviousLabels; d.previous != nil {
		previousBytes = d.previous.Bytes()
	}
	d.job.Need = job.Need(outline.Need(opts, previousBytes))
	return d, nil
}

func (t Tenant) resolveGraph(d *draft, sub Submission) (pipeline.Outline, error) {
	if sub.GraphID != "" {
		g, found := t.service.catalog.Graph(t.name, sub.GraphID)
		if !found {
			return pipeline.Outline{}, unknownInput("graph", sub.GraphID)
		}
		d.job.GraphID, d.job.GraphKey, d.job.Input = g.ID, g.Data.Key, g.Data
		d.job.Graph, d.job.Model, d.job.GraphTitle = new(g.Info), g.Model, g.Title
		return outlineOf(g), nil
	}
	d.source = pipeline.Source{Dataset: sub.Dataset, Model: sub.Model}
	outline, err := d.source.Outline(sub.Options.Seed)
	if err != nil {
		return outline, err
	}
	// Copies, since a pointer into the source would keep all of it alive with the record.
	if outline.Plan != nil {
		d.job.Model = new(outline.Plan.Summary)
	} else {
		d.job.Graph = new(sub.Dataset.Info)
	}
	return outline, nil
}

func (t Tenant) resolvePrevious(j *job.Job, sub Submission) error {
	if sub.Previous == "" {
		return nil
	}
	previous, found := t.service.catalog.Job(t.name, sub.Previous)
	switch {
	case !found && sub.Name != "" && sub.Previous == "@"+sub.Name:
		return nil // the first of its series
	case !found:
		return unknownInput("previous job", sub.Previous)
	case previous.Status != job.Succeeded:
		return notSucceeded(previous)
	}
	j.PreviousID, j.Previous = previous.ID, previous.Output
	return nil
}
