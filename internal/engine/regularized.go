package engine

import (
	"fmt"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/detect"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
)

// regularized is the default method. Where tempered weights show little, it tries them untempered, apart from
// the outliers: then the weights may be the only signal. It keeps that answer only if it is plain.
func (r *run) regularized() *labeling {
	found := r.byComponent()
	isWeak := r.regime == detect.Noise || r.regime == detect.Faint
	if !isWeak || r.weights.name != "tempered" || r.weights.scale.Power == 1 || !r.opts.searches() {
		return found
	}
	retry := *r
	retry.summary = &Summary{Notes: slices.Clone(r.summary.Notes[:r.notesBeforeSearch]), Converged: true, Weighting: r.summary.Weighting}
	retry.weights = weigh(r.team, r.g, r.opts, 1)
	plain := retry.byComponent()
	if retry.regime != detect.Planted {
		return found
	}
	*r.summary, r.weights, r.regime = *retry.summary, retry.weights, retry.regime
	return plain
}

// byComponent takes one connected component at a time.
func (r *run) byComponent() *labeling {
	r.summary.Tau = r.tau()
	r.recall(r.g.ComponentStart)
	var shares []share
	if r.opts.K == nil {
		shares = r.chooseEverywhere()
	} else {
		shares = r.allot(*r.opts.K)
	}

	l, left := r.newLabeling(), r.g.Connected()
	converged, unsupported := true, 0
	for c, s := range shares {
		lo, hi := r.rowsOf(c)
		switch {
		case s.k == 0:
			continue
		case s.found == nil:
			l.addWhole(lo, hi, r.entriesOf(c))
		default:
			l.add(lo, s.found)
			converged = converged && s.found.Converged
			if s.found.Shown == 0 {
				unsupported += s.found.Unsupported
			}
			r.summary.Faint = r.summary.Faint || s.found.Regime == detect.Faint
		}
		left -= hi - lo
	}
	r.noteFit(converged, unsupported)
	if r.summary.Faint {
		r.note("The communities are faint: the spectrum shows them, but many labels are in doubt. " +
			"Each node has its likeliest community, so a community need not be connected. Read the confidence beside each label.")
	}
	r.noteEvidence(shares[0].found)
	if left > 0 {
		r.note(fmt.Sprintf("%d nodes lie in small components that got no community, and have the label -1. "+
			"Raise k, or leave it out to give every component its own.", left))
	}
	return l
}

// A share is a component's communities.
type share struct {
	k     int
	found *part // nil if k is 0, and perhaps if it is 1
}

func (r *run) rowsOf(component int) (lo, hi int) {
	return int(r.g.ComponentStart[component]), int(r.g.ComponentStart[component+1])
}

func (r *run) entriesOf(component int) int64 {
	lo, hi := r.rowsOf(component)
	return r.g.Start[hi] - r.g.Start[lo]
}

// eachComponent visits the first components: the large ones in turn, and the small ones side by side.
func (r *run) eachComponent(count int, visit func(team *parallel.Team, component int)) {
	const smallEntries, grain = 1 << 14, 8
	c := 0
	for ; c < count && (c == 0 || r.entriesOf(c) > smallEntries); c++ {
		visit(r.team, c)
	}
	r.team.Each(count-c, grain, func(alone *parallel.Team, i int) { visit(alone, c+i) })
}

func (r *run) chooseEverywhere() []share {
	shares := make([]share, r.g.Components())
	r.eachComponent(len(shares), func(team *parallel.Team, c int) {
		lo, hi := r.rowsOf(c)
		shares[c].k = 1
		// A stray tree or cycle has no part that is denser than the rest, and there may be millions of them.
		if c == 0 || hi-lo >= 6 && r.entriesOf(c) > 2*int64(hi-lo) {
			found := r.solve(team, c, 0)
			shares[c] = share{found.K, found}
		}
	})
	return shares
}

// solve finds k communities in a component, or as many as it shows if k is 0.
func (r *run) solve(team *parallel.Team, component, k int) *part {
	lo, hi := r.rowsOf(component)
	l, want := r.level(team, lo, hi), r.request(component)
	want.Share = min(1, l.Totals.Volume/r.weights.volume)
	if r.previous != nil {
		want.Previous, want.Unchanged = r.previous[lo:hi], r.unchanged
	}
	if r.opts.searches() {
		want.K = k
		return newPart(team, l, r.search(team, l, lo, want))
	}
	answer := detect.Answer{Regime: detect.General}
	if k == 0 {
		answer = detect.Run(team, l, want)
		k = answer.K
	}
	answer.Posterior = r.textbook(team, component, l, k, want)
	return newPart(team, l, answer)
}

// request returns what every search of this run shares. Only the first component's, which runs on
// Run's own goroutine, may report.
func (r *run) request(component int) detect.Request {
	want := detect.Request{Seed: r.opts.Seed, Share: 1, Progress: func(detect.Phase, float64) {}}
	if r.opts.Resolution != nil {
		want.Resolution = *r.opts.Resolution
	}
	if component == 0 {
		want.Progress = func(phase detect.Phase, share float64) { r.progress.advance(stages[1+phase], share) }
	}
	return want
}

// noteEvidence says what the largest component showed.
func (r *run) noteEvidence(largest *part) {
	if largest == nil {
		return
	}
	subject := "The graph"
	if r.g.Components() > 1 {
		subject = "The largest component"
	}
	r.regime, r.summary.Starts = largest.Regime, largest.Starts
	if r.opts.K == nil {
		r.summary.Choice = &Choice{Rule: string(largest.Rule), Signals: append([]float64{}, largest.Signals...)}
		if largest.K > 1 {
			r.summary.Choice.SavedNats = objective.Saving(largest.level.Groups(largest.inner, largest.volume, largest.size))
		}
	}
	const likeRandom = "no more structure than a random graph with the same degrees"
	switch {
	case largest.K == 1 && 2*largest.level.Len() <= r.g.Connected():
		// It is one of several communities, which is all that most components are.
	case largest.K == 1 && largest.Rule == detect.ByShape:
		r.note(subject + " is one community: it is a tree or a cycle, so no part is denser than the rest. Give k to divide it anyway.")
	case largest.Regime == detect.Noise && largest.K == 1:
		r.note(subject + " is one community: it shows " + likeRandom + ". Give k to divide it anyway.")
		if r.g.Weights != nil && r.opts.Weighting == RawWeights {
			r.note("Under weighting=raw, a few heavy edges can hide all the others. weighting=auto tempers them.")
		}
	case largest.Regime == detect.Noise:
		r.note(subject + " shows " + likeRandom + ", so its communities may be noise.")
	case largest.Shown > 0:
		r.note(fmt.Sprintf("%s shows only %d communities, so the divisions that make up %d may be noise. Leave k out to have it chosen.",
			subject, largest.Shown, largest.K))
	}
}
