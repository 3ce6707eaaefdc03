package browser

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/eigencut/eigencut/tools/internal/testserver"
)

const markup = "<img src=x onerror=alert(1)>"

// Two cliques, whose ids a careless page would run, merge or take for something else.
var cliques = [][]string{{markup, "007", "7", "__proto__", "1e3"}, {"Zoë", "a&b=c", "50%", "constructor", "it's"}}

func cliqueEdges() string {
	edges := "source,target\n7,Zoë\n"
	for _, clique := range cliques {
		for i, u := range clique {
			for _, v := range clique[:i] {
				edges += u + "," + v + "\n"
			}
		}
	}
	return edges
}

// runCopiedCurl runs the command that the console offers, as a user would paste it.
func runCopiedCurl(p page, dir string, environment ...string) string {
	p.t.Helper()
	p.click("#copy-curl")
	p.awaitShown("#curl")
	shell := exec.Command("sh", "-c", p.text("#curl"))
	shell.Dir = dir
	shell.Env = append(os.Environ(), environment...)
	output, err := shell.Output()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", shell, err, output)
	}
	return string(output)
}

func TestUploadToDownload(t *testing.T) {
	p := open(t, testserver.Start(t))
	const stem = `it's $HOME & (more)`
	file := testserver.WriteFile(t, stem+".csv", cliqueEdges())
	p.fill("#k", "2")
	p.upload(file)
	p.awaitResult()
	p.awaitText("#result-title", stem)
	p.awaitText("#reading-report", "Read as csv, with a header")
	p.awaitShown("#spectrum circle")
	p.awaitShown("#confidence rect")
	for _, canvas := range []string{"#graph", "#matrix"} {
		if blue, orange := p.inkOn(canvas, 0).Pixels, p.inkOn(canvas, 1).Pixels; blue < 100 || orange < 100 {
			t.Errorf("%s has %g and %g pixels in the two communities' colours", canvas, blue, orange)
		}
	}

	name, labels := p.download(chromedp.Click(chromedp.CSS("#download")))
	rows, err := csv.NewReader(strings.NewReader(labels)).ReadAll()
	if err != nil || len(rows) != 11 || name != stem+"-labels.csv" {
		t.Fatalf("downloaded %q: %v\n%s", name, err, labels)
	}
	community := map[string]string{}
	for _, row := range rows {
		community[row[0]] = row[1]
	}
	if community["7"] == community["Zoë"] {
		t.Errorf("the cliques share a community:\n%s", labels)
	}
	for _, clique := range cliques {
		for _, node := range clique {
			p.fill("#find-node", node+kb.Enter)
			p.awaitText("#found", fmt.Sprintf("%s: community %s", node, community[clique[0]]))
		}
	}
	p.click(fmt.Sprintf(`#communities [value="%s"]`, community[markup]))
	p.awaitText("#details", "Most central")
	p.awaitText("#details", markup)
	central := p.text("#details .name")
	p.click("#details .name")
	p.awaitText("#found", central+": community")
	p.fill("#find-node", "<b>nobody</b>"+kb.Enter)
	p.awaitText("#find-status", "No id or name contains “<b>nobody</b>”")
	if evaluate[bool](p, `document.querySelector('img[src="x"], b') !== null`) {
		t.Error("a node's id became an element")
	}

	if got := runCopiedCurl(p, filepath.Dir(file)); got != labels {
		t.Errorf("curl gave\n%s\nbut the download was\n%s", got, labels)
	}
	p.do(chromedp.Reload())
	p.awaitResult()
	p.awaitText("#graph-caption", "Every node and edge")
}

func TestRefusalNamesItsCauseAndTheFileCanBeMended(t *testing.T) {
	p := open(t, testserver.Start(t), http.StatusBadRequest)
	file := testserver.WriteFile(t, "edges.csv", "source,target,weight\na,b,1\nb,c,"+markup+"\n")
	p.upload(file)
	p.awaitText("#error-detail", "line 3")
	p.awaitText("#error-detail", "weight")
	if evaluate[bool](p, `document.querySelector('img[src="x"]') !== null`) {
		t.Error("the refusal's text became an element")
	}
	if err := os.WriteFile(file, []byte(cliqueEdges()), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(file, time.Time{}, time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	p.click("#run")
	p.awaitText("#error-detail", "edges.csv has changed")
	p.upload(file)
	p.awaitShown("#result")
	p.awaitResult()
}

func TestPointerNamesAndSelectsANode(t *testing.T) {
	p := open(t, testserver.Start(t))
	// A star's hub lies near the middle of the canvas.
	star := "source,target\n"
	for leaf := range 12 {
		star += fmt.Sprintf("%s,%d\n", markup, leaf)
	}
	p.upload(testserver.WriteFile(t, "star.csv", star))
	p.awaitResult()
	p.click("#graph")
	p.awaitText("#found", markup+": community 0")
	x, y := p.pointIn("#graph", 0.5, 0.5)
	p.do(chromedp.MouseEvent("mouseMoved", x, y))
	p.awaitText("#tooltip", markup)
}

func TestTinyGraphsAreDrawn(t *testing.T) {
	p := open(t, testserver.Start(t))
	for name, rows := range map[string]string{"edge.csv": "a,b\n", "parts.csv": "a,b\nc,d\ne,e\n"} {
		p.upload(testserver.WriteFile(t, name, "source,target\n"+rows))
		p.awaitText("#result-title", name)
		for _, view := range []string{"#view-nodes", "#view-communities"} {
			p.click(view)
			p.awaitResult()
		}
		if text := p.text("#result"); strings.Contains(text, "NaN") || strings.Contains(text, "undefined") {
			t.Errorf("%s:\n%s", name, text)
		}
	}
}

func TestPapersMethods(t *testing.T) {
	p := open(t, testserver.Start(t))
	p.click("#tab-model")
	p.fill("#source-model [name=nodes]", "300")
	p.fill("#source-model [name=communities]", "2")
	p.fill("#source-model [name=mean_degree]", "60")
	p.fill("#k", "2")
	for _, method := range []string{"split", "bisection"} {
		p.rerun("method=" + method)
		if record := evaluate[string](p, `document.querySelector("#record").textContent`); !strings.Contains(record, `"method": "`+method) {
			t.Errorf("%s gave the job %s", method, record)
		}
		p.awaitText("#confidence", "has no confidence")
	}
}

func TestDroppedFile(t *testing.T) {
	p := open(t, testserver.Start(t))
	evaluate[chromedp.Void](p, `{
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%q], "dropped.csv"));
		document.querySelector("#welcome").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
	}`, cliqueEdges())
	p.awaitResult()
	p.awaitText("#result-title", "dropped.csv")
}

func TestTheSpectrumSaysHowKWasChosen(t *testing.T) {
	p := open(t, testserver.Start(t))
	const noise, groups = `{"nodes": 500, "communities": 1, "p": 0.02, "q": 0.02}`, `{"nodes": 3000, "communities": 3, "mean_degree": 20, "mixing": 0.1}`
	reasons := map[string]string{
		"shape":              "k follows from the shape",
		"spectrum":           "one more than the eigenvalues above noise",
		"description-length": "shortest description",
		"linkage":            "closely linked groups",
		"modularity":         "maximising modularity",
		"previous":           "from the previous job",
	}
	for i, request := range []string{
		`{"edges": [[1, 2], [2, 3], [4, 5]]}`,
		`{"model": ` + noise + `}`,
		`{"model": {"nodes": 2000, "communities": 25, "mean_degree": 20, "mixing": 0.1}}`,
		`{"model": ` + groups + `}`,
		`{"model": ` + groups + `, "previous": "@3"}`,
	} {
		job := fetch[struct {
			Result struct{ Choice struct{ Rule string } }
		}](p, "POST", fmt.Sprintf("/v1/jobs?wait=30s&name=%d", i), request)
		reason, known := reasons[job.Result.Choice.Rule]
		if !known {
			t.Fatalf("%s: the rule is %q", request, job.Result.Choice.Rule)
		}
		evaluate[string](p, `location.hash = "job=@%d"`, i)
		p.awaitResultOf(fmt.Sprintf("@%d", i))
		p.awaitText("#spectrum", reason)
	}
}

func TestSamples(t *testing.T) {
	p := open(t, testserver.Start(t), http.StatusNotFound)
	for _, sample := range []struct{ title, communities string }{{"An orchestra", "4"}, {"Six uneven groups", "6"}, {"Pure noise", "1"}} {
		p.chooseSample(sample.title)
		p.awaitText("#result-title", sample.title)
		if got := p.text("#figures dd"); got != sample.communities {
			t.Errorf("%s: %s communities, want %s", sample.title, got, sample.communities)
		}
	}
	p.awaitText("#notes", "one community")
	p.chooseSample("Barely there")
	p.awaitText("#confidence", "have a confidence of 90%")
}

func TestGraphThatHasGone(t *testing.T) {
	p := open(t, testserver.Start(t), http.StatusNotFound)
	deleteGraph := func() { fetch[struct{}](p, "DELETE", "/v1/graphs/"+p.job().Graph.ID, "") }
	p.upload(testserver.WriteFile(t, "cliques.csv", cliqueEdges()))
	p.awaitResult()
	deleteGraph()
	p.rerun("k=2")
	p.awaitText("#graph-caption", "Every node and edge")

	deleteGraph()
	p.do(chromedp.Reload())
	p.awaitText("#graph-caption", "does not hold")
	p.find("Zoë")
	p.click("#run")
	p.awaitText("#error-detail", "no longer holds cliques.csv")
}

func TestDeletingTheLastJobDeletesItsGraph(t *testing.T) {
	p := open(t, testserver.Start(t))
	evaluate[chromedp.Void](p, "confirm = () => true")
	p.chooseSample("An orchestra")
	p.awaitResult()
	p.rerun("k=2")
	p.click(".record summary")
	for _, graphsLeft := range []int{1, 0} {
		p.click("#recent-jobs a")
		p.awaitResult()
		p.click("#delete-job")
		p.awaitShown("#welcome")
		p.await(`document.querySelectorAll("#recent-jobs a").length === %d`, graphsLeft)
		if graphs := fetch[struct{ Graphs []struct{} }](p, "GET", "/v1/graphs", "").Graphs; len(graphs) != graphsLeft {
			t.Errorf("%d graphs are stored, want %d", len(graphs), graphsLeft)
		}
	}
}

func TestSeriesShowsWhatChanged(t *testing.T) {
	p := open(t, testserver.Start(t))
	p.click("#options summary")
	for _, k := range []string{"1", "2"} {
		p.fill("#options [name=name]", "nightly")
		p.fill("#options [name=previous]", "@nightly")
		p.fill("#k", k)
		p.upload(testserver.WriteFile(t, k+".csv", cliqueEdges()))
		p.awaitResultOf(k + ".csv")
	}
	p.awaitText("#changes", "5 of 10 nodes moved since 1.csv")
	p.wantFigure("Nodes moved", "5")
	p.awaitText("#moves", "to the new community")

	p.rerun("k=1")
	p.awaitText("#moves", "from the former community")
}

func TestLongNamesAreCutBetweenCharacters(t *testing.T) {
	p := open(t, testserver.Start(t))
	for name, want := range map[string]string{"abcde": "abcde", "abcdef": "abcd…", "abc😀😀": "abc…", "abce\u0301fg": "abc…"} {
		if got := evaluate[string](p, `import(document.querySelector("script[type=module]").src.replace("main.js", "format.js"))
			.then(({ shortened }) => shortened(%q, 5))`, name); got != want {
			t.Errorf("%q is cut to %q, want %q", name, got, want)
		}
	}
}

func TestLargeModelIsSummarizedFromSamples(t *testing.T) {
	p := open(t, testserver.Start(t))
	p.click("#tab-model")
	p.fill("#source-model [name=nodes]", "50000"+kb.Enter)
	p.awaitResult()
	p.awaitText("#graph-caption", "uniform sample")
	p.awaitText("#matrix-caption", "sample of 10,000 edges")
	p.find("49999")
	if most := evaluate[int](p, `Math.max(...performance.getEntriesByType("resource").map((entry) => entry.decodedBodySize))`); most > 1_500_000 {
		t.Errorf("the console fetched %d bytes in one answer", most)
	}
	if _, labels := p.download(chromedp.Click(chromedp.CSS("#download"))); labels != runCopiedCurl(p, t.TempDir()) {
		t.Error("curl and the download gave different labels")
	}
}

const slowRequest = `{"model": {"nodes": 500000, "communities": 40, "mean_degree": 8, "mixing": 0.7}, "k": 40, "embedding": true}`

func TestCancel(t *testing.T) {
	p := open(t, testserver.Start(t))
	slow := fetch[job](p, "POST", "/v1/jobs", slowRequest)
	evaluate[chromedp.Void](p, `location.hash = "job=%s"`, slow.ID)
	p.awaitText("#progress-title", slow.ID)
	p.click("#cancel")
	p.awaitShown("#canceled")
	p.awaitText("#recent-jobs", "canceled")
	if got := fetch[job](p, "GET", "/v1/jobs/"+slow.ID, "").Status; got != "canceled" {
		t.Errorf("the job is %s", got)
	}
}

func TestFailedJobShowsItsError(t *testing.T) {
	p := open(t, testserver.Start(t), http.StatusUnprocessableEntity)
	p.fill("#k", "500")
	p.chooseSample("An orchestra")
	p.awaitText("#error-detail", "500")
}

func TestToken(t *testing.T) {
	const token = "right-token-0123456789"
	p := open(t, testserver.StartWithToken(t, token), http.StatusUnauthorized)
	p.awaitShown("#token-dialog")
	p.click("#token-dismiss")
	p.awaitText("#error-code", "401")

	p.chooseSample("An orchestra")
	p.awaitShown("#token-dialog")
	p.do(chromedp.KeyEvent("wrong" + kb.Enter))
	p.awaitText("#token-message", "did not accept")
	p.do(chromedp.KeyEvent(" " + token + " " + kb.Enter))
	p.awaitResult()

	p.do(chromedp.Reload())
	p.awaitResult()
	_, labels := p.download(chromedp.Click(chromedp.CSS("#download")))
	if got := runCopiedCurl(p, t.TempDir(), "EIGENCUT_TOKEN="+token); got != labels || !strings.Contains(got, "Violin 1,") {
		t.Errorf("curl gave\n%s\nbut the download was\n%s", got, labels)
	}
	if evaluate[bool](p, "(document.documentElement.outerHTML + location.href + JSON.stringify(localStorage)).includes(%q)", token) {
		t.Error("the token is in the page, its address or lasting storage")
	}
}

func TestAPIReferenceBehindAPrefix(t *testing.T) {
	url := startProxy(t, testserver.Start(t)).url
	p := open(t, url+"/docs")
	p.awaitText("#reference", "/v1/jobs/{id}/labels")
	p.click("#operations-cluster-cluster .opblock-summary-control")
	p.click("#operations-cluster-cluster .try-out__btn")
	p.click("#operations-cluster-cluster .execute")
	p.awaitText(".request-url", url+"/v1/cluster")
	p.awaitText(".live-responses-table", `"succeeded"`)
	if foreign := evaluate[[]string](p, `performance.getEntriesByType("resource").map(({ name }) => name).filter((name) => !name.startsWith(%q))`, url); len(foreign) > 0 {
		t.Errorf("the page loaded %q", foreign)
	}
}
