package service

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

const (
	ticksPerLease = 10
	cacheIdleTime = 30 * time.Second
	sweepEvery    = 10 * time.Minute
	// sweepGrace is far longer than any process takes between storing a blob and its record.
	sweepGrace = time.Hour
	// leasesToForgetWorker outlasts a restart of the only worker that is large enough for some job.
	leasesToForgetWorker = 30
)

// startUpkeep starts the periodic chores. They run apart, so that a slow store delays no heartbeat.
func (s *Service) startUpkeep() {
	ctx, cancel := context.WithCancel(context.Background())
	s.stopUpkeep = cancel
	every := func(period time.Duration, chore func(now time.Time)) {
		s.upkeep.Go(func() {
			ticker := time.NewTicker(period)
			defer ticker.Stop()
			for {
				select {
				case <-ticker.C:
					chore(time.Now())
				case <-ctx.Done():
					return
				}
			}
		})
	}
	started, tick := time.Now(), s.config.Lease/ticksPerLease
	every(tick, func(now time.Time) {
		s.catalog.Blobs.EvictIdle(now.Add(-cacheIdleTime))
		s.catalog.ForgetWorkers(now.Add(-leasesToForgetWorker * s.config.Lease))
		s.budget.Trim(now)
	})
	every(sweepEvery, func(now time.Time) { s.sweep(ctx, now.Add(-sweepGrace)) })
	if s.config.Role != Worker {
		every(tick, func(now time.Time) { s.warn(ctx, "expiry", s.catalog.Expire(ctx, now)) })
	}
	if s.config.Role == API {
		return
	}
	s.pool.Heartbeat()
	every(tick, func(time.Time) { s.pool.Heartbeat() })
	every(tick, func(now time.Time) {
		// A process that cannot reach the store hears no beats, and must not take that for the death of others.
		if s.catalog.Sync(ctx) != nil {
			return
		}
		s.reclaim(ctx, ticksPerLease)
		if !s.config.Store.Traits().Shared || now.Sub(started) > leasesToForgetWorker*s.config.Lease {
			s.refuseOversized(ctx)
		}
	})
}

// reclaim takes back the jobs whose workers have been silent for more than missedTicks.
func (s *Service) reclaim(ctx context.Context, missedTicks int) {
	for _, lost := range s.catalog.Silent(missedTicks) {
		j, err := s.pool.Apply(ctx, lost.ID, func(j job.Job) (job.Job, error) { return j.Reclaim(lost.Attempt, time.Now()) })
		if err == nil {
			s.config.Logger.Warn("job lost its worker", zap.String("job", j.ID), zap.Int("crashes", j.Crashes), zap.String("status", string(j.Status)))
		}
		s.warn(ctx, "reclaiming a job", err)
	}
}

// refuseOversized fails the jobs that were accepted when there was a larger worker, or no word of any.
func (s *Service) refuseOversized(ctx context.Context) {
	largest := max(s.catalog.LargestWorker(), s.pool.Most())
	for _, oversized := range s.catalog.Queued(func(j *job.Job) bool { return s.pool.BytesToRun(j) > largest }) {
		refusal := s.checkMemory(demand{peak: s.pool.BytesToRun(&oversized), limit: largest})
		failure := &job.Failure{Cause: job.TooLarge, Detail: refusal.Error()}
		_, err := s.pool.Apply(ctx, oversized.ID, func(j job.Job) (job.Job, error) { return j.Refuse(failure, time.Now()) })
		s.warn(ctx, "refusing a job", err)
	}
}

func (s *Service) sweep(ctx context.Context, before time.Time) {
	err := s.catalog.Sync(ctx)
	if err == nil {
		err = s.catalog.Blobs.Sweep(ctx, before)
	}
	s.warn(ctx, "sweeping", err)
}

// warn logs a chore's error, unless all that happened is that another process was quicker.
func (s *Service) warn(ctx context.Context, chore string, err error) {
	if err != nil && ctx.Err() == nil && !errors.Is(err, job.ErrSuperseded) && !errors.Is(err, store.ErrNotFound) {
		s.config.Logger.Warn("upkeep failed, and will be tried again", zap.String("chore", chore), zap.Error(err))
	}
}
