package build

import (
	"bytes"
	"slices"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// lookupBatch is how many ids wait to be looked up, so that their cache misses overlap.
const lookupBatch = 64

// An EdgeBuffer collects edges apart from the builder, whose table it only reads. Many can fill at once.
type EdgeBuffer struct {
	known    idView
	prefixes [2]string

	Ends     []int32   // references, as in a builder
	Weights  []float64 // up to the last edge that has one
	Largest  int32
	Lones    []int32 // numbers that may be in no row
	queries  []query // the first few are ids that were not known, and the others are not looked up yet
	unknown  int
	prefixed []byte
}

// A query asks for the position of an id, which is wanted at some place in a list of edge ends.
type query struct {
	key   idKey
	id    []byte
	place int32
	line  uint32 // counted from the start of the buffer
}

// Prepare shows a buffer the ids that are known by now. It is called on the builder's goroutine.
func (b *Builder) Prepare(e *EdgeBuffer) { e.known, e.prefixes = b.table.idView, b.Prefixes() }

// Empty drops the edges, and keeps the room.
func (e *EdgeBuffer) Empty() {
	e.Ends, e.Weights, e.Lones, e.queries, e.prefixed = e.Ends[:0], e.Weights[:0], e.Lones[:0], e.queries[:0], e.prefixed[:0]
	e.Largest, e.unknown = -1, 0
}

// Detach lets go of the builder's table and the prefixed ids, so that the buffer can wait in a pool.
func (e *EdgeBuffer) Detach() { e.known, e.prefixed = idView{}, nil }

// WeighNext gives the next edge its weight.
func (e *EdgeBuffer) WeighNext(weight float64) {
	e.padWeights()
	e.Weights = append(e.Weights, weight)
}

func (e *EdgeBuffer) padWeights() {
	for len(e.Weights) < len(e.Ends)/2 {
		e.Weights = append(e.Weights, 1)
	}
}

// Add takes ids that are not empty. They must stay as they are until the builder takes the buffer.
func (e *EdgeBuffer) Add(source, target []byte, line int64) {
	if len(e.queries)-e.unknown >= lookupBatch {
		e.LookUp()
	}
	e.queries = slices.Grow(e.queries, 2)
	for side, id := range [2][]byte{source, target} {
		if prefix := e.prefixes[side]; prefix != "" {
			start := len(e.prefixed)
			e.prefixed = append(append(e.prefixed, prefix...), id...)
			id = e.prefixed[start:]
		}
		if id[0] <= '9' {
			if number, ok := dataset.ParseNumber(id); ok {
				e.Ends, e.Largest = append(e.Ends, number), max(e.Largest, number)
				continue
			}
		}
		key := keyOf(id)
		e.known.fetchSlot(key)
		e.queries = e.queries[:len(e.queries)+1]
		q := &e.queries[len(e.queries)-1]
		q.key, q.id, q.place, q.line = key, id, int32(len(e.Ends)), uint32(line)
		e.Ends = append(e.Ends, 0)
	}
}

// LookUp answers the open queries that it can, and keeps the others in order.
func (e *EdgeBuffer) LookUp() {
	open := e.queries[e.unknown:]
	for i := range open {
		if open[i].key.tag >= longTag {
			e.known.fetchText(open[i].key)
		}
	}
	for i := range open {
		if position, found := e.known.find(open[i].key, open[i].id); found {
			e.Ends[open[i].place] = ^position
		} else {
			e.queries[e.unknown] = open[i]
			e.unknown++
		}
	}
	e.queries = e.queries[:e.unknown]
}

// Take adds a buffer's edges, and numbers its new ids in the order in which they came.
func (b *Builder) Take(e *EdgeBuffer, firstLine int64) error {
	const ahead = 16
	for i := range e.queries {
		if i+ahead < len(e.queries) {
			b.table.fetchSlot(e.queries[i+ahead].key)
		}
		q, known := &e.queries[i], b.Nodes()
		b.Line = firstLine + int64(q.line)
		position, err := b.intern(q.key, q.id)
		if err != nil {
			return err
		}
		if e.Ends[q.place] = ^position; b.Nodes() > known && bytes.IndexByte(q.id, '\n') >= 0 {
			b.Note("The id %s on line %d runs over several lines. If that is not meant, look for a stray quote.", input.Excerpt(q.id), b.Line)
		}
	}
	b.byReference, b.largest = true, max(b.largest, e.Largest)
	var err error
	if b.lones[Source], err = input.Append(b.lones[Source], &b.Memory, e.Lones...); err != nil {
		return err
	}
	if len(e.Weights) == 0 {
		return b.Edges(e.Ends, nil)
	}
	e.padWeights()
	return b.Edges(e.Ends, e.Weights)
}
