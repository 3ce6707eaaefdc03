package api

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/eigencut/eigencut/api/transport"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/metrics"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/store/memory"
)

// Every test's server has been shut down by the end, so any goroutine that is left is a leak.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	// cliques has two components, so that its two communities are beyond doubt: ann to dan, and xia to zoe.
	cliques = "source,target\nann,bob\nann,cat\nann,dan\nbob,cat\nbob,dan\ncat,dan\nxia,yan\nxia,zoe\nyan,zoe\n"
	// smallModel has two components as well.
	smallModel = `{"model": {"nodes": 60, "communities": 2, "p": 0.7, "q": 0}}`
	// hang is how long a test waits for something that should be quick.
	hang = 60 * time.Second
)

// A site is a real server on loopback, and a client that holds every answer to the contract.
type site struct {
	t       testing.TB
	server  *httptest.Server
	handler *Handler
	service *service.Service
	logs    *observer.ObservedLogs
	token   string
}

type settings struct {
	service service.Config
	api     Config
	http2   bool
}

func newSite(t testing.TB, adjust ...func(*settings)) *site {
	t.Helper()
	core, logs := observer.New(zap.DebugLevel)
	log, figures := zap.New(core), metrics.New("test")
	set := settings{
		service: service.Config{Store: memory.New(), MemoryLimit: 1 << 30, Version: "test", Logger: log, Observer: figures},
		api:     Config{Metrics: figures, Logger: log, Version: "test", Access: transport.Access{Loopback: true}},
	}
	for _, change := range adjust {
		change(&set)
	}
	svc, err := service.New(t.Context(), set.service)
	if err != nil {
		t.Fatal(err)
	}
	figures.Watch(svc.Stats)
	set.api.Service = svc
	s := &site{t: t, handler: New(t.Context(), set.api), service: svc, logs: logs}
	s.server = httptest.NewUnstartedServer(s.handler)
	s.server.Config.ConnContext = transport.ConnContext
	if s.server.EnableHTTP2 = set.http2; set.http2 {
		s.server.StartTLS()
	} else {
		s.server.Start()
	}
	s.server.Client().Timeout = hang
	s.server.Client().Transport.(*http.Transport).DisableCompression = true
	t.Cleanup(func() {
		svc.Close(t.Context())
		s.server.CloseClientConnections()
		s.server.Close()
	})
	return s
}

// in returns the site as a subtest sees it.
func (s site) in(t testing.TB) *site { s.t = t; return &s }

func (s site) withToken(token string) *site { s.token = token; return &s }

// open sends a request such as "GET /healthz", with headers such as "Accept: text/csv".
func (s *site) open(ctx context.Context, line string, body io.Reader, headers ...string) (*http.Response, error) {
	method, target, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(ctx, method, s.server.URL+target, body)
	if err != nil {
		return nil, err
	}
	if s.token != "" {
		request.Header.Set("Authorization", "Bearer "+s.token)
	}
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			request.Host = value
		} else {
			request.Header.Set(name, value)
		}
	}
	return s.server.Client().Do(request)
}

type answer struct {
	t      testing.TB
	line   string
	status int
	header http.Header
	body   string
}

func (s *site) send(line, body string, headers ...string) *answer {
	s.t.Helper()
	response, err := s.open(s.t.Context(), line, strings.NewReader(body), headers...)
	return s.receive(line, response, err)
}

func (s *site) get(target string, headers ...string) *answer {
	s.t.Helper()
	return s.send("GET "+target, "", headers...)
}

func (s *site) receive(line string, response *http.Response, err error) *answer {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%.200s: %v", line, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatalf("%.200s: reading the answer: %v", line, err)
	}
	a := &answer{s.t, line, response.StatusCode, response.Header, string(body)}
	if err := checkContract(s.handler, a); err != nil {
		s.t.Errorf("%.200s breaks the contract: %v\n%.1000s", line, err, body)
	}
	return a
}

func (a *answer) is(status int) *answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("%.200s: status %d, want %d: %.500s", a.line, a.status, status, a.body)
	}
	return a
}

// refuses checks for a problem whose detail has all the words.
func (a *answer) refuses(status int, code string, words ...string) problem {
	a.t.Helper()
	p := decode[problem](a.is(status))
	if p.Code != code || p.Status != status {
		a.t.Errorf("%.200s: %s, want code %s", a.line, a.body, code)
	}
	for _, word := range words {
		if !strings.Contains(p.Detail, word) {
			a.t.Errorf("%.200s: the detail %q lacks %q", a.line, p.Detail, word)
		}
	}
	return p
}

func decode[T any](a *answer) (value T) {
	a.t.Helper()
	if err := json.Unmarshal([]byte(a.body), &value); err != nil {
		a.t.Fatalf("%.200s: %v in %.500s", a.line, err, a.body)
	}
	return value
}

type labelRow struct {
	Node       string
	Community  int32
	Confidence float32
}

type labelList struct {
	envelope
	Labels []labelRow `json:"labels"`
}

func (a *answer) labels() labelList { a.t.Helper(); return decode[labelList](a.is(http.StatusOK)) }

func (l labelList) nodes() []string {
	return viewAll(l.Labels, func(row *labelRow) string { return row.Node })
}

// groups spells the labels as "ann:0 bob:0".
func (l labelList) groups() string {
	return strings.Join(viewAll(l.Labels, func(row *labelRow) string { return fmt.Sprint(row.Node, ":", row.Community) }), " ")
}

const cliqueGroups = "ann:0 bob:0 cat:0 dan:0 xia:1 yan:1 zoe:1"

// submit returns the path of a job that has been accepted.
func (s *site) submit(query, body string) string {
	s.t.Helper()
	return s.send("POST /v1/jobs?"+query, body).is(http.StatusAccepted).header.Get("Location")
}

// run returns the path of a job that has succeeded.
func (s *site) run(query, body string) string {
	s.t.Helper()
	a := s.send("POST /v1/jobs?wait=60s&"+query, body).is(http.StatusOK)
	if decode[jobView](a).Status != "succeeded" {
		s.t.Fatalf("the job did not succeed: %s", a.body)
	}
	return a.header.Get("Location")
}

func (s *site) job(path string) jobView {
	s.t.Helper()
	return decode[jobView](s.get(path).is(http.StatusOK))
}

// store returns the path of a stored graph, and a request that names it.
func (s *site) store(body string) (path, request string) {
	s.t.Helper()
	a := s.send("POST /v1/graphs", body).is(http.StatusCreated)
	return a.header.Get("Location"), fmt.Sprintf(`{"graph": %q}`, decode[graphView](a).ID)
}

// until waits for a state that the service announces in no other way.
func (s *site) until(what string, reached func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(hang); !reached(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("gave up waiting until %s: %+v", what, s.service.Stats())
		}
	}
}

func (s *site) untilNothingIsHeld() {
	s.t.Helper()
	s.until("nothing is held", func() bool {
		stats := s.service.Stats()
		return stats.MemoryBytes == 0 && stats.StoreBytes == 0 && stats.Jobs+stats.Graphs+stats.Running+stats.Queued == 0
	})
}

// A wire is a connection for requests that no well-behaved client would send.
type wire struct {
	*net.TCPConn
	site *site
	line string
}

// dial sends a request's header.
func (s *site) dial(line string, headers ...string) *wire {
	s.t.Helper()
	return s.dialAs("HTTP/1.1", line, headers...)
}

func (s *site) dialAs(protocol, line string, headers ...string) *wire {
	s.t.Helper()
	conn, err := net.DialTCP("tcp", nil, s.server.Listener.Addr().(*net.TCPAddr))
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(hang))
	w := &wire{conn, s, line}
	w.say(strings.Join(append([]string{line + " " + protocol, "Host: localhost"}, headers...), "\r\n") + "\r\n\r\n")
	return w
}

func (w *wire) say(text string) *wire {
	w.site.t.Helper()
	if _, err := io.WriteString(w, text); err != nil {
		w.site.t.Fatalf("%s: sending: %v", w.line, err)
	}
	return w
}

func (w *wire) answer() *answer {
	w.site.t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(w), nil)
	return w.site.receive(w.line, response, err)
}

func contentLength(bytes int) string { return fmt.Sprint("Content-Length: ", bytes) }

// A gate holds the real engine at the start of a stage, until it is opened or the job is stopped.
type gate struct {
	stage   engine.Stage
	reached chan struct{}
	opened  chan struct{}
	stopped chan error // what the engine made of being stopped
}

func newGate(stage engine.Stage) *gate {
	const jobs = 64
	return &gate{stage, make(chan struct{}, jobs), make(chan struct{}), make(chan error, jobs)}
}

func (g *gate) install(set *settings) {
	set.service.Workers = 1
	set.service.Engine = func(ctx context.Context, input *graph.Graph, opts engine.Options, report engine.Report) (*engine.Result, error) {
		held := false
		result, err := engine.Run(ctx, input, opts, func(stage engine.Stage, fraction float64) {
			if report(stage, fraction); stage == g.stage && !held {
				held = true
				g.reached <- struct{}{}
				select {
				case <-g.opened:
				case <-ctx.Done():
				}
			}
		})
		if ctx.Err() != nil {
			g.stopped <- err
		}
		return result, err
	}
}

func await[T any](t testing.TB, what string, events <-chan T) (event T) {
	t.Helper()
	select {
	case event = <-events:
	case <-time.After(hang):
		t.Fatalf("gave up waiting until %s", what)
	}
	return event
}

func same[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}
