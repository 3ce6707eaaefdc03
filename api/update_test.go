package api

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"
)

func TestAnUpdateEqualsUploadingTheChangedList(t *testing.T) {
	s, rng := newSite(t), rand.New(rand.NewPCG(9, 10))
	for trial := range 40 {
		query := []string{"", "directed=true", "bipartite=true", "source_prefix=u:&target_prefix=i:"}[trial%4]
		weighted := trial%8 >= 4
		var rows []string
		var pairs [][2]int
		for len(rows) < 70 {
			u, v := rng.IntN(len(rows)+5), rng.IntN(len(rows)+5)
			if u == v || slices.Contains(pairs, [2]int{u, v}) || query == "" && slices.Contains(pairs, [2]int{v, u}) {
				continue
			}
			row := fmt.Sprintf("[%d,%d]", u, v)
			if weighted {
				row = fmt.Sprintf("[%d,%d,%d]", u, v, 1+rng.IntN(9))
			}
			rows, pairs = append(rows, row), append(pairs, [2]int{u, v})
		}
		list := func(rows []string) string { return "[" + strings.Join(rows, ",") + "]" }
		store := func(query, body string) string {
			return s.send("POST /v1/graphs?"+query, body).is(201).header.Get("Location")
		}
		base, removed, added := rows[:60], rows[50:60], slices.Concat(rows[60:], rows[:1], rows[59:60])
		updated := store("", fmt.Sprintf(`{"remove": %s, "base": %q, "add": %s}`, list(removed), path.Base(store(query, list(base))), list(added)))
		uploaded := store(query, list(slices.Concat(rows[:50], added)))

		same(t, query+" edges", s.edgesOf(updated, ""), s.edgesOf(uploaded, ""))
		var figures, labels [2]string
		for i, graph := range []string{updated, uploaded} {
			g := decode[graphView](s.get(graph))
			figures[i] = fmt.Sprint(g.Nodes, g.Edges, g.Weighted, g.TotalWeight, g.ReadAs)
			labels[i] = s.send("POST /v1/cluster?format=csv", fmt.Sprintf(`{"graph": %q}`, g.ID)).is(200).body
		}
		same(t, query+" figures", figures[0], figures[1])
		same(t, query+" labels", labels[0], labels[1])
	}
}

func TestAnUpdateIsReadAsItsBaseWas(t *testing.T) {
	const prefixes, rows = "source_prefix=u&target_prefix=i", "source,target\nute,ice\nbob,ice\nbob,tea\n"
	const changed = "source,target\nbob,ice\nbob,tea\numa,ice\n"
	const weighted = "source,target,weight\na,b,2\nb,c,3\n"
	s := newSite(t)
	store := func(query, body string) string {
		return s.send("POST /v1/graphs?"+query, body).is(201).header.Get("Location")
	}
	undirected := func(graph string) string {
		edges := strings.Fields(s.edgesOf(graph, ""))
		for i, edge := range edges {
			edges[i] = fmt.Sprint(slices.Sorted(strings.SplitSeq(edge, ",")))
		}
		slices.Sort(edges)
		return strings.Join(edges, " ")
	}
	for _, c := range []struct{ name, query, base, members, want string }{
		{"ids that begin like their prefix", prefixes, rows, `"add": [["uma", "ice"]], "remove": [["ute", "ice"]]`, changed},
		{"ids as downloads have them", prefixes, rows, `"add": [["uuma", "iice"]], "remove": [["uute", "iice"]]`, changed},
		{"known ids in both ways", prefixes, rows, `"add": [["uma", "iice"]], "remove": [["uute", "ice"]]`, changed},
		{"ignored weights", "weight=none", weighted, `"add": [["c", "d", 5]]`, weighted + "c,d,5\n"},
	} {
		updated := store("", fmt.Sprintf(`{"base": %q, %s}`, path.Base(store(c.query, c.base)), c.members))
		uploaded := store(c.query, c.want)
		same(t, c.name, undirected(updated), undirected(uploaded))
		same(t, c.name+": weighted", decode[graphView](s.get(updated)).Weighted, decode[graphView](s.get(uploaded)).Weighted)
	}
}

func TestUpdatesThatCannotBeMade(t *testing.T) {
	s := newSite(t)
	graph, _ := s.store(cliques)
	update := func(members string) *answer {
		return s.send("POST /v1/graphs", fmt.Sprintf(`{"base": %q, %s}`, path.Base(graph), members))
	}
	got := decode[graphView](update(`"remove": [["zoe", "xia"], ["ann", "zoe"], ["no", "body"]]`).is(201))
	same(t, "edges and notes", fmt.Sprint(got.Edges, got.Notes), "8 [Edges to remove that the base does not have: 2.]")
	update(`"add": [["a", "b"], ["c"]]`).refuses(400, "invalid_input", "edge 2 of add")
	update(`"add": [["a", "b", -1]]`).refuses(400, "invalid_weight")
	update(`"add": [], "edges": [[1, 2]]`).refuses(400, "invalid_input", "both")
	update(`"add": [], "directed": true`).refuses(400, "invalid_option", "stored graph")
	s.send("POST /v1/graphs", `{"add": [[1, 2]]}`).refuses(400, "invalid_input", "base")
	s.send("POST /v1/graphs", `{"base": "gone", "add": [[1, 2]]}`).refuses(404, "not_found", "base")
	s.send("POST /v1/cluster", fmt.Sprintf(`{"base": %q, "add": []}`, path.Base(graph))).refuses(400, "invalid_input", "/v1/graphs")
	same(t, "the base", len(strings.Fields(s.edgesOf(graph, ""))), 9)
}
