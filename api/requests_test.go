package api

import (
	"strings"
	"testing"
)

func TestLookUpTakesOptionsInItsBody(t *testing.T) {
	s := newSite(t)
	labels := "POST " + s.run("k=2", cliques) + "/labels"
	rows := s.send(labels, `{"format": "\u0063sv", "nodes": ["ann", "zoe"], "community": 1, "min_confidence": null}`).is(200).table()
	same(t, "rows", len(rows), 2)
	same(t, "node", rows[1][0], "zoe")
	s.send(labels+"?community=0", `{"nodes": [], "community": 1}`).refuses(400, "conflicting_options")
	s.send(labels, `{"nodes": [], "comunity": 1}`).refuses(400, "unknown_option", `"community"`)
}

func TestBadJSONRequestsNameTheCauseAndLine(t *testing.T) {
	s := newSite(t)
	job := "POST " + s.run("k=2", cliques)
	for _, c := range []struct {
		body, cause string
		line        int64
	}{
		{``, "end", 1},
		{`["ann"]`, "not an object", 1},
		{`{"nodes": null}`, "no nodes", 0},
		{`{"nodes": [],|"nodes": []}`, "twice", 2},
		{`{"node": "ann"}`, "no nodes", 0},
		{`{|"nodes":|7}`, "nodes cannot be a JSON number", 3},
		{`{"nodes": [|{"node": "x"}|{"node": "y"}]}`, "invalid character", 3},
		{`{"nodes": [|{"node": "x", "neighbors": 7},|{"node": "y"}]}`, "neighbors cannot be", 2},
		{`{"nodes": []`, "end", 1},
		{`{"nodes": []}|{}`, "after", 2},
	} {
		p := s.send(job+"/assign", strings.ReplaceAll(c.body, "|", "\n")).refuses(400, "invalid_input", c.cause)
		same(t, "the line of "+c.body, p.Line, c.line)
	}
	s.send(job+"/assign", `{"nodes": [{"node": "x", "neighbors": ["ann"], "weights": []}]}`).is(400)
}
