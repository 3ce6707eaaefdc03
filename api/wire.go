package api

import (
	"time"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/store"
)

// A jobView is what users see of a job. With only its id and status, it is the brief form that filtered rows carry.
type jobView struct {
	ID         string                   `json:"id"`
	Status     job.Status               `json:"status"`
	Name       string                   `json:"name,omitempty"`
	Version    string                   `json:"version,omitempty"`
	Progress   job.Progress             `json:"progress,omitzero"`
	Graph      *graphView               `json:"graph,omitempty"`
	Options    *optionsView             `json:"options,omitempty"`
	Result     *job.Result              `json:"result,omitempty"`
	Error      *problem                 `json:"error,omitempty"`
	Timings    map[engine.Stage]float64 `json:"timings,omitempty"`
	CreatedAt  time.Time                `json:"created_at,omitzero"`
	StartedAt  time.Time                `json:"started_at,omitzero"`
	FinishedAt time.Time                `json:"finished_at,omitzero"`
	ExpiresAt  time.Time                `json:"expires_at,omitzero"`
}

type optionsView struct {
	engine.Options
	PreviousID string `json:"previous,omitempty"`
}

type graphView struct {
	ID string `json:"id,omitempty"`
	*graphio.Info
	Model     *planted.Summary `json:"model,omitempty"`
	CreatedAt time.Time        `json:"created_at,omitzero"`
	ExpiresAt time.Time        `json:"expires_at,omitzero"`
}

func briefJob(j *job.Job) *jobView { return &jobView{ID: j.ID, Status: j.Status} }

func viewJob(j *job.Job) *jobView {
	view := &jobView{
		ID: j.ID, Status: j.Status, Name: j.Name, Version: j.Version, Progress: j.Progress,
		Options: &optionsView{j.Options, j.PreviousID}, Result: j.Result, Timings: j.Timings,
		CreatedAt: j.CreatedAt.UTC(), StartedAt: j.StartedAt.UTC(), FinishedAt: j.FinishedAt.UTC(), ExpiresAt: j.ExpiresAt.UTC(),
	}
	if j.Graph != nil {
		view.Graph = &graphView{ID: j.GraphID, Info: j.Graph, Model: j.Model}
	}
	if j.Failure != nil {
		view.Error = failureProblem(j.Failure)
	}
	return view
}

func viewGraph(g *store.Graph) *graphView {
	return &graphView{ID: g.ID, Info: &g.Info, Model: g.Model, CreatedAt: g.CreatedAt.UTC(), ExpiresAt: g.ExpiresAt.UTC()}
}

func viewAll[T, V any](records []T, view func(*T) V) []V {
	views := make([]V, len(records))
	for i := range records {
		views[i] = view(&records[i])
	}
	return views
}

type jobPage struct {
	Jobs       []*jobView `json:"jobs"`
	NextCursor string     `json:"next_cursor,omitempty"`
}

type graphPage struct {
	Graphs     []*graphView `json:"graphs"`
	NextCursor string       `json:"next_cursor,omitempty"`
}

// An envelope holds what a JSON answer says beside its rows.
type envelope struct {
	Job         *jobView  `json:"job,omitempty"`
	Dimensions  *int      `json:"dimensions,omitempty"`
	Eigenvalues []float64 `json:"eigenvalues,omitempty"`
	Residuals   []float64 `json:"residuals,omitempty"`
	Missing     []string  `json:"missing,omitzero"`
	NextCursor  string    `json:"next_cursor,omitempty"`
}

type placements struct {
	Job    *jobView            `json:"job"`
	Labels []service.Placement `json:"labels"`
}

type communityView struct {
	engine.Community
	Central []string `json:"central"`
}

type health struct {
	Status  string `json:"status"`
	Version string `json:"version"`
}
