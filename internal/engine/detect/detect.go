// Package detect is the default method's pipeline, for one connected graph. docs/methods.md follows it step by step.
package detect

import (
	"github.com/eigencut/eigencut/internal/engine/belief"
	"github.com/eigencut/eigencut/internal/engine/improve"
	"github.com/eigencut/eigencut/internal/engine/level"
	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/engine/seed"
	"github.com/eigencut/eigencut/internal/engine/survey"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// A Phase is a step of the pipeline.
type Phase int

// The phases, in order. A run with several starts goes back and forth.
const (
	Surveying Phase = iota
	Seeding
	Polishing
)

// A Request steers Run.
type Request struct {
	// K is the number of communities, at most that of the nodes. Zero has it chosen.
	K int
	// Resolution, unless 0, fixes that of modularity.
	Resolution float64
	// Share is this component's share of the whole graph's volume, to which modularity refers.
	Share float64
	Seed  uint64
	// Previous, unless nil, has a label to start from for each node, or -1.
	Previous []int32
	// Unchanged says that Previous is this graph's own result, so that no node may move.
	Unchanged bool
	// Progress receives the share of a phase that is done.
	Progress func(phase Phase, share float64)
}

// A Rule is how the number of communities was chosen.
type Rule string

// The rules.
const (
	ByShape      Rule = "shape"
	BySpectrum   Rule = "spectrum"
	ByLength     Rule = "description-length"
	ByLinkage    Rule = "linkage"
	ByModularity Rule = "modularity"
	ByPrevious   Rule = "previous"
)

// A Regime is the kind of structure that a graph has.
type Regime int

// The regimes.
const (
	// Noise has no communities.
	Noise Regime = iota
	// Faint communities show in the spectrum, but no partition pays for its labels.
	Faint
	// Planted communities pay, and the edges between them look random, so the block model holds.
	Planted
	// General is any other structure, as most real graphs have: nested, overlapping or spatial.
	General
)

// An Answer is the communities of a graph, and the evidence for them.
type Answer struct {
	belief.Posterior
	Regime Regime
	Rule   Rule
	// Shown, unless 0, is how many communities the graph shows, where more were asked for.
	Shown int
	// Signals are the survey's, if it ran.
	Signals []float64
	// Starts names those that ran, in order.
	Starts []string
}

// A candidate is a partition before its polish.
type candidate struct {
	level.Partition
	regime Regime
	rule   Rule
	groups *level.Level   // its contraction, unless nil
	mover  *improve.Mover // that made it, unless nil
	// objective is that of the multilevel search that made it, if one did.
	objective objective.Potts
	isRough   bool // single nodes have not been moved yet
	// Where there are more communities than the graph shows, shown counts those, and natural has them.
	shown   int
	natural level.Partition
}

type detector struct {
	Request
	team   *parallel.Team
	level  *level.Level
	seeder seed.Seeder

	// What has been learned of the graph so far.
	clustering     survey.Clustering
	spectrum       *survey.Spectrum
	signals        []float64
	starts         []string
	hierarchy      improve.Hierarchy // from singletons
	bestModularity float64
	muted          *level.Level // without the hubs, where they hid the signals
	rewired        *bool
}

func newDetector(team *parallel.Team, l *level.Level, want Request) *detector {
	return &detector{Request: want, team: team, level: l, seeder: seed.Seeder{Team: team, Level: l, Seed: want.Seed}}
}

// Run returns exactly the communities asked for, or else as many as the graph shows, which may be one.
func Run(team *parallel.Team, l *level.Level, want Request) Answer {
	if want.K == 1 {
		return Answer{Posterior: Whole(l.Len()), Regime: General}
	}
	d := newDetector(team, l, want)
	d.clustering = survey.SampleWedges(l)
	found := d.search()
	answer := Answer{Regime: found.regime, Rule: found.rule, Shown: found.shown, Posterior: d.polish(found)}
	answer.Signals, answer.Starts = d.signals, d.starts
	return answer
}

// search tries the starts, the cheapest that can succeed first, until one is adequate.
func (d *detector) search() candidate {
	if d.Previous != nil {
		return d.fromPrevious()
	}
	return d.cold(d.K)
}

// cold finds k communities, or as many as there are if k is 0.
func (d *detector) cold(k int) candidate {
	// No part of a tree or a cycle is denser than the rest.
	if d.level.Weights == nil && d.level.Entries() <= 2*d.level.Len() {
		return d.exactly(k, d.noise(ByShape))
	}
	// The block model's starts suit graphs that are locally like a tree, and know no resolution.
	if d.Resolution == 0 && d.clustering.Observed < tuning.TreeLikeClustering {
		if found, ok := d.fromCore(k); ok {
			return found
		}
	}
	// The spectrum of a tiny, dense graph shows only some of its communities.
	if d.Resolution == 0 && !d.clustering.HasExcess() && !d.isTinyAndDense() {
		if found, ok := d.fromSpectrum(k); ok {
			return found
		}
	}
	if k > 0 {
		return d.exactly(k, d.cold(0))
	}
	return d.choose(d.fromSingletons())
}

// survey counts the signals, once.
func (d *detector) survey() *survey.Spectrum {
	if d.spectrum == nil {
		// The wait for a first signal is the long part, and takes only a narrow block of vectors.
		if d.count(2, 0).Signals > 0 {
			d.spectrum = d.count(0, 0)
		}
	}
	return d.spectrum
}

func (d *detector) count(k, passes int) *survey.Spectrum {
	want := survey.Request{K: k, Passes: passes, Seed: d.Seed, Progress: func(share float64) { d.Progress(Surveying, share) }}
	var spectrum *survey.Spectrum
	if d.muted == nil {
		spectrum = survey.Count(d.team, d.level, want)
		// A few hubs can raise the noise edge above every signal. The core is made of hubs, and has its own passes.
		if spectrum.Signals == 0 && passes == 0 {
			d.muted = survey.MuteHubs(d.team, d.level)
		}
	}
	if d.muted != nil {
		spectrum = survey.Count(d.team, d.muted, want)
	}
	d.signals = spectrum.Strengths()
	if spectrum.Signals == 0 {
		d.spectrum = spectrum // a wider block would show none either
	}
	return spectrum
}

func (d *detector) begin(start string) {
	if len(d.starts) == 0 || d.starts[len(d.starts)-1] != start {
		d.starts = append(d.starts, start)
	}
	d.Progress(Seeding, 0)
}

// affords reports whether this many passes over the edges fit in the budget for optional work.
func (d *detector) affords(passes int) bool {
	return float64(passes)*float64(d.level.Entries()) <= d.Share*tuning.Budget
}

// candidate contracts p.
func (d *detector) candidate(p level.Partition, regime Regime, rule Rule) candidate {
	return candidate{Partition: p, regime: regime, rule: rule, groups: d.level.Contract(d.team, p)}
}

func (d *detector) noise(rule Rule) candidate {
	return candidate{Partition: level.Whole(d.level.Len()), regime: Noise, rule: rule}
}
