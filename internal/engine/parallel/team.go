// Package parallel runs the loops of one computation on all cores, and stops them when it is canceled.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// Waking a sleeping thread costs as much as a whole loop over a small graph,
// so an idle helper stays awake this long for the next one.
const linger = 200 * time.Microsecond

// A team's owner works alone for this long, unless a loop has many chunks. A small computation
// would gain little from other threads, and would wait for any that the system interrupts.
const solo, manyChunks = 500 * time.Microsecond, 64

// courtesy is how long a worker runs before it lets other goroutines go first.
const courtesy = time.Millisecond

// A Team runs one loop at a time. It belongs to the goroutine that called Run.
type Team struct {
	ctx     context.Context
	born    time.Time
	shared  bool          // the time alone is over
	awake   []atomic.Bool // by worker; worker 0 is the owner
	current atomic.Pointer[loop]
	closed  atomic.Bool
	helpers sync.WaitGroup
}

// A Panic carries a loop body's panic to the goroutine that owns the team.
type Panic struct {
	Message string
	Stack   []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("%s\n%s", p.Message, p.Stack) }

// canceled unwinds the owner's stack, so that numerical code needs no error plumbing.
type canceled struct{}

type loop struct {
	body     func(worker, lo, hi int)
	n, grain int
	next     atomic.Int64
	left     atomic.Int64
	failure  atomic.Pointer[Panic]
	done     chan struct{}
}

// Run calls work with a team of GOMAXPROCS workers. Once ctx ends, the team's next For or Check
// abandons work, and Run returns the context's cause. No goroutine outlives Run.
func Run(ctx context.Context, work func(*Team) error) error {
	return run(ctx, runtime.GOMAXPROCS(0), work)
}

func run(ctx context.Context, size int, work func(*Team) error) (err error) {
	t := &Team{ctx: ctx, born: time.Now(), awake: make([]atomic.Bool, size)}
	defer func() {
		t.closed.Store(true)
		t.helpers.Wait()
		switch cause := recover().(type) {
		case nil:
		case canceled:
			err = context.Cause(ctx)
		default:
			panic(cause)
		}
	}()
	return work(t)
}

// Size bounds the worker numbers that For passes, for indexing scratch space.
func (t *Team) Size() int { return len(t.awake) }

// Check abandons the computation if it is canceled. Long serial loops call it; loop bodies must not.
func (t *Team) Check() {
	if t.ctx.Err() != nil {
		panic(canceled{})
	}
}

// Chunks is the number of calls that For makes. The call for [lo, hi) is number lo/grain.
func Chunks(n, grain int) int { return (n + grain - 1) / grain }

// For calls body on consecutive ranges of [0, n), each grain long but the last. The ranges do not depend
// on the team's size, so sums kept by range and added in order are the same at any thread count.
// A range should take well under ten milliseconds. Calls on one team do not nest.
func (t *Team) For(n, grain int, body func(worker, lo, hi int)) {
	t.Check()
	chunks := Chunks(n, grain)
	if chunks <= 1 {
		if n > 0 {
			body(0, 0, n)
		}
		return
	}
	first := 0
	for ; !t.shared && first < n; first += grain {
		if t.shared = chunks >= manyChunks || time.Since(t.born) > solo; t.shared {
			break
		}
		body(0, first, min(first+grain, n))
		t.Check()
	}
	if first < n {
		t.share(&loop{body: body, n: n, grain: grain, done: make(chan struct{})}, first)
	}
}

// share runs a loop from first on, with the helpers.
func (t *Team) share(l *loop, first int) {
	chunks := Chunks(l.n-first, l.grain)
	l.next.Store(int64(first))
	l.left.Store(int64(chunks))
	t.current.Store(l)
	for worker := 1; worker < min(t.Size(), chunks); worker++ {
		if t.awake[worker].CompareAndSwap(false, true) {
			t.helpers.Go(func() { t.help(worker) })
		}
	}
	t.drain(l, 0)
	for since := time.Now(); l.left.Load() > 0 && time.Since(since) < linger; {
		runtime.Gosched()
	}
	<-l.done
	t.current.Store(nil)
	if failure := l.failure.Load(); failure != nil {
		panic(failure)
	}
	t.Check()
}

func (t *Team) help(worker int) {
	defer t.awake[worker].Store(false)
	var last *loop
	for since := time.Now(); !t.closed.Load() && time.Since(since) < linger; runtime.Gosched() {
		if l := t.current.Load(); l != nil && l != last {
			t.drain(l, worker)
			last, since = l, time.Now()
		}
	}
}

func (t *Team) drain(l *loop, worker int) {
	for since := time.Now(); ; {
		// Otherwise a small request would wait for the scheduler to interrupt every worker.
		if time.Since(since) > courtesy {
			runtime.Gosched()
			since = time.Now()
		}
		lo := int(l.next.Add(int64(l.grain))) - l.grain
		if lo >= l.n {
			return
		}
		if t.ctx.Err() == nil && l.failure.Load() == nil {
			l.call(worker, lo)
		}
		if l.left.Add(-1) == 0 {
			close(l.done)
		}
	}
}

func (l *loop) call(worker, lo int) {
	defer func() {
		if cause := recover(); cause != nil {
			l.failure.CompareAndSwap(nil, &Panic{Message: fmt.Sprint(cause), Stack: debug.Stack()})
		}
	}()
	l.body(worker, lo, min(lo+l.grain, l.n))
}

// Each calls body for 0 to n-1 in parallel. Each call gets a team of one, for work that is too small to share.
func (t *Team) Each(n, grain int, body func(alone *Team, i int)) {
	t.For(n, grain, func(_, lo, hi int) {
		// The only error is the context's, which For sees too.
		_ = run(t.ctx, 1, func(alone *Team) error {
			for i := lo; i < hi; i++ {
				body(alone, i)
			}
			return nil
		})
	})
	// A call that was abandoned has left its results unset.
	t.Check()
}
