package graphio

import (
	"cmp"
	"slices"
	"strconv"
)

// A nodeLinkPart is what a member of a node-link file holds.
type nodeLinkPart uint8

const (
	nodeLinkOther nodeLinkPart = iota
	nodeLinkNodes
	nodeLinkEdges
	nodeLinkWrapper // more parts, or one list of both nodes and edges
	nodeLinkGraphs  // a list of wrappers, in JSON Graph Format
)

func nodeLinkPartOf(name []byte) nodeLinkPart {
	const longest = len("relationships")
	switch plainName(string(name[:min(len(name), longest+1)])) {
	case "nodes", "vertices":
		return nodeLinkNodes
	case "links", "edges", "relationships":
		return nodeLinkEdges
	case "graph", "elements":
		return nodeLinkWrapper
	case "graphs":
		return nodeLinkGraphs
	}
	return nodeLinkOther
}

// isNodeLink looks for an object with lists of nodes or edges, or for the elements of Cytoscape.js.
func isNodeLink(src *source) bool {
	if !looksLikeJSON(src.head) {
		return false
	}
	s := headScanner(src)
	outer, _, _ := s.next()
	if outer == jsonArray {
		if first, _, _ := s.next(); first != jsonObject {
			return false
		}
	}
	var names []string
	var parts, wrapped bool
	for {
		kind, name, err := s.next()
		if err != nil || kind != jsonKey {
			break
		}
		if kind, _, err = s.next(); err != nil {
			break
		}
		parts = parts || nodeLinkPartOf(name) != nodeLinkOther && (kind == jsonArray || kind == jsonObject)
		names, wrapped = append(names, string(name)), wrapped || string(name) == "data" && kind == jsonObject
		if s.skip(kind) != nil {
			break
		}
	}
	switch isEdge := hasUsualEnds(names); {
	case outer == jsonArray:
		return wrapped && !isEdge
	case len(s.closers) > 0:
		return parts || !src.whole // No single edge is longer than the head.
	case parts && isEdge:
		after, _, _ := s.next()
		return after == jsonEOF
	}
	return parts
}

// nodeLinkKeys are the fields by which links may name nodes, the likeliest first.
var nodeLinkKeys = [...]string{"id", "key", "name", "label"}

// A nodeLinkReader reads the JSON of d3, NetworkX, graphology, Cytoscape.js and their kin. Links name nodes by one
// of their fields or by their position, and may come first. So the builder holds only the links' ids until the end.
type nodeLinkReader struct {
	jsonEdgeReader
	keys      [len(nodeLinkKeys)]packed // by listed node
	tupleEnds bool                      // some link has an array at an end
}

func readNodeLink(src *source, b *builder) error {
	r := nodeLinkReader{jsonEdgeReader: newJSONEdgeReader(src, b)}
	r.tuples = true
	kind, _, err := r.next()
	if err == nil {
		err = r.part(nodeLinkWrapper, kind)
	}
	if err != nil {
		return err
	}
	if kind, _, err = r.next(); err != nil || kind != jsonEOF {
		return cmp.Or(err, errSecondGraph(r.line))
	}
	if len(r.sheet.ends) == 0 {
		return errorAt(0, CodeEmpty, `the JSON has no edges in a list called "links" or "edges": save the graph in node-link form`)
	}
	if err := r.sheet.lookUp(); err != nil {
		return err
	}
	b.line = 0
	if err := r.declareNodes(); err != nil {
		return err
	}
	if r.tupleEnds && r.sheet.distinct < b.nodes() {
		return errorAt(0, CodeInvalid, "a link has an array at one end, which is the id of no node: give each link one source and one target")
	}
	return r.sheet.flush()
}

// part reads the value that began with a token of this kind.
func (r *nodeLinkReader) part(part nodeLinkPart, kind jsonKind) error {
	if part == nodeLinkOther || kind != jsonObject && kind != jsonArray {
		return r.skip(kind)
	}
	if part == nodeLinkWrapper && kind == jsonObject {
		return r.wrapper()
	}
	if part == nodeLinkGraphs {
		return r.onlyGraph(kind)
	}
	var key []byte
	for before := len(r.sheet.ends); ; {
		kind, text, err := r.next()
		if err == nil && kind == jsonKey { // JSON Graph Format lists nodes by their ids.
			key = append(key[:0], text...)
			if kind, text, err = r.next(); kind == jsonArray {
				err = errorAt(r.line, CodeInvalid, "%s holds an array, where one node or edge should be: give each an object of its own", excerpt(key))
			}
		}
		if err != nil || kind == jsonClose {
			return err
		}
		if err := r.listed(part, kind, text, key); err != nil {
			return err
		}
		if before > 0 && len(r.sheet.ends) > before {
			return r.b.fail(CodeAmbiguous, "a second list of edges starts here: keep only one")
		}
	}
}

func (r *nodeLinkReader) onlyGraph(list jsonKind) error {
	if list != jsonArray {
		return r.skip(list)
	}
	kind, _, err := r.next()
	if err != nil || kind == jsonClose {
		return err
	}
	if err := r.part(nodeLinkWrapper, kind); err != nil {
		return err
	}
	if kind, _, err = r.next(); err != nil || kind == jsonClose {
		return err
	}
	return errSecondGraph(r.line)
}

func (r *nodeLinkReader) wrapper() error {
	for {
		kind, name, err := r.next()
		if err != nil || kind == jsonClose {
			return err
		}
		part, isGraph := nodeLinkPartOf(name), string(name) == "graph"
		if kind, _, err = r.next(); err != nil {
			return err
		}
		if isGraph && kind == jsonArray { // NetworkX 1 lists the graph's attributes here.
			part = nodeLinkOther
		}
		if err := r.part(part, kind); err != nil {
			return err
		}
	}
}

// listed reads a node or an edge.
func (r *nodeLinkReader) listed(part nodeLinkPart, kind jsonKind, text, key []byte) error {
	if err := r.read(kind, text); err != nil {
		return err
	}
	if part == nodeLinkNodes || part == nodeLinkWrapper && r.find("id") >= 0 && r.find("source") < 0 && r.find("target") < 0 && r.find(r.b.options.Source) < 0 {
		return r.keepNode(key)
	}
	source, target, err := r.edge()
	if err != nil {
		return err
	}
	r.tupleEnds = r.tupleEnds || startsWithAny(source, "[") && r.holdsArray(r.b.info.ReadAs.Source) || startsWithAny(target, "[") && r.holdsArray(r.b.info.ReadAs.Target)
	return r.sheet.addNamed(source, target)
}

func (r *nodeLinkReader) holdsArray(name string) bool {
	return r.fields[r.find(name)].kind == jsonArray
}

func (r *nodeLinkReader) keepNode(id []byte) (err error) {
	if err := r.b.checkNodes(int64(len(r.keys[0].Ends)) + 1); err != nil {
		return err
	}
	for i, name := range nodeLinkKeys {
		at := r.find(name)
		if at < 0 {
			at = slices.IndexFunc(r.fields, func(f jsonField) bool { return f.value-f.name == len(name) && hasPrefixFold(r.nameOf(f), name) })
		}
		list, text := &r.keys[i], r.id(at)
		if i == 0 && id != nil {
			text = id
		}
		if list.Bytes, err = roomFor(list.Bytes, len(text), &r.b.ledger); err != nil {
			return err
		}
		if list.Ends, err = roomFor(list.Ends, 1, &r.b.ledger); err != nil {
			return err
		}
		list.Add(text)
	}
	return nil
}

// chooseKey returns the field by which links name nodes, or nil if they give positions.
func (r *nodeLinkReader) chooseKey() (*packed, error) {
	b, listed := r.b, len(r.keys[0].Ends)
	if err := b.reserve(int64(b.nodes())); err != nil {
		return nil, err
	}
	seen := make([]bool, b.nodes())
	var best *packed
	most := 0
	for i := range r.keys {
		clear(seen)
		found := 0
		for at := range listed {
			if node, named := b.lookup(r.keys[i].At(at)); named && !seen[node] {
				seen[node] = true
				found++
			}
		}
		if found == b.nodes() {
			return &r.keys[i], nil
		}
		if found > most {
			best, most = &r.keys[i], found
		}
	}
	for node := range b.nodes() {
		if position, ok := parseNumber(b.table.ids.At(node)); ok && int(position) < listed {
			continue
		}
		if best == nil {
			return nil, errorAt(0, CodeAmbiguous, "a link names the node %s, which is no node's id, key, name, label or position: give each node an id that the links use", excerpt(b.name(int32(node))))
		}
		return best, nil
	}
	b.note("The links name nodes by their position in the list, from 0.")
	return nil, nil
}

// declareNodes numbers the nodes afresh, in the order of their list.
func (r *nodeLinkReader) declareNodes() error {
	b, listed := r.b, len(r.keys[0].Ends)
	if listed == 0 {
		return nil
	}
	key, err := r.chooseKey()
	if err != nil {
		return err
	}
	linked := b.table.ids
	b.table = newBuilder(ledger{}, Options{}, Limits{}).table
	var id []byte
	for at := range listed {
		if key == nil {
			id = strconv.AppendInt(id[:0], int64(at), 10)
		} else if id = key.At(at); len(id) == 0 {
			return errorAt(0, CodeInvalid, "node %d of the list lacks the field by which links name the others: give it one", at+1)
		}
		node, err := r.sheet.declareNode(id)
		if err == nil {
			err = b.setLabel(node, r.label(at, key))
		}
		if err != nil {
			return err
		}
	}
	nodes, err := roomFor([]int32(nil), len(linked.Ends), &b.ledger)
	for at := 0; err == nil && at < len(linked.Ends); at++ {
		nodes = nodes[:at+1]
		nodes[at], err = b.node(linked.At(at))
	}
	if err != nil {
		return err
	}
	for i, end := range r.sheet.ends {
		r.sheet.ends[i] = nodes[end]
	}
	return nil
}

// label returns a listed node's label or name. Where links give positions, its id serves too.
func (r *nodeLinkReader) label(at int, key *packed) []byte {
	for i, name := range slices.Backward(nodeLinkKeys[:]) {
		if list := &r.keys[i]; list != key && len(list.At(at)) > 0 && (key == nil || labelRank([]byte(name)) > 0) {
			return list.At(at)
		}
	}
	return nil
}
