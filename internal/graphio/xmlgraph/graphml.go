package xmlgraph

import (
	"bytes"
	"cmp"

	"github.com/eigencut/eigencut/internal/graphio/attributes"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A graphMLKey is what the data elements that refer to one key mean.
type graphMLKey struct {
	weight    *attributes.Attribute // on edges
	labelRank int                   // on nodes
	drawing   bool                  // yEd's graphics, which hold the node's label
}

// A graphMLReader reads GraphML. The nodes and edges of nested graphs join the outer one.
type graphMLReader struct {
	*scanner
	keys map[string]graphMLKey
}

// ReadGraphML reads GraphML.
func ReadGraphML(src *input.Source, sheet *attributes.Sheet) error {
	s, err := newScanner(src, sheet)
	if err != nil {
		return err
	}
	r := graphMLReader{scanner: s, keys: map[string]graphMLKey{}}
	return r.document("graphml", r.graph, r.key)
}

func (r *graphMLReader) key() (err error) {
	if r.name() != "key" {
		return nil
	}
	id, owner, graphics := r.attribute("id"), cmp.Or(r.attribute("for"), "all"), r.attribute("yfiles.type")
	name := cmp.Or(r.attribute("attr.name"), id)
	// Some writers use one id for a node's key and an edge's.
	key := r.keys[id]
	if owner == "all" || owner == "node" {
		key.labelRank = attributes.LabelRank([]byte(name))
		key.drawing = graphics == "nodegraphics" || name == "NodeLabels" // yEd, and yEd Live
	}
	var weight *attributes.Attribute
	if (owner == "all" || owner == "edge") && graphics == "" {
		if weight, err = r.sheet.Attribute([]byte(name)); err != nil {
			return err
		}
		key.weight = weight
	}
	if err := r.sheet.Reserve(int64(attributeBytes + len(id))); err != nil {
		return err
	}
	r.keys[id] = key
	return r.readDefault(weight)
}

func (r *graphMLReader) graph() error {
	direction := r.attribute("edgedefault")
	return r.children(func() error {
		switch r.name() {
		case "node":
			return r.node()
		case "edge":
			r.direction(cmp.Or(r.attribute("directed"), direction))
			return r.edge()
		case "hyperedge":
			return r.sheet.Fail(input.CodeUnsupported, "hyperedges are not read: replace each by a node, with an edge to each of its ends")
		case "locator":
			return r.sheet.Fail(input.CodeUnsupported, "the graph lies in another file, which is not fetched: send that file")
		}
		return r.key()
	})
}

func (r *graphMLReader) node() error {
	nodeID := []byte(r.attribute("id"))
	node, err := r.sheet.DeclareNode(nodeID)
	if err != nil {
		return err
	}
	var label attributes.Label
	err = r.children(func() error {
		if r.name() == "graph" {
			return r.graph()
		}
		id := r.attribute("key")
		key, declared := r.keys[id]
		if !declared {
			key.labelRank = attributes.LabelRank([]byte(id))
		}
		switch {
		case key.drawing:
			return r.drawnLabel(&label)
		case key.labelRank > 0:
			text, err := r.innerText()
			if key.labelRank > attributes.NameRank || !bytes.Equal(text, bytes.TrimSpace(nodeID)) {
				label.Offer(key.labelRank, text)
			}
			return err
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.sheet.Label(node, label.Text)
}

// drawnLabel finds yEd's NodeLabel, and the Text of yEd Live's Label, which is an attribute or an element.
func (r *graphMLReader) drawnLabel(label *attributes.Label) error {
	switch r.element.Name.Local {
	case "NodeLabel", "Label.Text":
		text, err := r.innerText()
		label.Offer(attributes.DrawnRank, text)
		return err
	case "Label":
		label.Offer(attributes.DrawnRank, []byte(r.attribute("Text")))
	}
	return r.children(func() error { return r.drawnLabel(label) })
}

func (r *graphMLReader) edge() error {
	line, source, target := r.sheet.Line, r.attribute("source"), r.attribute("target")
	// Some tools put the weight in the tag, as GEXF does.
	if weight := r.attribute("weight"); weight != "" {
		if err := r.sheet.SetNamed([]byte("weight"), []byte(weight)); err != nil {
			return err
		}
	}
	if err := r.children(r.edgeData); err != nil {
		return err
	}
	r.sheet.Line = line
	return r.sheet.AddNamed([]byte(source), []byte(target))
}

func (r *graphMLReader) edgeData() (err error) {
	if r.name() == "graph" {
		return r.sheet.Fail(input.CodeUnsupported, "a graph within an edge is not read: move its nodes and edges to the outer graph")
	}
	if r.name() != "data" {
		return nil
	}
	id := r.attribute("key")
	key, declared := r.keys[id]
	if !declared {
		key.weight, err = r.sheet.Attribute([]byte(id))
	}
	if err != nil || key.weight == nil {
		return err
	}
	text, err := r.innerText()
	if err != nil {
		return err
	}
	return r.sheet.Set(key.weight, text)
}
