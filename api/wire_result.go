package api

import (
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/score"
	"github.com/eigencut/eigencut/internal/job"
)

type resultView struct {
	K           int           `json:"k"`
	Sizes       []int         `json:"sizes"`
	Level       *int          `json:"level,omitempty"`
	Levels      []int         `json:"levels,omitempty"`
	Overlapping *int          `json:"overlapping,omitempty"`
	Unassigned  int           `json:"unassigned"`
	Components  int           `json:"components"`
	Modularity  float64       `json:"modularity"`
	Tau         float64       `json:"tau"`
	Converged   bool          `json:"converged"`
	Weighting   string        `json:"weighting,omitempty"`
	Faint       bool          `json:"faint,omitempty"`
	Starts      []string      `json:"starts,omitempty"`
	Flows       [][]float64   `json:"flows,omitempty"`
	Eigenvalues []float64     `json:"eigenvalues,omitempty"`
	Residuals   []float64     `json:"residuals,omitempty"`
	Choice      *choiceView   `json:"choice,omitempty"`
	Split       *splitView    `json:"split,omitempty"`
	Changes     *changesView  `json:"changes,omitempty"`
	Recovery    *recoveryView `json:"recovery,omitempty"`
	Notes       []string      `json:"notes"`
}

func viewResult(r *job.Result) *resultView {
	return &resultView{
		K:           r.K,
		Sizes:       r.Sizes,
		Level:       r.Level,
		Levels:      r.Levels,
		Overlapping: r.Overlapping,
		Unassigned:  r.Unassigned,
		Components:  r.Components,
		Modularity:  r.Modularity,
		Tau:         r.Tau,
		Converged:   r.Converged,
		Weighting:   r.Weighting,
		Faint:       r.Faint,
		Starts:      r.Starts,
		Flows:       r.Flows,
		Eigenvalues: r.Eigenvalues,
		Residuals:   r.Residuals,
		Choice:      viewChoice(r.Choice),
		Split:       viewSplit(r.Split),
		Changes:     viewChanges(r.Changes),
		Recovery:    viewRecovery(r.Recovery),
		Notes:       orEmpty(r.Notes),
	}
}

type choiceView struct {
	Rule      string    `json:"rule"`
	Signals   []float64 `json:"signals"`
	SavedNats float64   `json:"saved_nats"`
}

func viewChoice(c *engine.Choice) *choiceView {
	if c == nil {
		return nil
	}
	return &choiceView{Rule: c.Rule, Signals: c.Signals, SavedNats: c.SavedNats}
}

type splitView struct {
	Groups       [2]int `json:"groups"`
	RadiiOverlap bool   `json:"radii_overlap"`
	Ambiguous    int    `json:"ambiguous"`
	SatOut       int    `json:"sat_out"`
}

func viewSplit(s *engine.SplitReport) *splitView {
	if s == nil {
		return nil
	}
	return &splitView{Groups: s.Groups, RadiiOverlap: s.RadiiOverlap, Ambiguous: s.Ambiguous, SatOut: s.SatOut}
}

type changesView struct {
	Kept      []int32        `json:"kept"`
	Born      []int32        `json:"born"`
	Gone      []int32        `json:"gone"`
	Split     []divisionView `json:"split"`
	Merged    []mergerView   `json:"merged"`
	Compared  int            `json:"compared"`
	Moved     int            `json:"moved"`
	Truncated bool           `json:"truncated"`
}

type divisionView struct {
	From int32   `json:"from"`
	Into []int32 `json:"into"`
}

type mergerView struct {
	From []int32 `json:"from"`
	Into int32   `json:"into"`
}

func viewChanges(c *engine.Changes) *changesView {
	if c == nil {
		return nil
	}
	return &changesView{
		Kept:      orEmpty(c.Kept),
		Born:      orEmpty(c.Born),
		Gone:      orEmpty(c.Gone),
		Split:     viewAll(c.Split, func(d *engine.Division) divisionView { return divisionView{From: d.From, Into: d.Into} }),
		Merged:    viewAll(c.Merged, func(m *engine.Merger) mergerView { return mergerView{From: m.From, Into: m.Into} }),
		Compared:  c.Compared,
		Moved:     c.Moved,
		Truncated: c.Truncated,
	}
}

type recoveryView struct {
	ARI           float64 `json:"ari"`
	NMI           float64 `json:"nmi"`
	Misclassified int     `json:"misclassified"`
}

func viewRecovery(r *score.Recovery) *recoveryView {
	if r == nil {
		return nil
	}
	return &recoveryView{ARI: r.ARI, NMI: r.NMI, Misclassified: r.Misclassified}
}

type scoreView struct {
	recoveryView
	AMI     float64 `json:"ami"`
	Nodes   int     `json:"nodes"`
	Unknown int64   `json:"unknown"`
	Column  string  `json:"column,omitempty"`
}

// orEmpty makes a nil list [] in JSON, and not null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
