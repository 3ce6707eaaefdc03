package service_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/store"
)

// simulate runs a test on a clock that moves only when every goroutine is waiting.
// Its leases are long so that days of upkeep take few ticks.
func simulate(t *testing.T, config service.Config, test func(*testing.T, *node)) {
	config.Lease = 10 * time.Minute
	synctest.Test(t, func(t *testing.T) { test(t, start(t, config)) })
}

func TestClusterLeavesNothingBehind(t *testing.T) {
	n := start(t, service.Config{})
	out := must(n.Cluster(t.Context(), tiny()))
	if out.Job.Status != job.Succeeded || !slices.Equal(out.Job.Result.Sizes, []int{6, 4}) {
		t.Errorf("got %+v", out.Job)
	}
	out.Close()
	n.expectEmpty()
}

func TestSlowDownloadHoldsOnlyTheLabels(t *testing.T) {
	n := start(t, service.Config{})
	out := must(n.Cluster(t.Context(), medium()))
	defer out.Close()
	out.DropGraph(0)
	if held := n.service.Stats().MemoryBytes; held != out.Result.Bytes()+out.Names.Bytes() {
		t.Errorf("%d bytes are held for a result of %d", held, out.Result.Bytes())
	}
}

func TestProgressRisesToTheEnd(t *testing.T) {
	n := start(t, service.Config{})
	follower := must(n.Follow(t.Context(), n.hold(model(500)).ID))
	j, _, err := follower.Next(t.Context(), time.Minute)
	if err != nil || j.Progress.Stage != engine.StageEmbed || j.Progress.Fraction < 0.5 {
		t.Fatalf("at the gate, progress is %+v with error %v", j.Progress, err)
	}
	if _, changed, _ := follower.Next(t.Context(), time.Millisecond); changed {
		t.Error("a heartbeat passed for a change")
	}
	close(n.gate)
	for !j.Status.Ended() {
		before := j.Progress.Fraction
		if j, _, err = follower.Next(t.Context(), time.Minute); err != nil || j.Progress.Fraction < before {
			t.Fatalf("progress went from %g to %+v, with error %v", before, j.Progress, err)
		}
	}
	if j.Progress != (job.Progress{Stage: job.StageDone, Fraction: 1}) || j.Graph.Nodes != 500 || j.Result.Recovery == nil {
		t.Errorf("the job ended as %+v", j)
	}
}

func TestCancelAndDeleteStopTheWork(t *testing.T) {
	simulate(t, service.Config{}, func(t *testing.T, n *node) {
		running, queued := n.hold(tiny()), n.submit(tiny())
		if j := must(n.Wait(t.Context(), queued.ID, time.Second)); j.Status != job.Queued {
			t.Fatalf("the second job is %s", j.Status)
		}
		for _, j := range []job.Job{queued, running} {
			must(n.Cancel(t.Context(), j.ID))
			n.expectStatus(j.ID, job.Canceled)
			expectError(t, errorOf(n.Output(t.Context(), j.ID)), service.ErrNotSucceeded)
		}
		<-n.stopped
		succeeded, deleted := n.finish(tiny()), n.hold(tiny())
		if j := must(n.Cancel(t.Context(), succeeded.ID)); j.Status != job.Succeeded {
			t.Errorf("a late cancel made the job %s", j.Status)
		}
		for _, j := range []job.Job{running, queued, succeeded, deleted} {
			expectError(t, n.DeleteJob(t.Context(), j.ID), nil)
			expectError(t, errorOf(n.Job(t.Context(), j.ID)), store.ErrNotFound)
		}
		<-n.stopped
		synctest.Wait()
		n.expectEmpty()
	})
}

func TestCancelStopsEveryStage(t *testing.T) {
	for _, stage := range []engine.Stage{engine.StageEmbed, engine.StageCluster, engine.StageRefine, engine.StageMeasure} {
		var n *node
		ids, ended := make(chan string, 1), make(chan error, 1)
		cancel := sync.OnceFunc(func() { must(n.Cancel(t.Context(), <-ids)) })
		n = start(t, service.Config{Engine: func(ctx context.Context, g *graph.Graph, opts engine.Options, _ engine.Report) (*engine.Result, error) {
			result, err := engine.Run(ctx, g, opts, func(now engine.Stage, _ float64) {
				if now == stage {
					cancel()
				}
			})
			ended <- err
			return result, err
		}})
		j := n.submit(medium())
		ids <- j.ID
		if <-ended == nil {
			t.Errorf("the engine ran on past a cancel in stage %s", stage)
		}
		n.expectStatus(j.ID, job.Canceled)
	}
}

func TestCancelStopsTheDrawing(t *testing.T) {
	n := start(t, service.Config{MemoryLimit: 8 << 30})
	j := n.submit(seeded(heldSeed, model(1_000_000)))
	for follower := must(n.Follow(t.Context(), j.ID)); j.Progress.Stage != job.StageGenerate; {
		next, _, err := follower.Next(t.Context(), time.Minute)
		j = must(next, err)
	}
	must(n.Cancel(t.Context(), j.ID))
	n.service.Close(t.Context())
	if len(n.entered) > 0 {
		t.Error("the graph was drawn to its end")
	}
}

func TestHangUpStopsClusterWhetherItRunsOrWaits(t *testing.T) {
	simulate(t, service.Config{}, func(t *testing.T, n *node) {
		ctx, hangUp := context.WithCancel(t.Context())
		errs := make(chan error)
		for range 2 {
			go func() { errs <- n.clusterRefusal(ctx, seeded(heldSeed, tiny())) }()
			synctest.Wait()
		}
		if stats := n.service.Stats(); stats.Running != 1 || stats.Queued != 1 {
			t.Errorf("got %+v", stats)
		}
		hangUp()
		expectError(t, <-errs, context.Canceled)
		expectError(t, <-errs, context.Canceled)
		n.expectEmpty()
	})
}

func TestFailureHarmsOnlyItsOwnJob(t *testing.T) {
	n := start(t, service.Config{})
	unfit := tiny()
	unfit.Options.K = new(11)
	for cause, sub := range map[job.Cause]service.Submission{job.Internal: seeded(panicSeed, tiny()), job.Unfit: unfit} {
		stored := n.await(n.submit(sub).ID, job.Failed).Failure
		transient := kindOf[*job.Failure](t, n.clusterRefusal(t.Context(), sub))
		if stored.Cause != cause || transient.Cause != cause {
			t.Errorf("got %+v and %+v, want %s", stored, transient, cause)
		}
		n.finish(tiny())
	}
}

func TestAnUploadUnderWayIsClusteredDuringADrain(t *testing.T) {
	n := start(t, service.Config{})
	n.service.Drain()
	must(n.Cluster(t.Context(), tiny())).Close()
	n.stop()
	expectError(t, errorOf(n.Cluster(t.Context(), tiny())), service.ErrClosed)
}

func TestShutdownGivesBackWhatDoesNotFinishInTime(t *testing.T) {
	simulate(t, service.Config{}, func(t *testing.T, n *node) {
		running, queued := n.hold(tiny()), n.submit(tiny())
		waiter := make(chan error)
		go func() { waiter <- errorOf(n.Wait(t.Context(), queued.ID, time.Hour)) }()
		n.service.Drain()
		expectError(t, <-waiter, nil)
		expectError(t, n.submitRefusal(tiny()), service.ErrClosed)
		expectError(t, n.service.Ready(t.Context()), service.ErrClosed)
		n.expectStatus(running.ID, job.Running)

		n.stop()
		if j := must(n.Job(t.Context(), running.ID)); j.Status != job.Queued || j.Crashes != 0 || j.Progress.Fraction < 0.4 {
			t.Errorf("the stopped job is %+v", j)
		}
	})
}

func TestShutdownLetsRunningJobsFinish(t *testing.T) {
	simulate(t, service.Config{}, func(t *testing.T, n *node) {
		running, queued := n.hold(tiny()), n.submit(tiny())
		time.AfterFunc(time.Second, func() { close(n.gate) })
		n.service.Close(t.Context())
		n.expectStatus(running.ID, job.Succeeded)
		n.expectStatus(queued.ID, job.Queued)
	})
}

func TestRetriesGetOneJob(t *testing.T) {
	n := start(t, service.Config{QueueLimit: 8})
	sub := tiny()
	sub.IdempotencyKey, sub.Digest = "key", "body"
	ids, replays := make([]string, 8), make([]bool, 8)
	var retries sync.WaitGroup
	for i := range ids {
		retries.Go(func() {
			j, replayed, err := n.Submit(t.Context(), sub)
			if ids[i], replays[i] = j.ID, replayed; err != nil {
				t.Error(err)
			}
		})
	}
	retries.Wait()
	if firsts := slices.DeleteFunc(replays, func(replayed bool) bool { return replayed }); len(slices.Compact(ids)) != 1 || len(firsts) != 1 {
		t.Fatalf("got jobs %q, and %d were new", ids, len(firsts))
	}
	n.await(ids[0], job.Succeeded)
	if n.as("other").finish(sub).ID == ids[0] {
		t.Error("two tenants share a key")
	}
	if first, second := n.keep(sub), n.keep(sub); first != second {
		t.Errorf("one key gave graphs %s and %s", first, second)
	}
	sub.Digest = "another body"
	expectError(t, n.submitRefusal(sub), service.ErrKeyReused)
	expectError(t, n.keepRefusal(sub), service.ErrKeyReused)

	expectError(t, n.DeleteJob(t.Context(), ids[0]), nil)
	n.finish(sub)
}

func TestPagesSurviveDeletion(t *testing.T) {
	simulate(t, service.Config{}, func(t *testing.T, n *node) {
		var want, got []string
		for range 7 {
			want = slices.Insert(want, 0, n.finish(tiny()).ID)
			time.Sleep(time.Second)
		}
		n.hold(tiny())
		for page := (service.Page{Limit: 3}); ; {
			jobs, next, err := n.Jobs(t.Context(), "", job.Succeeded, page)
			expectError(t, err, nil)
			for _, j := range jobs {
				got = append(got, j.ID)
			}
			if page.Cursor = next; next == "" {
				break
			}
			if len(got) == 3 {
				expectError(t, n.DeleteJob(t.Context(), got[2]), nil)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		for status, count := range map[job.Status]int{"": 7, job.Running: 1, job.Queued: 0} {
			if jobs, _, err := n.Jobs(t.Context(), "", status, service.Page{}); len(jobs) != count {
				t.Errorf("got %d jobs of status %q and error %v, want %d", len(jobs), status, err, count)
			}
		}
		_, _, err := n.Jobs(t.Context(), "", "", service.Page{Cursor: "2"})
		expectKind[*service.InvalidError](t, err)
	})
}

func TestMalformedSubmissionsLeaveNothing(t *testing.T) {
	n := start(t, service.Config{})
	for _, spoil := range []func(*service.Submission){
		func(s *service.Submission) { s.GraphID = "g" },
		func(s *service.Submission) { s.Dataset = nil },
		func(s *service.Submission) { s.TTL = -1 },
		func(s *service.Submission) { s.Name = "a/b" },
		func(s *service.Submission) { s.Name = "@a" },
		func(s *service.Submission) { s.Name = strings.Repeat("a", 201) },
	} {
		sub := tiny()
		sub.Memory = n.NewReservation(t.Context())
		expectError(t, sub.Memory.Reserve(1000), nil)
		spoil(&sub)
		expectKind[*service.InvalidError](t, n.submitRefusal(sub))
		n.expectEmpty()
	}
}
