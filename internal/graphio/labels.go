package graphio

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/edgelist"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/jsongraph"
	"github.com/eigencut/eigencut/internal/graphio/parquet"
	"github.com/eigencut/eigencut/internal/table"
)

// Labels are the communities that a file gives to nodes, apart from any graph.
// A node without a community has -1.
type Labels struct {
	Names       *dataset.Names
	Communities []int32   // by node
	Levels      [][]int32 // the columns level_0, level_1 and so on
}

// Bytes is the memory that the labels hold.
func (l *Labels) Bytes() int64 {
	return l.Names.Bytes() + 4*int64(len(l.Communities)*(1+len(l.Levels)))
}

const (
	maxLevels = 12
	// maxCommunityNumber leaves a series room for new numbers.
	maxCommunityNumber = 1 << 30
)

// ReadLabels reads rows of a node and its community: delimited, in JSON or in Parquet. Whole numbers
// are kept, and other labels are numbered as they come. Its errors are those of Read, and on success Bytes stay reserved.
func ReadLabels(ctx context.Context, body io.Reader, config Config) (*Labels, error) {
	return withBody(ctx, body, config, func(src *input.Source) (_ *Labels, err error) {
		r := labelReader{nodes: build.New(src.Reading), texts: build.New(src.Reading), isParquet: parquet.Is(src)}
		if !r.isParquet {
			if err := decode(src); err != nil {
				return nil, err
			}
		}
		if r.file, err = src.ReadAll(math.MaxInt64); err != nil {
			return nil, err
		}
		return r.read()
	})
}

// A labelReader goes through the file once for each column.
type labelReader struct {
	file         []byte
	isParquet    bool
	nodes, texts *build.Builder // number the ids and the labels
}

func (r *labelReader) read() (*Labels, error) {
	answer, err := r.column("community")
	if isAbsent(answer, err) {
		answer, err = r.column("")
	}
	if err != nil {
		return nil, err
	}
	columns := [][]int32{answer}
	for level := range maxLevels {
		column, err := r.column("level_" + strconv.Itoa(level))
		if isAbsent(column, err) {
			break
		}
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	if r.texts.Nodes() == 0 {
		return nil, input.Errorf(0, input.CodeInvalid, "no row gives a node a community: send node,community rows, as this service writes them")
	}
	numbers, err := r.numbers()
	if err != nil {
		return nil, err
	}
	for i, column := range columns {
		for node, text := range column {
			if text >= 0 {
				column[node] = numbers[text]
			}
		}
		columns[i] = append(column, slices.Repeat([]int32{-1}, r.nodes.Nodes()-len(column))...)
	}
	labels := &Labels{Names: new(dataset.Names), Communities: columns[0], Levels: columns[1:]}
	for node := range int32(r.nodes.Nodes()) {
		if err := r.nodes.Keep(&labels.Names.Texts, r.nodes.ID(node)); err != nil {
			return nil, err
		}
	}
	return labels, nil
}

// isAbsent reports whether the file has no such column.
func isAbsent(column []int32, err error) bool {
	_, refused := errors.AsType[*Error](err)
	return len(column) == 0 && (err == nil || refused)
}

// column returns each node's label, as its position among the texts. An empty name takes the usual column.
func (r *labelReader) column(name string) (labels []int32, err error) {
	add := func(id, label []byte) error {
		node, err := r.nodes.Node(id)
		for err == nil && int(node) >= len(labels) {
			labels, err = input.Append(labels, &r.nodes.Memory, -1)
		}
		if err != nil || len(label) == 0 {
			return err
		}
		text, err := r.texts.Node(label)
		if err == nil && labels[node] >= 0 && labels[node] != text {
			return r.nodes.Fail(input.CodeInvalid, "node %s has both the communities %s and %s: give each node one",
				input.Excerpt(id), input.Excerpt(r.texts.ID(labels[node])), input.Excerpt(label))
		}
		labels[node] = text
		return err
	}
	addUnescaped := func(id, label []byte) error {
		if plain, escaped := bytes.CutPrefix(id, []byte("'")); escaped && table.IsFormula(plain) {
			id = plain
		}
		return add(id, label)
	}
	switch src := input.FromText(r.file, r.nodes.Reading); {
	case r.isParquet:
		_, err = parquet.ReadClasses(r.file, r.nodes.Reading, name, add)
	case jsongraph.LooksLikeJSON(r.file):
		_, err = jsongraph.ReadClasses(src, name, add)
	default:
		_, err = edgelist.ReadClasses(src, name, func([]byte) bool { return false }, addUnescaped)
	}
	return labels, err
}

// numbers gives each text its community number: its own value if all are whole numbers, and otherwise the next from 0.
// Among other labels too, -1 means none.
func (r *labelReader) numbers() ([]int32, error) {
	if err := r.texts.Reserve(4 * int64(r.texts.Nodes())); err != nil {
		return nil, err
	}
	numbers := make([]int32, r.texts.Nodes())
	allWhole := true
	for i := range numbers {
		value, err := strconv.ParseFloat(string(r.texts.ID(int32(i))), 64)
		allWhole = allWhole && err == nil && value == math.Trunc(value) && value >= -1 && value < maxCommunityNumber
		numbers[i] = int32(value)
	}
	if allWhole {
		return numbers, nil
	}
	next := int32(0)
	for i := range numbers {
		numbers[i] = -1
		if string(r.texts.ID(int32(i))) != "-1" {
			numbers[i] = next
			next++
		}
	}
	return numbers, nil
}
