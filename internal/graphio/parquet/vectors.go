package parquet

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/parquet/columnar"
	"github.com/eigencut/eigencut/internal/graphio/vectors"
)

// holdsVectors needs no option where a file has a list of numbers, and no usual pair of id columns.
func holdsVectors(file *columnar.File, b *build.Builder) bool {
	if b.Options.Input == input.Vectors || vectors.Found(b) {
		return true
	}
	return b.Rows() == 0 && !b.Options.NamesContent() && !b.Options.NamesEnds() && !columns.HasPair(file.Names()) && len(numberLists(file)) > 0
}

// numberLists returns the columns that hold lists of floats, or else of any numbers.
func numberLists(file *columnar.File) []int {
	var floats, numbers []int
	for i, column := range file.Columns {
		if column.Element == columnar.Float {
			floats = append(floats, i)
		}
		if column.Element >= columnar.Signed {
			numbers = append(numbers, i)
		}
	}
	if len(floats) > 0 {
		return floats
	}
	return numbers
}

// describeColumns offers a list as the only column of values, where there is one.
func describeColumns(file *columnar.File, lists []int) ([]vectors.Column, error) {
	table := make([]vectors.Column, len(file.Columns))
	for i, column := range file.Columns {
		table[i] = vectors.Column{Name: column.Name, Values: len(lists) == 0 && column.Numeric(), IsIndex: slices.Contains(file.Index, column.Name)}
	}
	listNames := namesOf(file, lists)
	for i, list := range lists {
		table[list] = vectors.Column{Name: listNames[i], Values: true}
	}
	if len(lists) > 1 {
		return nil, input.Errorf(0, input.CodeAmbiguous, "each of the columns %s could hold the vectors: save the file with one of them", columns.List(listNames))
	}
	if len(table) == 0 || file.Columns[0].Kind != columnar.Text && file.Columns[0].Kind != columnar.UUID {
		return table, nil
	}
	cells, err := firstCells(file, 0)
	slices.SortFunc(cells, bytes.Compare)
	table[0].Keys = len(slices.CompactFunc(cells, bytes.Equal)) == len(cells)
	return table, err
}

// A vectorReader makes a vector of each row: of its list, or else of its columns of numbers.
type vectorReader struct {
	b      *build.Builder
	ids    *columnar.Cursor // nil without them
	list   *columnar.ListCursor
	flat   []*columnar.Cursor
	vector []float32
	text   []byte
}

func readVectors(file *columnar.File, b *build.Builder) error {
	lists := numberLists(file)
	table, err := describeColumns(file, lists)
	if err = cmp.Or(err, vectors.Start(b)); err != nil {
		return err
	}
	layout, err := vectors.Choose(b, table)
	if err = cmp.Or(err, vectors.CheckDimensions(b, len(layout.Values))); err != nil {
		return err
	}
	r := vectorReader{b: b}
	if layout.ID >= 0 {
		if r.ids = file.Cursor(layout.ID); r.ids.Kind < columnar.Text {
			err := input.Errorf(0, input.CodeInvalid, "the column %s holds neither text nor numbers: name another with id, or send id=none", input.Excerpt(r.ids.Name))
			return input.WithFixes(err, input.Fix{"id": input.NoID})
		}
	}
	var names []string
	for _, column := range layout.Values {
		if names = append(names, table[column].Name); len(lists) > 0 {
			r.list = file.ListCursor(column)
		} else {
			r.flat = append(r.flat, file.Cursor(column))
		}
	}
	if b.PointColumns != nil && !slices.Equal(names, b.PointColumns) {
		return input.Errorf(0, input.CodeInvalid, "the file has its vectors in the columns %s, but an earlier one in %s: send the parts of one data set", columns.List(names), columns.List(b.PointColumns))
	}
	b.PointColumns = names
	total := file.Rows
	if b.Points.Len() > 0 {
		total = 0 // room for each part alone would copy the earlier ones again and again
	}
	for row := range file.Rows {
		b.Line = row + 1
		if err := cmp.Or(r.readID(), r.readVector()); err != nil {
			return err
		}
		// A run of equal values takes no room in the file.
		if err := cmp.Or(b.Unpack(int64(len(r.vector))), vectors.Add(b, r.vector, total)); err != nil {
			return err
		}
	}
	return nil
}

func (r *vectorReader) readID() error {
	if r.ids == nil {
		return nil
	}
	value, present, err := r.ids.Next()
	if err != nil {
		return err
	}
	if r.text = r.text[:0]; present {
		r.text = r.ids.AppendText(r.text, value)
	}
	return vectors.Name(r.b, r.text)
}

func (r *vectorReader) readVector() error {
	r.vector = r.vector[:0]
	if r.list != nil {
		return r.list.NextRow(func(value []byte, present bool) error { return r.add(r.list.Column, value, present) })
	}
	for _, cursor := range r.flat {
		value, present, err := cursor.Next()
		if err == nil {
			err = r.add(cursor.Column, value, present)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *vectorReader) add(column *columnar.Column, value []byte, present bool) error {
	var text []byte
	if present {
		number, finite := vectors.Value(column.Number(value))
		if finite {
			r.vector = append(r.vector, number)
			return vectors.CheckDimensions(r.b, len(r.vector))
		}
		text = column.AppendText(nil, value)
	}
	place := "the value in the column " + input.Excerpt(column.Name)
	if r.list != nil {
		place = fmt.Sprintf("value %d of the list, counted from 0,", len(r.vector))
	}
	return vectors.BadValue(r.b.Line, place, text)
}
