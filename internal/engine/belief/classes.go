package belief

import (
	"slices"

	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// classes round the weights to a few values, since each value needs a matrix of couplings.
type classes struct {
	class  []uint8 // beside Adj; nil if the graph is unweighted
	values []float32
}

// classify takes even steps in the logarithm. Weights far below the mean say next to nothing, and share a class.
func classify(team *parallel.Team, l *level.Level) classes {
	const count, negligible = 24, 1.0 / 128
	if l.Weights == nil || l.Entries() == 0 {
		return classes{values: []float32{1}}
	}
	weights := l.Weights[:l.Entries()]
	least := max(slices.Min(weights), float32(negligible*l.Totals.Volume/float64(len(weights))))
	bottom := kernel.Log2(least)
	step := (kernel.Log2(slices.Max(weights))-bottom)/(count-1) + 1e-6
	c := classes{huge.Make[uint8](len(weights)), make([]float32, count)}
	for i := range c.values {
		c.values[i] = kernel.Exp2(bottom + step*float32(i))
	}
	team.For(len(weights), 1<<15, func(_, lo, hi int) {
		for at := lo; at < hi; at++ {
			c.class[at] = uint8(min(max((kernel.Log2(weights[at])-bottom)/step+0.5, 0), count-1))
		}
	})
	return c
}
