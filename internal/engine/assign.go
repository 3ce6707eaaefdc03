package engine

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigencut/eigencut/internal/engine/objective"
)

// A Model is what Assign needs of the fitted block model. Its lists run beside the result's communities.
type Model struct {
	// PerEdge is the log odds that an edge to a member adds for a community, and PerDegree
	// those that any edge takes away, for the edges to it that a member would have had.
	PerEdge, PerDegree []float32
	// TypicalPerDegree stands for all the communities to which a node has no edge.
	TypicalPerDegree float64
	Scale            WeightScale
}

// newModel lists the communities of found in this order.
func newModel(found *labeling, scale WeightScale, communities []Community, order []int32) Model {
	m := Model{PerEdge: make([]float32, len(order)), PerDegree: make([]float32, len(order)), Scale: scale}
	if floats.Sum(found.volume) == 0 {
		return m
	}
	rates, members := objective.FitPlanted(found.inner, found.volume), 0.0
	for i, c := range order {
		m.PerEdge[i] = float32(found.inverseDispersion * math.Log(rates.Inside[c]/rates.Between))
		m.PerDegree[i] = float32(found.inverseDispersion * (rates.Inside[c] - rates.Between) * found.volume[c])
		members += float64(communities[i].Size)
		m.TypicalPerDegree += float64(communities[i].Size) * float64(m.PerDegree[i])
	}
	m.TypicalPerDegree /= members
	return m
}

// A Neighbor is the far end of a new node's edge.
type Neighbor struct {
	Node   int32   // of the result; those past its last are the new nodes that are placed together
	Weight float64 // positive and finite, in the graph's own unit; 0 if none was given
}

// A Placement is a node's community, or -1, and the belief in it.
type Placement struct {
	Community  int32
	Confidence float32
}

// AssignTogether places new nodes that may also have edges to each other. Such an edge counts by where the
// result's nodes alone would place its far end, so that no node hears its own evidence back.
func (r *Result) AssignTogether(ctx context.Context, nodes [][]Neighbor) ([]Placement, error) {
	alone := make([]Placement, len(nodes))
	for i, neighbors := range nodes {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		alone[i].Community, alone[i].Confidence = r.Assign(neighbors)
	}
	together := slices.Clone(alone)
	for i, neighbors := range nodes {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if alone[i].Community >= 0 && slices.ContainsFunc(neighbors, func(n Neighbor) bool { return int(n.Node) >= len(r.Labels) }) {
			together[i].Community, together[i].Confidence = r.likeliest(r.ties(neighbors, alone))
		}
	}
	return together, nil
}

// Assign places a new node by its neighbors in the result. It gets -1 and no confidence if none has a community.
// As in a graph, a repeated neighbor counts once, and its weights add up.
func (r *Result) Assign(neighbors []Neighbor) (community int32, confidence float32) {
	return r.likeliest(r.ties(neighbors, nil))
}

// A tie is an edge to a node that has a community.
type tie struct {
	Neighbor
	Placement
}

// ties are sorted by community, and then by node.
func (r *Result) ties(neighbors []Neighbor, newcomers []Placement) []tie {
	ties := make([]tie, 0, len(neighbors))
	for _, n := range neighbors {
		end := Placement{Community: -1}
		switch newcomer := int(n.Node) - len(r.Labels); {
		case newcomer < 0 && r.Confidence == nil:
			end = Placement{r.Labels[n.Node], 1}
		case newcomer < 0:
			end = Placement{r.Labels[n.Node], r.Confidence[n.Node]}
		case newcomers != nil:
			end = newcomers[newcomer]
		}
		if end.Community >= 0 {
			ties = append(ties, tie{n, end})
		}
	}
	slices.SortStableFunc(ties, func(a, b tie) int { return cmp.Or(cmp.Compare(a.Community, b.Community), cmp.Compare(a.Node, b.Node)) })
	return ties
}

func (r *Result) likeliest(edges []tie) (community int32, confidence float32) {
	if len(edges) == 0 {
		return -1, 0
	}
	type candidate struct {
		index int // in the communities
		score float64
	}
	var candidates []candidate
	degree, weight := 0.0, 0.0
	for i, edge := range edges {
		if weight += edge.Weight; i+1 < len(edges) && edges[i+1].Node == edge.Node {
			continue
		}
		index, _ := slices.BinarySearchFunc(r.Communities, edge.Community, func(c Community, number int32) int { return cmp.Compare(c.Number, number) })
		if len(candidates) == 0 || candidates[len(candidates)-1].index != index {
			candidates = append(candidates, candidate{index: index})
		}
		evidence := r.Model.Scale.Evidence(weight)
		candidates[len(candidates)-1].score += r.support(float64(edge.Confidence), evidence*float64(r.Model.PerEdge[index]))
		degree, weight = degree+evidence, 0
	}

	strangers := len(r.Labels) - r.Summary.Unassigned
	for i := range candidates {
		c := &candidates[i]
		size := r.Communities[c.index].Size
		c.score += math.Log(float64(size)) - degree*float64(r.Model.PerDegree[c.index])
		strangers -= size
	}
	best := slices.MaxFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.score, b.score) })
	total := math.Exp(math.Log(float64(strangers)) - degree*r.Model.TypicalPerDegree - best.score)
	for _, c := range candidates {
		total += math.Exp(c.score - best.score)
	}
	return r.Communities[best.index].Number, float32(1 / total)
}

// support is the log odds that an edge adds for its far end's community, given those that it would add
// if the belief in that end's label were 1.
func (r *Result) support(belief, certain float64) float64 {
	if r.Summary.K < 2 {
		return certain
	}
	elsewhere := (1 - belief) / float64(r.Summary.K-1)
	gain := math.Expm1(min(certain, 50))
	return math.Log1p(gain*belief) - math.Log1p(gain*elsewhere)
}
