package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/engine/level"
)

// measure fills in the result, apart from its embedding.
func (r *run) measure(found *labeling, result *Result) {
	all := r.takeCensus(found)
	order := bySize(all)
	numbers := make([]int32, len(all))
	for rank, c := range order {
		numbers[c] = int32(rank)
	}
	result.NextNumber = int32(len(all))
	// The two arrays go to different workers, who would otherwise share cache lines.
	r.team.For(2, 1, func(_, array, _ int) {
		if array == 0 {
			renumber(found.labels, numbers)
			result.Labels = graph.ByNode(r.g, found.labels)
		} else if found.confidence != nil {
			result.Confidence = graph.ByNode(r.g, found.confidence)
		}
	})
	if previous := r.opts.Previous; previous != nil {
		var kept []int32
		kept, r.summary.Changes, result.NextNumber = previous.continueNumbers(r.team, result.Labels, len(all))
		renumber(result.Labels, kept)
		renumber(numbers, kept)
		slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(numbers[a], numbers[b]) })
	}

	s, volume := r.summary, r.volume()
	s.K, s.Sizes, s.Unassigned = len(all), []int{}, r.g.Len()
	s.Components = r.g.Components() + r.g.Len() - r.g.Connected()
	result.Communities = make([]Community, len(all))
	for i, c := range order {
		each := all[c].community(numbers[c], volume, found.confidence != nil)
		result.Communities[i] = each
		s.Modularity += 2*each.InnerWeight/volume - (each.Volume/volume)*(each.Volume/volume)
		if s.Unassigned -= each.Size; i < MaxListed {
			s.Sizes = append(s.Sizes, each.Size)
		}
	}
	// Otherwise one community would have a modularity of rounding errors.
	if math.Abs(s.Modularity) < 1e-12 {
		s.Modularity = 0
	}
	result.Fingerprint = r.fingerprint(all)
	result.Model = newModel(found, r.weights.scale, result.Communities, order)
	if alone := r.g.Len() - r.g.Connected(); alone > 0 && found.labels[r.g.Len()-1] < 0 {
		r.note(fmt.Sprintf("Nodes without edges have the label -1: %d.", alone))
	}
}

// bySize lists the communities from the largest down.
func bySize(all []census) []int32 {
	order := level.Singletons(len(all)).Labels
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(all[b].size, all[a].size), cmp.Compare(all[a].firstNode, all[b].firstNode))
	})
	return order
}

func renumber(labels, numbers []int32) {
	for u, label := range labels {
		if label >= 0 {
			labels[u] = numbers[label]
		}
	}
}
