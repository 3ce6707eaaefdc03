package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/level"
)

// recall sets the labels to start from, numbered from 0 within each range of rows, if there is a previous result.
func (r *run) recall(ranges []int32) {
	if r.opts.Previous == nil {
		return
	}
	labels := level.Densify(graph.ByRow(r.g, r.opts.Previous.Labels))
	count := slices.Max(labels) + 1
	if known := r.opts.Previous.Fingerprint; known>>32 == r.fingerprint(nil)>>32 {
		r.unchanged = known == r.fingerprint(r.takeCensus(&labeling{labels: labels, volume: make([]float64, count)}))
	}

	type renaming struct{ within, label int32 }
	renamed := make([]renaming, count)
	for i := int32(1); int(i) < len(ranges); i++ {
		used := int32(0)
		for u := ranges[i-1]; u < ranges[i]; u++ {
			if label := labels[u]; label >= 0 {
				if renamed[label].within != i {
					renamed[label] = renaming{i, used}
					used++
				}
				labels[u] = renamed[label].label
			}
		}
	}
	r.previous = labels
	r.unchanged = r.unchanged && count > 0
}

// fingerprint does not depend on the order of the nodes or of the communities. Its high half is for the options
// and the graph's counts, which cost nothing to compare. Its low half is for the communities' sizes and weights.
func (r *run) fingerprint(communities []census) uint64 {
	o := r.opts
	tau, resolution := *cmp.Or(o.Tau, new(-1.0)), *cmp.Or(o.Resolution, new(0.0))
	k, maxSize := *cmp.Or(o.K, new(0)), *cmp.Or(o.MaxSize, new(0))
	question := fmt.Sprint(r.g.Shape(), k, maxSize, o.Method, o.Matrix, tau, *o.Refine, resolution, o.Weighting)
	sum := uint64(0)
	for _, c := range communities {
		// Float32 hides the rounding that the order of the rows brings.
		weights := uint64(math.Float32bits(float32(c.inner)))<<32 | uint64(math.Float32bits(float32(c.cut)))
		mixed := (weights*0x9e3779b97f4a7c15 + uint64(c.size)) * 0xbf58476d1ce4e5b9
		sum += (mixed ^ mixed>>31) * 0x94d049bb133111eb >> 32
	}
	return xxhash.Sum64String(question)<<32 | sum&math.MaxUint32
}
