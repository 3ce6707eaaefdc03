package parquet

import (
	"errors"
	"math"

	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/parquet/columnar"
)

// ReadClasses passes each row of a node and its label to add. The option may name the labels' column.
func ReadClasses(data []byte, r *input.Reading, option string, add func(id, label []byte) error) error {
	file, err := columnar.Open(data, columnar.Budget{Reserve: r.Reserve, Unpack: r.Unpack})
	if err == nil {
		err = readClassRows(file, r, option, add)
	}
	if errors.Is(err, columnar.ErrUnreadable) {
		return input.Errorf(0, input.CodeInvalid, "%.300v: write it again", err)
	}
	return input.InRows(err)
}

func readClassRows(file *columnar.File, r *input.Reading, option string, add func(id, label []byte) error) error {
	names := make([]string, len(file.Columns))
	for i, column := range file.Columns {
		names[i] = column.Name
	}
	node, class, err := columns.Classes(names, option)
	if err != nil {
		return err
	}
	if max(node, class) >= len(names) || file.Columns[node].Kind == columnar.Other || file.Columns[class].Kind == columnar.Other {
		return input.Errorf(0, input.CodeInvalid, "the file needs a column of nodes and one of their communities, each of text or numbers")
	}
	cursors := [2]*columnar.Cursor{file.Cursor(node), file.Cursor(class)}
	var cells [2][]byte
	const checkEvery = 1 << 14
	for row := range file.Rows {
		r.Line = row + 1
		if row%checkEvery == 0 && r.Ctx.Err() != nil {
			return r.Canceled()
		}
		for i, cursor := range cursors {
			if cells[i], err = appendCell(cells[i][:0], cursor); err != nil {
				return err
			}
		}
		if err := add(cells[0], cells[1]); err != nil {
			return err
		}
	}
	return nil
}

// appendCell appends the column's next value as text, and nothing for a missing one.
func appendCell(dst []byte, cursor *columnar.Cursor) ([]byte, error) {
	value, present, err := cursor.Next()
	switch {
	case err != nil || !present || cursor.Kind == columnar.Float && math.IsNaN(cursor.Number(value)):
		return dst, err
	case cursor.Kind == columnar.Text:
		return append(dst, value...), nil
	}
	return cursor.AppendText(dst, value), nil
}
