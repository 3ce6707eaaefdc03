package parquet

import (
	"cmp"
	"slices"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/parquet/columnar"
)

// A layout gives the places of a file's columns. Weight is -1 without one.
type layout struct{ source, target, weight int }

// chooseColumns puts a pandas index of several columns first, where CSV of the same frame has it.
// Numbers in the options still count the columns as the file stores them.
func chooseColumns(file *columnar.File, b *build.Builder) (l layout, err error) {
	order := storedOrder(file)
	if o := b.Options; len(file.Index) > 1 && !o.NamesEnds() && !input.IsFloat([]byte(o.Weight)) {
		order = indexFirst(file)
	}
	var unread error
	table := sampleOf(file, order, &unread)
	ends, err := table.Ends(b.Options)
	if err == nil {
		l.weight, err = table.Weight(ends, b.Options.Weight)
	}
	if err = cmp.Or(unread, err); err != nil {
		return l, err
	}
	l.source, l.target = order[ends.Source], order[ends.Target]
	if l.weight >= 0 {
		l.weight = order[l.weight]
	}
	return l, l.report(file, b, table.Names)
}

// sampleOf reads the first cells of a column when they are asked for, and keeps the first error in unread.
func sampleOf(file *columnar.File, order []int, unread *error) *columns.Table {
	return &columns.Table{Names: namesOf(file, order), Tabular: true, Cells: func(at int) [][]byte {
		cells, err := firstCells(file, order[at])
		*unread = cmp.Or(*unread, err)
		return cells
	}}
}

// firstCells returns the first rows of a column as text, even after an error. What cannot be read is empty, or a time.
func firstCells(file *columnar.File, column int) (cells [][]byte, err error) {
	cursor := file.Cursor(column)
	cells = make([][]byte, min(file.Rows, columns.SampleRows))
	if cursor.Kind == columnar.Time {
		return slices.Repeat([][]byte{[]byte("00:00")}, len(cells)), nil
	}
	for row := 0; row < len(cells) && cursor.Kind > columnar.Time && err == nil; row++ {
		var value []byte
		var present bool
		if value, present, err = cursor.Next(); present && err == nil {
			cells[row] = sampleText(cursor, value)
		}
	}
	return cells, err
}

// sampleText keeps the end of a long value, where ids differ.
func sampleText(cursor *columnar.Cursor, value []byte) []byte {
	const longest = 256
	return cursor.AppendText(nil, value[max(0, len(value)-longest):])
}

func (l layout) report(file *columnar.File, b *build.Builder, names []string) error {
	var chosen [3]string
	for i, at := range []int{l.source, l.target, l.weight} {
		if at < 0 {
			continue
		}
		if chosen[i] = file.Columns[at].Name; file.Columns[at].Kind < columnar.Text {
			return input.Errorf(0, input.CodeInvalid, "the column %s holds neither text nor numbers: name others with source, target and weight, from %s", input.Excerpt(chosen[i]), columns.List(names))
		}
	}
	as := &b.Info.ReadAs
	if earlier := [3]string{as.Source, as.Target, as.Weight}; earlier != [3]string{} && earlier != chosen {
		return input.Errorf(0, input.CodeInvalid, "the file has its edges in the columns %s, but an earlier one in %s: send the parts of one data set", columns.List(chosen[:]), columns.List(earlier[:]))
	}
	as.Source, as.Target, as.Weight = chosen[0], chosen[1], chosen[2]
	if l.weight < 0 && len(names) > 2 && b.Options.Weight == "" {
		b.Note("The edges are unweighted. To weigh them, name one of the columns with weight: %s.", columns.List(names))
	}
	return nil
}
