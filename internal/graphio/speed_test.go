package graphio

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
)

// randomRows writes edges between random nodes, twenty to a node. The layout takes two numbers.
func randomRows(edges int, opening, layout, closing string) []byte {
	rng, text := rand.New(rand.NewPCG(1, 2)), []byte(opening)
	for range edges {
		text = fmt.Appendf(text, layout, rng.IntN(edges/10+27), rng.IntN(edges/10+27))
	}
	return append(text, closing...)
}

var rowKinds = []struct{ name, opening, layout, closing string }{
	{"integers", "", "%d\t%d\n", ""},
	{"crlf", "source,target\r\n", "%d,%d\r\n", ""},
	{"weighted", "", "%d %d 0.25\n", ""},
	{"long-weights", "", "%d %d 0.6046602879796196\n", ""},
	{"sparse-integers", "", "1%d017,1%d017\n", ""},
	{"short-text", "", "n%d,n%d\n", ""},
	{"long-text", "", "user-%d@example.org,user-%d@example.org\n", ""},
	{"quoted", "", "\"Dr %d\",\"Dr %d\"\n", ""},
	{"dicts", "", "%d %d {'weight': 2}\n", ""},
	{"json", `{"edges": [`, "[%d, %d], ", "[0, 1]]}"},
	{"json-weighted", `{"edges": [`, "[%d, %d, 0.25],\n", "[0, 1]]}"},
	{"json-text", `{"edges": [`, `["n%d", "n%d"], `, "[0, 1]]}"},
}

func benchmarkRows(b *testing.B, edges int, read func(b *testing.B, text []byte) error) {
	for _, kind := range rowKinds {
		b.Run(kind.name, func(b *testing.B) {
			text := randomRows(edges, kind.opening, kind.layout, kind.closing)
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if err := read(b, text); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*edges), "ns/edge")
		})
	}
}

func readWhole(b *testing.B, text []byte) error {
	_, err := Read(b.Context(), bytes.NewReader(text), Config{})
	return err
}

func BenchmarkReadLarge(b *testing.B) { benchmarkRows(b, 4_000_000, readWhole) }

func BenchmarkReadTiny(b *testing.B) { benchmarkRows(b, 78, readWhole) }
