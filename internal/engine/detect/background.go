package detect

import (
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/survey"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// mergeBackground makes one community of those that do not pay for their own labels, if together they are noise.
// Dense groups in a random graph are evidence of structure, but not for the parts that modularity cuts the rest into.
func (d *detector) mergeBackground(top candidate) candidate {
	savings := objective.GroupSavings(top.groups)
	background, joined := level.Partition{Labels: make([]int32, top.K), K: 1}, level.Singletons(top.K)
	first, count, volume := 0, 0, 0.0
	for r, saving := range savings {
		if saving > 0 {
			background.Labels[r] = 1
			continue
		}
		if count == 0 {
			first = r
		}
		joined.Labels[r] = int32(first)
		count++
		volume += float64(top.groups.Degree[r])
	}
	if count < 2 || count == top.K || volume < tuning.FragmentShare*d.level.Totals.Volume {
		return top
	}
	isNoise := false
	d.level.Induce(d.team, top.Projected(d.team, background), func(alone *parallel.Team, _ int, _ []int32, rest *level.Level) {
		isNoise = rest.Entries() > tuning.SparseDegree/2*rest.Len() && !survey.SampleWedges(rest).HasExcess() &&
			survey.Count(alone, rest, survey.Request{K: 2, Seed: d.Seed}).Signals == 0
	})
	if !isNoise {
		return top
	}
	joined.Compact()
	top.Project(joined)
	// The moves that were made among the parts have left nodes of the background in the dense groups.
	d.settle(&top.Partition)
	top.groups, top.isRough = d.level.Contract(d.team, top.Partition), false
	return top
}
