// Package objective holds what the engine maximises, and the tests that it applies to groups.
// Each formula stands once, with its source.
package objective

import "github.com/eigencut/eigencut/internal/engine/level"

// Potts is the family Σᵣ (innerᵣ − Penalty·massᵣ²), where inner is twice the weight inside community r
// (Reichardt and Bornholdt 2006).
type Potts struct {
	Penalty float64
	BySize  bool // a node's mass is its number of finest nodes, and not its degree
}

// Modularity is Newman and Girvan's, times the volume, at a resolution that is 1 for theirs.
func Modularity(resolution, volume float64) Potts { return Potts{Penalty: resolution / volume} }

// CPM is the constant Potts model (Traag, Van Dooren and Nesterov 2011). Communities are denser than this.
func CPM(density float64) Potts { return Potts{Penalty: density, BySize: true} }

// Mass is node u's.
func (o Potts) Mass(l *level.Level, u int) float64 {
	if o.BySize {
		return float64(l.Size(u))
	}
	return float64(l.Degree[u])
}

// TotalMass is that of all nodes.
func (o Potts) TotalMass(l *level.Level) float64 {
	if o.BySize {
		return float64(l.Totals.Nodes)
	}
	return l.Totals.Volume
}

// Quality is the objective of a contracted level's groups, as a share of the volume.
func (o Potts) Quality(groups *level.Level) float64 {
	quality := 0.0
	for r, inner := range groups.Inner {
		mass := o.Mass(groups, r)
		quality += float64(inner) - o.Penalty*mass*mass
	}
	return quality / groups.Totals.Volume
}

// NormalizedCut is Σᵣ cutᵣ/volumeᵣ (Shi and Malik 2000).
func NormalizedCut(groups *level.Level) (sum float64) {
	for r, volume := range groups.Degree {
		for _, weight := range groups.Weights[groups.Start[r]:groups.Start[r+1]] {
			sum += float64(weight / volume)
		}
	}
	return sum
}

// PlainModularity is that of the groups at the resolution 1.
func PlainModularity(groups *level.Level) float64 {
	return Modularity(1, groups.Totals.Volume).Quality(groups)
}
