package dataset

import (
	"context"
	"fmt"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/graph"
)

// NeedsSearch reports whether the dataset is vectors whose neighbors Connect has yet to find.
func (d *Dataset) NeedsSearch() bool { return d.Graph == nil && d.Vectors != nil }

// Shape is that of the graph, or a bound on it before the search.
func (d *Dataset) Shape() graph.Shape {
	if d.NeedsSearch() {
		return d.Vectors.Size().Graph()
	}
	return d.Graph.Shape()
}

// Connect returns the dataset with its graph of nearest neighbors. The two share their vectors and names.
// progress may be nil.
func (d *Dataset) Connect(ctx context.Context, progress func(share float64)) (*Dataset, error) {
	found, err := d.Vectors.Connect(ctx, progress)
	if err != nil {
		return nil, err
	}
	info := d.Info
	info.Edges, info.TotalWeight, info.Recall = found.Graph.Shape().Edges, found.Tally.TotalWeight, found.Recall
	info.Notes = slices.Clone(info.Notes)
	if found.Repeated > 0 {
		info.Notes = append(info.Notes, fmt.Sprintf("Vectors that repeat an earlier one, to about seven digits, count with it as one neighbor: %d.", found.Repeated))
	}
	if found.Zero > 0 {
		info.Notes = append(info.Notes, fmt.Sprintf("Zero vectors have no direction, and so no neighbors and no community: %d.", found.Zero))
	}
	return &Dataset{Graph: found.Graph, Names: d.Names, Info: info, Vectors: &found.Model}, nil
}
