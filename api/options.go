package api

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/service"
)

// Options that several routes share.
const (
	runOptions    = "k method resolution weighting matrix tau refine delta radius min_degree embedding seed"
	rowOptions    = "format escape"
	filterOptions = "community min_confidence"
	pageOptions   = "limit cursor"
)

var readOptions = strings.Join(graphio.OptionNames, " ")

const maxSample = 1_000_000

// options gathers what a request says in its query, JSON members and multipart fields.
type options struct {
	allowed []string
	// given holds each option's value as it was understood, so that 1 and 1.0 do not conflict.
	given map[string]string

	run      engine.Options
	read     graphio.Options
	previous string
	name     string
	ttl      time.Duration
	wait     *time.Duration
	format   format
	jobOnly  bool // labels=false
	exactIDs bool // escape=false
	filter   service.Filter
	sample   int
	status   job.Status
	page     service.Page
}

// A setter stores an option, and returns its value in one spelling. Its error says what the option takes.
type setter func(o *options, text string) (string, error)

func option[T any](parse func(string) (T, error), keep func(*options, T)) setter {
	return func(o *options, text string) (string, error) {
		value, err := parse(text)
		if err != nil {
			return "", err
		}
		keep(o, value)
		return fmt.Sprint(value), nil
	}
}

var setters = map[string]setter{
	"k":          option(whole(1, math.MaxInt32), func(o *options, v int) { o.run.K = &v }),
	"method":     option(oneOf(engine.Regularized, engine.Modularity, engine.CPM, engine.Split, engine.Bisection), func(o *options, v engine.Method) { o.run.Method = v }),
	"matrix":     option(oneOf(engine.Normalized, engine.RandomWalk, engine.Adjacency, engine.Unnormalized), func(o *options, v engine.Matrix) { o.run.Matrix = v }),
	"resolution": option(number(math.MaxFloat64), func(o *options, v float64) { o.run.Resolution = &v }),
	"weighting":  option(oneOf(engine.AutoWeights, engine.RawWeights, engine.LogWeights, engine.NoWeights, engine.DistanceWeights), func(o *options, v engine.Weighting) { o.run.Weighting = v }),
	"tau":        option(number(math.MaxFloat64), func(o *options, v float64) { o.run.Tau = &v }),
	"refine":     option(boolean, func(o *options, v bool) { o.run.Refine = &v }),
	"delta":      option(number(1), func(o *options, v float64) { o.run.Delta = &v }),
	"radius":     option(oneOf(engine.MeasuredRadius, engine.PaperRadius), func(o *options, v engine.Radius) { o.run.Radius = v }),
	"min_degree": option(number(math.MaxFloat64), func(o *options, v float64) { o.run.MinDegree = &v }),
	"embedding":  option(boolean, func(o *options, v bool) { o.run.Embedding = v }),
	"seed":       option(seed, func(o *options, v uint64) { o.run.Seed = v }),
	"previous":   option(filled, func(o *options, v string) { o.previous = v }),
	"name":       option(filled, func(o *options, v string) { o.name = v }),
	"ttl":        option(ParseTTL, func(o *options, v time.Duration) { o.ttl = v }),
	"wait":       option(duration, func(o *options, v time.Duration) { o.wait = &v }),
	"format":     option(oneOf(graphFormats...), func(o *options, v format) { o.format = v }),
	"labels":     option(boolean, func(o *options, v bool) { o.jobOnly = !v }),
	"escape":     option(boolean, func(o *options, v bool) { o.exactIDs = !v }),

	"community":      option(whole(-1, math.MaxInt32), func(o *options, v int) { o.filter.Community = new(int32(v)) }),
	"min_confidence": option(number(1), func(o *options, v float64) { o.filter.MinConfidence = &v }),
	"sample":         option(whole(1, maxSample), func(o *options, v int) { o.sample = v }),
	"status":         option(oneOf(job.Queued, job.Running, job.Succeeded, job.Failed, job.Canceled), func(o *options, v job.Status) { o.status = v }),
	"limit":          option(whole(1, math.MaxInt32), func(o *options, v int) { o.page.Limit = v }),
	"cursor":         func(o *options, text string) (string, error) { o.page.Cursor = text; return text, nil },
}

// readQuery does not use url.ParseQuery, which drops a pair that holds a semicolon, and stops at 10,000 pairs.
func (o *options) readQuery(query string) error {
	for pair := range strings.SplitSeq(query, "&") {
		if pair == "" {
			continue
		}
		rawName, rawValue, _ := strings.Cut(pair, "=")
		name, nameErr := url.QueryUnescape(rawName)
		value, valueErr := url.QueryUnescape(rawValue)
		if nameErr != nil || valueErr != nil {
			return refuse(http.StatusBadRequest, "invalid_query",
				fmt.Sprintf("the query cannot be read at %.80q: write a percent sign as %%25", pair))
		}
		if err := o.set(name, value); err != nil {
			return err
		}
	}
	return nil
}

func (o *options) set(name, text string) error {
	if !slices.Contains(o.allowed, name) {
		if name == "format" && text == string(formatJSON) {
			return nil // every route answers in JSON
		}
		return o.unknown(name)
	}
	if name == "node" {
		o.filter.Nodes = append(o.filter.Nodes, text)
		return nil
	}
	value, conflicts, err := o.store(name, text)
	if err != nil {
		return err
	}
	if conflicts {
		return refuse(http.StatusBadRequest, "conflicting_options",
			fmt.Sprintf("%s is given as both %.80q and %.80q: give it once", name, o.given[name], value))
	}
	if o.given == nil {
		o.given = map[string]string{}
	}
	o.given[name] = value
	return nil
}

func (o *options) store(name, text string) (value string, conflicts bool, err error) {
	set, own := setters[name]
	if !own {
		// A value that is good by itself can only be refused for differing from an earlier one.
		if err := new(graphio.Options).Set(name, text); err != nil {
			return "", false, err
		}
		return text, o.read.Set(name, text) != nil, nil
	}
	if lower := strings.ToLower(text); name == "method" && (lower == "leiden" || lower == "louvain") {
		return "", false, invalidOption("method %s is called modularity here: use method=modularity", lower)
	}
	if value, err = set(o, text); err != nil {
		return "", false, invalidOption("%s is %.80q, but it must be %v", name, text, err)
	}
	earlier, given := o.given[name]
	return value, given && earlier != value, nil
}

// clash finds options that do not go together, whatever others may still follow in the body.
func (o *options) clash() error {
	if o.jobOnly && o.format != "" && o.format != formatJSON {
		return invalidOption("labels=false leaves only the job, which %s cannot hold: use format=json", o.format)
	}
	if o.run.Method == "" {
		return nil
	}
	run := o.run
	switch run.Method { // what these require may still come
	case engine.Split:
		run.K = cmp.Or(run.K, new(2))
	case engine.CPM:
		run.Resolution = cmp.Or(run.Resolution, new(0.5))
	}
	_, err := run.WithDefaults()
	return err
}

// fingerprint spells out the options that make one submission differ from another.
func (o *options) fingerprint() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(o.given)) {
		if name != "wait" {
			fmt.Fprintf(&text, "%s=%q ", name, o.given[name])
		}
	}
	return text.String()
}

func (o *options) output(f format) graphio.Output {
	return graphio.Output{Encoding: graphio.Encoding(f), Exact: o.exactIDs}
}
