package vectors

import (
	"regexp"
	"slices"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A Column is what a reader knows of one column of a table.
type Column struct {
	Name    string
	Values  bool // it holds numbers that could be coordinates
	Keys    bool // it holds text, and perhaps another in each row
	IsIndex bool // the file says that it names the rows
}

// A Layout says which columns make a vector.
type Layout struct {
	ID     int // -1 without one
	Values []int
}

// Choose settles the layout of a table, and reports it. Every column of values counts, unless it numbers the rows.
func Choose(b *build.Builder, table []Column) (l Layout, err error) {
	names := make([]string, len(table))
	for i, column := range table {
		names[i] = column.Name
	}
	plain := columns.PlainNames(names)
	isIndex := func(i int) bool { return table[i].IsIndex || columns.IsIndex(plain[i]) }
	switch l.ID = slices.Index(plain, "id"); {
	case b.Options.ID == input.NoID:
		l.ID = -1
	case b.Options.ID != "":
		if l.ID, err = columns.Find(names, "id", b.Options.ID, -1); err != nil {
			return l, err
		}
	case l.ID < 0:
		l.ID = usualID(table, isIndex)
	}
	var unused []string
	for i, column := range table {
		switch {
		case i == l.ID:
			b.Info.ReadAs.ID = column.Name
		case column.Values && !isIndex(i) && !namesID(column.Name):
			l.Values = append(l.Values, i)
		default:
			unused = append(unused, column.Name)
		}
	}
	if len(l.Values) == 0 {
		return l, input.Errorf(0, input.CodeInvalid, "none of the columns %s holds the numbers of a vector: give each number a column of its own, and check the delimiter", columns.List(names))
	}
	if len(unused) > 0 {
		b.Note("These columns are no part of the vectors: %s.", columns.List(unused))
	}
	return l, nil
}

// usualID returns a first column of names, or else the index, or else -1.
func usualID(table []Column, isIndex func(column int) bool) int {
	for i, column := range table {
		if isIndex(i) || i == 0 && (column.Keys || namesID(column.Name)) {
			return i
		}
	}
	return -1
}

var idName = regexp.MustCompile(`[_. -](?i:id)$|[a-z]I[Dd]$`)

// namesID knows customer_id and CustomerID, whose numbers measure nothing, from humid.
func namesID(name string) bool { return idName.MatchString(name) }
