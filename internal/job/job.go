// Package job holds the record of a job, and the rules by which it changes.
package job

import (
	"time"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/score"
	"github.com/eigencut/eigencut/internal/pipeline"
	"github.com/eigencut/eigencut/internal/planted"
)

// A Status is where a job is in its life.
type Status string

// The statuses.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Canceled  Status = "canceled"
)

// Ended reports whether the status is final.
func (s Status) Ended() bool { return s == Succeeded || s == Failed || s == Canceled }

// The stages around the engine's own. Each but StageDone is a key of Job.Timings.
const (
	StageRead      engine.Stage = "read"
	StageQueued    engine.Stage = "queued"
	StageLoad      engine.Stage = "load"
	StageGenerate  engine.Stage = pipeline.StageGenerate
	StageNeighbors engine.Stage = pipeline.StageNeighbors
	StageSave      engine.Stage = "save"
	StageDone      engine.Stage = "done"
)

// Progress is how far a job has come. The fraction never falls, even when the job starts again.
type Progress struct {
	Stage    engine.Stage `json:"stage"`
	Fraction float64      `json:"fraction"`
}

// Advance moves on to next, keeping the fraction from falling.
func (p Progress) Advance(next Progress) Progress {
	return Progress{Stage: next.Stage, Fraction: max(p.Fraction, next.Fraction)}
}

// A Blob refers to stored data. The zero Blob refers to none.
type Blob struct {
	Key   string `json:"key"`
	Bytes int64  `json:"bytes"` // that the data takes in memory
}

// A Job is a value: what it points to is never changed, so copies may be shared freely.
// A new field needs a line in the stored form, internal/store/format.
type Job struct {
	ID       string   `json:"id"`
	Tenant   string   `json:"tenant,omitempty"`
	Name     string   `json:"name,omitempty"`
	Version  string   `json:"version"` // of the program that ran it
	Status   Status   `json:"status"`
	Progress Progress `json:"progress"`

	Options    engine.Options   `json:"options"`
	Graph      *dataset.Info    `json:"graph,omitempty"`     // nil until a model has been drawn
	GraphID    string           `json:"graph_id,omitempty"`  // of the stored graph, if it was given one
	GraphKey   string           `json:"graph_key,omitempty"` // of that graph's data
	GraphTitle string           `json:"graph_title,omitempty"`
	Model      *planted.Summary `json:"model,omitempty"` // of a generated graph
	PreviousID string           `json:"previous,omitempty"`

	Result  *Result                  `json:"result,omitempty"`
	Failure *Failure                 `json:"failure,omitempty"`
	Timings map[engine.Stage]float64 `json:"timings"` // in seconds

	CreatedAt  time.Time     `json:"created_at"`
	StartedAt  time.Time     `json:"started_at,omitzero"`
	FinishedAt time.Time     `json:"finished_at,omitzero"`
	ExpiresAt  time.Time     `json:"expires_at"` // TTL after the end; until then, the earliest that it can be
	TTL        time.Duration `json:"ttl"`

	// Transient marks a job whose caller waits for it and then removes it. Lists leave it out.
	Transient bool `json:"transient,omitempty"`
	// Inherited marks a job that became the latest of its name when a later one was deleted by that name.
	Inherited bool `json:"inherited,omitempty"`
	// Fingerprint identifies the request that an idempotency key stands for.
	Fingerprint string `json:"fingerprint,omitempty"`
	Need        Need   `json:"need"`
	Attempt     int    `json:"attempt,omitempty"` // how often it has been claimed
	Crashes     int    `json:"crashes,omitempty"` // how many of those workers were lost

	// Input and Previous are held until the job ends, and Output from then on. An Input of vectors stays with the Output.
	Input    Blob `json:"input,omitzero"`
	Previous Blob `json:"previous_output,omitzero"`
	Output   Blob `json:"output,omitzero"`
}

// A Need is a pipeline.Need as a record holds it.
type Need struct {
	// Work stands for running time, in edges or their equivalent.
	Work int64 `json:"work"`
	// WorkingBytes is the peak memory beside the job's Input and Previous.
	WorkingBytes int64 `json:"working_bytes"`
	// OutputBytes is the room that the store sets aside for the result.
	OutputBytes int64 `json:"output_bytes"`
}

// A Result is what a job shows of its outcome.
type Result struct {
	engine.Summary
	Recovery *score.Recovery `json:"recovery,omitempty"` // for a generated graph
}

// A Cause is the kind of a failure.
type Cause string

// The causes.
const (
	Unfit    Cause = "unfit"     // the graph cannot give what was asked
	TooLarge Cause = "too_large" // no worker has the memory for it
	Crashed  Cause = "crashed"   // the job kept killing its workers
	Storage  Cause = "storage"   // its input could not be read, or its result not written
	Internal Cause = "internal"  // a fault in the program
)

// A Failure says why a job failed.
type Failure struct {
	Cause  Cause  `json:"cause"`
	Detail string `json:"detail"`
}

func (f *Failure) Error() string { return f.Detail }
