package graphio_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/graphio/graphiotest"
)

// formatFuzz wants a refusal, or a graph in which each node has an id of its own.
func formatFuzz(f *testing.F, name string) {
	for _, c := range formatCases[name] {
		f.Add([]byte(c.file[:min(len(c.file), 2000)]), true)
	}
	f.Add([]byte(`{"k": 2, "edges": [[1, 2], [2, 3, 0.5], ["a", "\u0062"], [3, 4]], "seed": 1}`), true)
	for _, format := range append(graphiotest.Formats, graphiotest.Incidence) {
		if format.Name == name {
			f.Add(format.Encode(formatAwkwardGraph(rand.New(rand.NewPCG(1, 1)), 6, 8)), false)
			f.Add(format.Encode(graphiotest.Random(rand.New(rand.NewPCG(1, 2)), 4, 3, true)), true)
		}
	}
	f.Fuzz(func(t *testing.T, file []byte, named bool) {
		full, held := errors.New("no memory"), int64(0)
		config := graphio.Config{Limits: graphio.Limits{Nodes: 1000, UnpackedBytes: 1 << 20}, Reserve: func(bytes int64) error {
			if held+bytes > 32<<20 {
				return full
			}
			held += bytes
			return nil
		}}
		if named {
			config.Options.Input = name
		}
		d, err := formatRead(t, bytes.NewReader(file), "", config)
		if _, refused := errors.AsType[*graphio.Error](err); err != nil && (!refused && err != full || held != 0) {
			t.Fatalf("the error is %v, and %d bytes stay reserved", err, held)
		}
		for node := int32(0); d != nil && int(node) < d.Graph.Len(); node++ {
			if found, ok := d.Names.Lookup(d.Names.ID(node)); !ok || found != node {
				t.Fatalf("node %d is not found by its id %q", node, d.Names.ID(node))
			}
		}
	})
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
func FuzzParquet(f *testing.F)      { formatFuzz(f, "parquet") }
func FuzzDOT(f *testing.F)          { formatFuzz(f, "dot") }
func FuzzNPZ(f *testing.F)          { formatFuzz(f, "npz") }
func FuzzExcel(f *testing.F)        { formatFuzz(f, "excel") }
func FuzzAdjacency(f *testing.F)    { formatFuzz(f, "adjacency") }
func FuzzMatrix(f *testing.F)       { formatFuzz(f, "matrix") }
func FuzzIncidence(f *testing.F)    { formatFuzz(f, "incidence") }
func FuzzJSONRequest(f *testing.F)  { formatFuzz(f, "json") }
