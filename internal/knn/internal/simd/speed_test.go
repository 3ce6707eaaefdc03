package simd

import (
	"fmt"
	"testing"
)

func BenchmarkKernels(b *testing.B) {
	const targets = 320
	for _, width := range []int{50, 128, 384} {
		r, ids := randomRows(targets, width)
		c, origin := NewCodes(width), r.Row(0)
		block := c.Pack(make([]uint32, BlockWords(targets, width)), r, ids, origin, 0)
		scores := make([]float32, Tile*targets)
		var s Selector
		run := func(name string, items int, kernel func()) {
			b.Run(fmt.Sprint(name, "/", width), func(b *testing.B) {
				for b.Loop() {
					kernel()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*items), "ns/item")
			})
		}
		run("distances", Batch, func() { Distances(scores, r, ids[Batch:], r, ids[:Batch]) })
		run("encode", Batch, func() { c.Encode(r, ids[:Batch], origin, 0) })
		run("estimate", Tile*targets, func() { c.Estimate(scores, 0, block) })
		limit := Cutoff(scores[:targets], 2, 1)
		run("below", targets, func() { s.Below(scores[:targets], limit) })
	}
}
