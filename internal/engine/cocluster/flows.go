package cocluster

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// flows is the degree-corrected block model with a rate of its own from each group to each (Karrer and Newman 2011).
// In a two-sided graph, edges run from left to right. Figures are in nats.
type flows struct {
	k      int
	weight []float64    // k by k, from the row's group to the column's
	volume [2][]float64 // that each group sends, and that it receives
	size   []float64
	// directions counts the arcs that tell whether a group's nodes send or receive. It may be all 0.
	directions [2][]float64
	evidence   float64 // of a unit of weight
}

func newFlows(k int, evidence float64) *flows {
	list := func() []float64 { return make([]float64, k) }
	return &flows{
		k: k, weight: make([]float64, k*k), size: list(), evidence: evidence,
		volume: [2][]float64{list(), list()}, directions: [2][]float64{list(), list()},
	}
}

// rowLabels numbers the groups of the left side from 0, and those of the right from p.K. Rows without one get 2·p.K.
func (s *searcher) rowLabels(p level.Partition) level.Partition {
	rows := level.Partition{Labels: make([]int32, s.graph.Len()), K: 2*p.K + 1}
	copy(rows.Labels[copy(rows.Labels, p.Labels):], p.Labels)
	for u, label := range rows.Labels {
		if label < 0 {
			rows.Labels[u] = int32(2 * p.K)
		} else if u >= s.graph.Left {
			rows.Labels[u] += int32(p.K)
		}
	}
	return rows
}

// fit sums the weights between p's groups. Nodes with the label -1 are left out.
func (s *searcher) fit(p level.Partition) *flows {
	rows := s.rowLabels(p)
	return s.flowsOf(p, s.graph.Table(s.team, rows))
}

// estimate is like fit, from a sample where the graph is large and the groups are few. Rows are p's rowLabels.
func (s *searcher) estimate(p, rows level.Partition) *flows {
	if p.K > kernel.MaxWidth || s.budget() >= tuning.StartPasses {
		return s.flowsOf(p, s.graph.Table(s.team, rows))
	}
	volume, _ := s.graph.Masses(rows)
	table, _ := s.graph.EstimateTable(s.team, rows, volume)
	return s.flowsOf(p, table)
}

// flowsOf takes the table of the weights between p's rowLabels.
func (s *searcher) flowsOf(p level.Partition, table []float64) *flows {
	f := newFlows(p.K, s.evidence)
	for r := range p.K {
		for to, weight := range table[r*(2*p.K+1)+p.K:][:p.K] {
			f.add(r, to, weight)
		}
	}
	for u, label := range p.Labels {
		if label >= 0 {
			sent, received := s.directions(u)
			f.count(label, sent, received)
		}
	}
	return f
}

// count adds a node to a group.
func (f *flows) count(label int32, sent, received float32) {
	f.size[label]++
	f.directions[0][label] += float64(sent)
	f.directions[1][label] += float64(received)
}

func (f *flows) add(from, to int, weight float64) {
	f.weight[from*f.k+to] += weight
	f.volume[0][from] += weight
	f.volume[1][to] += weight
}

// directions divides a few of node u's arcs as all are divided. The degree correction leaves that out,
// and so cannot tell a pure sender from a pure receiver (Zhu, Yan and Moore 2014).
func (s *searcher) directions(u int) (sent, received float32) {
	if !s.countsDirections {
		return 0, 0
	}
	sent, received = s.graph.Degree[u], s.graph.Degree[s.graph.Left+u]
	share := tuning.DirectionEdges / max(sent+received, tuning.DirectionEdges)
	return share * sent, share * received
}

// joined returns the flows between the groups that p makes of f's.
func (f *flows) joined(p level.Partition) *flows {
	out := newFlows(p.K, f.evidence)
	for r, label := range p.Labels {
		for to, weight := range f.weight[r*f.k:][:f.k] {
			out.add(int(label), int(p.Labels[to]), weight)
		}
		out.size[label] += f.size[r]
		out.directions[0][label] += f.directions[0][r]
		out.directions[1][label] += f.directions[1][r]
	}
	return out
}

func xLogX(x float64) float64 {
	if x <= 0 {
		return 0
	}
	return x * math.Log(x)
}

// entropy is what it takes to write down which of these counts each unit belongs to.
func entropy(counts ...float64) float64 {
	nats := xLogX(floats.Sum(counts))
	for _, count := range counts {
		nats -= xLogX(count)
	}
	return nats
}

func pairEntropy(a, b float64) float64 {
	if a <= 0 || b <= 0 {
		return 0
	}
	return xLogX(a+b) - xLogX(a) - xLogX(b)
}

// logLikelihood is what the groups add to the null model: the mutual information between the two ends of an edge.
func (f *flows) logLikelihood() float64 {
	nats := f.evidence * (entropy(f.volume[0]...) + entropy(f.volume[1]...) - entropy(f.weight...))
	nats += pairEntropy(floats.Sum(f.directions[0]), floats.Sum(f.directions[1]))
	for r := range f.k {
		nats -= pairEntropy(f.directions[0][r], f.directions[1][r])
	}
	return nats
}

// rateCost is what the rates of k groups take to write down, as a way to deal the edges among k² cells (Peixoto 2013).
func rateCost(edges float64, k int) float64 { return pairEntropy(edges, float64(k*k-1)) }

// edges is the number of independent edges that the weights stand for.
func (f *flows) edges() float64 { return f.evidence * floats.Sum(f.volume[0]) }

// saving is how much shorter the groups make the graph's description.
func (f *flows) saving() float64 {
	return f.logLikelihood() - entropy(f.size...) - rateCost(f.edges(), f.k)
}

// yield is what the labels tell of the edges, for each nat that they take to write down.
func (f *flows) yield() float64 { return f.logLikelihood() / (entropy(f.size...) + 1e-9) }

// loss is the log likelihood that merging two groups gives up. Cells holds xLogX of each weight.
func (f *flows) loss(r, s int, cells []float64) float64 {
	at := func(from, to int) float64 { return f.weight[from*f.k+to] }
	pooled := func(i, j int) float64 {
		if f.weight[i] == 0 || f.weight[j] == 0 {
			return 0
		}
		return xLogX(f.weight[i]+f.weight[j]) - cells[i] - cells[j]
	}
	nats := pairEntropy(f.volume[0][r], f.volume[0][s]) + pairEntropy(f.volume[1][r], f.volume[1][s])
	nats -= entropy(at(r, r), at(r, s), at(s, r), at(s, s))
	for other := range f.k {
		if other != r && other != s {
			nats -= pooled(r*f.k+other, s*f.k+other) + pooled(other*f.k+r, other*f.k+s)
		}
	}
	return f.evidence*nats + f.directionLoss(r, s)
}

// directionLoss is the part of loss that lies in who sends and who receives.
func (f *flows) directionLoss(r, s int) float64 {
	sent, received := f.directions[0], f.directions[1]
	apart := pairEntropy(sent[r], received[r]) + pairEntropy(sent[s], received[s])
	return pairEntropy(sent[r]+sent[s], received[r]+received[s]) - apart
}

// bySaving gains what a merger adds to the saving, where the labels' cost counts price times.
func (f *flows) bySaving(price float64) objective.Criterion {
	return func(_ *level.Level, joined level.Partition) objective.Gain {
		now := f.joined(joined)
		freed := rateCost(now.edges(), now.k) - rateCost(now.edges(), now.k-1)
		cells := make([]float64, len(now.weight))
		for i, weight := range now.weight {
			cells[i] = xLogX(weight)
		}
		fragment := tuning.FragmentShare * floats.Sum(now.size) / float64(now.k)
		return func(r, s int, _ float64) float64 {
			gain := price*pairEntropy(now.size[r], now.size[s]) + freed - now.loss(r, s, cells)
			// A few hubs or strays always differ from the rest. They join the group that they differ least from.
			if gain <= 0 && min(now.size[r], now.size[s]) < fragment {
				return 1 / (1 - gain)
			}
			return gain
		}
	}
}

// merge joins p's groups while that shortens the description at this price of the labels, and more than least are left.
// With force it goes on to least in any case.
func (s *searcher) merge(p *level.Partition, f *flows, price float64, least int, force bool) {
	// Any two groups may merge, whether or not they share an edge.
	volume := make([]float64, f.k)
	floats.AddConst(float64(f.k), floats.AddTo(volume, f.volume[0], f.volume[1]))
	groups := s.graph.Groups(make([]float64, f.k), volume, f.size)
	for r := range f.k {
		for other := range int32(f.k) {
			if int(other) != r {
				groups.Adj, groups.Weights = append(groups.Adj, other), append(groups.Weights, 1)
			}
		}
		groups.Start[r+1] = int64(len(groups.Adj))
	}
	merger := improve.Merger{Team: s.team, By: f.bySaving(price)}
	if force {
		merger.To(groups, p, least)
	} else {
		merger.WhileGaining(groups, p, least)
	}
}
