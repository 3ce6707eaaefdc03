package engine

import (
	"fmt"
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/cocluster"
)

// A Method is a clustering algorithm.
type Method string

// The methods.
const (
	Regularized Method = "regularized"
	Modularity  Method = "modularity"
	CPM         Method = "cpm"       // the constant Potts model
	Split       Method = "split"     // Algorithm 1 of Chaudhuri, Chung and Tsiatas
	Bisection   Method = "bisection" // Spielman's lecture
)

// A Matrix is the operator whose spectrum a method uses.
type Matrix string

// The matrices.
const (
	Normalized   Matrix = "normalized"
	RandomWalk   Matrix = "random-walk"
	Adjacency    Matrix = "adjacency"
	Unnormalized Matrix = "unnormalized"
)

// A Radius is the rule by which Split decides that two nodes are close.
type Radius string

// The radii.
const (
	MeasuredRadius Radius = "measured"
	PaperRadius    Radius = "paper"
)

// A Weighting says how an edge's weight becomes its strength.
type Weighting string

// The weightings.
const (
	AutoWeights     Weighting = "auto" // tempers heavy tails
	RawWeights      Weighting = "raw"
	LogWeights      Weighting = "log"
	NoWeights       Weighting = "none"
	DistanceWeights Weighting = "distance" // larger means farther
)

// Options steer Run. An empty or nil field takes its default.
type Options struct {
	K         *int     `json:"k,omitempty"` // nil lets the engine choose
	Method    Method   `json:"method"`
	Matrix    Matrix   `json:"matrix,omitempty"`
	Tau       *float64 `json:"tau,omitempty"` // nil selects the mean degree; zero disables
	Refine    *bool    `json:"refine,omitempty"`
	Delta     *float64 `json:"delta,omitempty"`
	Radius    Radius   `json:"radius,omitempty"`
	MinDegree *float64 `json:"min_degree,omitempty"`
	Embedding bool     `json:"embedding,omitempty"`
	Seed      uint64   `json:"seed"`

	Resolution *float64  `json:"resolution,omitempty"` // higher gives smaller communities
	Weighting  Weighting `json:"weighting,omitempty"`

	Levels  bool `json:"levels,omitempty"`
	MaxSize *int `json:"max_size,omitempty"` // no community has more nodes
	Overlap bool `json:"overlap,omitempty"`

	Previous *Previous `json:"-"`
	Sides    *Sides    `json:"-"` // nil unless the graph has two
	Arcs     *Arcs     `json:"-"` // nil unless the graph is directed
}

// Sides divides the nodes in two, so that every edge has an end on each.
type Sides struct {
	Right []bool // by node
}

// Arcs gives the edges their directions.
type Arcs struct {
	// Sent lies beside the graph's Adj: the weight of the arc to that neighbor, or 0 if there is only the reverse.
	Sent []float64
}

// An OptionError reports options that no graph could satisfy.
type OptionError struct{ Detail string }

func (e *OptionError) Error() string { return e.Detail }

// An UnfitError reports that this graph cannot give what was asked.
type UnfitError struct{ Detail string }

func (e *UnfitError) Error() string { return e.Detail }

// WithDefaults checks the options, and fills in the defaults that do not depend on the graph.
// Applying it twice changes nothing. Its error is an *OptionError.
func (o Options) WithDefaults() (Options, error) {
	if o.Method == "" {
		o.Method = Regularized
	}
	if o.Refine == nil {
		o.Refine = new(o.Method == Regularized)
	}
	var matrices []Matrix
	switch o.Method {
	case Modularity, CPM:
		if o.Method == Modularity && o.Resolution == nil {
			o.Resolution = new(1.0)
		}
		matrices = []Matrix{""}
	case Regularized:
		matrices = []Matrix{Normalized, RandomWalk, Adjacency, Unnormalized}
	case Split:
		matrices = []Matrix{RandomWalk, Normalized}
		if o.Delta == nil {
			o.Delta = new(0.05)
		}
		if o.Radius == "" {
			o.Radius = MeasuredRadius
		}
	case Bisection:
		matrices = []Matrix{Adjacency}
		if o.K == nil {
			o.K = new(2)
		}
	default:
		return o, &OptionError{fmt.Sprintf("method %q is unknown: use regularized, modularity, cpm, split or bisection", o.Method)}
	}
	if o.Matrix == "" {
		o.Matrix = matrices[0]
	}
	if o.Weighting == "" {
		o.Weighting = AutoWeights
		if o.isPotts() {
			o.Weighting = RawWeights
		}
	}
	if detail := o.directedConflict(); detail != "" {
		return o, &OptionError{detail}
	}
	if detail := o.pottsConflict(); detail != "" {
		return o, &OptionError{detail}
	}
	if !slices.Contains(matrices, o.Matrix) {
		return o, &OptionError{fmt.Sprintf("matrix %q does not go with method %s: use one of %q", o.Matrix, o.Method, matrices)}
	}
	if detail := o.conflict(); detail != "" {
		return o, &OptionError{detail}
	}
	return o, nil
}

// directedConflict refuses what would ignore the directions.
func (o Options) directedConflict() string {
	const wayOut = ", or read the graph without directed=true"
	switch {
	case o.Arcs == nil:
		return ""
	case o.Method != Regularized:
		return fmt.Sprintf("method %s knows no directions: use method regularized", o.Method) + wayOut
	case !o.searches():
		return "matrix, tau and refine=false belong to the eigenvectors of an undirected graph: leave them out" + wayOut
	case o.Resolution != nil:
		return "resolution sets how dense a community is, and directed groups need not be dense: give k instead" + wayOut
	case o.Levels || o.MaxSize != nil:
		return "levels and max_size divide communities into connected parts, and directed groups need not be connected: give k instead" + wayOut
	case o.Overlap:
		return "overlap counts a node's edges to each community, and a directed group's members need not be linked: leave it out" + wayOut
	case o.K != nil && *o.K > MaxDirectedK:
		return fmt.Sprintf("k is %d, but a directed graph has at most %d groups, since each pair has a rate of its own: give a smaller k",
			*o.K, MaxDirectedK) + wayOut
	}
	return ""
}

// MaxDirectedK bounds the groups of a directed graph.
const MaxDirectedK = cocluster.MaxGroups

// isPotts reports whether the method only maximises modularity or the constant Potts model.
func (o Options) isPotts() bool { return o.Method == Modularity || o.Method == CPM }

// pottsConflict checks those methods, and the resolution.
func (o Options) pottsConflict() string {
	switch {
	case o.Resolution != nil && !(*o.Resolution > 0 && *o.Resolution <= math.MaxFloat64):
		return "resolution must be a finite number above 0: higher gives smaller communities"
	case o.isPotts() && o.K != nil:
		return fmt.Sprintf("method %s takes no k: set the communities' size with resolution, or use method regularized", o.Method)
	case o.isPotts() && (o.Matrix != "" || o.Tau != nil || *o.Refine || o.Embedding):
		return fmt.Sprintf("method %s uses no spectrum and no beliefs: leave out matrix, tau, refine and embedding, or use method regularized", o.Method)
	case o.Method == CPM && o.Resolution == nil:
		return "method cpm needs resolution, the least density of a community: 0.1 asks for a tenth of its pairs to be edges of weight 1"
	case o.Resolution == nil || o.isPotts():
		return ""
	case o.K != nil:
		return "k and resolution each set the number of communities: give one of them"
	case o.Method != Regularized || !o.searches():
		return "resolution goes with the methods modularity and cpm, and with regularized under its default matrix, tau and refine"
	}
	return ""
}

func (o Options) conflict() string {
	usable := func(x *float64) bool { return x == nil || *x >= 0 && !math.IsInf(*x, 0) }
	switch {
	case o.K != nil && *o.K < 1:
		return fmt.Sprintf("k is %d: give 1 or more, or leave it out to have it chosen", *o.K)
	case o.Method == Bisection && *o.K != 2:
		return fmt.Sprintf("k is %d, but bisection always makes 2 communities: leave k out, or use another method", *o.K)
	case o.Method == Split && o.K == nil:
		return "method split needs k, the dimension of its subspace: give k, or use method regularized to have it chosen"
	case !slices.Contains([]Weighting{AutoWeights, RawWeights, LogWeights, NoWeights, DistanceWeights}, o.Weighting):
		return fmt.Sprintf("weighting %q is unknown: use auto, raw, log, none or distance", o.Weighting)
	case o.MaxSize != nil && *o.MaxSize < 1:
		return fmt.Sprintf("max_size is %d: give 1 or more", *o.MaxSize)
	case (o.MaxSize != nil || o.Levels) && (o.Method == Split || o.Method == Bisection):
		return fmt.Sprintf("method %s makes one flat partition: leave out levels and max_size, or use regularized, modularity or cpm", o.Method)
	case o.MaxSize != nil && o.K != nil:
		return "k and max_size each set the number of communities: give one of them"
	case !usable(o.Tau):
		return "tau must be a finite number, 0 or more"
	case o.Tau != nil && *o.Tau != 0 && (o.Matrix == Adjacency || o.Matrix == Unnormalized):
		return fmt.Sprintf("tau has no effect on the %s matrix: leave it out", o.Matrix)
	case o.Method != Split && (o.Delta != nil || o.Radius != "" || o.MinDegree != nil):
		return "delta, radius and min_degree belong to method split: leave them out, or add method=split"
	case o.Method != Split:
		return ""
	case !(*o.Delta > 0 && *o.Delta < 1):
		return "delta is a probability of failure, and must lie between 0 and 1"
	case o.Radius != MeasuredRadius && o.Radius != PaperRadius:
		return fmt.Sprintf("radius %q is unknown: use measured or paper", o.Radius)
	case !usable(o.MinDegree):
		return "min_degree must be a finite number, 0 or more"
	}
	return ""
}

// searches reports whether Regularized is free to choose its own starts. Otherwise it follows the textbook.
func (o Options) searches() bool { return o.Matrix == Normalized && o.Tau == nil && *o.Refine }
