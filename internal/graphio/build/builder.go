// Package build turns the nodes and edges that a reader finds into a dataset.
//
// Node numbers depend on the content alone, never on how it arrives or on the thread count.
package build

import (
	"strconv"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/knn"
)

// A Builder collects nodes and edges. A reader names its nodes in one of three ways:
//
//   - Node numbers each new id in turn, for files that declare their nodes;
//   - Numbered and MatrixNodes make a run of numbered nodes at once;
//   - Reference and Take leave the numbering to Finish. Until then an edge's end is a reference:
//     the id itself if it is a plain number, or else the complement of its position in the table.
type Builder struct {
	*input.Reading
	// Points stand in place of edges where the file holds vectors. Package vectors adds and finishes them.
	Points       knn.Points
	PointColumns []string // that they came from, in which the parts of a data set must agree

	table    idTable
	numbered int   // nodes ahead of the table's, whose ids are numbers
	first    int32 // the id of node 0, if it is numbered
	labels   dataset.Strings
	labelOf  []int32 // by node: a position in labels, plus one

	byReference bool
	largest     int32      // of the references that are numbers; -1 without any
	lones       [2][]int32 // references that may be in no row, by side
	scratch     []byte

	batches  []graph.Batch
	ends     []int32 // the slab that is being filled
	weights  []float64
	weighted bool
	rows     int64 // in batches

	twoSided   bool  // the file says so
	firstRight int32 // where the file's second side starts, if its nodes come by side
	undirected bool  // the file says of some edge that it has no direction
	matrix     bool  // the edges came through Cell
	balance    Balance
}

// A Side is one end of an edge. Each side may have its own id space.
type Side int

// The sides.
const (
	Source Side = iota
	Target
)

// New makes an empty builder.
func New(r *input.Reading) *Builder {
	return &Builder{Reading: r, table: idTable{idView: idView{slots: noSlots}}, largest: -1}
}

// Nodes counts the nodes that have their numbers, or the references that are text.
func (b *Builder) Nodes() int { return b.numbered + len(b.table.ids.Ends) }

// Node returns the node that has this id, and makes it if it is new.
func (b *Builder) Node(id []byte) (int32, error) {
	position, err := b.intern(keyOf(id), id)
	return int32(b.numbered) + position, err
}

// Lookup finds a node that Node has made.
func (b *Builder) Lookup(id []byte) (int32, bool) {
	position, found := b.table.find(keyOf(id), id)
	return int32(b.numbered) + position, found
}

// ID returns the id of a node below Nodes, which the caller must not change.
func (b *Builder) ID(node int32) []byte {
	if int(node) < b.numbered {
		return strconv.AppendInt(nil, int64(b.first+node), 10)
	}
	return b.table.ids.At(int(node) - b.numbered)
}

func (b *Builder) intern(key idKey, id []byte) (int32, error) {
	if position, found := b.table.find(key, id); found {
		return position, nil
	}
	if len(id) == 0 {
		return 0, b.Fail(input.CodeInvalid, "a node id is empty: fill it in, or remove the row")
	}
	if err := b.CheckText("node id", id); err != nil {
		return 0, err
	}
	if err := b.CheckNodes(int64(b.Nodes()) + 1); err != nil {
		return 0, err
	}
	return b.table.add(key, id, &b.Memory)
}

// Numbered makes the graph's n nodes, whose ids count up from first.
func (b *Builder) Numbered(first int32, n int64) error {
	if err := b.checkRoom(n); err != nil {
		return err
	}
	b.first, b.numbered = first, int(n)
	return nil
}

// checkRoom shows before any work is done that a few bytes have declared more nodes than fit.
func (b *Builder) checkRoom(nodes int64) error {
	if err := b.CheckNodes(nodes); err != nil {
		return err
	}
	need := graph.Shape{Nodes: int(nodes)}.BuildBytes()
	err := b.Reserve(need)
	if err == nil {
		b.Release(need)
	}
	return err
}

// Label gives a node its display name.
func (b *Builder) Label(node int32, label []byte) (err error) {
	if len(label) == 0 {
		return nil
	}
	if err := b.CheckText("display name", label); err != nil {
		return err
	}
	missing := max(0, int(node)+1-len(b.labelOf))
	if b.labelOf, err = input.RoomFor(b.labelOf, missing, &b.Memory); err != nil {
		return err
	}
	b.labelOf = b.labelOf[:len(b.labelOf)+missing]
	b.labelOf[node] = int32(len(b.labels.Ends) + 1)
	return b.Keep(&b.labels, label)
}

// Reference stands for an id until Finish numbers the nodes.
func (b *Builder) Reference(side Side, id []byte) (int32, error) {
	if prefix := b.Prefixes()[side]; prefix != "" && len(id) > 0 {
		b.scratch = append(append(b.scratch[:0], prefix...), id...)
		id = b.scratch
	}
	if number, ok := dataset.ParseNumber(id); ok {
		return b.NumberReference(number), nil
	}
	b.byReference = true
	position, err := b.intern(keyOf(id), id)
	return ^position, err
}

// NumberReference is a short cut for Reference, for an id that is a plain number and has no prefix.
func (b *Builder) NumberReference(number int32) int32 {
	b.byReference, b.largest = true, max(b.largest, number)
	return number
}

// References returns those of an edge's two ends.
func (b *Builder) References(source, target []byte) (u, v int32, err error) {
	if u, err = b.Reference(Source, source); err == nil {
		v, err = b.Reference(Target, target)
	}
	return u, v, err
}

// Lone is Reference for a node that may be in no row.
func (b *Builder) Lone(side Side, id []byte) (int32, error) {
	reference, err := b.Reference(side, id)
	if err == nil {
		b.lones[side], err = input.Append(b.lones[side], &b.Memory, reference)
	}
	return reference, err
}

// MayKnow reports whether some reference may stand for this id. Any number up to the largest may.
func (b *Builder) MayKnow(side Side, id string) bool {
	text := []byte(b.Prefixes()[side] + id)
	number, isNumber := dataset.ParseNumber(text)
	_, found := b.Lookup(text)
	return found || isNumber && number <= b.largest
}
