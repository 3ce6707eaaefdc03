package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// A bid is the log likelihood that one more community would add in a component.
type bid struct {
	component int
	gain      float64
}

// allot gives k communities to the components where they explain the most, and finds them.
func (r *run) allot(k int) []share {
	shares := make([]share, min(k, r.g.Components()))
	// A component's first community sets it apart from the rest of the graph.
	bids := make([]bid, len(shares))
	for c := range bids {
		entries := float64(r.entriesOf(c))
		bids[c] = bid{c, entries / 2 * (1 + math.Log(float64(len(r.g.Adj))/entries))}
	}
	bids[0].gain = math.Inf(1)

	limits := r.limits(k, bids)
	surplus := -k // the bids that will lose
	for _, limit := range limits {
		surplus += limit
	}
	gains := make([][]float64, len(shares))
	r.eachComponent(len(shares), func(team *parallel.Team, c int) {
		if limits[c] == 1 {
			return
		}
		found := r.solve(team, c, limits[c])
		shares[c].found, gains[c] = found, slices.Repeat([]float64{math.Inf(1)}, found.K-1)
		if c > 0 || found.K < k || len(bids) > 1 && !negligible(bids[1], r.entriesOf(0), k) {
			gains[c] = marginalGains(team, found.level.Contract(team, found.Partition), surplus)
		}
	})
	for c, own := range gains {
		for _, gain := range own {
			bids = append(bids, bid{c, min(gain, bids[c].gain)})
		}
	}
	slices.SortStableFunc(bids, func(a, b bid) int { return cmp.Compare(b.gain, a.gain) })
	for _, won := range bids[:k] {
		shares[won.component].k++
	}

	r.eachComponent(len(shares), func(team *parallel.Team, c int) {
		if s := &shares[c]; s.found != nil && s.k > 0 && s.k != s.found.K {
			s.found = r.solve(team, c, s.k)
		}
	})
	return shares
}

// negligible reports whether a bid is far below what even an arbitrary cut of the largest component would gain.
func negligible(b bid, largestEntries int64, k int) bool {
	return b.gain < 0.001*float64(largestEntries)/float64(k)
}

// limits bounds each component's communities, so that few are searched. The bounds add up to k or more.
func (r *run) limits(k int, firsts []bid) []int {
	const generosity = 3 // times a component's share of the edges
	limits, total := make([]int, len(firsts)), 0
	for c := range limits {
		lo, hi := r.rowsOf(c)
		entries := float64(r.entriesOf(c))
		// A cut gains at most ln 2 an edge, and the first communities that would gain more come before it.
		stronger, _ := slices.BinarySearchFunc(firsts, entries/2*math.Ln2, func(b bid, gain float64) int { return cmp.Compare(gain, b.gain) })
		fair := int(math.Ceil(generosity * float64(k) * entries / float64(len(r.g.Adj))))
		limits[c] = min(hi-lo, fair, 1+k-max(stronger, c+1))
		total += limits[c]
	}
	for c := 0; total < k; c++ {
		lo, hi := r.rowsOf(c)
		more := min(hi-lo-limits[c], k-total)
		limits[c], total = limits[c]+more, total+more
	}
	return limits
}

// marginalGains returns the log likelihood that the second community adds, the third and so on, by merging the
// groups again. It works out only the last few, and leaves the others infinite. The gains never rise,
// and are scaled to count each edge once whatever its weight.
func marginalGains(team *parallel.Team, groups *level.Level, last int) []float64 {
	gains, lowest := slices.Repeat([]float64{math.Inf(1)}, groups.Len()-1), max(1, groups.Len()-last)
	unit, least := float64(groups.Totals.Entries)/groups.Totals.Volume/groups.Totals.InverseDispersion, 0.0
	for k := groups.Len(); k > lowest; k = groups.Len() {
		p, before := level.Singletons(k), objective.LogLikelihood(groups)
		groups = improve.Merger{Team: team, By: objective.BySaving(objective.SizePrior(groups))}.To(groups, &p, max(lowest, min(k-1, k*7/8)))
		least = max(least, unit*(before-objective.LogLikelihood(groups))/float64(k-groups.Len()))
		for i := groups.Len(); i < k; i++ {
			gains[i-1] = least
		}
	}
	return gains
}
