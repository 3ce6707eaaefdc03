package textgraph

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// IsMatrixMarket also takes a banner with one percent sign, as Network Repository writes it.
func IsMatrixMarket(src *input.Source) bool {
	for line := range src.HeadLines() {
		if _, found := matrixBanner(line); found {
			return true
		}
		if line.More() && !input.StartsWithAny(line, "%#") {
			break
		}
	}
	return false
}

// matrixBanner returns the words after %%MatrixMarket, in lower case.
func matrixBanner(line []byte) (words []string, found bool) {
	const longest = 200
	if bytes.IndexByte(line, '%') < 0 {
		return nil, false
	}
	_, rest, _ := strings.Cut(strings.ToLower(string(line[:min(len(line), longest)])), "%matrixmarket")
	words = strings.Fields(rest)
	return words, len(words) > 0
}

// A matrixReader reads Matrix Market. Row i and column i are one node unless the matrix has two sides.
type matrixReader struct {
	lineReader
	layout, field, symmetry string
	rows, columns, entries  int64
	firstColumn             int32 // its node
}

// ReadMatrixMarket reads a sparse or dense matrix.
func ReadMatrixMarket(src *input.Source, sink build.Sink) error {
	r := matrixReader{lineReader: lineReader{input.NewLines(src), sink}}
	if err := r.readBanner(); err != nil {
		return err
	}
	if err := r.readSize(); err != nil {
		return err
	}
	var found, row, column int64
	for f, ok := r.NextFilled("%#"); ok; f, ok = r.NextFilled("%#") {
		if found++; found > r.entries {
			return r.Fail(input.CodeInvalid, "the matrix has more than the %d entries that its size line declares: correct that line", r.entries)
		}
		var err error
		if r.layout == "coordinate" {
			err = r.entry(&f)
		} else {
			// An array goes down each column, from the diagonal if it is symmetric.
			err = r.addCell(int32(row), r.firstColumn+int32(column), f.Next())
			if row++; row == r.rows {
				if row, column = 0, column+1; r.symmetry != "general" {
					row = column
				}
			}
		}
		if err != nil {
			return err
		}
		if f.More() {
			return r.Fail(input.CodeInvalid, "%s is one field too many for a %s %s matrix: correct the row or the banner", input.Excerpt(f.Next()), r.layout, r.field)
		}
	}
	if r.Err == nil && found < r.entries {
		return r.Fail(input.CodeInvalid, "the matrix ends after %d of the %d entries that its size line declares: check that the whole file was sent", found, r.entries)
	}
	return r.Err
}

func (r *matrixReader) readBanner() error {
	var words []string
	for found := false; !found; {
		f, ok := r.NextFilled("#")
		if !ok || f[0] != '%' {
			return cmp.Or(r.Err, r.Fail(input.CodeInvalid, "a Matrix Market file starts with a banner, such as %%%%MatrixMarket matrix coordinate real general: add it, or send input=edgelist"))
		}
		words, found = matrixBanner(f)
	}
	if len(words) < 4 || words[0] != "matrix" || !slices.Contains([]string{"coordinate", "array"}, words[1]) ||
		!slices.Contains([]string{"pattern", "integer", "unsigned-integer", "real", "double", "complex"}, words[2]) ||
		!slices.Contains([]string{"general", "symmetric", "skew-symmetric", "hermitian"}, words[3]) {
		return r.Fail(input.CodeInvalid, "the Matrix Market banner %s is unknown: it takes matrix; coordinate or array; pattern, integer or real; and general or symmetric", input.Excerpt(strings.Join(words, " ")))
	}
	r.layout, r.field, r.symmetry = words[1], words[2], words[3]
	if (r.field == "complex" || r.symmetry == "skew-symmetric") && (r.layout == "array" || r.Options.Weight != input.NoWeight) {
		err := r.Fail(input.CodeWeight, "a complex or skew-symmetric matrix has complex or negative entries, which are no weights: send it in coordinate form with weight=none to use its pattern")
		return input.WithFixes(err, input.Fix{"weight": input.NoWeight})
	}
	return nil
}

func (r *matrixReader) readSize() error {
	f, _ := r.NextFilled("%#")
	var ok bool
	r.rows, _ = f.Count()
	if r.columns, ok = f.Count(); ok && r.layout == "coordinate" {
		r.entries, ok = f.Count()
	}
	if !ok || f.More() {
		return cmp.Or(r.Err, r.Fail(input.CodeInvalid, "the Matrix Market size line must come here, with the rows, the columns and (in coordinate form) the entries: add it, or send input=edgelist"))
	}
	if r.symmetry != "general" {
		if o := r.Options; r.rows != r.columns || input.On(o.Bipartite) || o.SourcePrefix != o.TargetPrefix {
			return r.Fail(input.CodeInvalid, "a %s matrix has one set of nodes: it must be square, and takes no bipartite, source_prefix or target_prefix", r.symmetry)
		}
		r.Direction(false)
	}
	var err error
	r.firstColumn, err = r.MatrixNodes(1, r.rows, r.columns)
	if r.layout == "array" {
		if r.entries = r.rows * r.columns; r.symmetry != "general" {
			r.entries = r.rows * (r.rows + 1) / 2
		}
	}
	return err
}

func (r *matrixReader) entry(f *input.Fields) error {
	u, err := r.numberedNode(f, r.rows)
	if err != nil {
		return err
	}
	v, err := r.numberedNode(f, r.columns)
	if err != nil {
		return err
	}
	switch r.field {
	case "pattern":
		return r.Edge(u, r.firstColumn+v)
	case "complex":
		f.Next()
	}
	return r.textEdge(u, r.firstColumn+v, f.Next())
}
