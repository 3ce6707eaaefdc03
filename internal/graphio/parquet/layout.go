package parquet

import (
	"cmp"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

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
	order := make([]int, len(file.Columns))
	for i := range order {
		order[i] = i
	}
	if o := b.Options; len(file.Index) > 1 && !o.NamesEnds() && !input.IsFloat([]byte(o.Weight)) {
		place := func(column int) uint { return uint(slices.Index(file.Index, file.Columns[column].Name)) }
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(place(a), place(b)) })
	}
	table := columns.Table{Kind: func(at int) columns.Kind {
		switch column := file.Columns[order[at]]; {
		case column.Numeric():
			return columns.Number
		case column.Kind == columnar.Time:
			return columns.Time
		}
		return columns.Text
	}}
	for _, column := range order {
		table.Names = append(table.Names, file.Columns[column].Name)
	}
	ends, err := table.Ends(b.Options)
	if err != nil {
		return l, err
	}
	l = layout{source: order[ends.Source], target: order[ends.Target]}
	if l.weight, err = table.Weight(ends, b.Options.Weight); l.weight >= 0 {
		l.weight = order[l.weight]
	}
	if err != nil {
		return l, err
	}
	if !b.Options.NamesEnds() {
		if err := refuseValues(file, order, table, ends); err != nil {
			return l, err
		}
	}
	return l, l.report(file, b, table.Names)
}

// firstValues calls use with the first rows of a column, unless it cannot be read. A null is nil.
func firstValues(file *columnar.File, column int, use func(cursor *columnar.Cursor, value []byte)) error {
	const sampleRows = 200
	cursor := file.Cursor(column)
	for row := int64(0); row < min(file.Rows, sampleRows) && cursor.Kind > columnar.Time; row++ {
		value, _, err := cursor.Next()
		if err != nil {
			return err
		}
		use(cursor, value)
	}
	return nil
}

// refuseValues stops at a matrix or a table of measurements. Order gives the file's column for each of the table's.
func refuseValues(file *columnar.File, order []int, table columns.Table, ends columns.Ends) error {
	if columns.HasSurePair(table.Names) {
		return nil
	}
	keys, rows := map[uint64]bool{}, 0
	err := firstValues(file, order[ends.Source], func(_ *columnar.Cursor, value []byte) {
		keys[xxhash.Sum64(value)] = true
		rows++
	})
	known := map[int][]float64{} // a file allows only a few visits to a page
	numbers := func(column int) []float64 {
		if values, found := known[column]; found {
			return values
		}
		values := make([]float64, 0, rows)
		if !file.Columns[order[column]].Numeric() {
			return slices.Repeat([]float64{math.NaN()}, rows)
		}
		err = cmp.Or(err, firstValues(file, order[column], func(cursor *columnar.Cursor, value []byte) {
			if values = append(values, 0); value != nil {
				values[len(values)-1] = cursor.Number(value)
			}
		}))
		known[column] = values[:rows] // whole even after an error
		return known[column]
	}
	if table.HoldsValues(ends, columns.Sample{Numbers: numbers, Keyed: len(keys) == rows, Named: true}) && err == nil {
		return table.NotIDs(0, ends, "save a matrix or a table of incidence as CSV, ")
	}
	return err
}

func (l layout) report(file *columnar.File, b *build.Builder, names []string) error {
	var chosen [3]string
	for i, at := range []int{l.source, l.target, l.weight} {
		if at < 0 {
			continue
		}
		if chosen[i] = file.Columns[at].Name; file.Columns[at].Kind <= columnar.Time {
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
