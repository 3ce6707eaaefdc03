package graphio

import (
	"context"
	"io"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/vectors"
	"github.com/eigencut/eigencut/internal/knn"
)

// Points are vectors as a file has them, to be placed among those of a graph.
type Points struct {
	knn.Points
	Names   *dataset.Names
	Members []Member // a JSON request's options
}

// Bytes is the memory that the points and their names hold.
func (p *Points) Bytes() int64 { return 4*int64(len(p.Values)) + p.Names.Bytes() }

// ReadPoints reads vectors in any format that Read takes them in. Its errors are those of Read, and on success Bytes stay reserved.
func ReadPoints(ctx context.Context, body io.Reader, config Config) (*Points, error) {
	config.Options.Input = input.Vectors
	return withBody(ctx, body, config, func(src *input.Source) (*Points, error) {
		f := fileReader{b: build.New(src.Reading), formTyped: config.FormTyped}
		if err := f.readFiles(src, config.NextPart); err != nil {
			return nil, withWorkingFixes(err, src, config)
		}
		points, names, err := vectors.Take(f.b)
		return &Points{points, names, f.request.Members}, err
	})
}
