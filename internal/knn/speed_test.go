package knn

import (
	"fmt"
	"testing"
)

func BenchmarkBuild(b *testing.B) {
	for _, c := range []struct{ points, dimensions, latent int }{
		{10_000, 384, 12}, {300_000, 2, 2}, {300_000, 50, 12}, {100_000, 384, 12}, {100_000, 128, 64}, {100_000, 128, 12}, {1_000_000, 128, 12},
	} {
		b.Run(fmt.Sprintf("%dx%d/latent=%d", c.points, c.dimensions, c.latent), func(b *testing.B) {
			p := clouds(c.points, c.dimensions, 20, c.latent, 1)
			b.ReportAllocs()
			for b.Loop() {
				result, err := connect(b.Context(), p, Options{Neighbors: DefaultNeighbors, Metric: Euclidean}, nil)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(result.Recall, "recall")
			}
			b.ReportMetric(float64(Size{c.points, c.dimensions, DefaultNeighbors}.BuildBytes()), "bound-B")
		})
	}
}
