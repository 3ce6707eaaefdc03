package service_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/store"
)

// nightly is a run of a series that starts from the one before.
func nightly(sub service.Submission) service.Submission {
	sub.Name, sub.Previous, sub.TTL = "nightly", "@nightly", time.Hour
	return sub
}

func TestNothingGoesBeforeItsTime(t *testing.T) {
	simulate(t, service.Config{}, func(t *testing.T, n *node) {
		graph, held := n.keep(tiny()), n.hold(tiny())
		time.Sleep(service.DefaultTTL - time.Second)
		must(n.Graph(t.Context(), graph))
		time.Sleep(2 * time.Second)
		expectError(t, errorOf(n.Graph(t.Context(), graph)), store.ErrNotFound)
		expectError(t, n.submitRefusal(onGraph(graph)), service.ErrUnknownInput)

		close(n.gate) // a job's time counts from its end
		time.Sleep(time.Until(n.await(held.ID, job.Succeeded).ExpiresAt))
		n.output(held.ID).Close()
		time.Sleep(time.Second)
		expectError(t, errorOf(n.Job(t.Context(), held.ID)), store.ErrNotFound)
		time.Sleep(time.Hour)
		n.expectEmpty()
	})
}

func TestNameFollowsTheLatestSuccess(t *testing.T) {
	simulate(t, service.Config{}, func(t *testing.T, n *node) {
		stranger := tiny()
		stranger.Previous = "@nightly"
		expectError(t, n.submitRefusal(stranger), service.ErrUnknownInput)
		first := n.finish(nightly(tiny()))
		failed := n.await(n.submit(seeded(panicSeed, nightly(tiny()))).ID, job.Failed)
		stranger.Previous = failed.ID
		expectError(t, n.submitRefusal(stranger), service.ErrNotSucceeded)

		time.Sleep(5 * time.Hour)
		if latest := n.output("@nightly"); latest.Job.ID != first.ID || first.PreviousID != "" {
			t.Errorf("long after its ttl, the name gives %+v", latest.Job)
		} else {
			latest.Close()
		}
		expectError(t, errorOf(n.as("other").Job(t.Context(), "@nightly")), store.ErrNotFound)
		second := n.finish(nightly(tiny()))
		if latest := must(n.Job(t.Context(), "@nightly")); latest.ID != second.ID || second.PreviousID != first.ID {
			t.Errorf("the name gives %+v", latest)
		}
		expectError(t, errorOf(n.Job(t.Context(), first.ID)), store.ErrNotFound)

		time.Sleep(5 * time.Hour)
		expectError(t, n.DeleteJob(t.Context(), "@nightly"), nil)
		n.expectEmpty()
	})
}

// Each run makes its predecessor expire, perhaps before its own submission has returned.
func TestSeriesWithShortLivesNeverBreaks(t *testing.T) {
	n := start(t, service.Config{Lease: 100 * time.Millisecond})
	sub, before := nightly(tiny()), ""
	sub.TTL = time.Nanosecond
	for range 100 {
		j := n.finish(sub)
		if j.PreviousID != before {
			t.Fatalf("a run started from %q, want %q", j.PreviousID, before)
		}
		before = j.ID
	}
}

func TestPreviousKeepsNumbersByNodeID(t *testing.T) {
	n := start(t, service.Config{})
	n.finish(nightly(cliques(6, 4)))
	out := n.output(n.finish(nightly(cliques(5, 9))).ID) // b has outgrown a, and would be 0 in a cold run
	for id, want := range map[string]int32{"a0": 0, "b0": 1, "b8": 1} {
		if node, _ := out.Names.Lookup(id); out.Result.Labels[node] != want {
			t.Errorf("%s is in community %d, want %d", id, out.Result.Labels[node], want)
		}
	}
}

func TestJobHoldsItsGraphAndPrevious(t *testing.T) {
	simulate(t, service.Config{}, func(t *testing.T, n *node) {
		sub := onGraph(n.keep(tiny()))
		sub.Previous = n.finish(tiny()).ID
		ahead, queued := n.hold(tiny()), n.submit(sub)
		expectError(t, n.DeleteGraph(t.Context(), sub.GraphID), nil)
		expectError(t, n.DeleteJob(t.Context(), sub.Previous), nil)
		time.Sleep(3 * time.Hour) // past some sweeps
		expectError(t, n.DeleteJob(t.Context(), ahead.ID), nil)

		out := n.output(n.await(queued.ID, job.Succeeded).ID)
		expectError(t, n.AttachGraph(t.Context(), out), service.ErrNoGraph)
		out.Close()
		expectError(t, n.DeleteJob(t.Context(), queued.ID), nil)
		synctest.Wait()
		n.expectEmpty()
	})
}

func TestGraphThatCameWithJobIsDropped(t *testing.T) {
	n := start(t, service.Config{})
	sub := cliques(100, 100)
	n.finish(sub)
	if kept := n.service.Stats().StoreBytes; kept > sub.Dataset.Bytes()/4 {
		t.Errorf("%d bytes are kept, after a graph of %d", kept, sub.Dataset.Bytes())
	}
}

func TestDeletedGraphCountsWhileItIsRead(t *testing.T) {
	n := start(t, service.Config{})
	id := n.keep(model(500))
	data := must(n.OpenGraph(t.Context(), id))
	expectError(t, n.DeleteGraph(t.Context(), id), nil)
	if held := n.service.Stats().MemoryBytes; held != data.Dataset.Bytes() {
		t.Errorf("%d bytes count, for a graph of %d", held, data.Dataset.Bytes())
	}
	data.Close()
	n.expectEmpty()
}

func TestTenantsSeeOnlyTheirOwn(t *testing.T) {
	n := start(t, service.Config{Tenants: 2})
	blue, red, ctx := n.as("blue"), n.as("red"), t.Context()
	graph, j := blue.keep(tiny()), blue.finish(tiny())
	for _, err := range []error{
		errorOf(red.Job(ctx, j.ID)), errorOf(red.Follow(ctx, j.ID)), errorOf(red.Output(ctx, j.ID)), errorOf(red.Cancel(ctx, j.ID)),
		red.DeleteJob(ctx, j.ID), errorOf(red.Graph(ctx, graph)), errorOf(red.OpenGraph(ctx, graph)), red.DeleteGraph(ctx, graph),
		errorOf(red.Estimate(ctx, graph, tiny().Options)),
		errorOf(blue.Job(ctx, graph)), errorOf(blue.Graph(ctx, j.ID)),
	} {
		expectError(t, err, store.ErrNotFound)
	}
	warm := tiny()
	warm.Previous = j.ID
	expectError(t, red.submitRefusal(warm), service.ErrUnknownInput)
	expectError(t, red.clusterRefusal(ctx, onGraph(graph)), service.ErrUnknownInput)
	jobs, _, _ := red.Jobs(ctx, "", "", service.Page{})
	graphs, _, _ := red.Graphs(ctx, service.Page{})
	if len(jobs)+len(graphs) > 0 {
		t.Errorf("another tenant lists %v and %v", jobs, graphs)
	}
}
