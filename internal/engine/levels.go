package engine

import (
	"cmp"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/belief"
	"github.com/eigencut/eigencut/internal/engine/detect"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
)

// A hierarchy is nested partitions of the rows that have edges, the coarsest first.
type hierarchy struct {
	levels []level.Partition
	answer int // the level of the result's own labels
	// previous has, for each level, the earlier result's labels by node that it continues, or nil.
	previous [][]int32
}

// capWasBinding reports whether max_size may have divided the previous communities.
func (r *run) capWasBinding() bool {
	for _, size := range r.opts.Previous.Sizes {
		if r.opts.MaxSize != nil && 2*int(size) > *r.opts.MaxSize {
			return true
		}
	}
	return false
}

// capPrevious is the answer where the previous result has capped communities, from which the search for the
// coarse ones could not start.
func (r *run) capPrevious() (*labeling, error) {
	l, maxSize := r.level(r.team, 0, r.g.Connected()), *r.opts.MaxSize
	r.recall([]int32{0, int32(l.Len())})
	nester := detect.Nester{Team: r.team, Level: l, Seed: r.opts.Seed, Unchanged: r.unchanged}
	p, steady := nester.KeepCapped(r.previous[:l.Len()], maxSize, r.namedGoal(l))
	if !r.unchanged && steady.NeedsRival(p) {
		r.isWarm, r.previous = false, nil
		found, err := r.byMethod()
		if err != nil {
			return nil, err
		}
		r.isWarm = true
		rounds := []level.Partition{{Labels: found.labels[:l.Len()], K: len(found.volume)}}
		rounds = append(rounds, nester.Capped(rounds[0], maxSize)...)
		p = l.Pieces(r.team, steady.Graft(p, rounds[len(rounds)-1]))
	}
	r.noteCap()
	r.summary.Starts = []string{"previous"}
	return r.labelingOf(nester, p), nil
}

// namedGoal is the objective that the options name, if they name one.
func (r *run) namedGoal(l *level.Level) objective.Potts {
	switch {
	case r.opts.Resolution == nil:
		return objective.Potts{}
	case r.opts.Method == CPM:
		return objective.CPM(*r.opts.Resolution * r.weights.unit)
	}
	return objective.Modularity(*r.opts.Resolution, l.Totals.Volume)
}

func (r *run) labelingOf(nester detect.Nester, p level.Partition) *labeling {
	found, posterior := r.newLabeling(), belief.Posterior{Partition: p}
	if found.confidence != nil {
		posterior.Confidence = nester.Confidence(p)
	}
	found.add(0, newPart(r.team, nester.Level, detect.Answer{Posterior: posterior}))
	return found
}

// nest applies max_size and levels. It returns the labeling that is the answer now, and any levels.
func (r *run) nest(found *labeling) (*labeling, *hierarchy) {
	if r.opts.MaxSize == nil && !r.opts.Levels {
		return found, nil
	}
	l := r.level(r.team, 0, r.g.Connected())
	nester := detect.Nester{Team: r.team, Level: l, Seed: r.opts.Seed, Unchanged: r.unchanged}
	// Stray components that have no community are one more here, and get none back in measureLevels.
	base := level.Partition{Labels: slices.Clone(found.labels[:l.Len()]), K: len(found.volume) + 1}
	for u, label := range base.Labels {
		if label < 0 {
			base.Labels[u] = int32(base.K - 1)
		}
	}
	base.Compact()
	h := &hierarchy{levels: []level.Partition{base}}
	if r.opts.MaxSize != nil {
		if r.summary.Faint || r.opts.Method == Regularized && !r.opts.searches() {
			h.levels[0] = l.Pieces(r.team, base)
		}
		h.levels = append(h.levels, nester.Capped(h.levels[0], *r.opts.MaxSize)...)
		h.answer = len(h.levels) - 1
		if finest := h.levels[h.answer]; finest.K > base.K {
			coarse := found.confidence
			found = r.labelingOf(nester, finest)
			for u, sure := range coarse {
				found.confidence[u] = min(found.confidence[u], sure)
			}
			r.noteCap()
		}
	}
	if !r.opts.Levels {
		return found, nil
	}
	if r.regime == detect.Faint || r.regime == detect.Noise && r.g.Components() == 1 && r.opts.MaxSize == nil {
		return found, h
	}
	if !r.keepLevels(nester, h) {
		coarser := nester.Coarser(h.levels[0])
		slices.Reverse(coarser)
		h.levels, h.answer = append(coarser, h.levels...), h.answer+len(coarser)
		if r.opts.MaxSize == nil {
			h.levels = append(h.levels, nester.Finer(base, detect.MaxLevels-len(h.levels))...)
		}
	}
	return found, h
}

// noteCap replaces the notes on the communities that the cap has since divided.
func (r *run) noteCap() {
	r.regime, r.summary.Faint, r.summary.Converged, r.summary.Choice = detect.General, false, true, nil
	r.summary.Notes = r.summary.Notes[:r.notesBeforeSearch]
	r.note("Any community larger than max_size was divided, also where the division is no more than noise would give.")
}

// keepLevels makes the levels above and below the answer follow the previous result's, if that has any.
func (r *run) keepLevels(nester detect.Nester, h *hierarchy) bool {
	previous := r.opts.Previous
	if !r.isWarm || len(previous.Levels) < 2 {
		return false
	}
	earlier := previous.Levels[:min(len(previous.Levels), detect.MaxLevels)]
	anchor := slices.IndexFunc(earlier, func(labels []int32) bool { return slices.Equal(labels, previous.Labels) })
	if anchor < 0 {
		return false
	}
	if r.opts.MaxSize != nil {
		earlier = earlier[:anchor+1]
	}
	byRow := func(i int) []int32 { return level.Densify(graph.ByRow(r.g, earlier[i])[:nester.Level.Len()]) }
	levels := make([]level.Partition, len(earlier))
	levels[anchor] = h.levels[h.answer]
	for i := anchor - 1; i >= 0; i-- {
		levels[i] = nester.KeepCoarser(levels[i+1], byRow(i))
	}
	for i := anchor + 1; i < len(levels); i++ {
		levels[i] = nester.KeepFiner(levels[i-1], byRow(i))
	}
	h.levels, h.answer, h.previous = levels, anchor, earlier
	return true
}

// measureLevels numbers the levels outward from the answer, whose labels by node the result has.
func (r *run) measureLevels(h *hierarchy, result *Result) {
	levels := make([]Level, len(h.levels))
	levels[h.answer] = Level{result.Labels, result.Communities}
	used := map[int32]bool{}
	for _, c := range result.Communities {
		used[c.Number] = true
	}
	confidence := result.Confidence
	if confidence != nil {
		confidence = graph.ByRow(r.g, confidence)
	}
	measure := func(i, beside int) {
		var earlier []int32
		if h.previous != nil {
			earlier = h.previous[i]
		}
		levels[i] = r.measureLevel(h.levels[i], levels[beside], earlier, confidence, used, result)
	}
	for i := h.answer - 1; i >= 0; i-- {
		measure(i, i+1)
	}
	for i := h.answer + 1; i < len(levels); i++ {
		measure(i, i-1)
	}
	// Nested levels with equally many communities are the same.
	result.Levels = slices.CompactFunc(levels, func(a, b Level) bool { return len(a.Communities) == len(b.Communities) })
	for i, each := range result.Levels {
		r.summary.Levels = append(r.summary.Levels, len(each.Communities))
		if len(each.Communities) == len(result.Communities) {
			r.summary.Level = new(i)
		}
	}
}

// measureLevel gives a community the number that it has on the level beside it, if it is the same there, or else
// that of the earlier community which it continues, or else a new one.
func (r *run) measureLevel(p level.Partition, beside Level, earlier []int32, confidence []float32, used map[int32]bool, result *Result) Level {
	// The rows without a community are the last.
	assigned := p.Labels[:r.g.Connected()]
	if r.summary.Unassigned > r.g.Len()-len(assigned) {
		assigned = slices.Clone(assigned)
		for u := range assigned {
			if result.Labels[r.g.Node[u]] < 0 {
				assigned[u] = -1
			}
		}
		assigned = level.Densify(assigned)
	}
	labels := append(slices.Clip(assigned), slices.Repeat([]int32{-1}, r.g.Len()-len(assigned))...)
	all := r.takeCensus(&labeling{labels: labels, confidence: confidence, volume: make([]float64, slices.Max(labels)+1)})
	out := Level{Labels: graph.ByNode(r.g, labels), Communities: make([]Community, len(all))}

	var inherited []int32
	if earlier != nil {
		inherited, _, _ = (&Previous{Labels: earlier, NextNumber: -int32(len(all)) - 1}).continueNumbers(r.team, out.Labels, len(all))
	}
	numbers, volume := make([]int32, len(all)), r.volume()
	for _, c := range bySize(all) {
		number := beside.Labels[all[c].firstNode]
		at, _ := slices.BinarySearchFunc(beside.Communities, number, func(c Community, number int32) int { return cmp.Compare(c.Number, number) })
		switch {
		case beside.Communities[at].Size == int(all[c].size):
		case inherited != nil && inherited[c] >= 0 && !used[inherited[c]]:
			number = inherited[c]
		default:
			number = result.NextNumber
			result.NextNumber++
		}
		if inherited != nil {
			used[number] = true
		}
		numbers[c], out.Communities[c] = number, all[c].community(number, volume, confidence != nil)
	}
	renumber(out.Labels, numbers)
	slices.SortFunc(out.Communities, func(a, b Community) int { return cmp.Compare(a.Number, b.Number) })
	return out
}
