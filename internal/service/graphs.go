package service

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/eigencut/eigencut/internal/blobs"
	"github.com/eigencut/eigencut/internal/catalog"
	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/pipeline"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/store"
)

// StoreGraph keeps an uploaded graph, or draws a model and keeps that, and releases its memory.
// Of the options it uses only the seed. replayed is as for Submit.
func (t Tenant) StoreGraph(ctx context.Context, sub Submission) (g store.Graph, replayed bool, err error) {
	err = t.begin(ctx, &sub)
	defer sub.Memory.Release()
	if err != nil {
		return g, false, err
	}
	if sub.GraphID != "" {
		return g, false, invalid("that graph is stored already: send a file, edges or a model")
	}
	id := t.idFor(graphKind, sub)
	replayed, err = t.once(ctx, sub,
		func() (fingerprint string, found bool) {
			g, found = t.service.catalog.Graph(t.name, id)
			return g.Fingerprint, found
		},
		func() (err error) {
			g, err = t.createGraph(ctx, id, sub)
			return err
		})
	return g, replayed, err
}

// createGraph takes its room in the store first, so that a full store refuses before a model is drawn.
func (t Tenant) createGraph(ctx context.Context, id string, sub Submission) (g store.Graph, err error) {
	s := t.service
	data, err := t.connected(ctx, sub.Dataset, sub.Memory)
	if err != nil {
		return g, err
	}
	var plan *planted.Plan
	var room int64
	if sub.Model == nil {
		room = data.Bytes()
	} else {
		if plan, err = sub.Model.Plan(sub.Options.Seed); err != nil {
			return g, err
		}
		need := pipeline.DrawNeed(plan)
		room = need.OutputBytes
		drawing := demand{peak: sub.Memory.lease.Bytes() + need.WorkingBytes, stored: s.catalog.Blobs.ResidentBytes(room), limit: s.budget.Most()}
		if err := s.checkMemory(drawing); err != nil {
			return g, err
		}
	}
	release, err := s.catalog.Quota.Admit(id, store.Record{Graph: &store.Graph{Tenant: t.name}}, room)
	if err != nil {
		return g, err
	}
	defer release()
	var model *planted.Summary
	if plan != nil {
		if data, err = s.pool.Draw(ctx, t.name, plan, sub.Memory.lease, s.catalog.Blobs.ResidentBytes(room)); err != nil {
			return g, err
		}
		model = new(plan.Summary)
	}
	outline, now := pipeline.OutlineOf(data), time.Now()
	g = store.Graph{
		ID: id, Tenant: t.name, Title: sub.Title, Fingerprint: sub.fingerprint(),
		Info: data.Info, Model: model, Components: outline.Components, NameBytes: outline.NameBytes,
		Data:      blobs.NewRef(data.Bytes()),
		CreatedAt: now, ExpiresAt: now.Add(sub.TTL),
	}
	return g, s.catalog.CreateWithBlob(ctx, id, store.Record{Graph: new(g)}, g.Data, &store.Blob{Dataset: data})
}

func outlineOf(g store.Graph) pipeline.Outline {
	return pipeline.Outline{
		Shape:      graph.Shape{Nodes: g.Info.Nodes, Edges: g.Info.Edges, Weighted: g.Info.Weighted},
		Components: g.Components, NameBytes: g.NameBytes,
		TwoSided: g.Info.TwoSided, Directed: g.Info.ReadAs.Directed, Vectors: g.Info.Dimensions > 0,
	}
}

// Graph returns a stored graph's record.
func (t Tenant) Graph(ctx context.Context, id string) (store.Graph, error) {
	if err := t.service.catalog.Sync(ctx); err != nil {
		return store.Graph{}, err
	}
	g, found := t.service.catalog.Graph(t.name, id)
	if !found {
		return g, notFound("graph", id)
	}
	return g, nil
}

// Graphs lists the stored graphs, newest first. next is empty on the last page.
func (t Tenant) Graphs(ctx context.Context, page Page) (graphs []store.Graph, next string, err error) {
	return list(ctx, t, page, func(after *catalog.Position, limit int) ([]store.Graph, *catalog.Position) {
		return t.service.catalog.Graphs(t.name, after, limit)
	})
}

// DeleteGraph removes a graph. Its data stays until the jobs that use it have ended.
func (t Tenant) DeleteGraph(ctx context.Context, id string) error {
	if _, err := t.Graph(ctx, id); err != nil {
		return err
	}
	return t.service.catalog.Delete(ctx, id)
}

// GraphData is a stored graph in memory.
type GraphData struct {
	Graph   store.Graph
	Dataset *dataset.Dataset
	handle  *blobs.Handle
}

// Close ends the caller's use of the dataset.
func (d *GraphData) Close() { d.handle.Close() }

// Indexed readies the graph for questions about single nodes, which are charged to the reservation.
func (d *GraphData) Indexed(memory *Reservation) (result.Graph, error) {
	rows, err := d.handle.Rows(memory.ctx, memoryTimeout)
	return result.Graph{Dataset: d.Dataset, RowOf: rows, Reserve: memory.Reserve}, err
}

// OpenGraph loads a stored graph. The caller closes it.
func (t Tenant) OpenGraph(ctx context.Context, id string) (*GraphData, error) {
	var data GraphData
	handle, err := t.open(ctx, func() (blob job.Blob, err error) {
		data.Graph, err = t.Graph(ctx, id)
		return data.Graph.Data, err
	})
	if err != nil {
		return nil, err
	}
	data.Dataset, data.handle = handle.Blob.Dataset, handle
	return &data, nil
}

// open loads the blob that find names. If that is missing, its record has just been replaced or
// deleted, which a second look shows, or else the store has lost it.
func (t Tenant) open(ctx context.Context, find func() (job.Blob, error)) (*blobs.Handle, error) {
	var missing job.Blob
	for {
		blob, err := find()
		if err != nil {
			return nil, err
		}
		if blob == missing {
			return nil, fmt.Errorf("%w: the record is there, but its data is not: delete it, and submit it again", store.ErrCorrupt)
		}
		handle, err := t.service.catalog.Blobs.Load(ctx, t.name, blob, memoryTimeout)
		if !errors.Is(err, store.ErrNotFound) {
			return handle, err
		}
		missing = blob
	}
}

// An Estimate is what a job on a stored graph would take.
type Estimate struct {
	MemoryBytes  int64 // at the peak: the graph and the working memory
	GraphBytes   int64
	WorkingBytes int64
	ResultBytes  int64 // that stay in the store
	// LimitBytes is the most memory that a job can have. It is 0 while no worker is known.
	LimitBytes int64
	Fits       bool
}

// Estimate gives the figures by which a job with these options would be admitted.
func (t Tenant) Estimate(ctx context.Context, id string, opts engine.Options) (Estimate, error) {
	opts, err := opts.WithDefaults()
	if err != nil {
		return Estimate{}, err
	}
	g, err := t.Graph(ctx, id)
	if err != nil {
		return Estimate{}, err
	}
	if err := outlineOf(g).Check(opts); err != nil {
		return Estimate{}, err
	}
	j := job.Job{Input: g.Data, Need: job.Need(outlineOf(g).Need(opts, 0))}
	d := t.service.memoryFor(j)
	return Estimate{
		MemoryBytes: d.peak, GraphBytes: g.Data.Bytes, WorkingBytes: j.Need.WorkingBytes, ResultBytes: j.Need.OutputBytes,
		LimitBytes: d.limit, Fits: d.fits(),
	}, nil
}
