package result

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
)

// An Index lists the nodes of each community of a result, on every level. Each part is built on first use.
type Index struct {
	answer func() *levelIndex
	levels []func() *levelIndex
}

// A levelIndex groups the nodes of one level by community.
type levelIndex struct {
	places map[int32]int32 // of each community number in starts
	starts []int32         // in nodes, and then its end
	nodes  []int32
	hashes func() []setHash // by place
}

// IndexBytes is the most memory that a result's index takes.
func IndexBytes(result *engine.Result) int64 {
	const communityBytes = 48
	bytes := 4*len(result.Labels) + communityBytes*(len(result.Communities)+1)
	for _, level := range result.Levels {
		bytes += 4*len(level.Labels) + communityBytes*(len(level.Communities)+1)
	}
	return int64(bytes)
}

// NewIndex returns the index of a result whose nodes have these names.
func NewIndex(result *engine.Result, names *dataset.Names) *Index {
	onDemand := func(level engine.Level) func() *levelIndex {
		return sync.OnceValue(func() *levelIndex { return newLevelIndex(level, names) })
	}
	index := &Index{answer: onDemand(answerOf(result))}
	for _, level := range result.Levels {
		index.levels = append(index.levels, onDemand(level))
	}
	return index
}

func newLevelIndex(level engine.Level, names *dataset.Names) *levelIndex {
	count := len(level.Communities)
	index := &levelIndex{places: make(map[int32]int32, count+1), starts: make([]int32, count+2), nodes: make([]int32, len(level.Labels))}
	// While it is filled, starts is shifted by one: each entry moves from its community's start to its end.
	next := index.starts[1:]
	for place, community := range level.Communities {
		index.places[community.Number] = int32(place)
		next[place+1] = next[place] + int32(community.Size)
	}
	index.places[-1] = int32(count)
	for node, label := range level.Labels {
		place := index.places[label]
		index.nodes[next[place]] = int32(node)
		next[place]++
	}
	index.hashes = sync.OnceValue(func() []setHash {
		hashes := make([]setHash, count)
		for place, community := range level.Communities {
			hashes[place] = hashIDs(names, index.members(community.Number))
		}
		return hashes
	})
	return index
}

// members returns a community's nodes, ascending and never nil. The caller must not change them.
func (index *levelIndex) members(community int32) []int32 {
	place, exists := index.places[community]
	if !exists {
		return []int32{}
	}
	return slices.Clip(index.nodes[index.starts[place]:index.starts[place+1]])
}

// A setHash adds up two hashes of each id, so that their order does not matter.
// Users keep these from run to run: the formula must never change.
type setHash [2]uint64

func hashIDs(names *dataset.Names, nodes []int32) (sum setHash) {
	var id []byte
	for _, node := range nodes {
		id = append(names.AppendID(id[:0], node), 0)
		sum[0] += xxhash.Sum64(id[:len(id)-1])
		sum[1] += xxhash.Sum64(id)
	}
	return sum
}

func (h setHash) text() []byte {
	return hex.AppendEncode(nil, binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, h[0]), h[1]))
}
