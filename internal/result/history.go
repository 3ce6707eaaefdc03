package result

import (
	"context"
	"slices"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/table"
)

// A History is what a clustering keeps of the one before it, which may expire first.
type History struct {
	Answer Earlier
	Levels []Earlier // if both have levels
	// Fallbacks is empty unless the series has lately had a graph unlike the one before. The oldest comes first.
	Fallbacks []Fallback
}

// Earlier is one partition of the clustering before.
type Earlier struct {
	Labels []int32 // by node of the present graph
	// Numbers and Sizes list its communities, counting nodes that have since gone.
	Numbers, Sizes []int32
}

func (h *History) bytes() (bytes int64) {
	if h == nil {
		return 0
	}
	for _, each := range append([]Earlier{h.Answer}, h.Levels...) {
		bytes += 4 * int64(len(each.Labels)+len(each.Numbers)+len(each.Sizes))
	}
	for _, each := range h.Fallbacks {
		bytes += each.clustering().Bytes()
	}
	return bytes
}

func newEarlier(labels []int32, communities []engine.Community) Earlier {
	e := Earlier{Labels: labels}
	for _, community := range communities {
		e.Numbers = append(e.Numbers, community.Number)
		e.Sizes = append(e.Sizes, int32(community.Size))
	}
	return e
}

func (e *Earlier) asPrevious() *engine.Previous {
	sizes := make(map[int32]int32, len(e.Numbers))
	for i, number := range e.Numbers {
		sizes[number] = e.Sizes[i]
	}
	return &engine.Previous{Labels: e.Labels, Sizes: sizes}
}

// earlier returns what the partition is compared with: the same column of the clustering before,
// or its finest level if that had fewer.
func (c *Clustering) earlier() (*Earlier, error) {
	switch h := c.History; {
	case h == nil:
		return nil, &engine.UnfitError{Detail: "this job keeps no earlier labels to compare with: run it with previous"}
	case c.level == nil || len(h.Levels) == 0:
		return &h.Answer, nil
	default:
		return &h.Levels[min(*c.level, len(h.Levels)-1)], nil
	}
}

// changeBytes is the memory that comparing takes for each community.
const changeBytes = 192

// Changes returns what became of each community number, ascending. Statuses may be nil, for all.
func (c *Clustering) Changes(ctx context.Context, statuses []string) (rows table.Rows[engine.Change], err error) {
	earlier, err := c.earlier()
	if err != nil {
		return rows, err
	}
	now := c.partition()
	communities := int64(len(earlier.Numbers) + len(now.Communities))
	if err := c.reserve(ScoringBytesPerNode*int64(len(now.Labels)) + changeBytes*communities); err != nil {
		return rows, err
	}
	var changes []engine.Change
	err = parallel.Run(ctx, func(team *parallel.Team) error {
		changes = earlier.asPrevious().Compare(team, now.Labels)
		return nil
	})
	if statuses != nil {
		changes = slices.DeleteFunc(changes, func(change engine.Change) bool { return !slices.Contains(statuses, statusOf(change)) })
	}
	return table.List(changes), err
}

// Statuses lists what a community's status can be.
var Statuses = []string{"unchanged", "changed", "born", "gone", "split", "merged"}

func statusOf(c engine.Change) string {
	switch {
	case c.EarlierSize == 0:
		return "born"
	case c.Size == 0:
		return "gone"
	case c.Stayed == c.Size && c.Stayed == c.EarlierSize:
		return "unchanged"
	case c.Split:
		return "split"
	case c.Merged:
		return "merged"
	}
	return "changed"
}

// Changes is the table of what became of communities.
func Changes(changes table.Rows[engine.Change]) table.Table {
	type row = engine.Change
	return table.New(changes,
		table.Ints("community", func(r row) int64 { return int64(r.Number) }),
		table.Texts("status", func(r row) []byte { return []byte(statusOf(r)) }),
		table.Ints("size", func(r row) int64 { return int64(r.Size) }),
		table.Ints("joined", func(r row) int64 { return int64(r.Size - r.Stayed) }),
		table.Ints("left", func(r row) int64 { return int64(r.EarlierSize - r.Stayed) }),
		table.Ints("from", func(r row) int64 { return int64(r.From) }),
		table.Ints("into", func(r row) int64 { return int64(r.Into) }),
	)
}
