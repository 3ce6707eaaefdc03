package worker

import (
	"context"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/knn"
	"github.com/eigencut/eigencut/internal/pipeline"
)

// Connect finds the neighbors of vectors, taking its turn with the jobs.
// The lease holds the vectors, and on success their graph too.
func (p *Pool) Connect(ctx context.Context, tenant string, data *dataset.Dataset, lease *admission.Lease) (connected *dataset.Dataset, err error) {
	held := lease.Bytes()
	err = p.inline(ctx, tenant, pipeline.SearchNeed(data.Vectors.Size()), lease, func(ctx context.Context) (err error) {
		connected, err = data.Connect(ctx, nil)
		return err
	})
	if err == nil {
		lease.Shrink(held + connected.Bytes() - data.Bytes())
	}
	return connected, err
}

// Search finds the neighbors of new points, taking its turn with the jobs. The lease holds the answer.
func (p *Pool) Search(ctx context.Context, tenant string, index *knn.Index, points knn.Points, lease *admission.Lease) (near [][]knn.Neighbor, err error) {
	size := index.Size()
	need := pipeline.Need{
		Work:         int64(points.Len()) * int64(size.Neighbors+size.Dimensions),
		WorkingBytes: size.SearchBytes(points.Len()),
	}
	err = p.inline(ctx, tenant, need, lease, func(ctx context.Context) (err error) {
		near, err = index.Search(ctx, points)
		return err
	})
	return near, err
}
