package result

import (
	"context"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// AsPrevious gives the nodes of another graph the labels that their ids have here, for a run to start from.
func (c *Clustering) AsPrevious(ctx context.Context, names *dataset.Names) (*engine.Previous, error) {
	previous := &engine.Previous{
		Labels:     make([]int32, names.Len()),
		Sizes:      make(map[int32]int32, len(c.Result.Communities)),
		NextNumber: c.Result.NextNumber,
	}
	for _, community := range c.Result.Communities {
		previous.Sizes[community.Number] = int32(community.Size)
	}
	if names == c.Names {
		copy(previous.Labels, c.Result.Labels)
		return previous, nil
	}
	return previous, parallel.Run(ctx, func(team *parallel.Team) error {
		team.For(names.Len(), 1<<13, func(_, lo, hi int) {
			for node := lo; node < hi; node++ {
				previous.Labels[node] = -1
				if was, known := c.Names.Find(names, int32(node)); known {
					previous.Labels[node] = c.Result.Labels[was]
				}
			}
		})
		return nil
	})
}
