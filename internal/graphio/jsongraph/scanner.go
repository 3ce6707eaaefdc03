// Package jsongraph reads JSON: requests, node-link files, records of edges, and labels.
package jsongraph

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A kind is that of jsontext, with the names of members told apart.
type kind = jsontext.Kind

const (
	atEnd    kind = 0
	isObject kind = '{'
	isArray  kind = '['
	isClose  kind = '}' // of either
	isKey    kind = ':'
	isString kind = '"'
	isNumber kind = '0'
	isNull   kind = 'n'
	isTrue   kind = 't'
	isFalse  kind = 'f'
	// Python writes NaN and Infinity, which JSON lacks. They are no ids, and no weights.
	notFinite kind = 'N'
)

// A scanner feeds a jsontext.Decoder from a window, which holds each token to the limit and tells its line.
// The window's Pos is where the last token ended.
type scanner struct {
	window  input.Window
	decoder *jsontext.Decoder
	fed     int    // bytes from Pos on that the decoder has been given
	offset  int64  // the decoder's own for Pos
	prefix  string // to be given first
	err     error  // of the window
	line    int64
	text    []byte
	copied  []byte // the input since copyValue began
	copying bool
}

// The builder checks the text of ids, and the rest does not matter.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

func newScanner(window input.Window) *scanner {
	s := &scanner{window: window, line: 1}
	s.decoder = jsontext.NewDecoder(s, lenient...)
	return s
}

// headScanner looks at the head alone, and leaves the source as it is.
func headScanner(src *input.Source) *scanner {
	return newScanner(input.Window{Data: src.Head, Ended: true, Reading: input.NewReading(context.Background(), input.Options{}, input.Limits{}, nil)})
}

func (s *scanner) Read(p []byte) (int, error) {
	const most = 16 << 10 // little is copied in vain where resume follows
	if s.prefix != "" {
		n := copy(p, s.prefix)
		s.prefix = s.prefix[n:]
		return n, nil
	}
	w := &s.window
	// A word that is masked must lie in the window whole.
	const margin = len("Infinity")
	for !w.Ended && w.Pos+s.fed+margin >= len(w.Data) {
		if s.err = w.Slide(s.line); s.err != nil {
			return 0, s.err
		}
	}
	text, end := w.Data[w.Pos:], len(w.Data)-w.Pos
	if !w.Ended {
		end -= margin
	}
	n := copy(p[:min(len(p), most)], text[s.fed:end])
	if n == 0 {
		return 0, io.EOF
	}
	maskWord(p[:n], text, s.fed, "NaN")
	maskWord(p[:n], text, s.fed, "Infinity")
	s.fed += n
	return n, nil
}

// maskWord writes digits over a word in a copy of the text from start on, so that the decoder takes it for a number.
// It does no harm within a string, since tokens are taken from the window.
func maskWord(copied, text []byte, start int, word string) {
	text = text[:min(len(text), start+len(copied)+len(word)-1)]
	for at := max(0, start-len(word)+1); ; at += len(word) {
		gap := bytes.Index(text[at:], []byte(word))
		if gap < 0 {
			return
		}
		at += gap
		for i := max(at-start, 0); i < min(at-start+len(word), len(copied)); i++ {
			copied[i] = '9'
		}
	}
}

// resume starts the decoder afresh at the window's Pos, after an element of an array.
// The array is a member of the outermost object, or itself the outermost value.
func (s *scanner) resume() {
	s.prefix = "[[]"
	tokens := 3
	if s.depth() > 1 {
		s.prefix, tokens = `{"":[[]`, 5
	}
	s.fed, s.offset = 0, int64(len(s.prefix))
	s.decoder.Reset(s, lenient...)
	for range tokens {
		_, _ = s.decoder.ReadToken() // the prefix is valid
	}
}

func (s *scanner) depth() int { return s.decoder.StackDepth() }

// next returns a token, and the text of a scalar or a name. That is valid until the next call.
func (s *scanner) next() (k kind, text []byte, err error) {
	container, length := s.decoder.StackIndex(s.depth())
	switch k = s.decoder.PeekKind(); k {
	case '"', '0', 't', 'f', 'n':
		text, err = s.decoder.ReadValue()
	default:
		_, err = s.decoder.ReadToken()
	}
	if err != nil {
		return atEnd, nil, s.explain(err)
	}
	if err := s.advance(); err != nil {
		return atEnd, nil, err
	}
	text = s.window.Data[s.window.Pos-len(text) : s.window.Pos]
	switch {
	case k == isNumber && bytes.ContainsAny(text, "NI"):
		return notFinite, text, nil
	case k == ']':
		return isClose, nil, nil
	case k != isString:
		return k, text, nil
	case container == isObject && length%2 == 0:
		k = isKey
	}
	if bytes.IndexByte(text, '\\') < 0 {
		return k, text[1 : len(text)-1], nil
	}
	if s.text, err = jsontext.AppendUnquote(s.text[:0], text); err != nil {
		s.text = append(s.text, 0xff) // it stays invalid, in case it is an id
	}
	return k, s.text, nil
}

// advance moves the window past the token that was just read.
func (s *scanner) advance() (err error) {
	w, size := &s.window, int(s.decoder.InputOffset()-s.offset)
	passed := w.Data[w.Pos : w.Pos+size]
	w.Pos, s.fed, s.offset = w.Pos+size, s.fed-size, s.offset+int64(size)
	s.line += int64(bytes.Count(passed, []byte("\n")))
	switch {
	case size > w.Limits.LineBytes:
		return w.Limits.LineTooLong(s.line)
	case s.depth() > w.Limits.Depth:
		return w.TooDeep(s.line, "JSON")
	case s.copying:
		s.copied, err = input.Append(s.copied, &w.Memory, passed...)
	}
	return err
}

func (s *scanner) explain(err error) error {
	fault, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	if s.err != nil || !isSyntax && errors.Is(err, io.EOF) {
		return s.err
	}
	if !isSyntax || errors.Is(err, io.ErrUnexpectedEOF) {
		return s.fail("it ends too early: check that the whole file was sent")
	}
	rest := s.window.Data[s.window.Pos:]
	at := min(max(int(fault.ByteOffset-s.offset), 0), len(rest))
	s.line += int64(bytes.Count(rest[:at], []byte("\n")))
	return s.fail("%.100v, at %s: put names and text in double quotes, and no comma before a closing bracket", fault.Err, input.Excerpt(rest[at:]))
}

func (s *scanner) fail(format string, args ...any) error {
	return input.Errorf(s.line, input.CodeInvalid, "the JSON is broken: "+format, args...)
}

// skip passes the rest of the value that began with a token of this kind.
func (s *scanner) skip(k kind) error {
	if k != isObject && k != isArray {
		return nil
	}
	return s.leave(s.depth())
}

// leave reads on to the end of the object or array at this depth.
func (s *scanner) leave(depth int) (err error) {
	for err == nil && s.depth() >= depth {
		_, _, err = s.next()
	}
	return err
}

// copyValue returns the object or array that has just begun. It is valid until the next call.
func (s *scanner) copyValue(k kind) (_ []byte, err error) {
	if s.copied, err = input.Append(s.copied[:0], &s.window.Memory, byte(k)); err != nil {
		return nil, err
	}
	s.copying = true
	err = s.skip(k)
	s.copying = false
	return s.copied, err
}

// members calls use for each member of the object that has just begun. Use reads or skips the rest of the value.
func (s *scanner) members(use func(name []byte, k kind, text []byte) error) error {
	var buffer [64]byte
	for {
		k, text, err := s.next()
		if err != nil || k == isClose {
			return err
		}
		name := append(buffer[:0], text[:min(len(text), s.window.Limits.IDBytes+1)]...)
		if k, text, err = s.next(); err == nil {
			err = use(name, k, text)
		}
		if err != nil {
			return err
		}
	}
}
