package edgelist

import (
	"math"
	"strconv"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A sampleRow is one of a file's first rows.
type sampleRow struct {
	fields   [][]byte // none if the row is broken
	cells    int
	pos, end int
	line     int64
	marked   bool // it may be a comment
	afterGap bool // an empty row comes before it
}

// at returns a field, which is empty if the row is too short.
func (r *sampleRow) at(column int) []byte {
	if column < len(r.fields) {
		return r.fields[column]
	}
	return nil
}

// number is NaN if the field is none.
func (r *sampleRow) number(column int) float64 {
	if value, ok := input.ParseFloat(r.at(column)); ok {
		return value
	}
	return math.NaN()
}

// countsColumns reports whether the fields from the second on go up by one, as the names do that pandas makes up.
func (r *sampleRow) countsColumns() bool {
	for i := 1; i < len(r.fields); i++ {
		if !isNumber(r.fields[i]) || digits(r.fields[i]) < len(r.fields[i]) || i > 1 && r.number(i) != r.number(i-1)+1 {
			return false
		}
	}
	return len(r.fields) > 1
}

func (r *sampleRow) filled() (count int) {
	for _, field := range r.fields {
		count += min(len(field), 1)
	}
	return count
}

func texts(fields [][]byte) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = string(field)
	}
	return names
}

type rowList []sampleRow

func (rows rowList) count(holds func(*sampleRow) bool) (count int) {
	for i := range rows {
		if holds(&rows[i]) {
			count++
		}
	}
	return count
}

// all is false if there are no rows.
func (rows rowList) all(holds func(*sampleRow) bool) bool {
	for i := range rows {
		if !holds(&rows[i]) {
			return false
		}
	}
	return len(rows) > 0
}

func (rows rowList) most(holds func(*sampleRow) bool) bool { return 2*rows.count(holds) > len(rows) }

func (rows rowList) numeric(column int) bool {
	return rows.all(func(r *sampleRow) bool { return isNumber(r.at(column)) })
}

// values counts how often each field occurs in some columns.
func (rows rowList) values(columns ...int) map[string]int {
	counts := make(map[string]int)
	for i := range rows {
		for _, column := range columns {
			counts[string(rows[i].at(column))]++
		}
	}
	return counts
}

// width is the commonest number of fields above one, and of two such the earlier.
func (rows rowList) width() int {
	if rows.all(func(r *sampleRow) bool { return len(r.fields) == len(rows[0].fields) }) {
		return max(len(rows[0].fields), 2)
	}
	counts, best := make(map[int]int), 2
	for i := range rows {
		if width := len(rows[i].fields); width > 1 {
			if counts[width]++; counts[width] > counts[best] {
				best = width
			}
		}
	}
	return best
}

// isNumber knows numbers as any spreadsheet writes them. Words such as NaN are none.
func isNumber(text []byte) bool {
	if len(text) == 0 || text[0] > '9' {
		return false
	}
	if _, plain := dataset.ParseNumber(text); plain {
		return true
	}
	_, ok := decimalMark('.').parse(text)
	return ok
}

func (rows rowList) some(holds func(*sampleRow) bool) bool { return rows.count(holds) > 0 }

// distinct reports whether no two rows agree in a column.
func (rows rowList) distinct(column int) bool { return len(rows.values(column)) == len(rows) }

// table shows the rows to the rule for columns. Without names, they are numbered from 1.
func (rows rowList) table(names []string) *columns.Table {
	t := &columns.Table{Names: names, Unnamed: names == nil, Tabular: true}
	if t.Unnamed {
		for column := range rows.width() {
			t.Names = append(t.Names, strconv.Itoa(column+1))
		}
	}
	t.Cells = func(column int) [][]byte {
		cells := make([][]byte, len(rows))
		for i := range rows {
			cells[i] = rows[i].at(column)
		}
		return cells
	}
	return t
}
