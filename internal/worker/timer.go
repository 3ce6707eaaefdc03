package worker

import (
	"time"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/job"
)

// A stageTimer times the stages, and passes on progress that is worth telling.
type stageTimer struct {
	progress job.Progress
	since    time.Time
	timings  map[engine.Stage]float64
	publish  func(job.Progress)
}

func newStageTimer(publish func(job.Progress)) *stageTimer {
	return &stageTimer{
		progress: job.Progress{Stage: job.StageLoad},
		since:    time.Now(),
		timings:  map[engine.Stage]float64{},
		publish:  publish,
	}
}

func (s *stageTimer) report(stage engine.Stage, fraction float64) {
	const step = 0.01
	if stage != s.progress.Stage {
		s.endStage()
	} else if fraction < s.progress.Fraction+step {
		return
	}
	s.progress = s.progress.Advance(job.Progress{Stage: stage, Fraction: fraction})
	s.publish(s.progress)
}

func (s *stageTimer) endStage() {
	now := time.Now()
	s.timings[s.progress.Stage] += now.Sub(s.since).Seconds()
	s.since = now
}

// stop returns how far the work came, and the seconds of each stage.
func (s *stageTimer) stop() (job.Progress, map[engine.Stage]float64) {
	s.endStage()
	return s.progress, s.timings
}
