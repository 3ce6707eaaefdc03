package graphio

import (
	"cmp"
	"context"
	"strings"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/jsongraph"
)

// An Update is a request to change the edges of a stored graph.
type Update = jsongraph.Update

// Apply returns the graph that the base's edge list gives without the removed edges, and with the added ones as further rows.
// Its errors are those of Read, and on success the dataset's Bytes stay reserved.
func Apply(ctx context.Context, base *dataset.Dataset, update *Update, config Config) (*dataset.Dataset, error) {
	if base.Vectors != nil {
		return nil, input.Errorf(0, input.CodeInvalid, "the base is a graph of vectors, whose edges follow from them: store the changed vectors instead")
	}
	as := base.Info.ReadAs
	config.Options = Options{Directed: &as.Directed}
	if base.Info.Weighted {
		config.Options.Negative = as.Negative
	} else if as.Weight == NoWeight {
		config.Options.Weight = NoWeight
	}
	return withReading(ctx, config, func(r *input.Reading) (*dataset.Dataset, error) {
		u := updater{base: base, b: build.New(r), removed: map[[2]int32]bool{}}
		return u.apply(update)
	})
}

// An updater gives a builder the ids in full, prefixes included.
type updater struct {
	base *dataset.Dataset
	b    *build.Builder
	// removed says of each pair of the base's nodes that is to go whether it has been met as an edge.
	removed map[[2]int32]bool
	loses   []bool // by node: it is in such a pair
	// prefixed says that the request writes its ids as downloads do, and not as the base's file did.
	prefixed      bool
	weightIgnored bool
}

func (u *updater) apply(update *Update) (*dataset.Dataset, error) {
	const nodeBytes, bytesPerRemovedByte = 6, 8
	if err := u.b.Reserve(nodeBytes*int64(u.base.Names.Len()) + bytesPerRemovedByte*int64(len(update.Remove))); err != nil {
		return nil, err
	}
	u.prefixed = u.writesPrefixes(update)
	u.loses = make([]bool, u.base.Names.Len())
	absent := 0
	err := u.eachRow("remove", update.Remove, func(ends [2]string, _ *float64) error {
		source, knownSource := u.base.Names.Lookup(ends[0])
		target, knownTarget := u.base.Names.Lookup(ends[1])
		if knownSource && knownTarget {
			u.removed[u.pair(source, target)] = false
			u.loses[source], u.loses[target] = true, true
		} else {
			absent++
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := u.copyBase(); err != nil {
		return nil, err
	}
	for _, met := range u.removed {
		if !met {
			absent++
		}
	}
	if absent > 0 {
		u.b.Note("Edges to remove that the base does not have: %d.", absent)
	}
	if err := u.eachRow("add", update.Add, u.add); err != nil {
		return nil, err
	}
	if u.weightIgnored {
		u.b.Note("The base was read with weight=none, so the weights of the added edges are ignored too.")
	}
	d, err := u.b.Finish()
	if err != nil {
		return nil, err
	}
	return d, cmp.Or(u.carrySides(d, update), u.carryLabels(d))
}

func (u *updater) pair(source, target int32) [2]int32 {
	if u.base.Sent == nil && source > target {
		return [2]int32{target, source}
	}
	return [2]int32{source, target}
}

// eachKept calls use for the base's edges that stay.
func (u *updater) eachKept(use func(graph.Edge) error) error {
	g := u.base.Graph
	for row := range g.Len() {
		if row%(1<<12) == 0 && u.b.Ctx.Err() != nil {
			return u.b.Canceled()
		}
		for at := g.Start[row]; at < g.Start[row+1]; at++ {
			edge, stays := u.base.EdgeAt(row, at)
			if pair := [2]int32{edge.U, edge.V}; stays && u.loses[edge.U] && u.loses[edge.V] {
				if _, goes := u.removed[pair]; goes {
					u.removed[pair], stays = true, false
				}
			}
			if !stays {
				continue
			}
			if err := use(edge); err != nil {
				return err
			}
		}
	}
	return nil
}

// copyBase leaves out a node that loses its last edge, as the list would. One that had none stays.
func (u *updater) copyBase() error {
	g, names := u.base.Graph, u.base.Names
	stays := make([]bool, names.Len())
	for _, node := range g.Node[g.Connected():] {
		stays[node] = true
	}
	err := u.eachKept(func(edge graph.Edge) error {
		stays[edge.U], stays[edge.V] = true, true
		return nil
	})
	references := make([]int32, names.Len())
	var id []byte
	for node := 0; node < len(stays) && err == nil; node++ {
		if stays[node] {
			id = names.AppendID(id[:0], int32(node))
			references[node], err = u.b.Lone(build.Source, id)
		}
	}
	if err != nil {
		return err
	}
	return u.eachKept(func(edge graph.Edge) error {
		if u.base.Info.Weighted {
			return u.b.WeightedEdge(references[edge.U], references[edge.V], edge.Weight)
		}
		return u.b.Edge(references[edge.U], references[edge.V])
	})
}

func (u *updater) add(ends [2]string, weight *float64) error {
	source, target, err := u.b.References([]byte(ends[0]), []byte(ends[1]))
	switch {
	case err != nil:
		return err
	case weight != nil && u.b.Options.Weight == NoWeight:
		u.weightIgnored = true
	case weight != nil:
		return u.b.WeightedEdge(source, target, *weight)
	}
	return u.b.Edge(source, target)
}

func (u *updater) prefixes() [2]string {
	return [2]string{u.base.Info.ReadAs.SourcePrefix, u.base.Info.ReadAs.TargetPrefix}
}

func (u *updater) knows(id string) bool {
	_, known := u.base.Names.Lookup(id)
	return known
}

// writesPrefixes goes by the whole request, since one id may begin like its prefix by chance, as "uma" does with "u".
func (u *updater) writesPrefixes(update *Update) bool {
	all := true
	check := func(ends [2]string, _ *float64) error {
		for side, prefix := range u.prefixes() {
			if prefix != "" && all {
				all = strings.HasPrefix(ends[side], prefix) && !u.knows(prefix+ends[side])
			}
		}
		return nil
	}
	// A broken row is reported when the lists are applied.
	_ = jsongraph.EachRow("remove", update.Remove, u.b.Reading, check)
	_ = jsongraph.EachRow("add", update.Add, u.b.Reading, check)
	return all
}

// fullID adds the prefix, unless the id has it. A node of the base may be named in either way.
func (u *updater) fullID(prefix, id string) string {
	if prefix == "" || id == "" || u.prefixed {
		return id
	}
	if strings.HasPrefix(id, prefix) && u.knows(id) && !u.knows(prefix+id) {
		return id
	}
	return prefix + id
}

// eachRow reads a list with the ids in full.
func (u *updater) eachRow(name string, list []byte, use jsongraph.RowUser) error {
	prefixes := u.prefixes()
	return jsongraph.EachRow(name, list, u.b.Reading, func(ends [2]string, weight *float64) error {
		return use([2]string{u.fullID(prefixes[0], ends[0]), u.fullID(prefixes[1], ends[1])}, weight)
	})
}

// carrySides gives the new graph the base's way of reading and its sides. A new source is on the left, and a new target on the right.
func (u *updater) carrySides(d *dataset.Dataset, update *Update) error {
	from, as := u.base.Info.ReadAs, &d.Info.ReadAs
	as.Input, as.Bipartite, as.SourcePrefix, as.TargetPrefix = "json", from.Bipartite, from.SourcePrefix, from.TargetPrefix
	if u.b.Options.Weight == NoWeight {
		as.Weight = NoWeight
	}
	if u.base.Right == nil {
		return nil
	}
	d.Right, d.Info.TwoSided = make([]bool, d.Names.Len()), true
	placed := make([]bool, d.Names.Len())
	for node := range d.Right {
		if was, known := u.base.Names.Find(d.Names, int32(node)); known {
			d.Right[node], placed[node] = u.base.Right[was], true
		}
	}
	return u.eachRow("add", update.Add, func(ends [2]string, _ *float64) error {
		source, _ := d.Names.Lookup(ends[0])
		target, _ := d.Names.Lookup(ends[1])
		if !placed[target] {
			d.Right[target] = true
		}
		placed[source], placed[target] = true, true
		if d.Right[source] == d.Right[target] {
			return input.Errorf(0, input.CodeInvalid, "the base has two sides, and %s and %s are on the same: give each edge its source on the left and its target on the right",
				input.Excerpt(ends[0]), input.Excerpt(ends[1]))
		}
		return nil
	})
}

// carryLabels keeps the display names. With bipartite=true, a new node's is its id without the prefix.
func (u *updater) carryLabels(d *dataset.Dataset) error {
	if !u.base.Names.HasLabels() {
		return nil
	}
	for node := range int32(d.Names.Len()) {
		var label []byte
		if was, known := u.base.Names.Find(d.Names, node); known {
			label = u.base.Names.Labels.At(int(was))
		} else if d.Info.ReadAs.Bipartite && d.Right[node] {
			label = []byte(strings.TrimPrefix(d.Names.ID(node), d.Info.ReadAs.TargetPrefix))
		} else if d.Info.ReadAs.Bipartite {
			label = []byte(strings.TrimPrefix(d.Names.ID(node), d.Info.ReadAs.SourcePrefix))
		}
		if err := u.b.Keep(&d.Names.Labels, label); err != nil {
			return err
		}
	}
	return nil
}
