package table

import (
	"context"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/parquet-go/parquet-go"
)

const (
	// rowGroupBytes is the size of the cells at which a row group ends. The writer holds a whole one.
	rowGroupBytes = 4 << 20
	pageBytes     = 64 << 10
	// parquetBytes covers a row group that does not compress, a batch, and the pages of some twenty columns.
	parquetBytes = rowGroupBytes + arrowBytes + 3<<20
	// valuesAtOnce is how many values go to a column's writer in one call.
	valuesAtOnce = 256
)

// writeParquet keeps to what every reader knows: version 1 pages, plain encoding and Snappy.
func writeParquet(ctx context.Context, w io.Writer, table batches) error {
	file := parquet.NewGenericWriter[any](w, parquet.NewSchema("schema", groupOf(table.schema.Fields())),
		parquet.DataPageVersion(1), parquet.DefaultEncoding(&parquet.Plain), parquet.Compression(&parquet.Snappy),
		parquet.PageBufferSize(pageBytes))
	s := shredder{writers: file.ColumnWriters()}
	held := 0
	err := table.each(ctx, func(batch arrow.RecordBatch, bytes int) error {
		if err := s.write(batch); err != nil {
			return err
		}
		held += bytes
		if held < rowGroupBytes {
			return nil
		}
		held = 0
		return file.Flush()
	})
	if err != nil {
		return err
	}
	return file.Close()
}

// An orderedGroup keeps its fields in the table's order. A parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func groupOf(fields []arrow.Field) parquet.Node {
	ordered := orderedGroup{Group: parquet.Group{}}
	for _, field := range fields {
		node := nodeOf(field.Type)
		if field.Nullable {
			node = parquet.Optional(node)
		}
		ordered.Group[field.Name] = node
		ordered.fields = append(ordered.fields, parquet.Group{field.Name: node}.Fields()...)
	}
	return ordered
}

func nodeOf(dataType arrow.DataType) parquet.Node {
	switch t := dataType.(type) {
	case *arrow.Int64Type:
		return parquet.Int(64)
	case *arrow.Uint64Type:
		return parquet.Uint(64)
	case *arrow.Float32Type:
		return parquet.Leaf(parquet.FloatType)
	case *arrow.Float64Type:
		return parquet.Leaf(parquet.DoubleType)
	case *arrow.StringType:
		return parquet.String()
	case *arrow.ListType:
		return parquet.List(nodeOf(t.Elem()))
	case *arrow.StructType:
		return groupOf(t.Fields())
	}
	panic("table: " + dataType.Name() + " has no Parquet type")
}

// A shredder turns batches into the values of Parquet's leaf columns, with the repetition and definition levels
// of Dremel (Melnik et al. 2010). A column is nullable or a list, but not both, so no level passes 1.
type shredder struct {
	writers []*parquet.ColumnWriter // by leaf
	pending []parquet.Value
}

// A leaf is a column of a batch, or one field of its structs.
type leaf struct {
	index    int
	values   arrow.Array
	nullable bool
	lists    *array.List // which say what values each row has; nil if it has one
}

func (s *shredder) write(batch arrow.RecordBatch) error {
	for _, l := range leavesOf(batch) {
		rows := int(batch.NumRows())
		for row := range rows {
			s.pending = l.appendRow(s.pending, row)
			if len(s.pending) < valuesAtOnce && row < rows-1 {
				continue
			}
			if _, err := s.writers[l.index].WriteRowValues(s.pending); err != nil {
				return err
			}
			s.pending = s.pending[:0]
		}
	}
	return nil
}

func leavesOf(batch arrow.RecordBatch) (leaves []leaf) {
	for i, column := range batch.Columns() {
		lists, isList := column.(*array.List)
		if isList {
			column = lists.ListValues()
		}
		add := func(values arrow.Array) {
			leaves = append(leaves, leaf{index: len(leaves), values: values, nullable: batch.Schema().Field(i).Nullable, lists: lists})
		}
		structs, isStruct := column.(*array.Struct)
		if !isStruct {
			add(column)
			continue
		}
		for field := range structs.NumField() {
			add(structs.Field(field))
		}
	}
	return leaves
}

func (l *leaf) appendRow(dst []parquet.Value, row int) []parquet.Value {
	start, end := int64(row), int64(row+1)
	switch {
	case l.lists != nil:
		start, end = l.lists.ValueOffsets(row)
	case !l.nullable:
		return append(dst, valueOf(l.values, row))
	case l.values.IsNull(row):
		end = start
	}
	if start == end {
		return append(dst, parquet.NullValue())
	}
	for at := start; at < end; at++ {
		repetition := int(min(at-start, 1))
		dst = append(dst, valueOf(l.values, int(at)).Level(repetition, 1, l.index))
	}
	return dst
}

func valueOf(values arrow.Array, at int) parquet.Value {
	switch a := values.(type) {
	case *array.Int64:
		return parquet.Int64Value(a.Value(at))
	case *array.Uint64:
		return parquet.Int64Value(int64(a.Value(at)))
	case *array.Float32:
		return parquet.FloatValue(a.Value(at))
	case *array.Float64:
		return parquet.DoubleValue(a.Value(at))
	}
	texts := values.(*array.String)
	return parquet.ByteArrayValue(texts.ValueBytes()[texts.ValueOffset(at):][:texts.ValueLen(at)])
}
