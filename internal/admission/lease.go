package admission

import (
	"context"
	"time"
)

// Forever is the timeout of a lease that waits as long as its context lasts.
const Forever time.Duration = -1

// A Lease is memory in use by one piece of work. Grow, Shrink and Release must not be called at the same time.
type Lease struct {
	budget   *Budget
	tenant   string
	ticket   uint64 // its place in the queue, from when it was last empty
	bytes    int64
	spare    int64  // the part of bytes that GrowSpare gave
	common   bool   // the bytes come from the common memory, and not from the reserve
	overtook uint64 // the ticket of the waiter that it last overtook
}

// Lease returns an empty lease.
func (b *Budget) Lease(tenant string) *Lease { return &Lease{budget: b, tenant: tenant} }

// Bytes is the size of the lease.
func (l *Lease) Bytes() int64 { return l.bytes }

func (l *Lease) commonBytes() int64 {
	if l.common {
		return l.bytes
	}
	return 0
}

// Contended reports whether others are waiting for memory that the lease holds.
func (l *Lease) Contended() bool {
	b := l.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if l.common {
		return b.blocked != 0 && b.blocked != l.overtook
	}
	return l.bytes > 0 && b.smallIsWaiting()
}

// Release empties the lease.
func (l *Lease) Release() { l.Shrink(0) }

// Shrink gives back all beyond total.
func (l *Lease) Shrink(total int64) {
	if total >= l.bytes {
		return
	}
	b := l.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	// Spare memory is for pooled buffers, which leave no garbage.
	spare := min(l.spare, l.bytes-total)
	l.spare -= spare
	b.spare -= spare
	b.discard(l.bytes - total - spare)
	b.resize(l, total, l.common && total > 0)
	b.dispatch()
}

// Grow raises the lease to at least total, waiting its turn for until the timeout.
// Its error is a *TooLargeError, ErrBusy or the context's cause, and leaves the lease as it was.
//
// Leases that hold memory while they wait for more could block each other for good.
// When they do, the youngest get ErrBusy. A lease that is empty and waits Forever never does.
func (l *Lease) Grow(ctx context.Context, total int64, timeout time.Duration) (err error) {
	if total <= l.bytes {
		return nil
	}
	b := l.budget
	if total > b.Most() {
		err := OutOfMemory(total, b.Most())
		err.Partial = true
		return err
	}
	if w := b.request(l, total, timeout == Forever); w != nil {
		err = b.await(ctx, w, timeout)
	}
	if err == nil && !b.Small(total) {
		b.collectIfNeeded()
	}
	return err
}

// GrowSpare adds memory that would only make work faster. It never waits, and reports whether there was any:
// all such memory together is a small part of the budget, and none is given while other leases wait.
func (l *Lease) GrowSpare(more int64) bool {
	b := l.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	total := l.bytes + more
	if len(b.waiters) > 0 || b.spare+more > b.capacity/spareParts || !b.all.Fits(l.tenant, total-l.commonBytes()) {
		return false
	}
	b.issueTicket(l)
	b.resize(l, total, true)
	l.spare += more
	b.spare += more
	return true
}

func (b *Budget) issueTicket(l *Lease) {
	if l.bytes == 0 {
		b.tickets++
		l.ticket = b.tickets
	}
}

// resize moves a lease's bytes on the books, whether or not they fit.
func (b *Budget) resize(l *Lease, total int64, common bool) {
	was, wasReserved := l.commonBytes(), l.bytes-l.commonBytes()
	if common && !l.common {
		b.holders[l] = struct{}{}
	} else if l.common && !common {
		delete(b.holders, l)
	}
	l.bytes, l.common = total, common
	b.reserveFree += wasReserved - (l.bytes - l.commonBytes())
	if change := l.commonBytes() - was; change != 0 {
		b.all.Add(l.tenant, change)
	}
}
