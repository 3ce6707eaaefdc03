package service

import (
	"context"
	"errors"
	"fmt"

	"github.com/eigencut/eigencut/internal/blobs"
	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/knn"
	"github.com/eigencut/eigencut/internal/pipeline"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/store"
)

// connected returns the dataset with its graph, which for vectors takes a search.
func (t Tenant) connected(ctx context.Context, data *dataset.Dataset, memory *Reservation) (*dataset.Dataset, error) {
	if data == nil || !data.NeedsSearch() {
		return data, nil
	}
	s := t.service
	peak := memory.lease.Bytes() + pipeline.SearchNeed(data.Vectors.Size()).WorkingBytes
	if err := s.checkMemory(demand{peak: peak, limit: s.budget.Most()}); err != nil {
		return nil, err
	}
	return s.pool.Connect(ctx, t.name, data, memory.lease)
}

// AssignVectors places new points by their nearest neighbors among the vectors of a job. It rescales them in place.
func (t Tenant) AssignVectors(ctx context.Context, o *Output, points knn.Points, names *dataset.Names) ([]result.Placement, error) {
	if want := o.Job.Graph.Dimensions; points.Dimensions != want {
		return nil, invalid("the new vectors have %d values each, and those of the job have %d: send the same columns, in the same order", points.Dimensions, want)
	}
	vectors, done, err := t.vectorsOf(ctx, o)
	if err != nil {
		return nil, err
	}
	defer done()
	index, err := vectors.VectorIndex(ctx, o.Scales, memoryTimeout)
	if err != nil {
		return nil, err
	}
	near, err := t.service.pool.Search(ctx, t.name, index, points, o.memory.lease)
	if err != nil {
		return nil, err
	}
	return o.AssignNear(ctx, names, near)
}

// vectorsOf loads the blob with a job's vectors: its stored graph, or else the input that it has kept.
func (t Tenant) vectorsOf(ctx context.Context, o *Output) (vectors *blobs.Handle, done func(), err error) {
	if o.Job.GraphID != "" {
		if err := t.AttachGraph(ctx, o); err != nil {
			return nil, nil, err
		}
		return o.graph.handle, func() {}, nil
	}
	vectors, err = t.service.catalog.Blobs.Load(ctx, t.name, o.Job.Input, memoryTimeout)
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("the vectors are gone: %w", notFound("job", o.Job.ID))
	}
	if err != nil {
		return nil, nil, err
	}
	return vectors, vectors.Close, nil
}
