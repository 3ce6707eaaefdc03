// Package knn joins points to their nearest neighbors, in a weighted graph.
//
// The search is an inverted file (Jégou, Douze and Schmid 2011). k-means divides the points into cells, and each
// point is compared with the members of the cells whose centers are nearest to it: all cells in a small set, and in
// a large one as many as a sample shows to be needed. Seven-bit codes rule most pairs out. Every distance that is
// kept is computed in float32.
//
// Results depend on the input alone, and not on the thread count or the instruction set.
package knn

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/knn/internal/simd"
)

const (
	// DefaultNeighbors is the number of neighbors that suits most data.
	DefaultNeighbors = 10
	// MaxNeighbors and MaxDimensions are the largest that NewModel accepts.
	MaxNeighbors, MaxDimensions = 1000, simd.MaxWidth
	// MaxExact is the most distinct points that are always searched exactly.
	MaxExact = 10_000
)

// A Metric says which points are near.
type Metric string

const (
	Euclidean Metric = "euclidean"
	// Cosine is the Euclidean distance of the points at unit length, √(2 − 2·cos).
	// A zero vector has no direction, and so no neighbors.
	Cosine Metric = "cosine"
)

// Points are vectors, stored one after another. Point i is node i of the graph.
type Points struct {
	Values     []float32
	Dimensions int
}

// Len is the number of points.
func (p Points) Len() int { return len(p.Values) / max(p.Dimensions, 1) }

func (p Points) rows() simd.Rows { return simd.Rows{Values: p.Values, Width: p.Dimensions} }

func (p Points) check() error {
	switch {
	case p.Dimensions < 1 || p.Dimensions > MaxDimensions:
		return fmt.Errorf("vectors must have from 1 to %d dimensions, not %d", MaxDimensions, p.Dimensions)
	case len(p.Values)%p.Dimensions != 0:
		return fmt.Errorf("%d values do not make whole vectors of %d dimensions", len(p.Values), p.Dimensions)
	case p.Len() > math.MaxInt32:
		return fmt.Errorf("there are more than %d vectors", math.MaxInt32)
	}
	return nil
}

// Options say which points are neighbors.
type Options struct {
	Neighbors int // if there are fewer other points, each is joined to all
	Metric    Metric
}

func (o Options) check() error {
	switch {
	case o.Neighbors < 1 || o.Neighbors > MaxNeighbors:
		return fmt.Errorf("neighbors must be from 1 to %d, not %d", MaxNeighbors, o.Neighbors)
	case o.Metric != Euclidean && o.Metric != Cosine:
		return fmt.Errorf("the metric must be %s or %s, not %q", Euclidean, Cosine, o.Metric)
	}
	return nil
}

// ErrNoPoints reports an empty set.
var ErrNoPoints = errors.New("there are no vectors")

// A Result is the neighbor graph, and how it came about.
type Result struct {
	Graph *graph.Graph
	Tally graph.Tally
	Model Model
	// Exact says that no neighbor was missed. Recall is the share of true neighbors found, on a sample.
	Exact  bool
	Recall float64
	// Repeated counts the points that equal an earlier one, and Zero the zero vectors under Cosine.
	Repeated, Zero int
}

// NewModel checks the points, takes over their values and rescales them in place.
// Any error but the context's is a fault of the input.
func NewModel(ctx context.Context, points Points, opts Options) (Model, error) {
	if err := errors.Join(points.check(), opts.check()); err != nil {
		return Model{}, err
	}
	if points.Len() == 0 {
		return Model{}, ErrNoPoints
	}
	m := Model{Points: points, Metric: opts.Metric, Neighbors: opts.Neighbors, Factor: chooseFactor(points.rows(), opts.Metric)}
	err := parallel.Run(ctx, func(team *parallel.Team) error { return normalize(team, points.rows(), m.Metric, m.Factor) })
	return m, err
}

// Connect joins each point to its nearest neighbors. It only reads the points, so it can be canceled and run again.
// onProgress, if set, hears the share of the work that is done. Its calls do not overlap or go back.
func (m Model) Connect(ctx context.Context, onProgress func(share float64)) (*Result, error) {
	result := &Result{Model: m}
	model, report := &result.Model, progress(onProgress)
	edges := graph.Input{Nodes: m.Points.Len(), Weighted: true}
	err := parallel.Run(ctx, func(team *parallel.Team) error {
		rows := m.Points.rows()
		same := findCopies(team, rows, m.Metric)
		result.Repeated, result.Zero = same.repeated, rows.Len()-same.repeated-len(same.distinct)
		report.at(0.05)

		c := newCrew(ctx, team, rows.Width)
		file := newInvertedFile(c, rows, same.distinct)
		report.at(0.25)

		// Each point finds itself too.
		s := file.newSearch(c, rows, file.members, m.Neighbors+1)
		result.Exact, result.Recall = file.exact, s.run(1, graphRecall, report.between(0.25, 0.9))

		scales := localScales(team, s.nearest)
		edges.Batches = listEdges(team, s.nearest, same.groups(file.members.items), scales)
		model.Scales = make([]float32, rows.Len())
		for position, point := range file.members.items {
			model.Scales[point] = scales[position]
		}
		report.at(0.93)
		return nil
	})
	if err != nil {
		return nil, err
	}
	result.Graph, result.Tally, err = graph.Build(ctx, edges)
	if err != nil {
		return nil, err
	}
	report.at(1)
	return result, nil
}

// A progress receives the share of some work that is done. It may be nil.
type progress func(share float64)

func (p progress) at(share float64) {
	if p != nil {
		p(share)
	}
}

// between is the progress of a part of the work.
func (p progress) between(from, to float64) progress {
	return func(share float64) { p.at(from + share*(to-from)) }
}
