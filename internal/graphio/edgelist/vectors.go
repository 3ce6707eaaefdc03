package edgelist

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/vectors"
)

// A vectorReader makes a vector of each row of a table.
type vectorReader struct {
	vectors.Layout
	b      *build.Builder
	table  []vectors.Column
	mark   decimalMark
	vector []float32
}

func readVectors(w *input.Window, s *sample, b *build.Builder) error {
	if err := vectors.Start(b); err != nil || len(s.rows) == 0 {
		return err
	}
	rows := s.sure()
	if len(rows) == 0 {
		return nil
	}
	hasHeader, err := startsWithNames(rows, b.Options.Header)
	if err != nil {
		return err
	}
	s.report(&b.Info.ReadAs, input.Vectors, hasHeader)
	var names []string
	pos, line := s.start, s.firstLine()
	if top := &rows[0]; hasHeader {
		names, pos, line, rows = texts(top.fields), top.end, s.lineAfter(top), rows[1:]
	}
	if len(rows) == 0 {
		return nil
	}
	r := vectorReader{b: b, table: describeColumns(names, rows)}
	if r.Layout, err = vectors.Choose(b, r.table); err != nil {
		return err
	}
	for _, row := range rows {
		for _, column := range r.Values {
			if field := row.at(column); r.mark == 0 && isNumber(field) {
				r.mark = markOf(field)
			}
		}
	}
	isRow := func(row *sampleRow) bool {
		return len(row.fields) == len(r.table) && isNumber(row.at(r.Values[len(r.Values)-1]))
	}
	return eachRow(w, s.dialect, pos, line, isRow, r.addRow)
}

// isText is true of text that is neither a number nor a way to write a missing one.
func isText(field []byte) bool {
	missing := []string{"na", "n/a", "null", "none", "?", "-", "."}
	return !isCell(field) && !slices.Contains(missing, strings.ToLower(string(field))) && !slices.Contains(spreadsheetErrors, string(field))
}

// holdsValues puts up with some words in a column of numbers, so that they are refused with their place.
func (rows rowList) holdsValues(column int) bool {
	words := rows.count(func(r *sampleRow) bool { return isText(r.at(column)) })
	numbers := rows.count(func(r *sampleRow) bool { return len(r.at(column)) > 0 && isCell(r.at(column)) })
	return words <= numbers
}

// startsWithNames knows a header by its words above numbers, or by numbers that count the columns, as pandas writes them.
func startsWithNames(rows rowList, given *bool) (bool, error) {
	if given != nil {
		return *given, nil
	}
	top, below := &rows[0], rows[1:]
	if len(top.fields) == 0 {
		return false, nil // it is broken, which the reader will say
	}
	if len(below) == 0 {
		return !slices.ContainsFunc(top.fields, isNumber), nil
	}
	var words, numbers int
	counts, previous := true, math.NaN()
	for i, field := range top.fields {
		switch {
		case !below.holdsValues(i):
		case isText(field):
			words++
		case isNumber(field):
			counts = counts && digits(field) == len(field) && (numbers == 0 || top.number(i) == previous+1)
			numbers, previous = numbers+1, top.number(i)
		}
	}
	corner := columns.PlainName(string(top.at(0)))
	namesRows := len(top.at(0)) == 0 && counts || corner != "" && digits(top.at(0)) == 0 && (columns.IsIndex(corner) || columns.IsNodeNoun(corner))
	whole := func(r *sampleRow) bool {
		return !slices.ContainsFunc(r.fields, func(field []byte) bool { return isNumber(field) && digits(field) < len(field) })
	}
	const surelyCounts = 5 // so many whole numbers in a run are no chance
	switch {
	case words > 0 && words >= numbers || namesRows:
		return true, nil
	case !counts || numbers < 2 || previous > float64(numbers):
		return false, nil
	case numbers >= surelyCounts || !below.most(whole):
		return true, nil
	}
	return false, input.Ambiguous(top.line, headerFixes, "the first row may number the columns or be a vector: send header=true or header=false")
}

// describeColumns numbers the columns from 1 if they have no names.
func describeColumns(names []string, rows rowList) []vectors.Column {
	if names != nil && rows.all(func(r *sampleRow) bool { return len(r.fields) == len(names)+1 }) && rows.distinct(0) {
		names = append([]string{""}, names...) // R leaves the corner out
	}
	width := rows.width()
	if rows.most(func(r *sampleRow) bool { return r.cells == 1 }) {
		width = 1
	}
	table := make([]vectors.Column, cmp.Or(len(names), width))
	for i := range table {
		table[i] = vectors.Column{Name: strconv.Itoa(i + 1), Values: rows.holdsValues(i)}
		if i < len(names) {
			table[i].Name, table[i].IsIndex = cmp.Or(names[i], table[i].Name), names[i] == ""
		}
	}
	table[0].Keys = !table[0].Values && rows.distinct(0)
	return table
}

func (r *vectorReader) addRow(row *sampleRow) error {
	if len(row.fields) > len(r.table) || row.cells < len(r.table) && r.b.Info.ReadAs.Sheet == "" {
		return r.b.Fail(input.CodeInvalid, "the row has %d fields, but the table has %d columns: give all vectors the same length", len(row.fields), len(r.table))
	}
	r.vector = r.vector[:0]
	for _, column := range r.Values {
		field := row.at(column)
		number, ok := cellValue(field, r.mark)
		value, finite := vectors.Value(number)
		if !ok || !finite || len(field) == 0 {
			return vectors.BadValue(r.b.Line, "the value in the column "+input.Excerpt(r.table[column].Name), field)
		}
		r.vector = append(r.vector, value)
	}
	if r.ID >= 0 {
		if err := vectors.Name(r.b, row.at(r.ID)); err != nil {
			return err
		}
	}
	return vectors.Add(r.b, r.vector, 0)
}
