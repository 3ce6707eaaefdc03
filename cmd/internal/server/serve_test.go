package server

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
)

const (
	edges = "1,2\n2,3\n1,3\n4,5\n"
	token = "0123456789abcdef"
	hang  = 60 * time.Second
)

func parse(args ...string) (*flags, error) {
	var f flags
	_, err := newParser(&f, "eigencut", "test").Parse(args)
	return &f, err
}

// A node is serve at work on free ports.
type node struct {
	t      *testing.T
	flags  *flags
	logs   *observer.ObservedLogs
	client *http.Client
	url    string
	signal context.CancelFunc
	wait   func() error
}

func launch(t *testing.T, args ...string) *node {
	t.Helper()
	f, err := parse(append([]string{"--listen=127.0.0.1:0", "--memory-limit=1GiB"}, args...)...)
	if err != nil {
		t.Fatal(err)
	}
	core, logs := observer.New(zap.InfoLevel)
	ctx, signal := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- serve(ctx, f, "test", zap.New(core)) }()
	n := &node{
		t: t, flags: new(*f), logs: logs, signal: signal, wait: sync.OnceValue(func() error { return <-ended }),
		client: &http.Client{Timeout: hang, Transport: &http.Transport{DisableKeepAlives: true}},
	}
	t.Cleanup(func() { _ = n.wait() })
	n.until("it listens or ends", func() bool { n.url = n.logged("listening"); return n.url != "" || len(ended) > 0 })
	_, n.flags.Listen, _ = strings.Cut(n.url, "://")
	return n
}

func start(t *testing.T, args ...string) *node {
	t.Helper()
	n := launch(t, args...)
	if n.url == "" {
		t.Fatal(n.wait())
	}
	return n
}

func (n *node) until(what string, reached func() bool) {
	n.t.Helper()
	for deadline := time.Now().Add(hang); !reached(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			n.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// logged returns the URL in a log line, or "" if there is no such line yet.
func (n *node) logged(message string) string {
	for _, entry := range n.logs.FilterMessage(message).All() {
		return entry.ContextMap()["url"].(string)
	}
	return ""
}

func (n *node) stop() {
	n.t.Helper()
	if n.signal(); n.wait() != nil {
		n.t.Error(n.wait())
	}
}

// expect posts the body if there is one, and returns the answer's.
func (n *node) expect(status int, url, body string, bearer ...string) string {
	n.t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, _ := http.NewRequest(method, url, strings.NewReader(body))
	for _, token := range bearer {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := n.client.Do(request)
	if err != nil {
		n.t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status {
		n.t.Fatalf("%s %s: %s, want %d: %v %.300s", method, url, response.Status, status, err, answer)
	}
	return string(answer)
}

func writeFile(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestShutdownCutsOffWhatOutlastsItAndLeavesNoGoroutine(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	n := start(t, "--shutdown-timeout=50ms", "--workers=1", "--metrics-listen=127.0.0.1:0")
	const slow = `{"model": {"nodes": 100000, "communities": 20, "mean_degree": 10, "mixing": 0.7}}`
	n.expect(202, n.url+"/v1/jobs", slow)
	n.expect(202, n.url+"/v1/jobs", slow)

	var clients sync.WaitGroup
	stalled, feed := io.Pipe()
	post := func(body io.Reader) string {
		response, err := n.client.Post(n.url+"/v1/cluster", "text/csv", body)
		if err != nil {
			return err.Error()
		}
		defer response.Body.Close()
		return response.Status
	}
	clients.Go(func() { post(stalled) })
	clients.Go(func() {
		if got := post(strings.NewReader(slow)); got != "503 Service Unavailable" {
			t.Errorf("the request that was stopped got %q, want 503", got)
		}
	})
	_, _ = io.WriteString(feed, edges)
	n.untilServing("3")
	n.stop()
	_ = feed.Close()
	clients.Wait()
}

// untilServing counts the scrape itself.
func (n *node) untilServing(requests string) {
	n.t.Helper()
	n.until("the requests arrive", func() bool {
		return strings.Contains(n.expect(200, n.logged("serving metrics")+"/metrics", ""), "eigencut_http_requests_in_flight "+requests+"\n")
	})
}

func TestShutdownLetsARequestFinish(t *testing.T) {
	n := start(t)
	done := make(chan string, 1)
	go func() {
		defer close(done)
		const model = `{"model": {"nodes": 50000, "communities": 2, "mean_degree": 20, "mixing": 0.1}, "k": 2}`
		if response, err := n.client.Post(n.url+"/v1/cluster?labels=false", "", strings.NewReader(model)); err == nil {
			done <- response.Status
			_ = response.Body.Close()
		}
	}()
	n.until("the job starts", func() bool {
		return strings.Contains(n.expect(200, n.url+"/metrics", ""), "eigencut_queue_wait_seconds_count 1\n")
	})
	n.stop()
	if status := <-done; status != "200 OK" {
		t.Errorf("the request got %q", status)
	}
}

func TestTokensAndMetricsApart(t *testing.T) {
	n := start(t, "--token-file="+writeFile(t, []byte("team "+token)), "--metrics-listen=127.0.0.1:0")
	n.expect(401, n.url+"/v1/cluster?k=2", edges)
	n.expect(200, n.url+"/v1/cluster?k=2", edges, token)
	n.expect(404, n.url+"/metrics", "", token)
	side := n.logged("serving metrics")
	n.expect(404, side+"/v1/jobs", "")
	n.expect(200, side+"/readyz", "")
	if scraped := n.expect(200, side+"/metrics", ""); !strings.Contains(scraped, `eigencut_jobs_total{outcome="succeeded"} 1`) {
		t.Errorf("the metrics lack the job:\n%s", scraped)
	}
}

func TestTLSAndTheHealthCheck(t *testing.T) {
	// httptest is the nearest source of a certificate for 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	n := start(t,
		"--tls-cert="+writeFile(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})),
		"--tls-key="+writeFile(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	trusted := x509.NewCertPool()
	trusted.AddCert(lender.Certificate())
	n.client.Transport.(*http.Transport).TLSClientConfig = &tls.Config{RootCAs: trusted}
	n.expect(200, "https://"+n.flags.Listen+"/v1/cluster?k=2", edges)

	for _, n := range []*node{n, start(t)} {
		if err := checkHealth(n.flags); err != nil {
			t.Errorf("%s is up, and the check says: %v", n.url, err)
		}
	}
	unready := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
	defer unready.Close()
	if checkHealth(&flags{Listen: unready.Listener.Addr().String()}) == nil {
		t.Error("a server that is not ready passes the check")
	}
}

func TestDataDirKeepsResultsAcrossARestart(t *testing.T) {
	dir := "--data-dir=" + t.TempDir()
	const labels = "/v1/jobs/@kept/labels"
	first := start(t, dir)
	first.expect(200, first.url+"/v1/jobs?k=2&name=kept&wait=60s", edges)
	want := first.expect(200, first.url+labels, "")
	first.stop()
	second := start(t, dir)
	if got := second.expect(200, second.url+labels, ""); got != want {
		t.Errorf("after the restart:\n%s\nbefore:\n%s", got, want)
	}
}

func TestOtherMachinesNeedTokensOrConsent(t *testing.T) {
	beyondLoopback := &endpoint{}
	if err := beyondLoopback.secure(&flags{Listen: ":8080"}); err == nil || !strings.Contains(err.Error(), "--no-auth") {
		t.Errorf("a public address without tokens gives %v", err)
	}
	for _, f := range []*flags{{NoAuth: true}, {TokenFile: writeFile(t, []byte("team "+token))}} {
		if err := beyondLoopback.secure(f); err != nil {
			t.Errorf("%+v gives %v", f, err)
		}
	}
}

func TestStartFailsWithTheFlagToBlame(t *testing.T) {
	empty := writeFile(t, nil)
	for _, args := range [][]string{
		{"--listen=" + start(t).flags.Listen}, {"--metrics-listen=nonsense"},
		{"--token-file=" + empty}, {"--token-file=" + empty + "-absent"}, {"--tls-cert=" + empty, "--tls-key=" + empty},
	} {
		n := launch(t, args...)
		n.signal()
		if flag, _, _ := strings.Cut(args[0], "="); n.wait() == nil || !strings.Contains(n.wait().Error(), flag) {
			t.Errorf("%s gives %v", args, n.wait())
		}
	}
}

func TestOperatorMustBeATenant(t *testing.T) {
	tokens := "--token-file=" + writeFile(t, []byte("ops "+token+"\nuser "+token+"2\n"))
	if err := launch(t, tokens, "--operator=nobody").wait(); err == nil || !strings.Contains(err.Error(), "--operator") {
		t.Errorf("got %v", err)
	}
	n := start(t, tokens, "--operator=ops")
	n.expect(200, n.url+"/metrics", "", token)
	n.expect(403, n.url+"/metrics", "", token+"2")
	n.stop()
}
