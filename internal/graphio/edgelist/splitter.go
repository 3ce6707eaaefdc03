package edgelist

import (
	"bytes"
	"errors"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// maxColumns is also the width of a spreadsheet.
const maxColumns = 1 << 14

// A dialect is the punctuation of a delimited file.
type dialect struct {
	delimiter byte   // a space stands for any run of spaces and tabs
	dicts     bool   // a third field in braces runs to the end of the line
	comment   string // the option
	idMarks   string // those of commentMarks that ids start with
}

const commentMarks = "#%"

// A lineKind says whether a line is a comment.
type lineKind uint8

const (
	rowLine lineKind = iota
	commentLine
	markedLine // such as "#go,#rust" or "#note", which only the rest of the file can tell apart
)

// kindOf judges the line that starts the text.
func (d *dialect) kindOf(text []byte) lineKind {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t' && d.delimiter != '\t') {
		text = text[1:]
	}
	switch {
	case len(text) == 0 || d.comment == input.NoComment:
		return rowLine
	case d.comment != "":
		if len(text) >= len(d.comment) && string(text[:len(d.comment)]) == d.comment {
			return commentLine
		}
		return rowLine
	case text[0] != '#' && text[0] != '%' || text[0] == d.delimiter:
		return rowLine
	case len(text) == 1 || text[1] <= ' ' || text[1] == text[0]:
		return commentLine
	case strings.IndexByte(d.idMarks, text[0]) >= 0:
		return rowLine
	}
	return markedLine
}

// A splitter cuts text into rows of fields, as RFC 4180 does. It also drops the spaces around a field,
// and the empty fields that end a row.
type splitter struct {
	dialect
	data   []byte
	pos    int
	line   int64    // of the byte at pos
	fields [][]byte // of the latest row; they point into data or arena
	cells  int      // in the latest row, with the empty ones at its end
	arena  []byte
}

// errOpenQuote says that the text ends inside a quoted field. More text may close it.
var errOpenQuote = errors.New("the quote is not closed")

func (s *splitter) isBlank(c byte) bool {
	return c <= ' ' && (c == ' ' || c == '\r' || c == '\t' && s.delimiter != '\t')
}

func (s *splitter) skipBlanks(pos int) int {
	for pos < len(s.data) && s.isBlank(s.data[pos]) {
		pos++
	}
	return pos
}

func (s *splitter) endsField(pos int) bool {
	if pos == len(s.data) {
		return true
	}
	c := s.data[pos]
	return c == s.delimiter || c == '\n' || s.delimiter == ' ' && s.isBlank(c)
}

func (s *splitter) lineEnd(pos int) int {
	if size := bytes.IndexByte(s.data[pos:], '\n'); size >= 0 {
		return pos + size
	}
	return len(s.data)
}

// skipLine passes one physical line, and returns it.
func (s *splitter) skipLine() []byte {
	end := s.lineEnd(s.pos)
	text := s.data[s.pos:end]
	s.pos, s.line = min(end+1, len(s.data)), s.line+1
	return text
}

// skipEmptyLines reports whether there were any.
func (s *splitter) skipEmptyLines() bool {
	start := s.pos
	for s.pos < len(s.data) && s.data[s.pos] == '\n' {
		s.pos++
	}
	s.line += int64(s.pos - start)
	return s.pos > start
}

// stops finds every byte that can end a field, and a few that do not.
func (d *dialect) stops() input.StopSet {
	return input.Stops(d.delimiter, '\r'+1)
}

// split reads the next row. After an error the splitter is still at the row's start.
func (s *splitter) split() error {
	data, pos, stops, lines := s.data, s.pos, s.stops(), int64(1)
	s.fields = s.fields[:0]
	for filled := 0; ; pos++ {
		pos = s.skipBlanks(pos)
		start, quoted := pos, false
		var field []byte
		if pos < len(data) && data[pos] == '"' {
			var err error
			if field, pos, err = s.quoted(pos); err != nil {
				return err
			}
			quoted = pos > start
			lines += int64(bytes.Count(field, []byte("\n")))
		}
		if !quoted {
			pos = s.bareEnd(pos, stops)
			for field = data[start:pos]; len(field) > 0 && s.isBlank(field[len(field)-1]); {
				field = field[:len(field)-1]
			}
			if s.delimiter == ' ' && len(s.fields) >= 2 && string(field) == "#" && s.comment != input.NoComment {
				field, pos = nil, s.lineEnd(pos)
			}
		}
		if len(s.fields) == maxColumns {
			return input.Errorf(s.line, input.CodeTooLarge, "the row has more than the limit of %d columns: look for missing line ends", maxColumns)
		}
		if s.fields = append(s.fields, field); len(field) > 0 {
			filled = len(s.fields)
		}
		if pos == len(data) || data[pos] == '\n' {
			s.cells = len(s.fields)
			s.fields, s.pos, s.line = s.fields[:filled], min(pos+1, len(data)), s.line+lines
			return nil
		}
	}
}

// bareEnd finds the end of a field without quotes.
func (s *splitter) bareEnd(pos int, stops input.StopSet) int {
	if s.dicts && len(s.fields) == 2 && isDict(s.data[pos:]) {
		return s.lineEnd(pos)
	}
	for pos = stops.First(s.data, pos); !s.endsField(pos); {
		pos = stops.First(s.data, pos+1)
	}
	return pos
}

// quoted reads the field whose quote is at start. If the quote is only text, the end that it returns is start.
func (s *splitter) quoted(start int) (field []byte, end int, err error) {
	escaped := false
	for end = start + 1; ; end++ {
		size := bytes.IndexByte(s.data[end:], '"')
		if size < 0 {
			return nil, 0, errOpenQuote
		}
		if end += size + 1; end == len(s.data) || s.data[end] != '"' {
			break
		}
		escaped = true
	}
	field = s.data[start+1 : end-1]
	if s.delimiter != ' ' {
		end = s.skipBlanks(end)
	}
	switch {
	case s.endsField(end):
	case s.delimiter == '\t' && !bytes.ContainsAny(field, "\t\n"):
		// Most programs write tab-separated text without any quoting.
		return nil, start, nil
	default:
		return nil, 0, input.Errorf(s.line, input.CodeInvalid, "text follows the closing quote in %s: put the whole field in quotes, and write a quote inside it twice", input.Excerpt(s.data[start:s.lineEnd(end)]))
	}
	if escaped || bytes.IndexByte(field, '\r') >= 0 {
		field = s.unescape(field)
	}
	return field, end, nil
}

// unescape halves the quotes, and drops the carriage return from a line end.
func (s *splitter) unescape(field []byte) []byte {
	start := len(s.arena)
	for i := 0; i < len(field); i++ {
		if field[i] == '"' || field[i] == '\r' && i+1 < len(field) && field[i+1] == '\n' {
			i++
		}
		s.arena = append(s.arena, field[i])
	}
	return s.arena[start:]
}

// splitLine splits one line on its own. A broken one has no fields.
func (d dialect) splitLine(line []byte) [][]byte {
	s := splitter{dialect: d, data: line}
	if s.split() != nil {
		return nil
	}
	return s.fields
}

func errNeverClosed(line int64) error {
	return input.Errorf(line, input.CodeInvalid, "a quote opens a field and is never closed: close it, and write a quote inside a field twice")
}
