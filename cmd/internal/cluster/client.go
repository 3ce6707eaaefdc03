package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

// A problem is the service's refusal, as far as openapi.yaml's Problem concerns a shell.
type problem struct {
	Code   string              `json:"code"`
	Detail string              `json:"detail"`
	Line   int64               `json:"line,omitempty"`
	Row    int64               `json:"row,omitempty"`
	Fixes  []map[string]string `json:"fixes,omitempty"`
	Status int                 `json:"status,omitempty"`
}

func (p *problem) Error() string { return p.Detail }

// A job is what the command needs of openapi.yaml's Job.
type job struct {
	ID       string
	Status   string
	Progress struct {
		Stage    string
		Fraction float64
	}
	Graph struct {
		Nodes, Edges int64
		Notes        []string
	}
	Result struct {
		K, Unassigned int64
		Modularity    float64
		Notes         []string
	}
	Error *problem

	whole []byte
}

func (j *job) ended() bool { return j.Status != "queued" && j.Status != "running" }

// A client calls the service, which may be in this process.
type client struct {
	transport http.RoundTripper
	base      string
	token     string
}

// call returns an answer that is a success. The error of a refusal is a *problem. The upload may be nil.
func (c *client) call(ctx context.Context, method, path string, query url.Values, body *upload) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.base+path+"?"+query.Encode(), nil)
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Body, request.ContentLength = io.NopCloser(body), body.size
		request.Header.Set("Content-Type", body.contentType)
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("no answer from %s: %w", request.URL.Host, err)
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	defer response.Body.Close()
	var refusal problem
	if json.NewDecoder(response.Body).Decode(&refusal) != nil || refusal.Code == "" {
		return nil, fmt.Errorf("%s answered %s: check --server", request.URL.Host, response.Status)
	}
	return nil, &refusal
}

func (c *client) job(ctx context.Context, method, path string, query url.Values, body *upload) (*job, error) {
	response, err := c.call(ctx, method, path, query, body)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var j job
	if j.whole, err = io.ReadAll(response.Body); err != nil {
		return nil, err
	}
	if json.Unmarshal(j.whole, &j) != nil || j.ID == "" {
		return nil, fmt.Errorf("the answer to %s is not a job: check --server", path)
	}
	return &j, nil
}
