package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/eigencut/eigencut/tools/internal/testserver"
)

// ringOfCliques lists cliques of these sizes, each joined to the next by one edge. Node j of clique i is "cI-J".
func ringOfCliques(sizes ...int) string {
	var edges strings.Builder
	edges.WriteString("source,target\n")
	for clique, size := range sizes {
		for u := range size {
			for v := range u {
				fmt.Fprintf(&edges, "c%[1]d-%d,c%[1]d-%[3]d\n", clique, u, v)
			}
		}
		fmt.Fprintf(&edges, "c%d-0,c%d-1\n", clique, (clique+1)%len(sizes))
	}
	return edges.String()
}

func (p page) runFile(name, content string) {
	p.t.Helper()
	p.upload(testserver.WriteFile(p.t, name, content))
	p.awaitResultOf(name)
}

func TestRerunUsesTheJobOnShow(t *testing.T) {
	p := open(t, testserver.Start(t), http.StatusBadRequest)
	p.set("seed=7")
	p.runFile("first.csv", ringOfCliques(5, 6, 7, 8))
	p.runFile("second.csv", ringOfCliques(9, 9))
	p.awaitText("#recent-jobs a:nth-child(2)", "first.csv")
	p.click("#recent-jobs a:nth-child(2)")
	p.awaitResultOf("first.csv")
	p.upload(testserver.WriteFile(t, "refused.csv", "source,target\n"))
	p.awaitShown("#error")
	evaluate[chromedp.Void](p, "history.back()")
	p.awaitResultOf("first.csv")
	if seed := p.option("seed"); seed != "7" {
		t.Errorf("the form has the seed %q, want the job's", seed)
	}
	for _, k := range []string{"3", "2"} {
		p.rerun("k=" + k)
		p.wantFigure("Nodes", "26")
		p.wantFigure("Communities", k)
		p.do(chromedp.Reload())
		p.awaitResultOf("first.csv")
	}
	if _, labels := p.download(chromedp.Click(chromedp.CSS("#download"))); labels != runCopiedCurl(p, t.TempDir()) {
		t.Error("curl and the download gave different labels")
	}
}

func TestAnotherFileIsReadAfresh(t *testing.T) {
	p := open(t, testserver.Start(t))
	const weighted = "source,target,weight\nZoë,b,1\nb,c,2\n"
	const settings = "weight=none&header=false&charset=windows-1252&name=nightly"
	p.set(settings)
	p.runFile("first.csv", weighted)
	p.awaitText("#reading-set", "weight=none")
	p.wantFigure("Edges", "3")

	p.runFile("second.csv", weighted)
	p.wantFigure("Weighted edges", "2")
	p.find("Zoë")
	if name := p.job().Name; name != "" {
		t.Errorf("the second file joined the series %q", name)
	}

	p.rerun("name=nightly")
	p.chooseSample("An orchestra")
	p.awaitResultOf("An orchestra")
	if name := p.job().Name; name != "" {
		t.Errorf("the sample joined the series %q", name)
	}
}

func TestJobGoesOnAfterALostConnection(t *testing.T) {
	server := testserver.Start(t)
	proxy := startProxy(t, server)
	p := open(t, proxy.url+"/", noAnswer)
	p.url = server
	slow := fetch[job](p, "POST", "/v1/jobs", slowRequest)
	evaluate[chromedp.Void](p, `location.hash = "job=%s"`, slow.ID)
	p.awaitText("#progress-title", slow.ID)
	proxy.cut()
	p.awaitShown("#offline")
	fetch[job](p, "POST", "/v1/jobs/"+slow.ID+"/cancel", "")
	proxy.down.Store(false)
	p.awaitShown("#canceled")

	// The same while the result is being fetched.
	p.set("k=")
	proxy.labels.Lock()
	p.chooseSample("An orchestra")
	p.awaitText("#progress-stage", "Drawing the result")
	proxy.cut()
	proxy.labels.Unlock()
	p.awaitShown("#offline")
	proxy.down.Store(false)
	p.awaitResult()
	p.await(`document.querySelector("#offline").hidden`)
}

func TestEarlierJobKeepsItsGraph(t *testing.T) {
	url := testserver.Start(t)
	p := open(t, url)
	sizes := make([]int, 700)
	for i := range sizes {
		sizes[i] = 5
	}
	p.runFile("large.csv", ringOfCliques(sizes...))
	first := p.job()
	p.runFile("small.csv", ringOfCliques(5, 5))

	graph := fetch[job](p, "GET", "/v1/graphs/"+first.Graph.ID, "")
	if kept, longer := time.Until(graph.ExpiresAt), first.ExpiresAt.Sub(graph.ExpiresAt); kept < 47*time.Hour || longer > time.Minute {
		t.Errorf("the graph is kept for %v, and its job %v longer", kept, longer)
	}

	other := open(t, url+"/#job="+first.ID)
	other.awaitResultOf("large.csv")
	other.awaitText("#matrix-caption", "Nodes sorted by community")
	other.choose("#download-format", "graphml")
	if _, graphml := other.download(chromedp.Click(chromedp.CSS("#download"))); strings.Count(graphml, "<edge ") != 11*len(sizes) {
		t.Errorf("the GraphML has %d edges", strings.Count(graphml, "<edge "))
	}
}

func TestEncodingIsChosenByItsPreview(t *testing.T) {
	p := open(t, testserver.Start(t), http.StatusBadRequest)
	for _, file := range []struct{ charset, bytes, name string }{
		{"windows-1250", "\xa3\xf3d\x9f", "Łódź"},
		{"macintosh", "Fran\x8doise", "Françoise"},
	} {
		p.upload(testserver.WriteFile(t, file.charset+".csv", "source,target\nann,bob\nbob,"+file.bytes+"\n"))
		p.awaitText("#remedies", file.name)
		p.do(chromedp.Click(chromedp.Search(fmt.Sprintf(`//*[@id="remedies"]/button[strong=%q]`, file.name))))
		p.awaitResultOf(file.charset)
		p.find(file.name)
	}
}

func TestCancelWhileDrawingKeepsTheResult(t *testing.T) {
	proxy := startProxy(t, testserver.Start(t))
	p := open(t, proxy.url+"/")
	proxy.labels.Lock()
	p.chooseSample("An orchestra")
	p.awaitText("#progress-stage", "Drawing the result")
	p.do(chromedp.MouseClickXY(p.pointIn("#cancel", 0.5, 0.5)))
	proxy.labels.Unlock()
	p.awaitResultOf("An orchestra")
}

// awaitNewPage runs a step that leaves the page, and returns once the next has loaded.
func (p page) awaitNewPage(step chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, chromedp.WaitEvent(cdppage.LoadEventFired, func(cdppage.EventLoadEventFired) bool { return true }, step))
}

func TestAnotherTenantSeesNothingOfTheFirst(t *testing.T) {
	const first, second = "first-token-0123456789", "second-token-0123456789"
	p := open(t, testserver.Start(t, "--token-file="+testserver.WriteFile(t, "tokens", "one "+first+"\ntwo "+second+"\n")), http.StatusUnauthorized)
	wantNoTrace := func(name string) {
		t.Helper()
		if evaluate[bool](p, "(document.documentElement.outerHTML + location.href + JSON.stringify(sessionStorage)).includes(%q)", name) {
			t.Errorf("the page still holds %s", name)
		}
	}
	p.awaitShown("#token-dialog")
	p.do(chromedp.KeyEvent(first + kb.Enter))
	p.runFile("first.csv", cliqueEdges())

	p.click("#change-token")
	p.do(chromedp.KeyEvent(second))
	p.awaitNewPage(chromedp.Click(chromedp.CSS("#token-form .primary")))
	p.runFile("second.csv", cliqueEdges())
	p.awaitText("#recent-jobs", "second.csv")
	wantNoTrace("first.csv")

	// A token that stops being valid is asked for in the middle of a request.
	evaluate[chromedp.Void](p, `sessionStorage.setItem("eigencut.token", "withdrawn")`)
	p.click("#run")
	p.awaitShown("#token-dialog")
	p.do(chromedp.KeyEvent(first))
	p.awaitNewPage(chromedp.Click(chromedp.CSS("#token-form .primary")))
	p.awaitText("#recent-jobs", "first.csv")
	wantNoTrace("second.csv")

	p.awaitNewPage(chromedp.Click(chromedp.CSS("#sign-out")))
	p.awaitShown("#token-dialog")
	wantNoTrace("first")
}

func TestEachFixIsAButton(t *testing.T) {
	p := open(t, testserver.Start(t), http.StatusBadRequest)
	for _, file := range []struct{ name, content, fix, figure, want string }{
		{"two-options.csv", "caller,callee,src,dst\nann,bob,x,y\nbob,cat,y,x\n", "source=caller, target=callee", "Nodes", "3"},
		{"colons.txt", "ann:bob\nbob:cat\ncat:dan\n", "delimiter=:", "Nodes", "4"},
		{"weights.csv", "source,target,count,score\na,b,1,5\nb,c,2,7\n", "weight=score", "Weighted edges", "2"},
		{"signed.csv", "source,target,weight\na,b,1\nb,c,-2\na,c,3\n", "negative=drop", "Weighted edges", "2"},
	} {
		p.upload(testserver.WriteFile(t, file.name, file.content))
		p.awaitText("#remedies", file.fix)
		p.do(chromedp.Click(chromedp.Search(fmt.Sprintf(`//*[@id="remedies"]/button[.="Try %s"]`, file.fix))))
		p.awaitResultOf(file.name)
		p.wantFigure(file.figure, file.want)
	}
}

func TestRecentJobsNameEveryRunInAnyTab(t *testing.T) {
	url := testserver.Start(t)
	p := open(t, url)
	p.set("k=2&seed=5")
	p.runFile("oldest.csv", cliqueEdges())
	for range 10 {
		fetch[job](p, "POST", "/v1/jobs?wait=30s", `{"edges": [[1, 2]]}`)
	}
	other := open(t, url)
	other.click("#recent-pager .forward")
	other.awaitText("#recent-jobs a:last-child", "oldest.csv\nk=2, seed=5")
	other.click("#recent-jobs a:last-child")
	other.awaitResultOf("oldest.csv")
}

func TestFullStoreOffersToDeleteTheOldestUpload(t *testing.T) {
	p := open(t, testserver.Start(t, "--store-limit=3MiB"), http.StatusInsufficientStorage)
	edges := separateCliques(1000)
	for upload := 0; ; upload++ {
		name := fmt.Sprintf("%d.csv", upload)
		p.upload(testserver.WriteFile(t, name, edges))
		p.await(`document.querySelector("#remedies button") || document.querySelector("#result-title").innerText === %q`, name)
		if p.text("#remedies") == "" {
			continue
		}
		p.awaitText("#remedies", "Delete 0.csv and its 1 job")
		p.click("#remedies button")
		p.awaitResultOf(name)
		return
	}
}
