package graphio

import (
	"bytes"
	"slices"
	"strings"
)

// delimitedInputs are the values of the input option for edge lists, with the delimiter that each implies.
var delimitedInputs = map[string]string{"csv": "", "tsv": "\t", "edgelist": ""}

// A listReader hands the chunks of an edge list to the builder, in the order of the file.
type listReader struct {
	b       *builder
	layout  *layout
	line    int64  // where the next chunk starts, or the open row
	open    []byte // a row whose quote the chunks so far have not closed
	headers int64
	doubts  []doubt
}

func readDelimited(src *source, b *builder) error {
	return readList(src, b, chunkBytes)
}

func readList(src *source, b *builder, chunkSize int) error {
	w := newWindow(src, b)
	s, err := sniffTable(&w, b.options)
	if err != nil {
		return err
	}
	l, err := planLayout(s, b)
	if err != nil {
		return err
	}
	r := listReader{b: b, layout: l, line: l.line}
	w.pos = l.start
	if rest := w.data[w.pos:]; w.ended && len(rest) <= chunkSize {
		err = r.readSmall(rest)
	} else {
		err = r.readChunks(&w, chunkSize)
	}
	if err != nil {
		return err
	}
	return r.finish()
}

func (r *listReader) readSmall(text []byte) error {
	c := r.newChunk()
	defer c.recycle()
	c.known = r.b.table.idView
	c.parse(text, 0)
	return r.commit(c)
}

// commit takes a chunk that was parsed as if it began with a row on line 0.
func (r *listReader) commit(c *chunk) error {
	b, text := r.b, c.data
	if len(r.open) > 0 {
		var err error
		if r.open, err = roomFor(r.open, len(text), &b.ledger); err != nil {
			return err
		}
		// Quotes that come in pairs cannot close the field, and parsing it again for each chunk would be quadratic.
		staysOpen := bytes.Count(text, []byte(`"`)) == 2*bytes.Count(text, []byte(`""`))
		if text = append(r.open, text...); staysOpen {
			return r.keepOpen(text)
		}
		c.parse(text, 0)
	}
	if err := b.take(&c.edgeBuffer, r.line); err != nil {
		return err
	}
	if err := b.keepLones(c.lones...); err != nil {
		return err
	}
	if c.err != nil && c.err != errOpenQuote {
		c.parse(text, r.line) // for the line in the message
		return c.err
	}
	for _, d := range c.doubts[:min(len(c.doubts), maxDoubts-len(r.doubts))] {
		d.line += r.line
		r.doubts = append(r.doubts, d)
	}
	b.info.CommentLines += c.comments
	r.line, r.headers = r.line+c.line, r.headers+c.headers
	return r.keepOpen(text[c.pos:])
}

func (r *listReader) keepOpen(row []byte) (err error) {
	if len(row) > r.b.limits.LineBytes {
		return r.b.limits.lineTooLong(r.line)
	}
	if r.open, err = roomFor(r.open[:0], len(row), &r.b.ledger); err == nil {
		r.open = append(r.open, row...)
	}
	return err
}

// finish settles what only the whole file can tell.
func (r *listReader) finish() error {
	b := r.b
	if len(r.open) > 0 {
		return errNeverClosed(r.line)
	}
	if r.headers > 0 {
		b.note("Rows that repeat the header are no edges: %d.", r.headers)
	}
	if r.layout.dicts && b.weighted {
		b.info.ReadAs.Weight = r.layout.weightKey
	}
	if b.seal(); b.rows == 0 {
		return nil
	}
	if r.layout.unsettled > 0 && !b.firstRowRecurs() {
		return errorAt(r.layout.unsettled, CodeAmbiguous, "the first row may be a header or an edge, since its fields are neither usual column names nor ids in other rows: send header=true or header=false")
	}
	if r.layout.numbers && r.layout.header == nil && b.options.Header == nil && b.firstRowCounts() {
		return errorAt(0, CodeAmbiguous, "the first row looks like the numbers of nodes and edges: send header=true to skip it, or header=false if it is an edge")
	}
	marks := b.idMarks(len(r.doubts) > 0)
	for _, d := range r.doubts {
		// A line whose source is a node once the mark is gone is a row that was commented out.
		mark := d.source[:1]
		if slices.Contains(spreadsheetErrors, d.source) {
			return errorAt(d.line, CodeInvalid, "the node id is the spreadsheet error %s: correct or remove the row", d.source)
		}
		if strings.Contains(marks, mark) || !r.layout.numbers && (strings.HasPrefix(d.target, mark) || r.isNode(1, d.target) && !r.isNode(0, d.source[1:])) {
			return errorAt(d.line, CodeAmbiguous, "%s may start a comment or be a node id: send comment=none to read such lines as rows, or comment=%%%X (which is %s) to skip them", excerpt(d.source), mark, mark)
		}
	}
	return nil
}

var spreadsheetErrors = []string{"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}

func (r *listReader) isNode(side int, id string) bool {
	text := []byte(r.layout.prefixes[side] + id)
	number, isNumber := parseNumber(text)
	_, found := r.b.lookup(text)
	return found || isNumber && number <= r.b.largest
}

// idMarks lists the comment marks that some id starts with.
func (b *builder) idMarks(wanted bool) (marks string) {
	for at := 0; wanted && at < len(b.table.ids.Ends); at++ {
		if first := b.table.ids.At(at)[0]; (first == '#' || first == '%') && strings.IndexByte(marks, first) < 0 {
			marks += string(first)
		}
	}
	return marks
}

// firstRowRecurs reports whether a different row names one of the first row's nodes. The rows are sealed.
func (b *builder) firstRowRecurs() bool {
	u, v := b.batches[0].Ends[0], b.batches[0].Ends[1]
	for _, batch := range b.batches {
		for row := range slices.Chunk(batch.Ends, 2) {
			if (row[0] != u || row[1] != v) && (slices.Contains(row, u) || slices.Contains(row, v)) {
				return true
			}
		}
	}
	return false
}

// firstRowCounts reports whether the first row is "n m", above m rows whose ids are at most n. The rows are sealed.
func (b *builder) firstRowCounts() bool {
	nodes, edges := b.batches[0].Ends[0], b.batches[0].Ends[1]
	if int64(edges) != b.rows-1 || nodes < 4 || edges <= nodes {
		return false
	}
	beyond := 0
	for _, batch := range b.batches {
		for _, end := range batch.Ends {
			if end > nodes {
				beyond++
			}
		}
	}
	return beyond == 1
}
