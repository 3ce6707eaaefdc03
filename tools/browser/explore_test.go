package browser

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/eigencut/eigencut/tools/internal/testserver"
)

func TestOneSelectionInEveryPanel(t *testing.T) {
	p := open(t, testserver.Start(t))
	p.runFile("cliques.csv", ringOfCliques(10, 10, 10))
	disc := p.ink(1)
	clickOn := func(selector string, across, down float64) {
		p.do(chromedp.MouseClickXY(p.pointIn(selector, across, down)))
	}
	size := evaluate[[2]float64](p, `(canvas => [canvas.width, canvas.height])(document.querySelector("#graph"))`)
	for _, way := range []struct {
		panel     string
		community int
		click     func()
	}{
		{"table", 0, func() { p.click(`#communities [value="0"]`) }},
		{"matrix", 2, func() { clickOn("#matrix", 0.85, 0.85) }},
		{"drawing", 1, func() { clickOn("#graph", disc.X/size[0], disc.Y/size[1]) }},
		{"chart", 0, func() { p.click("#confidence rect") }},
	} {
		way.click()
		p.awaitShown(fmt.Sprintf(`#communities [value="%d"][aria-pressed="true"]`, way.community))
		p.awaitText("#confidence", fmt.Sprintf("in community %d", way.community))
		for _, canvas := range []string{"#graph", "#matrix"} {
			if lit, other := p.inkOn(canvas, way.community).Pixels, p.inkOn(canvas, (way.community+1)%3).Pixels; lit < 100 || other > lit/10 {
				t.Errorf("after a click in the %s, %s has %g pixels of the selection and %g of another", way.panel, canvas, lit, other)
			}
		}
		evaluate[chromedp.Void](p, `document.querySelector("#graph").focus()`)
		p.do(chromedp.KeyEvent(kb.Escape))
	}
}

// separateCliques lists cliques with no edge between them, whose sizes go round from 3 to 9.
func separateCliques(cliques int) string {
	var edges strings.Builder
	edges.WriteString("source,target\n")
	for clique := range cliques {
		for u := range 3 + clique%7 {
			for v := range u {
				fmt.Fprintf(&edges, "c%[1]d-%d,c%[1]d-%[3]d\n", clique, u, v)
			}
		}
	}
	return edges.String()
}

func TestTablePagesAndSortsThroughAllCommunities(t *testing.T) {
	const cliques = 250
	p := open(t, testserver.Start(t))
	p.runFile("cliques.csv", separateCliques(cliques))
	p.click(`[data-sort="-size"]`)
	var numbers, sizes []string
	for first := 1; first <= cliques; first += 100 {
		p.awaitText("#communities-pager", fmt.Sprintf("%d–%d of %d", first, min(first+99, cliques), cliques))
		numbers = append(numbers, p.column(1)...)
		sizes = append(sizes, p.column(2)...)
		p.click("#communities-pager .forward")
	}
	if !slices.IsSorted(sizes) || sizes[0] != "3" {
		t.Errorf("the sizes do not ascend from 3: %v", sizes)
	}
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(numbers)))); distinct != cliques {
		t.Errorf("the pages list %d communities, want %d", distinct, cliques)
	}
}

func TestCommunitiesDoNotOverlap(t *testing.T) {
	p := open(t, testserver.Start(t))
	p.click("#tab-model")
	p.fill("#source-model [name=mixing]", "0.5")
	p.fill("#source-model [name=communities]", "12")
	p.rerun("k=40")
	faults := evaluate[[]string](p, `Promise.all([import("./console/scenes.js"), import("./console/state.js")]).then(([{ scenesOf }, { state }]) => {
		const { layout, discs, dots } = scenesOf(state.picture, 1.5).get("nodes");
		while (!layout.next().done);
		const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
		return [
			...(discs.length === 40 ? [] : [discs.length + " discs"]),
			...discs.filter((a) => !discs.every((b) => a === b || apart(a, b) >= a.radius + b.radius)).map((disc) => "disc " + disc.community),
			...dots.filter((dot) => !discs.some((disc) => disc.members.includes(dot.row) && apart(disc, dot) <= disc.radius)).map((dot) => "node " + dot.row.node),
		];
	})`)
	if len(faults) > 0 {
		t.Errorf("out of place: %v", faults)
	}
}

func TestRerunKeepsColoursAndPlaces(t *testing.T) {
	p := open(t, testserver.Start(t))
	// The two smallest cliques are the most closely linked. Once merged they are the largest, and every number shifts.
	edges := ringOfCliques(11, 10, 9, 8, 7, 6)
	for u := range 6 {
		edges += fmt.Sprintf("c4-%[1]d,c5-%[1]d\n", u)
	}
	type look struct {
		swatch string
		place  ink
	}
	lookOf := func(clique int) look {
		rows := fetch[struct{ Labels []struct{ Community int } }](p, "GET", fmt.Sprintf("/v1/jobs/%s/labels?node=c%d-0", p.job().ID, clique), "")
		community := rows.Labels[0].Community
		return look{evaluate[string](p, `document.querySelector('#communities [value="%d"] svg').outerHTML`, community), p.ink(community)}
	}
	p.set("k=6")
	p.runFile("cliques.csv", edges)
	before := []look{lookOf(0), lookOf(1), lookOf(2), lookOf(3)}
	p.rerun("k=5")
	p.awaitText("#changes", "6 of 51 nodes moved")
	p.awaitText("#moves", "c5-0")
	for clique, was := range before {
		now := lookOf(clique)
		if now.swatch != was.swatch {
			t.Errorf("clique %d went from %s to %s", clique, was.swatch, now.swatch)
		}
		// Fitting the new drawing to the canvas may shift it a little.
		if shift := math.Hypot(now.place.X-was.place.X, now.place.Y-was.place.Y); shift > 70 {
			t.Errorf("clique %d moved by %.0f pixels", clique, shift)
		}
	}
	p.do(chromedp.Reload())
	p.awaitText("#changes", "6 of 51 nodes moved")
	p.awaitResult()
	if now := lookOf(0); now.swatch != before[0].swatch {
		t.Errorf("after a reload, clique 0 went from %s to %s", before[0].swatch, now.swatch)
	}
}

func TestLargeRunsAreComparedExactly(t *testing.T) {
	p := open(t, testserver.Start(t))
	p.click("#tab-model")
	p.fill("#source-model [name=nodes]", "10000")
	p.rerun("k=4")
	largest := p.column(2)[0]
	p.rerun("k=1")
	stayed, _ := strconv.Atoi(strings.ReplaceAll(largest, ",", ""))
	moved := 10000 - stayed
	p.awaitText("#changes", fmt.Sprintf("%d,%03d of 10,000 nodes moved", moved/1000, moved%1000))
}

func TestNodeInTwoCommunitiesIsExplained(t *testing.T) {
	edges := ringOfCliques(12, 12, 12, 12, 12, 12)
	for u := range 12 {
		edges += fmt.Sprintf("both,c0-%d\n", u)
		if u < 8 {
			edges += fmt.Sprintf("both,c3-%d\n", u)
		}
	}
	p := open(t, testserver.Start(t))
	p.set("overlap=true")
	p.runFile("cliques.csv", edges)
	p.find("both")
	p.awaitText("#details", "Its 20 edges")
	p.await(`/Belongs to:\s+0\s+\(60%%\)\s*,\s+\d\s+\(40%%\)/.test(document.querySelector("#details").innerText)`)
	p.await(`/^0\s+60%%\s+\d\s+40%%$/.test(document.querySelector("#details .shares").innerText.trim())`)
}
