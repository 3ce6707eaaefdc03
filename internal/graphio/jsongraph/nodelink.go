package jsongraph

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/attributes"
	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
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
	switch columns.PlainName(string(name[:min(len(name), longest+1)])) {
	case "nodes", "vertices", "items":
		return nodeLinkNodes
	case "links", "edges", "relationships":
		return nodeLinkEdges
	case "graph", "elements", "network":
		return nodeLinkWrapper
	case "graphs":
		return nodeLinkGraphs
	}
	return nodeLinkOther
}

// nodeLinkKeys are the fields by which links may name nodes, the likeliest first.
var nodeLinkKeys = [...]string{"id", "key", "name", "label"}

// A nodeLinkReader reads the JSON of d3, NetworkX, graphology, Cytoscape.js, VOSviewer and their kin. Links name nodes by one
// of their fields or by their position, and may come first. So the links' ids are kept apart until the end.
type nodeLinkReader struct {
	edgeReader
	keys      [len(nodeLinkKeys)]dataset.Strings // by listed node
	linked    *build.Builder                     // numbers the ids that links use
	tupleEnds bool                               // some link has an array at an end
}

// ReadNodeLink reads an object with lists of nodes and edges.
func ReadNodeLink(src *input.Source, b *build.Builder) error {
	r := nodeLinkReader{edgeReader: newEdgeReader(src, b), linked: build.New(b.Reading)}
	r.tuples = true
	k, _, err := r.next()
	if err == nil {
		err = r.part(nodeLinkWrapper, k)
	}
	if err != nil {
		return err
	}
	if k, _, err = r.next(); err != nil || k != atEnd {
		return cmp.Or(err, input.SecondGraph(r.line))
	}
	if len(r.sheet.Ends) == 0 {
		return input.Errorf(0, input.CodeEmpty, `the JSON has no edges in a list called "links" or "edges": save the graph in node-link form`)
	}
	b.Line = 0
	if err := r.declareNodes(); err != nil {
		return err
	}
	if r.tupleEnds && (len(r.keys[0].Ends) == 0 || r.sheet.Undeclared() > 0) {
		return input.Errorf(0, input.CodeInvalid, "a link has an array at one end, which is the id of no node: give each link one source and one target")
	}
	return r.sheet.Flush()
}

// part reads the value that began with a token of this kind.
func (r *nodeLinkReader) part(part nodeLinkPart, k kind) error {
	if part == nodeLinkOther || k != isObject && k != isArray {
		return r.skip(k)
	}
	if part == nodeLinkWrapper && k == isObject {
		return r.wrapper()
	}
	if part == nodeLinkGraphs {
		return r.onlyGraph(k)
	}
	var key []byte
	for before := len(r.sheet.Ends); ; {
		k, text, err := r.next()
		if err == nil && k == isKey { // JSON Graph Format lists nodes by their ids.
			key = append(key[:0], text...)
			if k, text, err = r.next(); k == isArray {
				err = input.Errorf(r.line, input.CodeInvalid, "%s holds an array, where one node or edge should be: give each an object of its own", input.Excerpt(key))
			}
		}
		if err != nil || k == isClose {
			return err
		}
		if err := r.listed(part, k, text, key); err != nil {
			return err
		}
		if before > 0 && len(r.sheet.Ends) > before {
			return r.b.Fail(input.CodeAmbiguous, "a second list of edges starts here: keep only one")
		}
	}
}

func (r *nodeLinkReader) onlyGraph(list kind) error {
	if list != isArray {
		return r.skip(list)
	}
	k, _, err := r.next()
	if err != nil || k == isClose {
		return err
	}
	if err := r.part(nodeLinkWrapper, k); err != nil {
		return err
	}
	if k, _, err = r.next(); err != nil || k == isClose {
		return err
	}
	return input.SecondGraph(r.line)
}

func (r *nodeLinkReader) wrapper() error {
	return r.members(func(name []byte, k kind, text []byte) error {
		switch {
		case string(name) == "directed" && (k == 't' || k == 'f'):
			r.b.Direction(k == 't')
		case string(name) == "graph" && k == isArray: // NetworkX 1 lists the graph's attributes here.
			return r.skip(k)
		case string(name) == "options" && k == isObject: // graphology
			return r.members(func(name []byte, k kind, text []byte) error {
				if string(name) == "type" && bytes.HasSuffix(text, []byte("directed")) {
					r.b.Direction(string(text) == "directed")
				}
				return r.skip(k)
			})
		}
		return r.part(nodeLinkPartOf(name), k)
	})
}

// listed reads a node or an edge.
func (r *nodeLinkReader) listed(part nodeLinkPart, k kind, text, key []byte) error {
	if err := r.read(k, text); err != nil {
		return err
	}
	if part == nodeLinkNodes || part == nodeLinkWrapper && r.find("id") >= 0 && r.find("source") < 0 && r.find("target") < 0 && r.find(r.b.Options.Source) < 0 {
		return r.keepNode(key)
	}
	source, target, err := r.edge()
	if err != nil {
		return err
	}
	r.tupleEnds = r.tupleEnds || input.StartsWithAny(source, "[") && r.holdsArray(r.b.Info.ReadAs.Source) || input.StartsWithAny(target, "[") && r.holdsArray(r.b.Info.ReadAs.Target)
	u, err := r.linked.Node(source)
	if err != nil {
		return err
	}
	v, err := r.linked.Node(target)
	if err != nil {
		return err
	}
	return r.sheet.Add(u, v)
}

func (r *nodeLinkReader) holdsArray(name string) bool {
	return r.fields[r.find(name)].kind == isArray
}

func (r *nodeLinkReader) keepNode(id []byte) error {
	if err := r.b.CheckNodes(int64(len(r.keys[0].Ends)) + 1); err != nil {
		return err
	}
	for i, name := range nodeLinkKeys {
		at := r.find(name)
		if at < 0 {
			at = slices.IndexFunc(r.fields, func(f field) bool { return f.value-f.name == len(name) && input.HasPrefixFold(r.nameOf(f), name) })
		}
		text := r.id(at)
		if i == 0 && id != nil {
			text = id
		}
		if err := r.b.Keep(&r.keys[i], text); err != nil {
			return err
		}
	}
	return nil
}

// chooseKey returns the field by which links name nodes, or nil if they give positions.
func (r *nodeLinkReader) chooseKey() (*dataset.Strings, error) {
	b, listed := r.linked, len(r.keys[0].Ends)
	if err := b.Reserve(int64(b.Nodes())); err != nil {
		return nil, err
	}
	if listed == 0 {
		return nil, nil
	}
	seen := make([]bool, b.Nodes())
	var best *dataset.Strings
	most := 0
	for i := range r.keys {
		clear(seen)
		found := 0
		for at := range listed {
			if node, named := b.Lookup(r.keys[i].At(at)); named && !seen[node] {
				seen[node] = true
				found++
			}
		}
		if found == b.Nodes() {
			return &r.keys[i], nil
		}
		if found > most {
			best, most = &r.keys[i], found
		}
	}
	for node := range b.Nodes() {
		if position, ok := dataset.ParseNumber(b.ID(int32(node))); ok && int(position) < listed {
			continue
		}
		if best == nil {
			return nil, input.Errorf(0, input.CodeAmbiguous, "a link names the node %s, which is no node's id, key, name, label or position: give each node an id that the links use", input.Excerpt(b.ID(int32(node))))
		}
		return best, nil
	}
	b.Note("The links name nodes by their position in the list, from 0.")
	return nil, nil
}

// declareNodes numbers the nodes afresh, in the order of their list.
func (r *nodeLinkReader) declareNodes() error {
	b, listed := r.b, len(r.keys[0].Ends)
	key, err := r.chooseKey()
	if err != nil {
		return err
	}
	var id []byte
	for at := range listed {
		if key == nil {
			id = strconv.AppendInt(id[:0], int64(at), 10)
		} else if id = key.At(at); len(id) == 0 {
			return input.Errorf(0, input.CodeInvalid, "node %d of the list lacks the field by which links name the others: give it one", at+1)
		}
		node, err := r.sheet.DeclareNode(id)
		if err == nil {
			err = b.Label(node, r.label(at, key))
		}
		if err != nil {
			return err
		}
	}
	nodes, err := input.RoomFor([]int32(nil), r.linked.Nodes(), &b.Memory)
	for at := 0; err == nil && at < r.linked.Nodes(); at++ {
		nodes = nodes[:at+1]
		nodes[at], err = b.Node(r.linked.ID(int32(at)))
	}
	if err != nil {
		return err
	}
	for i, end := range r.sheet.Ends {
		r.sheet.Ends[i] = nodes[end]
	}
	return nil
}

// label returns a listed node's label or name. Where links give positions, its id serves too.
func (r *nodeLinkReader) label(at int, key *dataset.Strings) []byte {
	for i, name := range slices.Backward(nodeLinkKeys[:]) {
		if list := &r.keys[i]; list != key && len(list.At(at)) > 0 && (key == nil || attributes.LabelRank([]byte(name)) > 0) {
			return list.At(at)
		}
	}
	return nil
}
