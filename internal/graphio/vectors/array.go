package vectors

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/numpy"
	"github.com/eigencut/eigencut/internal/knn"
)

// IsArray knows a .npy file.
func IsArray(src *input.Source) bool { return bytes.HasPrefix(src.Head, []byte(numpy.Magic)) }

// ReadArray reads a .npy file with a row for each vector, straight into the points.
func ReadArray(src *input.Source, b *build.Builder) error {
	const bufferBytes = 256 << 10
	if err := cmp.Or(Start(b), b.Reserve(bufferBytes)); err != nil {
		return err
	}
	data := bufio.NewReaderSize(src, bufferBytes)
	header, ok := numpy.ReadHeader(data)
	if !ok || header.Kind == 'S' || header.Kind == 'U' {
		return b.Fail(input.CodeInvalid, "the .npy file is damaged, or holds no real numbers: write it with numpy.save(path, array.astype('float32')), and send it with curl --data-binary")
	}
	if b.Options.ID != "" && b.Options.ID != input.NoID {
		return b.Fail(input.CodeOption, "an array has no column of ids, and its rows are numbered from 0: leave id out")
	}
	if err := checkShape(b, header.Shape); err != nil {
		return err
	}
	b.Points.Dimensions = header.Shape[1]
	total := header.Shape[0] * header.Shape[1]
	for left := total; left > 0; {
		count := min(left, bufferBytes/header.Width)
		chunk, err := data.Peek(count * header.Width)
		if err == io.EOF {
			return b.Fail(input.CodeInvalid, "the .npy file ends before its %d rows of %d values do: check that the whole file was sent, with curl --data-binary", header.Shape[0], header.Shape[1])
		}
		if err = cmp.Or(err, grow(b, count, total)); err != nil {
			return err
		}
		filled := len(b.Points.Values)
		b.Points.Values = b.Points.Values[:filled+count]
		header.Floats(b.Points.Values[filled:], chunk)
		if at := slices.IndexFunc(b.Points.Values[filled:], notFinite); at >= 0 {
			return badElement(header, filled+at)
		}
		_, _ = data.Discard(len(chunk)) // they are in the buffer
		left -= count
	}
	if _, err := data.ReadByte(); err != io.EOF {
		return cmp.Or(err, b.Fail(input.CodeInvalid, "more follows the array in the .npy file: save one array in it"))
	}
	if header.Shape[1] == 2 && header.Kind != 'f' {
		b.Note("The pairs of whole numbers were read as points in a plane. If they are edges, write them with numpy.savetxt.")
	}
	if header.Shape[0] == header.Shape[1] {
		b.Note("The rows of the square array were read as vectors. If it is an adjacency matrix, write it with scipy.sparse.save_npz.")
	}
	if header.Fortran {
		return toRowOrder(b)
	}
	return nil
}

func notFinite(x float32) bool {
	const exponent = 0xff << 23
	return math.Float32bits(x)&exponent == exponent
}

// badElement refuses the value at this position in the file.
func badElement(header numpy.Header, position int) error {
	row, column := position/header.Shape[1], position%header.Shape[1]
	if header.Fortran {
		row, column = position%header.Shape[0], position/header.Shape[0]
	}
	return input.InRows(input.Errorf(int64(row)+1, input.CodeInvalid,
		"the value at [%d, %d] is NaN, infinite or beyond 3.4e38: correct it, or remove the row", row, column), 0)
}

// checkShape shows before the values are sent that they would not fit.
func checkShape(b *build.Builder, shape []int) error {
	if len(shape) != 2 || shape[0] < 0 || shape[1] < 0 {
		return b.Fail(input.CodeInvalid, "the array has the shape %v, but needs a row for each vector: save array.reshape(rows, -1)", shape[:min(len(shape), 8)])
	}
	if err := cmp.Or(b.CheckNodes(int64(shape[0])), CheckDimensions(b, shape[1])); err != nil {
		return err
	}
	need := knn.Size{Points: shape[0], Dimensions: shape[1]}.ModelBytes()
	err := b.Reserve(need)
	if err == nil {
		b.Release(need)
	}
	return err
}

// toRowOrder transposes an array that came column by column, as those from pandas do.
func toRowOrder(b *build.Builder) error {
	const tile = 64 // rows whose part of each column is read in one go
	byColumn, rows, width := b.Points.Values, b.Points.Len(), b.Points.Dimensions
	if err := b.Reserve(valueBytes * int64(len(byColumn))); err != nil {
		return err
	}
	byRow := huge.Make[float32](len(byColumn))
	for first := 0; first < rows && b.Ctx.Err() == nil; first += tile {
		for column := range width {
			for row := first; row < min(first+tile, rows); row++ {
				byRow[row*width+column] = byColumn[column*rows+row]
			}
		}
	}
	b.Points.Values = byRow
	b.Release(valueBytes * int64(cap(byColumn)))
	return b.Canceled()
}
