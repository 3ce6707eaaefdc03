package jsongraph

import (
	"bytes"
	"slices"

	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A classReader takes every object that has a node and a label, and every [node, label] in a list of labels.
type classReader struct {
	*scanner
	option, column string
	add            func(id, label []byte) error

	names       []string // of the last row, which the next most likely shares
	node, class int
}

// ReadClasses passes each row of a node and its label to add, and returns the name of the labels' field.
// The option may name that field.
func ReadClasses(src *input.Source, option string, add func(id, label []byte) error) (string, error) {
	r := classReader{scanner: newScanner(input.NewWindow(src)), option: option, add: add}
	for {
		k, _, err := r.next()
		if err == nil && k != atEnd {
			err = r.value(k)
		}
		if err != nil || k == atEnd {
			return r.column, err
		}
	}
}

func (r *classReader) value(container kind) (err error) {
	var names []string
	var values [][]byte
	keep := func(name []byte, k kind, text []byte) error {
		switch holds := k == isObject || k == isArray; {
		case holds && (container == isArray || string(name) == "labels" || string(name) == "nodes"):
			return r.value(k)
		case holds || len(names) == mostClassFields:
			return r.skip(k)
		case k == isNull || k == notFinite:
			text = nil
		}
		names, values = append(names, string(name)), append(values, bytes.Clone(text[:min(len(text), r.window.Limits.IDBytes+1)]))
		return nil
	}
	switch container {
	case isObject:
		if err = r.members(keep); err != nil {
			return err
		}
	case isArray:
		for k, text, err := r.next(); k != isClose; k, text, err = r.next() {
			if err == nil {
				err = keep(nil, k, text)
			}
			if err != nil {
				return err
			}
		}
		copy(names, []string{"node", "label"})
	}
	return r.row(names, values)
}

const mostClassFields = 128

func (r *classReader) row(names []string, values [][]byte) (err error) {
	if !slices.Equal(names, r.names) {
		r.names, r.class = names, -1
		if columns.NamesClasses(names) || r.option != "" && slices.Contains(names, r.option) && len(names) > 1 {
			if r.node, r.class, err = columns.Classes(names, r.option); err != nil {
				return err
			}
			r.column = names[r.class]
		}
	}
	if r.class < 0 || len(names) < 2 {
		return nil
	}
	r.window.Line = r.line
	return r.add(values[r.node], values[r.class])
}
