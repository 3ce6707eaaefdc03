package survey

import (
	"math/rand/v2"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// Clustering is the mean local clustering coefficient (Watts and Strogatz 1998): the chance that two neighbors of
// a node are neighbors.
type Clustering struct {
	Observed, Expected float64 // the latter in a random graph with the same degrees
	wedges             int
}

// SampleWedges estimates the clustering of a finest level, without its weights (Seshadhri, Pinar and Kolda 2013).
func SampleWedges(l *level.Level) Clustering {
	draws := min(tuning.Wedges, l.Entries()/2)
	var c Clustering
	rng := rand.New(rand.NewPCG(0, 0))
	for i := range draws {
		neighbors := l.Neighbors(i * l.Len() / draws)
		if len(neighbors) < 2 {
			continue
		}
		first := rng.IntN(len(neighbors))
		second := (first + 1 + rng.IntN(len(neighbors)-1)) % len(neighbors)
		// The later node has the shorter row.
		v, w := min(neighbors[first], neighbors[second]), max(neighbors[first], neighbors[second])
		if _, closed := slices.BinarySearch(l.Neighbors(int(w)), v); closed {
			c.Observed++
		}
		c.Expected += min(1, float64(len(l.Neighbors(int(v))))*float64(len(l.Neighbors(int(w))))/float64(l.Entries()))
		c.wedges++
	}
	c.Observed /= float64(max(c.wedges, 1))
	c.Expected /= float64(max(c.wedges, 1))
	return c
}

// HasExcess reports whether there are far more triangles than noise or a few planted communities would make.
func (c Clustering) HasExcess() bool {
	// A few closed wedges can be chance.
	const fewWedges = 5
	return c.Observed > tuning.TriangleExcess*c.Expected+fewWedges/float64(max(c.wedges, 1))
}
