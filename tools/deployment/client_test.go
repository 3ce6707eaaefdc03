package deployment

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}, Timeout: 5 * patience}

// A refusal is an answer with an error's status.
type refusal struct {
	Status       int
	Code, Detail string
}

func (r *refusal) Error() string { return fmt.Sprintf("%d %s: %s", r.Status, r.Code, r.Detail) }

func expectRefusal(t testing.TB, err error, status int, detail string) {
	t.Helper()
	if r, ok := errors.AsType[*refusal](err); !ok || r.Status != status || !strings.Contains(r.Detail, detail) {
		t.Errorf("got %v, want status %d and %q", err, status, detail)
	}
}

func fetch(method, url string, body io.Reader) (string, error) {
	request, err := http.NewRequest(method, url, body)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusBadRequest {
		r := &refusal{Status: response.StatusCode, Detail: string(answer)}
		_ = json.Unmarshal(answer, r) // not every server answers with a problem document
		return "", r
	}
	return string(answer), err
}

// call takes a route such as "GET /v1/jobs".
func (n *node) call(route string, body io.Reader) (string, error) {
	url := n.url.Load()
	if url == nil {
		return "", errors.New("the node is down")
	}
	method, path, _ := strings.Cut(route, " ")
	return fetch(method, *url+path, body)
}

// A record is a job or a graph.
type record struct {
	ID, Status string
	Error      refusal
	Graph      struct{ Edges int }
	Result     struct {
		Recovery struct{ ARI float64 }
		Changes  struct{ Compared, Moved int }
	}
}

func (n *node) record(route, body string) (r record, err error) {
	answer, err := n.call(route, strings.NewReader(body))
	if err != nil {
		return r, err
	}
	return r, json.Unmarshal([]byte(answer), &r)
}

func (n *node) submit(request string) string {
	n.t.Helper()
	j, err := n.record("POST /v1/jobs", request)
	must(n.t, err)
	return j.ID
}

// awaitStatus returns the job once it has one of the statuses.
func (n *node) awaitStatus(id string, statuses ...string) (j record) {
	n.t.Helper()
	eventually(n.t, func() (err error) {
		j, err = n.record("GET /v1/jobs/"+id, "")
		if r, ok := errors.AsType[*refusal](err); ok && r.Status == http.StatusNotFound {
			n.t.Fatalf("job %s is lost", id)
		}
		if err == nil && !slices.Contains(statuses, j.Status) {
			return fmt.Errorf("job %s is %s, not %v", id, j.Status, statuses)
		}
		return err
	})
	return j
}

func (n *node) awaitEnd(id string) record {
	n.t.Helper()
	return n.awaitStatus(id, "succeeded", "failed", "canceled")
}

func (n *node) expectSuccess(id string) record {
	n.t.Helper()
	j := n.awaitEnd(id)
	if j.Status != "succeeded" {
		n.t.Fatalf("job %s is %s: %v", id, j.Status, &j.Error)
	}
	return j
}

// figure reads the number after a name at the start of a line, as in /metrics and /proc.
func figure(t testing.TB, text, name string) float64 {
	t.Helper()
	match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + `\s+(\S+)`).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("there is no %s", name)
	}
	value, err := strconv.ParseFloat(match[1], 64)
	must(t, err)
	return value
}

func (n *node) metric(name string) float64 {
	n.t.Helper()
	text, err := n.call("GET /metrics", nil)
	must(n.t, err)
	return figure(n.t, text, name)
}

func (p *process) peakBytes() int {
	return int(figure(p.t, read(p.t, fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid)), "VmHWM:")) << 10
}

// model is a request for a job with ten edges a node, and communities that are easy to find.
func model(nodes int) string {
	return fmt.Sprintf(`{"model": {"nodes": %d, "communities": 4, "mean_degree": 20, "mixing": 0.1}, "k": 4}`, nodes)
}
