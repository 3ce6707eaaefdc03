package table

import (
	"context"
	"io"
	"runtime"
	"sync"

	"github.com/eigencut/eigencut/internal/engine/parallel"
)

const (
	// SerialBytes is the buffer of a table that is being written. A longer row takes its own length.
	SerialBytes = 16 << 10

	// Parallel encoding cuts the rows into parts of about partCells cells, each with a buffer of partBytes.
	partBytes = 256 << 10
	partCells = 8 << 10
	maxParts  = 16
)

func partCount() int { return min(4*runtime.GOMAXPROCS(0), maxParts) }

// ParallelBytes is the memory that parallel encoding takes.
func ParallelBytes() int64 { return int64(partCount()) * partBytes }

var (
	serialBuffers = sync.Pool{New: func() any { return new([SerialBytes]byte) }}
	partBuffers   = sync.Pool{New: func() any { return new([partBytes]byte) }}
)

// A textEncoder is a format in which each row is encoded by itself.
type textEncoder[R any] struct {
	opening, closing string
	// separator is the number of bytes at the start of each row that the first row leaves out.
	separator int
	appendRow func(dst []byte, row R) []byte
}

// A textWriter is one writing of a table.
type textWriter[R any] struct {
	ctx     context.Context
	out     io.Writer
	rows    Rows[R]
	encoder textEncoder[R]
	started bool // a row has been written
}

func (t *typedTable[R]) writeText(ctx context.Context, out io.Writer, encoder textEncoder[R], inParallel bool) error {
	if _, err := io.WriteString(out, encoder.opening); err != nil {
		return err
	}
	w := textWriter[R]{ctx: ctx, out: out, rows: t.rows, encoder: encoder}
	cells := 0
	for _, column := range t.columns {
		cells += max(1, column.width)
	}
	grain := partCells/cells + 1
	var err error
	if inParallel && t.rows.Span > grain {
		err = w.writeParallel(grain)
	} else {
		err = w.writeSerial(0, t.rows.Span)
	}
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, encoder.closing)
	return err
}

// emit writes whole rows.
func (w *textWriter[R]) emit(text []byte) error {
	if w.ctx.Err() != nil {
		return context.Cause(w.ctx)
	}
	if len(text) == 0 {
		return nil
	}
	if !w.started {
		text = text[w.encoder.separator:]
		w.started = true
	}
	_, err := w.out.Write(text)
	return err
}

// nearlyFull leaves room for a usual row, so that the buffer seldom has to grow.
func nearlyFull(text []byte, capacity int) bool { return len(text) > capacity-capacity/16 }

func (w *textWriter[R]) writeSerial(lo, hi int) error {
	buffer := serialBuffers.Get().(*[SerialBytes]byte)
	defer serialBuffers.Put(buffer)
	text := buffer[:0]
	for row := range w.rows.Range(lo, hi) {
		text = w.encoder.appendRow(text, row)
		if nearlyFull(text, SerialBytes) {
			if err := w.emit(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	return w.emit(text)
}

// A part is a range of rows that one worker encodes.
type part struct {
	buffer *[partBytes]byte
	lo, hi int
	text   []byte // nil if the rows do not fit the buffer
}

// writeParallel encodes several parts at a time, and writes them in order.
func (w *textWriter[R]) writeParallel(grain int) error {
	parts := make([]part, min(parallel.Chunks(w.rows.Span, grain), partCount()))
	for i := range parts {
		parts[i].buffer = partBuffers.Get().(*[partBytes]byte)
		defer partBuffers.Put(parts[i].buffer)
	}
	return parallel.Run(w.ctx, func(team *parallel.Team) error {
		for first := 0; first < w.rows.Span; first += grain * len(parts) {
			size := min(w.rows.Span-first, grain*len(parts))
			team.For(size, grain, func(_, lo, hi int) { w.encodePart(&parts[lo/grain], first+lo, first+hi) })
			for _, p := range parts[:parallel.Chunks(size, grain)] {
				if err := w.writePart(p); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (w *textWriter[R]) encodePart(p *part, lo, hi int) {
	*p = part{buffer: p.buffer, lo: lo, hi: hi}
	text := p.buffer[:0]
	for row := range w.rows.Range(lo, hi) {
		text = w.encoder.appendRow(text, row)
		if nearlyFull(text, partBytes) {
			return
		}
	}
	p.text = text
}

// writePart encodes very long rows again, a few at a time, so that memory does not depend on the length of ids.
func (w *textWriter[R]) writePart(p part) error {
	if p.text == nil {
		return w.writeSerial(p.lo, p.hi)
	}
	return w.emit(p.text)
}
