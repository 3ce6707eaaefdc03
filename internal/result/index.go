package result

import (
	"slices"

	"github.com/eigencut/eigencut/internal/engine"
)

// An Index lists the nodes of each community of a result.
type Index struct {
	places map[int32]int32 // of each community number in starts
	starts []int32         // in nodes, and then its end
	nodes  []int32
}

// IndexBytes is the memory that a result's index takes.
func IndexBytes(result *engine.Result) int64 {
	return 4*int64(len(result.Labels)) + 32*int64(len(result.Communities)+1)
}

// NewIndex groups the nodes by community.
func NewIndex(result *engine.Result) *Index {
	count := len(result.Communities)
	index := &Index{places: make(map[int32]int32, count+1), starts: make([]int32, count+2), nodes: make([]int32, len(result.Labels))}
	// While it is filled, starts is shifted by one: each entry moves from its community's start to its end.
	next := index.starts[1:]
	for place, community := range result.Communities {
		index.places[community.Number] = int32(place)
		next[place+1] = next[place] + int32(community.Size)
	}
	index.places[-1] = int32(count)
	for node, label := range result.Labels {
		place := index.places[label]
		index.nodes[next[place]] = int32(node)
		next[place]++
	}
	return index
}

// Members returns a community's nodes, ascending and never nil. The caller must not change them.
func (index *Index) Members(community int32) []int32 {
	place, exists := index.places[community]
	if !exists {
		return []int32{}
	}
	return slices.Clip(index.nodes[index.starts[place]:index.starts[place+1]])
}
