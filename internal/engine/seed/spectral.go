// Package seed makes the partitions that the engine starts from. Each file holds one kind of start.
package seed

import (
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/kmeans"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/survey"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// A Seeder makes starts on one connected finest level.
type Seeder struct {
	Team  *parallel.Team
	Level *level.Level
	Seed  uint64
}

// ThoroughTries is how often k-means runs where a community may be very small. Its sample is then larger too.
const ThoroughTries = 10

// KMeans makes exactly k groups by the direction of the nodes' points, each coordinate stretched unless that is nil.
// It keeps the best of some tries. A single try is a rough one, for groups that will be merged.
func (s Seeder) KMeans(points kernel.View, stretch []float32, k, tries int) level.Partition {
	want := kmeans.Request{
		K: k, Stretch: stretch, Mass: s.Level.Start, Tries: tries, Seed: s.Seed + uint64(points.Columns),
		Sample: tuning.KMeansSample * max(k, 6), Rounds: 20,
	}
	switch {
	case tries == 1:
		want.Sample, want.Rounds = max(want.Sample/6, 6*tuning.KMeansSample), 2
	case tries >= ThoroughTries:
		want.Sample = max(want.Sample, 60*tuning.KMeansSample)
	}
	p := level.Partition{Labels: kmeans.Cluster(s.Team, points, want), K: k}
	improve.DivideTo(s.Team, s.Level, &p, k)
	return p
}

// Leading groups the nodes by the survey's first k-1 vectors.
func (s Seeder) Leading(spectrum *survey.Spectrum, k int) level.Partition {
	points := spectrum.Smoothed(min(k-1, len(spectrum.Values)))
	if isLocalized(points, k) {
		// Vectors localize on hubs too, but a hub with its neighbors is no denser than a tree.
		if p := s.byDistance(points, k); s.smallestPays(p) {
			return p
		}
	}
	return s.KMeans(points, nil, k, 2+k/4)
}

// isLocalized reports whether some vector lies on far fewer nodes than one of k equal communities has,
// by its inverse participation ratio Σx⁴/(Σx²)².
func isLocalized(points kernel.View, k int) bool {
	// A dense spot is among the first nodes, which have the highest degrees. Of the others a sample is enough.
	const first, sample = 256, 2000
	stride := max(1, points.Rows/sample)
	for c := range points.Columns {
		var squares, fourths float64
		for u, step := 0, 1; u < points.Rows; u += step {
			if u >= first {
				step = stride
			}
			x := float64(points.Data[u*points.RowStride+c])
			squares += float64(step) * x * x
			fourths += float64(step) * x * x * x * x
		}
		if float64(points.Rows)*fourths > float64(4*k+8)*squares*squares {
			return true
		}
	}
	return false
}

// byDistance groups points by distance. Outside a very small community the vectors are near 0, and their
// direction is noise. Beside a large constant, directions differ as the points themselves do.
func (s Seeder) byDistance(points kernel.View, k int) level.Partition {
	const lift = 8 // times a typical coordinate
	lifted := kernel.View{Data: make([]float32, points.Rows*k), Rows: points.Rows, Columns: k, RowStride: k, ColumnStride: 1}
	constant := float32(lift / math.Sqrt(s.Level.Totals.Volume/math.Sqrt(max(s.Level.Branching(), 1))))
	for u := range points.Rows {
		copy(lifted.Data[u*k:][:k-1], points.Data[u*points.RowStride:][:points.Columns])
		lifted.Data[u*k+k-1] = constant
	}
	return s.KMeans(lifted, nil, k, ThoroughTries)
}

// smallestPays reports whether setting p's smallest group apart shortens the description.
func (s Seeder) smallestPays(p level.Partition) bool {
	sizes := p.Sizes()
	apart := level.Partition{Labels: make([]int32, p.K), K: 2}
	apart.Labels[slices.Index(sizes, slices.Min(sizes))] = 1
	p = p.Clone()
	p.Project(apart)
	return objective.Saving(s.Level.Contract(s.Team, p)) > 0
}

// Oversegment makes more groups than there are communities from the survey's vectors, of which even a few
// tell them apart. Each community then gets at least one group, to be merged with its others.
func (s Seeder) Oversegment(spectrum *survey.Spectrum, groups int) level.Partition {
	groups = max(2, min(groups, kernel.MaxScores, s.Level.Len()/4))
	p := s.KMeans(spectrum.Smoothed(min(spectrum.Signals+1, len(spectrum.Values))), nil, groups, 1)
	improve.NewMover(s.Team, s.Level, p).Settle(1, 0)
	p.Compact()
	return p
}
