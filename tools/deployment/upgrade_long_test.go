//go:build long

package deployment

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/big"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// releases are the commits whose data and documented commands must keep working. The first wrote format 1.
var releases = []string{"59112c7"}

func TestUpgrade(t *testing.T) {
	for _, commit := range releases {
		t.Run(commit, func(t *testing.T) { checkRelease(t, commit) })
	}
}

// checkRelease builds a release from the repository's history.
func checkRelease(t *testing.T, commit string) {
	source := t.TempDir()
	run(t, root, "sh", "-c", `git archive "$0" | tar -x -C "$1"`, commit, source)
	run(t, source, "go", "build", "-o", "eigencut", "./cmd/server")
	old := filepath.Join(source, "eigencut")

	t.Run("data directory", func(t *testing.T) { checkUpgrade(t, old, "--data-dir="+t.TempDir()) })
	t.Run("cluster", func(t *testing.T) { checkUpgrade(t, old, startNATS(t).flag) })
	t.Run("documented commands", func(t *testing.T) {
		manual := read(t, filepath.Join(source, "docs/api.md"))
		was, is := followManual(t, manual, old), followManual(t, manual, eigencut(t))
		if len(was) == 0 || !slices.Equal(was, is) {
			t.Errorf("the answers were\n%s\nand are\n%s", strings.Join(was, "\n"), strings.Join(is, "\n"))
		}
		t.Logf("compared the status and media type of %d answers", len(is))
	})
}

// followManual runs a page's shell blocks, and returns the status and media type of each answer.
// It fails where jq finds nothing.
func followManual(t *testing.T, manual, binary string) []string {
	script := `set -eo pipefail
curl() { command curl -sS -w '%{stderr}%{http_code} %{content_type}\n' "$@" 2>>answers; }
jq() { command jq -e "$@"; }
`
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(manual, -1) {
		script += block[1]
	}
	dir := t.TempDir()
	run(t, dir, "bash", "-c", strings.ReplaceAll(script, "localhost:8080", *startNode(t, binary).url.Load()))
	answers := strings.Split(strings.TrimSpace(read(t, filepath.Join(dir, "answers"))), "\n")
	for i, answer := range answers {
		// Whether a job has ended by the time of the answer is a matter of chance.
		answers[i] = strings.Replace(answer, "202", "200", 1)
	}
	return answers
}

func checkUpgrade(t *testing.T, old, storeFlag string) {
	n := startNode(t, old, storeFlag, "--shutdown-timeout=1ms")
	var routes, graphs, jobs []string
	for i, upload := range []struct{ body, options string }{
		{cliques("large", 600), "k=2&embedding=true"}, // several messages in the store
		{"1,2,0.5\n2,30,1e-3\n30,1,2\n30,400,0.1\n400,5,1\n5,6,1\n6,400,7\n", "k=2&embedding=true&seed=18446744073709551615"},
		{`{"nodes": [{"id": "007", "label": "Bond"}, {"id": "é"}, {"id": 7}, {"id": "alone"}], "links": [{"source": "007", "target": "é"}, {"source": "é", "target": 7}]}`, ""},
		{`{"model": {"nodes": 2000, "communities": 2, "p": 0.1, "q": 0.005}}`, "k=2&method=split"},
		{`{"model": {"nodes": 50000, "communities": 5, "mean_degree": 20, "mixing": 0.1}}`, "embedding=true"},
	} {
		g, err := n.record("POST /v1/graphs", upload.body)
		must(t, err)
		j, err := n.record(fmt.Sprintf("POST /v1/jobs?name=run%d&%s", i, upload.options), fmt.Sprintf(`{"graph": %q}`, g.ID))
		must(t, err)
		n.expectSuccess(j.ID)
		graphs, jobs = append(graphs, g.ID), append(jobs, j.ID)
		routes = append(routes, "/v1/graphs/"+g.ID, "/v1/graphs/"+g.ID+"/edges?format=csv",
			"/v1/jobs/"+j.ID, fmt.Sprintf("/v1/jobs/@run%d/labels?format=csv", i), "/v1/jobs/"+j.ID+"/communities")
		if strings.Contains(upload.options, "embedding") {
			routes = append(routes, "/v1/jobs/"+j.ID+"/embedding?format=csv")
		}
	}
	before := map[string]string{}
	for _, route := range routes {
		answer, err := n.call("GET "+route, nil)
		must(t, err)
		before[route] = answer
	}
	unfinished := n.submit(model(200_000))
	n.stop()

	n = startNode(t, eigencut(t), storeFlag)
	for _, route := range routes {
		answer, err := n.call("GET "+route, nil)
		must(t, err)
		expectWithin(t, route, parse(t, before[route]), parse(t, answer))
	}
	n.expectSuccess(unfinished)
	for i, id := range jobs {
		next := n.expectSuccess(n.submit(fmt.Sprintf(`{"graph": %q, "previous": %q}`, graphs[i], id)))
		if changes := next.Result.Changes; changes.Compared == 0 || changes.Moved > changes.Compared/100 {
			t.Errorf("starting from job %d, %d of %d nodes moved", i, changes.Moved, changes.Compared)
		}
	}
	t.Logf("compared %d answers, and started from %d jobs", len(routes), len(jobs))
}

// parse reads JSON, or else CSV as the text of each column.
func parse(t *testing.T, answer string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(answer))
	if decoder.UseNumber(); decoder.Decode(&value) == nil {
		return value
	}
	rows, err := csv.NewReader(strings.NewReader(answer)).ReadAll()
	must(t, err)
	columns := map[string]any{}
	for i, name := range rows[0] {
		var cells []string
		for _, row := range rows[1:] {
			cells = append(cells, row[i])
		}
		columns[name] = strings.Join(cells, "\n")
	}
	return columns
}

// expectWithin allows for members that have been added, and for the latest run of a name having no expires_at.
func expectWithin(t *testing.T, path string, was, is any) {
	switch was := was.(type) {
	case map[string]any:
		members, _ := is.(map[string]any)
		for name := range was {
			if name != "expires_at" || members[name] != nil {
				expectWithin(t, path+"."+name, was[name], members[name])
			}
		}
	case []any:
		items, _ := is.([]any)
		if len(items) != len(was) {
			t.Fatalf("%s had %d items, and has %d", path, len(was), len(items))
		}
		for i := range was {
			expectWithin(t, fmt.Sprintf("%s[%d]", path, i), was[i], items[i])
		}
	case json.Number: // by its exact value, however it is written
		want, _ := new(big.Rat).SetString(was.String())
		if got, ok := new(big.Rat).SetString(fmt.Sprint(is)); !ok || got.Cmp(want) != 0 {
			t.Errorf("%s was %v, and is %v", path, was, is)
		}
	default:
		if was != is {
			t.Errorf("%s was %.200q, and is %.200q", path, fmt.Sprint(was), fmt.Sprint(is))
		}
	}
}
