// Package worker runs jobs. It takes them from the catalog, whichever store is behind that, and holds
// no goroutine while there is nothing to do.
package worker

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/semaphore"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/catalog"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/pipeline"
	"github.com/eigencut/eigencut/internal/store"
)

// The causes for which the pool stops work.
var (
	// ErrShutdown gives the job back to the queue.
	ErrShutdown = errors.New("the server is shutting down")
	// errNotOurs writes nothing: the job was canceled or deleted, or another worker has it.
	errNotOurs = errors.New("the job is no longer this worker's")
)

// An Observer is told of the jobs that this process starts or ends. It must return quickly.
type Observer interface {
	JobStarted(waited time.Duration)
	JobEnded(j job.Job)
}

// Config is what a pool is made of. Every field but Engine is required.
type Config struct {
	Catalog  *catalog.Catalog
	Budget   *admission.Budget
	Workers  int // jobs of each size that run at once
	Tenants  int // among which they are shared
	Version  string
	Engine   pipeline.Engine // nil for engine.Run
	Logger   *zap.Logger
	Observer Observer
}

// A Pool is safe for concurrent use.
type Pool struct {
	config              Config
	tiny, medium, large *sizeClass
	running             *semaphore.Weighted // held by each job with its isolation
	busy                atomic.Int64

	ctx  context.Context // ends the work under way
	stop context.CancelCauseFunc
	work sync.WaitGroup

	mu     sync.Mutex
	taking bool
	closed bool
	tasks  map[string]*task
}

// A task is this process's interest in one attempt at a job.
type task struct {
	job     job.Job // as it was queued
	attempt int
	// Guarded by the pool's lock.
	cancel  context.CancelCauseFunc // nil until a goroutine has taken the task
	claimed bool                    // or about to be
}

// New returns a pool, which takes no job from the catalog until Start.
func New(config Config) *Pool {
	p := &Pool{config: config, running: semaphore.NewWeighted(int64(exclusive)), tasks: map[string]*task{}}
	p.ctx, p.stop = context.WithCancelCause(context.Background())
	// No tiny slot is kept free for other tenants, since any comes free in a moment.
	p.tiny = newSizeClass(config.Workers, 1)
	p.medium = newSizeClass(config.Workers, config.Tenants)
	p.large = newSizeClass(config.Workers, config.Tenants)
	return p
}

// Busy is the number of jobs that are running in this process.
func (p *Pool) Busy() int { return int(p.busy.Load()) }

// Start begins to take jobs.
func (p *Pool) Start() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.taking = true
	for _, class := range []*sizeClass{p.tiny, p.medium, p.large} {
		for _, q := range class.queues {
			slices.SortStableFunc(q.tasks, func(a, b *task) int { return a.job.CreatedAt.Compare(b.job.CreatedAt) })
			for range q.tasks {
				p.addConsumer(q)
			}
		}
	}
}

// Drain stops the taking of jobs. Those that are running go on.
func (p *Pool) Drain() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.taking = false
	for _, t := range p.tasks {
		if t.cancel != nil && !t.claimed {
			t.cancel(ErrShutdown)
		}
	}
}

// Close drains the pool and waits for the running jobs. When ctx ends, it stops them and gives them back.
func (p *Pool) Close(ctx context.Context) {
	p.Drain()
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	defer context.AfterFunc(ctx, func() { p.stop(ErrShutdown) })()
	p.work.Wait()
	p.stop(ErrShutdown)
}

// JobChanged is the catalog's feed. It queues what can run here, and stops what should no longer.
func (p *Pool) JobChanged(id string, j *job.Job) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t := p.tasks[id]; t != nil {
		if j != nil && t.appliesTo(*j) {
			return
		}
		delete(p.tasks, id)
		if t.cancel != nil {
			t.cancel(errNotOurs)
		} else {
			q := p.queueOf(&t.job)
			q.tasks = slices.DeleteFunc(q.tasks, func(other *task) bool { return other == t })
		}
	}
	if j == nil || j.Status != job.Queued || p.BytesToRun(j) > p.config.Budget.Most() {
		return
	}
	t := &task{job: *j, attempt: j.Attempt + 1}
	p.tasks[id] = t
	q := p.queueOf(j)
	q.tasks = append(q.tasks, t)
	p.addConsumer(q)
}

func (p *Pool) queueOf(j *job.Job) *queue { return p.classOf(j.Need.Work).queueOf(j.Tenant) }

// appliesTo reports whether the job still awaits the task's attempt, or is in it.
func (t *task) appliesTo(j job.Job) bool {
	awaited := j.Status == job.Queued && j.Attempt+1 == t.attempt
	underWay := t.claimed && j.Holds(t.attempt)
	return t.owns(j) && (awaited || underWay)
}

// owns tells the task's job from a later one that an idempotency key has given the same id.
func (t *task) owns(j job.Job) bool { return j.CreatedAt.Equal(t.job.CreatedAt) }

// BytesToRun is the memory that a job needs beside what the store already has in this process.
func (p *Pool) BytesToRun(j *job.Job) int64 {
	return j.Need.WorkingBytes + p.config.Catalog.Blobs.LoadBytes(j.Input) + p.config.Catalog.Blobs.LoadBytes(j.Previous)
}

// Most is the memory that a job can have here. Where blobs are stored elsewhere, the records
// that this process mirrors are all that it keeps, and a job must fit beside them.
func (p *Pool) Most() int64 {
	const step = 1 << 20 // so that the figure seldom changes
	if p.config.Catalog.Blobs.Resident() {
		return p.config.Budget.Most()
	}
	return max(1, p.config.Budget.Most()-(p.config.Budget.Kept()/step+1)*step)
}

func (p *Pool) addConsumer(q *queue) {
	if !p.taking || q.consumers == q.class.slots.perTenant() {
		return
	}
	q.consumers++
	p.work.Go(func() {
		for {
			ctx, t := p.next(q)
			if t == nil {
				return
			}
			p.attempt(ctx, t)
			p.forget(t)
		}
	})
}

func (p *Pool) next(q *queue) (context.Context, *task) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.taking || len(q.tasks) == 0 {
		q.consumers--
		return nil, nil
	}
	t := q.tasks[0]
	q.tasks = slices.Delete(q.tasks, 0, 1)
	ctx, cancel := context.WithCancelCause(p.ctx)
	t.cancel = cancel
	return ctx, t
}

func (p *Pool) forget(t *task) {
	p.mu.Lock()
	defer p.mu.Unlock()
	t.cancel(errNotOurs)
	if p.tasks[t.job.ID] == t {
		delete(p.tasks, t.job.ID)
	}
}

// Heartbeat tells all processes that this worker and its attempts are alive.
func (p *Pool) Heartbeat() {
	beats := []store.Beat{{WorkerBytes: p.Most()}}
	p.mu.Lock()
	for id, t := range p.tasks {
		if t.claimed {
			beats = append(beats, store.Beat{Job: id, Attempt: t.attempt})
		}
	}
	p.mu.Unlock()
	for _, beat := range beats {
		p.config.Catalog.Announce(beat)
	}
}

// Apply makes a transition in the catalog, and tells the observer if it ends the job.
func (p *Pool) Apply(ctx context.Context, id string, transition func(job.Job) (job.Job, error)) (job.Job, error) {
	j, err := p.config.Catalog.Update(ctx, id, transition)
	if err == nil && j.Status.Ended() {
		p.config.Observer.JobEnded(j)
	}
	return j, err
}
