package graphio_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/eigencut/eigencut/internal/graphio"
)

func formatParquet[Row any](t testing.TB, rows ...Row) string {
	t.Helper()
	return formatFrame(t, "", rows...)
}

// formatFrame describes the index as pandas does.
func formatFrame[Row any](t testing.TB, index string, rows ...Row) string {
	t.Helper()
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, parquet.KeyValueMetadata("pandas", `{"index_columns": [`+index+`]}`)); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestParquetColumns(t *testing.T) {
	type wide struct {
		At    time.Time
		Tags  []string
		Dst   int64
		Src   uint64
		Value string
		Km    float32
	}
	type member struct {
		Name string
		A, B int32
	}
	type staff struct{ Employee, Dept, Manager string }
	type point struct{ X, Y float64 }
	type optional struct {
		Source, Target *float64
		Weight         *string
	}
	type repeated struct {
		Source int32 `parquet:",dict"`
		Target int32 `parquet:",dict"`
	}
	type sparse struct {
		Source, Target *string `parquet:",dict"`
	}
	type cells struct {
		Name    string
		A, B, C float64
	}
	type ticks struct {
		Name string
		X, Y bool
	}
	type lists struct {
		Node      int64
		Neighbors []int64 `parquet:",list"`
	}
	type flagged struct {
		Source, Target string
		Value          bool
	}
	type grouped struct {
		Source         int64
		Weight, Target []int64 `parquet:",list"`
	}
	type tagged struct {
		Node          string
		Follows, Tags []string `parquet:",list"`
	}
	type shuffled struct {
		Value []string `parquet:",list"`
		Node  string
		Row   int64 `parquet:"__index_level_0__"`
	}
	type degrees struct {
		Degree    int64
		Neighbors []string `parquet:",list"`
		Row       string   `parquet:"__index_level_0__"`
	}
	type bare struct {
		Neighbors []int64 `parquet:",list"`
	}
	type friends struct{ Best, Second int64 }
	type owned struct{ Best, Second, Person int64 }
	type numbered struct {
		Node, Best string
		Row        int64 `parquet:"__index_level_0__"`
	}
	type nearest struct{ N1, N2, N3 int64 }
	type ranked struct{ First, Second, Third int64 }
	type counted struct {
		No, Node, Degree int64
		Neighbors        []int64 `parquet:",list"`
	}
	type targets struct{ Target int64 }
	type marks struct{ X, Y bool }
	const unnamedIndex = `"__index_level_0__"`
	twoLists := formatParquet(t, tagged{"a", []string{"b"}, []string{"x"}})
	adjacent := formatParquet(t, lists{1, []int64{2, 3}}, lists{4, nil}, lists{2, []int64{3}})
	var late []sparse
	for i := range 900 {
		late = append(late, sparse{new("a"), new("bc"[i%2:])})
	}
	table := formatParquet(t, wide{Tags: []string{"x", "y"}, Dst: -1, Src: math.MaxUint64, Value: "v", Km: 0.5}, wide{Dst: 7, Src: 0, Km: 2})
	for _, c := range []formatCase{
		{"usual names", "", table, "-1-18446744073709551615 0-7"},
		{"named weight and prefix", "weight=km&target_prefix=x", table, "0-x7:2 18446744073709551615-x-1:0.5"},
		{"a time as the weight", "weight=At", table, `the column "At" holds neither`},
		{"an id as the weight", "weight=Src", table, "names a column of node ids"},
		{"whole floats, and text as the weight", "", formatParquet(t, optional{new(1.0), new(2.0), new("2.5")}), "1-2:2.5"},
		{"null id", "", formatParquet(t, optional{new(1.0), new(2.0), new("1")}, optional{Source: new(1.0)}), `row 2: the row has no id in the column "Target"`},
		{"ids that recur", "", formatParquet(t, late...), "a-bc a-c"},
		{"null among ids that recur", "", formatParquet(t, slices.Insert(late, 700, sparse{Source: new("a")})...), "row 701: the row has no id"},
		{"NaN id", "", formatParquet(t, optional{new(math.NaN()), new(2.0), new("1")}), "has no id"},
		{"null weight", "", formatParquet(t, optional{new(1.0), new(2.0), nil}), "the weight is missing"},
		{"measurements", "", formatParquet(t, point{1, 2}, point{1.5, 3}), "input=vectors"},
		{"incidence", "", formatParquet(t, member{"x", 1, 0}, member{"y", 1, 1}, member{"z", 0, 1}), "not like node ids"},
		{"a category between the ids", "", formatParquet(t, staff{"a", "x", "b"}, staff{"b", "x", "c"}), "source=Employee&target=Manager"},
		{"a matrix", "", formatParquet(t, cells{"A", 0, 2, 0}, cells{"B", 2, 0, 0.5}, cells{"C", 0, 0.5, 0}), "A-B:2 B-C:0.5"},
		{"a bad cell", "", formatParquet(t, cells{"A", 0, 2, 0}, cells{"B", 2, 0, -1}, cells{"C", 0, -1, 0}), "row 2: the weight"},
		{"truth values", "input=incidence", formatParquet(t, ticks{"a", true, false}, ticks{"b", true, true}), "left:a-right:X left:b-right:X left:b-right:Y"},
		{"lists of neighbors", "input=adjacency", adjacent, "1-2 1-3 2-3 4"},
		{"truth values are no weights", "", formatParquet(t, flagged{"a", "b", false}), "a-b"},
		{"lists of weights first", "input=adjacency", formatParquet(t, grouped{1, []int64{9}, []int64{2}}), "1-2"},
		{"lists without the option", "", adjacent, "send input=adjacency"},
		{"two lists", "input=adjacency", twoLists, "name one with target"},
		{"a named list", "input=adjacency&target=follows", twoLists, "a-b"},
		{"nodes after their lists", "input=adjacency", formatFrame(t, unnamedIndex, shuffled{[]string{"b"}, "a", 5}, shuffled{[]string{"c"}, "b", 2}), "a-b b-c"},
		{"a node on two rows", "input=adjacency&target=follows", formatFrame(t, `{"name": "row", "start": 0, "stop": 2, "step": 1}`, tagged{"a", []string{"b"}, nil}, tagged{"a", []string{"c"}, nil}), "a-b a-c"},
		{"nodes in a range", "input=adjacency", formatFrame(t, `{"name": null, "start": 5, "stop": 7, "step": 1}`, bare{[]int64{6, 9}}, bare{[]int64{9}}), "5-6 5-9 6-9"},
		{"columns of neighbors beside a range", "input=adjacency", formatFrame(t, `{"name": "person", "start": 0, "stop": 2, "step": 1}`, friends{2, 3}, friends{3, 4}), "0-2 0-3 1-3 1-4"},
		{"columns of neighbors beside an index", "input=adjacency", formatFrame(t, `"Person"`, owned{2, 3, 7}, owned{3, 4, 5}), "2-7 3-5 3-7 4-5"},
		{"columns of neighbors beside row numbers", "input=adjacency", formatFrame(t, unnamedIndex, numbered{"a", "b", 5}, numbered{"b", "c", 2}), "a-b b-c"},
		{"lists beside row numbers under any name", "input=adjacency&target=follows", formatFrame(t, `{"name": "record", "start": 0, "stop": 3, "step": 1}`, tagged{"a", []string{"b"}, nil}, tagged{"b", []string{"c"}, nil}, tagged{"c", nil, nil}), "name one with source"},
		{"nearest neighbors of each row", "input=adjacency", formatFrame(t, `{"name": null, "start": 0, "stop": 3, "step": 1}`, nearest{2, 1, 1}, nearest{2, 0, 0}, nearest{0, 1, 1}), "0-1 0-2 1-2"},
		{"numbered nodes before their neighbors", "input=adjacency", formatFrame(t, `{"name": null, "start": 0, "stop": 2, "step": 1}`, nearest{1, 7, 8}, nearest{0, 8, 9}), "0-8 0-9 1-7 1-8"},
		{"nearest neighbors under ordinals", "input=adjacency", formatFrame(t, `{"name": null, "start": 0, "stop": 3, "step": 1}`, ranked{2, 1, 1}, ranked{2, 0, 0}, ranked{0, 1, 1}), "0-1 0-2 1-2"},
		{"row numbers and degrees before lists", "input=adjacency", formatParquet(t, counted{1, 7, 2, []int64{8, 9}}, counted{2, 8, 1, []int64{9}}, counted{3, 9, 1, []int64{7}}), "name one with source"},
		{"a numbered node on two rows", "input=adjacency", formatFrame(t, `{"name": null, "start": 0, "stop": 2, "step": 1}`, owned{1, 7, 8}, owned{1, 8, 9}), "1-7 1-8 1-9"},
		{"a matrix beside row numbers", "", formatFrame(t, `{"name": "row", "start": 0, "stop": 3, "step": 1}`, cells{"A", 0, 2, 0}, cells{"B", 2, 0, 1}, cells{"C", 0, 1, 0}), "A-B:2 B-C:1"},
		{"nodes in the index", "input=adjacency", formatFrame(t, unnamedIndex, degrees{1, []string{"b"}, "a"}, degrees{2, []string{"a", "c"}, "b"}), "a-b b-c"},
		{"sources in a range", "", formatFrame(t, `{"kind": "range", "name": "source", "start": 7, "stop": 4, "step": -2}`, targets{1}, targets{2}), "1-7 2-5"},
		{"rows in a range", "input=incidence", formatFrame(t, `{"kind": "range", "name": "user", "start": 101, "stop": 103, "step": 1}`, marks{true, false}, marks{false, true}), "left:101-right:X left:102-right:Y"},
		{"a range of other rows", "", formatFrame(t, `{"kind": "range", "name": "source", "start": 0, "stop": 1, "step": 1}`, targets{1}, targets{2}), "two columns"},
		{"no rows", "", formatParquet[optional](t), "no edges"},
		{"more rows than its size allows", "", formatParquet(t, make([]repeated, 30_000)...), "limit of 100000 bytes"},
	} {
		d, err := formatRead(t, strings.NewReader(c.file), c.query, graphio.Config{Limits: graphio.Limits{UnpackedBytes: 100_000}})
		if err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want %s", c.name, err, c.want)
		} else if err == nil && formatSummary(d) != c.want {
			t.Errorf("%s: %s, want %s", c.name, formatSummary(d), c.want)
		}
	}
}
