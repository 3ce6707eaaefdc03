package result

import (
	"context"
	"fmt"
	"slices"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/around"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/table"
)

// A Graph is a dataset that is ready for questions about single nodes.
type Graph struct {
	*dataset.Dataset
	RowOf []int32 // by node, as RowsOf gives it
	// Reserve is called before memory is taken. Its error ends the question.
	Reserve func(bytes int64) error
}

// RowsOf returns each node's row.
func RowsOf(g *graph.Graph) []int32 {
	rows := make([]int32, g.Len())
	for row, node := range g.Node {
		rows[node] = int32(row)
	}
	return rows
}

// An UnknownNodeError reports an id that the graph does not have.
type UnknownNodeError struct{ ID string }

func (e *UnknownNodeError) Error() string {
	return fmt.Sprintf("the graph has no node %.80q: give its id as the labels show it", e.ID)
}

func (g Graph) row(id string) (int32, error) {
	node, known := g.Names.Lookup(id)
	if !known {
		return 0, &UnknownNodeError{id}
	}
	return g.RowOf[node], nil
}

// The default and the greatest size of a community around some nodes.
const (
	DefaultAroundSize = 100
	MaxAroundSize     = 10_000
)

// A Surrounding is the community around some nodes.
type Surrounding struct {
	around.Community
	Nodes []int32
}

// Around finds the community of least conductance that holds the nodes. A nil maxSize takes the default.
func (g Graph) Around(ctx context.Context, ids []string, maxSize *int) (found Surrounding, err error) {
	q := around.Question{Graph: g.Graph, Volume: 2 * g.Info.TotalWeight, MaxSize: max(DefaultAroundSize, len(ids))}
	if maxSize != nil {
		q.MaxSize = *maxSize
	}
	if q.MaxSize > MaxAroundSize || len(ids) > MaxAroundSize {
		return found, invalid("a community around nodes can have up to %d: for larger ones, run a job", MaxAroundSize)
	}
	for _, id := range ids {
		row, err := g.row(id)
		if err != nil {
			return found, err
		}
		if !slices.Contains(q.Seeds, row) {
			q.Seeds = append(q.Seeds, row)
		}
	}
	if len(q.Seeds) == 0 || len(q.Seeds) > q.MaxSize {
		return found, invalid("give node once for each node to start from: at least one, and at most max_size (%d)", q.MaxSize)
	}
	if err := g.Reserve(q.Bytes()); err != nil {
		return found, err
	}
	found.Community, err = around.Find(ctx, q)
	for _, row := range found.Rows {
		found.Nodes = append(found.Nodes, g.Graph.Node[row])
	}
	return found, err
}

// An EdgeFilter picks edges with both ends in one community.
type EdgeFilter struct {
	Community int32
	// MaxNodes keeps to the first members that a breadth-first search reaches, unless it is 0.
	// The search starts from the ids, or else from the most central members.
	MaxNodes int
	From     []string
	Sample   int
}

// CommunityEdges is the table of a community's edges. The clustering may be of another graph with the same ids.
func (g Graph) CommunityEdges(c *Clustering, filter EdgeFilter) (table.Table, error) {
	index, err := c.index()
	if err != nil {
		return nil, err
	}
	members := index.members(filter.Community)
	if err := g.Reserve(2*int64(g.Graph.Len()) + 16*int64(len(members))); err != nil {
		return nil, err
	}
	rows, inside := g.rowsFor(c, members), make([]bool, g.Graph.Len())
	for _, row := range rows {
		inside[row] = true
	}
	if filter.MaxNodes > 0 && len(rows) > 0 {
		starts, err := g.starts(c, filter, inside)
		if err != nil {
			return nil, err
		}
		rows, inside = g.nearest(starts, rows, inside, filter.MaxNodes)
	}
	eachEdge := func(use func(graph.Edge)) {
		for _, row := range rows {
			for at := g.Graph.Start[row]; at < g.Graph.Start[row+1]; at++ {
				if edge, ok := g.EdgeAt(int(row), at); ok && inside[g.Graph.Adj[at]] {
					use(edge)
				}
			}
		}
	}
	count := 0
	eachEdge(func(graph.Edge) { count++ })
	const edgeBytes = 16
	if err := g.Reserve(edgeBytes * int64(count+min(count, filter.Sample))); err != nil {
		return nil, err
	}
	edges := make([]graph.Edge, 0, count)
	eachEdge(func(edge graph.Edge) { edges = append(edges, edge) })
	if filter.Sample > 0 {
		return edgeTable(g.Dataset, table.List(edges).Sample(filter.Sample)), nil
	}
	return edgeTable(g.Dataset, table.List(edges)), nil
}

// rowsFor returns the rows of those of a clustering's nodes that the graph has.
func (g Graph) rowsFor(c *Clustering, nodes []int32) []int32 {
	rows := make([]int32, 0, len(nodes))
	for _, node := range nodes {
		if own, known := g.Names.Find(c.Names, node); known {
			rows = append(rows, g.RowOf[own])
		}
	}
	return rows
}

func (g Graph) starts(c *Clustering, filter EdgeFilter, inside []bool) (rows []int32, err error) {
	for _, id := range filter.From {
		row, err := g.row(id)
		if err != nil {
			return nil, err
		}
		if !inside[row] {
			return nil, &engine.UnfitError{Detail: fmt.Sprintf("the node %.80q is not in community %d: give one of its members, or leave node out", id, filter.Community)}
		}
		rows = append(rows, row)
	}
	communities := c.partition().Communities
	at := slices.IndexFunc(communities, func(each engine.Community) bool { return each.Number == filter.Community })
	if rows == nil && at >= 0 {
		rows = g.rowsFor(c, communities[at].Central[:1])
	}
	return rows, nil
}

// nearest searches breadth first among the members. Where it runs out, it goes on from a member that it has not reached.
func (g Graph) nearest(starts, members []int32, isMember []bool, count int) (rows []int32, reached []bool) {
	reached = make([]bool, len(isMember))
	add := func(candidates []int32) {
		for _, row := range candidates {
			if len(rows) < count && isMember[row] && !reached[row] {
				reached[row] = true
				rows = append(rows, row)
			}
		}
	}
	add(starts)
	for next := 0; len(rows) < count && len(members) > 0; {
		if next < len(rows) {
			add(g.Graph.Neighbors(int(rows[next])))
			next++
		} else {
			add(members[:1])
			members = members[1:]
		}
	}
	return rows, reached
}
