package graphio_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/graphio/graphiotest"
)

// fuzzRead wants a refusal, or a graph in which each node has an id of its own.
func fuzzRead(t *testing.T, file []byte, kind string) {
	full, held := errors.New("no memory"), int64(0)
	config := graphio.Config{Limits: graphio.Limits{Nodes: 1000, UnpackedBytes: 1 << 20}, Reserve: func(bytes int64) error {
		if held+bytes > 32<<20 {
			return full
		}
		held += bytes
		return nil
	}}
	config.Options.Input = kind
	body, err := graphio.Read(t.Context(), bytes.NewReader(file), config)
	if _, refused := errors.AsType[*graphio.Error](err); err != nil && (!refused && err != full || held != 0) {
		t.Fatalf("the error is %v, and %d bytes stay reserved", err, held)
	}
	if err != nil || body.Dataset == nil {
		return
	}
	names := body.Dataset.Names
	for node := range int32(names.Len()) {
		if found, ok := names.Lookup(names.ID(node)); !ok || found != node {
			t.Fatalf("node %d is not found by its id %q", node, names.ID(node))
		}
	}
}

// formatFuzz reads each file as this format, as its content says, or as one of the other kinds.
func formatFuzz(f *testing.F, name string, otherKinds ...string) {
	kinds := append([]string{name, ""}, otherKinds...)
	for _, c := range formatCases[name] {
		f.Add([]byte(c.file[:min(len(c.file), 2000)]), uint8(0))
	}
	f.Add([]byte(`{"k": 2, "edges": [[1, 2], [2, 3, 0.5], ["a", "\u0062"], [3, 4]], "seed": 1}`), uint8(0))
	for _, format := range append(graphiotest.Formats, graphiotest.Incidence) {
		if format.Name == name {
			f.Add(format.Encode(formatAwkwardGraph(rand.New(rand.NewPCG(1, 1)), 6, 8)), uint8(1))
			f.Add(format.Encode(graphiotest.Random(rand.New(rand.NewPCG(1, 2)), 4, 3, true)), uint8(0))
		}
	}
	f.Fuzz(func(t *testing.T, file []byte, kind uint8) { fuzzRead(t, file, kinds[int(kind)%len(kinds)]) })
}

func FuzzParquet(f *testing.F) {
	type cells struct {
		Name string
		A    float32
		B    bool
	}
	type lists struct {
		Node      int32
		Neighbors []int32 `parquet:",list"`
	}
	for kind := range uint8(5) {
		f.Add([]byte(formatParquet(f, cells{"A", 0, true}, cells{"B", 1, false})), kind)
		f.Add([]byte(formatFrame(f, `{"name": "id", "start": 1, "stop": 3, "step": 1}`, lists{1, nil}, lists{2, []int32{1}})), kind)
		f.Add([]byte(formatParquet(f, lists{1, []int32{2, 3}}, lists{2, []int32{1, 3}})), kind)
	}
	formatFuzz(f, "parquet", "adjacency", "matrix", "vectors")
}

// FuzzNPZ changes the arrays themselves, which the archive's checksums would shield.
func FuzzNPZ(f *testing.F) {
	for _, form := range []string{"csr", "csc", "coo"} {
		f.Add(graphiotest.Array("|S3", []byte(form)...), graphiotest.Array[int64]("<i8", 2, 2),
			graphiotest.Array[int32]("<i4", 0, 1, 1), graphiotest.Array[int32]("<i4", 1), graphiotest.Array[float64]("<f8", 2))
	}
	f.Fuzz(func(t *testing.T, form, shape, major, minor, data string) {
		fuzzRead(t, graphiotest.Zip("format.npy", form, "shape.npy", shape, "data.npy", data,
			"indptr.npy", major, "indices.npy", minor, "row.npy", major, "col.npy", minor), "")
	})
}

// FuzzExcel changes a sheet's XML, for the same reason.
func FuzzExcel(f *testing.F) {
	const sheetName = "xl/worksheets/sheet1.xml"
	book := graphiotest.Workbook(graphiotest.Sheet{
		Name:   "A",
		Rows:   [][]any{{"Day", "Edge"}, {nil, "from", "to"}, {time.Unix(1.7e9, 0).UTC(), "a", 1}, {nil, nil, 2}},
		Merged: [][2]string{{"A1", "A2"}, {"B1", "C1"}, {"B3", "B4"}},
	})
	archive, err := zip.NewReader(bytes.NewReader(book), int64(len(book)))
	if err != nil {
		f.Fatal(err)
	}
	var others []string
	for _, file := range archive.File {
		text, err := fs.ReadFile(archive, file.Name)
		switch {
		case err != nil:
			f.Fatal(err)
		case file.Name == sheetName:
			f.Add(string(text))
		default:
			others = append(others, file.Name, string(text))
		}
	}
	f.Fuzz(func(t *testing.T, sheet string) {
		fuzzRead(t, graphiotest.Zip(append([]string{sheetName, sheet}, others...)...), "")
	})
}

func FuzzVectors(f *testing.F) {
	array := graphiotest.Array[float64]("<f8", 1, 2, 3, 4, 5, 6)
	f.Add([]byte(strings.Replace(array, "(6,), ", "(3,2),", 1)), uint8(0))
	f.Add([]byte("id,x,y\na,1.5,2\nb,3,4\nc,5,6\n"), uint8(0))
	f.Add([]byte(`{"ids": ["a", "b"], "vectors": [[1, 2], [3, 4]]}`), uint8(0))
	formatFuzz(f, "vectors")
}

func FuzzMatrixMarket(f *testing.F) { formatFuzz(f, "matrix-market") }
func FuzzMETIS(f *testing.F)        { formatFuzz(f, "metis") }
func FuzzPajek(f *testing.F)        { formatFuzz(f, "pajek") }
func FuzzGML(f *testing.F)          { formatFuzz(f, "gml") }
func FuzzGraphML(f *testing.F)      { formatFuzz(f, "graphml") }
func FuzzGEXF(f *testing.F)         { formatFuzz(f, "gexf") }
func FuzzSIF(f *testing.F)          { formatFuzz(f, "sif") }
func FuzzNodeLink(f *testing.F)     { formatFuzz(f, "node-link") }
func FuzzNDJSON(f *testing.F)       { formatFuzz(f, "ndjson") }
func FuzzDOT(f *testing.F)          { formatFuzz(f, "dot") }
func FuzzAdjacency(f *testing.F)    { formatFuzz(f, "adjacency") }
func FuzzMatrix(f *testing.F)       { formatFuzz(f, "matrix") }
func FuzzIncidence(f *testing.F)    { formatFuzz(f, "incidence") }
func FuzzJSONRequest(f *testing.F)  { formatFuzz(f, "json") }
