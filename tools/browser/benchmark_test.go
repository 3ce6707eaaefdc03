package browser

import (
	"encoding/json"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/tracing"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/eigencut/eigencut/tools/internal/testserver"
)

// BenchmarkMillionNodeResult measures from the job's end, by the server's record, until every panel is drawn.
func BenchmarkMillionNodeResult(b *testing.B) {
	var milliseconds float64
	for b.Loop() {
		p := open(b, testserver.Start(b))
		p.chooseSample("A million nodes")
		p.awaitResult()
		milliseconds += evaluate[float64](p, `new Promise(requestAnimationFrame)
			.then(() => Date.now() - Date.parse(JSON.parse(document.querySelector("#record").textContent).finished_at))`)
	}
	b.ReportMetric(milliseconds/float64(b.N), "ms-after-job")
}

// BenchmarkLongestStall explores results of a million nodes, and reports the page's longest task: by the clock, and in
// processor time, which other work on the machine does not lengthen. With 350 communities, an open one is just small
// enough to be drawn in full.
func BenchmarkLongestStall(b *testing.B) {
	for _, communities := range []string{"8", "350", "5000"} {
		b.Run("communities="+communities, func(b *testing.B) {
			var longest stall
			for b.Loop() {
				longest = longest.max(explore(b, communities))
			}
			b.ReportMetric(longest.Clock/1000, "ms-stall")
			b.ReportMetric(longest.CPU/1000, "cpu-ms-stall")
		})
	}
}

// A stall is a task's length in microseconds, under the names that a trace gives it.
type stall struct {
	Clock float64 `json:"dur"`
	CPU   float64 `json:"tdur"`
}

func (s stall) max(other stall) stall { return stall{max(s.Clock, other.Clock), max(s.CPU, other.CPU)} }

// longestTask traces the page's main thread during some steps.
func (p page) longestTask(steps func()) (longest stall) {
	call(p, tracing.Start, tracing.StartParams{
		TransferMode: tracing.StartTransferModeReturnAsStream,
		TraceConfig:  &tracing.TraceConfig{IncludedCategories: []string{"disabled-by-default-devtools.timeline"}},
	})
	steps()
	completions := chromedp.Events(p.ctx, tracing.TracingComplete)
	call(p, tracing.End, cdp.Empty{})
	var text []byte
	for completion, err := range completions {
		if err != nil {
			p.t.Fatal(err)
		}
		for chunk := (cdpio.ReadResult{}); !chunk.EOF; {
			chunk = call(p, cdpio.Read, cdpio.ReadParams{Handle: completion.Stream})
			text = append(text, chunk.Data...)
		}
		break
	}
	type thread struct{ PID, TID int }
	var trace struct {
		TraceEvents []struct {
			thread
			stall
			Name string
			Args struct{ Name string }
		}
	}
	if err := json.Unmarshal(text, &trace); err != nil {
		p.t.Fatal(err)
	}
	isMain := map[thread]bool{}
	for _, event := range trace.TraceEvents {
		isMain[event.thread] = isMain[event.thread] || event.Args.Name == "CrRendererMain"
	}
	for _, event := range trace.TraceEvents {
		if event.Name == "RunTask" && isMain[event.thread] {
			longest = longest.max(event.stall)
		}
	}
	if longest.CPU == 0 {
		p.t.Fatal("the trace holds no task of the page")
	}
	return longest
}

func explore(b *testing.B, communities string) (longest stall) {
	p := open(b, testserver.Start(b))
	p.click("#tab-model")
	p.fill("#source-model [name=nodes]", "1000000")
	p.fill("#source-model [name=mean_degree]", "10")
	p.fill("#source-model [name=communities]", communities)
	moveAbout := func() {
		x, y := p.pointIn("#graph", 0.5, 0.5)
		p.do(chromedp.MouseEvent("mouseMoved", x, y), chromedp.MouseClickXY(x, y))
		for _, key := range []string{kb.Escape, "+", "+", "+", kb.ArrowLeft, "0"} {
			p.do(chromedp.KeyEvent(key))
			p.drawing()
		}
	}
	for _, step := range []struct {
		name string
		do   func()
	}{
		{"draw", func() { p.rerun("") }},
		{"move about", moveAbout},
		{"select", func() { p.click("#communities th button") }},
		{"sort", func() { p.click(`[data-sort="cut"]`) }},
		{"open", p.openLargest},
		{"move about inside", moveAbout},
		{"page through members", func() { p.click("#members-pager .forward") }},
		{"find", func() { p.find("765432") }},
		{"go up", func() { p.click("#trail a"); p.awaitText("#list-title", "Communities") }},
		{"compare", func() { p.rerun("method=modularity") }},
		{"download", func() { p.download(chromedp.Click(chromedp.CSS("#download"))) }},
	} {
		task := p.longestTask(func() {
			step.do()
			p.awaitResult()
			p.drawing()
		})
		b.Logf("%s: %.0f ms, of which %.0f on a processor", step.name, task.Clock/1000, task.CPU/1000)
		longest = longest.max(task)
	}
	return longest
}
