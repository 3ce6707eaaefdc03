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
	order, names := indexFirst(file), file.Names()
	for i, column := range order {
		names[i] = file.Columns[column].Name
	}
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
	row := make([]string, len(order))
	for i, column := range order[min(len(file.Index), len(order)):] {
		row[len(file.Index)+i] = file.Columns[column].Name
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

// neighborLists returns a column that holds lists of ids, or -1. It is the first that is named like nodes,
// or else the first that is not named like weights.
func neighborLists(file *columnar.File) int {
	found := -1
	for at, column := range file.Columns {
		name := columns.PlainName(listName(column))
		switch {
		case column.Element < columnar.Text || column.Element >= columnar.Float || columns.IsSideColumn(name):
		case columns.IsNodeNoun(name):
			return at
		case found < 0:
			found = at
		}
	}
	return found
}

func listName(column columnar.Column) string {
	name, _, _ := strings.Cut(column.Name, ".list.")
	return name
}

// mayListNeighbors knows lists of text, and lists of whole numbers by their name, in a file with no usual pair.
func mayListNeighbors(file *columnar.File, b *build.Builder) bool {
	list := neighborLists(file)
	if list < 0 || b.Options.Input != "" || b.Options.NamesEnds() || columns.HasPair(file.Names()) {
		return false
	}
	if file.Columns[list].Element < columnar.Signed {
		return len(file.Columns) <= 2+len(file.Index) && len(numberLists(file)) == 0
	}
	return columns.IsNodeNoun(columns.PlainName(listName(file.Columns[list])))
}

// readAdjacency reads a node and a list of its neighbors from each row.
func readAdjacency(file *columnar.File, b *build.Builder) error {
	list := neighborLists(file)
	// The nodes stand before their lists. An index without a name gives way to a column there.
	order := indexFirst(file)
	before := order[:slices.Index(order, list)]
	if len(before) == 0 {
		return input.Errorf(0, input.CodeInvalid, "the file has lists of neighbors, but no column of nodes before them: add one")
	}
	if err := input.RefuseColumnOptions(b.Options, input.Adjacency); err != nil {
		return err
	}
	node := before[0]
	if len(before) > 1 && strings.HasPrefix(file.Columns[node].Name, "__index_level_") {
		node = before[1]
	}
	if len(order) > 2 {
		b.Note("Only the columns %s and %s were read.", input.Excerpt(file.Columns[node].Name), input.Excerpt(listName(file.Columns[list])))
	}
	b.Info.ReadAs.Input = input.Adjacency
	neighbors := file.ListCursor(list)
	var id []byte
	return eachRow(file, b.Reading, []int{node}, func(cells [][]byte) error {
		u, err := b.Lone(build.Source, cells[0])
		if err != nil {
			return err
		}
		return neighbors.NextRow(func(value []byte, present bool) error {
			// A run of equal values takes no room in the file.
			if err := b.Unpack(1); err != nil || !present {
				return err
			}
			id = neighbors.AppendText(id[:0], value)
			v, err := b.Reference(build.Target, id)
			if err != nil {
				return err
			}
			return b.Edge(u, v)
		})
	})
}
