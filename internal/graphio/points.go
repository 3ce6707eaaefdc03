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

// ReadPoints reads vectors in any format that Read takes them in. Its errors are those of Read.
// The points and their names stay reserved.
func ReadPoints(ctx context.Context, body io.Reader, config Config) (*Points, error) {
	config.Options.Input = input.Vectors
	r, src, err := open(ctx, body, config)
	kept := int64(0)
	defer func() { r.Release(r.Held() - kept) }()
	defer src.Close()
	if err != nil {
		return nil, err
	}
	f := fileReader{b: build.New(r), formTyped: config.FormTyped}
	if err := f.readFiles(src, config.NextPart); err != nil {
		return nil, withWorkingFixes(err, src, config)
	}
	p := &Points{Members: f.request.Members}
	if p.Points, p.Names, err = vectors.Take(f.b); err != nil {
		return nil, err
	}
	size := 4*int64(len(p.Values)) + p.Names.Bytes()
	if err := r.Settle(size); err != nil {
		return nil, err
	}
	kept = size
	return p, nil
}
