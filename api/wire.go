package api

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/options"
)

// The types whose names end in View are the JSON of openapi.yaml. No change elsewhere alters what clients get.

// A jobView is what users see of a job. With only its id and status, it is the brief form that filtered rows carry.
type jobView struct {
	ID         string                     `json:"id"`
	Status     job.Status                 `json:"status"`
	Name       string                     `json:"name,omitempty"`
	Version    string                     `json:"version,omitempty"`
	Progress   progressView               `json:"progress,omitzero"`
	Graph      *graphView                 `json:"graph,omitempty"`
	Options    map[string]json.RawMessage `json:"options,omitempty"`
	Result     *resultView                `json:"result,omitempty"`
	Error      *problem                   `json:"error,omitempty"`
	Timings    map[engine.Stage]float64   `json:"timings,omitempty"`
	CreatedAt  time.Time                  `json:"created_at,omitzero"`
	StartedAt  time.Time                  `json:"started_at,omitzero"`
	FinishedAt time.Time                  `json:"finished_at,omitzero"`
	ExpiresAt  time.Time                  `json:"expires_at,omitzero"`
}

type progressView struct {
	Stage    engine.Stage `json:"stage"`
	Fraction float64      `json:"fraction"`
}

func briefJob(j *job.Job) *jobView { return &jobView{ID: j.ID, Status: j.Status} }

func viewJob(j *job.Job) *jobView {
	view := &jobView{
		ID:         j.ID,
		Status:     j.Status,
		Name:       j.Name,
		Version:    j.Version,
		Progress:   progressView{Stage: j.Progress.Stage, Fraction: j.Progress.Fraction},
		Options:    options.Show(j.Options),
		Timings:    j.Timings,
		CreatedAt:  j.CreatedAt.UTC(),
		StartedAt:  j.StartedAt.UTC(),
		FinishedAt: j.FinishedAt.UTC(),
		ExpiresAt:  j.ExpiresAt.UTC(),
	}
	if j.PreviousID != "" {
		view.Options["previous"] = json.RawMessage(`"` + j.PreviousID + `"`) // an id is letters and digits
	}
	if j.Graph != nil {
		view.Graph = viewInfo(j.Graph, j.Model)
		view.Graph.ID, view.Graph.Title = j.GraphID, j.GraphTitle
	}
	if j.Result != nil {
		view.Result = viewResult(j.Result)
	}
	if j.Failure != nil {
		view.Error = failureProblem(j.Failure)
	}
	return view
}

type jobPage struct {
	Jobs       []*jobView `json:"jobs"`
	NextCursor string     `json:"next_cursor,omitempty"`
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

type healthView struct {
	Status  string `json:"status"`
	Version string `json:"version"`
}

func viewAll[T, V any](records []T, view func(*T) V) []V {
	views := make([]V, len(records))
	for i := range records {
		views[i] = view(&records[i])
	}
	return views
}

func sendJSON[T any](x *exchange, status int, value T) error {
	return sendAs(x, status, "application/json", value)
}

// sendAs leaves < and & as they are, since people read these answers in a terminal. nosniff keeps them from being markup.
func sendAs[T any](x *exchange, status int, mediaType string, value T) error {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return x.Send(status, mediaType, body.Bytes())
}
