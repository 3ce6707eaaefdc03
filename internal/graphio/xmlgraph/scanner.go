// Package xmlgraph reads GraphML and GEXF with encoding/xml, which expands no declared entity and fetches nothing.
package xmlgraph

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/attributes"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A scanner walks the elements of a document. What it says of one is valid until it moves on.
type scanner struct {
	sheet   *attributes.Sheet
	tokens  tokenReader
	decoder *xml.Decoder
	element xml.StartElement
	space   string // the namespace of the outermost element
	depth   int
	content []byte
}

// A tokenReader keeps the current token in its window, which holds it to the limit.
type tokenReader struct {
	input.Window
	next     int
	reserved int64
	err      error
}

func (t *tokenReader) ReadByte() (byte, error) {
	for t.next == len(t.Data) {
		if t.Ended {
			return 0, io.EOF
		}
		if t.err = t.refill(); t.err != nil {
			return 0, t.err
		}
	}
	t.next++
	return t.Data[t.next-1], nil
}

func (t *tokenReader) refill() error {
	t.next -= t.Pos
	if err := t.Slide(t.Line); err != nil || t.next < input.HeadBytes {
		return err
	}
	// The library copies a long token, and takes many times their size for a tag's attributes.
	more := max(0, int64(2*len(t.Data)+attributeBytes*bytes.Count(t.Data, []byte("=")))-t.reserved)
	t.reserved += more
	return t.Reserve(more)
}

// Read is never called, since the library prefers ReadByte.
func (t *tokenReader) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

var (
	declaration      = regexp.MustCompile(`^\s*<\?xml\s[^>]*>`)
	declaredEncoding = regexp.MustCompile(`\sencoding\s*=\s*["']([^"']+)`)
)

// newScanner honors the declared encoding, unless a byte-order mark or the charset option has settled it.
// The library never sees the declaration, since it refuses version 1.1.
func newScanner(src *input.Source, sheet *attributes.Sheet) (*scanner, error) {
	declared := declaration.Find(src.Head)
	charset := ""
	if match := declaredEncoding.FindSubmatch(declared); match != nil && !src.Decoded {
		charset = strings.ToLower(string(match[1]))
	}
	for i, c := range declared {
		if c != '\n' {
			declared[i] = ' '
		}
	}
	// Text in which the declaration could be read is not UTF-16, whatever it says.
	if charset != "" && !strings.HasPrefix(charset, "utf") && !strings.HasSuffix(charset, "ascii") {
		if err := src.DecodeAs(charset); err != nil {
			return nil, err
		}
	}
	s := &scanner{sheet: sheet, tokens: tokenReader{Window: input.NewWindow(src)}}
	s.decoder = xml.NewDecoder(&s.tokens)
	return s, nil
}

// HasRoot sniffs for a document whose outermost element has this name.
func HasRoot(name string) func(*input.Source) bool {
	return func(src *input.Source) bool {
		if head := input.Fields(src.Head); !head.More() || head[0] != '<' {
			return false
		}
		decoder := xml.NewDecoder(bytes.NewReader(src.Head[len(declaration.Find(src.Head)):]))
		for {
			token, err := decoder.RawToken()
			if start, ok := token.(xml.StartElement); ok || err != nil {
				return start.Name.Local == name
			}
		}
	}
}

// next returns nil at the end of the document.
func (s *scanner) next() (xml.Token, error) {
	const mostAttributes = 1024
	line, _ := s.decoder.InputPos()
	s.sheet.Line, s.tokens.Pos = int64(line), s.tokens.next
	token, err := s.decoder.Token()
	switch {
	case err == io.EOF:
		return nil, nil
	case err != nil:
		return nil, s.explain(err)
	case s.tokens.next-s.tokens.Pos > s.sheet.Limits.LineBytes:
		return nil, s.sheet.Limits.LineTooLong(s.sheet.Line)
	}
	switch token := token.(type) {
	case xml.StartElement:
		s.element = token
		if s.depth++; s.depth > s.sheet.Limits.Depth {
			return nil, s.sheet.TooDeep(s.sheet.Line, "XML")
		}
		if len(token.Attr) > mostAttributes {
			return nil, s.sheet.Fail(input.CodeTooLarge, "the XML tag has more than the limit of %d attributes: drop those that are not needed", mostAttributes)
		}
	case xml.EndElement:
		s.depth--
	}
	return token, nil
}

func (s *scanner) explain(err error) error {
	fault, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case s.tokens.err != nil:
		return s.tokens.err
	case !ok:
		return s.sheet.Fail(input.CodeInvalid, "the XML is broken (%.200v): correct it", err)
	case strings.Contains(fault.Msg, "UTF-8"):
		return input.Errorf(int64(fault.Line), input.CodeText, "the XML is not valid text: save the file as UTF-8, or name its encoding, as in charset=windows-1252")
	}
	return input.Errorf(int64(fault.Line), input.CodeInvalid, "the XML is broken (%.200s): correct it, and check that the whole file was sent", strings.ToValidUTF8(fault.Msg, "?"))
}

// name is empty for an element of a foreign namespace.
func (s *scanner) name() string {
	if space := s.element.Name.Space; space != "" && space != s.space {
		return ""
	}
	return s.element.Name.Local
}

// attribute returns "" if the current tag has none of this name. Those of a foreign namespace do not count.
func (s *scanner) attribute(name string) string {
	for _, a := range s.element.Attr {
		if a.Name.Local == name && (a.Name.Space == "" || a.Name.Space == s.space) {
			return a.Value
		}
	}
	return ""
}

// children calls child at the start of each element within the current one, and skips what it leaves unread.
func (s *scanner) children(child func() error) error {
	for depth := s.depth; ; {
		token, err := s.next()
		if err != nil || token == nil || s.depth < depth {
			return err
		}
		if _, starts := token.(xml.StartElement); starts && s.depth == depth+1 {
			if err := child(); err != nil {
				return err
			}
		}
	}
}

// innerText reads the current element to its end, and returns its own text without the blanks around it.
// Text that is too long for an id stays too long, but is not all kept.
func (s *scanner) innerText() ([]byte, error) {
	s.content = s.content[:0]
	for depth := s.depth; s.depth >= depth; {
		token, err := s.next()
		if err != nil {
			return nil, err
		}
		if text, ok := token.(xml.CharData); ok && s.depth == depth && len(s.content) <= 2*s.sheet.Limits.IDBytes {
			s.content = append(s.content, text...)
		}
	}
	return bytes.TrimSpace(s.content), nil
}

// document calls graph for the one graph element under the root, and other for the elements beside it.
func (s *scanner) document(root string, graph, other func() error) error {
	graphs := 0
	return s.children(func() error {
		if s.space = s.element.Name.Space; s.name() != root {
			return s.sheet.Fail(input.CodeInvalid, "the XML's outermost element is %s, and not %s: leave input out", input.Excerpt(s.name()), root)
		}
		return s.children(func() error {
			if s.name() != "graph" {
				return other()
			}
			if graphs++; graphs > 1 {
				return input.SecondGraph(s.sheet.Line)
			}
			return graph()
		})
	})
}

// attributeBytes is what an attribute takes in memory, beside its text.
const attributeBytes = 128

// readDefault reads the default value within an attribute's declaration. The attribute may be nil.
func (s *scanner) readDefault(a *attributes.Attribute) error {
	return s.children(func() error {
		if s.name() != "default" || a == nil {
			return nil
		}
		text, err := s.innerText()
		a.Default = bytes.Clone(text)
		return err
	})
}

// direction records the words that both formats have for one. Any other says nothing.
func (s *scanner) direction(word string) {
	switch word {
	case "directed", "true":
		s.sheet.Direction(true)
	case "undirected", "false", "mutual":
		s.sheet.Direction(false)
	}
}
