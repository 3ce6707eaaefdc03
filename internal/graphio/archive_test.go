package graphio_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/graphio/graphiotest"
)

// rewriteZip changes the text of each file in an archive.
func rewriteZip(t *testing.T, data string, change func(string) string) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	var files []string
	for _, file := range archive.File {
		text, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file.Name, change(string(text)))
	}
	return string(graphiotest.Zip(files...))
}

func TestArchives(t *testing.T) {
	sheet := func(name string, rows [][]any) graphiotest.Sheet { return graphiotest.Sheet{Name: name, Rows: rows} }
	type pair struct{ Source, Target string }
	zipped := func(files ...string) string { return string(graphiotest.Zip(files...)) }
	book := func(sheets ...graphiotest.Sheet) string { return string(graphiotest.Workbook(sheets...)) }
	edges := [][]any{{"from", "to", "weight"}, {"#a", 7, 0.125}, {}, {" b, \"c\"", 7, 2}}
	day := time.Date(2024, 1, 5, 0, 0, 0, 0, time.UTC)
	const want = `#a-7:0.125 7-b, "c":2`
	// formulas turns the cells that hold 99 into formulas, whose stored result is as given, and those with 88 into ones with 2.
	formulas := func(calculation, result string, rows ...[]any) string {
		change := strings.NewReplacer("<calcPr", "<calcPr "+calculation, "<v>99</v>", "<f>A2-1</f>"+result, "<v>88</v>", "<f>1+1</f><v>2</v>")
		return rewriteZip(t, book(sheet("A", rows)), change.Replace)
	}
	const onLoad, zero, none = `fullCalcOnLoad="1"`, "<v>0</v>", "<v />"
	head := []any{"source", "target", "value", "size"}
	sparse := func(form string, indptr []int32, indices ...int32) string {
		return zipped("format.npy", graphiotest.Array("|S3", []byte(form)...), "shape.npy", graphiotest.Array[int64]("<i8", 2, 3),
			"indptr.npy", graphiotest.Array("<i4", indptr...), "indices.npy", graphiotest.Array("<i4", indices...), "data.npy", graphiotest.Array[int32]("<i4", 4, 5))
	}
	for _, c := range []formatCase{
		{"one file", "", zipped("data/", "", "data/x.txt", "a b\n", "__MACOSX/data/._x.txt", "\x00", "README.txt", "hello"), "a-b"},
		{"a graph and its description", "", zipped("x.gml", "graph [ edge [ source 1 target 2 ] ]", "x.txt", "about it"), "1-2"},
		{"nodes and edges", "", zipped("nodes.csv", "id\n", "edges.csv", "a,b\n"), "a-b"},
		{"a name like a citation's", "", zipped("citations.csv", "a,b\n", "CITATION.cff", "x"), "a-b"},
		{"edge within a word", "", zipped("knowledge_nodes.csv", "id\n", "knowledge_edges.csv", "a,b\n"), "a-b"},
		{"edges within a word", "", zipped("nodes.csv", "id\n", "weightededges.csv", "a,b\n"), "a-b"},
		{"relations within a word", "", zipped("edge.csv", "a,b\n", "correlations.csv", "c,d\n"), "a-b"},
		{"an acronym", "", zipped("PPIEdges.csv", "a,b\n", "Proteins.csv", "c,d\n"), "a-b"},
		{"pairs of nodes", "", zipped("node_pairs.csv", "a,b\n", "labels.csv", "c,d\n"), "!must hold one graph"},
		{"pledges", "", zipped("network.csv", "a,b\n", "pledges.csv", "c,d\n"), "!must hold one graph"},
		{"a name in camel case", "", zipped("myEdgeList.csv", "a,b\n", "people.csv", "c,d\n"), "a-b"},
		{"link within a word", "", zipped("linkedin_people.csv", "a,b\n", "connections.csv", "c,d\n"), "!must hold one graph"},
		{"edges beside nodes in Parquet", "", zipped("edges.csv", "a,b\nb,c\n", "nodes.parquet", formatParquet(t, pair{"x", "y"})), "a-b b-c"},
		{"Parquet beside other files", "", zipped("calls.parquet", formatParquet(t, pair{"a", "b"}), "edge_types.csv", "x,y\n"), "a-b"},
		{"labels of edges beside the graph", "", zipped("DD_A.txt", "1,2\n2,3\n", "DD_edge_labels.txt", "0,1\n1,1\n"), "!must hold one graph"},
		{"Parquet beside a list of links", "", zipped("ratings.parquet", formatParquet(t, pair{"a", "b"}), "links.csv", "x,y\n"), "!must hold one graph"},
		{"some edges beside Parquet", "", zipped("train.parquet", formatParquet(t, pair{"a", "b"}), "test_edges.csv", "x,y\n"), "!must hold one graph"},
		{"edges beside a side table", "", zipped("edges.csv", "a,b\nb,c\n", "users.parquet", formatParquet(t, pair{"x", "y"})), "a-b b-c"},
		{"a graph format beside a side table", "", zipped("g.dot", "graph { a -- b }", "users.parquet", formatParquet(t, pair{"x", "y"})), "a-b"},
		{"attributes of edges and of nodes", "", zipped("edge_attributes.csv", "a,b\nb,c\n", "node_attributes.csv", "x,y\n"), "a-b b-c"},
		{"DuckDB's data set", "", zipped("data_0.parquet", formatParquet(t, pair{"a", "b"}), "data_1.parquet", formatParquet(t, pair{"b", "c"})), "a-b b-c"},
		{"two graphs", "", zipped("a.csv", "a,b\n", "b.csv", "c,d\n"), "!must hold one graph"},
		{"zipped twice", "", zipped("a.zip", zipped("a.csv", "a,b\n")), "!compressed twice"},
		{"a data set", "", zipped("_SUCCESS", "", "part-0.parquet", formatParquet(t, pair{"a", "b"}), "part-1.parquet", formatParquet(t, pair{"b", "c"})), "a-b b-c"},
		{"OpenDocument", "", zipped("content.xml", "<x/>"), "!OpenDocument"},
		{"bzip2", "", "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x0a\xe4\xec\xc4\x00\x00\x01\x51\x00\x00\x10\x40\x00\x30\x00\x20\x00\x21\x9a\x68\x33\x4d\x17\x3c\x5d\xc9\x14\xe1\x42\x40\x2b\x93\xb3\x10", "a-b"},
		{"a workbook", "", book(sheet("Data", edges), sheet("Empty", nil)), want},
		{"a zipped workbook", "", zipped("x.xlsx", book(sheet("Data", edges))), want},
		{"the sheet with a pair of names", "", book(sheet("About", [][]any{{"by", "me"}}), sheet("Data", edges)), want},
		{"two sheets of edges", "", book(sheet("A", edges), sheet("B", edges)), "!name one with sheet"},
		{"a named sheet", "sheet=b", book(sheet("Edges", nil), sheet("B", edges)), want},
		{"a matrix in a sheet", "", book(sheet("A", [][]any{{nil, "a", "b"}, {"a", 0, 3}, {"b", 3, 0}})), "a-b:3"},
		{"an indented table", "", book(sheet("A", [][]any{{}, {nil, 1, 2}, {nil, 2, 3}})), "1-2 2-3"},
		{"dates are no weights", "", book(sheet("A", [][]any{{"a", "b", day}, {"b", "c", day.AddDate(0, 0, 9)}})), "a-b b-c"},
		{"NodeXL's skipped rows", "", book(sheet("Edges", [][]any{{"Vertex 1", "Vertex 2", "Visibility"}, {"a", "b"}, {"b", "c", "Skip"}})), "a-b"},
		{"a remark beside the table", "", book(sheet("A", append(edges, []any{"#a", 7, 0, nil, "check"}))), want},
		{"merged cells", "", book(graphiotest.Sheet{Name: "A", Rows: [][]any{{"from", "to"}, {"a", "b"}, {nil, "c"}, {"b", "c"}}, Merged: [][2]string{{"A2", "A3"}}}), "a-b a-c b-c"},
		{"merged cells in the last column", "", book(graphiotest.Sheet{Name: "A", Rows: [][]any{{"from", "to"}, {"a", "c"}, {"b"}}, Merged: [][2]string{{"B2", "B3"}}}), "a-c b-c"},
		{"a header of two rows", "", book(graphiotest.Sheet{Name: "A", Rows: [][]any{{"from", "to", "size"}, {nil, nil, "km"}, {"a", "b", 1}}, Merged: [][2]string{{"A1", "A2"}, {"B1", "B2"}}}), "a-b"},
		{"a heading above two names", "", book(graphiotest.Sheet{Name: "A", Rows: [][]any{{"Weight", "Edge"}, {nil, "from", "to"}, {2, "a", "b"}}, Merged: [][2]string{{"A1", "A2"}, {"B1", "C1"}}}), "a-b:2"},
		{"the ends as headings", "", book(graphiotest.Sheet{Name: "A", Rows: [][]any{{"source", nil, "target", nil, "weight"}, {"id", "dept", "id", "dept"}, {"a", "x", "b", "y", 2}}, Merged: [][2]string{{"A1", "B1"}, {"C1", "D1"}, {"E1", "F2"}}}), "a-b:2"},
		{"neighboring merged cells in a first edge", "header=false&source=2&target=3", book(graphiotest.Sheet{Name: "A", Rows: [][]any{{"x", "a", "b"}, {nil, nil, "c"}}, Merged: [][2]string{{"A1", "A2"}, {"B1", "B2"}}}), "a-b a-c"},
		{"two merged cells in a first edge", "header=false", book(graphiotest.Sheet{Name: "A", Rows: [][]any{{"a", "b", "x"}, {nil, "c"}}, Merged: [][2]string{{"A1", "A2"}, {"C1", "C2"}}}), "a-b a-c"},
		{"a title that reads like a date", "", book(sheet("A", [][]any{{"Calls March 2024"}, {"from", "to"}, {1, 2}, {2, 3}})), "1-2 2-3"},
		{"a date above the table", "", book(sheet("A", [][]any{{"Exported", day}, {"from", "to", "weight"}, {1, 2, 1}, {2, 3, 4}})), "1-2:1 2-3:4"},
		{"merged cells without a header", "", book(graphiotest.Sheet{Name: "A", Rows: [][]any{{1, 2}, {nil, 3}, {2, 3}}, Merged: [][2]string{{"A1", "A2"}}}), "1-2 1-3 2-3"},
		{"a merged header below a title", "", book(graphiotest.Sheet{Name: "A", Rows: [][]any{{"Ties"}, {"Person", "Friend"}, {"", ""}, {1, 2}, {2, 3}}, Merged: [][2]string{{"A2", "A3"}, {"B2", "B3"}}}), "1-2 2-3"},
		{"a gap below merged cells", "", book(graphiotest.Sheet{Name: "A", Rows: [][]any{{"from", "to"}, {"a", "b"}, {nil, "c"}, {nil, "d"}}, Merged: [][2]string{{"A2", "A3"}}}), "!row 4: a node id is empty"},
		{"a bad row", "", book(sheet("A", append(edges, []any{"x", "y", "heavy"}))), "!row 5: the weight"},
		{"an error as an id", "", book(sheet("A", append(edges, []any{"#N/A", "y", 1}))), "!spreadsheet error"},
		{"weights that XlsxWriter left to calculate", "", formulas(onLoad, zero, head, []any{1, 2, 99}, []any{5, 6, 99}), "!never calculated"},
		{"ids that openpyxl left to calculate", "", formulas(onLoad, none, head, []any{99, 2, 3}, []any{99, 6, 7}), "!never calculated"},
		{"ids left to calculate by hand", "", formulas(`calcMode="manual"`, zero, head, []any{99, 2, 3}, []any{99, 6, 7}), "!never calculated"},
		{"such formulas in a matrix", "input=matrix&weight=none", formulas(onLoad, zero, []any{nil, "a", "b"}, []any{"a", 0, 99}, []any{"b", 99, 0}), "!never calculated"},
		{"such formulas in another column", "", formulas(onLoad, zero, head, []any{1, 2, 3, 99}, []any{5, 6, 7, 99}), "1-2:3 5-6:7"},
		{"such a sum below the table", "", formulas(onLoad, none, head, []any{1, 2, 3}, []any{5, 6, 7}, []any{nil, nil, 99}), "1-2:3 5-6:7"},
		{"such a sum below a matrix", "", formulas(onLoad, none, []any{nil, "a", "b"}, []any{"a", 0, 1}, []any{"b", 1, 0}, []any{nil, 99}), "a-b"},
		{"a result of 0 beside another", "", formulas(onLoad, zero, head, []any{99, 1, 88}, []any{5, 6, 7}), "0-1:2 5-6:7"},
		{"a weight calculated as 0", "", formulas("", zero, head, []any{1, 2, 99}, []any{5, 6, 7}), "1 2 5-6:7"},
		{"CSR", "", sparse("csr", []int32{0, 1, 2}, 2, 0), "left:0-right:2:4 left:1-right:0:5 right:1"},
		{"CSC", "", sparse("csc", []int32{0, 1, 1, 2}, 1, 0), "left:0-right:2:5 left:1-right:0:4 right:1"},
		{"a column beyond the shape", "", sparse("csr", []int32{0, 1, 2}, 3, 0), "!does not fit"},
		{"entries in no row", "", sparse("csr", []int32{0, 1, 1}, 2, 0), "!too long"},
		{"diagonals", "", sparse("dia", nil), "!tocsr"},
	} {
		d, err := formatRead(t, strings.NewReader(c.file), c.query, graphio.Config{})
		if words, refused := strings.CutPrefix(c.want, "!"); refused || err != nil {
			if !refused || err == nil || !strings.Contains(err.Error(), words) {
				t.Errorf("%s: the error is %v, want %s", c.name, err, c.want)
			}
		} else if formatSummary(d) != c.want {
			t.Errorf("%s: %s, want %s", c.name, formatSummary(d), c.want)
		}
	}
}

func TestArchivesKeepToTheUnpackedLimit(t *testing.T) {
	rows := slices.Repeat([][]any{{"a", "b"}}, 30_000)
	for _, file := range [][]byte{
		graphiotest.Zip("x.csv", strings.Repeat("a,b\n", 30_000)),
		graphiotest.Workbook(graphiotest.Sheet{Name: "A", Rows: rows}),
		graphiotest.Formats[len(graphiotest.Formats)-1].Encode(graphiotest.Random(rand.New(rand.NewPCG(1, 1)), 1000, 10_000, false)),
	} {
		_, err := formatRead(t, bytes.NewReader(file), "", graphio.Config{Limits: graphio.Limits{UnpackedBytes: 100_000}})
		if fault, ok := errors.AsType[*graphio.Error](err); !ok || !fault.TooLarge() {
			t.Errorf("the error is %v, want one of size", err)
		}
	}
}

func TestParquetInParts(t *testing.T) {
	type pair struct{ Source, Target string }
	type other struct{ From, To string }
	first := formatParquet(t, pair{"a", "b"})
	for _, c := range []struct {
		files []string
		want  string
	}{
		{[]string{first, formatParquet[pair](t), formatParquet(t, pair{"b", "c"})}, "a-b b-c"},
		{[]string{first, formatParquet(t, other{"b", "c"})}, "file 2: the file has its edges in"},
		{[]string{first, formatParquet(t, pair{"b", ""})}, "file 2: row 1: a node id is empty"},
		{[]string{"a b\n", first}, "file 2: more than one file"},
	} {
		rest := c.files[1:]
		d, err := formatRead(t, strings.NewReader(c.files[0]), "", graphio.Config{NextPart: func() (io.Reader, error) {
			if len(rest) == 0 {
				return nil, io.EOF
			}
			part := rest[0]
			rest = rest[1:]
			return strings.NewReader(part), nil
		}})
		if err != nil && !strings.HasPrefix(err.Error(), c.want) || err == nil && formatSummary(d) != c.want {
			t.Errorf("the error is %v, want %s", err, c.want)
		}
	}
}
