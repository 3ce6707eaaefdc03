// Package vectors reads rows of numbers as points, whose nearest neighbors make the graph.
//
// It reads NumPy's .npy itself. The readers of tables and JSON pass their rows to Add, and their ids to Name.
package vectors

import (
	"cmp"
	"math"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/knn"
)

const valueBytes = 4

// Start says that the file holds vectors, and refuses the options that are for edges.
func Start(b *build.Builder) error {
	b.Info.ReadAs.Input = input.Vectors
	o := &b.Options
	for _, option := range []struct {
		name  string
		given bool
	}{
		{"source", o.Source != ""},
		{"target", o.Target != ""},
		{"weight", o.Weight != ""},
		{"repeats", o.Repeats != ""},
		{"negative", o.Negative != ""},
		{"source_prefix", o.SourcePrefix != ""},
		{"target_prefix", o.TargetPrefix != ""},
		{"directed", input.On(o.Directed)},
		{"bipartite", input.On(o.Bipartite)},
	} {
		if option.given {
			return input.Errorf(0, input.CodeOption, "the input is vectors, whose edges come from their nearest neighbors, so %s does not apply: leave it out", option.name)
		}
	}
	return nil
}

// Found reports whether a reader has called Start.
func Found(b *build.Builder) bool { return b.Info.ReadAs.Input == input.Vectors }

// Value rounds a number to single precision, and reports whether it is finite there.
func Value(number float64) (float32, bool) {
	return float32(number), math.Abs(number) <= math.MaxFloat32
}

// BadValue refuses a value that Value did not take, or that is no number. The text is empty for a missing one.
func BadValue(line int64, place string, text []byte) error {
	cause := "is " + input.Excerpt(text) + ", which is not a finite number below 3.4e38: correct it"
	if len(text) == 0 {
		cause = "is missing: fill it in"
	}
	return input.Errorf(line, input.CodeInvalid, "%s %s, or remove the row", place, cause)
}

// CheckDimensions holds the length of a vector to the limit.
func CheckDimensions(b *build.Builder, dimensions int) error {
	switch {
	case dimensions == 0:
		return b.Fail(input.CodeInvalid, "a vector has no values: give each at least one number")
	case dimensions > knn.MaxDimensions:
		return b.Fail(input.CodeTooLarge, "a vector is longer than the limit of %d values: reduce the dimensions first, as by PCA", knn.MaxDimensions)
	}
	return nil
}

// Add appends a copy of a vector. total is how many the file says that it has, or 0.
func Add(b *build.Builder, vector []float32, total int64) error {
	p := &b.Points
	if p.Dimensions == 0 {
		if err := CheckDimensions(b, len(vector)); err != nil {
			return err
		}
		p.Dimensions = len(vector)
	}
	if len(vector) != p.Dimensions {
		return b.Fail(input.CodeInvalid, "vector %d, counted from 0, has %d values, but the first has %d: give all the same length", p.Len(), len(vector), p.Dimensions)
	}
	if err := grow(b, len(vector), int(min(total, math.MaxInt32))*len(vector)); err != nil {
		return err
	}
	p.Values = append(p.Values, vector...)
	return nil
}

// grow makes room for more values. A declared total is believed step by step, as the values arrive:
// the room is an eighth of it before it is the whole, so that the last copy takes little memory.
func grow(b *build.Builder, more, total int) error {
	const step = 8
	values := b.Points.Values
	need := len(values) + more
	if need <= cap(values) {
		return nil
	}
	size := max(2*cap(values), need)
	if total >= need {
		for size = total; size/step >= need; {
			size /= step
		}
	}
	if err := b.Reserve(valueBytes * int64(size)); err != nil {
		return err
	}
	b.Points.Values = append(huge.Make[float32](size)[:0], values...)
	b.Release(valueBytes * int64(cap(values)))
	return nil
}

// Name gives the next vector its id.
func Name(b *build.Builder, id []byte) error {
	named := b.Nodes()
	node, err := b.Node(id)
	if err != nil || int(node) == named {
		return err
	}
	err = b.Fail(input.CodeInvalid, "two vectors have the id %s: give each its own, or send id=none to number them from 0", input.Excerpt(id))
	return input.WithFixes(err, input.Fix{"id": input.NoID})
}

// Take returns the vectors as they were written, and their names. The builder is spent afterwards.
func Take(b *build.Builder) (knn.Points, *dataset.Names, error) {
	b.Line = 0
	points, count := b.Points, b.Points.Len()
	// A JSON request may give options after its vectors.
	if err := cmp.Or(Start(b), b.CheckNodes(int64(count))); err != nil {
		return points, nil, err
	}
	if count == 0 {
		return points, nil, b.Fail(input.CodeEmpty, "the input has no vectors: send rows of numbers")
	}
	if len(points.Values) < cap(points.Values) {
		if err := b.Reserve(valueBytes * int64(len(points.Values))); err != nil {
			return points, nil, err
		}
		points.Values = huge.Clone(points.Values)
	}
	switch {
	case b.Nodes() == 0 || b.Options.ID == input.NoID:
		return points, dataset.NumberedNames(count), nil
	case b.Nodes() != count:
		return points, nil, b.Fail(input.CodeInvalid, "only %d of the %d vectors have ids: give them in every file, or send id=none", b.Nodes(), count)
	}
	names, err := b.Names()
	return points, names, err
}

// Finish returns a dataset that has yet to be connected. The builder is spent afterwards.
func Finish(b *build.Builder) (*dataset.Dataset, error) {
	points, names, err := Take(b)
	if err != nil {
		return nil, err
	}
	options := searchOptions(b.Options)
	if points.Len() == 1 {
		return nil, b.Fail(input.CodeInvalid, "the input has only one vector, which has no neighbors: send a row for each point")
	}
	model, err := knn.NewModel(b.Ctx, points, options)
	if err != nil {
		return nil, err
	}
	info := b.Info
	info.Nodes, info.Dimensions, info.Weighted = points.Len(), points.Dimensions, true
	info.ReadAs.Neighbors, info.ReadAs.Metric = options.Neighbors, string(options.Metric)
	return &dataset.Dataset{Names: names, Info: info, Vectors: &model}, nil
}

func searchOptions(o input.Options) knn.Options {
	return knn.Options{Neighbors: cmp.Or(o.Neighbors, knn.DefaultNeighbors), Metric: cmp.Or(o.Metric, knn.Euclidean)}
}
