package browser

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eigencut/eigencut/tools/internal/testserver"
)

func TestVectorsAreAScatterPlot(t *testing.T) {
	// Three clouds on a line, with the middle one a quarter of the way along. Their sizes fix their numbers.
	rng := rand.New(rand.NewPCG(1, 2))
	table := "a,b,c\n"
	for cloud, centre := range []float64{0, 20, 80} {
		for range 60 - 10*cloud {
			table += fmt.Sprintf("%.3f,%.3f,%.3f\n", centre+rng.NormFloat64(), centre+rng.NormFloat64(), rng.NormFloat64())
		}
	}
	p := open(t, testserver.Start(t))
	p.set("input=vectors&k=3")
	p.runFile("clouds.csv", table)
	p.awaitText("#graph-caption", "Every vector")
	first, middle, last := p.ink(0), p.ink(1), p.ink(2)
	if share := (middle.X - first.X) / (last.X - first.X); !(math.Abs(share-0.25) < 0.03) {
		t.Errorf("the middle cloud lies %.2f of the way along", share)
	}
	p.openLargest()
	p.awaitText("#graph-caption", "Every vector")
}

func TestTwoSidesAreToldApart(t *testing.T) {
	p := open(t, testserver.Start(t))
	p.set("bipartite=true&k=2")
	table := "user,item\nu0,i19\n"
	for user := range 20 {
		for item := range 4 {
			table += fmt.Sprintf("u%d,i%d\n", user, 16*(user/10)+item)
		}
	}
	p.runFile("plays.csv", table)
	p.awaitText("#graph-caption", "hollow")
	p.openLargest()
	p.await(`document.querySelectorAll("#members .solid").length === 10 && document.querySelectorAll("#members .hollow").length === 4`)
}

func TestDirectedGraphShowsItsFlows(t *testing.T) {
	p := open(t, testserver.Start(t))
	p.set("directed=true&k=3")
	// Each group sends only to the next. Their sizes fix their numbers.
	group := func(u int) int { return min(u/40, 1) + min(u/70, 1) }
	p.runFile("cycle.csv", randomGraph(90, func(u, v int) float64 {
		if group(v) == (group(u)+1)%3 {
			return 0.5
		}
		return 0
	}))
	p.awaitText("#graph-caption", "flows")
	p.click(`#communities [value="0"]`)
	p.await(`/Sends to:\s+1\s+\(100%%\)\s+Receives from:\s+2\s+\(100%%\)/.test(document.querySelector("#details").innerText)`)
}

func TestFlowsSayWhenTheyLeaveCommunitiesOut(t *testing.T) {
	p := open(t, testserver.Start(t))
	p.set("directed=true&k=70")
	p.runFile("ring.csv", ringOfCliques(slices.Repeat([]int{8}, 70)...))
	p.click(`#communities [value="0"]`)
	p.awaitText("#details", "only the first 64 of the 70 communities")
}

func TestReversedArcsAreNotCalledMerged(t *testing.T) {
	p := open(t, testserver.Start(t))
	p.set("directed=true")
	p.runFile("arcs.csv", "source,target\na,b\nb,a\nb,c\n")
	p.wantFigure("Linked pairs", "2")
	p.awaitText("#reading-report", "1 row repeated or reversed another.")
}
