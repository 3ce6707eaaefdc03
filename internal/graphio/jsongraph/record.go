package jsongraph

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/eigencut/eigencut/internal/graphio/attributes"
	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

const mostFields = 1 << 16

// A record is a node or an edge, flattened to names and texts. An array's elements are named as an edge's.
type record struct {
	*scanner
	flat   []byte
	fields []field
	tuples bool // an array can be an id
}

// A field is two adjacent runs of its record's flat text.
type field struct {
	name, value, end int
	kind             kind
	nested           bool
}

func (r *record) nameOf(f field) []byte  { return r.flat[f.name:f.value] }
func (r *record) valueOf(f field) []byte { return r.flat[f.value:f.end] }

// find returns a field's position, or -1. The record's own fields hide those of its attributes.
func (r *record) find(name string) int {
	found := -1
	for i, f := range r.fields {
		if string(r.nameOf(f)) != name {
			continue
		}
		if !f.nested {
			return i
		}
		found = i
	}
	return found
}

// id returns nil unless the field at this position can name a node.
func (r *record) id(at int) []byte {
	if at < 0 {
		return nil
	}
	f := r.fields[at]
	if id := r.valueOf(f); f.kind == isString || f.kind == isArray && r.tuples || f.kind == isNumber {
		return id
	}
	return nil
}

// read takes the value that began with this token. A scalar is a record with only an id.
func (r *record) read(k kind, text []byte) error {
	r.flat, r.fields, r.window.Line = r.flat[:0], r.fields[:0], r.line
	switch k {
	case isObject:
		return r.object(false)
	case isArray:
		return r.elements()
	}
	r.keep([]byte("id"))
	return r.value(0, k, text, false)
}

// keep cuts text short, but leaves it too long for an id if it was.
func (r *record) keep(text []byte) {
	r.flat = append(r.flat, text[:min(len(text), r.window.Limits.IDBytes+1)]...)
}

var attributeHolders = []string{"attributes", "data", "properties", "metadata"}

// object adds an object's members, and those of the objects that hold its attributes.
func (r *record) object(nested bool) error {
	return r.members(func(name []byte, k kind, text []byte) error {
		if k == isObject && slices.Contains(attributeHolders, string(name)) {
			return r.object(true)
		}
		start := len(r.flat)
		r.keep(name)
		return r.value(start, k, text, nested)
	})
}

// innerID keeps the id of an object, as d3 leaves whole nodes at the ends of its links.
func (r *record) innerID() (kind, error) {
	start, found, exact := len(r.flat), isObject, false
	err := r.members(func(name []byte, k kind, text []byte) error {
		isID := string(name) == "id"
		if (isID || !exact && string(name) == "name") && (k == isString || k == isNumber) {
			r.flat, found, exact = r.flat[:start], k, isID
			r.keep(text)
		}
		return r.skip(k)
	})
	return found, err
}

func (r *record) elements() error {
	names := [...]string{"source", "target", "weight"}
	for i := 0; ; i++ {
		k, text, err := r.next()
		start := len(r.flat)
		switch {
		case err != nil || k == isClose:
			return err
		case i == len(names):
			return r.window.Fail(input.CodeInvalid, "the array has more than three elements: write an edge as [u, v] or [u, v, weight]")
		case i == 2 && k == isObject:
			err = r.object(true)
		default:
			r.keep([]byte(names[i]))
			err = r.value(start, k, text, false)
		}
		if err != nil {
			return err
		}
	}
}

// value adds the field whose name the text holds from start on.
func (r *record) value(start int, k kind, text []byte, nested bool) (err error) {
	if len(r.fields) == mostFields || len(r.flat) > r.window.Limits.LineBytes {
		return r.window.Fail(input.CodeTooLarge, "the node or edge passes the limit of %d attributes or %d bytes: drop those that are not needed", mostFields, r.window.Limits.LineBytes)
	}
	f := field{name: start, value: len(r.flat), kind: k, nested: nested}
	switch k {
	case isObject:
		f.kind, err = r.innerID()
	case isArray:
		// NetworkX writes nodes that are tuples so.
		var tuple jsontext.Value
		if tuple, err = r.copyValue(k); len(tuple) <= input.HeadBytes { // a longer one is no id, and compacting copies it
			_ = tuple.Compact() // one that holds NaN stays as it is
		}
		r.keep(tuple)
	default:
		r.keep(text)
	}
	f.end = len(r.flat)
	r.fields = append(r.fields, f)
	return err
}

// An edgeReader turns records into edges. The first record settles which fields are the ends.
type edgeReader struct {
	record
	b       *build.Builder
	sheet   *attributes.Sheet
	settled bool
	ahead   []record // the records after the first, as far as they were looked at
}

func newEdgeReader(src *input.Source, b *build.Builder) edgeReader {
	return edgeReader{record: record{scanner: newScanner(input.NewWindow(src))}, b: b, sheet: attributes.NewSheet(b)}
}

func (r *edgeReader) chooseEnds() error {
	var names []string
	for _, nested := range []bool{false, true} {
		for _, f := range r.fields {
			if f.nested == nested {
				names = append(names, string(r.nameOf(f)))
			}
		}
		// The record's own start and end beat attributes called from and to.
		if o := r.b.Options; o.Source+o.Target == "" && columns.HasPair(names) {
			break
		}
	}
	o := r.b.Options
	// The members of an object have no order that could tell the ends from other fields.
	if !columns.HasPair(names) && (o.Source == "" || o.Target == "") {
		isWeight := func(name string) bool { return name == o.Weight || isWeightName(name) }
		others := slices.DeleteFunc(slices.Clone(names), isWeight)
		ids := slices.DeleteFunc(others[:min(len(others), mostOffered)], func(name string) bool { return r.id(r.find(name)) == nil })
		if len(others) != 2 || len(ids) != 2 {
			return input.Ambiguous(r.b.Line, pairFixes(ids), "the first edge has the fields %s, which do not show its two nodes: name them with source and target, and give each edge an object of its own (in pandas, orient=records)", columns.List(names))
		}
		names = append(ids, slices.DeleteFunc(names, func(name string) bool { return !isWeight(name) })...)
	}
	table := columns.Table{Names: names, Line: r.b.Line, Cells: func(column int) (cells [][]byte) {
		for _, row := range append([]record{r.record}, r.ahead...) {
			cells = append(cells, row.id(row.find(names[column])))
		}
		return cells
	}}
	ends, err := table.Ends(o)
	if err == nil {
		r.b.Info.ReadAs.Source, r.b.Info.ReadAs.Target, r.settled = names[ends.Source], names[ends.Target], true
	}
	return err
}

func isWeightName(name string) bool {
	return columns.WeightRank(columns.PlainName(name)) > columns.NoWeight
}

const mostOffered = 4 // fields, each two of which make a fix

func pairFixes(names []string) (fixes []input.Fix) {
	for i, target := range names {
		for _, source := range names[:i] {
			fixes = append(fixes, input.Fix{"source": source, "target": target})
		}
	}
	return fixes
}

// edge returns the ids at the ends of the current record, and gives its other fields to the sheet.
func (r *edgeReader) edge() (source, target []byte, err error) {
	if !r.settled {
		if err := r.chooseEnds(); err != nil {
			return nil, nil, err
		}
	}
	readAs := &r.b.Info.ReadAs
	sourceAt, targetAt := r.find(readAs.Source), r.find(readAs.Target)
	if source, target = r.id(sourceAt), r.id(targetAt); source == nil || target == nil {
		return nil, nil, r.b.Fail(input.CodeInvalid, "edge %d lacks a string or a number in %s or %s: fill it in, and give each edge an object of its own (in pandas, orient=records)", len(r.sheet.Ends)/2+1, input.Excerpt(readAs.Source), input.Excerpt(readAs.Target))
	}
	for i, f := range r.fields {
		if i != sourceAt && i != targetAt && err == nil {
			err = r.sheet.SetNamed(r.nameOf(f), r.valueOf(f))
		}
	}
	return source, target, err
}
