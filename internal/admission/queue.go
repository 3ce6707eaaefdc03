package admission

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

// A waiter is a lease that is queued to grow.
type waiter struct {
	lease     *Lease
	total     int64
	unbounded bool // it waits even for stored data to expire
	answer    chan error
}

// request grants the memory at once, or returns a waiter.
func (b *Budget) request(l *Lease, total int64, unbounded bool) *waiter {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.issueTicket(l)
	if small := b.fitsReserve(l, total); small || len(b.waiters) == 0 && b.all.Fits(l.tenant, total-l.commonBytes()) {
		b.resize(l, total, !small)
		return nil
	}
	w := &waiter{lease: l, total: total, unbounded: unbounded && l.bytes == 0, answer: make(chan error, 1)}
	at, _ := slices.BinarySearchFunc(b.waiters, l.ticket, func(w *waiter, ticket uint64) int {
		return cmp.Compare(w.lease.ticket, ticket)
	})
	b.waiters = slices.Insert(b.waiters, at, w)
	b.pinned.Add(l.tenant, l.commonBytes())
	b.dispatch()
	return w
}

// fitsReserve lets a lease have only a part of what is free. So the beginnings of many
// large uploads, which look small, still leave room for what is really small.
func (b *Budget) fitsReserve(l *Lease, total int64) bool {
	return !l.common && b.Small(total) && total <= (b.reserveFree+l.bytes)/reserveParts
}

func (b *Budget) smallIsWaiting() bool {
	return slices.ContainsFunc(b.waiters, func(w *waiter) bool { return !w.lease.common && b.Small(w.total) })
}

func (b *Budget) await(ctx context.Context, w *waiter, timeout time.Duration) error {
	if len(w.answer) == 0 {
		b.reclaim()
	}
	var expired <-chan time.Time
	if timeout != Forever {
		expired = time.After(timeout)
	}
	var cause error
	select {
	case err := <-w.answer:
		return err
	case <-ctx.Done():
		cause = context.Cause(ctx)
	case <-expired:
		cause = busy(w.total)
	}
	b.mu.Lock()
	if at := slices.Index(b.waiters, w); at >= 0 {
		b.refuse(at, cause)
		b.dispatch()
	}
	b.mu.Unlock()
	return <-w.answer
}

// dispatch serves the waiters in order, as far as memory goes. The first that does not fit is
// overtaken only with memory that it will not need, so it waits no longer for that.
func (b *Budget) dispatch() {
	b.blocked = 0
	var first *waiter
	var later *Shares // the common memory once it is first's turn; made when needed
	for at := 0; at < len(b.waiters); {
		w := b.waiters[at]
		tenant, more := w.lease.tenant, w.total-w.lease.commonBytes()
		fits := b.all.Fits(tenant, more)
		if fits && first != nil && b.all.loan(tenant, more) > 0 {
			if later == nil {
				later = b.atTurnOf(first)
			}
			fits = later.Fits(tenant, more)
		}
		switch {
		case b.fitsReserve(w.lease, w.total):
			b.grant(at, false)
		case fits:
			if later != nil {
				later.Add(tenant, more)
			}
			w.lease.overtook = b.blocked
			b.grant(at, true)
		case !b.kept.Fits(tenant, w.total) && !w.unbounded:
			b.refuse(at, fmt.Errorf("%w: this needs %s, and graphs, results and queued jobs take %s of %s: try again later, or delete some",
				ErrBusy, Size(w.total), Size(b.kept.Total()), Size(b.Most())))
		default:
			// One that only expiry can make room for must not hold up the others.
			if first == nil && b.kept.Fits(tenant, w.total) {
				first, b.blocked = w, w.lease.ticket
				b.breakDeadlock(at)
			}
			at++
		}
	}
}

// atTurnOf is what is taken once the leases older than a waiter have ended, and it has been served.
func (b *Budget) atTurnOf(w *waiter) *Shares {
	shares := b.kept.clone()
	shares.Add(w.lease.tenant, w.total)
	for l := range b.holders {
		if l.ticket > w.lease.ticket {
			shares.Add(l.tenant, l.bytes)
		}
	}
	return shares
}

// breakDeadlock turns away the youngest waiters that hold what an older one needs.
func (b *Budget) breakDeadlock(at int) {
	w := b.waiters[at]
	for last := len(b.waiters) - 1; last > at && !b.pinned.Fits(w.lease.tenant, w.total-w.lease.commonBytes()); last-- {
		if younger := b.waiters[last]; younger.lease.common {
			b.refuse(last, busy(younger.total))
		}
	}
}

func (b *Budget) grant(at int, common bool) {
	w := b.dequeue(at)
	b.resize(w.lease, w.total, common)
	w.answer <- nil
}

func (b *Budget) refuse(at int, err error) { b.dequeue(at).answer <- err }

func (b *Budget) dequeue(at int) *waiter {
	w := b.waiters[at]
	b.waiters = slices.Delete(b.waiters, at, at+1)
	b.pinned.Add(w.lease.tenant, -w.lease.commonBytes())
	return w
}

func busy(need int64) error {
	return fmt.Errorf("%w: this needs %s while other work is under way: try again shortly", ErrBusy, Size(need))
}
