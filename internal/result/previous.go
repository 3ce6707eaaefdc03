package result

import (
	"context"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// AsPrevious gives the nodes of another graph the labels that their ids have here, for a run to start from.
func (c *Clustering) AsPrevious(ctx context.Context, names *dataset.Names) (*engine.Previous, error) {
	own, err := c.findNodes(ctx, names)
	if err != nil {
		return nil, err
	}
	previous := &engine.Previous{
		Labels:      carry(c.Result.Labels, own),
		Sizes:       make(map[int32]int32, len(c.Result.Communities)),
		NextNumber:  c.Result.NextNumber,
		Fingerprint: c.Result.Fingerprint,
	}
	for _, community := range c.Result.Communities {
		previous.Sizes[community.Number] = int32(community.Size)
	}
	for _, level := range c.Result.Levels {
		previous.Levels = append(previous.Levels, carry(level.Labels, own))
	}
	return previous, nil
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
