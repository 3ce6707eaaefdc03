package api

import (
	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/result"
)

type explanationView struct {
	Job         *jobView       `json:"job"`
	Node        string         `json:"node"`
	Label       string         `json:"label,omitempty"`
	Community   int32          `json:"community"`
	Confidence  *float64       `json:"confidence,omitempty"`
	Degree      int            `json:"degree"`
	Weight      float64        `json:"weight"`
	Communities []tieView      `json:"communities"`
	RunnerUp    *int32         `json:"runner_up,omitempty"`
	Neighbors   []neighborView `json:"neighbors"`
}

type tieView struct {
	Community int32   `json:"community"`
	Edges     int     `json:"edges"`
	Weight    float64 `json:"weight"`
}

type neighborView struct {
	Node      string  `json:"node"`
	Label     string  `json:"label,omitempty"`
	Community int32   `json:"community"`
	Weight    float64 `json:"weight"`
}

func viewExplanation(e *result.Explanation, names *dataset.Names) explanationView {
	return explanationView{
		Node:        names.ID(e.Node),
		Label:       names.Label(e.Node),
		Community:   e.Community,
		Confidence:  e.Confidence,
		Degree:      e.Degree,
		Weight:      e.Weight,
		Communities: viewAll(e.Ties, func(t *result.Tie) tieView { return tieView(*t) }),
		RunnerUp:    e.RunnerUp,
		Neighbors: viewAll(e.Neighbors, func(n *result.Neighbor) neighborView {
			return neighborView{Node: names.ID(n.Node), Label: names.Label(n.Node), Community: n.Community, Weight: n.Weight}
		}),
	}
}

type surroundingView struct {
	Size        int      `json:"size"`
	Volume      float64  `json:"volume"`
	InnerWeight float64  `json:"inner_weight"`
	CutWeight   float64  `json:"cut_weight"`
	Conductance float64  `json:"conductance"`
	Nodes       []string `json:"nodes"`
	Labels      []string `json:"labels,omitempty"`
}

func viewSurrounding(s *result.Surrounding, names *dataset.Names) surroundingView {
	view := surroundingView{
		Size:        len(s.Nodes),
		Volume:      s.Volume,
		InnerWeight: (s.Volume - s.CutWeight) / 2,
		CutWeight:   s.CutWeight,
		Conductance: s.Conductance,
		Nodes:       viewAll(s.Nodes, func(node *int32) string { return names.ID(*node) }),
	}
	if names.HasLabels() {
		view.Labels = viewAll(s.Nodes, func(node *int32) string { return names.Label(*node) })
	}
	return view
}
