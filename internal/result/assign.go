package result

import (
	"context"
	"math"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/table"
)

// A NewNode is one to be placed by its edges to nodes of a result, and to other new nodes.
type NewNode struct {
	Node      string
	Neighbors []string
	Weights   []float64 // nil, or one a neighbor
}

// A Placement is where a new node belongs.
type Placement struct {
	Node       string
	Community  int32
	Confidence float32
}

// Placements is the table of new nodes' communities.
func Placements(placed []Placement) table.Table {
	return table.New(table.List(placed),
		table.IDs("node", func(p Placement) table.ID { return table.ID{Number: -1, Text: []byte(p.Node)} }),
		table.Ints("community", func(p Placement) int64 { return int64(p.Community) }),
		table.Probabilities("confidence", func(p Placement) float32 { return p.Confidence }),
	)
}

// Assign places new nodes under the fitted model, and changes nothing. A neighbor that is neither in the result
// nor among the new nodes is ignored. As in a graph, a zero weight is no edge.
func (c *Clustering) Assign(ctx context.Context, nodes []NewNode) ([]Placement, error) {
	if c.Result.Summary.Flows != nil {
		return nil, &engine.UnfitError{Detail: "this result is of a directed graph, and a new node's neighbors have no direction: " +
			"add its arcs to the graph, and cluster that with this job as previous"}
	}
	newcomers := make(map[string]int32, len(nodes))
	for i, n := range nodes {
		if err := n.check(i); err != nil {
			return nil, err
		}
		newcomers[n.Node] = int32(len(c.Result.Labels) + i)
	}
	neighbors := make([][]engine.Neighbor, len(nodes))
	for i, n := range nodes {
		neighbors[i] = c.neighborsOf(n, newcomers)
	}
	return c.place(ctx, neighbors, func(i int) string { return nodes[i].Node })
}

// place finds the communities of new nodes, each given by its edges.
func (c *Clustering) place(ctx context.Context, neighbors [][]engine.Neighbor, name func(i int) string) ([]Placement, error) {
	placed, err := c.Result.AssignTogether(ctx, neighbors)
	if err != nil {
		return nil, err
	}
	placements := make([]Placement, len(placed))
	for i, p := range placed {
		placements[i] = Placement{Node: name(i), Community: p.Community, Confidence: float32(table.RoundProbability(p.Confidence))}
	}
	return placements, nil
}

func (n NewNode) check(position int) error {
	if n.Weights != nil && len(n.Weights) != len(n.Neighbors) {
		return invalid("nodes[%d] has %d neighbors and %d weights: give one weight a neighbor, or none", position, len(n.Neighbors), len(n.Weights))
	}
	for at, weight := range n.Weights {
		if !(weight >= 0) || math.IsInf(weight, 0) {
			return invalid("nodes[%d].weights[%d] is %g: a weight must be finite, and 0 or more", position, at, weight)
		}
	}
	return nil
}

// neighborsOf gives an edge without a weight the weight 0, which the engine reads as a usual one.
func (c *Clustering) neighborsOf(n NewNode, newcomers map[string]int32) []engine.Neighbor {
	neighbors := make([]engine.Neighbor, 0, len(n.Neighbors))
	for at, id := range n.Neighbors {
		weight := 0.0
		if n.Weights != nil {
			weight = n.Weights[at]
		}
		node, known := c.Names.Lookup(id)
		if !known || c.Result.Labels[node] < 0 {
			node, known = newcomers[id]
		}
		isEdge := id != n.Node && (n.Weights == nil || weight > 0)
		if known && isEdge {
			neighbors = append(neighbors, engine.Neighbor{Node: node, Weight: weight})
		}
	}
	return neighbors
}
