package pipeline

import (
	"context"
	"fmt"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/knn"
)

// StageNeighbors finds the nearest neighbors of vectors. It comes before the engine's stages.
const StageNeighbors engine.Stage = "neighbors"

// searchedFraction is the share of a run that the search takes.
const searchedFraction = 0.6

func connect(ctx context.Context, data *dataset.Dataset, report engine.Report) (*dataset.Dataset, error) {
	report(StageNeighbors, 0)
	return data.Connect(ctx, func(share float64) { report(StageNeighbors, searchedFraction*share) })
}

// vectorResolution takes the place of the engine's choice of k. That tests groups against a random graph, beside
// which every patch of near points is significant, and would cut one cloud of 5,000 points into a hundred.
const vectorResolution = 0.5

var resolutionNote = fmt.Sprintf("These communities may not be real: vectors get no test for noise, and one featureless cloud is divided too. "+
	"Their number comes from resolution=%g: lower it for fewer, or give k.", vectorResolution)

// vectorDefaults fills in what the options leave to the engine. Its error is an *engine.OptionError.
func vectorDefaults(options engine.Options) (engine.Options, error) {
	options, err := options.WithDefaults()
	if err != nil {
		return options, err
	}
	if options.Weighting == engine.DistanceWeights {
		return options, &engine.OptionError{Detail: "the edges between vectors weigh more the nearer they are, so weighting=distance does not apply: leave it out"}
	}
	if options.Weighting == engine.AutoWeights {
		options.Weighting = engine.RawWeights // local scaling has put them on one scale
	}
	if options.K != nil || options.Resolution != nil {
		return options, nil
	}
	options.Resolution = new(vectorResolution)
	if _, err := options.WithDefaults(); err != nil {
		return options, &engine.OptionError{Detail: "for vectors, k is chosen only under the default matrix, tau and refine: give k, or leave those out"}
	}
	return options, nil
}

// SearchNeed is what it takes to connect vectors that are in memory. Its output is the graph, which its working memory includes.
func SearchNeed(size knn.Size) Need {
	return Need{
		Work:         int64(size.Points) * int64(size.Neighbors+size.Dimensions),
		WorkingBytes: size.BuildBytes() - size.ModelBytes() + scaleBytes*int64(size.Points),
		OutputBytes:  size.Graph().Bytes(),
	}
}

// scaleBytes is the size of a vector's local scale, which a job's output keeps.
const scaleBytes = 4

// withVectors adds what vectors take to the need of clustering their graph.
func (o Outline) withVectors(need Need) Need {
	if o.Vectors {
		need.OutputBytes += scaleBytes * int64(o.Shape.Nodes)
	}
	if o.Search != nil {
		search := SearchNeed(*o.Search)
		need.Work += search.Work
		need.WorkingBytes = max(search.WorkingBytes, search.OutputBytes+need.WorkingBytes)
	}
	return need
}
