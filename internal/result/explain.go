package result

import (
	"cmp"
	"slices"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/table"
)

// An Explanation says why a node is where it is. Weights are in the graph's own unit, and ignore direction.
type Explanation struct {
	Node, Community int32
	Confidence      *float64
	Degree          int
	Weight          float64
	// Ties and Neighbors have the strongest first.
	Ties      []Tie
	Neighbors []Neighbor
	RunnerUp  *int32 // the strongest tie beside the node's own community
}

// A Tie is a node's edges to one community.
type Tie struct {
	Community int32
	Edges     int
	Weight    float64
}

// A Neighbor is the far end of an edge.
type Neighbor struct {
	Node, Community int32
	Weight          float64
}

// Explain takes the graph that was clustered. It lists up to limit ties, and as many neighbors.
func (c *Clustering) Explain(g Graph, id string, limit int) (e Explanation, err error) {
	const neighborBytes, listedBytes = 80, 512
	row, err := g.row(id)
	if err != nil {
		return e, err
	}
	labels, rows := c.partition().Labels, g.Graph.Neighbors(int(row))
	if err := g.Reserve(int64(neighborBytes*len(rows) + listedBytes*min(limit, len(rows)))); err != nil {
		return e, err
	}
	node := g.Graph.Node[row]
	e = Explanation{Node: node, Community: labels[node], Degree: len(rows), Weight: g.Graph.Strength(int(row))}
	if confidence := c.confidence(); confidence != nil {
		e.Confidence = new(table.RoundProbability(confidence[node]))
	}
	places := map[int32]int{}
	e.Neighbors = make([]Neighbor, len(rows))
	for i, other := range rows {
		far := g.Graph.Node[other]
		n := Neighbor{Node: far, Community: labels[far], Weight: g.Graph.Weight(g.Graph.Start[row] + int64(i))}
		e.Neighbors[i] = n
		if _, known := places[n.Community]; !known {
			places[n.Community] = len(e.Ties)
			e.Ties = append(e.Ties, Tie{Community: n.Community})
		}
		tie := &e.Ties[places[n.Community]]
		tie.Edges++
		tie.Weight += n.Weight
	}
	e.rank(c.Result.Summary.Weighting == string(engine.DistanceWeights))
	e.Ties, e.Neighbors = e.Ties[:min(limit, len(e.Ties))], e.Neighbors[:min(limit, len(e.Neighbors))]
	return e, nil
}

// rank orders by weight or, if the weights are distances, ties by their edges and neighbors by nearness.
// Equal neighbors keep the order of their rows, which has the best connected first.
func (e *Explanation) rank(distances bool) {
	slices.SortFunc(e.Ties, func(a, b Tie) int {
		order := cmp.Compare(b.Weight, a.Weight)
		if distances {
			order = cmp.Or(cmp.Compare(b.Edges, a.Edges), -order)
		}
		return cmp.Or(order, cmp.Compare(a.Community, b.Community))
	})
	slices.SortStableFunc(e.Neighbors, func(a, b Neighbor) int {
		if distances {
			return cmp.Compare(a.Weight, b.Weight)
		}
		return cmp.Compare(b.Weight, a.Weight)
	})
	if at := slices.IndexFunc(e.Ties, func(t Tie) bool { return t.Community >= 0 && t.Community != e.Community }); at >= 0 {
		e.RunnerUp = new(e.Ties[at].Community)
	}
}
