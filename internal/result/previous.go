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
	latest   *engine.Previous // the previous clustering on the new graph; Start, unless that is a fallback
	fallback *Fallback        // that Start comes from, or nil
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
	return next, next.chooseStart(ctx)
}

// chooseStart takes a fallback if its graph is clearly more like the new one than the previous run's is.
func (n *Continuation) chooseStart(ctx context.Context) error {
	fallbacks := n.previous.fallbacks()
	if len(fallbacks) == 0 {
		return nil
	}
	fromLatest, err := graphDistance(ctx, n.previous.Result.Communities, n.latest.Labels, n.data)
	if err != nil || fromLatest <= muchChanged {
		return err
	}
	least := fromLatest - muchChanged/2
	for i := range fallbacks {
		older := fallbacks[i].clustering()
		own, err := older.findNodes(ctx, n.data.Names)
		if err != nil {
			return err
		}
		start := older.asPrevious(own)
		start.NextNumber = n.latest.NextNumber
		distance, err := graphDistance(ctx, older.Result.Communities, start.Labels, n.data)
		if err != nil {
			return err
		}
		if distance <= least {
			least, n.Start, n.fallback = distance, start, &fallbacks[i]
		}
	}
	return nil
}

func (c *Clustering) fallbacks() []Fallback {
	if c.History == nil {
		return nil
	}
	return c.History.Fallbacks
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
	if n.fallback != nil {
		err := parallel.Run(ctx, func(team *parallel.Team) error {
			summary.Changes = n.latest.Summarize(team, found.Labels)
			return nil
		})
		if err != nil {
			return nil, err
		}
		summary.Notes = append(summary.Notes, fmt.Sprintf(
			"This graph is more like that of %d runs ago than that of the previous run, so the communities have their numbers from then.", n.fallback.Age+1))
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
	history.Fallbacks, err = n.nextFallbacks(ctx, manyMoved || n.disjoint)
	return history, err
}

// nextFallbacks returns those that are young enough, and adds the previous clustering if the graph has changed much since.
func (n *Continuation) nextFallbacks(ctx context.Context, unsteady bool) (kept []Fallback, err error) {
	previousWasAbrupt := false
	for _, each := range n.previous.fallbacks() {
		previousWasAbrupt = each.Age == 1
		if each.Age < maxFallbackAge {
			each.Age++
			kept = append(kept, each)
		}
	}
	communities := n.previous.Result.Communities
	weight := totalWeight(communities)
	shrank := n.data.Info.TotalWeight < (1-muchChanged)*weight
	// One bad run after another must not push out the last good one.
	noRoom := len(kept) == maxFallbacks && previousWasAbrupt
	if n.fallback != nil || noRoom || weight == 0 || !unsteady && !shrank {
		return kept, nil
	}
	distance, err := graphDistance(ctx, communities, n.latest.Labels, n.data)
	if distance > muchChanged {
		kept = append(kept, newFallback(n.previous))
	}
	return kept[max(0, len(kept)-maxFallbacks):], err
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
