package api

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/eigencut/eigencut/internal/job"
)

// clouds is a table whose row i is named by its distance from the end, and lies near (100·(i mod 3), 0, …).
func clouds(rows, dimensions int) string {
	rng := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for i := range rows {
		fmt.Fprintf(&text, "p%d,%.3f", rows-i, 100*float64(i%3)+rng.NormFloat64())
		for range dimensions - 1 {
			fmt.Fprintf(&text, ",%.3f", rng.NormFloat64())
		}
		text.WriteString("\n")
	}
	return text.String()
}

func TestVectorsComeBackInOrderAndTakeNewOnes(t *testing.T) {
	s, body := newSite(t), clouds(90, 3)
	stored := decode[graphView](s.send("POST /v1/graphs?input=vectors&neighbors=8", body).is(http.StatusCreated))
	same(t, "dimensions", stored.Dimensions, 3)
	same(t, "neighbors", stored.ReadAs.Neighbors, 8)
	direct := s.send("POST /v1/cluster?input=vectors&neighbors=8&k=3", body).labels()
	for i, row := range direct.Labels {
		same(t, "node", row.Node, fmt.Sprint("p", 90-i))
		same(t, "community", row.Community, direct.Labels[i%3].Community)
	}
	for _, location := range []string{s.run("input=vectors&neighbors=8&k=3", body), s.run("k=3", `{"graph": "`+stored.ID+`"}`)} {
		same(t, "groups", s.get(location+"/labels").labels().groups(), direct.groups())
		same(t, "edges", s.job(location).Graph.Edges, stored.Edges)
		for _, points := range []string{`{"vectors": [[200, 0, 0], [1, 1, 0]], "ids": ["x", "p1"]}`, "id,a,b,c\nx,200,0,0\np1,1,1,0\n"} {
			placed := s.send("POST "+location+"/assign", points).labels()
			same(t, "new nodes", strings.Join(placed.nodes(), " "), "x p1")
			same(t, "the far cloud", placed.Labels[0].Community, direct.Labels[2].Community)
			same(t, "the near cloud", placed.Labels[1].Community, direct.Labels[0].Community)
		}
		s.send("POST "+location+"/assign", `{"vectors": [[1, 2]]}`).refuses(http.StatusBadRequest, "invalid_request", "have 3")
		s.send("DELETE "+location, "").is(http.StatusNoContent)
	}
	s.send("DELETE /v1/graphs/"+stored.ID, "").is(http.StatusNoContent)
	s.untilNothingIsHeld()
}

func TestCancelWhileSearching(t *testing.T) {
	s := newSite(t, func(set *settings) { set.service.MemoryLimit = 16 << 30 })
	location := s.submit("input=vectors&neighbors=300", clouds(40_000, 24))
	s.until("it searches", func() bool { return s.job(location).Progress.Stage == job.StageNeighbors })
	s.cancel(location)
	s.removeCanceled(location)
}

func TestSearchIsAdmitted(t *testing.T) {
	s, body := newSite(t, func(set *settings) { set.service.MemoryLimit = 256 << 20 }), clouds(20_000, 2)
	for _, route := range []string{"cluster", "jobs", "graphs"} {
		s.send("POST /v1/"+route+"?input=vectors&neighbors=1000", body).refuses(http.StatusRequestEntityTooLarge, "too_large", "--memory-limit")
	}
	s.untilNothingIsHeld()
}

func TestCloudsAreNotCutIntoPatches(t *testing.T) {
	s := newSite(t)
	s.send("POST /v1/jobs?input=vectors&refine=false", clouds(30, 2)).refuses(http.StatusBadRequest, "invalid_option", "give k")
	s.send("POST /v1/jobs?input=vectors&weighting=distance", clouds(30, 2)).refuses(http.StatusBadRequest, "invalid_option", "nearer")
	for _, query := range []string{"", "&levels=true", "&embedding=true", "&overlap=true", "&max_size=5000"} {
		location := s.run("input=vectors"+query, clouds(6000, 30))
		found := s.job(location).Result
		if found.K > 12 {
			t.Errorf("%s: three clouds make %d communities", query, found.K)
		}
		again := s.run("input=vectors&previous="+s.job(location).ID+query, clouds(6000, 30))
		same(t, "groups with previous", s.get(again+"/labels").labels().groups(), s.get(location+"/labels").labels().groups())
	}
}

func TestProjection(t *testing.T) {
	type pointList struct {
		Points []struct {
			Node        string
			Coordinates []float64
		}
	}
	s := newSite(t)
	graph, request := s.store(`{"vectors": [[9, 9], [0, 0], [9, 8], [0, 1], [8, 9], [1, 0], [1, 1]], "ids": ["a", "b", "c", "d", "e", "f", "g"], "neighbors": 2}`)
	job := s.job(s.run("k=2", request)).ID
	points := func(query string) pointList {
		return decode[pointList](s.get(graph + "/projection" + query).is(http.StatusOK))
	}
	same(t, "the smaller community", fmt.Sprint(points("?community=1&job="+job).Points), "[{a [9 9]} {c [9 8]} {e [8 9]}]")
	same(t, "all points", len(points("").Points), 7)
	same(t, "sampled points", len(points("?sample=3").Points), 3)
	s.get(graph+"/projection?community=1").refuses(http.StatusBadRequest, "invalid_option", "job")
	edges, _ := s.store(cliques)
	s.get(edges+"/projection").refuses(http.StatusUnprocessableEntity, "unfit", "vectors")
}
