package survey

import (
	"math"

	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// MuteHubs returns the level in which the edges of nodes with far more neighbors than the null model can give
// count for next to nothing, or nil if there are none.
func MuteHubs(team *parallel.Team, l *level.Level) *level.Level {
	weights := MutedWeights(&l.Sparse, l.Len(), 2*math.Sqrt(float64(l.Entries())))
	if weights == nil {
		return nil
	}
	return level.New(team, kernel.Sparse{Start: l.Start, Adj: l.Adj, Weights: weights})
}

// MutedWeights returns a matrix's weights with next to none on the edges of hubs, which are its first rows,
// for as long as those have more entries than the cutoff. It returns nil if there are no hubs,
// or nothing beside them among this many rows, as in a star.
func MutedWeights(m *kernel.Sparse, rows int, cutoff float64) []float32 {
	const muted = 1.0 / 4096
	hubs := 0
	for hubs < rows && float64(m.Start[hubs+1]-m.Start[hubs]) > cutoff {
		hubs++
	}
	if hubs == 0 || m.Start[rows]-2*m.Start[hubs] < int64(rows) {
		return nil
	}
	weights := make([]float32, m.Entries())
	for at := range int64(len(weights)) {
		weights[at] = m.Weight(at)
		if int(m.Adj[at]) < hubs || at < m.Start[hubs] {
			weights[at] *= muted
		}
	}
	return weights
}
