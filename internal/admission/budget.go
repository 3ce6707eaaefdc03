// Package admission decides who may use how much memory, and when.
//
// Memory is either kept, by stored data that stays until it expires, or leased, by work that will end.
// Leases that must wait are served oldest first, so large ones do not starve. Others pass them with
// memory that they will not need, and the smallest have a reserve of their own.
package admission

import (
	"math"
	"sync"
	"time"
)

const (
	// runtimeBytes is left for the program's code, stacks and connection buffers.
	runtimeBytes = 48 << 20
	// A lease is small if it is at most maxSmallBytes, and at most one of the reserve's reserveParts.
	maxSmallBytes = 8 << 20
	reserveParts  = 8
	// Spare memory is at most one of the capacity's spareParts.
	spareParts = 8
)

// A Budget is safe for concurrent use.
type Budget struct {
	capacity int64
	reserve  int64 // the part of capacity for small leases; the rest is common
	reclaim  func()

	mu          sync.Mutex
	reserveFree int64
	// Of the common memory.
	all     *Shares // kept and leased
	pinned  *Shares // kept, and held by leases that are waiting for more
	kept    *Shares
	spare   int64
	holders map[*Lease]struct{}

	tickets uint64
	waiters []*waiter // oldest lease first
	blocked uint64    // the ticket of the waiter whose turn is next, or 0

	// Memory that is given back stays in the process until the collector has run.
	uncollected int64
	untrimmed   int64
	lastLarge   time.Time
	collecting  sync.Mutex
}

// New returns the budget of a process that must stay under limit. It hands out up to three quarters of
// that, since the garbage collector needs room to work in.
func New(limit int64, tenants int) *Budget {
	capacity := max(limit/4*3-runtimeBytes, limit/4)
	reserve := capacity / 16
	common := NewShares(capacity-reserve, tenants)
	return &Budget{
		capacity: capacity, reserve: reserve, reserveFree: reserve, reclaim: func() {},
		all: common, pinned: common.clone(), kept: common.clone(), holders: map[*Lease]struct{}{},
	}
}

// LimitFor returns the least limit of a process whose budget grants a lease of this size.
func LimitFor(lease int64, tenants int) int64 {
	// Most is at least 1/9 of the limit: a quarter of it, less the reserve, less the other tenants' half.
	low, high := lease, 9*min(lease, math.MaxInt64/16)
	for low < high {
		if middle := low + (high-low)/2; New(middle, tenants).Most() >= lease {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return high
}

// OnPressure names a function that gives back idle leases. A lease calls it before it waits.
// It must be set before the first lease.
func (b *Budget) OnPressure(reclaim func()) { b.reclaim = reclaim }

// Capacity is all that can be kept and leased.
func (b *Budget) Capacity() int64 { return b.capacity }

// Most is the largest lease that can ever be granted.
func (b *Budget) Most() int64 { return b.all.Most() }

// Small reports whether a lease of this size is served from the reserve.
func (b *Budget) Small(bytes int64) bool { return bytes <= min(b.reserve/reserveParts, maxSmallBytes) }

// Used is what is kept and leased now.
func (b *Budget) Used() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.used()
}

func (b *Budget) used() int64 { return b.all.Total() + b.reserve - b.reserveFree }

// Kept is what stored data takes now.
func (b *Budget) Kept() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.kept.Total()
}

// Keep changes what the tenant's stored data takes. It never refuses: ask Leaves first.
func (b *Budget) Keep(tenant string, change int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.all.Add(tenant, change)
	b.pinned.Add(tenant, change)
	b.kept.Add(tenant, change)
	if change < 0 {
		b.discard(-change)
	}
	b.dispatch()
}

// Leaves reports whether, if keeper kept more, runner could still lease need once other work had ended.
func (b *Budget) Leaves(keeper string, more int64, runner string, need int64) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.kept.Fits(keeper, more) {
		return false
	}
	b.kept.Add(keeper, more)
	defer b.kept.Add(keeper, -more)
	return b.kept.Fits(runner, need)
}
