package edgelist

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

const (
	sampleFields = 4 * maxColumns
	titleRows    = 10 // the most that may stand above a header
)

// A sample is the start of a delimited file, split by one dialect.
type sample struct {
	dialect
	text    []byte
	start   int     // past a first line that names the delimiter
	rows    rowList // without comments and empty rows
	cut     bool    // the file goes on after them
	tooWide error   // of a row that passes the limit on columns
}

func (s *sample) firstLine() int64 { return 1 + int64(min(s.start, 1)) }

func (s *sample) lineAfter(row *sampleRow) int64 {
	return row.line + int64(bytes.Count(s.text[row.pos:row.end], []byte("\n")))
}

func takeSample(text []byte, start int, d dialect) *sample {
	capacity := min(bytes.Count(text[:min(len(text), 4096)], []byte("\n"))+1, columns.SampleRows)
	rows, fields := make(rowList, 0, capacity), make([][]byte, 0, 2*capacity)
	taken := &sample{dialect: d, text: text, start: start}
	s := splitter{dialect: d, data: text, pos: start, line: taken.firstLine()}
	for gap, marked := false, 0; s.pos < len(text) && len(rows)-marked < columns.SampleRows && len(fields)+marked < sampleFields; {
		if s.skipEmptyLines() {
			gap = true
			continue
		}
		row := sampleRow{pos: s.pos, line: s.line, afterGap: gap}
		switch s.kindOf(text[s.pos:]) {
		case commentLine:
			s.skipLine()
			continue
		case markedLine:
			row.marked, s.fields = true, append(s.fields[:0], d.splitLine(s.skipLine())...)
			marked++
		default:
			if err := s.split(); err == errOpenQuote {
				// The text may just stop short of the closing quote.
				if s.pos, s.fields = len(text), nil; len(rows) >= titleRows {
					continue
				}
			} else if err != nil {
				if fault, ok := errors.AsType[*input.Error](err); ok && fault.TooLarge() {
					taken.tooWide = err
					return taken
				}
				s.fields = s.fields[:0]
				s.skipLine()
			} else if len(s.fields) == 0 {
				gap = true
				continue
			}
		}
		fields = append(fields, s.fields...)
		row.fields, row.cells, row.end = fields[len(fields)-len(s.fields):], s.cells, s.pos
		rows, gap = append(rows, row), false
	}
	taken.rows, taken.cut = rows, s.pos < len(text)
	return taken
}

// sniffTable reads on until it has seen enough rows, and settles the delimiter and the comments.
func sniffTable(w *input.Window, o input.Options) (*sample, error) {
	const enough = 2 * titleRows
	for {
		text := w.WholeLines()
		s, err := chooseDelimiter(text, o)
		full := len(w.Data) > w.Limits.LineBytes
		switch {
		case err != nil:
			return nil, err
		case s.tooWide != nil:
			return nil, s.tooWide
		case w.Ended || s.cut || len(s.rows) >= enough || full && len(s.rows) > 0:
			s.cut = s.cut || !w.Ended
			return s.settleComments(o), nil
		case full && len(w.Data)-len(text) > len(text):
			return nil, w.Limits.LineTooLong(int64(bytes.Count(text, []byte("\n"))) + 1)
		case full:
			return nil, errNoRow(w.Limits)
		}
		if err := w.Slide(0); err != nil {
			return nil, err
		}
	}
}

func errNoRow(limits input.Limits) error {
	return input.Errorf(0, input.CodeTooLarge, "no row comes within the limit of %d bytes: remove the comments or empty lines above the first", limits.LineBytes)
}

// chooseDelimiter prefers the delimiters that are least likely to be part of a field.
func chooseDelimiter(text []byte, o input.Options) (*sample, error) {
	start, given := 0, o.Delimiter
	if o.Input == "tsv" {
		given = cmp.Or(given, "\t")
	}
	// Excel takes the delimiter from such a first line.
	if line, _, _ := bytes.Cut(text, []byte("\n")); len(line) < 10 {
		if hint := bytes.Trim(line, "\"\r"); len(hint) == 5 && bytes.EqualFold(hint[:4], []byte("sep=")) {
			start, given = min(len(line)+1, len(text)), cmp.Or(given, string(hint[4:]))
		}
	}
	take := func(delimiter byte) *sample {
		return takeSample(text, start, dialect{delimiter: delimiter, dicts: true, comment: o.Comment})
	}
	if given != "" {
		return take(given[0]), nil
	}
	var fitting []*sample
	for _, delimiter := range []byte("\t;,|") {
		if bytes.IndexByte(text, delimiter) < 0 {
			continue
		}
		if s := take(delimiter); s.namedRow() >= 0 || len(fitting) == 0 && (s.tooWide != nil || len(s.rows) == 0) {
			return s, nil
		} else if s.fit() >= 0.5 || o.Input == input.Adjacency && s.fit() > 0 { // whose rows may be lone nodes
			fitting = append(fitting, s)
		}
	}
	if len(fitting) == 0 {
		return take(' '), nil
	}
	best := fitting[max(0, slices.IndexFunc(fitting, func(s *sample) bool { return s.fit() >= 0.9 }))]
	// Lists within a field hold more separators than the header does.
	if at := slices.IndexFunc(fitting, func(s *sample) bool { return s.fit() == 1 }); at >= 0 && best.sure()[0].cells == 1 {
		if rows := fitting[at].sure(); rows.all(func(r *sampleRow) bool { return r.cells == rows[0].cells }) {
			best = fitting[at]
		}
	}
	if bytes.IndexByte(text, ' ') >= 0 {
		if spaced := take(' '); spaced.namedRow() >= 0 && best.delimiter != '\t' || spaced.beats(best) && o.Input != input.Adjacency {
			return spaced, nil
		}
	}
	if best.delimiter == ';' && best.rows.all(func(r *sampleRow) bool {
		return bytes.Count(r.at(0), []byte(",")) >= 2 && !bytes.Contains(r.at(0), []byte(", "))
	}) && o.Input != input.Adjacency {
		return nil, input.Ambiguous(best.rows[0].line, input.OneOf("delimiter", "comma", "semicolon"), "both commas and semicolons could separate the fields: send delimiter=comma or delimiter=semicolon")
	}
	return best, nil
}

// sure leaves out the rows that may be comments, unless the file has hardly any others.
func (s *sample) sure() rowList {
	marked := s.rows.count(func(r *sampleRow) bool { return r.marked })
	if marked == 0 {
		return s.rows
	}
	return slices.DeleteFunc(slices.Clone(s.rows), func(r sampleRow) bool {
		return r.marked && (len(s.rows)-marked >= 2 || len(r.fields) < 2)
	})
}

// fit is the share of the rows that the delimiter splits.
func (s *sample) fit() float64 {
	rows := s.sure()
	return float64(rows.count(func(r *sampleRow) bool { return r.filled() >= 2 })) / float64(max(len(rows), 1))
}

// namedRow finds a header with usual names among the first rows, or returns -1.
func (s *sample) namedRow() int {
	for i, row := range s.rows[:min(len(s.rows), titleRows)] {
		if row.marked || len(row.fields) < 2 || isNumber(row.fields[0]) {
			continue
		}
		// The words of a title such as "Flights from Oslo to Rome" are no names.
		if s.delimiter == ' ' && i+1 < len(s.rows) && len(row.fields) > len(s.rows[i+1].fields) {
			continue
		}
		if columns.HasSurePair(texts(row.fields)) {
			return i
		}
		if i+1 < len(s.rows) && !s.rows[i+1].afterGap && i > 1 && row.filled() == s.rows[i-1].filled() && row.filled() == s.rows[i+1].filled() {
			break
		}
	}
	return -1
}

// beats reports whether spaces separate the fields although another delimiter fits too,
// as in "a b 0,5", "1 2<tab>3" and "sp|P1 sp|P2".
func (s *sample) beats(other *sample) bool {
	holds := func(field []byte) bool { return bytes.IndexByte(field, other.delimiter) >= 0 }
	rows := s.sure()
	if rows = rows[min(1, len(rows)/2):]; other.delimiter == '\t' {
		return rows.numeric(0) && rows.numeric(1) && other.sure().count(func(r *sampleRow) bool {
			ids := bytes.Join([][]byte{r.at(0), r.at(1)}, nil)
			return bytes.ContainsRune(ids, ' ') && ids[0] <= '9'
		}) > 0
	}
	return rows.all(func(r *sampleRow) bool {
		u, v, third := r.at(0), r.at(1), r.at(2)
		if holds(u) || holds(v) {
			return other.delimiter == '|' && bytes.Count(u, []byte("|")) == bytes.Count(v, []byte("|")) && holds(bytes.Trim(u, "|")) && (third == nil || isNumber(third))
		}
		return isNumber(third) || isDict(third) || isNumber(u) && isNumber(v)
	})
}

// end is where the sample's last row ends.
func (s *sample) end() int {
	if len(s.rows) == 0 {
		return 0
	}
	return s.rows[len(s.rows)-1].end
}
