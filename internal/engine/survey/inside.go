package survey

import (
	"math"
	"sync/atomic"

	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// AnyDivides reports whether some community of p has a plain signal of its own. It skips nodes with the label p.K.
func AnyDivides(team *parallel.Team, l *level.Level, p level.Partition, seed uint64) bool {
	var found atomic.Bool
	l.Induce(team, p, func(alone *parallel.Team, _ int, _ []int32, community *level.Level) {
		if !found.Load() && HasPlainSignal(alone, community, seed) {
			found.Store(true)
		}
	})
	return found.Load()
}

// HasPlainSignal is a quick survey, which misses faint signals.
func HasPlainSignal(team *parallel.Team, l *level.Level, seed uint64) bool {
	const leastNodes, columns, growth = 6, 4, 1.5
	if l.Len() < leastNodes || l.Entries() < l.Len() {
		return false
	}
	// A signal of 1.4 outgrows the rest of a random vector in these passes.
	passes := 3 + int(0.6*math.Log(float64(l.Len())))
	if !start(team, l, columns, seed).Probe(1, growth, passes) {
		return false
	}
	return Count(team, l, Request{K: 2, Passes: 2 * passes, Seed: seed}).Signals > 0
}
