package workbook

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A span is a cell that is merged with those below it, as pandas writes the repeats in an index.
type span struct {
	column, lastRow int  // from 0, and from 1
	wide            bool // it is merged with those beside it, and fills none
	value           string
}

// spans gives each row of a merged cell its value.
type spans struct {
	starting  map[int][]span // by first row
	open      map[int]span   // by column
	pastTop   bool           // no header can follow, unless its names are usual
	headerEnd int            // the second row of a header that has two
}

// spansOf reads the list itself, since excelize's GetMergeCells holds the whole sheet as a tree and takes quadratic time.
func spansOf(book *excelize.File, sheet string, r *input.Reading) (*spans, error) {
	headless := r.Options.Header != nil && !*r.Options.Header || r.Options.Header == nil && input.IsFloat([]byte(r.Options.Source))
	s := &spans{starting: map[int][]span{}, open: map[int]span{}, pastTop: headless}
	_, text := sheetPart(book, sheet)
	start := bytes.LastIndex(text, []byte("<mergeCells"))
	if start < 0 {
		return s, nil
	}
	if err := r.Reserve(treeCost * int64(len(text)-start)); err != nil {
		return nil, err
	}
	var list struct {
		Cells []struct {
			Range string `xml:"ref,attr"`
		} `xml:"mergeCell"`
	}
	if err := xml.Unmarshal(text[start:], &list); err != nil {
		return nil, damaged(err)
	}
	for _, cell := range list.Cells {
		first, last, _ := strings.Cut(cell.Range, ":")
		column, row, err := excelize.CellNameToCoordinates(first)
		lastColumn, lastRow, _ := excelize.CellNameToCoordinates(last)
		if err == nil {
			s.starting[row] = append(s.starting[row], span{column: column - 1, lastRow: lastRow, wide: lastColumn > column})
		}
	}
	return s, nil
}

// fill takes the rows in order. A header of two rows comes out as one, in the second.
func (s *spans) fill(row int, cells []string) []string {
	if len(cells) == 0 && row != s.headerEnd {
		return nil
	}
	starting := slices.DeleteFunc(s.starting[row], func(merged span) bool { return merged.column >= len(cells) })
	if s.isTallHeader(row, cells, starting) {
		s.lowerHeader(row, cells, starting)
		return nil
	}
	for _, merged := range starting {
		if merged.value = cells[merged.column]; !merged.wide {
			s.open[merged.column] = merged
		}
	}
	for column, merged := range s.open {
		if row > merged.lastRow {
			delete(s.open, column)
			continue
		}
		cells = append(cells, make([]string, max(0, column+1-len(cells)))...)
		cells[column] = merged.value
	}
	// A title has one cell.
	s.pastTop = s.pastTop || slices.ContainsFunc(cells[:max(0, len(cells)-1)], func(cell string) bool { return cell != "" })
	return cells
}

// lowerHeader puts each name in the row below, over any unit there. Headings above several columns stay behind,
// unless they name the ends.
func (s *spans) lowerHeader(row int, cells []string, starting []span) {
	s.headerEnd = row + 1
	names, headings := slices.Clone(cells), []string(nil)
	for _, merged := range starting {
		if merged.wide && merged.lastRow == row {
			headings, names[merged.column] = append(headings, cells[merged.column]), ""
		}
	}
	if columns.HasSurePair(headings) {
		names = cells
	}
	for column, name := range names {
		if name != "" {
			s.open[column] = span{lastRow: s.headerEnd, value: name}
		}
	}
}

// isTallHeader tells a header from a first edge whose source is merged: it also has usual names,
// a heading above several columns, or two merged cells side by side.
func (s *spans) isTallHeader(row int, cells []string, starting []span) bool {
	isNumber := func(cell string) bool { return input.IsFloat([]byte(cell)) }
	if len(starting) < 2 || s.pastTop && !columns.HasSurePair(cells) || slices.ContainsFunc(cells, isNumber) {
		return false
	}
	slices.SortFunc(starting, func(a, b span) int { return a.column - b.column })
	lowest := slices.MaxFunc(starting, func(a, b span) int { return a.lastRow - b.lastRow })
	hasWide := slices.ContainsFunc(starting, func(merged span) bool { return merged.wide })
	return lowest.lastRow == row+1 && (hasWide || columns.HasSurePair(cells) || starting[1].column == starting[0].column+1)
}
