// Package npz reads the sparse matrices that scipy.sparse.save_npz writes. Nodes are numbered from 0.
package npz

import (
	"archive/zip"
	"cmp"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// Is reports whether a zip archive holds several of NumPy's arrays and nothing else.
func Is(archive *zip.Reader) bool {
	isOther := func(f *zip.File) bool { return !strings.HasSuffix(f.Name, ".npy") }
	return len(archive.File) > 1 && !slices.ContainsFunc(archive.File, isOther)
}

// A Matrix takes the size of a matrix, and then its cells.
type Matrix interface {
	MatrixNodes(first int32, rows, columns int64) (firstColumn int32, err error)
	Cell(u, v int32, weight float64) error
}

// Read reads a matrix in CSR, CSC or COO form.
func Read(archive *zip.Reader, r *input.Reading, matrix Matrix) error {
	open := func(name string) *array { return openArray(archive, name, r) }
	format, shape, data := open("format"), open("shape"), open("data")
	form := format.word()
	rows, columns := shape.index(0, 1<<53), shape.index(0, 1<<53)
	if err := cmp.Or(format.err, shape.end()); err != nil {
		return err
	}
	if form != "coo" && form != "csr" && form != "csc" {
		return input.Unread("a sparse matrix in the form "+input.Excerpt(form), "convert it with .tocsr() before saving it")
	}
	if data.err != nil {
		return data.err
	}
	firstColumn, err := matrix.MatrixNodes(0, rows, columns)
	if err != nil {
		return err
	}
	// add takes an entry's value, once its place has been read.
	add := func(row, column int64, places ...*array) error {
		weight := data.number()
		if err := cmp.Or(data.err, places[0].err, places[1].err); err != nil {
			return err
		}
		return matrix.Cell(int32(row), firstColumn+int32(column), weight)
	}
	switch form {
	case "coo":
		row, col := open("row"), open("col")
		for data.left > 0 && err == nil {
			err = add(row.index(0, rows-1), col.index(0, columns-1), row, col)
		}
		return cmp.Or(err, row.end(), col.end(), data.end())
	case "csr":
		return readCompressed(open("indptr"), open("indices"), data, rows, columns, add)
	}
	return readCompressed(open("indptr"), open("indices"), data, columns, rows, func(column, row int64, places ...*array) error {
		return add(row, column, places...)
	})
}

// readCompressed reads the entries of each row, or of each column, which lie from indptr[i] to indptr[i+1].
func readCompressed(indptr, indices, data *array, major, minor int64, add func(i, j int64, places ...*array) error) error {
	entries, at := data.left, indptr.index(0, 0)
	places := []*array{indptr, indices}
	for i := int64(0); i < major && indptr.err == nil; i++ {
		for end := indptr.index(at, entries); at < end; at++ {
			if err := add(i, indices.index(0, minor-1), places...); err != nil {
				return err
			}
		}
	}
	return cmp.Or(indptr.end(), indices.end(), data.end())
}
