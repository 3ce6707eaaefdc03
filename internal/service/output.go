package service

import (
	"context"
	"errors"
	"fmt"

	"github.com/eigencut/eigencut/internal/blobs"
	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/store"
)

// An Output is a succeeded job's result, in memory for one request.
type Output struct {
	result.Clustering
	Job     job.Job
	Dataset *dataset.Dataset // may be nil until AttachGraph

	memory *Reservation
	handle *blobs.Handle // nil if the job ran for this request
	graph  *GraphData
	model  *planted.Model // of a transient job that ran elsewhere
}

// Output loads a job's result. The caller closes it.
func (t Tenant) Output(ctx context.Context, ref string) (*Output, error) {
	out := &Output{memory: t.NewReservation(ctx)}
	handle, err := t.open(ctx, func() (blob job.Blob, err error) {
		if out.Job, err = t.Job(ctx, ref); err == nil && out.Job.Status != job.Succeeded {
			err = notSucceeded(out.Job)
		}
		return out.Job.Output, err
	})
	if err != nil {
		return nil, err
	}
	out.Clustering = handle.Blob.Clustering()
	out.Memory = outputMemory{out}
	out.handle = handle
	return out, nil
}

// Close gives back the output's memory. It may be called again.
func (o *Output) Close() {
	o.memory.Release()
	if o.handle != nil {
		o.handle.Close()
	}
	if o.graph != nil {
		o.graph.Close()
	}
	o.handle, o.graph = nil, nil
}

// AttachGraph sets the output's Dataset, or returns ErrNoGraph.
func (t Tenant) AttachGraph(ctx context.Context, o *Output) error {
	switch {
	case o.Dataset != nil:
		data, err := t.connected(ctx, o.Dataset, o.memory) // again, if the job ran elsewhere
		o.Dataset = data
		return err
	case o.model != nil:
		plan, err := o.model.Plan(o.Job.Options.Seed)
		if err == nil {
			o.Dataset, err = t.service.pool.Draw(ctx, t.name, plan, o.memory.lease, 0)
		}
		return err
	}
	data, err := t.GraphOf(ctx, o.Job)
	if err == nil {
		o.Dataset, o.graph = data.Dataset, data
	}
	return err
}

// GraphOf loads the stored graph that a job ran on, or returns ErrNoGraph. The caller closes it.
func (t Tenant) GraphOf(ctx context.Context, j job.Job) (*GraphData, error) {
	if j.GraphID == "" {
		return nil, fmt.Errorf("%w: a graph that comes with a job is dropped when the job ends: store it with POST /v1/graphs first, or for GraphML use /v1/cluster", ErrNoGraph)
	}
	data, err := t.OpenGraph(ctx, j.GraphID)
	// An idempotency key can give a deleted graph's id to another.
	if err == nil && data.Graph.Data.Key != j.GraphKey {
		data.Close()
		err = store.ErrNotFound
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("%w: graph %s has expired or was deleted: store it and run the job again", ErrNoGraph, j.GraphID)
	}
	return data, err
}

// DropGraph lets go of the graph of a job that ran for this request, so that a slow download holds only the labels.
// The request's reservation keeps otherBytes beside them.
func (o *Output) DropGraph(otherBytes int64) {
	o.Dataset = nil
	o.memory.lease.Shrink(o.Bytes() + otherBytes)
}

// outputMemory charges an output's questions to its request.
type outputMemory struct{ *Output }

func (o outputMemory) Reserve(bytes int64) error { return o.memory.Reserve(bytes) }

func (o outputMemory) Index() (*result.Index, error) {
	if o.handle != nil {
		return o.handle.Index(o.memory.ctx, memoryTimeout)
	}
	if err := o.Reserve(result.IndexBytes(o.Result)); err != nil {
		return nil, err
	}
	return result.NewIndex(o.Result, o.Names), nil
}
