package workbook

import (
	"bytes"
	"encoding/xml"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A span is a cell that is merged with those below it, as pandas writes the repeats in an index.
type span struct {
	column, lastRow int // from 0, and from 1
	value           string
}

// spans gives each row of a merged cell its value.
type spans struct {
	starting map[int][]span // by first row
	open     map[int]span   // by column
	pastTop  bool
}

// spansOf reads the list itself, since excelize's GetMergeCells holds the whole sheet as a tree and takes quadratic time.
func spansOf(book *excelize.File, sheet string, r *input.Reading) (*spans, error) {
	s := &spans{starting: map[int][]span{}, open: map[int]span{}}
	text := sheetText(book, sheet)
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
		if err == nil && column == lastColumn {
			s.starting[row] = append(s.starting[row], span{column: column - 1, lastRow: lastRow})
		}
	}
	return s, nil
}

// sheetText follows the workbook's relationships to a sheet's XML.
func sheetText(book *excelize.File, sheet string) []byte {
	file := func(name string) []byte {
		stored, _ := book.Pkg.Load(name)
		text, _ := stored.([]byte)
		return text
	}
	var list struct {
		Relationships []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	at, _ := book.GetSheetIndex(sheet)
	if at < 0 || xml.Unmarshal(file("xl/_rels/workbook.xml.rels"), &list) != nil {
		return nil
	}
	for _, link := range list.Relationships {
		if link.ID == book.WorkBook.Sheets.Sheet[at].ID {
			return file(path.Join("xl", strings.TrimPrefix(link.Target, "/xl/")))
		}
	}
	return nil
}

// fill takes the rows in order. Cells of the top row or of a header are merged for looks, and fill no others.
func (s *spans) fill(row int, cells []string) []string {
	if len(cells) == 0 {
		return cells
	}
	if starting := s.starting[row]; len(starting) > 0 && s.pastTop && !columns.HasSurePair(cells) {
		for _, merged := range starting {
			if merged.column < len(cells) {
				merged.value = cells[merged.column]
				s.open[merged.column] = merged
			}
		}
	}
	s.pastTop = true
	for column, merged := range s.open {
		if row > merged.lastRow {
			delete(s.open, column)
			continue
		}
		cells = append(cells, make([]string, max(0, column+1-len(cells)))...)
		cells[column] = merged.value
	}
	return cells
}
