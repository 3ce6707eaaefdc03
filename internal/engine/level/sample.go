package level

import (
	"gonum.org/v1/gonum/floats"

	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// A Precision multiplies the size of a sample.
type Precision int

// Rough estimates serve for one sweep of moves, and Fine ones for a decision.
const (
	Rough Precision = 1
	Fine  Precision = 8
)

// A sample is evenly spaced nodes of a finest level.
type sample struct{ nodes, stride int }

// sampleFor has enough nodes to estimate the rates of k communities.
func (l *Level) sampleFor(k int, precision Precision) sample {
	entries := int(precision) * tuning.SampleEntries * max(k, 25)
	return sample{l.Len(), max(1, l.Entries()/entries)}
}

func (s sample) len() int { return parallel.Chunks(s.nodes, s.stride) }

func (s sample) node(i int) int { return min(i*s.stride+s.stride/2, s.nodes-1) }

// priorWeight is that with which a community that the sample barely met is taken to be like the rest.
func (s sample) priorWeight() float64 { return min(20, float64(s.stride-1)) + 1e-9 }

// EstimateInner estimates twice each community's inner weight.
func (l *Level) EstimateInner(team *parallel.Team, p Partition, volume []float64, precision Precision) []float64 {
	s := l.sampleFor(p.K, precision)
	own := make([]float32, s.len())
	team.For(len(own), 1024, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			own[i] = l.OwnWeight(p.Labels, s.node(i))
		}
	})
	inner, sampled := make([]float64, p.K), make([]float64, p.K)
	for i, weight := range own {
		u := s.node(i)
		inner[p.Labels[u]] += float64(weight)
		sampled[p.Labels[u]] += float64(l.Degree[u])
	}
	common := floats.Sum(inner) / (floats.Sum(sampled) + 1e-9)
	for r := range inner {
		inner[r] = volume[r] * (inner[r] + s.priorWeight()*common) / (sampled[r] + s.priorWeight())
	}
	return inner
}

// EstimateTable estimates Table for a few communities, from one node in every stride.
func (l *Level) EstimateTable(team *parallel.Team, p Partition, volume []float64) (weights []float64, stride float64) {
	const grain = 1024
	k, s := p.K, l.sampleFor(p.K, Fine/2+Precision(l.Entries()>>19))
	tables := make([][]float64, parallel.Chunks(s.len(), grain))
	team.For(s.len(), grain, func(_, lo, hi int) {
		table := make([]float64, k*k)
		for i := lo; i < hi; i++ {
			u := s.node(i)
			sums := table[int(p.Labels[u])*k:][:k]
			for j, v := range l.Neighbors(u) {
				sums[p.Labels[v]] += float64(l.Weight(l.Start[u] + int64(j)))
			}
		}
		tables[lo/grain] = table
	})
	weights = make([]float64, k*k)
	for _, table := range tables {
		floats.Add(weights, table)
	}
	for r := range k {
		sums := weights[r*k:][:k]
		sums[r] += s.priorWeight()
		floats.Scale(volume[r]/floats.Sum(sums), sums)
	}
	Symmetrize(weights, k)
	return weights, float64(s.stride)
}

// Symmetrize replaces a k by k matrix by the mean of it and its transpose.
func Symmetrize(weights []float64, k int) {
	for r := range k {
		for s := range r {
			mean := (weights[r*k+s] + weights[s*k+r]) / 2
			weights[r*k+s], weights[s*k+r] = mean, mean
		}
	}
}

// Outline is like Contract, without the edges between the groups, and with their inner weights estimated.
func (l *Level) Outline(team *parallel.Team, p Partition) *Level {
	volume, size := l.Masses(p)
	return l.Groups(l.EstimateInner(team, p, volume, Fine), volume, size)
}

// Groups returns a contracted level with these figures, and no edges.
func (l *Level) Groups(inner, volume, size []float64) *Level {
	groups := newCoarse(l.Totals, len(volume))
	for r := range volume {
		groups.Inner[r], groups.Degree[r], groups.Sizes[r] = float32(inner[r]), float32(volume[r]), int32(size[r])
	}
	return groups
}
