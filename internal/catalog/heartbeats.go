package catalog

import (
	"maps"
	"time"

	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

func (c *Catalog) hear(beat store.Beat) {
	if beat.WorkerBytes > 0 {
		c.workers[beat.WorkerBytes] = time.Now()
	}
	if e := c.unended[beat.Job]; e != nil && e.record.Job.Holds(beat.Attempt) {
		e.silentTicks = 0
		if progress := e.progress.Advance(beat.Progress); progress != e.progress {
			e.progress = progress
			e.wake()
		}
	}
}

// Announce tells every process, this one included, of a beat. One without progress repeats the job's latest.
func (c *Catalog) Announce(beat store.Beat) {
	// Under the lock, so that a repeat cannot overtake a later stage.
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.unended[beat.Job]; e != nil && beat.Progress == (job.Progress{}) {
		beat.Progress = e.progress
	}
	c.hear(beat)
	c.store.Announce(beat)
}

// Silent counts a tick, and returns the running jobs that have given no sign of life for more than
// maxTicks. Counting ticks compares no clocks, and a process that is itself cut off counts none.
func (c *Catalog) Silent(maxTicks int) (jobs []job.Job) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range c.unended {
		if e.record.Job.Status == job.Running {
			e.silentTicks++
			if e.silentTicks > maxTicks {
				jobs = append(jobs, e.job())
			}
		}
	}
	return jobs
}

// LargestWorker is the most memory that a worker can give a job, or 0 if none is known.
func (c *Catalog) LargestWorker() (bytes int64) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for size := range c.workers {
		bytes = max(bytes, size)
	}
	return bytes
}

// ForgetWorkers drops the workers that have not been heard since the given time.
func (c *Catalog) ForgetWorkers(since time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.workers, func(_ int64, heard time.Time) bool { return heard.Before(since) })
}
