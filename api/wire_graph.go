package api

import (
	"time"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/store"
)

type graphView struct {
	ID           string     `json:"id,omitempty"`
	Title        string     `json:"title,omitempty"`
	Nodes        int        `json:"nodes"`
	Edges        int64      `json:"edges"`
	Weighted     bool       `json:"weighted"`
	TotalWeight  float64    `json:"total_weight"`
	SelfLoops    int64      `json:"self_loops"`
	MergedRows   int64      `json:"merged_rows"`
	CommentLines int64      `json:"comment_lines"`
	Dimensions   int        `json:"dimensions,omitempty"`
	Recall       float64    `json:"recall,omitempty"`
	ReadAs       readAsView `json:"read_as"`
	Notes        []string   `json:"notes"`
	Model        *modelView `json:"model,omitempty"`
	CreatedAt    time.Time  `json:"created_at,omitzero"`
	ExpiresAt    time.Time  `json:"expires_at,omitzero"`
}

func viewInfo(info *dataset.Info, model *planted.Summary) *graphView {
	return &graphView{
		Nodes:        info.Nodes,
		Edges:        info.Edges,
		Weighted:     info.Weighted,
		TotalWeight:  info.TotalWeight,
		SelfLoops:    info.SelfLoops,
		MergedRows:   info.MergedRows,
		CommentLines: info.CommentLines,
		Dimensions:   info.Dimensions,
		Recall:       info.Recall,
		ReadAs:       viewReadAs(&info.ReadAs),
		Notes:        orEmpty(info.Notes),
		Model:        viewModel(model),
	}
}

func viewGraph(g *store.Graph) *graphView {
	view := viewInfo(&g.Info, g.Model)
	view.ID, view.Title = g.ID, g.Title
	view.CreatedAt, view.ExpiresAt = g.CreatedAt.UTC(), g.ExpiresAt.UTC()
	return view
}

type graphPage struct {
	Graphs     []*graphView `json:"graphs"`
	NextCursor string       `json:"next_cursor,omitempty"`
}

type readAsView struct {
	Input        string `json:"input"`
	Header       *bool  `json:"header,omitempty"`
	Delimiter    string `json:"delimiter,omitempty"`
	Comment      string `json:"comment,omitempty"`
	Sheet        string `json:"sheet,omitempty"`
	ID           string `json:"id,omitempty"`
	Neighbors    int    `json:"neighbors,omitempty"`
	Metric       string `json:"metric,omitempty"`
	Source       string `json:"source,omitempty"`
	Target       string `json:"target,omitempty"`
	Weight       string `json:"weight,omitempty"`
	Repeats      string `json:"repeats,omitempty"`
	Negative     string `json:"negative,omitempty"`
	Directed     bool   `json:"directed,omitempty"`
	Bipartite    bool   `json:"bipartite,omitempty"`
	SourcePrefix string `json:"source_prefix,omitempty"`
	TargetPrefix string `json:"target_prefix,omitempty"`
	Charset      string `json:"charset,omitempty"`
	Compression  string `json:"compression,omitempty"`
}

func viewReadAs(r *dataset.ReadAs) readAsView {
	return readAsView{
		Input:        r.Input,
		Header:       r.Header,
		Delimiter:    r.Delimiter,
		Comment:      r.Comment,
		Sheet:        r.Sheet,
		ID:           r.ID,
		Neighbors:    r.Neighbors,
		Metric:       r.Metric,
		Source:       r.Source,
		Target:       r.Target,
		Weight:       r.Weight,
		Repeats:      r.Repeats,
		Negative:     r.Negative,
		Directed:     r.Directed,
		Bipartite:    r.Bipartite,
		SourcePrefix: r.SourcePrefix,
		TargetPrefix: r.TargetPrefix,
		Charset:      r.Charset,
		Compression:  r.Compression,
	}
}

type modelView struct {
	Nodes         int         `json:"nodes"`
	Communities   int         `json:"communities"`
	P             float64     `json:"p"`
	Q             float64     `json:"q"`
	ExpectedEdges float64     `json:"expected_edges"`
	MeanDegree    float64     `json:"mean_degree"`
	Mixing        float64     `json:"mixing"`
	Cutoff        *cutoffView `json:"cutoff,omitempty"`
	Seed          uint64      `json:"seed"`
}

type cutoffView struct {
	D     float64 `json:"d"`
	Nodes int     `json:"nodes"`
}

func viewModel(m *planted.Summary) *modelView {
	if m == nil {
		return nil
	}
	view := &modelView{
		Nodes:         m.Nodes,
		Communities:   m.Communities,
		P:             m.P,
		Q:             m.Q,
		ExpectedEdges: m.ExpectedEdges,
		MeanDegree:    m.MeanDegree,
		Mixing:        m.Mixing,
		Seed:          m.Seed,
	}
	if m.Cutoff != nil {
		view.Cutoff = &cutoffView{D: m.Cutoff.D, Nodes: m.Cutoff.Nodes}
	}
	return view
}

type estimateView struct {
	MemoryBytes  int64 `json:"memory_bytes"`
	GraphBytes   int64 `json:"graph_bytes"`
	WorkingBytes int64 `json:"working_bytes"`
	ResultBytes  int64 `json:"result_bytes"`
	LimitBytes   int64 `json:"limit_bytes,omitempty"`
	Fits         bool  `json:"fits"`
}

func viewEstimate(e service.Estimate) estimateView {
	return estimateView{
		MemoryBytes:  e.MemoryBytes,
		GraphBytes:   e.GraphBytes,
		WorkingBytes: e.WorkingBytes,
		ResultBytes:  e.ResultBytes,
		LimitBytes:   e.LimitBytes,
		Fits:         e.Fits,
	}
}
