package result

import (
	"context"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/score"
)

// ScoringBytesPerNode is what it takes to compare two partitions.
const ScoringBytesPerNode = 32

// Score compares the result with the user's own classes, which go by node and are -1 where there is none.
// It also returns how many nodes it compared.
func (c *Clustering) Score(ctx context.Context, classes []int32) (agreement score.Agreement, compared int, err error) {
	for _, class := range classes {
		if class >= 0 {
			compared++
		}
	}
	if compared == 0 {
		return agreement, 0, &engine.UnfitError{Detail: "no row names a node of this job's graph: send node,label rows with the ids that its edges use"}
	}
	if err := c.reserve(ScoringBytesPerNode * int64(compared)); err != nil {
		return agreement, 0, err
	}
	truth, found := make([]int32, 0, compared), make([]int32, 0, compared)
	for node, class := range classes {
		if class >= 0 {
			truth = append(truth, class)
			found = append(found, c.partition().Labels[node])
		}
	}
	agreement, err = score.Compare(ctx, truth, found)
	return agreement, compared, err
}

// ClassesFor returns the labels that the nodes of another graph have here, as Score takes them, and how many of this one's it lacks.
func (c *Clustering) ClassesFor(ctx context.Context, names *dataset.Names) (classes []int32, unknown int64, err error) {
	if err := c.reserve(8 * int64(names.Len())); err != nil {
		return nil, 0, err
	}
	own, err := c.findNodes(ctx, names)
	if err != nil {
		return nil, 0, err
	}
	unknown = int64(c.Names.Len())
	for _, node := range own {
		if node >= 0 {
			unknown--
		}
	}
	return carry(c.partition().Labels, own), unknown, nil
}
