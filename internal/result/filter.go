package result

import (
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/table"
)

// A Filter picks the nodes that meet all its conditions. A nil or zero field sets none.
type Filter struct {
	Nodes         []string
	Community     *int32
	MinConfidence *float64
	Search        string // part of the id or the display name, in any case
	Moved         bool   // it has another community than in the previous clustering
	// Sample keeps this many of the nodes that meet the other conditions, drawn uniformly.
	Sample int
}

// IsZero reports whether the filter sets no condition.
func (f Filter) IsZero() bool {
	return f.Nodes == nil && f.Community == nil && f.MinConfidence == nil && f.Search == "" && !f.Moved && f.Sample == 0
}

// Select returns the nodes that pass the filter, in the order of the filter's nodes or else in the result's own.
// missing lists the filter's nodes that the graph does not have, and is nil only if the filter names none.
func (c *Clustering) Select(filter Filter) (nodes table.Rows[int32], missing []string, err error) {
	nodes = c.Nodes()
	switch {
	case filter.Nodes != nil:
		nodes, missing = c.lookUp(filter.Nodes, filter.Community)
	case filter.Community != nil:
		index, err := c.index()
		if err != nil {
			return nodes, nil, err
		}
		nodes = table.List(index.members(*filter.Community))
	}
	if filter.MinConfidence != nil {
		if nodes, err = c.confident(nodes, *filter.MinConfidence); err != nil {
			return nodes, nil, err
		}
	}
	if filter.Moved {
		if nodes, err = c.moved(nodes); err != nil {
			return nodes, nil, err
		}
	}
	if filter.Search != "" {
		if nodes, err = c.search(nodes, filter.Search); err != nil {
			return nodes, nil, err
		}
	}
	if filter.Sample > 0 {
		if err := c.reserve(4 * int64(min(filter.Sample, nodes.Span))); err != nil {
			return nodes, nil, err
		}
		nodes = nodes.Sample(filter.Sample)
	}
	return nodes, missing, nil
}

func (c *Clustering) lookUp(ids []string, community *int32) (nodes table.Rows[int32], missing []string) {
	found := make([]int32, 0, len(ids))
	missing = []string{}
	for _, id := range ids {
		node, known := c.Names.Lookup(id)
		switch {
		case !known:
			missing = append(missing, id)
		case community == nil || c.partition().Labels[node] == *community:
			found = append(found, node)
		}
	}
	return table.List(found), missing
}

// confident compares each confidence as a table shows it, so that a threshold copied from a row keeps that row.
func (c *Clustering) confident(nodes table.Rows[int32], least float64) (table.Rows[int32], error) {
	if c.confidence() == nil {
		return nodes, &engine.UnfitError{Detail: "these labels have no confidence, which only a refined result has, on its own level: leave min_confidence out, or run the job with refine=true"}
	}
	return c.keep(nodes, func(node int32) bool { return table.RoundProbability(c.Result.Confidence[node]) >= least })
}

func (c *Clustering) moved(nodes table.Rows[int32]) (table.Rows[int32], error) {
	earlier, err := c.earlier()
	if err != nil {
		return nodes, err
	}
	was, is := earlier.Labels, c.partition().Labels
	return c.keep(nodes, func(node int32) bool { return was[node] >= 0 && is[node] >= 0 && was[node] != is[node] })
}

func (c *Clustering) keep(nodes table.Rows[int32], passes func(node int32) bool) (table.Rows[int32], error) {
	if err := c.reserve(4 * int64(nodes.Span)); err != nil {
		return nodes, err
	}
	kept := make([]int32, 0, nodes.Span)
	for node := range nodes.All() {
		if passes(node) {
			kept = append(kept, node)
		}
	}
	return table.List(kept), nil
}
