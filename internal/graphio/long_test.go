//go:build long

package graphio

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"testing"
)

var hugeEdges = flag.Int("edges", 100_000_000, "the size of BenchmarkReadHuge")

// BenchmarkReadHuge never holds the text, so the memory that the process took is the reader's and the graph's.
func BenchmarkReadHuge(b *testing.B) {
	for b.Loop() {
		body, w := io.Pipe()
		go func() {
			rng, nodes := rand.New(rand.NewPCG(1, 2)), int32(*hugeEdges/10)
			var text []byte
			for left := *hugeEdges; left > 0; left-- {
				text = fmt.Appendln(text, rng.Int32N(nodes), rng.Int32N(nodes))
				if len(text) > 128<<10 || left == 1 {
					_, _ = w.Write(text) // Read reports what went wrong.
					text = text[:0]
				}
			}
			w.Close()
		}()
		if _, err := Read(b.Context(), body, Config{}); err != nil {
			b.Fatal(err)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/float64(*hugeEdges), "peak-B/edge")
}
