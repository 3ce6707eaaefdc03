package browser

import (
	"testing"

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

// BenchmarkLongestStall explores results of a million nodes, and reports the longest task that the page ran meanwhile.
// Browsers report only tasks of 50 ms or more, so a step without one counts as 0.
func BenchmarkLongestStall(b *testing.B) {
	for name, communities := range map[string]string{"few": "8", "many": "5000"} {
		b.Run(name, func(b *testing.B) {
			var longest float64
			for b.Loop() {
				longest = max(longest, longestStall(b, communities))
			}
			b.ReportMetric(longest, "ms-longest-stall")
		})
	}
}

func longestStall(b *testing.B, communities string) (longest float64) {
	p := open(b, testserver.Start(b))
	p.click("#tab-model")
	p.fill("#source-model [name=nodes]", "1000000")
	p.fill("#source-model [name=mean_degree]", "10")
	p.fill("#source-model [name=communities]", communities)
	evaluate[chromedp.Void](p, `{
		window.stalls = [];
		new PerformanceObserver((list) => stalls.push(...list.getEntries().map(({ duration }) => duration))).observe({ type: "longtask" });
	}`)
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
		step.do()
		p.awaitResult()
		p.drawing()
		stall := evaluate[float64](p, `new Promise((resolve) => setTimeout(resolve, 100)).then(() => Math.max(0, ...stalls.splice(0)))`)
		b.Logf("%s: %.0f ms", step.name, stall)
		longest = max(longest, stall)
	}
	return longest
}
