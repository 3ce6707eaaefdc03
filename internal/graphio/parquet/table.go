package parquet

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/edgelist"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/parquet/columnar"
)

// indexFirst orders the columns as CSV of the same frame has them. pandas stores its index last.
func indexFirst(file *columnar.File) []int {
	order := storedOrder(file)
	place := func(column int) uint { return uint(slices.Index(file.Index, file.Columns[column].Name)) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(place(a), place(b)) })
	return order
}

func storedOrder(file *columnar.File) []int {
	order := make([]int, len(file.Columns))
	for i := range order {
		order[i] = i
	}
	return order
}

// nameOf leaves out the inner levels of a list's name.
func nameOf(file *columnar.File, column int) string {
	name, _, _ := strings.Cut(file.Columns[column].Name, ".list.")
	return name
}

func namesOf(file *columnar.File, order []int) []string {
	names := make([]string, len(order))
	for i, column := range order {
		names[i] = nameOf(file, column)
	}
	return names
}

// eachRow calls use with the cells of some columns as text, and keeps the reading's line at the row's number.
func eachRow(file *columnar.File, r *input.Reading, order []int, use func(cells [][]byte) error) (err error) {
	cursors, cells := make([]*columnar.Cursor, len(order)), make([][]byte, len(order))
	for i, column := range order {
		if cursors[i] = file.Cursor(column); cursors[i].Kind <= columnar.Time {
			return input.Errorf(0, input.CodeInvalid, "the column %s holds neither text nor numbers: save the file without it", input.Excerpt(cursors[i].Name))
		}
	}
	for row := int64(0); row < file.Rows && err == nil; row++ {
		r.Line, err = row+1, r.Canceled()
		for i := 0; i < len(cursors) && err == nil; i++ {
			cells[i], err = appendCell(cells[i][:0], cursors[i])
		}
		if err == nil {
			err = use(cells)
		}
	}
	return err
}

// appendCell appends the column's next value as text, and nothing for a missing one.
func appendCell(dst []byte, cursor *columnar.Cursor) ([]byte, error) {
	value, present, err := cursor.Next()
	if err != nil || !present || cursor.Kind == columnar.Float && math.IsNaN(cursor.Number(value)) {
		return dst, err
	}
	return cursor.AppendText(dst, value), nil
}

// ReadClasses passes each row of a node and its label to add, and returns the name of the labels' column.
// The option may name that column.
func ReadClasses(data []byte, r *input.Reading, option string, add func(id, label []byte) error) (string, error) {
	file, err := columnar.Open(data, columnar.Budget{Reserve: r.Reserve, Unpack: r.Unpack})
	if err != nil {
		return "", explain(err)
	}
	if file.Range.Name != "" {
		file.AddRange()
	}
	order := indexFirst(file)
	names := namesOf(file, order)
	node, class, err := columns.Classes(names, option)
	if err != nil {
		return "", err
	}
	if max(node, class) >= len(names) {
		return "", input.Errorf(0, input.CodeInvalid, "the file needs a column of nodes and one of their communities")
	}
	return names[class], explain(eachRow(file, r, []int{order[node], order[class]}, func(cells [][]byte) error { return add(cells[0], cells[1]) }))
}

// maySquare reports whether the file has a column of numbers for each row, and at most one more.
func maySquare(file *columnar.File, b *build.Builder) bool {
	spare := int64(len(file.Columns)) - file.Rows
	if spare < 0 || spare > 1 || b.Rows() > 0 || b.Options.Input != "" || b.Options.NamesEnds() || columns.HasSurePair(file.Names()) {
		return false
	}
	isOther := func(at int) bool { return !file.Columns[at].Numeric() && file.Columns[at].Kind != columnar.Boolean }
	return !slices.ContainsFunc(indexFirst(file)[spare:], isOther) &&
		(spare == 0 || file.Columns[indexFirst(file)[0]].Kind > columnar.Time)
}

// readTable reads a matrix, a table of incidence, or a node and a column for each of its neighbors.
// Without the option, a table that is no matrix after all is a list of edges.
func readTable(file *columnar.File, b *build.Builder) error {
	order := indexFirst(file)
	row := namesOf(file, order)
	// An empty corner marks the names of a table's rows. Above an adjacency list it would mark row numbers.
	if b.Options.Input != input.Adjacency {
		clear(row[:len(file.Index)])
	}
	var table edgelist.Cells
	if err := table.AddRow(row, b.Reading); err != nil {
		return err
	}
	err := eachRow(file, b.Reading, order, func(cells [][]byte) error {
		for i, cell := range cells {
			row[i] = string(cell)
		}
		return table.AddRow(row, b.Reading)
	})
	switch {
	case err != nil:
		return err
	case b.Options.Input == "" && !table.IsMatrix():
		return readEdges(file, b)
	}
	b.Options.Header = new(true)
	return input.InRows(table.Read(b), 1)
}
