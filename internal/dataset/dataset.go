// Package dataset holds a graph together with its nodes' names, its directions and its sides.
package dataset

import (
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/knn"
)

// A Dataset is a graph with its nodes' names. It is immutable and safe to share.
type Dataset struct {
	Graph *graph.Graph // nil while NeedsSearch
	Names *Names
	Info  Info
	Truth []int32 // the planted community of each node; nil unless the graph was generated
	// Right says, by node, which nodes are on the second side. It is nil unless the graph has two sides.
	Right []bool
	// Sent lies beside Graph.Adj: the weight of the arc from the row's node to that neighbor, or 0 where there
	// is only the reverse arc. It is nil unless the graph was read with directed=true.
	Sent []float64
	// Vectors has a point for each node. It is nil unless the input was vectors.
	Vectors *knn.Model
}

// Info describes a graph, and what became of its input.
type Info struct {
	Nodes        int      `json:"nodes"`
	Edges        int64    `json:"edges"`
	Weighted     bool     `json:"weighted"`
	TotalWeight  float64  `json:"total_weight"`
	SelfLoops    int64    `json:"self_loops"`
	MergedRows   int64    `json:"merged_rows"`
	CommentLines int64    `json:"comment_lines"`
	ReadAs       ReadAs   `json:"read_as"`
	Notes        []string `json:"notes"`
	// Dimensions is the length of the vectors, and Recall the share of their true neighbors that the search found.
	Dimensions int     `json:"dimensions,omitempty"`
	Recall     float64 `json:"recall,omitempty"`
	// DeclaresDirection says that the file calls its edges directed. ReadAs.Directed says whether they were kept so.
	DeclaresDirection bool `json:"-"`
	// TwoSided says that the dataset has Right, by the option or by the file's own word.
	TwoSided bool `json:"-"`
}

// ReadAs reports how a file was read, under the names of the options that would override it.
type ReadAs struct {
	Input        string `json:"input"`
	Header       *bool  `json:"header,omitempty"`
	Delimiter    string `json:"delimiter,omitempty"`
	Comment      string `json:"comment,omitempty"`
	Source       string `json:"source,omitempty"`
	Target       string `json:"target,omitempty"`
	Weight       string `json:"weight,omitempty"`
	Repeats      string `json:"repeats,omitempty"`
	Negative     string `json:"negative,omitempty"`
	Directed     bool   `json:"directed,omitempty"`
	Bipartite    bool   `json:"bipartite,omitempty"` // the option; a file's own two sides show in Dataset.Right alone
	SourcePrefix string `json:"source_prefix,omitempty"`
	TargetPrefix string `json:"target_prefix,omitempty"`
	ID           string `json:"id,omitempty"`
	Neighbors    int    `json:"neighbors,omitempty"`
	Metric       string `json:"metric,omitempty"`
	Sheet        string `json:"sheet,omitempty"`
	Charset      string `json:"charset,omitempty"`
	Compression  string `json:"compression,omitempty"`
}

// Generated wraps a graph that was drawn from a model. Its nodes are named 0 to n-1.
func Generated(g *graph.Graph, truth []int32) *Dataset {
	shape := g.Shape()
	info := Info{
		Nodes: shape.Nodes, Edges: shape.Edges, TotalWeight: float64(shape.Edges),
		ReadAs: ReadAs{Input: "model"}, Notes: []string{},
	}
	return &Dataset{Graph: g, Names: NumberedNames(shape.Nodes), Info: info, Truth: truth}
}

// Bytes is the memory that the dataset holds.
func (d *Dataset) Bytes() int64 {
	const fixedBytes = 512
	extras := 4*len(d.Truth) + len(d.Right) + 8*len(d.Sent)
	bytes := d.Names.Bytes() + int64(extras) + fixedBytes
	if d.Vectors != nil {
		bytes += d.Vectors.Size().ModelBytes()
	}
	if d.Graph != nil {
		bytes += d.Graph.Shape().Bytes()
	}
	return bytes
}
