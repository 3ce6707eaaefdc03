package xmlgraph

import (
	"cmp"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/attributes"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A gexfReader reads GEXF. Nested nodes join the others, and times are ignored.
type gexfReader struct {
	*scanner
	declared map[string]*attributes.Attribute // of edges, by id
	edgeType string                           // the graph's default
}

// ReadGEXF reads GEXF.
func ReadGEXF(src *input.Source, sheet *attributes.Sheet) error {
	s, err := newScanner(src, sheet)
	if err != nil {
		return err
	}
	r := gexfReader{scanner: s, declared: map[string]*attributes.Attribute{}}
	r.sheet.Least = columns.SureWeight // The format has a place for weights, so a count elsewhere is not one.
	graph := func() error {
		r.edgeType = r.attribute("defaultedgetype")
		return r.members()
	}
	return r.document("gexf", graph, func() error { return nil })
}

// members reads what a graph, a list or a node holds.
func (r *gexfReader) members() error {
	return r.children(func() error {
		switch r.name() {
		case "attributes":
			if r.attribute("class") == "edge" {
				dynamic := r.attribute("mode") == "dynamic"
				return r.children(func() error { return r.declaration(dynamic) })
			}
		case "nodes", "edges":
			return r.members()
		case "node":
			return r.node()
		case "edge":
			return r.edge()
		}
		return nil
	})
}

func (r *gexfReader) declaration(dynamic bool) error {
	id, title := r.attribute("id"), r.attribute("title")
	// Gephi gives the dynamic weight the title Weight, or translates that.
	if id == "weight" || dynamic && strings.EqualFold(title, "weight") {
		title = "weight"
	}
	a, err := r.sheet.Attribute([]byte(cmp.Or(title, id)))
	if err != nil || a == nil {
		return err
	}
	if err := r.sheet.Reserve(int64(attributeBytes + len(id))); err != nil {
		return err
	}
	r.declared[id] = a
	return r.readDefault(a)
}

func (r *gexfReader) node() error {
	node, err := r.sheet.DeclareNode([]byte(r.attribute("id")))
	if err != nil {
		return err
	}
	if err := r.sheet.Label(node, []byte(r.attribute("label"))); err != nil {
		return err
	}
	return r.members()
}

// edge adds up the values that a weight has at different times. They replace the one in the tag, as the GEXF primer says.
func (r *gexfReader) edge() error {
	line, source, target, static := r.sheet.Line, r.attribute("source"), r.attribute("target"), r.attribute("weight")
	r.direction(cmp.Or(r.attribute("type"), r.edgeType))
	value := func() (err error) {
		id := cmp.Or(r.attribute("for"), r.attribute("id")) // version 1.0 has id
		a := r.declared[id]
		if a == nil && id == "weight" {
			a, err = r.sheet.Attribute([]byte(id))
		}
		if err != nil || a == nil {
			return err
		}
		if a.Name == "weight" {
			static = ""
		}
		return r.sheet.AddUp(a, []byte(r.attribute("value")))
	}
	err := r.children(func() error {
		if r.name() != "attvalues" {
			return nil
		}
		return r.children(value)
	})
	if r.sheet.Line = line; err == nil && static != "" {
		err = r.sheet.SetNamed([]byte("weight"), []byte(static))
	}
	if err != nil {
		return err
	}
	return r.sheet.AddNamed([]byte(source), []byte(target))
}
