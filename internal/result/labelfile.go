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
	reserved := read.Bytes()
	reserve := func(bytes int64) error {
		if config.Reserve == nil {
			return nil
		}
		reserved += bytes
		return config.Reserve(bytes)
	}
	r := &engine.Result{Labels: read.Communities, NextNumber: slices.Max(read.Communities) + 1}
	if r.Communities, err = countCommunities(r.Labels, reserve); err != nil {
		return nil, err
	}
	for i, labels := range read.Levels {
		communities, err := countCommunities(labels, reserve)
		if err != nil {
			return nil, err
		}
		r.Levels = append(r.Levels, engine.Level{Labels: labels, Communities: communities})
		r.NextNumber = max(r.NextNumber, slices.Max(labels)+1)
		if slices.Equal(labels, r.Labels) {
			r.Summary.Level = &i
		}
	}
	c := &Clustering{Result: r, Names: read.Names}
	return c, reserve(c.Bytes() - reserved)
}

// countCommunities lists the communities of labels that come without a graph, and so have only sizes.
// It reserves before it allocates, since a community takes far more memory than its row in the file.
func countCommunities(labels []int32, reserve func(bytes int64) error) ([]engine.Community, error) {
	const communityBytes = 184
	if err := reserve(8 * int64(len(labels))); err != nil {
		return nil, err
	}
	sorted := slices.Clone(labels)
	slices.Sort(sorted)
	start, _ := slices.BinarySearch(sorted, 0)
	numbers := slices.Compact(slices.Clone(sorted[start:]))
	if err := reserve(communityBytes * int64(len(numbers))); err != nil {
		return nil, err
	}
	communities := make([]engine.Community, len(numbers))
	for i, number := range numbers {
		size, _ := slices.BinarySearch(sorted[start:], number+1)
		communities[i] = engine.Community{Number: number, Size: size}
		start += size
	}
	return communities, nil
}
