package engine

// A Stage is a step of Run. Stages come in this order, and some runs skip some.
type Stage string

// The stages.
const (
	StagePrepare Stage = "prepare"
	StageEmbed   Stage = "embed"
	StageCluster Stage = "cluster"
	StageRefine  Stage = "refine"
	StageMeasure Stage = "measure"
	// StageConverge computes the embedding that was asked for.
	StageConverge Stage = "converge"
)

// A Report receives progress, on Run's own goroutine. The fraction is of the whole run, and never falls.
type Report func(stage Stage, fraction float64)

// A Result is immutable, and does not refer to the graph.
type Result struct {
	Labels      []int32   // by node; -1 for a node without a community
	Confidence  []float32 // by node; nil unless refinement gave a posterior
	Summary     Summary
	Communities []Community // ascending by number
	Model       Model
	Embedding   *Embedding // nil unless it was asked for
	NextNumber  int32      // above every community number that this result's chain has used
	// Levels run from the coarsest to the finest, if they were asked for. Labels and Communities are one of them.
	Levels []Level
	// Fingerprint tells a later run whether it has the same graph and options.
	Fingerprint uint64
}

// A Level divides the communities of the one before. One that it leaves whole keeps its number,
// and no number means two different communities.
type Level struct {
	Labels      []int32     // by node
	Communities []Community // ascending by number
}

// A Summary is what a job shows of its result.
type Summary struct {
	K           int          `json:"k"`
	Sizes       []int        `json:"sizes"` // of the first MaxListed communities, ascending by number
	Unassigned  int          `json:"unassigned"`
	Components  int          `json:"components"` // a node without edges is one
	Modularity  float64      `json:"modularity"`
	Tau         float64      `json:"tau"`
	Converged   bool         `json:"converged"`
	Eigenvalues []float64    `json:"eigenvalues,omitempty"`
	Residuals   []float64    `json:"residuals,omitempty"`
	Choice      *Choice      `json:"choice,omitempty"`
	Split       *SplitReport `json:"split,omitempty"`
	Changes     *Changes     `json:"changes,omitempty"`
	Notes       []string     `json:"notes"`
	// Level is that of Labels, and Levels counts the communities on each, if levels were asked for.
	Level  *int  `json:"level,omitempty"`
	Levels []int `json:"levels,omitempty"`
	// Weighting says what was done to the weights: none, raw, tempered, log or distance.
	Weighting string `json:"weighting,omitempty"`
	// Overlapping counts the nodes with several communities. The caller who finds them sets it.
	Overlapping *int `json:"overlapping,omitempty"`
	// Faint says that the labels are each node's likeliest community, which need not be connected.
	Faint bool `json:"faint,omitempty"`
	// Starts names the kinds of start that ran on the largest component, in order.
	Starts []string `json:"starts,omitempty"`
	// Flows[r][s] is the weight of the arcs from community r to s, for the first MaxFlows in the order of Sizes.
	// It is nil unless the graph is directed.
	Flows [][]float64 `json:"flows,omitempty"`
}

// MaxListed bounds the lists in a Summary.
const MaxListed = 1000

// MaxFlows bounds the rows and columns of Flows.
const MaxFlows = 64

// A Choice is the evidence for a k that the engine chose, from the largest component.
type Choice struct {
	// Rule is a detect.Rule.
	Rule string `json:"rule"`
	// Signals are the eigenvalues that stand above noise, in units of the largest that noise would give.
	// Each stands for one more community.
	Signals []float64 `json:"signals"`
	// SavedNats is how much shorter the communities make the graph's description, which pays for the labels.
	SavedNats float64 `json:"saved_nats"`
}

// A Community is one group of a result. Weights are in the graph's own unit.
type Community struct {
	Number      int32   `json:"community"`
	Size        int     `json:"size"`
	Volume      float64 `json:"volume"`
	InnerWeight float64 `json:"inner_weight"`
	CutWeight   float64 `json:"cut_weight"`
	Conductance float64 `json:"conductance"`
	// MeanConfidence is nil where the result has no confidence.
	MeanConfidence *float64 `json:"mean_confidence,omitempty"`
	// Central holds up to five nodes, those with the most weight inside the community first.
	Central []int32 `json:"central"`
	// Left and Right are nil unless the graph has two sides.
	Left  *Side `json:"left,omitempty"`
	Right *Side `json:"right,omitempty"`
}

// A Side is a community's nodes on one side of the graph.
type Side struct {
	Size    int     `json:"size"`
	Central []int32 `json:"central"` // as in Community
}

// SidesBytes is the memory that two sides add to a Community.
const SidesBytes = 112

// An Embedding holds converged spectral coordinates.
type Embedding struct {
	Dimensions  int
	Coordinates []float32 // node u's are Coordinates[u*Dimensions:][:Dimensions]
}

// Bytes is the memory that the result holds.
func (r *Result) Bytes() int64 {
	const communityBytes, fixedBytes = 184, 1024
	values := len(r.Labels) + len(r.Confidence) + len(r.Model.PerEdge) + len(r.Model.PerDegree)
	communities := len(r.Communities)
	for _, each := range r.Levels {
		values += len(each.Labels)
		communities += len(each.Communities)
	}
	if r.Embedding != nil {
		values += len(r.Embedding.Coordinates)
	}
	if communities > 0 && r.Communities[0].Left != nil {
		values += SidesBytes / 4 * communities
	}
	values += 2 * len(r.Summary.Flows) * len(r.Summary.Flows)
	return 4*int64(values) + communityBytes*int64(communities) + fixedBytes
}
