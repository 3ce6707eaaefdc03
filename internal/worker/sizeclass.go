package worker

import (
	"context"
	"math"
	"sync"
)

// The work up to which a job is tiny, and medium. The rest are large.
const (
	tinyWork   = 50_000    // some milliseconds
	mediumWork = 5_000_000 // some tenths of a second
)

// A sizeClass has slots of its own, so that no job waits for a much larger one.
type sizeClass struct {
	slots  *slots
	queues map[string]*queue // by tenant; guarded by the pool's lock
}

// A queue holds one tenant's tasks of one size, oldest first.
type queue struct {
	class     *sizeClass
	tasks     []*task
	consumers int // goroutines that are serving it
}

func newSizeClass(workers, tenants int) *sizeClass {
	return &sizeClass{slots: newSlots(workers, tenants), queues: map[string]*queue{}}
}

func (p *Pool) classOf(work int64) *sizeClass {
	switch {
	case work <= tinyWork:
		return p.tiny
	case work <= mediumWork:
		return p.medium
	}
	return p.large
}

func (c *sizeClass) queueOf(tenant string) *queue {
	if c.queues[tenant] == nil {
		c.queues[tenant] = &queue{class: c}
	}
	return c.queues[tenant]
}

// An isolation is a job's weight in the semaphore that lets a job run alone.
type isolation int64

const (
	exempt    isolation = 0
	shared    isolation = 1
	exclusive isolation = math.MaxInt32
)

// acquire waits for the isolation, and then for a slot. The caller has its memory already.
// Since whoever has a slot waits for nothing else, slots always come free. release may be called again.
func (p *Pool) acquire(ctx context.Context, class *sizeClass, tenant string, weight isolation) (release func(), err error) {
	if weight != exempt && p.running.Acquire(ctx, int64(weight)) != nil {
		return nil, context.Cause(ctx)
	}
	if err := class.slots.acquire(ctx, tenant); err != nil {
		p.running.Release(int64(weight))
		return nil, err
	}
	p.busy.Add(1)
	return sync.OnceFunc(func() {
		p.busy.Add(-1)
		class.slots.release(tenant)
		p.running.Release(int64(weight))
	}), nil
}
