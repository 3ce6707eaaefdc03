package jsongraph

import (
	"bytes"
	"errors"
	"slices"

	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// LooksLikeJSON spares edge lists whose ids start with a bracket, such as {GUID} or [name].
func LooksLikeJSON(head []byte) bool {
	const space = " \t\r\n"
	text := bytes.TrimLeft(head, space)
	if len(text) == 0 || text[0] != '{' && text[0] != '[' {
		return false
	}
	rest := bytes.TrimLeft(text[1:], space)
	if len(rest) == 0 {
		return true
	}
	if text[0] == '[' {
		return bytes.ContainsAny(rest[:1], `[{]("`) || isPairLine(text)
	}
	name := bytes.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz_")
	return bytes.ContainsAny(rest[:1], `"'}`) || bytes.HasPrefix(name, []byte(":"))
}

// isPairLine reports whether the first line is an array with a comma in it, and nothing else.
func isPairLine(text []byte) bool {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	inside, after, closed := bytes.Cut(line, []byte("]"))
	return closed && bytes.Contains(inside, []byte(",")) && len(bytes.TrimSpace(after)) == 0
}

// IsNDJSON takes the JSON that is neither a request nor a node-link file, if it starts with a record.
func IsNDJSON(src *input.Source) bool {
	if !LooksLikeJSON(src.Head) {
		return hidesJSON(src.Head)
	}
	s := headScanner(src)
	first, _, err := s.next()
	if err != nil {
		return false
	}
	second, _, err := s.next()
	return err == nil && (first == isObject && second == isKey || second == isObject || second == isString || second == isNumber)
}

// hidesJSON reports whether JSON follows comments or a Markdown fence. It would pass for an edge list.
func hidesJSON(head []byte) bool {
	rest := input.Fields(head)
	for rest.More() && input.StartsWithAny(rest, "#%/`") {
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
	return len(rest) < len(head) && LooksLikeJSON(rest) && !isPairLine(rest) && !input.StartsWithAny(rest[1:], "(")
}

// An outline is what the head shows of a JSON text's first object, or of the first object in its array.
type outline struct {
	inArray, listsPairs bool
	names               []string
	request             bool // it has a model, a stored graph, vectors, or pairs as edges
	parts               bool // it has lists of nodes or edges
	wrapped             bool // it has the "data" of Cytoscape.js
	flat                bool // it holds no list, and no object that a graph file has
	nested              bool // each member is a list or an object, and no graph file has it
	closed, followed    bool // it ends within the head, and more comes after it
}

var errSeenEnough = errors.New("the outline is clear")

// outlineOf looks further into the file until it has seen the first object's end, or a member that tells its kind.
func outlineOf(src *input.Source) outline {
	for {
		o := headOutline(headScanner(src))
		if o.closed || o.request || o.parts || o.listsPairs || columns.HasPair(o.names) || !src.Extend() {
			return o
		}
	}
}

func headOutline(s *scanner) (o outline) {
	k, _, _ := s.next()
	if o.inArray = k == isArray; o.inArray {
		k, _, _ = s.next()
		o.listsPairs = k == isArray || k == isClose
	}
	if k != isObject {
		o.closed = true
		return o
	}
	o.flat, o.nested = true, !o.inArray
	err := s.members(func(key []byte, k kind, _ []byte) error {
		name, holds := string(key), k == isObject || k == isArray
		if o.names = append(o.names, name); len(o.names) > mostFields {
			return errSeenEnough
		}
		isPart := nodeLinkPartOf(key) != nodeLinkOther
		o.request = o.request || name == "graph" && k == isString
		o.parts, o.wrapped = o.parts || holds && isPart, o.wrapped || name == "data" && k == isObject
		o.nested = o.nested && holds && !isPart
		depth, first := s.depth(), atEnd
		if (name == "edges" || name == "vectors") && k == isArray {
			first, _, _ = s.next()
		}
		if !o.inArray && (isUpdateMember(name, k) || name == "model" && k == isObject || first == isArray) {
			o.request = true
			return errSeenEnough
		}
		// An object that no graph file has, as under a misspelt "model", and an empty list count as flat.
		stray := k == isObject && !isPart && !slices.Contains(attributeHolders, name)
		o.flat = o.flat && (!holds || stray || first == isClose)
		if !holds {
			return nil
		}
		return s.leave(depth)
	})
	o.closed = err == nil || err == errSeenEnough
	after, _, afterErr := s.next()
	o.followed = err == nil && (after != atEnd || afterErr != nil)
	return o
}

// IsRequest tells a JSON request, or a bare array of pairs, from the JSON that graph files are made of.
func IsRequest(src *input.Source, options input.Options) bool {
	if !LooksLikeJSON(src.Head) {
		return false
	}
	o := outlineOf(src)
	if o.inArray {
		return o.listsPairs
	}
	if !o.closed && slices.Contains(o.names, "ids") { // so many that the vectors lie beyond the head
		return true
	}
	// One flat object is a request that lacks its graph, unless it is a single edge of NDJSON.
	return o.request || o.flat && !o.followed && src.Whole && !columns.HasPair(o.names) && options.Source == ""
}

// MayBeAdjacency looks for an object of lists or objects, whose names could be those of nodes.
func MayBeAdjacency(src *input.Source) bool {
	if !LooksLikeJSON(src.Head) {
		return false
	}
	o := outlineOf(src)
	return o.nested && len(o.names) > 1 && !o.request && !o.followed && !columns.HasSurePair(o.names)
}

// IsNodeLink looks for an object with lists of nodes or edges, or for the elements of Cytoscape.js.
func IsNodeLink(src *input.Source) bool {
	if !LooksLikeJSON(src.Head) {
		return false
	}
	o := outlineOf(src)
	isEdge := columns.HasPair(o.names)
	if o.inArray {
		return o.wrapped && !isEdge
	}
	return o.parts && (!isEdge || !o.followed) || !o.closed && !isEdge && !src.Whole
}
