package level

import (
	"math"

	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// Totals are the sums over a finest level that its null model needs: a random graph with the same degrees.
type Totals struct {
	Nodes, Entries int     // an edge is two entries
	Volume         float64 // Σ dᵤ
	DegreeSquares  float64 // Σ dᵤ²
	WeightSquares  float64 // Σ w² over the entries
	// InverseDispersion multiplies every log likelihood, as in Wedderburn's quasi-likelihood. It passes 1 where
	// the graph is so dense that its weights vary less about dᵤ·dᵥ/Volume than Poisson counts would.
	InverseDispersion float64
}

// sum fills in the degrees, and returns their totals.
func (l *Level) sum(team *parallel.Team) *Totals {
	cuts := l.Cut(4 * chunkEntries)
	parts := make([]Totals, len(cuts)-1)
	team.For(len(parts), 1, func(_, i, _ int) {
		var part Totals
		for u := cuts[i]; u < cuts[i+1]; u++ {
			degree := float64(l.Start[u+1] - l.Start[u])
			squares := degree
			if l.Weights != nil {
				degree, squares = 0, 0
				for _, w := range l.Weights[l.Start[u]:l.Start[u+1]] {
					degree += float64(w)
					squares += float64(w) * float64(w)
				}
			}
			l.Degree[u] = float32(degree)
			part.Volume += degree
			part.DegreeSquares += degree * degree
			part.WeightSquares += squares
		}
		parts[i] = part
	})
	t := &Totals{Nodes: l.Len(), Entries: l.Entries()}
	for _, part := range parts {
		t.Volume += part.Volume
		t.DegreeSquares += part.DegreeSquares
		t.WeightSquares += part.WeightSquares
	}
	t.InverseDispersion = l.inverseDispersion(team, t)
	return t
}

// inverseDispersion is Σ w² over Σ (w − dᵤ·dᵥ/Volume)², where both sums are over all pairs.
func (l *Level) inverseDispersion(team *parallel.Team, t *Totals) float64 {
	// Below this ratio the result is within a few hundredths of 1, and not worth a pass over the edges.
	const negligible = 0.02
	expectedSquares := t.DegreeSquares * t.DegreeSquares / (t.Volume * t.Volume)
	if t.Entries == 0 || expectedSquares < negligible*t.WeightSquares {
		return 1
	}
	residual := t.WeightSquares + expectedSquares
	for u, sum := range l.Times(team, l.Degree) {
		residual -= 2 * float64(sum) * float64(l.Degree[u]) / t.Volume
	}
	return max(1, t.WeightSquares/max(residual, t.WeightSquares/tuning.MostInverseDispersion))
}

// Cutoff is the degree past which the null model expects more edges between hubs than a simple graph has room for.
func (l *Level) Cutoff() float32 {
	return float32(math.Sqrt(l.Totals.Volume * l.Totals.InverseDispersion))
}

// Branching is the mean excess degree of a finest level: how many edges lead on from the end of one.
func (l *Level) Branching() float64 {
	cutoff, onward := l.Cutoff(), l.Totals.DegreeSquares-l.Totals.WeightSquares
	for _, d := range l.Degree {
		if d > cutoff {
			onward -= float64(d) * float64(d-cutoff)
		}
	}
	return l.Totals.InverseDispersion * onward / l.Totals.Volume
}
