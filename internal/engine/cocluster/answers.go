package cocluster

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/survey"
)

// sampledNodes are enough for a correlation.
const sampledNodes = 1 << 12

// stemsFromAnswers reports whether a directed graph's only signal is that of noise in which some arcs are answered.
//
// If u sends to v at the rate aᵤbᵥ and a share ρ of those arcs is answered, the expected matrix abᵀ + ρbaᵀ has rank two.
// Its second singular vector follows each node's balance, (out − in)/(out + in), and no group lies behind it.
func (s *searcher) stemsFromAnswers(spectrum survey.Singular) bool {
	if len(spectrum.Signals) != 1 || s.reciprocity == 0 || s.hasRoles {
		return false
	}
	const clearCorrelation = 0.5
	t := s.graph
	var balance, coordinate, sent []float64
	for u := 0; u < t.Left; u += 1 + t.Left/sampledNodes {
		if out, in := float64(t.Degree[u]), float64(t.Degree[t.Left+u]); out > 0 {
			balance, sent = append(balance, (out-in)/(out+in)), append(sent, out)
			coordinate = append(coordinate, float64(spectrum.Vectors.Data[u*spectrum.Vectors.RowStride]))
		}
	}
	followsBalance := math.Abs(stat.Correlation(balance, coordinate, sent)) > clearCorrelation
	return followsBalance && s.answersExplainRoles()
}

// hasRoles reports whether nodes that send more unanswered arcs receive fewer, by three standard errors.
// That sets two kinds of node, such as customers and shops, apart from nodes whose two degrees are unrelated.
func hasRoles(arcs level.TwoSided, edges *level.Level) bool {
	var sent, received []float64
	for u := 0; u < arcs.Left; u += 1 + arcs.Left/sampledNodes {
		neighbors := len(edges.Neighbors(u))
		sent = append(sent, math.Log1p(float64(neighbors-len(arcs.Neighbors(arcs.Left+u)))))
		received = append(received, math.Log1p(float64(neighbors-len(arcs.Neighbors(u)))))
	}
	return stat.Correlation(sent, received, nil) < -3/math.Sqrt(float64(len(sent)))
}

// roleOf is 1 for a node that receives more than it sends, and otherwise 0.
func (s *searcher) roleOf(u int) int32 {
	if s.graph.Degree[u] < s.graph.Degree[s.graph.Left+u] {
		return 1
	}
	return 0
}

// answersExplainRoles reports whether the weight among the senders is that which abᵀ + ρbaᵀ expects,
// to within half the way to what the plain null model does.
func (s *searcher) answersExplainRoles() bool {
	roles := level.Partition{Labels: make([]int32, s.graph.Nodes()), K: 2}
	for u := range roles.Labels {
		roles.Labels[u] = s.roleOf(u)
	}
	f := s.estimate(roles, s.rowLabels(roles))
	out, in, total := f.volume[0][0], f.volume[1][0], f.volume[0][0]+f.volume[0][1]
	rho := s.reciprocity / (2 - s.reciprocity)
	plain := out * in / total
	answered := (out - rho*in) * (in - rho*out) / ((1 - rho) * (1 - rho) * total)
	return math.Abs(f.weight[0]-answered) < (plain-answered)/2
}
