package job

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
)

// ErrSuperseded reports that a job has moved on, so that the change asked for no longer applies.
var ErrSuperseded = errors.New("the job has moved on")

// SoloCrashes is how many workers a job may take down, running alone, before it fails.
// Its first crash is not counted, since a neighbor may have caused it.
const SoloCrashes = 3

// An Outcome is how an attempt ended. It has a Result or a Failure.
type Outcome struct {
	Result   *Result
	Output   Blob
	Failure  *Failure
	Graph    *dataset.Info // nil if the attempt did not get as far as having one
	Progress Progress
	Timings  map[engine.Stage]float64
}

// RunsAlone reports whether the job must have a worker to itself, so that a crash can be blamed on it.
func (j Job) RunsAlone() bool { return j.Crashes > 0 }

// Holds reports whether the attempt is the one under way.
func (j Job) Holds(attempt int) bool { return j.Status == Running && j.Attempt == attempt }

// Claim starts the next attempt. Of two workers that claim a job, the second gets ErrSuperseded.
func (j Job) Claim(version string, now time.Time) (Job, error) {
	if j.Status != Queued {
		return j, ErrSuperseded
	}
	j.Status, j.Version, j.StartedAt = Running, version, now
	j.Attempt++
	j.Progress.Stage = StageLoad
	return j, nil
}

// Finish records an attempt's outcome. If the job was canceled, or the attempt given up for lost,
// it returns ErrSuperseded.
func (j Job) Finish(attempt int, outcome Outcome, now time.Time) (Job, error) {
	if !j.Holds(attempt) {
		return j, ErrSuperseded
	}
	j = j.Timed(outcome.Timings)
	if outcome.Graph != nil {
		j.Graph = outcome.Graph
	}
	if outcome.Failure != nil {
		j.Failure, j.Progress = outcome.Failure, j.Progress.Advance(outcome.Progress)
		return j.end(Failed, now), nil
	}
	j.Result, j.Output, j.Progress = outcome.Result, outcome.Output, Progress{Stage: StageDone, Fraction: 1}
	return j.end(Succeeded, now), nil
}

// Cancel ends the job for good. A job that has ended first gives ErrSuperseded.
func (j Job) Cancel(now time.Time) (Job, error) {
	if j.Status.Ended() {
		return j, ErrSuperseded
	}
	return j.end(Canceled, now), nil
}

// Refuse fails a queued job that no worker can take.
func (j Job) Refuse(failure *Failure, now time.Time) (Job, error) {
	if j.Status != Queued {
		return j, ErrSuperseded
	}
	j.Failure = failure
	return j.end(Failed, now), nil
}

// Requeue gives the job back from a worker that is stopping in good order.
func (j Job) Requeue(attempt int) (Job, error) {
	if !j.Holds(attempt) {
		return j, ErrSuperseded
	}
	j.Status, j.StartedAt, j.Progress.Stage = Queued, time.Time{}, StageQueued
	return j, nil
}

// Reclaim takes the job from a worker that has gone silent, to run again or to fail.
func (j Job) Reclaim(attempt int, now time.Time) (Job, error) {
	if !j.Holds(attempt) {
		return j, ErrSuperseded
	}
	if j.Crashes++; j.Crashes <= SoloCrashes {
		return j.Requeue(attempt)
	}
	j.Failure = &Failure{Cause: Crashed, Detail: fmt.Sprintf(
		"%d workers died while running this job and no other: if they ran out of memory, lower their --memory-limit or give them more",
		SoloCrashes)}
	return j.end(Failed, now), nil
}

// Timed adds the seconds that some stages took. It leaves the map alone that other copies of the job share.
func (j Job) Timed(stages map[engine.Stage]float64) Job {
	timings := make(map[engine.Stage]float64, len(j.Timings)+len(stages))
	maps.Copy(timings, j.Timings)
	maps.Copy(timings, stages)
	j.Timings = timings
	return j
}

func (j Job) end(status Status, now time.Time) Job {
	waited := cmp.Or(j.StartedAt, now).Sub(j.CreatedAt)
	j = j.Timed(map[engine.Stage]float64{StageQueued: max(0, waited.Seconds())})
	j.Status, j.FinishedAt, j.ExpiresAt = status, now, now.Add(j.TTL)
	// New points are placed among the vectors that came with a job, so those stay as long as its result.
	keepsVectors := status == Succeeded && j.GraphID == "" && j.Graph != nil && j.Graph.Dimensions > 0
	if !keepsVectors {
		j.Input = Blob{}
	}
	j.Previous = Blob{}
	return j
}
