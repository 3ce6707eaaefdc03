package detect

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/eigencut/eigencut/internal/engine/objective"
	"github.com/eigencut/eigencut/internal/engine/survey"
	"github.com/eigencut/eigencut/internal/engine/tuning"
)

// affordsRewiring reports whether the graph is small enough for the survey to lack power, and for the test by
// rewiring to fit in the budget. A swap searches the rows of its nodes.
func (d *detector) affordsRewiring() bool {
	return d.level.Len() <= tuning.RewiredNodes && d.affords(tuning.Rewirings*(256+4*len(d.level.Neighbors(0))))
}

// beatsRewiring reports whether the graph has far more modularity or clustering than random ones with its degrees
// (Guimerà, Sales-Pardo and Amaral 2004).
func (d *detector) beatsRewiring() bool {
	if d.rewired == nil {
		d.rewired = new(d.affordsRewiring() && d.compareWithRewirings())
	}
	return *d.rewired
}

func (d *detector) compareWithRewirings() bool {
	search, rewirer := d.multilevel(d.modularity()), survey.NewRewirer(d.level, d.Seed)
	var modularity, clustering []float64
	rewirer.Next(d.team) // the first is still too like the graph
	for range tuning.Rewirings {
		random := rewirer.Next(d.team)
		groups := random.Contract(d.team, search.Run(random))
		modularity = append(modularity, objective.PlainModularity(groups))
		clustering = append(clustering, survey.SampleWedges(random).Observed)
		if slices.Max(modularity) >= d.bestModularity && slices.Max(clustering) >= d.clustering.Observed {
			return false
		}
	}
	standsOut := func(ours float64, theirs []float64) bool {
		mean, deviation := stat.MeanStdDev(theirs, nil)
		return ours > mean+max(tuning.RewiredDeviations*deviation, tuning.LeastContrast)
	}
	return standsOut(d.bestModularity, modularity) || standsOut(d.clustering.Observed, clustering)
}

// isPlainToy reports whether a graph that is too small for any test to have power has communities that are plain to see.
func (d *detector) isPlainToy(c candidate) bool {
	return d.level.Len() <= tuning.ToyNodes && objective.PlainModularity(c.groups) > tuning.ToyModularity
}
