package dataset

import "github.com/eigencut/eigencut/internal/engine/graph"

// EdgeAt returns the edge, or the arc, that entry at of the adjacency stands for. The entry must be one of the row's.
// An edge has two entries, and an arc may have a reverse one: ok is true for exactly one of each.
func (d *Dataset) EdgeAt(row int, at int64) (edge graph.Edge, ok bool) {
	g := d.Graph
	switch {
	case d.Sent != nil && d.Sent[at] > 0:
		return graph.Edge{U: g.Node[row], V: g.Node[g.Adj[at]], Weight: d.Sent[at]}, true
	case d.Sent == nil && int(g.Adj[at]) < row:
		u, v := g.Node[row], g.Node[g.Adj[at]]
		return graph.Edge{U: min(u, v), V: max(u, v), Weight: g.Weight(at)}, true
	}
	return edge, false
}
