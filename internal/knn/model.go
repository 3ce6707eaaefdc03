package knn

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/knn/internal/simd"
)

// A Model is all that must be stored to join new points to a graph.
type Model struct {
	Points    Points // as NewModel left them
	Metric    Metric
	Neighbors int
	Factor    float64 // by which NewModel multiplied the points
	// Scales has each point's local scale, once Connect has found it.
	// It is zero for a point that repeats an earlier one or has no direction.
	Scales []float32
}

// An Index finds new points' neighbors among those of a Model. It is immutable and safe to share.
type Index struct {
	model Model
	file  *invertedFile
}

// NewIndex takes about a fifth of the time of Connect. It shares the model's memory.
func NewIndex(ctx context.Context, m Model) (*Index, error) {
	if err := errors.Join(m.Points.check(), Options{Neighbors: m.Neighbors, Metric: m.Metric}.check()); err != nil {
		return nil, err
	}
	if len(m.Scales) == 0 || len(m.Scales) != m.Points.Len() {
		return nil, fmt.Errorf("the model has %d scales for %d vectors", len(m.Scales), m.Points.Len())
	}
	x := &Index{model: m}
	err := parallel.Run(ctx, func(team *parallel.Team) error {
		distinct := slices.DeleteFunc(sequence(len(m.Scales)), func(i int32) bool { return m.Scales[i] == 0 })
		x.file = newInvertedFile(newCrew(ctx, team, m.Points.Dimensions), m.Points.rows(), distinct)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return x, nil
}

// Size is that of the model.
func (x *Index) Size() Size { return x.model.Size() }

// A Neighbor is the far end of a new point's edge.
type Neighbor struct {
	Node   int32
	Weight float64 // on the scale of the graph's weights
}

// Search returns each new point's edges, nearest first. A zero vector under Cosine has none, and a repeated point
// is named by its first node. Search rescales points.Values in place. Any error but the context's is a fault of the input.
func (x *Index) Search(ctx context.Context, points Points) ([][]Neighbor, error) {
	m, queries := &x.model, points.rows()
	if points.Dimensions != m.Points.Dimensions {
		return nil, fmt.Errorf("the new vectors have %d dimensions, and those of the graph have %d", points.Dimensions, m.Points.Dimensions)
	}
	if err := points.check(); err != nil {
		return nil, err
	}
	edges := make([][]Neighbor, points.Len())
	err := parallel.Run(ctx, func(team *parallel.Team) error {
		if err := normalize(team, queries, m.Metric, m.Factor); err != nil {
			return err
		}
		c := newCrew(ctx, team, queries.Width)
		s := x.file.newSearch(c, queries, x.findHomes(c, queries), m.Neighbors)
		s.run(0, newPointRecall, nil)
		team.For(len(s.rowOf), 1024, func(_, lo, hi int) {
			for query := lo; query < hi; query++ {
				edges[s.rowOf[query]] = x.edges(s.nearest.of(int32(query)))
			}
		})
		return nil
	})
	if err != nil {
		return nil, err
	}
	return edges, nil
}

// findHomes groups the queries that have a place by the nearest center.
func (x *Index) findHomes(c *crew, queries simd.Rows) grouping {
	homeOf := make([]int32, queries.Len())
	c.each(len(homeOf), func(w *worker, query int) {
		homeOf[query] = noGroup
		if row := queries.Row(int32(query)); hasPlace(row, x.model.Metric) {
			homeOf[query] = w.nearest(row, x.file.centers, x.file.all, 1)[0]
		}
	})
	return groupBy(homeOf, len(x.file.all))
}

func (x *Index) edges(list []neighbor) []Neighbor {
	edges, scale := make([]Neighbor, 0, len(list)), localScale(list)
	for _, n := range list {
		if n != vacant {
			node := x.file.members.items[n.position()]
			edges = append(edges, Neighbor{Node: node, Weight: weight(n.squared(), scale, x.model.Scales[node])})
		}
	}
	return edges
}
