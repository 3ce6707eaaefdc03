package service_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/catalog/quota"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/store"
	"github.com/eigencut/eigencut/internal/store/memory"
)

func TestWhatCanNeverFitIsRefusedAtOnce(t *testing.T) {
	n := start(t, service.Config{})
	vast := model(2_000_000_000)
	vast.Options.K, vast.Options.Embedding = new(2_000_000_000), true // their product in bytes overflows
	for _, sub := range []service.Submission{model(50_000_000), vast} {
		for _, err := range []error{n.submitRefusal(sub), n.keepRefusal(sub), n.clusterRefusal(t.Context(), sub)} {
			if refusal := kindOf[*admission.TooLargeError](t, err); refusal.Need <= refusal.Limit || refusal.Limit > 1<<30 {
				t.Errorf("got %+v", refusal)
			}
		}
	}
	expectKind[*admission.TooLargeError](t, n.NewReservation(t.Context()).Reserve(1<<30))
	n.expectEmpty()
}

func TestEstimateIsTheFigureOfAdmission(t *testing.T) {
	n := start(t, service.Config{MemoryLimit: 64 << 20})
	sub := onGraph(n.keep(medium()))
	if estimate := must(n.Estimate(t.Context(), sub.GraphID, sub.Options)); !estimate.Fits {
		t.Errorf("got %+v", estimate)
	}
	sub.Options.K, sub.Options.Embedding = new(2000), true
	estimate := must(n.Estimate(t.Context(), sub.GraphID, sub.Options))
	for _, err := range []error{n.submitRefusal(sub), n.clusterRefusal(t.Context(), sub)} {
		refusal := kindOf[*admission.TooLargeError](t, err)
		if estimate.Fits || refusal.Need != estimate.MemoryBytes || refusal.Limit != estimate.LimitBytes {
			t.Errorf("the estimate is %+v, and the refusal %+v", estimate, refusal)
		}
	}
}

// occupy takes all the memory that large work can have.
func (n *node) occupy() *service.Reservation {
	upload := n.NewReservation(n.t.Context())
	refusal := kindOf[*admission.TooLargeError](n.t, upload.Reserve(1<<50))
	expectError(n.t, upload.Reserve(refusal.Limit), nil)
	return upload
}

func TestWhatFitsLaterWaitsWhileSmallWorkGoesOn(t *testing.T) {
	simulate(t, service.Config{MemoryLimit: 128 << 20}, func(t *testing.T, n *node) {
		upload := n.occupy()
		waiting := n.submit(medium())
		n.finish(tiny())
		expectError(t, n.clusterRefusal(t.Context(), tiny()), nil)
		expectError(t, n.NewReservation(t.Context()).Reserve(20<<20), admission.ErrBusy)
		expectError(t, n.clusterRefusal(t.Context(), medium()), admission.ErrBusy)
		n.expectStatus(waiting.ID, job.Queued)
		if !upload.Contended() {
			t.Error("the upload is not told that a job waits for its memory")
		}
		upload.Release()
		n.await(waiting.ID, job.Succeeded)
	})
}

func TestFullQueue(t *testing.T) {
	simulate(t, service.Config{QueueLimit: 1}, func(t *testing.T, n *node) {
		running := n.hold(tiny())
		n.hold(medium())
		queued := n.submit(medium())
		for _, err := range []error{
			n.Precheck(service.ForJob), n.submitRefusal(tiny()), n.clusterRefusal(t.Context(), medium()), n.clusterRefusal(t.Context(), tiny()),
		} {
			expectError(t, err, quota.ErrQueueFull)
		}
		// A tiny request is not turned away for larger jobs' queue, just because it meets another tiny one.
		time.AfterFunc(10*time.Millisecond, func() { must(n.Cancel(t.Context(), running.ID)) })
		expectError(t, n.clusterRefusal(t.Context(), tiny()), nil)
		close(n.gate)
		n.await(queued.ID, job.Succeeded)
		n.finish(tiny())
	})
}

// fill makes a request until it is refused, and returns the refusal.
func fill(request func(service.Submission) error) (err error) {
	for sub := tiny(); err == nil; {
		err = request(sub)
	}
	return err
}

func TestFullStoreRefusesOnlyAtSubmission(t *testing.T) {
	simulate(t, service.Config{StoreLimit: 200 << 10}, func(t *testing.T, n *node) {
		expectKind[*admission.TooLargeError](t, n.keepRefusal(medium()))
		graph, accepted := n.keep(tiny()), n.hold(model(1000))
		expectError(t, fill(n.keepRefusal), store.ErrFull)
		expectError(t, n.submitRefusal(tiny()), store.ErrFull)
		expectError(t, n.keepRefusal(model(500)), store.ErrFull) // it would wait for the held job's slot, if it were drawn first
		expectError(t, n.service.Ready(t.Context()), nil)

		close(n.gate)
		n.await(accepted.ID, job.Succeeded)
		expectError(t, n.clusterRefusal(t.Context(), onGraph(graph)), nil)
		if stats := n.service.Stats(); stats.StoreBytes > stats.StoreLimit {
			t.Errorf("got %+v", stats)
		}
		expectError(t, n.DeleteJob(t.Context(), accepted.ID), nil)
		n.finish(tiny())
	})
}

func TestGraphThatIsBeingDrawnKeepsItsRoom(t *testing.T) {
	simulate(t, service.Config{StoreLimit: 200 << 10}, func(t *testing.T, n *node) {
		n.hold(tiny())
		drawn := make(chan error)
		go func() { drawn <- n.keepRefusal(model(1000)) }()
		synctest.Wait()
		expectError(t, fill(n.keepRefusal), store.ErrFull)
		close(n.gate)
		expectError(t, <-drawn, nil)
	})
}

func TestStoredDataLeavesAcceptedJobsTheirMemory(t *testing.T) {
	simulate(t, service.Config{MemoryLimit: 128 << 20, StoreLimit: 1 << 30}, func(t *testing.T, n *node) {
		ahead, accepted := n.hold(medium()), n.submit(model(40_000))
		if least := n.service.Stats().MemoryLimit / 4; accepted.Need.WorkingBytes <= least {
			t.Fatalf("the job needs %d bytes, and %d stay free in any case", accepted.Need.WorkingBytes, least)
		}
		graph := cliques(200, 200)
		expectError(t, fill(func(service.Submission) error { return n.keepRefusal(graph) }), store.ErrFull)
		must(n.Cancel(t.Context(), ahead.ID))
		n.await(accepted.ID, job.Succeeded)
	})
}

func TestTenantCannotCrowdOutAnother(t *testing.T) {
	simulate(t, service.Config{Tenants: 2, QueueLimit: 8, StoreLimit: 200 << 10}, func(t *testing.T, n *node) {
		greedy, modest := n.as("greedy"), n.as("modest")
		running := greedy.hold(tiny())
		expectError(t, fill(func(sub service.Submission) error { return greedy.submitRefusal(seeded(heldSeed, sub)) }), quota.ErrQueueFull)
		expectError(t, fill(greedy.keepRefusal), store.ErrFull)

		last := modest.submit(onGraph(modest.keep(tiny())))
		synctest.Wait()
		must(greedy.Cancel(t.Context(), running.ID))
		modest.await(last.ID, job.Succeeded) // ahead of the other's queue, which would never end
	})
}

func TestTenantLeavesAnotherItsShareOfTheWorkers(t *testing.T) {
	simulate(t, service.Config{Tenants: 2, Workers: 2}, func(t *testing.T, n *node) {
		greedy, modest := n.as("greedy"), n.as("modest")
		greedy.hold(medium())
		second := greedy.submit(seeded(heldSeed, medium()))
		synctest.Wait()
		greedy.expectStatus(second.ID, job.Queued)
		modest.finish(medium())
		expectError(t, modest.clusterRefusal(t.Context(), medium()), nil)
		close(n.gate)
		greedy.await(second.ID, job.Succeeded)
	})
}

// A fullDisk takes no write while it is full.
type fullDisk struct {
	store.Store
	full atomic.Bool
}

func (d *fullDisk) Put(ctx context.Context, key string, record store.Record, revision uint64) error {
	if d.full.Load() {
		return store.ErrFull
	}
	return d.Store.Put(ctx, key, record, revision)
}

func (d *fullDisk) PutBlob(ctx context.Context, key string, blob *store.Blob) error {
	if d.full.Load() {
		return store.ErrFull
	}
	return d.Store.PutBlob(ctx, key, blob)
}

func TestJobsOnAFullDiskFreeTheirWorkers(t *testing.T) {
	disk := &fullDisk{Store: memory.New()}
	simulate(t, service.Config{Store: disk}, func(t *testing.T, n *node) {
		saving, queued := n.hold(medium()), n.submit(medium())
		disk.full.Store(true)
		close(n.gate)
		synctest.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		expectError(t, n.clusterRefusal(ctx, medium()), nil)

		disk.full.Store(false)
		if failure := n.await(saving.ID, job.Failed).Failure; failure.Cause != job.Storage {
			t.Errorf("got %+v", failure)
		}
		n.await(queued.ID, job.Succeeded)
	})
}
