package api

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/eigencut/eigencut/internal/admission"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func TestCurlsWaysOfSending(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("curl is not installed")
	}
	s, dir := newSite(t), t.TempDir()
	const edges = `[["ann","bob"],["ann","cat"],["ann","dan"],["bob","cat"],["bob","dan"],["cat","dan"],["xia","yan"],["xia","zoe"],["yan","zoe"]]`
	for name, content := range map[string]string{
		"edges.csv": cliques, "edges.csv.gz": gzipped(cliques), "request.json": "{\n\"k\": 2,\n\"edges\": " + edges + "\n}\n",
		// Past a megabyte, curl asks before it sends.
		"large.csv": cliques + strings.Repeat("ann,bob\n", 200_000),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	curl := func(t *testing.T, args ...string) *answer {
		command := exec.CommandContext(t.Context(), "curl", append(args, "--silent", "--show-error", "--noproxy", "*", s.server.URL+"/v1/cluster?k=2")...)
		command.Dir, command.Stdin = dir, strings.NewReader(cliques)
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return &answer{t: t, line: "curl", body: string(output)}
	}
	for _, args := range []string{
		"--data-binary @edges.csv", "--data-binary @edges.csv.gz", "--data-binary @large.csv", "--data-binary @-", "--data-binary " + edges,
		"-d @request.json", "--json @request.json", "-T edges.csv", "-T large.csv", "-T -", "--http1.0 --data-binary @edges.csv",
		"-F file=@edges.csv", "-F file=<edges.csv", "-F graph=@edges.csv.gz", "-F header=TRUE -F file=@large.csv -F seed=3",
		"--compressed --data-binary @edges.csv",
	} {
		t.Run(args[:min(len(args), 45)], func(t *testing.T) {
			same(t, "labels", decode[labelList](curl(t, strings.Fields(args)...)).groups(), cliqueGroups)
		})
	}
	for args, wayOut := range map[string]string{
		"-d @edges.csv": "--data-binary", "-F file=edges.csv": "file=@edges.csv", "--data-binary edges.csv": "@",
		"-X POST": "empty", "-F seed=1": "no file", "-F file=@edges.csv -F header=true": "before the file",
		"-F file=@edges.csv -F other=@edges.csv": "more than one file", "-F k=3 -F file=@large.csv": "both",
	} {
		t.Run(args, func(t *testing.T) {
			if p := decode[problem](curl(t, strings.Fields(args)...)); p.Status != http.StatusBadRequest || !strings.Contains(p.Detail, wayOut) {
				t.Errorf("got %+v, want a 400 that names %q", p, wayOut)
			}
		})
	}
}

// form writes a multipart body whose boundary is new each time. The field named file is a file.
func form(fields ...string) (body, contentType string) {
	var text strings.Builder
	w := multipart.NewWriter(&text)
	for _, field := range fields {
		if name, value, _ := strings.Cut(field, "="); name == "file" {
			part, _ := w.CreateFormFile(name, "edges.csv")
			_, _ = part.Write([]byte(value))
		} else {
			_ = w.WriteField(name, value)
		}
	}
	_ = w.Close()
	return text.String(), "Content-Type: " + w.FormDataContentType()
}

func TestOptionsAreTheSameWhereverTheyAreGiven(t *testing.T) {
	s := newSite(t)
	const edges = `"edges": [[1, 2], [2, 3], [4, 5]]`
	body, contentType := form("k=2", "file=1,2\n2,3\n4,5\n", "seed=18446744073709551615", "refine=False")
	for _, a := range []*answer{
		s.send("POST /v1/cluster?k=2&seed=18446744073709551615&refine=FALSE", "{"+edges+"}"),
		s.send("PUT /v1/cluster?k=2", `{"k": 2.0, `+edges+`, "seed": 18446744073709551615, "refine": false, "tau": null}`),
		s.send("POST /v1/cluster", body, contentType),
	} {
		options := a.labels().Job.Options
		same(t, "options", fmt.Sprintf("%s %s %s (%s)", options["k"], options["seed"], options["refine"], options["tau"]), "2 18446744073709551615 false ()")
	}
}

func TestBodyMayCompleteTheQuery(t *testing.T) {
	s := newSite(t)
	for query, field := range map[string]string{
		"method=split": "k=2", "delta=0.1&k=2": "method=split", "delimiter=comma": "delimiter=,", "charset=UTF-8": "charset=utf-8", "header=1": "header=True",
	} {
		body, contentType := form(field, "file="+cliques)
		s.send("POST /v1/cluster?"+query, body, contentType).is(200)
	}
	s.send("POST /v1/cluster?labels=false", cliques, "Accept: text/csv, application/json;q=0.5").is(200)
	s.send("POST /v1/cluster?labels=false", `{"edges": [[1, 2]], "format": "csv"}`).refuses(400, "invalid_option", "labels=false")
}

func TestBadRequestsAreExplainedAndLeaveNothing(t *testing.T) {
	s := newSite(t)
	for _, c := range []struct {
		query, body string
		status      int
		code, words string
	}{
		{"metod=split", cliques, 400, "unknown_option", `"method"`},
		{"n_clusters=2", cliques, 400, "unknown_option", `"k"`},
		{"", `{"edges": [[1, 2]], "sed": 1}`, 400, "unknown_option", `"seed"`},
		{"k=2&k=3", cliques, 400, "conflicting_options", `"2" "3"`},
		{"k=1", `{"edges": [[1, 2]], "k": 2}`, 400, "conflicting_options", `"1" "2"`},
		{"delimiter=tab&delimiter=,", cliques, 400, "conflicting_options", `"tab" ","`},
		{"node=ann", cliques, 400, "unknown_option", "/labels"},
		{"k=0", cliques, 400, "invalid_option", "k"},
		{"k=2.5", cliques, 400, "invalid_option", "whole"},
		{"k=", cliques, 400, "invalid_option", "left"},
		{"tau=NaN", cliques, 400, "invalid_option", "finite"},
		{"seed=-1", cliques, 400, "invalid_option", "seed"},
		{"refine=maybe", cliques, 400, "invalid_option", "true"},
		{"method=louvain", cliques, 400, "invalid_option", "method=modularity"},
		{"method=bisection&k=3", cliques, 400, "invalid_option", "bisection"},
		{"charset=klingon", cliques, 400, "invalid_option", "charset"},
		{"source_prefix=50%", cliques, 400, "invalid_query", "%25"},
		{"previous=nothing", cliques, 404, "not_found", "previous"},
		{"", `{"graph": "nothing"}`, 404, "not_found", "graph"},
		{"", "", 400, "empty_graph", "empty"},
		{"", `{"edges": [[1, 2]], "graph": "g"}`, 400, "invalid_input", "one"},
		{"", `{"edges": [[1, 2]]} {}`, 400, "invalid_input", ""},
		{"", `{"model": {"nodes": 10, "communities": 2, "p": 2, "q": 0}}`, 400, "invalid_model", "p"},
		{"", `{"model": {"nodes": "ten"}}`, 400, "invalid_model", "nodes"},
		{"", `{"model": {"nodes": 100000000, "communities": 2, "mean_degree": 50, "mixing": 0.1}}`, 413, "too_large", "--memory-limit"},
	} {
		for _, route := range []string{"/v1/cluster?", "/v1/jobs?"} {
			t.Run(route+c.query+c.body[:min(len(c.body), 30)], func(t *testing.T) {
				s.in(t).send("POST "+route+c.query, c.body).refuses(c.status, c.code, strings.Fields(c.words)...)
			})
		}
	}
	same(t, "line", s.send("POST /v1/graphs", "a,b,1\n\nb,c,1\nc,a,-1\n").refuses(400, "invalid_weight").Line, 4)
	s.send("POST /v1/cluster?k=8", cliques).refuses(422, "unfit", "7 nodes")
	s.send("POST /v1/cluster?name=nightly", cliques).refuses(400, "unknown_option", "/v1/jobs")
	s.send("POST /v1/cluster", cliques, "Content-Encoding: br").refuses(415, "unsupported_encoding", "gzip")
	s.send("POST /v1/cluster", cliques, "Content-Type: multipart/form-data").refuses(400, "invalid_input", "boundary")
	body, contentType := form("file=" + cliques)
	s.send("POST /v1/jobs", body[:len(body)-70], contentType).is(400)
	s.untilNothingIsHeld()
}

func TestSemicolonInAQueryIsLiteral(t *testing.T) {
	got := newSite(t).send("POST /v1/cluster?delimiter=;&k=1&header=false", "a,1;b,1\nb,1;c,1\n").labels()
	same(t, "labels", got.groups(), "a,1:0 b,1:0 c,1:0")
}

func TestUploadThatIsCutOffLeavesNothing(t *testing.T) {
	s := newSite(t)
	// Each half ends with a row, so that it would pass for a whole file.
	half := strings.Repeat("1,2\n2,3\n", 100_000)
	body, contentType := form("file=" + half + half)
	for _, route := range []string{"/v1/cluster", "/v1/jobs", "/v1/graphs"} {
		for _, w := range []*wire{
			s.dial("POST "+route, contentLength(2*len(half))).say(half),
			s.dial("POST "+route, "Transfer-Encoding: chunked").say(fmt.Sprintf("%x\r\n%s\r\n", len(half), half)),
			s.dial("POST "+route, contentLength(len(body)), contentType).say(body[:len(body)/2]),
		} {
			_ = w.CloseWrite()
			w.answer().refuses(400, "incomplete_body")
		}
	}
	s.untilNothingIsHeld()
}

// Python's clients read nothing until they have sent everything.
func TestRefusalReachesAClientThatIsStillSending(t *testing.T) {
	s := newSite(t)
	const megabytes = 50
	megabyte := strings.Repeat("1,2,1\n", 1<<20/6)
	for _, c := range []struct{ query, start, code string }{{"k=0", "", "invalid_option"}, {"", "1,2,1\n1,3,-1\n", "invalid_weight"}} {
		w := s.dial("POST /v1/jobs?"+c.query, contentLength(len(c.start)+megabytes*len(megabyte))).say(c.start)
		for range megabytes {
			w.say(megabyte)
		}
		w.answer().refuses(400, c.code)
	}
	s.untilNothingIsHeld()
}

func TestRefusalComesBeforeAnExpectedUpload(t *testing.T) {
	s := newSite(t)
	s.dial("PUT /v1/jobs?kk=2", contentLength(1<<30), "Expect: 100-continue").answer().refuses(400, "unknown_option")
	s.dial("PUT /v1/jobs?previous=nothing", contentLength(1<<30), "Expect: 100-continue").answer().refuses(404, "not_found")
	s.dial("PUT /v1/jobs?previous=@monday&name=tuesday", contentLength(1<<30), "Expect: 100-continue").answer().refuses(404, "not_found")
	for _, query := range []string{"method=bisection&k=3", "method=split&matrix=adjacency", "labels=false&format=csv"} {
		s.dial("PUT /v1/cluster?"+query, contentLength(1<<30), "Expect: 100-continue").answer().refuses(400, "invalid_option")
	}
	s.dial("PUT /v1/cluster", contentLength(1<<40), "Expect: 100-continue").answer().refuses(413, "too_large")
}

func TestSlowUploadsAreDropped(t *testing.T) {
	s := newSite(t, func(set *settings) { set.api.StallTimeout = 100 * time.Millisecond })
	s.dial("POST /v1/jobs", contentLength(1000)).say("1,2\n").answer().refuses(408, "upload_stalled")

	// No single pause of this one is too long.
	w, done := s.dial("POST /v1/jobs", contentLength(1<<20)), make(chan struct{})
	go func() {
		defer close(done)
		for err := error(nil); err == nil; _, err = w.Write([]byte("1,2\n")) {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	w.answer().refuses(408, "upload_stalled")
	_ = w.Close()
	<-done
	s.untilNothingIsHeld()
}

func TestSlowUploadGivesWayToWorkThatWaitsForItsMemory(t *testing.T) {
	s := newSite(t, func(set *settings) { set.api.StallTimeout = time.Second })
	rows := []byte(strings.Repeat("1,2\n", 1024))
	w, done := s.dial("POST /v1/jobs", contentLength(1<<30)).say(strings.Repeat("1,2\n", 4<<20)), make(chan struct{})
	go func() {
		defer close(done)
		// About 200 KiB a second, which is enough while nothing waits.
		for err := error(nil); err == nil; _, err = w.Write(rows) {
			time.Sleep(20 * time.Millisecond)
		}
	}()
	s.until("the upload holds memory", func() bool { return s.service.Stats().MemoryBytes > 16<<20 })
	rival := s.service.Tenant("").NewReservation(t.Context())
	defer rival.Release()
	tooLarge, _ := errors.AsType[*admission.TooLargeError](rival.Reserve(1 << 40))
	if err := rival.Reserve(tooLarge.Limit); err != nil {
		t.Errorf("the work that waited got %v", err)
	}
	w.answer().refuses(408, "upload_stalled")
	_ = w.Close()
	<-done
}

func TestIdempotencyKey(t *testing.T) {
	s := newSite(t)
	const key = "Idempotency-Key: monday"
	for route, status := range map[string]int{"POST /v1/jobs?seed=1": 202, "POST /v1/graphs?seed=1": 201} {
		first := s.send(route, cliques, key).is(status)
		body, contentType := form("file=" + cliques)
		for _, retry := range []*answer{s.send(route, cliques, key), s.send(route, body, key, contentType)} {
			same(t, "Location", retry.is(status).header.Get("Location"), first.header.Get("Location"))
			same(t, "Idempotent-Replayed", retry.header.Get("Idempotent-Replayed"), "true")
		}
		s.send(route, cliques+"ann,zoe\n", key).refuses(422, "idempotency_key_reused")
		s.send(route+"&ttl=1h", cliques, key).refuses(422, "idempotency_key_reused")
	}
	stats := s.service.Stats()
	same(t, "jobs and graphs", fmt.Sprint(stats.Jobs, stats.Graphs), "1 1")
}

func TestHTTP2(t *testing.T) {
	s := newSite(t, func(set *settings) { set.http2 = true })
	large := cliques + strings.Repeat("ann,bob\n", 300_000)
	same(t, "labels", s.send("POST /v1/cluster?k=2", large).labels().groups(), cliqueGroups)
	s.send("POST /v1/cluster?k=0", large).refuses(400, "invalid_option")
	if events := s.get(s.submit("k=2", cliques) + "/events").body; !strings.Contains(events, `"succeeded"`) {
		t.Errorf("the events end early: %s", events)
	}
}

func TestReadingOptionsAreRefusedWhereNothingIsRead(t *testing.T) {
	s := newSite(t)
	_, request := s.store("a,b,2\nb,c,3\n")
	for _, route := range []string{"POST /v1/cluster", "POST /v1/jobs"} {
		s.send(route+"?weight=none", request).refuses(400, "invalid_option", "stored graph", "weighting=none")
		s.send(route, `{"weight": "none", `+request[1:]).refuses(400, "invalid_option", "weighting=none")
		s.send(route+"?directed=true", request).refuses(400, "invalid_option", "directed")
		s.send(route+"?repeats=count", smallModel).refuses(400, "invalid_option", "model")
	}
}

func TestUploadThatRunsOutOfMemorySaysHowFarItCame(t *testing.T) {
	s := newSite(t, func(set *settings) { set.service.MemoryLimit = 64 << 20 })
	p := s.send("POST /v1/cluster", twoGroups(1_000_000, 3_000_000)).refuses(413, "too_large", "% of the body", "--memory-limit")
	same(t, "it names a need that would rise", strings.Contains(p.Detail, "this needs"), false)
}

func TestContentEncodingWorksOnEveryRoute(t *testing.T) {
	s := newSite(t)
	const packed = "Content-Encoding: gzip"
	job := "POST " + s.run("k=2", cliques)
	body, contentType := form("k=2", "file="+cliques)
	same(t, "a form", s.send("POST /v1/cluster", gzipped(body), packed, contentType).labels().groups(), cliqueGroups)
	same(t, "a look-up", s.send(job+"/labels", gzipped(`{"nodes": ["zoe"]}`), packed).labels().groups(), "zoe:1")
	s.send(job+"/assign", gzipped(`{"nodes": [{"node": "x", "neighbors": ["ann"]}]}`), packed).is(200)
	s.send(job+"/score", gzipped("ann,a\nzoe,b\n"), packed).is(200)
	s.send("POST /v1/models/analyze", gzipped(smallModel), packed).is(200)

	s.send("POST /v1/cluster", gzipped(body)[:100], packed, contentType).is(400)
	s.send(job+"/labels", gzipped(`{"nodes": [`+strings.Repeat(" ", maxRequestBytes)+`]}`), packed).refuses(413, "too_large")
}

func TestEachFixOfAProblemWorks(t *testing.T) {
	s := newSite(t)
	const correlations = "source,target,weight\na,b,0.5\nb,c,0.7\nc,a,-0.2\n"
	fixes := s.send("POST /v1/cluster?k=1", correlations).refuses(400, "invalid_weight").Fixes
	same(t, "there are fixes", len(fixes) > 0, true)
	for _, fix := range fixes {
		query := url.Values{"k": {"1"}}
		for name, value := range fix {
			query.Set(name, value)
		}
		s.send("POST /v1/cluster?"+query.Encode(), correlations).is(200)
	}
}

func TestParquetDataSetInSeveralFiles(t *testing.T) {
	type edge struct {
		Source string  `parquet:"source"`
		Target string  `parquet:"target"`
		Weight float64 `parquet:"weight"`
	}
	file := func(edges ...edge) string {
		var data strings.Builder
		if err := parquet.Write(&data, edges); err != nil {
			t.Fatal(err)
		}
		return "file=" + data.String()
	}
	s := newSite(t)
	first := file(edge{"a", "b", 1}, edge{"b", "c", 1})
	body, contentType := form(first, "k=2", file(edge{"x", "y", 2}))
	same(t, "labels", s.send("POST /v1/cluster", body, contentType).labels().groups(), "a:0 b:0 c:0 x:1 y:1")

	const key = "Idempotency-Key: parts"
	s.send("POST /v1/jobs", body, contentType, key).is(202)
	body, contentType = form(first, "k=2", file(edge{"x", "z", 2}))
	s.send("POST /v1/jobs", body, contentType, key).refuses(422, "idempotency_key_reused")

	body, contentType = form(file(edge{"a", "b", 1}, edge{"b", "c", -1}))
	p := s.send("POST /v1/cluster", body, contentType).refuses(400, "invalid_weight")
	same(t, "row and line", fmt.Sprint(p.Row, p.Line), "2 0")
}
