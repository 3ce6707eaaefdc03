// Package result answers questions about a clustering, in terms of the user's own node ids.
// It knows nothing of where the clustering is kept, or of who is asking.
package result

import (
	"fmt"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/overlap"
)

// A Clustering is the engine's result with the names of its nodes. It does not hold the graph.
type Clustering struct {
	Result *engine.Result
	Names  *dataset.Names
	Extras
	// Memory accounts for what questions allocate. Where it is nil, they allocate freely.
	Memory Memory

	level *int // set by AtLevel
}

// Extras are what only some clusterings have. They are stored with the result.
type Extras struct {
	// Right says, by node, which nodes are on the second side of a graph that was read with bipartite=true.
	Right []bool
	// Scales are the local scales of the nodes' vectors, which weigh a new vector's edges. It is nil without vectors.
	Scales []float32
	// History is nil unless the run had a previous one.
	History *History
	// Memberships is nil without overlap=true.
	Memberships *overlap.Memberships
}

func (e *Extras) bytes() int64 {
	bytes := int64(len(e.Right)+4*len(e.Scales)) + e.History.bytes()
	if e.Memberships != nil {
		bytes += e.Memberships.Bytes()
	}
	return bytes
}

// Memory is how a server keeps questions within its limit.
type Memory interface {
	// Reserve is called before memory is taken. Its error ends the question.
	Reserve(bytes int64) error
	// Index returns the clustering's index, which questions may share.
	Index() (*Index, error)
}

// Bytes is the memory that the clustering holds.
func (c *Clustering) Bytes() int64 { return c.Result.Bytes() + c.Names.Bytes() + c.bytes() }

func (c *Clustering) reserve(bytes int64) error {
	if c.Memory == nil {
		return nil
	}
	return c.Memory.Reserve(bytes)
}

// index returns the index of the partition.
func (c *Clustering) index() (_ *levelIndex, err error) {
	var index *Index
	if c.Memory == nil {
		index = NewIndex(c.Result, c.Names)
	} else if index, err = c.Memory.Index(); err != nil {
		return nil, err
	}
	if c.isAnswer() {
		return index.answer(), nil
	}
	return index.levels[*c.level](), nil
}

// An InvalidError reports a question that is wrong in itself.
type InvalidError struct{ Detail string }

func (e *InvalidError) Error() string { return e.Detail }

func invalid(format string, args ...any) error { return &InvalidError{fmt.Sprintf(format, args...)} }
