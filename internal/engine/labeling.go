package engine

import (
	"fmt"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/belief"
	"github.com/eigencut/eigencut/internal/engine/detect"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// A labeling is what a method found. Its communities are numbered from 0, and none is empty.
type labeling struct {
	labels     []int32   // by row; -1 for none
	confidence []float32 // by row; nil without refinement
	// By community, as evidence and not in the graph's unit. Inner is twice the weight inside.
	inner, volume     []float64
	inverseDispersion float64 // of the first rows
}

// A part is the communities of some consecutive rows.
type part struct {
	detect.Answer
	level               *level.Level
	inner, volume, size []float64
}

// level returns the rows lo to hi, which no edge may leave.
func (r *run) level(team *parallel.Team, lo, hi int) *level.Level {
	g, first := r.g, r.g.Start[lo]
	matrix := kernel.Sparse{Start: g.Start[:hi+1], Adj: g.Adj}
	if lo > 0 {
		entries := g.Start[hi] - first
		matrix.Start, matrix.Adj = make([]int64, hi-lo+1), make([]int32, entries, entries+kernel.Slack)
		for u := range matrix.Start {
			matrix.Start[u] = g.Start[lo+u] - first
		}
		for at := range matrix.Adj {
			matrix.Adj[at] = g.Adj[first+int64(at)] - int32(lo)
		}
	}
	if r.weights.evidence != nil {
		matrix.Weights = r.weights.evidence[first:g.Start[hi]]
	}
	return level.New(team, matrix)
}

func newPart(team *parallel.Team, l *level.Level, answer detect.Answer) *part {
	p := &part{Answer: answer, level: l}
	p.volume, p.size = l.Masses(answer.Partition)
	p.inner = l.EstimateInner(team, answer.Partition, p.volume, 2*level.Rough)
	return p
}

func (r *run) newLabeling() *labeling {
	l := &labeling{labels: slices.Repeat([]int32{-1}, r.g.Len()), inverseDispersion: 1}
	if *r.opts.Refine {
		l.confidence = make([]float32, r.g.Len())
	}
	return l
}

// add takes in the part that starts at this row.
func (l *labeling) add(first int, p *part) {
	if first == 0 {
		l.inverseDispersion = p.level.Totals.InverseDispersion
	}
	for u, label := range p.Labels {
		l.labels[first+u] = int32(len(l.volume)) + label
	}
	if l.confidence != nil {
		copy(l.confidence[first:], p.Confidence)
	}
	l.inner, l.volume = append(l.inner, p.inner...), append(l.volume, p.volume...)
}

// addWhole makes one community of the rows lo to hi, which have this many entries.
func (l *labeling) addWhole(lo, hi int, entries int64) {
	for u := lo; u < hi; u++ {
		l.labels[u] = int32(len(l.volume))
		if l.confidence != nil {
			l.confidence[u] = 1
		}
	}
	l.inner, l.volume = append(l.inner, float64(entries)), append(l.volume, float64(entries))
}

// finishWhole refines, if asked to, the labels of a method that takes the graph whole.
func (r *run) finishWhole(labels []int32) *labeling {
	l, found := r.level(r.team, 0, r.g.Connected()), r.newLabeling()
	if *r.opts.Refine {
		start := level.Partition{Labels: labels[:l.Len()], K: int(max(slices.Max(labels), 0)) + 1}
		l.Spread(&start)
		refined := detect.Improve(r.team, l, start, r.request(0))
		r.noteFit(refined.Converged, refined.Unsupported)
		found.add(0, newPart(r.team, l, detect.Answer{Posterior: refined}))
		return found
	}
	// The nodes without a community make a group of their own, ahead of the others, while the weights are summed.
	groups := level.Partition{Labels: append(make([]int32, 0, len(labels)+1), labels...), K: int(slices.Max(labels)) + 2}
	for u := range groups.Labels {
		groups.Labels[u]++
	}
	groups.Labels = append(groups.Labels, 0)
	groups.Compact()
	for u := range found.labels {
		found.labels[u] = groups.Labels[u] - 1
	}
	groups.Labels = groups.Labels[:l.Len()]
	p := newPart(r.team, l, detect.Answer{Posterior: belief.Posterior{Partition: groups}})
	found.inner, found.volume, found.inverseDispersion = p.inner[1:], p.volume[1:], l.Totals.InverseDispersion
	return found
}

// noteFit tells the user where a refinement fell short.
func (r *run) noteFit(converged bool, unsupported int) {
	if !converged && r.summary.Converged {
		r.summary.Converged = false
		r.note("The labels had not settled when the work stopped: other partitions explain the edges about as well.")
	}
	if unsupported > 0 {
		r.note(fmt.Sprintf("The edges give no reason for %d of the communities, which exist only to make up k. Leave k out to have it chosen.",
			unsupported))
	}
}
