package kernel

import (
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// A Schedule orders a sweep so that its outcome does not depend on the number of threads.
// Rows go in batches. Those of a batch are computed in parallel from the state before it, and then committed.
type Schedule struct {
	Cuts    []int // ranges of rows
	Batch   int   // ranges in a batch
	Longest int   // the most rows in a batch
}

// UsualBatches keeps the labels that a row reads fresh enough for all but the faintest communities.
const UsualBatches = 16

// NewSchedule cuts the rows into at least this many batches.
func NewSchedule(m *Sparse, leastBatches int) Schedule {
	const mostBatches, leastWork, mostWork = 256, 1 << 11, 1 << 13
	// The rows of a batch all react to the same volumes, and the denser the graph, the more they overshoot.
	batches := min(max(leastBatches, m.Entries()/max(1, m.Len()), min(m.Entries()/(4*mostWork), 4*UsualBatches)), mostBatches)
	work := (m.Entries()+4*m.Len())/batches + 1
	s := Schedule{Batch: 1}
	if work >= 2*leastWork {
		s.Batch = 2 * parallel.Chunks(work, 2*mostWork)
	}
	s.Cuts = m.Cut(work / s.Batch)
	for first := 0; first+1 < len(s.Cuts); first += s.Batch {
		s.Longest = max(s.Longest, s.Cuts[min(first+s.Batch, len(s.Cuts)-1)]-s.Cuts[first])
	}
	return s
}

// A Span is a range of rows within a batch.
type Span struct {
	Lo, Hi int
	First  int // the batch's first row
	Index  int // among the batch's spans
	Last   bool
}

// Sweep calls compute on each span of a batch, and then commit on each in order.
func (s Schedule) Sweep(team *parallel.Team, compute func(worker int, rows Span), commit func(rows Span)) {
	var first, spans int
	spanAt := func(i int) Span { return Span{s.Cuts[first+i], s.Cuts[first+i+1], s.Cuts[first], i, i+1 == spans} }
	body := func(worker, i, _ int) { compute(worker, spanAt(i)) }
	for ; first+1 < len(s.Cuts); first += s.Batch {
		spans = min(s.Batch, len(s.Cuts)-1-first)
		team.For(spans, 1, body)
		for i := range spans {
			commit(spanAt(i))
		}
	}
}
