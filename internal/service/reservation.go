package service

import (
	"context"
	"time"

	"github.com/eigencut/eigencut/internal/admission"
)

// memoryTimeout is how long a request waits for memory before it is told to come back.
const memoryTimeout = 20 * time.Second

// A Reservation is the memory of one request. Its methods must not be called at the same time.
type Reservation struct {
	ctx   context.Context
	lease *admission.Lease
	began time.Time
}

// NewReservation starts the accounting of a request. The caller releases it.
func (t Tenant) NewReservation(ctx context.Context) *Reservation {
	return &Reservation{ctx: ctx, lease: t.service.budget.Lease(t.name), began: time.Now()}
}

// Reserve takes more memory, or gives some back if change is negative. It may wait.
// Its error is an *admission.TooLargeError, admission.ErrBusy or the context's cause.
func (r *Reservation) Reserve(change int64) error {
	if change < 0 {
		r.lease.Shrink(max(0, r.lease.Bytes()+change))
		return nil
	}
	return r.lease.Grow(r.ctx, r.lease.Bytes()+change, memoryTimeout)
}

// ReserveSpare takes memory that the request can do without, and reports whether there was any.
func (r *Reservation) ReserveSpare(bytes int64) bool { return r.lease.GrowSpare(bytes) }

// Contended reports whether other work is waiting for this memory. It may be called at any time.
func (r *Reservation) Contended() bool { return r.lease.Contended() }

// Release gives back all the memory. It may be called again.
func (r *Reservation) Release() { r.lease.Release() }
