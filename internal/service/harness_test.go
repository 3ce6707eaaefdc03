package service_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/store/memory"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// These seeds make a job do something before the engine runs.
const (
	heldSeed  = 101 // stop halfway, until the gate opens or the job is stopped
	panicSeed = 102
)

// A node is a service with one slot for each size of job, and a gate in front of the real engine.
type node struct {
	service.Tenant
	t       *testing.T
	service *service.Service
	entered chan struct{} // hears of each job that reaches the gate
	stopped chan struct{} // hears of each that is stopped there
	gate    chan struct{}
}

func start(t *testing.T, config service.Config) *node {
	t.Helper()
	n := &node{t: t, entered: make(chan struct{}, 100), stopped: make(chan struct{}, 100), gate: make(chan struct{})}
	if config.Store == nil {
		config.Store = memory.New()
	}
	if config.MemoryLimit == 0 {
		config.MemoryLimit = 1 << 30
	}
	if config.Engine == nil {
		config.Engine = n.run
	}
	config.Workers = max(config.Workers, 1)
	n.service = must(service.New(t.Context(), config))
	n.Tenant = n.service.Tenant("")
	t.Cleanup(n.stop)
	return n
}

// stop gives running jobs no time to finish.
func (n *node) stop() {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	n.service.Close(ctx)
}

func (n *node) run(ctx context.Context, g *graph.Graph, opts engine.Options, report engine.Report) (*engine.Result, error) {
	switch opts.Seed {
	case heldSeed:
		report(engine.StageEmbed, 0.5)
		n.entered <- struct{}{}
		select {
		case <-n.gate:
		case <-ctx.Done():
			n.stopped <- struct{}{}
			return nil, context.Cause(ctx)
		}
	case panicSeed:
		return nil, parallel.Run(ctx, func(team *parallel.Team) error {
			team.For(8, 1, func(int, int, int) { panic("a kernel's fault") })
			return nil
		})
	}
	return engine.Run(ctx, g, opts, report)
}

func (n *node) as(tenant string) *node {
	view := *n
	view.Tenant = n.service.Tenant(tenant)
	return &view
}

func (n *node) submit(sub service.Submission) job.Job {
	n.t.Helper()
	j, _, err := n.Submit(n.t.Context(), sub)
	expectError(n.t, err, nil)
	return j
}

// hold submits a job, and returns once it is running and at the gate.
func (n *node) hold(sub service.Submission) job.Job {
	n.t.Helper()
	j := n.submit(seeded(heldSeed, sub))
	<-n.entered
	return j
}

func (n *node) await(id string, want job.Status) job.Job {
	n.t.Helper()
	j, err := n.Wait(n.t.Context(), id, time.Minute)
	if err != nil || j.Status != want {
		n.t.Fatalf("the job is %s with failure %v and error %v, want %s", j.Status, j.Failure, err, want)
	}
	return j
}

func (n *node) finish(sub service.Submission) job.Job {
	n.t.Helper()
	return n.await(n.submit(sub).ID, job.Succeeded)
}

func (n *node) keep(sub service.Submission) string {
	n.t.Helper()
	g, _, err := n.StoreGraph(n.t.Context(), sub)
	expectError(n.t, err, nil)
	return g.ID
}

func (n *node) output(ref string) *service.Output {
	n.t.Helper()
	out, err := n.Output(n.t.Context(), ref)
	expectError(n.t, err, nil)
	n.t.Cleanup(out.Close)
	return out
}

func (n *node) expectStatus(id string, want job.Status) {
	n.t.Helper()
	if j, err := n.Job(n.t.Context(), id); err != nil || j.Status != want {
		n.t.Fatalf("the job is %s with error %v, want %s", j.Status, err, want)
	}
}

// expectEmpty checks that nothing is left on the books.
func (n *node) expectEmpty() {
	n.t.Helper()
	s := n.service.Stats()
	if s.MemoryBytes != 0 || s.StoreBytes != 0 || s.Jobs+s.Graphs+s.Queued+s.Running != 0 {
		n.t.Errorf("something is left: %+v", s)
	}
}

// The refusal methods make a request whose error is all that matters.

func (n *node) submitRefusal(sub service.Submission) error {
	_, _, err := n.Submit(n.t.Context(), sub)
	return err
}

func (n *node) keepRefusal(sub service.Submission) error {
	_, _, err := n.StoreGraph(n.t.Context(), sub)
	return err
}

func (n *node) clusterRefusal(ctx context.Context, sub service.Submission) error {
	out, err := n.Cluster(ctx, sub)
	if err == nil {
		out.Close()
	}
	return err
}

func errorOf[T any](_ T, err error) error { return err }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expectError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

func expectKind[E error](t *testing.T, err error) {
	t.Helper()
	_ = kindOf[E](t, err)
}

func kindOf[E error](t *testing.T, err error) E {
	t.Helper()
	kind, ok := errors.AsType[E](err)
	if !ok {
		t.Fatalf("got error %v, want a %T", err, kind)
	}
	return kind
}

// cliques asks for the communities of separate cliques, whose nodes are named a0, a1, …, b0, … in turn.
func cliques(sizes ...int) service.Submission {
	var edges []string
	for clique, size := range sizes {
		for u := range size {
			for v := range u {
				edges = append(edges, fmt.Sprintf(`["%c%d","%[1]c%[3]d"]`, 'a'+clique, u, v))
			}
		}
	}
	body := must(graphio.Read(context.Background(), strings.NewReader("["+strings.Join(edges, ",")+"]"), graphio.Config{}))
	return service.Submission{Dataset: body.Dataset, Options: engine.Options{K: new(len(sizes))}}
}

func tiny() service.Submission { return cliques(6, 4) }

func model(nodes int) service.Submission {
	return service.Submission{
		Model:   &planted.Model{Nodes: nodes, Communities: 2, MeanDegree: new(20.0), Mixing: new(0.05)},
		Options: engine.Options{K: new(2)},
	}
}

// medium is just too large to share a size class with tiny.
func medium() service.Submission { return model(4500) }

func onGraph(id string) service.Submission {
	return service.Submission{GraphID: id, Options: engine.Options{K: new(2)}}
}

func seeded(seed uint64, sub service.Submission) service.Submission {
	sub.Options.Seed = seed
	return sub
}
