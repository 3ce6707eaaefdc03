package table

import (
	"context"
	"math"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// batchBytes is the size of the cells at which a batch ends.
const batchBytes = 256 << 10

// numberBytes is what a number, or the offset of a text or list, counts toward batchBytes.
const numberBytes = 8

// batches are a table as Arrow record batches, from which both typed formats are written.
type batches struct {
	schema *arrow.Schema
	// each passes on the batches in order, with the size of their cells. A batch is valid only during the call.
	each func(ctx context.Context, use func(batch arrow.RecordBatch, bytes int) error) error
}

// A cellType is how values of type T go into Arrow.
type cellType[T any] struct {
	arrow    arrow.DataType
	nullable bool
	// appendTo adds a value to a builder of that Arrow type, and returns its size.
	appendTo func(array.Builder, T) int
}

func (t *typedTable[R]) batches() batches {
	cells := make([]cellType[R], len(t.columns))
	fields := make([]arrow.Field, len(t.columns))
	for i, column := range t.columns {
		cells[i] = column.cellType()
		fields[i] = arrow.Field{Name: column.name, Type: cells[i].arrow, Nullable: cells[i].nullable}
	}
	schema := arrow.NewSchema(fields, nil)
	each := func(ctx context.Context, use func(arrow.RecordBatch, int) error) error {
		builder := array.NewRecordBuilder(memory.DefaultAllocator, schema)
		defer builder.Release()
		builders, bytes := builder.Fields(), 0
		flush := func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			batch := builder.NewRecordBatch()
			defer batch.Release()
			return use(batch, bytes)
		}
		for row := range t.rows.All() {
			if bytes >= batchBytes {
				rows := builders[0].Len()
				if err := flush(); err != nil {
					return err
				}
				builder.Reserve(rows)
				bytes = 0
			}
			for i := range cells {
				bytes += cells[i].appendTo(builders[i], row)
			}
		}
		return flush()
	}
	return batches{schema: schema, each: each}
}

func (c Column[R]) cellType() cellType[R] {
	switch c.kind {
	case intKind:
		return cellOf(c.integer, intCell)
	case floatKind:
		return cellOf(c.float, optionalFloatCell)
	case probabilityKind:
		return cellOf(c.probability, cellOf(RoundProbability, floatCell))
	case textKind:
		return cellOf(c.text, textCell)
	case idKind:
		return cellOf(c.id, idCell(c.space))
	case idListKind:
		return cellOf(c.idList, listCell(idCell(c.space)))
	case vectorKind:
		return cellOf(c.vector, listCell(coordinateCell))
	case intListKind:
		return cellOf(c.intList, listCell(cellOf(func(number int32) int64 { return int64(number) }, intCell)))
	case shareListKind:
		return cellOf(c.shareList, listCell(shareCell))
	}
	panic("table: the column " + c.name + " has no Arrow type")
}

var (
	intCell        = numberCell[int64, *array.Int64Builder](arrow.PrimitiveTypes.Int64)
	unsignedCell   = numberCell[uint64, *array.Uint64Builder](arrow.PrimitiveTypes.Uint64)
	floatCell      = numberCell[float64, *array.Float64Builder](arrow.PrimitiveTypes.Float64)
	coordinateCell = numberCell[float32, *array.Float32Builder](arrow.PrimitiveTypes.Float32)

	optionalFloatCell = cellType[float64]{arrow: floatCell.arrow, nullable: true, appendTo: func(b array.Builder, value float64) int {
		if math.IsNaN(value) {
			b.AppendNull()
			return numberBytes
		}
		return floatCell.appendTo(b, value)
	}}

	textCell = cellType[[]byte]{arrow: arrow.BinaryTypes.String, appendTo: func(b array.Builder, text []byte) int {
		b.(*array.StringBuilder).BinaryBuilder.Append(text)
		return numberBytes + len(text)
	}}

	shareCell = cellType[Share]{
		arrow: arrow.StructOf(arrow.Field{Name: "community", Type: intCell.arrow}, arrow.Field{Name: "share", Type: floatCell.arrow}),
		appendTo: func(b array.Builder, share Share) int {
			fields := b.(*array.StructBuilder)
			fields.Append(true)
			bytes := intCell.appendTo(fields.FieldBuilder(0), int64(share.Community))
			return bytes + floatCell.appendTo(fields.FieldBuilder(1), RoundProbability(share.Share))
		},
	}
)

func numberCell[T any, B interface{ Append(T) }](dataType arrow.DataType) cellType[T] {
	return cellType[T]{arrow: dataType, appendTo: func(b array.Builder, value T) int {
		b.(B).Append(value)
		return numberBytes
	}}
}

// cellOf holds what value makes of its argument.
func cellOf[R, T any](value func(R) T, cell cellType[T]) cellType[R] {
	return cellType[R]{arrow: cell.arrow, nullable: cell.nullable, appendTo: func(b array.Builder, row R) int {
		return cell.appendTo(b, value(row))
	}}
}

func listCell[T any](element cellType[T]) cellType[[]T] {
	return cellType[[]T]{arrow: arrow.ListOfNonNullable(element.arrow), appendTo: func(b array.Builder, list []T) int {
		lists := b.(*array.ListBuilder)
		lists.Append(true)
		bytes := numberBytes
		for _, value := range list {
			bytes += element.appendTo(lists.ValueBuilder(), value)
		}
		return bytes
	}}
}

// idCell takes the first of int64, uint64 and text that holds every id of the space, which may be nil.
func idCell(space IDSpace) cellType[ID] {
	var signed, unsigned bool
	if space != nil {
		signed, unsigned = space.Integers()
	}
	switch {
	case signed:
		return cellOf(integerID(strconv.ParseInt), intCell)
	case unsigned:
		return cellOf(integerID(strconv.ParseUint), unsignedCell)
	}
	var digits []byte
	return cellOf(func(id ID) []byte {
		if id.Number < 0 {
			return id.Text
		}
		digits = appendInt(digits[:0], id.Number)
		return digits
	}, textCell)
}

func integerID[T int64 | uint64](parse func(text string, base, bits int) (T, error)) func(ID) T {
	return func(id ID) T {
		if id.Number >= 0 {
			return T(id.Number)
		}
		number, _ := parse(string(id.Text), 10, 64) // the space has vouched for it
		return number
	}
}
