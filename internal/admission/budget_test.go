package admission_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/eigencut/eigencut/internal/admission"
)

const (
	mib   = 1 << 20
	limit = 1 << 30 // leaves 675 MiB to large leases, and 45 MiB to small ones
)

// A claim is a lease that is growing on another goroutine.
type claim struct {
	*admission.Lease
	answer chan error
}

func grow(ctx context.Context, l *admission.Lease, total int64, timeout time.Duration) claim {
	c := claim{l, make(chan error, 1)}
	go func() { c.answer <- l.Grow(ctx, total, timeout) }()
	synctest.Wait()
	return c
}

func ask(t *testing.T, b *admission.Budget, bytes int64) claim {
	return grow(t.Context(), b.Lease(""), bytes, admission.Forever)
}

var errWaiting = errors.New("still waiting")

func (c claim) is(t *testing.T, want error) claim {
	t.Helper()
	synctest.Wait()
	got := errWaiting
	if len(c.answer) > 0 {
		got = <-c.answer
	}
	if !errors.Is(got, want) {
		t.Fatalf("the lease's answer is %v, want %v", got, want)
	}
	return c
}

func TestWhatCanNeverFitIsRefusedWithoutAFigureThatWouldRise(t *testing.T) {
	err := admission.New(limit, 1).Lease("").Grow(t.Context(), 2<<30, admission.Forever)
	_, tooLarge := errors.AsType[*admission.TooLargeError](err)
	if !tooLarge || strings.Contains(err.Error(), "2.0 GiB") || !strings.Contains(err.Error(), "675 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestLargeLeaseIsPassedOnlyWithMemoryThatItWillNotNeed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := admission.New(limit, 1)
		running := ask(t, b, 300*mib).is(t, nil)
		large := ask(t, b, 500*mib).is(t, errWaiting)
		passing := ask(t, b, 150*mib).is(t, nil)
		behind := ask(t, b, 100*mib).is(t, errWaiting) // it would fit now, but then the large one would not
		ask(t, b, mib).is(t, nil)
		if !running.Contended() || passing.Contended() {
			t.Errorf("in the way: the running lease %t, the passing one %t", running.Contended(), passing.Contended())
		}
		running.Release()
		large.is(t, nil)
		behind.is(t, errWaiting)
		passing.Release()
		behind.is(t, nil)
	})
}

func TestBeginningsOfUploadsLeaveRoomForTinyWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := admission.New(limit, 1)
		ask(t, b, b.Most()).is(t, nil)
		for range 200 {
			ask(t, b, 2*mib)
		}
		ask(t, b, mib/4).is(t, nil)
	})
}

func TestWaitEndsWithPatienceOrContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := admission.New(limit, 1)
		ask(t, b, 600*mib).is(t, nil)
		impatient := grow(t.Context(), b.Lease(""), 650*mib, time.Second).is(t, errWaiting)
		next := ask(t, b, 50*mib).is(t, errWaiting)
		time.Sleep(time.Second)
		impatient.is(t, admission.ErrBusy)
		next.is(t, nil)

		ctx, hangUp := context.WithCancel(t.Context())
		abandoned := grow(ctx, b.Lease(""), 100*mib, admission.Forever).is(t, errWaiting)
		hangUp()
		abandoned.is(t, context.Canceled)
		if b.Used() != 650*mib {
			t.Errorf("%d bytes are in use", b.Used())
		}
	})
}

func TestYoungerOfTwoDeadlockedUploadsGivesWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := admission.New(limit, 1)
		older, younger := ask(t, b, 300*mib).is(t, nil), ask(t, b, 300*mib).is(t, nil)
		younger = grow(t.Context(), younger.Lease, 500*mib, time.Hour).is(t, errWaiting)
		older = grow(t.Context(), older.Lease, 500*mib, time.Hour).is(t, errWaiting)
		younger.is(t, admission.ErrBusy).Release()
		older.is(t, nil)
	})
}

func TestLeaseThatAwaitsExpiryHoldsUpNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := admission.New(limit, 1)
		b.Keep("", 300*mib)
		grow(t.Context(), b.Lease(""), 500*mib, time.Hour).is(t, admission.ErrBusy)
		unbounded := ask(t, b, 500*mib).is(t, errWaiting)
		ask(t, b, 350*mib).is(t, nil).Release()
		b.Keep("", -300*mib)
		unbounded.is(t, nil)
	})
}

func TestTenantKeepsItsPromisedShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := admission.New(limit, 2)
		grow(t.Context(), b.Lease("greedy"), b.Most(), admission.Forever).is(t, nil)
		grow(t.Context(), b.Lease("greedy"), 100*mib, admission.Forever).is(t, errWaiting)
		grow(t.Context(), b.Lease("modest"), 160*mib, admission.Forever).is(t, nil)
		grow(t.Context(), b.Lease("modest"), 20*mib, admission.Forever).is(t, errWaiting)
	})
}

// Leases grow in steps and never time out, so a deadlock or a lost wake-up would stop the bubble.
func TestRandomLeasesNeverOverdrawOrDeadlock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := admission.New(limit, 3)
		var held atomic.Int64
		var clients sync.WaitGroup
		for client := range uint64(24) {
			clients.Go(func() {
				rng := rand.New(rand.NewPCG(1, client))
				for range 8 {
					l := b.Lease(string(rune('a' + client%3)))
					for range 1 + rng.IntN(3) {
						more := 1 + rng.Int64N(128*mib)>>rng.IntN(8)
						if err := l.Grow(t.Context(), l.Bytes()+more, admission.Forever); err != nil {
							if !errors.Is(err, admission.ErrBusy) || l.Bytes() == 0 {
								t.Errorf("a lease of %d bytes got %v", l.Bytes(), err)
							}
							break
						}
						if now := held.Add(more); now > b.Capacity() {
							t.Errorf("%d bytes are out, of %d", now, b.Capacity())
						}
						time.Sleep(time.Duration(rng.IntN(100)))
					}
					held.Add(-l.Bytes())
					l.Release()
				}
			})
		}
		clients.Wait()
		if b.Used() != 0 {
			t.Errorf("%d bytes are still in use", b.Used())
		}
	})
}

func TestLimitForIsEnoughAndNoMore(t *testing.T) {
	for _, tenants := range []int{0, 2, 50} {
		for _, lease := range []int64{mib, 20 * mib, 700 * mib, 1 << 50} {
			enough := admission.LimitFor(lease, tenants)
			if admission.New(enough, tenants).Most() < lease || admission.New(enough-mib, tenants).Most() >= lease {
				t.Errorf("a lease of %d among %d tenants is given the limit %d", lease, tenants, enough)
			}
		}
	}
}

func TestSpareMemoryIsBoundedAndComesBack(t *testing.T) {
	b := admission.New(limit, 1)
	first, second := b.Lease(""), b.Lease("")
	if !first.GrowSpare(b.Capacity()/8) || second.GrowSpare(1) {
		t.Error("spare memory is not an eighth of the capacity")
	}
	first.Release()
	if !second.GrowSpare(mib) || b.Used() != mib {
		t.Errorf("%d bytes are used", b.Used())
	}
}
