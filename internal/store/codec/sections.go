package codec

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"unsafe"

	"github.com/fxamacker/cbor/v2"

	"github.com/eigencut/eigencut/internal/engine/huge"
)

// An Element has the same size and layout on every machine that can run a durable store.
type Element interface{ huge.Number | ~bool }

// Array stores a slice that may be large, in a section of its own. Use it for whatever grows with the graph.
func Array[T Element](values *[]T) any { return array[T]{values} }

type array[T Element] struct{ values *[]T }

// An arrayHead stands for an array in the head.
type arrayHead struct {
	Type    string `cbor:"type"` // such as int32
	Section int    `cbor:"section"`
}

func (a array[T]) element() (name string, size int) {
	t := reflect.TypeFor[T]()
	return t.Kind().String(), int(t.Size())
}

func (a array[T]) encode(w *writer) (any, error) {
	values := *a.values
	if values == nil {
		return nil, nil
	}
	name, size := a.element()
	memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*size)
	return arrayHead{Type: name, Section: w.add(func() ([]byte, error) { return memory, nil })}, nil
}

func (a array[T]) decode(r *reader, item cbor.RawMessage) error {
	var head arrayHead
	if err := unmarshal(item, &head); err != nil {
		return err
	}
	name, size := a.element()
	if head.Type != name {
		return malformed("an array of %s is not one of %s", head.Type, name)
	}
	r.awaited[head.Section] = func(memory []byte) error {
		if len(memory)%size != 0 {
			return malformed("an array of %s has %d bytes", name, len(memory))
		}
		*a.values = unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), len(memory)/size)
		return nil
	}
	return nil
}

// sectionRows bounds the copy that a table needs on its way.
const sectionRows = 4096

// Table stores a long slice of structs, whose parts must all be plain data, or Optional structs of such. Each of its sections is a CBOR map
// from the fields' names to their columns, for some of the rows.
func Table[T any](rows *[]T, describe func(*T) Fields) any { return table[T]{rows, describe} }

type table[T any] struct {
	rows     *[]T
	describe func(*T) Fields
}

// A tableHead stands for a table in the head. Every section but the last has sectionRows rows.
type tableHead struct {
	Rows     int   `cbor:"rows"`
	Sections []int `cbor:"sections"`
}

// A column holds one field of many rows. Values pass between the two through the cell of a scratch row.
type column struct{ cell, values reflect.Value }

// A flatRow gives a scratch row plain cells only. An Optional part, named p, becomes the cell p for
// whether it is present, and p.name for each of its fields.
type flatRow struct {
	cells        Fields
	load, unload []func() // copy from the row to the cells, and back
}

// A flattener is a part that can add plain cells in its own place.
type flattener interface {
	flatten(name string, row *flatRow)
}

func flatten(fields Fields) *flatRow {
	row := &flatRow{cells: maps.Clone(fields)}
	for name, part := range fields {
		if nested, ok := part.(flattener); ok {
			nested.flatten(name, row)
		}
	}
	return row
}

func (o optional[T]) flatten(name string, row *flatRow) {
	var present bool
	var value, zero T
	row.cells[name] = &present
	for field, part := range o.describe(&value) {
		row.cells[name+"."+field] = part
	}
	row.load = append(row.load, func() {
		present, value = *o.pointer != nil, zero
		if present {
			value = **o.pointer
		}
	})
	row.unload = append(row.unload, func() {
		*o.pointer = nil
		if present {
			*o.pointer = new(value)
		}
	})
}

func (t table[T]) encode(w *writer) (any, error) {
	if *t.rows == nil {
		return nil, nil
	}
	head := tableHead{Rows: len(*t.rows)}
	for rows := range slices.Chunk(*t.rows, sectionRows) {
		head.Sections = append(head.Sections, w.add(func() ([]byte, error) { return t.encodeRows(w, rows) }))
	}
	return head, nil
}

func (t table[T]) encodeRows(w *writer, rows []T) ([]byte, error) {
	var scratch T
	var columns []column
	tree := map[string]any{}
	flat := flatten(t.describe(&scratch))
	for name, part := range flat.cells {
		cell, err := w.plain(part)
		if err != nil {
			return nil, fmt.Errorf("the column %s: %w", name, err)
		}
		values := reflect.MakeSlice(reflect.SliceOf(cell.Type()), len(rows), len(rows))
		columns = append(columns, column{cell, values})
		tree[name] = values.Interface()
	}
	for i := range rows {
		scratch = rows[i]
		for _, load := range flat.load {
			load()
		}
		for _, c := range columns {
			c.values.Index(i).Set(c.cell)
		}
	}
	return encoding.Marshal(tree)
}

func (t table[T]) decode(r *reader, item cbor.RawMessage) error {
	var head tableHead
	if err := unmarshal(item, &head); err != nil {
		return err
	}
	if head.Rows < 0 || int64(head.Rows) > r.size || len(head.Sections) != (head.Rows+sectionRows-1)/sectionRows {
		return malformed("a table has %d rows in %d sections", head.Rows, len(head.Sections))
	}
	*t.rows = make([]T, head.Rows)
	for i, number := range head.Sections {
		rows := (*t.rows)[i*sectionRows : min((i+1)*sectionRows, head.Rows)]
		r.awaited[number] = func(section []byte) error { return t.decodeRows(r, section, rows) }
	}
	return nil
}

func (t table[T]) decodeRows(r *reader, section []byte, rows []T) error {
	var scratch T
	var columns []column
	flat := flatten(t.describe(&scratch))
	err := r.eachKnown(flat.cells, section, func(part any, item cbor.RawMessage) error {
		cell := reflect.ValueOf(part).Elem()
		values := reflect.New(reflect.SliceOf(cell.Type()))
		if err := unmarshal(item, values.Interface()); err != nil {
			return err
		}
		if length := values.Elem().Len(); length != len(rows) {
			return malformed("a column has %d of %d rows", length, len(rows))
		}
		columns = append(columns, column{cell, values.Elem()})
		return nil
	})
	if err != nil {
		return err
	}
	for i := range rows {
		for _, c := range columns {
			c.cell.Set(c.values.Index(i))
		}
		for _, unload := range flat.unload {
			unload()
		}
		rows[i] = scratch
	}
	return nil
}
