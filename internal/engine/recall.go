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

// continuesPrevious reports whether the search starts from a previous result. One that had other options
// answers another question, and gives only its numbers.
func (r *run) continuesPrevious() bool {
	previous := r.opts.Previous
	if previous == nil || slices.Max(previous.Labels) < 0 {
		return false
	}
	return previous.Fingerprint == 0 || previous.Fingerprint&optionBits == r.fingerprint(nil)&optionBits
}

// recall sets the labels to start from, numbered from 0 within each range of rows, if there is a previous result.
func (r *run) recall(ranges []int32) {
	if !r.isWarm {
		return
	}
	labels := level.Densify(graph.ByRow(r.g, r.opts.Previous.Labels))
	count := slices.Max(labels) + 1
	if known := r.opts.Previous.Fingerprint; known&graphBits == r.fingerprint(nil)&graphBits {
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
}

// The parts of a fingerprint.
const (
	optionBits = 0xffff << 48
	graphBits  = 0xffff_ffff << 16
)

// fingerprint does not depend on the order of the nodes or of the communities. It has parts for the options and for
// the graph's degrees, which cost little to compare, and the rest is for the communities' sizes and weights.
func (r *run) fingerprint(communities []census) uint64 {
	mix := func(x uint64) uint64 {
		x = (x + 1) * 0xbf58476d1ce4e5b9
		return (x ^ x>>31) * 0x94d049bb133111eb
	}
	o := r.opts
	tau, resolution := *cmp.Or(o.Tau, new(-1.0)), *cmp.Or(o.Resolution, new(0.0))
	k, maxSize := *cmp.Or(o.K, new(0)), *cmp.Or(o.MaxSize, new(0))
	options := xxhash.Sum64String(fmt.Sprint(k, maxSize, o.Method, o.Matrix, tau, *o.Refine, resolution, o.Weighting))
	degrees := uint64(0)
	for u := range r.g.Len() {
		degrees += mix(uint64(r.g.Start[u+1] - r.g.Start[u]))
	}
	sum := uint64(0)
	for _, c := range communities {
		// Float32 hides the rounding that the order of the rows brings.
		weights := uint64(math.Float32bits(float32(c.inner)))<<32 | uint64(math.Float32bits(float32(c.cut)))
		sum += mix(mix(weights) + uint64(c.size))
	}
	return options&optionBits | degrees&graphBits | sum>>48
}
