package api

import (
	"compress/gzip"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/eigencut/eigencut/api/transport"
	"github.com/eigencut/eigencut/internal/table"
	"github.com/eigencut/eigencut/internal/theory"
)

func (a *answer) table() [][]string {
	a.t.Helper()
	rows, err := csv.NewReader(strings.NewReader(a.is(http.StatusOK).body)).ReadAll()
	if err != nil {
		a.t.Fatalf("%s: %v", a.line, err)
	}
	return rows
}

func TestFormatBeatsAccept(t *testing.T) {
	s := newSite(t)
	labels := s.run("k=2", cliques) + "/labels"
	const asCSV, asNDJSON, asJSON = "node,community,confidence\nann,0,", `{"node":"ann","community":0,"confidence":`, `{"job":`
	for _, c := range []struct{ query, accept, start string }{
		{"", "*/*", asJSON},
		{"", "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8", asJSON},
		{"", "application/json, text/plain, */*", asJSON},
		{"", "text/csv", asCSV},
		{"", "application/json;q=0.5, text/*", asCSV},
		{"", "application/jsonl", asNDJSON},
		{"?format=CSV", "application/json", asCSV},
		{"?format=ndjson", "image/png", asNDJSON},
	} {
		if body := s.get(labels+c.query, "Accept: "+c.accept).is(200).body; !strings.HasPrefix(body, c.start) {
			t.Errorf("%q with Accept %s starts with %.50q, want %q", c.query, c.accept, body, c.start)
		}
	}
	s.get(labels, "Accept: image/png").refuses(406, "not_acceptable")
}

func TestFormulasStayText(t *testing.T) {
	s := newSite(t)
	location := s.run("k=1", `{"edges": [["=1+1", "b"], ["=1+1", "c"]]}`)
	same(t, "escaped", s.get(location + "/labels?format=csv").table()[1][0], "'=1+1")
	same(t, "exact", s.get(location + "/labels?format=csv&escape=false").table()[1][0], "=1+1")
	same(t, "JSON", s.get(location + "/labels").labels().Labels[0].Node, "=1+1")
	same(t, "central", s.get(location + "/communities?format=csv").table()[1][7], "'=1+1")
}

func TestLookUps(t *testing.T) {
	s := newSite(t)
	labels := s.run("k=2", cliques+"zoe,50%\n") + "/labels"
	for query, want := range map[string]string{
		"node=zoe&node=ann":                     "zoe:1 ann:0 []",
		"node=50%25&node=a;b":                   "50%:1 [a;b]",
		"community=0":                           "ann:0 bob:0 cat:0 dan:0 []",
		"community=7":                           " []",
		"community=-1":                          " []",
		"community=1&node=ann&node=yan&node=no": "yan:1 [no]",
		"min_confidence=0&limit=2&cursor=3":     "dan:0 xia:1 []",
	} {
		got := s.get(labels + "?" + query).labels()
		same(t, query, fmt.Sprint(got.groups(), " ", got.Missing), want)
		same(t, "the filtered job's result", got.Job.Result, nil)
	}
	s.get(labels+"?node=50%").refuses(400, "invalid_query")
	same(t, "rows for more parameters than net/url takes", len(s.get(labels+"?"+strings.Repeat("node=ann&", 10_001)).labels().Labels), 10_001)

	got := s.send("POST "+labels, `{"nodes": ["yan", 12345678901234567890, "\u0061nn"]}`).labels()
	same(t, "POST", fmt.Sprint(got.groups(), " ", got.Missing), "yan:1 ann:0 [12345678901234567890]")
	same(t, "rows for no nodes", len(s.send("POST "+labels, `{"nodes": []}`).labels().Labels), 0)
	for _, body := range []string{``, `{}`, `["ann"]`, `{"nodes": [null]}`, `{"nodes": "ann"}`, `{"node": ["ann"]}`, `{"nodes": []} x`} {
		s.send("POST "+labels, body).refuses(400, "invalid_input")
	}
}

func TestMinConfidenceAgreesWithTheRows(t *testing.T) {
	s := newSite(t)
	labels := s.run("k=2", `{"model": {"nodes": 1000, "communities": 2, "mean_degree": 8, "mixing": 0.2}}`) + "/labels"
	all := s.get(labels).labels()
	// A threshold copied from a row must keep that row, though the row's figure is rounded.
	for _, row := range all.Labels[:20] {
		want := labelList{Labels: slices.DeleteFunc(slices.Clone(all.Labels), func(p labelRow) bool { return p.Confidence < row.Confidence })}
		if got := s.get(fmt.Sprint(labels, "?min_confidence=", row.Confidence)).labels(); got.groups() != want.groups() {
			t.Errorf("min_confidence=%v gives %d rows, want %d", row.Confidence, len(got.Labels), len(want.Labels))
		}
	}
}

func TestRowsPageAndSample(t *testing.T) {
	s := newSite(t)
	labels := s.run("k=2", smallModel) + "/labels"
	all := s.get(labels).labels().nodes()
	var paged []string
	for query := "?format=csv&limit=25"; query != ""; {
		a := s.get(labels + query)
		paged = append(paged, viewAll(a.table()[1:], func(row *[]string) string { return (*row)[0] })...)
		query, _, _ = strings.Cut(strings.TrimPrefix(a.header.Get("Link"), "<"), ">")
	}
	same(t, "pages", fmt.Sprint(paged), fmt.Sprint(all))
	s.get(labels+"?cursor=61").refuses(400, "invalid_option")

	sample := s.get(labels + "?sample=10").labels().nodes()
	same(t, "a second sample", fmt.Sprint(s.get(labels+"?sample=10").labels().nodes()), fmt.Sprint(sample))
	same(t, "distinct nodes", len(slices.Compact(slices.Sorted(slices.Values(sample)))), 10)
	same(t, "a sample larger than the graph", len(s.get(labels+"?sample=100").labels().Labels), len(all))
}

func TestETags(t *testing.T) {
	s := newSite(t)
	s.run("k=2&name=series", cliques)
	const labels = "/v1/jobs/@series/labels"
	held := "If-None-Match: " + s.get(labels).header.Get("Etag")
	s.get(labels, held).is(304)
	s.get(labels, held, "Accept: text/csv").is(200)
	s.get(labels+"?community=1", held).is(200)
	s.run("k=2&name=series", cliques)
	s.get(labels, held).is(200)
}

func TestCompressionKeepsTheRows(t *testing.T) {
	s := newSite(t)
	unpackers := map[string]func(io.Reader) (io.Reader, error){
		"":     func(r io.Reader) (io.Reader, error) { return r, nil },
		"gzip": func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
		"zstd": func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) },
	}
	// One answer fits the download's buffer, and the other does not.
	for _, model := range []string{smallModel, `{"model": {"nodes": 3000, "communities": 2, "p": 0.02, "q": 0}}`} {
		location, _ := s.store(model)
		edges := location + "/edges?format=csv"
		want := s.get(edges).is(200).body
		for accepted, coding := range map[string]string{"gzip, deflate": "gzip", "gzip, br, zstd": "zstd", "zstd;q=0, gzip": "gzip", "br": "", "gzip;q=0": ""} {
			a := s.get(edges, "Accept-Encoding: "+accepted).is(200)
			same(t, "Content-Encoding for "+accepted, a.header.Get("Content-Encoding"), coding)
			unpacker, err := unpackers[coding](strings.NewReader(a.body))
			if err != nil {
				t.Fatal(err)
			}
			if got, err := io.ReadAll(unpacker); err != nil || string(got) != want {
				t.Errorf("%s gives %d bytes of %d: %v", accepted, len(got), len(want), err)
			}
		}
	}
}

func TestDownloadThatFailsMidwayBreaksTheConnection(t *testing.T) {
	s := newSite(t)
	failAfter := func(bytes int) endpoint {
		return func(x *exchange) error {
			return x.stream(x, table.CSV, func(w io.Writer) error {
				_, err := w.Write(make([]byte, bytes))
				return errors.Join(err, errors.New("the rest is lost"))
			})
		}
	}
	s.handler.get("/early", failAfter(100))
	s.handler.get("/midway", failAfter(4*downloadBuffer))
	s.get("/early").refuses(500, "internal")
	response, err := s.open(t.Context(), "GET /midway", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("half a download ended with %v", err)
	}
	if _, err := io.Copy(io.Discard, s.dialAs("HTTP/1.0", "GET /midway")); err == nil {
		t.Error("half a download ended like a whole one over HTTP/1.0")
	}
}

func TestLongDownloadArrivesWholeOverHTTP10(t *testing.T) {
	s := newSite(t)
	path, _ := s.store(`{"model": {"nodes": 1000, "communities": 1, "p": 0.5, "q": 0}}`)
	want := s.get(path + "/edges?format=csv").is(200).body
	same(t, "bytes", len(s.dialAs("HTTP/1.0", "GET "+path+"/edges?format=csv").answer().is(200).body), len(want))
}

func TestStalledDownloadIsDropped(t *testing.T) {
	s := newSite(t, func(set *settings) { set.api.StallTimeout = 100 * time.Millisecond })
	ended := make(chan error, 1)
	s.handler.get("/endless", func(x *exchange) (err error) {
		defer func() { ended <- err }()
		for block := make([]byte, 1<<20); err == nil; {
			_, err = x.Write(block)
		}
		return err
	})
	s.dial("GET /endless")
	same(t, "the error", await(t, "the server gives up", ended), transport.ErrClientGone)
}

type communityRow struct {
	Size        int
	Volume      float64
	InnerWeight float64 `json:"inner_weight"`
	CutWeight   float64 `json:"cut_weight"`
	Central     []string
}

func TestCommunities(t *testing.T) {
	s := newSite(t)
	communities := s.run("k=2", cliques) + "/communities"
	got := decode[struct{ Communities []communityRow }](s.get(communities).is(200)).Communities[1]
	same(t, "the triangle", fmt.Sprint(got.Size, got.Volume, got.InnerWeight, got.CutWeight, slices.Sorted(slices.Values(got.Central))), "3 6 3 0 [xia yan zoe]")
	same(t, "CSV", fmt.Sprint(s.get(communities + "?format=csv").table()[1][:6]), "[0 4 12 6 0 0]")
	same(t, "NDJSON rows", strings.Count(s.get(communities+"?format=ndjson&limit=1").body, "\n"), 1)
}

func TestEmbedding(t *testing.T) {
	s := newSite(t)
	s.get(s.run("k=2", cliques)+"/embedding").refuses(422, "no_embedding", "embedding=true")
	embedding := s.run("embedding=true", connectedModel) + "/embedding"
	type points struct {
		envelope
		Embedding []struct{ Coordinates []float64 }
	}
	all := decode[points](s.get(embedding).is(200))
	if len(all.Embedding) != 600 || len(all.Embedding[0].Coordinates) != *all.Dimensions || len(all.Eigenvalues) == 0 {
		t.Fatalf("%d points, with %+v", len(all.Embedding), all.envelope)
	}
	one := decode[points](s.send("POST "+embedding, `{"nodes": [17]}`).is(200))
	same(t, "a look-up", fmt.Sprint(one.Embedding), fmt.Sprint(all.Embedding[17:18]))
	same(t, "CSV columns", len(s.get(embedding + "?format=csv&sample=3").table()[3]), 1+*all.Dimensions)
}

func TestAssign(t *testing.T) {
	s := newSite(t)
	assign := "POST " + s.run("k=2", cliques) + "/assign"
	got := s.send(assign, `{"nodes": [{"node": "eve", "neighbors": ["ann", "bob", "nobody"]},
		{"node": 7, "neighbors": ["zoe", "ann"], "weights": [1, 0]}, {"node": "hermit", "neighbors": ["nobody"]}]}`)
	same(t, "labels", got.labels().groups(), "eve:0 7:1 hermit:-1")
	s.send(assign, `{"nodes": [{"neighbors": ["ann"]}]}`).refuses(400, "invalid_input", "entry 1")
	s.send(assign, `{"nodes": [{"node": "x", "neighbours": ["ann"]}]}`).refuses(400, "invalid_input", "neighbours")
	s.send(assign, `{"nodes": [{"node": "x", "neighbors": ["ann"], "weights": [-1]}]}`).refuses(400, "invalid_request", "weights[0]")
}

func TestScore(t *testing.T) {
	s := newSite(t)
	location := s.run("k=2", cliques)
	score := func(body string) string {
		got := decode[scoreView](s.send("POST "+location+"/score", body).is(200))
		return fmt.Sprintf("ari %.2f, %d of %d wrong, %d unknown", got.ARI, got.Misclassified, got.Nodes, got.Unknown)
	}
	// Of the ten pairs, two are together on both sides and four on each: (2 - 1.6) / (4 - 1.6).
	same(t, "own labels", score("node,label\nann,red\nbob,red\ncat,blue\nxia,blue\nyan,blue\nnobody,red\n"), "ari 0.17, 1 of 5 wrong, 1 unknown")
	for _, f := range []table.Format{table.JSON, table.NDJSON, table.CSV} {
		same(t, string(f), score(s.get(location+"/labels?format="+string(f)).body), "ari 1.00, 0 of 7 wrong, 0 unknown")
	}
}

func TestStoredGraph(t *testing.T) {
	s := newSite(t)
	location, request := s.store(smallModel)
	stored := decode[graphView](s.get(location).is(200))
	same(t, "planted labels", len(s.get(location+"/truth").labels().Labels), 60)
	same(t, "sampled edges", len(s.get(location+"/edges?sample=5&format=csv").table()), 1+5)
	if estimate := decode[estimateView](s.get(location + "/estimate?k=2").is(200)); !estimate.Fits || estimate.MemoryBytes <= estimate.GraphBytes {
		t.Errorf("estimate = %+v", estimate)
	}
	for _, f := range []table.Format{table.JSON, table.NDJSON, table.CSV, table.Parquet, table.GraphML} {
		copied, _ := s.store(s.get(location + "/edges?format=" + string(f)).is(200).body)
		same(t, "edges that came back as "+string(f), decode[graphView](s.get(copied)).Edges, stored.Edges)
		s.get(copied+"/truth").refuses(422, "no_truth")
	}
	s.send("POST /v1/graphs", request).refuses(400, "invalid_request", "already")

	job := s.submit("k=2", request)
	s.send("DELETE "+location, "").is(204)
	s.get(location).refuses(404, "not_found")
	ended := s.job(job + "?wait=60s")
	same(t, "the job's graph", ended.Graph.ID, path.Base(location))
	same(t, "misclassified", ended.Result.Recovery.Misclassified, 0)
	s.get(job+"/labels?format=graphml").refuses(409, "graph_gone")
}

func TestGraphML(t *testing.T) {
	s := newSite(t)
	const edges = `{"edges": [["a<&>\"", "tab\tand\nline", 0.5], ["tab\tand\nline", "é", 2], ["x", "y", 1e-9]]}`
	_, request := s.store(edges)
	labels := s.run("k=2", request) + "/labels?format=graphml"
	for _, a := range []*answer{s.get(labels), s.send("POST /v1/cluster?k=2&format=graphml", edges), s.send("POST /v1/cluster?k=2&format=graphml", request)} {
		var got struct {
			Nodes []struct {
				ID   string   `xml:"id,attr"`
				Data []string `xml:"data"`
			} `xml:"graph>node"`
			Weights []float64 `xml:"graph>edge>data"`
		}
		if err := xml.Unmarshal([]byte(a.is(200).body), &got); err != nil {
			t.Fatal(err)
		}
		var groups string
		for _, node := range got.Nodes {
			groups += node.ID + ":" + node.Data[1] + " " // the first is its name
		}
		same(t, "nodes", groups, "a<&>\":0 tab\tand\nline:0 é:0 x:1 y:1 ")
		same(t, "weights", fmt.Sprint(slices.Sorted(slices.Values(got.Weights))), "[1e-09 0.5 2]")
	}
	s.get(labels+"&community=0").refuses(400, "invalid_option", "whole graph")
	s.get(s.run("k=2", edges)+"/labels?format=graphml").refuses(409, "graph_gone", "/v1/graphs")
	s.send("POST /v1/cluster?k=1&format=graphml", `[["bell\u0007", "b"]]`).refuses(422, "unfit", "XML")
}

func TestAnalyze(t *testing.T) {
	s := newSite(t)
	const analyze = "POST /v1/models/analyze"
	got := decode[theory.Analysis](s.send(analyze+"?delta=0.1", `{"model": {"sizes": [100, 100], "p": 0.5, "q": 0.1}, "tau": 3}`).is(200))
	same(t, "analysis", fmt.Sprintf("%.0f %v %v", got.Edges.Total, got.Tau, got.Delta), "5950 3 0.1")
	s.send(analyze, `{"model": {"nodes": 5000, "communities": 3, "mean_degree": 20, "mixing": 0.2, "d": {"power_law": 2.2}}}`).is(200)
	s.send(analyze, `{"nodes": 10}`).refuses(400, "invalid_input", "no model")
	s.send(analyze, `{"model": null}`).is(400)
	s.send(analyze, `{"model": {"nodes": 10}, "tua": 1}`).refuses(400, "unknown_option", `"tau"`)
}

func TestTitleGoesWithAGraphAndItsJobs(t *testing.T) {
	s := newSite(t)
	stored := decode[graphView](s.send("POST /v1/graphs?title=caf%C3%A9.csv", cliques).is(201))
	job := s.job(s.run("k=2", fmt.Sprintf(`{"graph": %q}`, stored.ID)))
	same(t, "titles", stored.Title+" "+job.Graph.Title, "café.csv café.csv")
	s.send("POST /v1/graphs?title=a%0Ab", cliques).refuses(400, "invalid_request", "title")
}

func TestScoreReadsTheColumnThatWasAdded(t *testing.T) {
	s := newSite(t)
	location := s.run("k=2", cliques)
	var labels strings.Builder
	for i, row := range s.get(location + "/labels?format=csv").table() {
		fmt.Fprintln(&labels, strings.Join(row, ",")+","+[]string{"truth", "a", "a", "b", "b", "b", "b", "b"}[i])
	}
	for query, want := range map[string]string{"": "truth 2", "?column=community": "community 0", "?column=4": "truth 2"} {
		got := decode[scoreView](s.send("POST "+location+"/score"+query, labels.String()).is(200))
		same(t, "the column and the wrong nodes for "+query, fmt.Sprint(got.Column, " ", got.Misclassified), want)
	}
	s.send("POST "+location+"/score?column=dept", labels.String()).is(400)
}
