package browser

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/eigencut/eigencut/tools/internal/testserver"
)

// randomGraph joins each pair of nodes with the given probability. Node i is "nI".
func randomGraph(nodes int, probability func(u, v int) float64) string {
	rng := rand.New(rand.NewPCG(1, 2))
	var edges strings.Builder
	edges.WriteString("source,target\n")
	for u := range nodes {
		for v := range nodes {
			if rng.Float64() < probability(u, v) {
				fmt.Fprintf(&edges, "n%d,n%d\n", u, v)
			}
		}
	}
	return edges.String()
}

func TestDownAndUpThroughTheLevels(t *testing.T) {
	p := open(t, testserver.Start(t))
	p.set("levels=true")
	// Three groups of 80 nodes, each of four teams of 20.
	p.runFile("nested.csv", randomGraph(240, func(u, v int) float64 {
		switch {
		case u <= v:
			return 0
		case u/20 == v/20:
			return 0.9
		case u/80 == v/80:
			return 0.15
		}
		return 0.003
	}))
	wantSizes := func(want ...string) {
		t.Helper()
		if got := p.column(2); !slices.Equal(got, want) {
			t.Fatalf("under %q the sizes are %v, want %v", p.text("#trail"), got, want)
		}
	}
	p.choose("#level", "0")
	wantSizes("80", "80", "80")
	p.openLargest()
	wantSizes("20", "20", "20", "20")
	p.click("#list-members")
	p.await(`document.querySelectorAll("#members button").length === 80`)
	p.click("#list-communities")
	p.openLargest()
	p.do(chromedp.Reload())
	p.await(`document.querySelectorAll("#members button").length === 20 && document.querySelectorAll("#trail li").length === 3`)
	p.awaitText("#graph-caption", "Every node and edge")

	p.click("#trail li:nth-child(2) a")
	p.awaitShown(`#communities [aria-pressed="true"]`)
	wantSizes("20", "20", "20", "20")
	evaluate[chromedp.Void](p, "history.back()")
	p.awaitText("#list-title", "Members")
	p.click("#trail a")
	p.awaitText("#list-title", "Communities")
	wantSizes("80", "80", "80")
}

func TestSizeOptionsTakeThePlaceOfK(t *testing.T) {
	p := open(t, testserver.Start(t))
	p.set("k=2")
	p.runFile("cliques.csv", ringOfCliques(8, 8, 8, 8))
	p.rerun("max_size=8")
	p.wantFigure("Communities", "4")
	p.set("max_size=")
	p.rerun("method=modularity&resolution=0.01")
	p.wantFigure("Communities", "1")
}

func TestFindByPartOfADisplayNameInALargeGraph(t *testing.T) {
	const cliques, size = 1000, 5
	var gml strings.Builder
	gml.WriteString("graph [\n")
	for u := range cliques * size {
		fmt.Fprintf(&gml, "node [ id %d label \"Person %04d of team %d\" ]\n", u, u, u/size)
		for v := u - u%size; v < u; v++ {
			fmt.Fprintf(&gml, "edge [ source %d target %d ]\n", u, v)
		}
	}
	p := open(t, testserver.Start(t))
	p.runFile("teams.gml", gml.String()+"]\n")
	p.click("#communities th button")
	p.awaitText("#details", "Most central: Person")

	p.fill("#find-node", "TEAM 987")
	p.await(`document.querySelectorAll("#matches button").length === %d`, size)
	p.find("son 4936")
	p.awaitText("#members", "Person 4939 of team 987")
	p.awaitText("#details .shares", "100%")
	p.awaitText("#details", "Person 4935 of team 987")
	p.awaitText("#graph-caption", "Every node and edge")
}

func TestLargeCommunityIsDrawnAroundTheNodeThatWasFound(t *testing.T) {
	p := open(t, testserver.Start(t))
	p.click("#tab-model")
	p.fill("#source-model [name=nodes]", "40000")
	p.rerun("")
	p.openLargest()
	p.awaitText("#graph-caption", "A connected part: 600 of")
	p.click("#members-pager .forward")
	p.awaitText("#members-pager", "101–200 of")
	p.find("39999")
	ring := evaluate[bool](p, `(canvas => {
		const { data } = canvas.getContext("2d").getImageData(canvas.width / 2 - 15, canvas.height / 2 - 15, 30, 30);
		return data.some((red, i) => i %% 4 === 0 && red === 0x1a && data[i + 1] === 0x1f && data[i + 3] === 255);
	})(document.querySelector("#graph"))`)
	if !ring {
		t.Error("the node's ring is not in the middle of the drawing")
	}
}
