package graphio

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

var requests = []struct{ name, text, want string }{
	{"pairs", `[[1, 2], ["2", 3]]`, numberPath},
	{"edges", "{\"k\": 2, \"edges\": [\n[\"a\",\"b\"],\n[\"\\u0062\",\"c\"]], \"refine\": false, \"name\": null}", wordPath + "[{k 2} {refine false}]"},
	{"weights", `{"edges": [["a", "b", 0.5], ["b", "c", "2"], ["c", "d"]]}`, weightedPath + " c~d=1"},
	{"attributes", `[["a", "b", {"weight": 0.5, "x": [1]}], ["b", "c", {"weight": 2}]]`, weightedPath},
	{"numbers as text", `[[12345678901234567890, 12345678901234567891], [1e3, 1000], [7, "007"]]`, "007~7 1000~1e3 12345678901234567890~12345678901234567891"},
	{"many pairs", "[[1,2]" + strings.Repeat(",[2,3], [3, 2]", 9) + "]", numberPath},
	{"many triples", "[[1,2]" + strings.Repeat(",\n [ \"a\", 7, 0.5 ],[\"7\",\"\\u0061\"]", 4) + "]", "1~2=1 7~a=6"},
	{"reading options", `{"source_prefix": "u", "edges": [[1, 1], [1, 1]], "repeats": "count"}`, "1~u1=2[{source_prefix u} {repeats count}]"},
	{"stored graph", `{"graph": "g1", "seed": 7}`, "g1[{seed 7}]"},
	{"model", `{"model": {"sizes": [5, 6], "d": {"power_law": 2.5}}}`, `{"sizes": [5, 6], "d": {"power_law": 2.5}}`},
	{"ids in braces are no JSON", "{A1},{B2}\n{B2},{C3}\n", "{A1}~{B2} {B2}~{C3}"},
}

func TestRequests(t *testing.T) {
	for _, c := range requests {
		t.Run(c.name, func(t *testing.T) {
			body, err := readCounted(t, strings.NewReader(c.text), Config{})
			if err != nil {
				t.Fatal(err)
			}
			got := body.GraphID + string(body.Model)
			if body.Dataset != nil {
				got = spell(body.Dataset)
			}
			if body.Members != nil {
				got += fmt.Sprint(body.Members)
			}
			if got != c.want {
				t.Errorf("request = %s, want %s", got, c.want)
			}
		})
	}
}

func TestRefusedRequests(t *testing.T) {
	for _, c := range []struct {
		text, code string
		line       int64
		mention    string
	}{
		{`{"k": 2}`, input.CodeInvalid, 0, "names no graph"},
		{`{"edges": []}`, input.CodeEmpty, 0, "at least one pair"},
		{`{"modle": {"nodes": 5}}`, input.CodeOption, 1, "graph, edges, vectors or model"},
		{`{"graph": "g", "edges": [[1, 2]]}`, input.CodeInvalid, 1, "both graph and edges"},
		{"[[1, 2],\n[3]]", input.CodeInvalid, 2, "edge 2"},
		{"[[1, 2],\n[\"a\", 2],\n[\"\xff\", 2]]", input.CodeText, 3, "not valid text"},
		{"[[1, 2],\n[\"a\", 2],\n[3, 2, 1e999]]", input.CodeWeight, 3, "finite"},
		{`[[1, null]]`, input.CodeInvalid, 1, "edge 1"},
		{`[[1, 2, 3, 4]]`, input.CodeInvalid, 1, "edge 1"},
		{`[[1, ""]]`, input.CodeInvalid, 1, "empty"},
		{`[[1, "\ud800"]]`, input.CodeText, 1, "not valid text"},
		{"[[1, 2],\n\n[2, 3, -1]]", input.CodeWeight, 3, "negative"},
		{`[[1, 2, NaN]]`, input.CodeWeight, 1, "finite"},
		{`[[1, 2],]`, input.CodeInvalid, 1, "comma"},
		{`[[1, 2], [01, 2], [3, 4], [5, 6], [7, 8], [9, 10]]`, input.CodeInvalid, 1, "broken"},
		{`{"edges": [[1, 2]`, input.CodeInvalid, 1, "whole file"},
		{`{'edges': [[1, 2]]}`, input.CodeInvalid, 1, "double quotes"},
		{`{"edges": [[1, 2]]} {}`, input.CodeInvalid, 1, "one JSON value"},
		{`{"edges": [[1, 2, 3]], "weight": "none"}`, input.CodeOption, 1, "before"},
	} {
		t.Run(c.text, func(t *testing.T) {
			_, err := readCounted(t, strings.NewReader(c.text), Config{})
			checkRefusal(t, err, c.code, c.line, c.mention)
		})
	}
}

// FuzzJSONPairs holds the fast path for edges to encoding/json: what is read must be JSON, with as many rows.
func FuzzJSONPairs(f *testing.F) {
	f.Add(`[1, 2], ["a", 3, 0.5],[4,5],[5,6],[6,7],[7,8],[8,9],[9,10],["\u0061", -1]`)
	f.Fuzz(func(t *testing.T, rest string) {
		text := "[[0, 1], " + rest + "]"
		d, err := readString(t, text, "weight=none")
		if err != nil {
			return
		}
		var rows [][]json.RawMessage
		if err := json.Unmarshal([]byte(text), &rows); err != nil || int64(len(rows)) != d.Info.Edges+d.Info.MergedRows+d.Info.SelfLoops {
			t.Errorf("%s has %d rows (%v), but is read as %+v", text, len(rows), err, d.Info)
		}
	})
}

// Escapes make the fast path and the decoder take turns, all through many windows.
func TestLongRequestKeepsItsPlace(t *testing.T) {
	const edges = 30_000
	text := "{\"edges\": [\n" + numberedRows(edges, func(i int) string {
		if i%97 == 0 {
			return fmt.Sprintf(`["\u0061%d", %d],`, i, i)
		}
		return fmt.Sprintf("[%d, %d],", i, i+1)
	})
	body, err := readCounted(t, strings.NewReader(text+`["x", "y"]], "k": 3}`), Config{})
	if err != nil || body.Dataset.Info.Edges != edges+1 || fmt.Sprint(body.Members) != "[{k 3}]" {
		t.Errorf("request = %+v, %v", body, err)
	}
	_, err = readCounted(t, strings.NewReader(text+"[1]]}"), Config{})
	checkRefusal(t, err, input.CodeInvalid, edges+2, fmt.Sprint("edge ", edges+1))
}
