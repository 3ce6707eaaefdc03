package result

import (
	"context"
	"io"
	"slices"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/graphio"
)

// ReadPrevious reads a labels file as a clustering for a run to start from. It answers no questions.
// Its errors are those of graphio.Read. On success, the clustering's Bytes stay reserved.
func ReadPrevious(ctx context.Context, file io.Reader, config graphio.Config) (*Clustering, error) {
	read, err := graphio.ReadLabels(ctx, file, config)
	if err != nil {
		return nil, err
	}
	r := &engine.Result{Labels: read.Communities, Communities: countCommunities(read.Communities)}
	r.NextNumber = slices.Max(r.Labels) + 1
	for i, labels := range read.Levels {
		r.Levels = append(r.Levels, engine.Level{Labels: labels, Communities: countCommunities(labels)})
		r.NextNumber = max(r.NextNumber, slices.Max(labels)+1)
		if slices.Equal(labels, r.Labels) {
			r.Summary.Level = &i
		}
	}
	c := &Clustering{Result: r, Names: read.Names}
	if config.Reserve != nil {
		err = config.Reserve(c.Bytes() - read.Bytes())
	}
	return c, err
}
