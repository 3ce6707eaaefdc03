package textgraph

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/eigencut/eigencut/internal/graphio/attributes"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A gmlKind is the kind of a token.
type gmlKind uint8

const (
	gmlEOF  gmlKind = iota
	gmlWord         // a key, or a value without quotes
	gmlString
	gmlOpen
	gmlClose
)

// A gmlScanner streams GML: keys, each with a number, a string, or more such pairs in brackets.
type gmlScanner struct {
	input.Window
	line int64
	key  []byte
}

// next returns a token. Its text is valid until the next call.
func (s *gmlScanner) next() (gmlKind, []byte, error) {
	for {
		at := s.Pos
		for ; at < len(s.Data) && s.Data[at] <= ' '; at++ {
			if s.Data[at] == '\n' {
				s.line++
			}
		}
		s.Pos = at
		rest, size := s.Data[at:], 0
		switch {
		case len(rest) == 0:
			if s.Ended {
				return gmlEOF, nil, nil
			}
		case rest[0] == '[':
			s.Pos++
			return gmlOpen, rest[:1], nil
		case rest[0] == ']':
			s.Pos++
			return gmlClose, rest[:1], nil
		case rest[0] == '#':
			if size = bytes.IndexByte(rest, '\n'); size < 0 && s.Ended {
				size = len(rest)
			}
			if size > 0 {
				s.Pos += size
				continue
			}
		case rest[0] == '"':
			if size = gmlStringSize(rest, s.Ended); size > s.Limits.LineBytes {
				return 0, nil, s.Limits.LineTooLong(s.line)
			} else if size > 0 {
				s.Pos, s.line = at+size, s.line+int64(bytes.Count(rest[:size], []byte("\n")))
				return gmlString, rest[1 : size-1], nil
			} else if s.Ended {
				return 0, nil, s.fail("the string %s is never closed: add its quote", input.Excerpt(rest))
			}
		default:
			for size < len(rest) && rest[size] > ' ' && rest[size] != '[' && rest[size] != ']' && rest[size] != '"' {
				size++
			}
			if size < len(rest) || s.Ended {
				s.Pos += size
				return gmlWord, rest[:size], nil
			}
		}
		if err := s.Slide(s.line); err != nil {
			return 0, nil, err
		}
	}
}

// afterGMLString is what may follow a string: the end of its line or list, or a key and the start of its value.
var afterGMLString = regexp.MustCompile(`^[ \t]*([\r\n\]]|$)|^[ \t]+\w+[ \t]+("[^ \t\r\n\]]|[-+.\d]+\s|\[)`)

// gmlStringSize measures a string with its quotes, or returns 0 if the text does not hold it all.
// GML has no backslash escapes, but some writers think so: \" goes on only where the string cannot end.
func gmlStringSize(text []byte, ended bool) int {
	const lookAhead = 256
	for size := 1; ; {
		more := bytes.IndexByte(text[size:], '"')
		if size += more + 1; more < 0 || size+lookAhead > len(text) && !ended {
			return 0
		}
		if text[size-2] != '\\' || afterGMLString.Match(text[size:min(size+lookAhead, len(text))]) {
			return size
		}
	}
}

func (s *gmlScanner) fail(format string, args ...any) error {
	return input.Errorf(s.line, input.CodeInvalid, "the GML is broken: "+format, args...)
}

// pair reads a key into s.key, and returns the start of its value. Where no key follows, it returns gmlClose or gmlEOF.
func (s *gmlScanner) pair() (gmlKind, []byte, error) {
	kind, text, err := s.next()
	if err != nil || kind == gmlClose || kind == gmlEOF {
		return kind, nil, err
	}
	if kind != gmlWord || text[0] <= '9' {
		return 0, nil, s.fail("a key must come at %s: put text in double quotes, and write no blank in a key", input.Excerpt(text))
	}
	s.key = append(s.key[:0], text...)
	if kind, text, err = s.next(); err == nil && (kind == gmlClose || kind == gmlEOF) {
		err = s.fail("the key %s has no value: give it one, and check that the whole file was sent", input.Excerpt(s.key))
	}
	return kind, text, err
}

func (s *gmlScanner) keyIs(name string) bool {
	return len(s.key) == len(name) && (string(s.key) == name || input.HasPrefixFold(s.key, name))
}

// IsGML looks for "graph [" after pairs such as Creator and Version.
func IsGML(src *input.Source) bool {
	const mostPairs = 16
	s := gmlScanner{Window: input.Window{Data: src.Head, Ended: true, Reading: src.Reading}}
	for range mostPairs {
		kind, _, err := s.pair()
		if err != nil || kind != gmlWord && kind != gmlString {
			return err == nil && kind == gmlOpen && s.keyIs("graph")
		}
	}
	return false
}

type gmlReader struct {
	gmlScanner
	sheet          *attributes.Sheet
	depth, nodes   int
	source, target []byte // of the current edge; source also holds a node's id
	label          attributes.Label
	lacksID        bool // some node does
}

// ReadGML reads GML.
func ReadGML(src *input.Source, sheet *attributes.Sheet) error {
	r := gmlReader{gmlScanner: gmlScanner{Window: input.NewWindow(src), line: 1}, sheet: sheet}
	graphs := 0
	err := r.list(func(kind gmlKind, _ []byte) error {
		if kind != gmlOpen || !r.keyIs("graph") {
			return r.skip(kind)
		}
		if graphs++; graphs > 1 {
			return input.SecondGraph(r.line)
		}
		return r.list(r.graphMember)
	})
	if err == nil && r.lacksID && sheet.Undeclared() > 0 {
		return input.Errorf(0, input.CodeInvalid, "some nodes have no id, and an edge names an id that no node has: give each node of an edge its id")
	}
	return err
}

// list reads the pairs of the file, or of the list that has just begun.
func (r *gmlReader) list(member func(kind gmlKind, value []byte) error) error {
	if r.depth > r.sheet.Limits.Depth {
		return r.sheet.TooDeep(r.line, "GML")
	}
	for r.depth++; ; {
		kind, value, err := r.pair()
		switch {
		case err != nil:
			return err
		case kind == gmlEOF && r.depth > 1:
			return r.fail("it ends before its closing ]: check that the whole file was sent")
		case kind == gmlClose && r.depth == 1:
			return r.fail("this ] closes nothing: remove it")
		case kind == gmlEOF || kind == gmlClose:
			r.depth--
			return nil
		}
		if err := member(kind, value); err != nil {
			return err
		}
	}
}

func (r *gmlReader) skip(kind gmlKind) error {
	if kind != gmlOpen {
		return nil
	}
	return r.list(func(kind gmlKind, _ []byte) error { return r.skip(kind) })
}

func (r *gmlReader) graphMember(kind gmlKind, value []byte) error {
	start := r.line
	r.source, r.target = r.source[:0], r.target[:0]
	switch {
	case kind != gmlOpen && r.keyIs("directed"):
		r.sheet.Direction(string(value) != "0")
	case kind == gmlOpen && r.keyIs("edge"):
		if err := r.list(r.edgeMember); err != nil {
			return err
		}
		r.sheet.Line = start
		return r.sheet.AddNamed(r.source, r.target)
	case kind == gmlOpen && r.keyIs("node"):
		r.label.Reset()
		if err := r.list(r.nodeMember); err != nil {
			return err
		}
		r.sheet.Line = start
		node, err := r.sheet.DeclareNode(r.nodeID())
		if err != nil {
			return err
		}
		return r.sheet.Label(node, unescapeEntities(r.label.Text))
	}
	return r.skip(kind)
}

// nodeID stands in for a missing id, which GML allows where no edge needs it: the display name, or else the node's place.
func (r *gmlReader) nodeID() []byte {
	r.nodes++
	r.lacksID = r.lacksID || len(r.source) == 0
	switch {
	case len(r.source) > 0:
		return r.source
	case len(r.label.Text) > 0 && !input.IsFloat(r.label.Text):
		return unescapeEntities(r.label.Text)
	}
	return fmt.Appendf(nil, "node %d", r.nodes)
}

func (r *gmlReader) nodeMember(kind gmlKind, value []byte) error {
	switch {
	case kind == gmlOpen:
		return r.skip(kind)
	case !r.keyIs("id"):
		r.label.Offer(attributes.LabelRank(r.key), value)
	// An attribute called ID may stand beside the id itself.
	case len(r.source) == 0 || string(r.key) == "id":
		r.source = append(r.source[:0], unescapeEntities(value)...)
	}
	return nil
}

func (r *gmlReader) edgeMember(kind gmlKind, value []byte) error {
	// The first source and target are the ends. Later ones are attributes that came from a table.
	switch {
	case kind == gmlOpen:
		return r.skip(kind)
	case len(r.source) == 0 && r.keyIs("source"):
		r.source = append(r.source, unescapeEntities(value)...)
	case len(r.target) == 0 && r.keyIs("target"):
		r.target = append(r.target, unescapeEntities(value)...)
	default:
		r.sheet.Line = r.line
		return r.sheet.SetNamed(r.key, value)
	}
	return nil
}
