package api

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"github.com/eigencut/eigencut/api/transport"
)

const (
	redToken  = "red-0123456789abcdef"
	blueToken = "blue-0123456789abcdef"
)

func withTenants(set *settings) {
	set.api.Access.Tokens, _ = transport.ParseTokens("red " + redToken + "\nblue " + blueToken)
	set.api.Access.Operators = []string{"red"}
	set.service.Tenants = 2
}

var publicRoutes = []string{"GET /", "GET /docs", "GET /healthz", "GET /openapi.yaml", "GET /readyz"}

func TestEveryRouteWithNoTokenAWrongOneAndAnotherTenants(t *testing.T) {
	nobody := newSite(t, withTenants)
	red, blue, stranger := nobody.withToken(redToken), nobody.withToken(blueToken), nobody.withToken(redToken+"0")
	graph, request := red.store(smallModel)
	job := red.run("k=2&name=series&embedding=true&previous="+path.Base(red.run("k=2", request)), request)

	for _, route := range nobody.routes() {
		lines := []string{strings.NewReplacer("/v1/jobs/{id}", job, "/v1/graphs/{id}", graph).Replace(route)}
		if strings.Contains(route, "/v1/jobs/{id}") {
			lines = append(lines, strings.Replace(route, "{id}", "@series", 1))
		}
		for _, line := range lines {
			if strings.HasSuffix(line, "/projection") {
				points, _ := red.store(`{"vectors": [[1], [2]]}`)
				line = strings.Replace(line, graph, points, 1)
			}
			if strings.HasSuffix(line, "/explain") || strings.HasSuffix(line, "/around") {
				line += "?node=0"
			}
			if slices.Contains(publicRoutes, route) {
				nobody.send(line, "").is(200)
				continue
			}
			for _, a := range []*answer{nobody.send(line, request), stranger.send(line, request), nobody.send(line, request, "Authorization: Basic "+redToken)} {
				if a.refuses(401, "unauthorized"); !strings.HasPrefix(a.header.Get("WWW-Authenticate"), "Bearer") {
					t.Errorf("%s gives no challenge", line)
				}
			}
			if strings.HasPrefix(line, "GET") {
				nobody.send(strings.Replace(line, "GET", "HEAD", 1), "").is(401)
				red.send(line, "").is(200)
			}
			if strings.Contains(route, "{id}") {
				blue.send(line, "").refuses(404, "not_found")
			}
		}
	}
	for _, upload := range []string{"POST /v1/cluster", "PUT /v1/cluster", "POST /v1/jobs", "PUT /v1/jobs"} {
		blue.send(upload, request).refuses(404, "not_found")
		blue.send(upload+"?previous="+path.Base(job), cliques).refuses(404, "not_found")
		blue.send(upload+"?previous=@series", cliques).refuses(404, "not_found")
	}
	blue.send("POST /v1/graphs", `{"base": "`+path.Base(graph)+`", "add": []}`).refuses(404, "not_found")
	same(t, "blue's lists", blue.get("/v1/jobs").body+blue.get("/v1/graphs").body, `{"jobs":[]}`+"\n"+`{"graphs":[]}`+"\n")
	blue.run("k=2&name=series", cliques)
	same(t, "red's series", red.job("/v1/jobs/@series").ID, path.Base(job))
	const key = "Idempotency-Key: shared"
	if red.send("POST /v1/graphs", cliques, key).is(201).body == blue.send("POST /v1/graphs", cliques, key).is(201).body {
		t.Error("one tenant's idempotency key gave it another's graph")
	}
	nobody.get("/console/main.js").is(200)
}

func TestOneTenantCannotFillTheStoreForAnother(t *testing.T) {
	s := newSite(t, withTenants, func(set *settings) { set.service.StoreLimit = 128 << 10 })
	red := s.withToken(redToken)
	s.until("red's share is full", func() bool { return red.send("POST /v1/graphs", cliques).status == http.StatusInsufficientStorage })
	s.withToken(blueToken).run("k=2", cliques)
}

func TestPagesOfOtherSitesAreRefused(t *testing.T) {
	s := newSite(t)
	for _, route := range s.routes() {
		s.send(route, cliques, "Host: rebound.example").refuses(403, "foreign_host")
		if slices.Contains(publicRoutes, route) {
			s.send(route, "", "Sec-Fetch-Site: cross-site").is(200)
			continue
		}
		for _, header := range []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site", "Origin: http://other.example", "Origin: null"} {
			s.send(route, cliques, header).refuses(403, "cross_origin")
		}
	}
	for _, host := range []string{"localhost.example", "127.0.0.1.example", "notlocalhost:80"} {
		s.get("/v1/jobs", "Host: "+host).refuses(403, "foreign_host")
	}
	for _, header := range []string{"Host: LocalHost:1", "Host: [::1]:8080", "Host: app.localhost", "Origin: " + s.server.URL, "Sec-Fetch-Site: same-origin", "Sec-Fetch-Site: none"} {
		s.get("/v1/jobs", header).is(200)
	}
	s.untilNothingIsHeld()

	newSite(t, func(set *settings) { set.api.Access.Hosts = []string{"graphs.example"} }).get("/v1/jobs", "Host: Graphs.example:443").is(200)
	newSite(t, withTenants).withToken(redToken).get("/v1/jobs", "Host: graphs.example", "Sec-Fetch-Site: cross-site").is(200)
}

func TestLogsAndMetricsHoldNoTokenOrNodeID(t *testing.T) {
	s := newSite(t, withTenants).withToken(redToken)
	job := s.run("k=1", `[["private1", "private2"]]`)
	s.get(job+"/labels?node=private1&node=private3", "X-Request-Id: trace-17").is(200)
	s.send("POST /v1/cluster", "a,b,1\nb,c,2\nprivate1,private2,private3\n").is(400)
	s.send("POST "+job+"/assign", `{"nodes": [{"node": "private4", "private5": 1}]}`).is(400)
	s.get("/private6").is(404)
	s.get("/v1/jobs/private7").is(404)
	s.send("private8 /v1/jobs", "").is(405)
	s.withToken("private9-0123456789").get("/v1/jobs?token="+redToken, "X-Request-Id: two words").is(401)
	s.until("all are logged", func() bool { return s.logs.FilterMessage("request").Len() == 8 })

	var logged string
	for _, entry := range s.logs.All() {
		logged += fmt.Sprintln(entry.Message, entry.ContextMap())
	}
	scraped := s.get("/metrics").is(200).body
	for _, secret := range []string{"private", redToken, "two words"} {
		if strings.Contains(logged+scraped, secret) {
			t.Errorf("%q is in the logs or metrics:\n%s", secret, logged)
		}
	}
	for _, want := range []string{
		"request_id:trace-17 route:/v1/jobs/{id}/labels", "tenant:red",
		`eigencut_http_requests_total{method="GET",route="/v1/jobs/{id}",status="404"} 1`,
		`eigencut_jobs_total{outcome="succeeded"} 1`, "eigencut_edges_processed_total 1\n", "eigencut_stored_jobs 1\n",
		`eigencut_stage_duration_seconds_count{stage="read"} 1`, `version="test"} 1`, "go_goroutines",
	} {
		if !strings.Contains(logged+scraped, want) {
			t.Errorf("neither logs nor metrics have %s", want)
		}
	}
	if faults, err := promlint.New(strings.NewReader(scraped)).Lint(); err != nil || len(faults) > 0 {
		t.Errorf("the metrics break Prometheus's conventions: %v %v", faults, err)
	}
}

func TestUnknownRoutesAreProblems(t *testing.T) {
	s := newSite(t)
	for _, target := range []string{"/v1/job", "/console/nothing.js", "/docs/nothing.js", "/v1/jobs/x/y"} {
		s.get(target).refuses(404, "no_route", "/docs")
	}
	a := s.get("/v1/cluster")
	a.refuses(405, "method_not_allowed")
	same(t, "Allow", a.header.Get("Allow"), "POST, PUT")
}

func TestHostIsCheckedBeyondLoopback(t *testing.T) {
	s := newSite(t, func(set *settings) { set.api.Access = transport.Access{Hosts: []string{"graphs.example"}} })
	for _, host := range []string{"rebound.example", "rebound.example.:8080", "svc.example", "10.0.0.7.example"} {
		s.get("/v1/jobs", "Host: "+host).refuses(403, "foreign_host", "--allow-host")
	}
	for _, host := range []string{"localhost:8080", "10.0.0.7:8080", "[fd00::1]", "eigencut:8080", "api.prod.svc", "api.prod.svc.cluster.local", "host.docker.internal", "graphs.example"} {
		s.get("/v1/jobs", "Host: "+host).is(200)
	}
	open := newSite(t, func(set *settings) { set.api.Access.Hosts = []string{transport.AnyHost} })
	open.get("/v1/jobs", "Host: any.example").is(200)
}

func TestMetricsAreForOperators(t *testing.T) {
	s := newSite(t, withTenants)
	s.withToken(blueToken).get("/metrics").refuses(403, "operators_only", "--operator")
	s.withToken(redToken).get("/metrics").is(200)
}
