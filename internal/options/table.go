package options

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/table"
)

// Uses that share most of their options.
const (
	clustering = Cluster | Submit | Command
	running    = clustering | Estimate
	reading    = clustering | StoreGraph
	nodeRows   = Nodes | LookUp
	rows       = Cluster | Command | nodeRows | Communities | Changes | Edges | Projection | Truth
	paged      = ListJobs | ListGraphs | Nodes | Communities | Changes
)

const maxSample = 1_000_000

// All lists every option. A new one needs a line here, and its place in openapi.yaml.
var All = slices.Concat(runOptions, readOptions, otherOptions)

// runOptions steer the engine. A job shows them as they apply, and is stored with them under these names.
var runOptions = []Option{
	runOptional("k", running, "The number of communities. Left out, it is chosen.",
		whole[int](1, math.MaxInt32), func(o *engine.Options) **int { return &o.K }),
	runPlain("method", running, "regularized (the default), modularity, cpm, split or bisection.",
		method, func(o *engine.Options) *engine.Method { return &o.Method }),
	runOptional("resolution", running, "Higher gives smaller communities. 1 is ordinary modularity.",
		number(math.MaxFloat64), func(o *engine.Options) **float64 { return &o.Resolution }),
	runOptional("max_size", running|Communities|Around, "No community has more nodes.",
		whole[int](1, math.MaxInt32), func(o *engine.Options) **int { return &o.MaxSize }),
	runPlain("levels", running, "Also find a hierarchy, as the columns level_0 (coarsest) to level_n.",
		boolean, func(o *engine.Options) *bool { return &o.Levels }),
	runPlain("overlap", running, "Also list each community that a node is linked to far more than by chance.",
		boolean, func(o *engine.Options) *bool { return &o.Overlap }),
	runPlain("weighting", running, "How weights become strengths: auto, raw, log, none or distance.",
		oneOf(engine.AutoWeights, engine.RawWeights, engine.LogWeights, engine.NoWeights, engine.DistanceWeights),
		func(o *engine.Options) *engine.Weighting { return &o.Weighting }),
	runPlain("matrix", running, "normalized, random-walk, adjacency or unnormalized.",
		oneOf(engine.Normalized, engine.RandomWalk, engine.Adjacency, engine.Unnormalized),
		func(o *engine.Options) *engine.Matrix { return &o.Matrix }),
	runOptional("tau", running|Analyze, "The degree correction. The default is the mean degree, and 0 turns it off.",
		number(math.MaxFloat64), func(o *engine.Options) **float64 { return &o.Tau }),
	runOptional("refine", running, "Improve the spectral partition by belief propagation.",
		boolean, func(o *engine.Options) **bool { return &o.Refine }),
	runOptional("delta", running|Analyze, "For split, the probability of failure that its radii allow.",
		number(1), func(o *engine.Options) **float64 { return &o.Delta }),
	runPlain("radius", running, "For split, the rule by which two nodes are close: measured or paper.",
		oneOf(engine.MeasuredRadius, engine.PaperRadius), func(o *engine.Options) *engine.Radius { return &o.Radius }),
	runOptional("min_degree", running, "For split, the degree below which a node takes no part in finding the subspace.",
		number(math.MaxFloat64), func(o *engine.Options) **float64 { return &o.MinDegree }),
	runPlain("embedding", running, "Also compute and keep the eigenvectors.",
		boolean, func(o *engine.Options) *bool { return &o.Embedding }),
	runPlain("seed", running|StoreGraph|Analyze, "The same input, options and seed give the same labels.",
		seed, func(o *engine.Options) *uint64 { return &o.Seed }),
}

// readOptions steer the reading of a file, and are fixed once a graph is stored.
var readOptions = []Option{
	read("input", reading, "The file's format, where its content does not settle it."),
	read("header", reading|Score|Assign, "Whether the first row holds column names.").asSwitch(),
	read("comment", reading|Score|Assign, "What comment lines start with, or none."),
	read("delimiter", reading|Score|Assign, "One character, or comma, tab, semicolon or space."),
	read("charset", reading|Score|Assign, "The file's encoding, such as windows-1252."),
	read("sheet", reading, "The name of a workbook's sheet."),
	read("source", reading, "The column of an edge's first end, by name or by number from 1."),
	read("target", reading, "The column of an edge's second end."),
	read("weight", reading, "The column or attribute of the weights, or none."),
	read("repeats", reading, "count makes the number of an unweighted edge's rows its weight."),
	read("negative", reading, "drop leaves out the rows with a negative weight."),
	read("directed", reading, "Keep the edges' directions.").asSwitch(),
	read("bipartite", reading, "Take sources and targets as two kinds of node.").asSwitch(),
	read("source_prefix", reading, "Put before each source id, to keep two id spaces apart."),
	read("target_prefix", reading, "Put before each target id."),
	read("id", reading|Assign, "For vectors, the column that names the rows, or none."),
	read("neighbors", reading, "For vectors, how many nearest neighbors each is joined to. The default is 10."),
	read("metric", reading, "For vectors: euclidean (the default) or cosine."),
}

var otherOptions = []Option{
	plain("previous", clustering, "An earlier result to start from, whose community numbers are kept.",
		filled, func(v *Values) *string { return &v.Previous }),
	plain("name", Submit|ListJobs, "Names a series of jobs, whose latest success is @name.",
		filled, func(v *Values) *string { return &v.Name }),
	plain("title", StoreGraph, "What to call the graph, such as its file's name.",
		anyText, func(v *Values) *string { return &v.Title }),
	plain("ttl", Submit|StoreGraph, "How long it is kept, such as 90m or 7d.",
		ParseTTL, func(v *Values) *time.Duration { return &v.TTL }),
	optional("wait", Submit|GetJob, "How long to wait for the job to end.",
		duration, func(v *Values) **time.Duration { return &v.Wait }),

	plain("format", rows, "json, ndjson, csv, parquet, arrow or graphml.",
		oneOf(table.JSON, table.NDJSON, table.CSV, table.Parquet, table.Arrow, table.GraphML), func(v *Values) *table.Format { return &v.Format }),
	optional("labels", Cluster, "False leaves the rows out, for sweeps over options.",
		boolean, func(v *Values) **bool { return &v.Labels }),
	optional("escape", rows, "False writes ids to CSV exactly, even those that a spreadsheet would run.",
		boolean, func(v *Values) **bool { return &v.Escape }),

	repeated("node", Nodes|Explain|Around|Edges, "Only these nodes, in this order.",
		anyText, func(v *Values) *[]string { return &v.Filter.Nodes }),
	optional("community", nodeRows|Edges|Projection, "Only the nodes of this community.",
		whole[int32](-1, math.MaxInt32), func(v *Values) **int32 { return &v.Filter.Community }),
	optional("min_confidence", nodeRows, "Only nodes with at least this confidence.",
		number(1), func(v *Values) **float64 { return &v.Filter.MinConfidence }),
	plain("search", Nodes, "Only nodes whose id or display name contains this text, in any case.",
		filled, func(v *Values) *string { return &v.Filter.Search }),
	plain("moved", Nodes, "Only nodes that have another community than in the previous run.",
		boolean, func(v *Values) *bool { return &v.Filter.Moved }),
	plain("sample", Nodes|Edges|Projection, "Only this many rows, drawn uniformly.",
		whole[int](1, maxSample), func(v *Values) *int { return &v.Filter.Sample }),
	optional("level", nodeRows|Communities|Changes|Explain|Edges|Projection|Score, "The level of the hierarchy whose communities are meant, from 0.",
		whole[int](0, math.MaxInt32), func(v *Values) **int { return &v.Level }),
	repeated("community", Communities, "Only these communities.",
		whole[int32](0, math.MaxInt32), func(v *Values) *[]int32 { return &v.Communities.Numbers }),
	optional("parent", Communities, "Only the communities inside this one of the level above.",
		whole[int32](-1, math.MaxInt32), func(v *Values) **int32 { return &v.Communities.Parent }),
	plain("min_size", Communities, "Only communities with at least this many nodes.",
		whole[int](0, math.MaxInt32), func(v *Values) *int { return &v.Communities.MinSize }),
	plain("sort", Communities, "The column to sort by. A leading minus sign puts the largest first.",
		oneOf(result.SortOrders()...), func(v *Values) *string { return &v.Communities.Sort }),
	repeated("status", Changes, "Only communities with one of these statuses.",
		oneOf(result.Statuses...), func(v *Values) *[]string { return &v.Statuses }),
	plain("job", Edges|Projection|Score, "The job whose communities are meant.",
		filled, func(v *Values) *string { return &v.Job }),
	plain("max_nodes", Edges, "Only the edges among this many members, the nearest to node.",
		whole[int](1, math.MaxInt32), func(v *Values) *int { return &v.MaxNodes }),
	plain("column", Score, "The column of your labels, by name or by number from 1.",
		filled, func(v *Values) *string { return &v.Column }),

	plain("status", ListJobs, "Only jobs in this state.",
		oneOf("queued", "running", "succeeded", "failed", "canceled"), func(v *Values) *string { return &v.Status }),
	plain("limit", paged|Explain, "The most rows on one page.",
		whole[int](1, math.MaxInt32), func(v *Values) *int { return &v.Limit }),
	plain("cursor", paged, "The next_cursor of the page before.",
		anyText, func(v *Values) *string { return &v.Cursor }),
}

func method(text string) (engine.Method, error) {
	if ours := foreignNames[strings.ToLower(text)]; strings.HasPrefix(ours, "method=") {
		return "", expected("one of our names: what " + text + " does is " + ours + " here")
	}
	return oneOf(engine.Regularized, engine.Modularity, engine.CPM, engine.Split, engine.Bisection)(text)
}
