// Package edgelist reads delimited text: lists of edges, and also adjacency lists, matrices and tables of labels.
//
// A sample of the first rows settles the layout. The rows of an edge list are then parsed on all cores.
package edgelist

import (
	"bytes"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A listReader hands the chunks of an edge list to the builder, in the order of the file.
type listReader struct {
	b       *build.Builder
	layout  *layout
	line    int64  // where the next chunk starts, or the open row
	open    []byte // a row whose quote the chunks so far have not closed
	headers int64
	doubts  []doubt
}

// Read reads delimited text as the option input says, or else as its first rows show.
func Read(src *input.Source, b *build.Builder) error { return readList(src, b, chunkBytes) }

func readList(src *input.Source, b *build.Builder, chunkSize int) error {
	w := input.NewWindow(src)
	s, err := sniffTable(&w, b.Options)
	if err != nil {
		return err
	}
	switch kind := b.Options.Input; {
	case kind == input.Vectors:
		return readVectors(&w, s, b)
	case len(s.rows) == 0:
		return input.Errorf(0, input.CodeEmpty, "the input has no edges, only comments or empty lines: send rows of two node ids, and comment=none if the ids start with # or %%")
	case kind == input.Adjacency:
		return readAdjacency(&w, s, b)
	case kind == input.Matrix || kind == input.Incidence || s.isMatrix(b.Options):
		return readGrid(&w, s, b)
	}
	l, err := planLayout(s, b)
	if err != nil {
		return err
	}
	r := listReader{b: b, layout: l, line: l.line}
	w.Pos = l.start
	if rest := w.Data[w.Pos:]; w.Ended && len(rest) <= chunkSize {
		err = r.readSmall(rest)
	} else {
		err = r.readChunks(&w, chunkSize)
	}
	if err != nil {
		return err
	}
	return r.finish()
}

func isWide(r *sampleRow) bool { return r.cells > 2 }

func (r *listReader) readSmall(text []byte) error {
	c := r.newChunk()
	defer c.recycle()
	r.b.Prepare(&c.EdgeBuffer)
	c.parse(text, 0)
	return r.commit(c)
}

// commit takes a chunk that was parsed as if it began with a row on line 0.
func (r *listReader) commit(c *chunk) error {
	b, text := r.b, c.data
	if len(r.open) > 0 {
		var err error
		if r.open, err = input.RoomFor(r.open, len(text), &b.Memory); err != nil {
			return err
		}
		// Quotes that come in pairs cannot close the field, and parsing it again for each chunk would be quadratic.
		staysOpen := bytes.Count(text, []byte(`"`)) == 2*bytes.Count(text, []byte(`""`))
		if text = append(r.open, text...); staysOpen {
			return r.keepOpen(text)
		}
		c.parse(text, 0)
	}
	if err := b.Take(&c.EdgeBuffer, r.line); err != nil {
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
	b.Info.CommentLines += c.comments
	r.line, r.headers = r.line+c.line, r.headers+c.headers
	return r.keepOpen(text[c.pos:])
}

func (r *listReader) keepOpen(row []byte) (err error) {
	if len(row) > r.b.Limits.LineBytes {
		return r.b.Limits.LineTooLong(r.line)
	}
	r.open, err = input.Append(r.open[:0], &r.b.Memory, row...)
	return err
}

var (
	headerFixes       = input.OneOf("header", "true", "false")
	spreadsheetErrors = []string{"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}
)

// finish settles what only the whole file can tell.
func (r *listReader) finish() error {
	b, l := r.b, r.layout
	if len(r.open) > 0 {
		return errNeverClosed(r.line)
	}
	if r.headers > 0 {
		b.Note("Rows that repeat the header are no edges: %d.", r.headers)
	}
	batches := b.Batches()
	if len(batches) == 0 {
		return nil
	}
	if l.dicts && batches[len(batches)-1].Weights != nil {
		b.Info.ReadAs.Weight = l.weightKey
	}
	for _, id := range spreadsheetErrors {
		if _, found := b.Lookup([]byte(id)); found && b.Info.ReadAs.Sheet != "" {
			return input.Errorf(0, input.CodeInvalid, "a node id is the spreadsheet error %s: correct or remove its row", id)
		}
	}
	if l.unsettled > 0 && !firstRowRecurs(batches) {
		return input.Ambiguous(l.unsettled, headerFixes, "the first row may be a header or an edge, since its fields are neither usual column names nor ids in other rows: send header=true or header=false")
	}
	if l.numbers && l.header == nil && b.Options.Header == nil && firstRowCounts(batches, b.Rows()) {
		return input.Ambiguous(0, headerFixes, "the first row looks like the numbers of nodes and edges: send header=true to skip it, or header=false if it is an edge")
	}
	return r.settleDoubts()
}

// settleDoubts refuses the comments that could well be rows.
func (r *listReader) settleDoubts() error {
	if len(r.doubts) == 0 {
		return nil
	}
	b, l := r.b, r.layout
	var startsID [256]bool
	for node := range int32(b.Nodes()) {
		startsID[b.ID(node)[0]] = true
	}
	for _, d := range r.doubts {
		mark := d.source[:1]
		// A line whose source is a node once the mark is gone is a row that was commented out.
		linksNode := b.MayKnow(build.Target, d.target) && !b.MayKnow(build.Source, d.source[1:])
		switch {
		case slices.Contains(spreadsheetErrors, d.source):
			return input.Errorf(d.line, input.CodeInvalid, "the node id is the spreadsheet error %s: correct or remove the row", d.source)
		case min(l.Source, l.Target) > 0, startsID[mark[0]], !l.numbers && (strings.HasPrefix(d.target, mark) || linksNode):
			return input.Ambiguous(d.line, input.OneOf("comment", input.NoComment, mark),
				"%s may start a comment or a row: send comment=none to read such lines as rows, or comment=%%%X (which is %s) to skip them", input.Excerpt(d.source), mark, mark)
		}
	}
	return nil
}

// firstRowRecurs reports whether a different row names one of the first row's nodes.
func firstRowRecurs(batches []graph.Batch) bool {
	u, v := batches[0].Ends[0], batches[0].Ends[1]
	for _, batch := range batches {
		for row := range slices.Chunk(batch.Ends, 2) {
			if (row[0] != u || row[1] != v) && (slices.Contains(row, u) || slices.Contains(row, v)) {
				return true
			}
		}
	}
	return false
}

// firstRowCounts reports whether the first row is "n m", above m rows whose ids are at most n.
func firstRowCounts(batches []graph.Batch, rows int64) bool {
	nodes, edges := batches[0].Ends[0], batches[0].Ends[1]
	if int64(edges) != rows-1 || nodes < 4 || edges <= nodes {
		return false
	}
	beyond := 0
	for _, batch := range batches {
		for _, end := range batch.Ends {
			if end > nodes {
				beyond++
			}
		}
	}
	return beyond == 1
}
