package result

import (
	"context"
	"fmt"
	"slices"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// A Continuation leads from a clustering to the next of its series.
type Continuation struct {
	// Start is what the engine starts from.
	Start *engine.Previous

	previous *Clustering
	data     *dataset.Dataset
	latest   *engine.Previous // the previous clustering on the new graph; Start, unless that is the fallback
	disjoint bool             // the two graphs share no id
}

// Continue prepares a run on another graph, whose nodes start with the labels that their ids have here.
func (c *Clustering) Continue(ctx context.Context, data *dataset.Dataset) (*Continuation, error) {
	own, err := c.findNodes(ctx, data.Names)
	if err != nil {
		return nil, err
	}
	latest := c.asPrevious(own)
	next := &Continuation{Start: latest, previous: c, data: data, latest: latest, disjoint: slices.Max(own) < 0}
	if c.fallback() == nil {
		return next, nil
	}
	fallback := c.fallback().clustering()
	if own, err = fallback.findNodes(ctx, data.Names); err != nil {
		return nil, err
	}
	older := fallback.asPrevious(own)
	older.NextNumber = latest.NextNumber
	fromLatest, err := graphDistance(ctx, c.Result.Communities, latest.Labels, data)
	if err != nil {
		return nil, err
	}
	fromOlder, err := graphDistance(ctx, fallback.Result.Communities, older.Labels, data)
	if fromLatest > muchChanged && fromOlder < fromLatest {
		next.Start = older
	}
	return next, err
}

func (c *Clustering) fallback() *Fallback {
	if c.History == nil {
		return nil
	}
	return c.History.Fallback
}

func (c *Clustering) asPrevious(own []int32) *engine.Previous {
	answer := newEarlier(carry(c.Result.Labels, own), c.Result.Communities)
	previous := answer.asPrevious()
	previous.NextNumber, previous.Fingerprint = c.Result.NextNumber, c.Result.Fingerprint
	for _, level := range c.Result.Levels {
		previous.Levels = append(previous.Levels, carry(level.Labels, own))
	}
	return previous
}

// Finish completes the run's summary, and returns what the new clustering keeps of the previous one.
func (n *Continuation) Finish(ctx context.Context, found *engine.Result) (*History, error) {
	before, summary := n.previous.Result, &found.Summary
	history := &History{Answer: newEarlier(n.latest.Labels, before.Communities)}
	if len(found.Levels) > 0 {
		for i, labels := range n.latest.Levels {
			history.Levels = append(history.Levels, newEarlier(labels, before.Levels[i].Communities))
		}
	}
	fellBack := n.Start != n.latest
	if fellBack {
		err := parallel.Run(ctx, func(team *parallel.Team) error {
			summary.Changes = n.latest.Summarize(team, found.Labels)
			return nil
		})
		if err != nil {
			return nil, err
		}
		summary.Notes = append(summary.Notes, fmt.Sprintf(
			"This graph is more like that of %d runs ago than that of the previous run, so the communities have their numbers from then.", n.previous.fallback().Age+1))
	}
	changes := summary.Changes
	manyMoved := changes != nil && float64(changes.Moved) > muchChanged*float64(changes.Compared)
	if n.disjoint {
		summary.Notes = append(summary.Notes, "No node id of this graph is in the previous labels. Check that both write their ids in the same way.")
	} else if manyMoved {
		summary.Notes = append(summary.Notes, fmt.Sprintf(
			"Over a fifth of the nodes moved to another community since the previous run: %d of %d.", changes.Moved, changes.Compared))
	}
	var err error
	history.Fallback, err = n.nextFallback(ctx, manyMoved || n.disjoint)
	return history, err
}

// nextFallback keeps the clustering that the run started from if the graph has changed much since then.
func (n *Continuation) nextFallback(ctx context.Context, unsteady bool) (*Fallback, error) {
	from, inherited := n.previous, n.previous.fallback()
	if n.Start != n.latest {
		from = inherited.clustering()
	} else if older := inherited.older(); older != nil {
		return older, nil
	}
	weight := totalWeight(from.Result.Communities)
	shrank := n.data.Info.TotalWeight < (1-muchChanged)*weight
	if weight == 0 || !unsteady && !shrank {
		return nil, nil
	}
	distance, err := graphDistance(ctx, from.Result.Communities, n.Start.Labels, n.data)
	switch {
	case err != nil || distance <= muchChanged:
		return nil, err
	case from != n.previous:
		return inherited.older(), nil
	}
	return newFallback(from), nil
}

// findNodes returns, for each of the other names, the node that has its id here, or -1.
func (c *Clustering) findNodes(ctx context.Context, names *dataset.Names) ([]int32, error) {
	own := make([]int32, names.Len())
	return own, parallel.Run(ctx, func(team *parallel.Team) error {
		team.For(len(own), 1<<13, func(_, lo, hi int) {
			for node := int32(lo); node < int32(hi); node++ {
				own[node] = node
				if names == c.Names {
					continue
				}
				var known bool
				if own[node], known = c.Names.Find(names, node); !known {
					own[node] = -1
				}
			}
		})
		return nil
	})
}

// carry returns the label of each of the nodes, and -1 for the node -1.
func carry(labels, nodes []int32) []int32 {
	carried := make([]int32, len(nodes))
	for i, node := range nodes {
		carried[i] = -1
		if node >= 0 {
			carried[i] = labels[node]
		}
	}
	return carried
}
