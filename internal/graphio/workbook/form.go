package workbook

import (
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

const topRows = 12 // with cells, that show what a sheet holds

// A form is what the top rows show of a sheet's columns.
type form struct {
	indent     int         // empty columns to the left of the table
	dates      map[int]int // a column's cells that show a number as a date, less those that show it as a number
	visibility int         // where NodeXL marks the rows to skip; -1 in other sheets
}

var shortDate = regexp.MustCompile(`^\d\d?-\d\d-\d\d$`) // Excel's built-in format 14

// top returns the first rows that have cells.
func top(book *excelize.File, sheet string, options excelize.Options) (found [][]string) {
	for cells, err := range rows(book, sheet, options) {
		if err != nil || len(found) == topRows {
			break
		}
		if len(cells) > 0 {
			found = append(found, cells)
		}
	}
	return found
}

func formOf(book *excelize.File, sheet string) form {
	f := form{indent: math.MaxInt, dates: map[int]int{}, visibility: -1}
	stored := map[string]bool{}
	for _, cell := range slices.Concat(top(book, sheet, asStored)...) {
		stored[cell] = true
	}
	for _, cells := range top(book, sheet, asShown) {
		for column, cell := range cells {
			if cell != "" {
				f.indent = min(f.indent, column)
			}
			// Text that reads like a date, as a title may, is stored as it is shown.
			formatted := cell != "" && !stored[cell]
			if formatted && (columns.IsTime([]byte(cell)) || shortDate.MatchString(cell)) {
				f.dates[column]++
			} else if formatted || input.IsFloat([]byte(cell)) {
				f.dates[column]--
			}
		}
		if slices.Contains(cells, "Vertex 1") {
			f.visibility = slices.Index(cells, "Visibility")
		}
	}
	return f
}

// tidy returns a row's cells as CSV of the table alone would have them.
func (f form) tidy(cells []string, r *input.Reading) []string {
	if f.visibility >= 0 && f.visibility < len(cells) && cells[f.visibility] == "Skip" {
		r.Note("Rows whose Visibility is Skip are no edges, as in NodeXL.")
		return nil
	}
	for column, cell := range cells {
		if f.dates[column] <= 0 { // Dates are stored as numbers, which would pass for ids or weights.
			continue
		}
		if days, ok := input.ParseFloat([]byte(cell)); ok {
			if moment, err := excelize.ExcelDateToTime(days, false); err == nil {
				cells[column] = moment.Format(time.DateTime)
			}
		}
	}
	if indent := min(f.indent, len(cells)); !slices.ContainsFunc(cells[:indent], func(cell string) bool { return cell != "" }) {
		return cells[indent:]
	}
	return cells
}
