package result

import (
	"context"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/knn"
)

// AssignNear places new vectors, given their edges to the nearest of the clustering's own.
// Unlike in Assign, their names are only for the answer.
func (c *Clustering) AssignNear(ctx context.Context, names *dataset.Names, near [][]knn.Neighbor) ([]Placement, error) {
	const edgeBytes, nodeBytes = 16, 160
	bytes := names.Bytes()
	for _, edges := range near {
		bytes += nodeBytes + edgeBytes*int64(len(edges))
	}
	if err := c.reserve(bytes); err != nil {
		return nil, err
	}
	neighbors := make([][]engine.Neighbor, len(near))
	for i, edges := range near {
		neighbors[i] = make([]engine.Neighbor, 0, len(edges))
		for _, edge := range edges {
			if c.Result.Labels[edge.Node] >= 0 {
				neighbors[i] = append(neighbors[i], engine.Neighbor(edge))
			}
		}
	}
	return c.place(ctx, neighbors, func(i int) string { return names.ID(int32(i)) })
}
