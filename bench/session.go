package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/eigencut/eigencut/internal/planted"
)

// connections is how many clients a test of throughput has.
const connections = 16

// A session times features on one server and one workload. After a request fails, it makes no
// more until err is cleared, so that a feature reads as a plain list of requests.
type session struct {
	*server
	*workload
	repeats    int
	err        error
	graph, job string // the workload's, once stored
}

// A figure is one measurement, and what else is worth knowing of it.
type figure struct {
	took   time.Duration
	detail string
}

func (s *session) send(method, path string, body []byte, into *answer) (took time.Duration, length int64) {
	if s.err != nil {
		return 0, 0
	}
	began := time.Now()
	length, s.err = s.call(method, path, bytes.NewReader(body), into)
	return time.Since(began), length
}

func (s *session) median(trial func() figure) figure {
	figures := make([]figure, s.repeats)
	for i := range figures {
		figures[i] = trial()
	}
	slices.SortFunc(figures, func(a, b figure) int { return cmp.Compare(a.took, b.took) })
	return figures[len(figures)/2]
}

func (s *session) modelRequest(model planted.Model) []byte {
	body, err := json.Marshal(map[string]planted.Model{"model": model})
	s.err = cmp.Or(s.err, err)
	return body
}

func (s *session) store(body []byte) (stored answer, took time.Duration) {
	took, _ = s.send(http.MethodPost, "/v1/graphs", body, &stored)
	return stored, took
}

func (s *session) remove(path string) { s.send(http.MethodDelete, path, nil, nil) }

func (s *session) finish(graph, options string) (job answer, took time.Duration) {
	took, _ = s.send(http.MethodPost, "/v1/jobs?wait=60s&"+options, fmt.Appendf(nil, `{"graph":%q}`, graph), &job)
	for s.err == nil && (job.Status == "queued" || job.Status == "running") {
		more, _ := s.send(http.MethodGet, "/v1/jobs/"+job.ID+"?wait=60s", nil, &job)
		took += more
	}
	if s.err == nil && job.Status != "succeeded" {
		s.err = fmt.Errorf("a job with %s is %s: %s", options, job.Status, job.Error.Detail)
	}
	return job, took
}

func (s *session) storedGraph() string {
	if s.graph == "" {
		stored, _ := s.store(s.modelRequest(s.model))
		s.graph = stored.ID
	}
	return s.graph
}

func (s *session) finishedJob() string {
	if s.job == "" {
		job, _ := s.finish(s.storedGraph(), givenK)
		s.job = job.ID
	}
	return s.job
}

// timeJob times the clustering of a stored graph, without the download of its labels.
func (s *session) timeJob(graph, options string) figure {
	return s.median(func() figure {
		job, took := s.finish(graph, options)
		s.remove("/v1/jobs/" + job.ID)
		detail := fmt.Sprintf("k %d", job.Result.K)
		if job.Result.Recovery != nil {
			detail += fmt.Sprintf(", NMI %.3f", job.Result.Recovery.NMI)
		}
		return figure{took, detail}
	})
}

// timeJobOn stores a graph for timeJob.
func (s *session) timeJobOn(body []byte, options string) figure {
	stored, _ := s.store(body)
	defer s.remove("/v1/graphs/" + stored.ID)
	return s.timeJob(stored.ID, options)
}

// timeStore times the storing of a graph, and checks a file's by its edges.
// timeStore checks that the server finds this many edges in a file. A model has 0.
func (s *session) timeStore(query string, body []byte, edges int) figure {
	return s.median(func() figure {
		var stored answer
		took, _ := s.send(http.MethodPost, "/v1/graphs?"+query, body, &stored)
		s.remove("/v1/graphs/" + stored.ID)
		if edges == 0 {
			return figure{took: took}
		}
		if s.err == nil && stored.Edges.String() != fmt.Sprint(edges) {
			s.err = fmt.Errorf("the server read %s edges of %d", stored.Edges, edges)
		}
		return figure{took, rate(int64(len(body)), took)}
	})
}

func (s *session) timePost(path string, body []byte) figure {
	return s.median(func() figure {
		took, _ := s.send(http.MethodPost, path, body, nil)
		return figure{took: took}
	})
}

func (s *session) timeDownload(path string) figure {
	return s.median(func() figure {
		took, length := s.send(http.MethodGet, path, nil, nil)
		return figure{took, rate(length, took)}
	})
}

// timeMany has clients make small requests one after another for a second, and gives the median latency.
func (s *session) timeMany(clients int, method string, path func(i int) string, body []byte) figure {
	if s.err != nil {
		return figure{}
	}
	var group sync.WaitGroup
	var sent atomic.Int64
	latencies, errs, began := make([][]time.Duration, clients), make([]error, clients), time.Now()
	for c := range clients {
		group.Go(func() {
			for now := began; errs[c] == nil && now.Sub(began) < time.Second; now = time.Now() {
				_, errs[c] = s.call(method, path(int(sent.Add(1))), bytes.NewReader(body), nil)
				latencies[c] = append(latencies[c], time.Since(now))
			}
		})
	}
	group.Wait()
	elapsed, all := time.Since(began), slices.Concat(latencies...)
	slices.Sort(all)
	s.err = errors.Join(errs...)
	return figure{all[len(all)/2], fmt.Sprintf("p99 %s, %.0f a second", brief(all[len(all)*99/100]), float64(len(all))/elapsed.Seconds())}
}

func rate(bytes int64, took time.Duration) string {
	return fmt.Sprintf("%.0f MB/s", float64(bytes)/1e6/took.Seconds())
}

// brief keeps three digits.
func brief(d time.Duration) string {
	switch {
	case d >= 999500*time.Microsecond:
		return fmt.Sprintf("%.3g s", d.Seconds())
	case d >= 999500*time.Nanosecond:
		return fmt.Sprintf("%.3g ms", 1e3*d.Seconds())
	}
	return fmt.Sprintf("%.3g µs", 1e6*d.Seconds())
}
