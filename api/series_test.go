package api

import (
	"fmt"
	"path"
	"strings"
	"testing"
)

func TestPagesOfANameStayOnOneRun(t *testing.T) {
	s := newSite(t)
	first := s.run("k=2&name=series", cliques)
	const labels = "/v1/jobs/@series/labels?limit=4&cursor="
	cursor := s.get(labels).labels().NextCursor
	other := s.run("k=1&name=series", "1,2\n2,3\n3,4\n4,5\n5,6\n")

	page := s.get(labels + cursor).labels()
	same(t, "the second page", page.Job.ID+" "+page.groups(), path.Base(first)+" xia:1 yan:1 zoe:1")
	s.get(other+"/labels?cursor="+cursor).refuses(400, "invalid_option", "cursor")
	s.send("DELETE "+first, "").is(204)
	s.get(labels+cursor).refuses(404, "not_found", "start again")
}

func TestRepeatedDeletionOfANameDeletesNothingMore(t *testing.T) {
	s := newSite(t)
	var runs []string
	for range 4 {
		runs = append(runs, s.run("k=2&name=series", cliques))
	}
	const deletion = "DELETE /v1/jobs/@series"
	s.send(deletion, "").is(204)
	s.send(deletion, "").refuses(404, "not_found", path.Base(runs[2]))
	same(t, "the name's run", s.job("/v1/jobs/@series").ID, path.Base(runs[2]))

	s.send("DELETE "+runs[2], "").is(204)
	s.send(deletion, "").refuses(404, "not_found")
	same(t, "jobs left", s.service.Stats().Jobs, 2)

	s.run("k=2&name=series", cliques)
	s.send(deletion, "").is(204)
	same(t, "jobs left after a new run", s.service.Stats().Jobs, 2)
}

func TestLatestRunOfANameShowsNoExpiry(t *testing.T) {
	s := newSite(t)
	older := s.run("k=2&name=series", cliques)
	latest := decode[jobView](s.send("POST /v1/jobs?k=2&name=series&wait=60s", cliques).is(200))
	listed := decode[jobPage](s.get("/v1/jobs")).Jobs[0]
	for _, view := range []*jobView{&latest, listed, new(s.job("/v1/jobs/@series")), s.get("/v1/jobs/@series/labels").labels().Job} {
		same(t, "the latest run's expiry", fmt.Sprint(view.ID, view.ExpiresAt.IsZero()), fmt.Sprint(latest.ID, true))
	}
	same(t, "the older run expires", s.job(older).ExpiresAt.IsZero(), false)
}

func TestEventSourceIsToldToStopAfterTheLastEvent(t *testing.T) {
	s := newSite(t)
	s.run("k=2&name=series", cliques)
	const events = "/v1/jobs/@series/events"
	_, id, found := strings.Cut(strings.TrimSpace(s.get(events).is(200).body), "\nid: ")
	same(t, "the last event has an id", found, true)
	s.get(events, "Last-Event-ID: "+id).is(204)
	s.run("k=2&name=series", cliques)
	s.get(events, "Last-Event-ID: "+id).is(200)
}
