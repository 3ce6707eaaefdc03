package engine

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/eigencut/eigencut/internal/engine/cocluster"
	"github.com/eigencut/eigencut/internal/engine/detect"
	"github.com/eigencut/eigencut/internal/engine/eigen"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// search finds the communities of the component whose rows begin at first, under the null model for its kind.
func (r *run) search(team *parallel.Team, l *level.Level, first int, want detect.Request) detect.Answer {
	if r.opts.Sides == nil {
		return detect.Run(team, l, want)
	}
	return cocluster.TwoSided(team, l, r.sidesOf(first, l.Len()), want)
}

// sidesOf says which of some rows are on the right side.
func (r *run) sidesOf(first, rows int) []bool {
	isRight := make([]bool, rows)
	for u, node := range r.g.Node[first:][:rows] {
		isRight[u] = r.opts.Sides.Right[node]
	}
	return isRight
}

// usesSides reports whether the method has a null model for two sides, and the graph needs it.
func (o Options) usesSides() bool {
	return o.Sides != nil && o.Arcs == nil && o.Method == Regularized && o.searches()
}

func (r *run) noteSides() {
	if r.opts.Sides != nil && r.opts.Arcs == nil && !r.opts.usesSides() {
		r.note("The graph has two sides, but these options treat it as any other graph. " +
			"For the null model of two sides, leave out method, matrix, tau and refine.")
	}
}

// arcs returns the nodes that have edges as a directed graph. Weigh, unless nil, turns a weight into an arc's.
func (r *run) arcs(weigh func(float64) float32) level.TwoSided {
	edges := &kernel.Sparse{Start: r.g.Start[:r.g.Connected()+1], Adj: r.g.Adj}
	return level.OfArcs(r.team, edges, r.opts.Arcs.Sent, weigh)
}

// singularOperator returns the matrix whose largest eigenvalues are the singular values of a two-sided or directed
// graph's, its operator, and how many such values there are. Edges has the weights in this unit.
func (r *run) singularOperator(edges *kernel.Sparse, unit float64) (matrix *kernel.Sparse, op *eigen.Scaled, rank int) {
	if r.opts.Arcs != nil {
		var weigh func(float64) float32
		if edges.Weights != nil {
			weigh = func(weight float64) float32 { return float32(max(weight/unit, 1e-15)) }
		}
		arcs := r.arcs(weigh)
		return &arcs.Sparse, eigen.NewScaled(&arcs.Sparse, cocluster.Metric(arcs)), arcs.Left
	}
	sides, place := level.New(r.team, *edges).BySide(r.team, r.sidesOf(0, edges.Len()))
	metric := make([]float32, len(place))
	for u, bySide := 0, cocluster.Metric(sides); u < len(place); u++ {
		metric[u] = bySide[place[u]]
	}
	return edges, eigen.NewScaled(edges, metric), min(sides.Left, sides.Len()-sides.Left)
}

// directed takes the graph whole, since a group need not be connected.
func (r *run) directed() *labeling {
	var weigh func(float64) float32
	if scale := r.weights.scale; scale.Knee > 0 {
		weigh = func(weight float64) float32 { return float32(scale.Evidence(weight)) }
	}
	edges, want := r.level(r.team, 0, r.g.Connected()), r.request(0)
	r.recall([]int32{0, int32(edges.Len())})
	if r.previous != nil {
		want.Previous, want.Unchanged = r.previous[:edges.Len()], r.unchanged
	}
	if r.opts.K != nil {
		want.K = *r.opts.K
	}
	answer, saving := cocluster.Directed(r.team, r.arcs(weigh), edges, want)

	s := r.summary
	s.Tau, s.Starts, s.Faint = r.volume()/2/float64(edges.Len()), answer.Starts, answer.Regime == detect.Faint
	if r.opts.K == nil {
		s.Choice = &Choice{Rule: string(answer.Rule), Signals: append([]float64{}, answer.Signals...), SavedNats: saving}
	}
	r.noteFit(answer.Converged, answer.Unsupported)
	const likeRandom = "no more structure than a random graph with the same degrees in and out"
	switch {
	case answer.Regime == detect.Noise && answer.K == 1:
		r.note("The graph is one community: it shows " + likeRandom + ". Give k to divide it anyway.")
	case answer.Regime == detect.Noise:
		r.note("The graph shows " + likeRandom + ", so its communities may be noise.")
	case s.Faint:
		r.note("The communities are faint: the spectrum shows them, but many labels are in doubt. Read the confidence beside each label.")
	}
	found := r.newLabeling()
	found.add(0, newPart(r.team, edges, answer))
	return found
}

// flows sums the arcs between the result's first communities.
func (r *run) flows(result *Result) [][]float64 {
	k := min(len(result.Communities), MaxFlows)
	places := make(map[int32]uint8, k)
	for i, c := range result.Communities[:k] {
		places[c.Number] = uint8(i)
	}
	// The communities that are not listed share one more row and column.
	g, labels := r.g, make([]uint8, r.g.Connected())
	r.team.For(len(labels), 1<<14, func(_, lo, hi int) {
		for u := lo; u < hi; u++ {
			place, isListed := places[result.Labels[g.Node[u]]]
			if !isListed {
				place = uint8(k)
			}
			labels[u] = place
		}
	})
	cuts := (&kernel.Sparse{Start: g.Start[:len(labels)+1]}).Cut(1 << 18)
	tables := make([][]float64, len(cuts)-1)
	r.team.For(len(tables), 1, func(_, i, _ int) {
		tables[i] = make([]float64, (k+1)*(k+1))
		for u := cuts[i]; u < cuts[i+1]; u++ {
			sums, sent := tables[i][int(labels[u])*(k+1):], r.opts.Arcs.Sent[g.Start[u]:]
			for j, v := range g.Neighbors(u) {
				sums[labels[v]] += sent[j]
			}
		}
	})
	for _, table := range tables[1:] {
		floats.Add(tables[0], table)
	}
	flows := make([][]float64, k)
	for from := range flows {
		flows[from] = tables[0][from*(k+1):][:k:k]
	}
	if k < len(result.Communities) {
		r.note(fmt.Sprintf("The flows are those between the first %d communities.", k))
	}
	return flows
}
