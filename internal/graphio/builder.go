package graphio

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/eigencut/eigencut/internal/engine/graph"
)

// A builder collects the nodes and edges that a format's reader finds. A reader names nodes in one of three ways:
//
//   - node numbers each new id in turn, for files that declare their nodes;
//   - declare makes the nodes 1 to n at once;
//   - row and its kin take ids as they come, and leave the numbering to finish. Until then an edge's end is
//     a reference: the id itself if it is a plain number, or else the complement of its position in the table.
type builder struct {
	ledger
	options Options
	limits  Limits
	info    Info
	line    int64 // where the reader is, for errors
	decoded bool  // the text went through a decoder, which turns bad bytes into U+FFFD

	table    idTable
	declared int // nodes named 1 to declared, ahead of the table's
	labels   packed
	labelOf  []int32 // by node: a position in labels, plus one

	byReference bool
	largest     int32 // of the references that are numbers; -1 without any
	lones       []int32
	scratch     []byte

	batches  []graph.Batch
	ends     []int32 // the slab that is being filled
	weights  []float64
	weighted bool
	rows     int64 // in batches
}

func newBuilder(memory ledger, options Options, limits Limits) *builder {
	return &builder{
		ledger: memory, options: options, limits: limits.withDefaults(), info: Info{Notes: []string{}},
		table: idTable{idView: idView{slots: noSlots}}, largest: -1,
	}
}

func (b *builder) fail(code, format string, args ...any) error {
	return errorAt(b.line, code, format, args...)
}

// note tells the user of a decision. Repeats are dropped.
func (b *builder) note(format string, args ...any) {
	const most = 20
	if note := fmt.Sprintf(format, args...); len(b.info.Notes) < most && !slices.Contains(b.info.Notes, note) {
		b.info.Notes = append(b.info.Notes, note)
	}
}

// nodes counts what node and declare have made.
func (b *builder) nodes() int { return b.declared + len(b.table.ids.Ends) }

// node returns the node that has this id, and makes it if it is new.
func (b *builder) node(id []byte) (int32, error) {
	position, err := b.intern(keyOf(id), id)
	return int32(b.declared) + position, err
}

func (b *builder) lookup(id []byte) (int32, bool) {
	position, found := b.table.find(keyOf(id), id)
	return int32(b.declared) + position, found
}

func (b *builder) name(node int32) string {
	if int(node) < b.declared {
		return strconv.Itoa(int(node) + 1)
	}
	return string(b.table.ids.At(int(node) - b.declared))
}

func (b *builder) intern(key idKey, id []byte) (int32, error) {
	if position, found := b.table.find(key, id); found {
		return position, nil
	}
	if len(id) == 0 {
		return 0, b.fail(CodeInvalid, "a node id is empty: fill it in, or remove the row")
	}
	if err := b.checkText("node id", id); err != nil {
		return 0, err
	}
	if err := b.checkNodes(int64(b.nodes()) + 1); err != nil {
		return 0, err
	}
	return b.table.add(key, id, &b.ledger)
}

func (b *builder) checkText(what string, text []byte) error {
	if len(text) > b.limits.IDBytes {
		return b.fail(CodeTooLarge, "the %s %s is longer than the limit of %d bytes: shorten it, or check the delimiter and quotes", what, excerpt(text), b.limits.IDBytes)
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 || b.decoded && bytes.ContainsRune(text, utf8.RuneError) {
		return b.fail(CodeText, "the %s %s is not valid text: save the file as UTF-8, or name its encoding, as in charset=windows-1252", what, excerpt(text))
	}
	return nil
}

func (b *builder) checkNodes(count int64) error {
	if count > int64(b.limits.Nodes) {
		return b.fail(CodeTooLarge, "%d nodes are more than the limit of %d nodes", count, b.limits.Nodes)
	}
	return nil
}

// declare makes n nodes from first on, whose ids are the prefix and then 1 to n.
func (b *builder) declare(prefix string, n int64) (first int32, err error) {
	first = int32(b.nodes())
	if n < 0 {
		return 0, b.fail(CodeInvalid, "the number of nodes is %d: it cannot be negative", n)
	}
	if err := b.checkNodes(max(n, n+int64(first))); err != nil {
		return 0, err
	}
	// A few bytes can declare more nodes than fit, which should show before any work is done.
	need := graph.Shape{Nodes: int(n)}.BuildBytes()
	if err := b.reserve(need); err != nil {
		return 0, err
	}
	defer b.release(need)
	if prefix == "" && first == 0 {
		b.declared = int(n)
		return 0, nil
	}
	for i := range n {
		b.scratch = strconv.AppendInt(append(b.scratch[:0], prefix...), i+1, 10)
		node, err := b.node(b.scratch)
		if err != nil {
			return 0, err
		}
		if node != first+int32(i) {
			return 0, b.fail(CodeOption, "both sides have a node %s: give source_prefix and target_prefix that keep them apart", excerpt(b.scratch))
		}
		if i%batchRows == 0 && b.ctx.Err() != nil {
			return 0, b.canceled()
		}
	}
	return first, nil
}

// setLabel gives a node its display name.
func (b *builder) setLabel(node int32, label []byte) (err error) {
	if len(label) == 0 {
		return nil
	}
	if err := b.checkText("display name", label); err != nil {
		return err
	}
	missing := max(0, int(node)+1-len(b.labelOf))
	if b.labelOf, err = roomFor(b.labelOf, missing, &b.ledger); err != nil {
		return err
	}
	if b.labels.Bytes, err = roomFor(b.labels.Bytes, len(label), &b.ledger); err != nil {
		return err
	}
	if b.labels.Ends, err = roomFor(b.labels.Ends, 1, &b.ledger); err != nil {
		return err
	}
	b.labels.Add(label)
	b.labelOf = b.labelOf[:len(b.labelOf)+missing]
	b.labelOf[node] = int32(len(b.labels.Ends))
	return nil
}

// reference stands for an id until finish numbers the nodes.
func (b *builder) reference(prefix string, id []byte) (int32, error) {
	b.byReference = true
	if prefix != "" && len(id) > 0 {
		b.scratch = append(append(b.scratch[:0], prefix...), id...)
		id = b.scratch
	}
	if number, ok := parseNumber(id); ok {
		b.largest = max(b.largest, number)
		return number, nil
	}
	position, err := b.intern(keyOf(id), id)
	return ^position, err
}

func (b *builder) references(source, target []byte) (u, v int32, err error) {
	if u, err = b.reference(b.options.SourcePrefix, source); err == nil {
		v, err = b.reference(b.options.TargetPrefix, target)
	}
	return u, v, err
}

func (b *builder) row(source, target []byte) error {
	u, v, err := b.references(source, target)
	if err != nil {
		return err
	}
	return b.edge(u, v)
}

// lone makes a node that may be in no row.
func (b *builder) lone(id []byte) error {
	reference, err := b.reference(b.options.SourcePrefix, id)
	if err != nil {
		return err
	}
	return b.keepLones(reference)
}

func (b *builder) keepLones(references ...int32) (err error) {
	if b.lones, err = roomFor(b.lones, len(references), &b.ledger); err == nil {
		b.lones = append(b.lones, references...)
	}
	return err
}

// finish numbers the nodes and builds the graph. The builder is spent afterwards.
func (b *builder) finish() (*Dataset, error) {
	b.line = 0
	b.seal()
	if b.rows == 0 {
		return nil, b.fail(CodeEmpty, "the input has no edges: send at least one pair of node ids")
	}
	readAs := &b.info.ReadAs
	readAs.Repeats = b.options.Repeats
	if b.byReference {
		readAs.SourcePrefix, readAs.TargetPrefix = b.options.SourcePrefix, b.options.TargetPrefix
	} else if b.options.SourcePrefix+b.options.TargetPrefix != "" && readAs.SourcePrefix+readAs.TargetPrefix == "" {
		return nil, b.fail(CodeOption, "this %s file declares one set of nodes, so source_prefix and target_prefix do not apply: leave them out", readAs.Input)
	}
	names, err := b.names()
	if err != nil {
		return nil, err
	}
	if err := b.noteTwins(names); err != nil {
		return nil, err
	}
	in := graph.Input{Nodes: names.Len(), Batches: b.batches, Weighted: b.weighted || b.options.Repeats == RepeatsCount}
	rowBytes := 8 * b.rows
	if b.weighted {
		rowBytes *= 2
	}
	b.batches, b.table, b.labels, b.labelOf, b.lones = nil, idTable{}, packed{}, nil, nil
	if err := b.settle(rowBytes + names.Bytes() + graph.Shape{Nodes: in.Nodes, Edges: b.rows, Weighted: in.Weighted}.BuildBytes()); err != nil {
		return nil, err
	}
	g, tally, err := graph.Build(b.ctx, in)
	if errors.Is(err, graph.ErrWeightOverflow) {
		return nil, b.fail(CodeWeight, "%v", err)
	} else if err != nil {
		return nil, err
	}
	if tally.ZeroWeights > 0 {
		b.note("Rows with weight 0 are no edges: %d.", tally.ZeroWeights)
	}
	info := b.info
	info.Nodes, info.Edges, info.Weighted = in.Nodes, g.Shape().Edges, in.Weighted
	info.TotalWeight, info.SelfLoops, info.MergedRows = tally.TotalWeight, tally.SelfLoops, tally.MergedRows
	return &Dataset{Graph: g, Names: names, Info: info}, nil
}
