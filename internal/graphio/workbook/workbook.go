// Package workbook reads the sheet of edges in an Excel workbook, by the same rules as CSV.
package workbook

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/edgelist"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// Is reports whether a zip archive is a workbook.
func Is(archive *zip.Reader) bool {
	return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" })
}

// Read reads the workbook in data, whose table of contents is the archive.
func Read(data []byte, archive *zip.Reader, b *build.Builder) error {
	var table edgelist.Cells
	lacksResults, err := copySheet(&table, data, archive, b)
	if err == nil {
		err = table.Read(b)
	}
	if lacksResults {
		err = explainUncalculated(err, b)
	}
	if as := &b.Info.ReadAs; as.Input == "csv" {
		as.Input = "excel"
	}
	return input.InRows(err, 0)
}

// excelize unpacks every file, and makes a tree of each but the sheets. These are the bytes that it takes for a byte.
// archive/zip holds the files to their declared sizes.
const sheetCost, treeCost = 3, 24

func copySheet(table *edgelist.Cells, data []byte, archive *zip.Reader, b *build.Builder) (lacksResults bool, err error) {
	total := int64(0)
	for _, file := range archive.File {
		size, cost := int64(min(file.UncompressedSize64, 1<<50)), int64(treeCost)
		if strings.HasPrefix(file.Name, "xl/worksheets/sheet") || strings.HasPrefix(file.Name, "xl/media/") {
			cost = sheetCost
		}
		if err := b.Unpack(size); err != nil {
			return false, err
		}
		if err := b.Reserve(cost * size); err != nil {
			return false, err
		}
		total += size
	}
	defer func() {
		if cause := recover(); cause != nil { // excelize trusts some of the indexes in a file
			err = damaged(fmt.Errorf("%v", cause))
		}
	}()
	// With equal limits nothing goes to a temporary file.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: total + 1, UnzipXMLSizeLimit: total + 1})
	if err != nil {
		return false, damaged(err)
	}
	defer book.Close()
	sheet, err := chooseSheet(book, b.Options.Sheet)
	if err != nil {
		return false, err
	}
	b.Info.ReadAs.Sheet = sheet
	b.Line = 0
	marked, err := markUncalculated(book, sheet, b.Reading)
	if err != nil {
		return false, err
	}
	form := formOf(book, sheet)
	merged, err := spansOf(book, sheet, b.Reading)
	if err != nil {
		return false, err
	}
	for cells, err := range rows(book, sheet, asStored) {
		if b.Line++; err != nil {
			return false, err
		}
		if marked && isLoneFormula(cells) {
			cells = nil
		}
		lacksResults = lacksResults || marked && slices.Contains(cells, uncalculated)
		cells = merged.fill(int(b.Line), cells)
		if err := table.AddRow(form.tidy(cells, b.Reading), b.Reading); err != nil {
			return false, err
		}
	}
	return lacksResults, nil
}

func damaged(err error) error {
	return input.Errorf(0, input.CodeInvalid, "the workbook cannot be read (%.200v): save it again, or save the edges as CSV", err)
}

// Values count as they are stored, since a cell's format may round them.
var asStored, asShown = excelize.Options{RawCellValue: true}, excelize.Options{}

func rows(book *excelize.File, sheet string, options excelize.Options) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		cursor, err := book.Rows(sheet)
		for count := 0; err == nil && cursor.Next(); count++ {
			var cells []string
			if cells, err = cursor.Columns(options); count >= excelize.TotalRows {
				err = excelize.ErrMaxRows
			}
			if err == nil && !yield(cells, nil) {
				return
			}
		}
		if err == nil {
			err = cursor.Error()
		}
		if err != nil {
			yield(nil, damaged(err))
		}
	}
}

// sheetPart follows the workbook's relationships to a sheet's XML.
func sheetPart(book *excelize.File, sheet string) (name string, text []byte) {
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
		return "", nil
	}
	for _, link := range list.Relationships {
		if link.ID == book.WorkBook.Sheets.Sheet[at].ID {
			name = path.Join("xl", strings.TrimPrefix(link.Target, "/xl/"))
			return name, file(name)
		}
	}
	return "", nil
}

// chooseSheet takes the sheet that the option names, or else the one called Edges, as in NodeXL,
// or else the only one with cells, or else the only one with a usual pair of column names.
func chooseSheet(book *excelize.File, option string) (string, error) {
	const mostSheets = 100
	sheets := book.GetSheetList()
	if at := slices.IndexFunc(sheets, func(name string) bool { return strings.EqualFold(name, cmp.Or(option, "edges")) }); at >= 0 {
		return sheets[at], nil
	}
	fixes := func(names []string) []input.Fix { return input.OneOf("sheet", names[:min(len(names), topRows)]...) }
	if option != "" || len(sheets) > mostSheets {
		return "", input.Errorf(0, input.CodeOption, "the workbook has the sheets %s: name one of them with sheet", columns.List(sheets))
	}
	var filled, paired []string
	for _, sheet := range sheets {
		cells := top(book, sheet, asStored)
		if len(cells) > 0 {
			filled = append(filled, sheet)
		}
		if slices.ContainsFunc(cells, columns.HasPair) {
			paired = append(paired, sheet)
		}
	}
	switch {
	case len(filled) == 0:
		return "", input.Errorf(0, input.CodeEmpty, "the workbook has no cells: send one with rows of two node ids")
	case len(filled) == 1:
		return filled[0], nil
	case len(paired) == 1:
		return paired[0], nil
	}
	return "", input.Ambiguous(0, fixes(filled), "each of the sheets %s could hold the edges: name one with sheet", columns.List(filled))
}
