package graphio

import "bytes"

// A graphMLKey is what the data elements that refer to one key mean.
type graphMLKey struct {
	weight    *attribute // on edges
	labelRank int        // on nodes
	drawing   bool       // yEd's graphics, which hold the node's label
}

// A graphMLReader reads GraphML. The nodes and edges of nested graphs join the outer one.
type graphMLReader struct {
	*xmlScanner
	sheet          *edgeSheet
	keys           map[string]graphMLKey
	source, target []byte
	nodeLabels     []bestLabel // by depth, since nodes nest
}

func readGraphML(src *source, b *builder) error {
	scanner, err := newXMLScanner(src, b)
	if err != nil {
		return err
	}
	r := graphMLReader{xmlScanner: scanner, sheet: newEdgeSheet(b), keys: map[string]graphMLKey{}, nodeLabels: make([]bestLabel, b.limits.Depth+1)}
	if err := r.document("graphml", r.graph, r.key); err != nil {
		return err
	}
	return r.sheet.flush()
}

func (r *graphMLReader) key() (err error) {
	if string(r.name) != "key" {
		return nil
	}
	id, name, owner := r.attribute("id"), r.attribute("attr.name"), string(r.attribute("for"))
	if len(name) == 0 {
		name = id
	}
	// Some writers use one id for a node's key and an edge's.
	key := r.keys[string(id)]
	anywhere := owner == "" || owner == "all"
	if anywhere || owner == "node" {
		key.labelRank, key.drawing = labelRank(name), string(r.attribute("yfiles.type")) == "nodegraphics"
	}
	onEdges := (anywhere || owner == "edge") && r.attribute("yfiles.type") == nil
	if onEdges {
		if key.weight, err = r.sheet.attribute(name); err != nil {
			return err
		}
	}
	if err := r.b.reserve(keyBytes + int64(len(id))); err != nil {
		return err
	}
	r.keys[string(id)] = key
	return r.children(func() error {
		if string(r.name) != "default" || !onEdges || key.weight == nil {
			return nil
		}
		text, err := r.innerText()
		key.weight.fallback = bytes.Clone(text)
		return err
	})
}

// keyBytes is what a declared attribute takes in a map, beside its id.
const keyBytes = 128

func (r *graphMLReader) graph() error {
	return r.children(func() error {
		switch string(r.name) {
		case "node":
			return r.node()
		case "edge":
			return r.edge()
		case "hyperedge":
			return r.b.fail(CodeUnsupported, "hyperedges are not read: replace each by a node, with an edge to each of its ends")
		case "locator":
			return r.b.fail(CodeUnsupported, "the graph lies in another file, which is not fetched: send that file")
		}
		return r.key()
	})
}

func (r *graphMLReader) node() error {
	node, err := r.sheet.declareNode(r.attribute("id"))
	if err != nil {
		return err
	}
	label := &r.nodeLabels[r.depth]
	label.reset()
	err = r.children(func() error {
		if string(r.name) == "graph" {
			return r.graph()
		}
		id := r.attribute("key")
		key, declared := r.keys[string(id)]
		if !declared {
			key.labelRank = labelRank(id)
		}
		switch {
		case key.drawing:
			return r.drawnLabel(label)
		case key.labelRank > 0:
			text, err := r.innerText()
			if key.labelRank > nameRank || !bytes.Equal(text, bytes.TrimSpace(r.b.table.ids.At(int(node)))) {
				label.offer(key.labelRank, text)
			}
			return err
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.b.setLabel(node, label.text)
}

func (r *graphMLReader) drawnLabel(label *bestLabel) error {
	if string(r.name) != "NodeLabel" {
		return r.children(func() error { return r.drawnLabel(label) })
	}
	text, err := r.innerText()
	label.offer(drawnRank, text)
	return err
}

func (r *graphMLReader) edge() error {
	start := r.line
	r.source, r.target = append(r.source[:0], r.attribute("source")...), append(r.target[:0], r.attribute("target")...)
	// Some tools put the weight in the tag, as GEXF does.
	if weight := r.attribute("weight"); weight != nil {
		if err := r.sheet.setNamed([]byte("weight"), weight); err != nil {
			return err
		}
	}
	if err := r.children(r.edgeData); err != nil {
		return err
	}
	r.b.line = start
	return r.sheet.addNamed(r.source, r.target)
}

func (r *graphMLReader) edgeData() (err error) {
	switch string(r.name) {
	case "graph":
		return r.b.fail(CodeUnsupported, "a graph within an edge is not read: move its nodes and edges to the outer graph")
	case "data":
	default:
		return nil
	}
	id := r.attribute("key")
	key, declared := r.keys[string(id)]
	if !declared {
		key.weight, err = r.sheet.attribute(id)
	}
	if err != nil || key.weight == nil {
		return err
	}
	text, err := r.innerText()
	if err != nil {
		return err
	}
	return r.sheet.set(key.weight, text)
}
