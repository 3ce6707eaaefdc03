package api

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"
)

// bridged joins the two cliques by one edge.
const bridged = cliques + "dan,xia\n"

func (s *site) edgesOf(graph, query string) string {
	s.t.Helper()
	rows := strings.Fields(s.get(graph + "/edges?format=csv&" + query).is(200).body)[1:]
	slices.Sort(rows)
	return strings.Join(rows, " ")
}

func TestExplainCountsANodesEdges(t *testing.T) {
	s := newSite(t)
	graph, request := s.store("source,target,weight\na,b,5\na,c,4\nb,c,6\nx,y,5\nx,z,5\ny,z,5\na,x,1\na,y,0.5\n")
	job := s.run("k=2", request)
	labels := s.labelsOf(job, "")
	got := decode[explanationView](s.get(job + "/explain?node=a&limit=3").is(200))
	same(t, "the node", fmt.Sprint(got.Community, got.Degree, got.Weight, *got.RunnerUp), fmt.Sprint(labels["a"], 4, 10.5, labels["x"]))
	same(t, "its ties", fmt.Sprint(got.Communities), fmt.Sprint([]tieView{{labels["a"], 2, 9}, {labels["x"], 2, 1.5}}))
	same(t, "its neighbors", fmt.Sprint(viewAll(got.Neighbors, func(n *neighborView) string { return n.Node })), "[b c x]")
	same(t, "a runner-up without a second tie", decode[explanationView](s.get(job+"/explain?node=z")).RunnerUp, nil)

	s.get(job+"/explain").refuses(400, "invalid_option", "node")
	s.get(job+"/explain?node=nobody").refuses(404, "not_found", "nobody")
	s.get(s.run("k=2", cliques)+"/explain?node=ann").refuses(409, "graph_gone", "/v1/graphs")
	s.send("DELETE "+graph, "").is(204)
	s.get(job+"/explain?node=a").refuses(409, "graph_gone")
}

func TestAroundAnswersWithoutAJob(t *testing.T) {
	s := newSite(t)
	graph, _ := s.store(bridged)
	got := decode[surroundingView](s.get(graph + "/around?node=zoe").is(200))
	same(t, "the community", fmt.Sprint(got.Nodes, got.Volume, got.InnerWeight, got.CutWeight, got.Conductance), fmt.Sprint("[zoe yan xia] 7 3 1 ", 1.0/7))
	same(t, "under a cap", decode[surroundingView](s.get(graph+"/around?node=zoe&node=zoe&max_size=2").is(200)).Size, 2)
	s.get(graph+"/around").refuses(400, "invalid_request", "node")
	s.get(graph+"/around?node=ann&node=zoe&max_size=1").refuses(400, "invalid_request", "max_size")
	s.get(graph+"/around?node=nobody").refuses(404, "not_found")
}

func TestOneCommunitysEdges(t *testing.T) {
	s := newSite(t)
	graph, request := s.store(bridged)
	job := "job=" + path.Base(s.run("k=2", request))
	same(t, "inside", s.edgesOf(graph, job+"&community=1"), "xia,yan xia,zoe yan,zoe")
	same(t, "of no community", s.edgesOf(graph, job+"&community=7"), "")
	same(t, "sampled", len(strings.Fields(s.edgesOf(graph, job+"&community=0&sample=4"))), 4)
	same(t, "near a node", s.edgesOf(graph, job+"&community=1&max_nodes=2&node=zoe"), "xia,zoe")
	same(t, "near the center", len(strings.Fields(s.edgesOf(graph, job+"&community=0&max_nodes=3"))), 3)
	other, _ := s.store("zoe,new\nzoe,yan\nann,bob\n")
	same(t, "in another graph", s.edgesOf(other, job+"&community=1"), "zoe,yan")
	s.get(graph+"/edges?community=1").refuses(400, "invalid_option", "job")
	s.get(graph+"/edges?community=1&max_nodes=2&node=ann&"+job).refuses(422, "unfit", "ann")
}

func TestSearchFindsIDsAndDisplayNames(t *testing.T) {
	s := newSite(t)
	job := s.run("k=1", `{"nodes": [{"id": "joanna", "label": "Zoë"}, {"id": "17", "label": "ANN"}, {"id": "x", "label": "ΟΔΟΣ"}],
		"links": [{"source": "joanna", "target": "17"}, {"source": "17", "target": "x"}]}`)
	for text, want := range map[string]string{"Ann": "[17 joanna]", "ZO%C3%8B": "[joanna]", "7": "[17]", "%CF%82": "[x]", "nobody": "[]"} {
		same(t, text, fmt.Sprint(s.get(job+"/labels?search="+text).labels().nodes()), want)
	}
	same(t, "the central node's name", s.communitiesOf(job, "")[0].CentralLabels[0], "ANN")
}

func TestCommunitiesAreSortedAndFiltered(t *testing.T) {
	s := newSite(t)
	job := s.run("k=3", cliques+"p,q\n")
	for query, want := range map[string]string{
		"sort=size": "[2 1 0]", "sort=-volume&limit=2": "[0 1]", "sort=-cut": "[0 1 2]",
		"min_size=3": "[0 1]", "min_size=3&max_size=3": "[1]", "community=2&community=0": "[0 2]",
	} {
		same(t, query, fmt.Sprint(viewAll(s.communitiesOf(job, query), func(c *listedCommunity) int32 { return c.Community })), want)
	}
	s.get(job+"/communities?sort=color").refuses(400, "invalid_option", "-size")
	s.get(job+"/communities?level=0").refuses(422, "unfit", "levels=true")
}

func TestLevelsAreServedAndContinued(t *testing.T) {
	s, rows := newSite(t), groupedRows(rand.New(rand.NewPCG(7, 8)), 12)
	const options = "levels=true&max_size=12"
	job := s.run(options, edgeList(rows))
	result := s.job(job).Result
	if len(result.Levels) < 2 {
		t.Fatalf("the levels are %v, want several", result.Levels)
	}
	columns := decode[struct{ Labels []map[string]any }](s.get(job + "/labels").is(200)).Labels
	for level, count := range result.Levels {
		query := fmt.Sprint("level=", level)
		labels, communities := s.labelsOf(job, query), s.communitiesOf(job, query)
		same(t, "communities", len(communities), count)
		parents := map[int32]int32{}
		for _, c := range communities {
			parents[c.Community] = c.Parent
			same(t, "members", len(s.labelsOf(job, fmt.Sprint(query, "&community=", c.Community))), c.Size)
			if level+1 < len(result.Levels) {
				inside := s.communitiesOf(job, fmt.Sprint("level=", level+1, "&parent=", c.Community))
				same(t, "children", fmt.Sprint(c.Children), fmt.Sprint(viewAll(inside, func(c *listedCommunity) int32 { return c.Community })))
			}
		}
		for _, row := range columns {
			label := labels[fmt.Sprint(row["node"])]
			same(t, "the level's column", fmt.Sprint(row[fmt.Sprint("level_", level)]), fmt.Sprint(label))
			if level > 0 {
				same(t, "the parent", fmt.Sprint(row[fmt.Sprint("level_", level-1)]), fmt.Sprint(parents[label]))
			}
		}
	}
	s.get(job+"/labels?level=12").refuses(422, "unfit", "levels 0 to")

	next := s.run(options+"&previous="+path.Base(job), edgeList(rows[20:]))
	for level := range min(len(result.Levels), len(s.job(next).Result.Levels)) {
		s.checkChanges(job, next, fmt.Sprint("level=", level), map[string]bool{})
	}
	body, header := formOf("previous", s.get(job+"/labels?format=csv").body, "file", edgeList(rows[20:]))
	fromFile := s.send("POST /v1/cluster?format=csv&"+options, body, header).is(200).body
	same(t, "a labels file continues as its job does", fromFile == s.get(next+"/labels?format=csv").body, true)
}

func TestOverlapAndSidesHaveColumns(t *testing.T) {
	s := newSite(t)
	var rows []string
	for u := range 24 {
		for v := u / 12 * 12; v < u; v++ {
			rows = append(rows, fmt.Sprintf("%d,%d\n", u, v))
		}
		if u < 20 {
			rows = append(rows, fmt.Sprintf("both,%d\n", u))
		}
	}
	job := s.run("k=2&overlap=true", edgeList(rows))
	same(t, "overlapping nodes", *s.job(job).Result.Overlapping, 1)
	csv := s.get(job + "/labels?node=both&node=0&format=csv").body
	same(t, csv, strings.Contains(csv, ",0:0.6 1:0.4\n") && strings.HasSuffix(csv, ",0:1\n"), true)
	s.get(job + "/labels").is(200)
	s.send("POST /v1/cluster?overlap=true&directed=true", cliques).refuses(400, "invalid_option", "directed")

	sides := s.send("POST /v1/cluster?bipartite=true&method=modularity&format=csv", "source,target\na,a\n").is(200).body
	same(t, "sides", sides, "node,community,label,side\nleft:a,0,a,left\nright:a,0,a,right\n")
}
