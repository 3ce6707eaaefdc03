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

	"github.com/eigencut/eigencut/internal/catalog"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/store"
	"github.com/eigencut/eigencut/internal/worker"
)

const maxNameBytes = 200

// The first letters of keys.
const (
	jobKind   = "j"
	graphKind = "g"
	blobKind  = "b"
)

// A Submission asks for a job or a stored graph.
type Submission struct {
	// Upload holds the memory of Dataset or Model. It may be nil.
	Upload *Upload
	// Exactly one of these three is set.
	Dataset *graphio.Dataset
	GraphID string
	Model   *planted.Model

	Options  engine.Options
	Name     string
	Previous string        // a job's id or @name
	TTL      time.Duration // 0 takes the default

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
	if sub.Upload == nil {
		sub.Upload = t.NewUpload(ctx)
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
	case sub.TTL < 0:
		return invalid("ttl is %s: give a positive time, such as 30m or 48h", sub.TTL)
	case len(name) > maxNameBytes || !utf8.ValidString(name) || strings.HasPrefix(name, "@") ||
		strings.ContainsFunc(name, func(r rune) bool { return r == '/' || unicode.IsControl(r) }):
		return invalid("name must be text of at most %d bytes, with no / or control character, and no @ at its start", maxNameBytes)
	}
	return nil
}

// idFor gives equal idempotency keys equal ids, so that the store's compare-and-swap settles any race between retries.
func (t Tenant) idFor(kind string, sub Submission) string {
	if sub.IdempotencyKey == "" {
		return catalog.NewKey(kind)
	}
	sum := sha256.Sum256([]byte(t.name + "\x00" + sub.IdempotencyKey))
	return kind + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:catalog.IDLength])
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
	job        job.Job
	input      *store.Blob // nil if the job uses a stored graph
	inputBytes int64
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
		Timings:   map[engine.Stage]float64{job.StageRead: now.Sub(sub.Upload.began).Seconds()},
		CreatedAt: now, ExpiresAt: now.Add(sub.TTL), TTL: sub.TTL,
	}}
	outline, err := t.resolveGraph(&d, sub)
	if err != nil {
		return d, err
	}
	if err := t.resolvePrevious(&d.job, sub); err != nil {
		return d, err
	}
	d.job.Need = worker.NeedOf(outline, opts, d.job.PreviousID != "")
	return d, nil
}

func (t Tenant) resolveGraph(d *draft, sub Submission) (worker.Outline, error) {
	switch {
	case sub.Dataset != nil:
		// A copy, since a pointer into the dataset would keep the whole graph alive with the record.
		d.job.Graph = new(sub.Dataset.Info)
		d.input, d.inputBytes = &store.Blob{Dataset: sub.Dataset}, sub.Dataset.Bytes()
		return outlineOf(describe(sub.Dataset)), nil
	case sub.Model != nil:
		plan, err := sub.Model.Plan(sub.Options.Seed)
		if err != nil {
			return worker.Outline{}, err
		}
		d.job.Model = new(plan.Summary)
		d.input, d.inputBytes = &store.Blob{Model: sub.Model}, modelBytes(sub.Model)
		return worker.Outline{Shape: plan.Shape(), Plan: plan}, nil
	}
	g, found := t.service.catalog.Graph(t.name, sub.GraphID)
	if !found {
		return worker.Outline{}, unknownInput("graph", sub.GraphID)
	}
	d.job.GraphID, d.job.GraphKey, d.job.Input = g.ID, g.Data.Key, g.Data
	d.job.Graph, d.job.Model = new(g.Info), g.Model
	return outlineOf(g), nil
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

func modelBytes(model *planted.Model) int64 {
	values := len(model.Sizes)
	if model.D != nil {
		values += len(model.D.List)
	}
	return 256 + 8*int64(values)
}
