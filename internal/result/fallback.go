package result

import (
	"context"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// A Fallback is the last clustering before a series met a very different graph, such as a cut-off export.
// If the usual graph comes back, the run starts from here, and so gets the usual numbers.
type Fallback struct {
	Result *engine.Result
	Names  *dataset.Names
	Age    int // how many runs have followed it
}

const (
	// maxFallbackAge lets a nightly job be broken for two weeks.
	maxFallbackAge = 14
	// maxFallbacks leaves room for a bad run soon after a change that lasts.
	maxFallbacks = 2
	// muchChanged is the share of nodes or of weight from which a change is more than a series' usual drift.
	muchChanged = 0.2
)

func newFallback(c *Clustering) Fallback {
	r := c.Result
	// Only what a run starts from.
	kept := &engine.Result{Labels: r.Labels, Communities: r.Communities, Levels: r.Levels, Fingerprint: r.Fingerprint}
	kept.Summary.Level = r.Summary.Level
	return Fallback{Result: kept, Names: c.Names, Age: 1}
}

func (f *Fallback) clustering() *Clustering { return &Clustering{Result: f.Result, Names: f.Names} }

// totalWeight is 0 for communities that came without a graph.
func totalWeight(communities []engine.Community) (weight float64) {
	for _, community := range communities {
		weight += community.Volume / 2
	}
	return weight
}

// graphDistance tells how far a graph is from the one on which the communities were found, from 0 to 1.
// The labels go by node of the new graph. It is the weighted Jaccard distance, 1 − Σmin/Σmax,
// of the two graphs' weights inside each community and outside all.
func graphDistance(ctx context.Context, communities []engine.Community, labels []int32, d *dataset.Dataset) (float64, error) {
	g, byRow := d.Graph, graph.ByRow(d.Graph, labels)
	inner := make([]float64, g.Len())
	err := parallel.Run(ctx, func(team *parallel.Team) error {
		team.For(g.Len(), 1<<12, func(_, lo, hi int) {
			for u := lo; u < hi; u++ {
				for at := g.Start[u]; at < g.Start[u+1]; at++ {
					if byRow[g.Adj[at]] == byRow[u] {
						inner[u] += g.Weight(at) / 2
					}
				}
			}
		})
		return nil
	})
	inside := make(map[int32]float64, len(communities))
	for u, label := range byRow {
		inside[label] += inner[u]
	}
	outsideThen, outsideNow := totalWeight(communities), d.Info.TotalWeight
	least, most := 0.0, 0.0
	for _, community := range communities {
		then, now := community.InnerWeight, inside[community.Number]
		least += min(then, now)
		most += max(then, now)
		outsideThen -= then
		outsideNow -= now
	}
	return 1 - (least+min(outsideThen, outsideNow))/(most+max(outsideThen, outsideNow)), err
}
