package worker

import (
	"context"
	"slices"
	"sync"

	"github.com/eigencut/eigencut/internal/admission"
)

// slotShare is what one slot counts for in the shares, which divide a few slots among many tenants.
const slotShare = 1 << 10

// slots bound how many jobs run at once. They are shared among tenants as memory is, and a tenant
// with nothing running may take any free one. A slot that comes free goes to the tenant that was served longest ago.
type slots struct {
	count int

	mu         sync.Mutex
	shares     *admission.Shares
	waiters    []*slotWaiter // oldest first
	turns      uint64
	lastServed map[string]uint64
}

type slotWaiter struct {
	tenant  string
	granted chan struct{}
}

func newSlots(count, tenants int) *slots {
	return &slots{count: count, shares: admission.NewShares(int64(count)*slotShare, tenants), lastServed: map[string]uint64{}}
}

// perTenant is the most slots that one tenant can hold.
func (s *slots) perTenant() int { return max(1, int(s.shares.Most()/slotShare)) }

// free reports whether the tenant would get a slot at once.
func (s *slots) free(tenant string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.fits(tenant)
}

func (s *slots) fits(tenant string) bool {
	if s.shares.Total() == int64(s.count)*slotShare {
		return false
	}
	return s.shares.Used(tenant) == 0 || s.shares.Fits(tenant, slotShare)
}

func (s *slots) take(tenant string) {
	s.shares.Add(tenant, slotShare)
	s.turns++
	s.lastServed[tenant] = s.turns
}

// acquire waits for a slot. Its error is the context's cause.
func (s *slots) acquire(ctx context.Context, tenant string) error {
	s.mu.Lock()
	// This passes nobody who could be served, since release has served them all.
	if s.fits(tenant) {
		s.take(tenant)
		s.mu.Unlock()
		return nil
	}
	w := &slotWaiter{tenant: tenant, granted: make(chan struct{})}
	s.waiters = append(s.waiters, w)
	s.mu.Unlock()

	select {
	case <-w.granted:
		return nil
	case <-ctx.Done():
	}
	if !s.withdraw(w) {
		s.release(tenant)
	}
	return context.Cause(ctx)
}

// withdraw reports false if the waiter has been served meanwhile.
func (s *slots) withdraw(w *slotWaiter) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.Index(s.waiters, w)
	if at >= 0 {
		s.waiters = slices.Delete(s.waiters, at, at+1)
	}
	return at >= 0
}

func (s *slots) release(tenant string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shares.Add(tenant, -slotShare)
	for at := s.nextWaiter(); at >= 0; at = s.nextWaiter() {
		w := s.waiters[at]
		s.waiters = slices.Delete(s.waiters, at, at+1)
		s.take(w.tenant)
		close(w.granted)
	}
}

// nextWaiter returns the position of the waiter to serve, or -1.
func (s *slots) nextWaiter() int {
	next := -1
	for at, w := range s.waiters {
		sooner := next < 0 || s.lastServed[w.tenant] < s.lastServed[s.waiters[next].tenant]
		if sooner && s.fits(w.tenant) {
			next = at
		}
	}
	return next
}
