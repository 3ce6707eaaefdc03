package result

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/table"
)

// A CommunityFilter picks the communities that meet all its conditions. A nil or zero field sets none.
type CommunityFilter struct {
	Numbers []int32
	Parent  *int32
	MinSize int
	MaxSize *int
	// Sort is one of SortOrders. Ties, and the default, ascend by number.
	Sort string
}

var sortKeys = map[string]func(*engine.Community) float64{
	"community":       func(c *engine.Community) float64 { return float64(c.Number) },
	"size":            func(c *engine.Community) float64 { return float64(c.Size) },
	"volume":          func(c *engine.Community) float64 { return c.Volume },
	"inner_weight":    func(c *engine.Community) float64 { return c.InnerWeight },
	"cut_weight":      func(c *engine.Community) float64 { return c.CutWeight },
	"cut":             func(c *engine.Community) float64 { return c.CutWeight / cmp.Or(c.Volume, 1) },
	"conductance":     func(c *engine.Community) float64 { return c.Conductance },
	"mean_confidence": func(c *engine.Community) float64 { return orMissing(c.MeanConfidence) },
}

// SortOrders lists the orders of communities. A leading minus sign makes one descend.
func SortOrders() (orders []string) {
	for _, key := range slices.Sorted(maps.Keys(sortKeys)) {
		orders = append(orders, key, "-"+key)
	}
	return orders
}

// SelectCommunities returns the communities that pass the filter, in its order.
func (c *Clustering) SelectCommunities(filter CommunityFilter) (rows table.Rows[*engine.Community], err error) {
	if filter.Parent != nil && len(c.Result.Levels) == 0 {
		return rows, &engine.UnfitError{Detail: "this result has no levels: leave parent out, or run the job with levels=true"}
	}
	all := c.partition().Communities
	if err := c.reserve(8 * int64(len(all))); err != nil {
		return rows, err
	}
	numbers := slices.Sorted(slices.Values(filter.Numbers))
	chosen := make([]*engine.Community, 0, len(all))
	for i, community := range all {
		_, listed := slices.BinarySearch(numbers, community.Number)
		fits := community.Size >= filter.MinSize && (filter.MaxSize == nil || community.Size <= *filter.MaxSize)
		inside := filter.Parent == nil || c.parentOf(c.depth(), community) == *filter.Parent
		if fits && inside && (listed || numbers == nil) {
			chosen = append(chosen, &all[i])
		}
	}
	if name, descending := strings.CutPrefix(filter.Sort, "-"); name != "" {
		key := sortKeys[name]
		slices.SortFunc(chosen, func(a, b *engine.Community) int {
			order := cmp.Compare(key(a), key(b))
			if descending {
				order = -order
			}
			return cmp.Or(order, cmp.Compare(a.Number, b.Number))
		})
	}
	return table.List(chosen), nil
}

// Communities is the table that describes some of the result's communities.
func (c *Clustering) Communities(communities table.Rows[*engine.Community]) (table.Table, error) {
	type row = *engine.Community
	index, err := c.index()
	if err != nil {
		return nil, err
	}
	columns := []table.Column[row]{
		table.Ints("community", func(r row) int64 { return int64(r.Number) }),
		table.Ints("size", func(r row) int64 { return int64(r.Size) }),
		table.Floats("volume", func(r row) float64 { return r.Volume }),
		table.Floats("inner_weight", func(r row) float64 { return r.InnerWeight }),
		table.Floats("cut_weight", func(r row) float64 { return r.CutWeight }),
		table.Floats("conductance", func(r row) float64 { return r.Conductance }),
		table.Floats("mean_confidence", func(r row) float64 { return orMissing(r.MeanConfidence) }),
		table.IDLists("central", func(r row) []table.ID { return idsOf(c.Names, r.Central) }).Among(c.Names),
		table.Texts("members_hash", func(r row) []byte { return index.hashes()[index.places[r.Number]].text() }),
	}
	if c.Names.HasLabels() {
		columns = append(columns, table.IDLists("central_labels", func(r row) []table.ID { return c.displayNames(r.Central) }))
	}
	if c.Right != nil {
		columns = append(columns, c.sideColumns("left", func(r row) *engine.Side { return r.Left })...)
		columns = append(columns, c.sideColumns("right", func(r row) *engine.Side { return r.Right })...)
	}
	if len(c.Result.Levels) > 0 {
		children, err := c.children()
		if err != nil {
			return nil, err
		}
		columns = append(columns,
			table.Ints("parent", func(r row) int64 { return int64(c.parentOf(c.depth(), *r)) }),
			table.IntLists("children", func(r row) []int32 { return children[r.Number] }),
		)
	}
	return table.New(communities, columns...), nil
}

// sideColumns describe the communities on one side of a two-sided graph.
func (c *Clustering) sideColumns(name string, side func(*engine.Community) *engine.Side) []table.Column[*engine.Community] {
	type row = *engine.Community
	columns := []table.Column[row]{
		table.Ints(name+"_size", func(r row) int64 { return int64(side(r).Size) }),
		table.IDLists(name+"_central", func(r row) []table.ID { return idsOf(c.Names, side(r).Central) }),
	}
	if c.Names.HasLabels() {
		columns = append(columns, table.IDLists(name+"_central_labels", func(r row) []table.ID { return c.displayNames(side(r).Central) }))
	}
	return columns
}

// displayNames gives a node without one its id.
func (c *Clustering) displayNames(nodes []int32) []table.ID {
	names := make([]table.ID, len(nodes))
	for i, node := range nodes {
		names[i] = table.ID{Number: -1, Text: c.Names.Labels.At(int(node))}
		if len(names[i].Text) == 0 {
			names[i].Text = c.Names.AppendID(nil, node)
		}
	}
	return names
}
