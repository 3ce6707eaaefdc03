package edgelist

import (
	"cmp"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// eachRow calls use with every row from a place on, one at a time, and keeps the reading's line in step.
// A line that may be a comment or a row counts as a row if isRow says so.
func eachRow(w *input.Window, d dialect, pos int, line int64, isRow func(*sampleRow) bool, use func(*sampleRow) error) error {
	d.dicts = false
	rows := splitter{dialect: d, pos: pos, line: line}
	var row sampleRow
	for {
		var err error
		for rows.data = w.WholeLines(); rows.pos < len(rows.data) && err == nil; {
			w.Line, rows.arena = rows.line, rows.arena[:0]
			start, kind := rows.pos, rows.kindOf(rows.data[rows.pos:])
			if kind == rowLine {
				err = rows.split()
				row.fields, row.cells = rows.fields, rows.cells
			} else if row.fields = rows.splitLine(rows.skipLine()); kind == commentLine || !isRow(&row) {
				w.Info.CommentLines++
				row.fields = nil
			} else {
				row.cells = maxColumns
			}
			if rows.pos-start-1 > w.Limits.LineBytes {
				return w.Limits.LineTooLong(w.Line)
			}
			if err == nil && len(row.fields) > 0 {
				err = use(&row)
			}
		}
		switch {
		case err == errOpenQuote && w.Ended:
			return errNeverClosed(rows.line)
		case err != nil && err != errOpenQuote || w.Ended:
			return err
		}
		w.Pos, rows.pos = rows.pos, 0
		if err := cmp.Or(w.Canceled(), w.Slide(rows.line)); err != nil {
			return err
		}
	}
}
