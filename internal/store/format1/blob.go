package format1

import "github.com/eigencut/eigencut/internal/store/codec"

// The Go names of these fields are their names in format 1. Their tags, or the fields methods, give those of format 2.

type blob struct {
	Dataset *dataset
	Model   *model
	Result  *result
	Names   *names
}

func (b *blob) fields() codec.Fields {
	return codec.Fields{
		"dataset": codec.Optional(&b.Dataset, (*dataset).fields),
		"model":   codec.Optional(&b.Model, (*model).fields),
		"result":  codec.Optional(&b.Result, (*result).fields),
		"names":   codec.Optional(&b.Names, (*names).fields),
	}
}

type dataset struct {
	Graph *graph
	Names *names
	Info  info
	Truth []int32
}

func (d *dataset) fields() codec.Fields {
	return codec.Fields{
		"graph": codec.Optional(&d.Graph, (*graph).fields),
		"names": codec.Optional(&d.Names, (*names).fields),
		"info":  &d.Info,
		"truth": codec.Array(&d.Truth),
	}
}

type graph struct {
	Start          []int64
	Adj            []int32
	Weights        []float64
	Node           []int32
	ComponentStart []int32
}

func (g *graph) fields() codec.Fields {
	return codec.Fields{
		"start":           codec.Array(&g.Start),
		"adj":             codec.Array(&g.Adj),
		"weights":         codec.Array(&g.Weights),
		"node":            codec.Array(&g.Node),
		"component_start": codec.Array(&g.ComponentStart),
	}
}

type info struct {
	Nodes        int      `cbor:"nodes"`
	Edges        int64    `cbor:"edges"`
	Weighted     bool     `cbor:"weighted"`
	TotalWeight  float64  `cbor:"total_weight"`
	SelfLoops    int64    `cbor:"self_loops"`
	MergedRows   int64    `cbor:"merged_rows"`
	CommentLines int64    `cbor:"comment_lines"`
	ReadAs       readAs   `cbor:"read_as"`
	Notes        []string `cbor:"notes"`
}

type readAs struct {
	Input        string `cbor:"input"`
	Header       *bool  `cbor:"header"`
	Delimiter    string `cbor:"delimiter"`
	Comment      string `cbor:"comment"`
	Source       string `cbor:"source"`
	Target       string `cbor:"target"`
	Weight       string `cbor:"weight"`
	Repeats      string `cbor:"repeats"`
	SourcePrefix string `cbor:"source_prefix"`
	TargetPrefix string `cbor:"target_prefix"`
	Charset      string `cbor:"charset"`
	Compression  string `cbor:"compression"`
}

type model struct {
	Nodes       int
	Communities int
	Sizes       []int
	P           *float64
	Q           *float64
	MeanDegree  *float64
	Mixing      *float64
	D           *propensity
	Seed        *uint64
}

func (m *model) fields() codec.Fields {
	return codec.Fields{
		"nodes":       &m.Nodes,
		"communities": &m.Communities,
		"sizes":       &m.Sizes,
		"p":           &m.P,
		"q":           &m.Q,
		"mean_degree": &m.MeanDegree,
		"mixing":      &m.Mixing,
		"d":           codec.Optional(&m.D, (*propensity).fields),
		"seed":        &m.Seed,
	}
}

type propensity struct {
	List     []float64
	PowerLaw float64
}

func (p *propensity) fields() codec.Fields {
	return codec.Fields{
		"list":      codec.Array(&p.List),
		"power_law": &p.PowerLaw,
	}
}

type result struct {
	Labels      []int32
	Confidence  []float32
	Summary     summary
	Communities []community
	Model       fittedModel
	Embedding   *embedding
	NextNumber  int32
}

func (r *result) fields() codec.Fields {
	return codec.Fields{
		"labels":      codec.Array(&r.Labels),
		"confidence":  codec.Array(&r.Confidence),
		"summary":     &r.Summary,
		"communities": codec.Table(&r.Communities, (*community).fields),
		"model":       r.Model.fields(),
		"embedding":   codec.Optional(&r.Embedding, (*embedding).fields),
		"next_number": &r.NextNumber,
	}
}

type summary struct {
	K           int          `cbor:"k"`
	Sizes       []int        `cbor:"sizes"`
	Unassigned  int          `cbor:"unassigned"`
	Components  int          `cbor:"components"`
	Modularity  float64      `cbor:"modularity"`
	Tau         float64      `cbor:"tau"`
	Converged   bool         `cbor:"converged"`
	Eigenvalues []float64    `cbor:"eigenvalues"`
	Residuals   []float64    `cbor:"residuals"`
	Choice      *choice      `cbor:"choice"`
	Split       *splitReport `cbor:"split"`
	Changes     *changes     `cbor:"changes"`
	Notes       []string     `cbor:"notes"`
}

type choice struct {
	Rule      string    `cbor:"rule"`
	Signals   []float64 `cbor:"signals"`
	SavedNats float64   `cbor:"saved_nats"`
}

type splitReport struct {
	Groups       [2]int `cbor:"groups"`
	RadiiOverlap bool   `cbor:"radii_overlap"`
	Ambiguous    int    `cbor:"ambiguous"`
	SatOut       int    `cbor:"sat_out"`
}

type changes struct {
	Kept      []int32    `cbor:"kept"`
	Born      []int32    `cbor:"born"`
	Gone      []int32    `cbor:"gone"`
	Split     []division `cbor:"split"`
	Merged    []merger   `cbor:"merged"`
	Compared  int        `cbor:"compared"`
	Moved     int        `cbor:"moved"`
	Truncated bool       `cbor:"truncated"`
}

type division struct {
	From int32   `cbor:"from"`
	Into []int32 `cbor:"into"`
}

type merger struct {
	From []int32 `cbor:"from"`
	Into int32   `cbor:"into"`
}

type community struct {
	Number         int32
	Size           int
	Volume         float64
	InnerWeight    float64
	CutWeight      float64
	Conductance    float64
	MeanConfidence *float64
	Central        []int32
}

func (c *community) fields() codec.Fields {
	return codec.Fields{
		"number":          &c.Number,
		"size":            &c.Size,
		"volume":          &c.Volume,
		"inner_weight":    &c.InnerWeight,
		"cut_weight":      &c.CutWeight,
		"conductance":     &c.Conductance,
		"mean_confidence": &c.MeanConfidence,
		"central":         &c.Central,
	}
}

type fittedModel struct {
	PerEdge          []float32
	PerDegree        []float32
	TypicalPerDegree float64
	Scale            weightScale
}

func (m *fittedModel) fields() codec.Fields {
	return codec.Fields{
		"per_edge":           codec.Array(&m.PerEdge),
		"per_degree":         codec.Array(&m.PerDegree),
		"typical_per_degree": &m.TypicalPerDegree,
		"scale":              &m.Scale,
	}
}

type weightScale struct {
	Heaviest float64 `cbor:"heaviest"`
	Power    float64 `cbor:"power"`
	Top      float64 `cbor:"top"`
	Mean     float64 `cbor:"mean"`
}

type embedding struct {
	Dimensions  int
	Coordinates []float32
}

func (e *embedding) fields() codec.Fields {
	return codec.Fields{
		"dimensions":  &e.Dimensions,
		"coordinates": codec.Array(&e.Coordinates),
	}
}
