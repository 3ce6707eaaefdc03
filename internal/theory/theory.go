// Package theory says what the literature proves about a planted model, without drawing a graph.
//
// The lecture is Spielman's "Spectral Partitioning in the Planted Partition Model" (2009). The paper is
// Chaudhuri, Chung and Tsiatas's "Spectral Clustering of Graphs with General Degrees in the Extended
// Planted Partition Model" (2012).
package theory

import (
	"cmp"
	"context"
	"fmt"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/planted"
)

// A Request is a model, and the options of the method that the theorems speak of.
type Request struct {
	Model *planted.Model `json:"model"`
	Tau   *float64       `json:"tau,omitempty"`   // nil selects the mean degree
	Delta *float64       `json:"delta,omitempty"` // nil selects 0.05
	Seed  uint64         `json:"seed,omitempty"`  // unless the model has one; it matters only where d varies
}

// An Analysis is all that is known of a model.
type Analysis struct {
	Model         planted.Summary `json:"model"`
	Tau           float64         `json:"tau"`
	Delta         float64         `json:"delta"`
	Edges         Edges           `json:"edges"`
	Degrees       Degrees         `json:"degrees"`
	Adjacency     Spectrum        `json:"adjacency"`
	Normalized    Spectrum        `json:"normalized"` // with tau; the random-walk matrix has the same eigenvalues
	Detectability Detectability   `json:"detectability"`
	Lecture       Claim           `json:"lecture"`
	Lemma4        Claim           `json:"lemma_4"`
	Lemma6        Claim           `json:"lemma_6"`
	Theorem2      Claim           `json:"theorem_2"`
	Theorem3      Claim           `json:"theorem_3"`
	Theorem9      Claim           `json:"theorem_9"`
	Notes         []string        `json:"notes"`
}

// Edges are expected counts.
type Edges struct {
	Total   float64 `json:"total"`
	Inside  float64 `json:"inside"`
	Between float64 `json:"between"`
}

// Degrees describes the nodes' expected degrees.
type Degrees struct {
	Min  float64 `json:"min"`
	Mean float64 `json:"mean"`
	Max  float64 `json:"max"`
}

// Detectability is the Kesten-Stigum criterion for large sparse graphs.
type Detectability struct {
	// Ratio is λ₂²/λ₁ of the expected adjacency matrix, with λ₂ the second in magnitude.
	Ratio float64 `json:"ratio"`
	// Detectable says that the ratio is above 1, where fast methods can beat a guess.
	Detectable bool `json:"detectable"`
}

// Analyze's error is a *planted.ModelError, an *engine.OptionError or the context's cause. Its cost grows
// with the model's lists, and not with the graph.
func Analyze(ctx context.Context, request Request) (analysis *Analysis, err error) {
	if request.Model == nil {
		return nil, &planted.ModelError{Detail: `give a model, such as {"model": {"nodes": 1000, "communities": 2, "p": 0.05, "q": 0.01}}`}
	}
	plan, err := request.Model.Plan(request.Seed)
	if err != nil {
		return nil, err
	}
	opts, err := engine.Options{Method: engine.Split, K: new(plan.Communities), Tau: request.Tau, Delta: request.Delta}.WithDefaults()
	if err != nil {
		return nil, err
	}
	tau, delta := *cmp.Or(opts.Tau, &plan.MeanDegree), *opts.Delta
	err = parallel.Run(ctx, func(team *parallel.Team) error {
		analysis = summarize(team, plan, tau, delta).analyze(team)
		return nil
	})
	return analysis, err
}

func (m *model) analyze(team *parallel.Team) *Analysis {
	a := &Analysis{
		Model: m.Summary, Tau: m.tau, Delta: m.delta, Notes: []string{},
		Edges:   Edges{m.ExpectedEdges, m.ExpectedEdges * (1 - m.Mixing), m.ExpectedEdges * m.Mixing},
		Degrees: m.degrees,
		Lecture: m.lecture(), Lemma4: m.lemma4(), Lemma6: m.lemma6(), Theorem9: m.theorem9(),
	}
	a.Theorem2, a.Theorem3 = m.theorem2(a.Lemma4), m.theorem3(team, a.Lemma4)

	adjacency := m.reduce(team, func(c *class) float64 { return c.squares })
	a.Adjacency = adjacency.spectrum()
	a.Normalized = m.reduce(team, func(c *class) float64 { return c.normalized }).spectrum()
	if values := a.Adjacency.Eigenvalues; len(values) > 1 && values[0] > 0 {
		second := max(values[1], -adjacency.least())
		a.Detectability.Ratio = second * second / values[0]
		a.Detectability.Detectable = a.Detectability.Ratio > 1
	}
	// An edge's variance is its probability times the rest, which the sparse limit takes to be 1.
	if rest := 1 - m.MeanDegree/m.n; !a.Detectability.Detectable && a.Detectability.Ratio > rest {
		a.Notes = append(a.Notes, fmt.Sprintf("The detectability ratio speaks of sparse graphs. One this dense has less noise: "+
			"its communities show from a ratio of about %.2g, so methods can beat a guess here.", rest))
	}
	if m.averaged {
		a.Notes = append(a.Notes, "Each community is taken to hold the power law in proportion to its size. A drawn graph differs by where its hubs fall.")
	}
	return a
}
