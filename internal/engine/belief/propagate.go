// Package belief runs belief propagation under the degree-corrected block model (Decelle, Krzakala, Moore and
// Zdeborová 2011), and learns the rates as it goes. It works on a finest level.
package belief

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/eigencut/eigencut/internal/engine/huge"
	"github.com/eigencut/eigencut/internal/engine/kernel"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// A Posterior gives each node its likeliest label. It uses each of its labels.
type Posterior struct {
	level.Partition
	Confidence []float32 // by node: the belief in its label
	Converged  bool
	// Unsupported counts the communities that the model emptied, and that have their starting members instead.
	Unsupported int
}

// A Request steers Propagate.
type Request struct {
	Sweeps int
	// Tolerance is the mean squared change of a belief, in a sweep, at which the beliefs have converged.
	Tolerance float64
	// Lead, unless nil, has the bits by which each node's label beat the next. Nodes that lead far keep their labels.
	Lead []float32
	// KeepAll says that no community may end empty. Otherwise those that do are dropped.
	KeepAll bool
	// Faint says that the start is wrong about as often as it is right.
	Faint bool
	// Symmetric gives a few communities one size and one inner rate. On noise, learning their own lets one swallow the rest.
	Symmetric bool
	// Incumbent, unless nil, has a label or -1 for each node, which it keeps unless the belief in another is clearly higher.
	Incumbent []int32
	// Fixed keeps the incumbents whatever the beliefs.
	Fixed bool
	// Progress receives the share of the work that is done. It may fall.
	Progress func(fraction float64)
}

// mostOpen is the share of the entries past which a copy of the unsettled nodes' would save little.
const mostOpen = 0.5

// messageBytes bounds the memory for messages on a level of this many nodes. Past it, the nodes of
// highest degree, in which one edge matters least, stand in their own belief for their messages.
func messageBytes(nodes, k int) int64 {
	return max(32<<20, 8*int64(nodes)*int64(kernel.WidthFor(k+1)))
}

// Bytes is the most memory that Propagate needs for k communities.
func Bytes(nodes int, entries int64, k int) int64 {
	const openBytes = 8 // an entry of the unsettled nodes, where those are copied
	nodeBytes, entryBytes := 4*int64(kernel.WidthFor(k))+8, 4*int64(kernel.WidthFor(k))
	if k > kernel.MaxWidth {
		nodeBytes, entryBytes = 8*listed, 2*listed
	}
	return nodeBytes*int64(nodes) + min(entryBytes*entries, messageBytes(nodes, k)) + openBytes*mostOpen*entries
}

// firstSlotted returns the first row from which on messages of this size fit.
func (o *open) firstSlotted(s kernel.Schedule, budget, entryBytes int64) int {
	return s.Cuts[slices.IndexFunc(s.Cuts, func(u int) bool { return (int64(o.Entries())-o.Start[u])*entryBytes <= budget })]
}

// beliefs is a form of belief propagation over the open rows.
type beliefs interface {
	// sweep updates every belief, and returns the sum of their squared changes.
	sweep() float64
	// learn fits the rates to the last sweep.
	learn()
	likeliest(u int) (label int32, belief float32)
	beliefIn(u int, label int32) float32
}

// Propagate starts from a partition, which it leaves unchanged.
func Propagate(team *parallel.Team, l *level.Level, start level.Partition, want Request) Posterior {
	o := chooseOpen(team, l, start, want.Lead)
	var b beliefs
	if start.K <= kernel.MaxWidth {
		b = newDense(team, l, o, start, want)
	} else {
		b = newShortlists(team, l, o, start)
	}
	found := Posterior{Partition: start.Clone(), Confidence: huge.Make[float32](l.Len())}
	found.Converged = iterate(b, l.Len(), want)
	kernel.Fill(found.Confidence, 1)
	team.For(o.Len(), 4096, func(_, lo, hi int) {
		for u := lo; u < hi; u++ {
			node := o.row(u)
			label, belief := b.likeliest(u)
			if want.Incumbent != nil && want.Incumbent[node] >= 0 {
				if held := b.beliefIn(u, want.Incumbent[node]); want.Fixed || held > belief-tuning.LeastBeliefLead {
					label, belief = want.Incumbent[node], held
				}
			}
			found.Labels[node], found.Confidence[node] = label, belief
		}
	})
	if !want.KeepAll {
		found.Compact()
		return found
	}
	found.Unsupported = found.Restore(start, func(node int) {
		u, isOpen := node, true
		if o.rows != nil {
			u, isOpen = slices.BinarySearch(o.rows, int32(node))
		}
		if isOpen {
			found.Confidence[node] = b.beliefIn(u, start.Labels[node])
		}
	})
	return found
}

func chooseOpen(team *parallel.Team, l *level.Level, start level.Partition, lead []float32) *open {
	weights := classify(team, l)
	// In a sparse graph, whole branches can agree on a wrong label.
	isSparse := start.K <= kernel.MaxWidth && l.Entries() < tuning.SparseDegree*l.Len()
	if lead == nil || isSparse {
		return allOpen(l, weights)
	}
	var openEntries atomic.Int64
	l.EachRange(team, func(_, lo, hi int) {
		entries := int64(0)
		for u := lo; u < hi; u++ {
			if lead[u] <= tuning.SettledLead {
				entries += l.Start[u+1] - l.Start[u]
			}
		}
		openEntries.Add(entries)
	})
	if float64(openEntries.Load()) > mostOpen*float64(l.Entries()) {
		return allOpen(l, weights)
	}
	return unsettled(team, l, weights, start.Labels, lead)
}

// iterate sweeps until the beliefs converge, and reports whether they did.
func iterate(b beliefs, nodes int, want Request) (converged bool) {
	before := 0.0
	for sweep := 0; sweep < want.Sweeps && !converged; sweep++ {
		change := b.sweep() / float64(nodes)
		// Beliefs that are near the tolerance, and no longer nearing it, only oscillate about their answer.
		stalled := change < 8*want.Tolerance && change > 0.75*before
		converged = sweep > 0 && (change < want.Tolerance || stalled)
		before = change
		b.learn()
		want.Progress(max(float64(sweep+1)/float64(want.Sweeps), math.Sqrt(want.Tolerance/(change+want.Tolerance))))
	}
	// Beliefs that change this little leave all but the most doubtful labels as they are.
	return converged || before < 4*tuning.BeliefTolerance
}
