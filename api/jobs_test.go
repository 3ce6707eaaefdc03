package api

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

// connectedModel takes the engine through all its stages.
const connectedModel = `{"model": {"nodes": 600, "communities": 2, "p": 0.05, "q": 0.005}, "k": 2}`

func TestClusterKeepsNothing(t *testing.T) {
	s := newSite(t)
	got := s.send("POST /v1/cluster?k=2", cliques).labels()
	same(t, "labels", got.groups(), cliqueGroups)
	same(t, "edges", got.Job.Graph.Edges, 9)
	same(t, "sizes", fmt.Sprint(got.Job.Result.Sizes), "[4 3]")
	s.get("/v1/jobs/"+got.Job.ID).refuses(404, "not_found")

	sweep := s.send("POST /v1/cluster?k=2&labels=false", smallModel).labels()
	if sweep.Labels != nil || sweep.Job.Result.Recovery.ARI != 1 {
		t.Errorf("a sweep gave %d rows and %+v", len(sweep.Labels), sweep.Job.Result.Recovery)
	}
	s.send("POST /v1/cluster?labels=false&format=csv", cliques).refuses(400, "invalid_option", "format=json")
	s.untilNothingIsHeld()
}

func TestLifeOfAJob(t *testing.T) {
	g := newGate(engine.StageMeasure)
	s := newSite(t, g.install)
	location := s.submit("k=2&ttl=2d", cliques)
	await(t, "it runs", g.reached)
	same(t, "status", decode[jobView](s.get(location+"?wait=1ms").is(202)).Status, job.Running)
	s.get(location+"/labels").refuses(409, "not_succeeded", "wait=")
	close(g.opened)

	ended := s.job(location + "?wait=60s")
	same(t, "progress", ended.Progress, progressView{Stage: job.StageDone, Fraction: 1})
	same(t, "time kept", ended.ExpiresAt.Sub(ended.FinishedAt), 48*time.Hour)
	same(t, "labels", s.get(location+"/labels").labels().groups(), cliqueGroups)
	same(t, "status after a late cancel", decode[jobView](s.send("POST "+location+"/cancel", "").is(200)).Status, job.Succeeded)
	s.send("DELETE "+location, "").is(204)
	s.send("DELETE "+location, "").refuses(404, "not_found")
	s.untilNothingIsHeld()
}

func TestFailedJobHoldsItsProblem(t *testing.T) {
	s := newSite(t)
	failed := decode[jobView](s.send("POST /v1/jobs?k=8&wait=60", cliques).is(200))
	same(t, "outcome", fmt.Sprint(failed.Status, " ", failed.Error.Status, " ", failed.Error.Code), "failed 422 unfit")
	s.get("/v1/jobs/"+failed.ID+"/communities").refuses(409, "not_succeeded", "7 nodes")
}

func TestListsPage(t *testing.T) {
	s := newSite(t)
	same(t, "an empty list", s.get("/v1/jobs").body, `{"jobs":[]}`+"\n")
	var want, got []string
	for range 5 {
		want = slices.Insert(want, 0, path.Base(s.run("k=2", cliques)))
		s.store(cliques)
	}
	s.send("POST /v1/jobs?k=8&wait=60s", cliques)
	for cursor := ""; got == nil || cursor != ""; {
		page := decode[jobPage](s.get("/v1/jobs?status=succeeded&limit=2&cursor=" + cursor).is(200))
		got, cursor = append(got, viewAll(page.Jobs, func(j **jobView) string { return (*j).ID })...), page.NextCursor
	}
	same(t, "jobs", fmt.Sprint(got), fmt.Sprint(want))
	first := decode[graphPage](s.get("/v1/graphs?limit=3").is(200))
	same(t, "graphs on the second page", len(decode[graphPage](s.get("/v1/graphs?cursor="+first.NextCursor).is(200)).Graphs), 2)
	s.get("/v1/jobs?cursor=nonsense").refuses(400, "invalid_request", "next_cursor")
}

func TestNameIsTheLatestSuccess(t *testing.T) {
	s := newSite(t)
	const series = "k=2&name=night%20run&previous=@night%20run"
	s.get("/v1/jobs/@night%20run").refuses(404, "not_found")
	first := s.run(series, cliques)
	second := s.run(series, cliques)
	s.send("POST /v1/jobs?wait=60s&name=night%20run&k=8", cliques)
	for _, ref := range []string{"@night%20run", "%40night%20run"} {
		latest := s.get("/v1/jobs/" + ref + "/labels").labels().Job
		same(t, "job", latest.ID, path.Base(second))
		same(t, "previous", string(latest.Options["previous"]), strconv.Quote(path.Base(first)))
	}
	s.run("k=2&name=100%2525", cliques)
	same(t, "name", s.job("/v1/jobs/@100%2525").Name, "100%25")
}

// follow opens a job's event stream.
func (s *site) follow(location string) *bufio.Scanner {
	s.t.Helper()
	response, err := s.open(s.t.Context(), "GET "+location+"/events", nil)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = response.Body.Close() })
	same(s.t, "X-Accel-Buffering", response.Header.Get("X-Accel-Buffering"), "no")
	return bufio.NewScanner(response.Body)
}

func TestEventsEndWithTheFinalState(t *testing.T) {
	g := newGate(engine.StageEmbed)
	s := newSite(t, g.install, func(set *settings) { set.api.Heartbeat = 5 * time.Millisecond })
	location := s.submit("", connectedModel)
	await(t, "it runs", g.reached)
	lines, beats := s.follow(location), 0
	var states []jobView
	for lines.Scan() {
		if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
			states = append(states, jobView{})
			if err := json.Unmarshal([]byte(data), &states[len(states)-1]); err != nil {
				t.Fatal(err)
			}
		} else if strings.HasPrefix(lines.Text(), ":") {
			if beats++; beats == 2 {
				close(g.opened)
			}
		}
	}
	if lines.Err() != nil || states[0].Status != job.Running || states[len(states)-1].Status != job.Succeeded {
		t.Errorf("states %+v, error %v", states, lines.Err())
	}
	for i := 1; i < len(states); i++ {
		if before, after := states[i-1].Progress, states[i].Progress; after.Fraction < before.Fraction {
			t.Errorf("progress fell from %v to %v", before, after)
		}
	}
	same(t, "events of a job that has ended", strings.Count(s.get(location+"/events").is(200).body, "data: "), 1)
}

func TestCancelInEveryStageOfTheEngine(t *testing.T) {
	for _, stage := range []engine.Stage{engine.StageEmbed, engine.StageCluster, engine.StageRefine, engine.StageMeasure} {
		t.Run(string(stage), func(t *testing.T) {
			g := newGate(stage)
			s := newSite(t, g.install)
			location := s.submit("", connectedModel)
			await(t, "it reaches the stage", g.reached)
			s.cancel(location)
			if err := await(t, "the engine stops", g.stopped); err == nil && stage != engine.StageMeasure {
				t.Error("the engine ran on to its end")
			}
			s.removeCanceled(location)
		})
	}
}

func (s *site) cancel(location string) {
	s.t.Helper()
	same(s.t, "status", decode[jobView](s.send("POST "+location+"/cancel", "").is(200)).Status, job.Canceled)
}

// removeCanceled checks that a cancel was final, and that the job then leaves nothing behind.
func (s *site) removeCanceled(location string) {
	s.t.Helper()
	s.until("no job runs", func() bool { return s.service.Stats().Running == 0 })
	same(s.t, "status", s.job(location).Status, job.Canceled)
	s.get(location+"/labels").refuses(409, "not_succeeded", "canceled")
	s.send("DELETE "+location, "").is(204)
	s.untilNothingIsHeld()
}

func TestCancelWhileQueued(t *testing.T) {
	g := newGate(engine.StageEmbed)
	s := newSite(t, g.install)
	running := s.submit("", connectedModel)
	await(t, "the first runs", g.reached)
	queued := s.submit("", connectedModel)
	s.cancel(queued)
	s.send("DELETE "+running, "").is(204)
	if await(t, "the engine stops", g.stopped) == nil {
		t.Error("the engine ran on after its job was deleted")
	}
	s.removeCanceled(queued)
	same(t, "further starts", len(g.reached), 0)
}

func TestCancelWhileGenerating(t *testing.T) {
	g := newGate(engine.StageEmbed)
	s := newSite(t, g.install, func(set *settings) { set.service.MemoryLimit = 16 << 30 })
	location := s.submit("k=2", `{"model": {"nodes": 400000, "communities": 2, "mean_degree": 100, "mixing": 0.1}}`)
	s.until("it draws", func() bool { return s.job(location).Progress.Stage == job.StageGenerate })
	s.cancel(location)
	s.removeCanceled(location)
	same(t, "runs of the engine", len(g.reached), 0)
}

// A slowStore holds a job in the stage that waits for the store.
type slowStore struct {
	store.Store
	stage   engine.Stage
	reached chan struct{}
	resume  chan struct{}
}

func (s slowStore) hold(stage engine.Stage) {
	if stage == s.stage {
		close(s.reached)
		<-s.resume
	}
}

func (s slowStore) GetBlob(ctx context.Context, key string) (*store.Blob, error) {
	s.hold(job.StageLoad)
	return s.Store.GetBlob(ctx, key)
}

func (s slowStore) PutBlob(ctx context.Context, key string, blob *store.Blob) error {
	if blob.Result != nil {
		s.hold(job.StageSave)
	}
	return s.Store.PutBlob(ctx, key, blob)
}

func TestCancelWhileLoadingOrSaving(t *testing.T) {
	for _, stage := range []engine.Stage{job.StageLoad, job.StageSave} {
		t.Run(string(stage), func(t *testing.T) {
			slow := slowStore{stage: stage, reached: make(chan struct{}), resume: make(chan struct{})}
			s := newSite(t, func(set *settings) { slow.Store = set.service.Store; set.service.Store = slow })
			location := s.submit("k=2", cliques)
			await(t, "it reaches the stage", slow.reached)
			s.cancel(location)
			close(slow.resume)
			s.removeCanceled(location)
		})
	}
}

// The server notices a hang-up only once it has read the body to its very end.
func TestHangingUpStopsACluster(t *testing.T) {
	g := newGate(engine.StageEmbed)
	s := newSite(t, g.install)
	body, contentType := form("file=" + connectedModel)
	for _, send := range []func(line string) *wire{
		func(line string) *wire { return s.dial(line, contentLength(len(connectedModel))).say(connectedModel) },
		func(line string) *wire {
			return s.dial(line, contentLength(len(body)+8), contentType).say(body + "epilogue")
		},
		func(line string) *wire {
			return s.dial(line, "Transfer-Encoding: chunked").say(fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", len(connectedModel), connectedModel))
		},
	} {
		w := send("POST /v1/cluster")
		await(t, "it runs", g.reached)
		_ = w.Close()
		if await(t, "the engine stops", g.stopped) == nil {
			t.Error("the engine ran on to its end")
		}
		s.untilNothingIsHeld()
	}
}

func TestFullQueue(t *testing.T) {
	g := newGate(engine.StageMeasure)
	s := newSite(t, g.install, func(set *settings) { set.service.QueueLimit = 1 })
	s.submit("k=2", cliques)
	await(t, "the first runs", g.reached)
	queued := s.send("POST /v1/jobs?k=2", cliques, "Idempotency-Key: second").is(202).header.Get("Location")
	for _, refused := range []*answer{
		s.send("POST /v1/jobs?k=2", cliques), s.send("POST /v1/cluster?k=2", cliques),
		s.dial("POST /v1/jobs", contentLength(1<<20), "Expect: 100-continue").answer(),
	} {
		refused.refuses(429, "queue_full")
		same(t, "Retry-After", refused.header.Get("Retry-After"), "1")
	}
	same(t, "a retry's job", s.send("POST /v1/jobs?k=2", cliques, "Idempotency-Key: second").is(202).header.Get("Location"), queued)
	close(g.opened)
	same(t, "status", s.job(queued+"?wait=60s").Status, job.Succeeded)
	s.run("k=2", cliques)
}

func TestFullStore(t *testing.T) {
	s := newSite(t, func(set *settings) { set.service.StoreLimit = 64 << 10 })
	var kept []string
	last := s.send("POST /v1/graphs", cliques)
	for ; last.status == http.StatusCreated && len(kept) < 100; last = s.send("POST /v1/graphs", cliques) {
		kept = append(kept, last.header.Get("Location"))
	}
	for _, refused := range []*answer{last, s.send("POST /v1/jobs?k=2", cliques)} {
		refused.refuses(507, "store_full", "delete")
		same(t, "Retry-After", refused.header.Get("Retry-After"), "60")
	}
	s.get("/readyz").is(200)
	same(t, "labels", s.send("POST /v1/cluster?k=2", cliques).labels().groups(), cliqueGroups)
	for _, location := range kept {
		s.send("DELETE "+location, "").is(204)
	}
	s.run("k=2", cliques)
	s.send("POST /v1/graphs", `{"model": {"nodes": 5000, "communities": 2, "p": 0.01, "q": 0}}`).refuses(413, "too_large", "--store-limit")
}

func TestPanicInAJobLeavesTheServerServing(t *testing.T) {
	s := newSite(t, func(set *settings) {
		set.service.Workers = 1
		set.service.Engine = func(ctx context.Context, g *graph.Graph, opts engine.Options, report engine.Report) (*engine.Result, error) {
			if opts.Seed == 13 {
				panic("unlucky")
			}
			return engine.Run(ctx, g, opts, report)
		}
	})
	failed := decode[jobView](s.send("POST /v1/jobs?seed=13&wait=60s", cliques).is(200))
	same(t, "outcome", fmt.Sprint(failed.Status, " ", failed.Error.Code), "failed internal")
	s.send("POST /v1/cluster?seed=13", cliques).refuses(500, "internal")
	s.run("k=2", cliques)
}

func TestPanicInAHandlerIsAProblem(t *testing.T) {
	s := newSite(t)
	s.handler.get("/fault", func(*exchange) error { panic("secret cause") })
	if p := s.get("/fault").refuses(500, "internal"); strings.Contains(p.Detail, "secret") {
		t.Errorf("the detail %q gives the cause away", p.Detail)
	}
	s.get("/healthz").is(200)
}

func TestDrainLetsWaitersGo(t *testing.T) {
	g := newGate(engine.StageEmbed)
	s := newSite(t, g.install)
	location := s.submit("", connectedModel)
	await(t, "it runs", g.reached)
	events, waiter := s.follow(location), s.dial("GET "+location+"?wait=1h")
	s.service.Drain()
	waiter.answer().is(202)
	for events.Scan() {
	}
	if !errors.Is(events.Err(), io.ErrUnexpectedEOF) {
		t.Errorf("a stream without the final state ended with %v", events.Err())
	}
	s.get("/readyz").refuses(503, "shutting_down")
	s.send("POST /v1/jobs", cliques).refuses(503, "shutting_down")
	s.get("/healthz").is(200)
}
