// Command theory redraws the plots of docs/theory.md. Run it from the project's root.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"path/filepath"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/eigencut/eigencut/bench/chart"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/score"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/theory"
)

const seeds = 5

// A contender is one line of a plot.
type contender struct {
	name string
	opts engine.Options
}

// sweep gives each contender its mean score over the seeds at each x. The setting may change the options.
func sweep(xs []float64, contenders []contender, setting func(x float64, opts *engine.Options) planted.Model,
	measure func(score.Recovery) float64,
) ([]chart.Series, error) {
	series := make([]chart.Series, len(contenders))
	for i, c := range contenders {
		series[i].Name = c.name
		for _, x := range xs {
			opts, point := c.opts, plotter.XY{X: x}
			model := setting(x, &opts)
			for opts.Seed = range uint64(seeds) {
				recovery, err := recoverFrom(model, opts)
				if err != nil {
					return nil, fmt.Errorf("%s at %g: %w", c.name, x, err)
				}
				point.Y += measure(recovery) / seeds
			}
			series[i].Points = append(series[i].Points, point)
		}
		log.Printf("%s: %.4g", c.name, series[i].Points)
	}
	return series, nil
}

func recoverFrom(model planted.Model, opts engine.Options) (score.Recovery, error) {
	ctx := context.Background()
	plan, err := model.Plan(opts.Seed)
	if err != nil {
		return score.Recovery{}, err
	}
	g, truth, err := plan.Draw(ctx, nil)
	if err != nil {
		return score.Recovery{}, err
	}
	result, err := engine.Run(ctx, g, opts, nil)
	if err != nil {
		return score.Recovery{}, err
	}
	return score.Recover(ctx, truth, result.Labels)
}

var ariAxis = chart.Axis{Label: "ARI", Ticks: ticks(0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)}

func ari(r score.Recovery) float64 { return r.ARI }

func lecture() (chart.Chart, error) {
	const n, p = 2000, 0.5
	qs := []float64{0.2, 0.25, 0.3, 0.35, 0.38, 0.4, 0.42, 0.43, 0.44, 0.45, 0.46, 0.47, 0.48, 0.49}
	series, err := sweep(qs, []contender{
		{"bisection", engine.Options{Method: engine.Bisection}},
	}, func(q float64, _ *engine.Options) planted.Model {
		return planted.Model{Nodes: n, Communities: 2, P: new(p), Q: &q}
	}, func(r score.Recovery) float64 { return 1 + float64(r.Misclassified) })
	bounds := []chart.Series{{Name: "stated: 36p/(p − q)²", Bound: true}, {Name: "proved: 288p/(p − q)²", Bound: true}, {Name: "a guess: n/2", Bound: true}}
	for _, q := range qs {
		stated, proved := theory.MisplacedBounds(p, q)
		for i, errs := range []float64{stated, proved, n / 2} {
			bounds[i].Points = append(bounds[i].Points, plotter.XY{X: q, Y: 1 + errs})
		}
	}
	return chart.Chart{
		Title: "The lecture's bound, at n = 2,000 and p = 0.5", Series: append(series, bounds...),
		X: chart.Axis{Label: "q", Ticks: ticks(0.2, 0.25, 0.3, 0.35, 0.4, 0.45)}, Y: chart.Axis{Label: "errors + 1", Log: true},
	}, err
}

func tau() (chart.Chart, error) {
	const k, degree = 3, 5.0
	taus := []float64{0.01, 0.03, 0.05, 0.1, 0.3, 1, 3, 10, 100}
	series, err := sweep(taus, []contender{
		{"normalized, refined", engine.Options{K: new(k)}},
		{"normalized", engine.Options{K: new(k), Refine: new(false)}},
		{"adjacency (no τ)", engine.Options{K: new(k), Refine: new(false), Matrix: engine.Adjacency}},
		{"unnormalized (no τ)", engine.Options{K: new(k), Refine: new(false), Matrix: engine.Unnormalized}},
	}, func(x float64, opts *engine.Options) planted.Model {
		if opts.Matrix == "" {
			opts.Tau = new(x * degree)
		}
		return planted.Model{Nodes: 6000, Communities: k, MeanDegree: new(degree), Mixing: new(0.2), D: &planted.Propensity{PowerLaw: 2.2}}
	}, ari)
	return chart.Chart{
		Title: "Degree correction: n = 6,000, k = 3, mean degree 5, power law 2.2", Series: series,
		X: chart.Axis{Label: "τ / mean degree", Log: true}, Y: ariAxis,
	}, err
}

func methods() (chart.Chart, error) {
	mixings := []float64{0.01, 0.03, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.425, 0.45, 0.475, 0.5}
	series, err := sweep(mixings, []contender{
		{"regularized (default)", engine.Options{K: new(2)}},
		{"regularized, refine=false", engine.Options{K: new(2), Refine: new(false)}},
		{"bisection", engine.Options{Method: engine.Bisection}},
		{"split", engine.Options{Method: engine.Split, K: new(2)}},
		{"split, refine=true", engine.Options{Method: engine.Split, K: new(2), Refine: new(true)}},
	}, func(mixing float64, _ *engine.Options) planted.Model {
		return planted.Model{Nodes: 4000, Communities: 2, MeanDegree: new(60.0), Mixing: &mixing, D: &planted.Propensity{PowerLaw: 2.5}}
	}, ari)
	return chart.Chart{
		Title: "As the signal fades: n = 4,000, k = 2, mean degree 60, power law 2.5", Series: series,
		X: chart.Axis{Label: "mixing", Ticks: ticks(0.1, 0.2, 0.3, 0.4, 0.5)}, Y: ariAxis,
	}, err
}

func ticks(values ...float64) (marked []plot.Tick) {
	for _, value := range values {
		marked = append(marked, plot.Tick{Value: value, Label: fmt.Sprint(value)})
	}
	return marked
}

func main() {
	dir := flag.String("dir", "docs/images", "where the plots go")
	format := flag.String("format", "svg", "svg or png")
	flag.Parse()
	log.SetFlags(0)
	for name, measure := range map[string]func() (chart.Chart, error){"lecture": lecture, "tau": tau, "methods": methods} {
		plotted, err := measure()
		if err == nil {
			err = plotted.Save(filepath.Join(*dir, "theory-"+name+"."+*format))
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
