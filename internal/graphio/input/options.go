package input

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/eigencut/eigencut/internal/knn"
)

// Options override how a file is read. An empty field leaves the decision to the content. Set checks them.
type Options struct {
	Input     string
	Header    *bool
	Comment   string // what a comment line starts with, or NoComment
	Delimiter string // one character; a space stands for any run of spaces and tabs
	Charset   string
	// Source, Target and Weight are columns, by name or by number from 1. Weight may be NoWeight.
	Source, Target, Weight     string
	Repeats                    string
	SourcePrefix, TargetPrefix string
	Negative                   string // NegativeDrop, or empty to refuse negative weights
	Directed, Bipartite        *bool
	Sheet                      string // of a workbook
	// For vectors. ID is the column that names the rows, or NoID.
	ID        string
	Neighbors int
	Metric    knn.Metric
}

// Values of options that are no names from the file.
const (
	NoWeight     = "none"
	NoComment    = "none"
	RepeatsOnce  = "once"
	RepeatsCount = "count"
	NegativeDrop = "drop"
	NoID         = "none"
)

// The values of the option input that say what a table holds, in whichever format it comes.
const (
	Vectors   = "vectors"
	Adjacency = "adjacency"
	Matrix    = "matrix"
	Incidence = "incidence"
)

// OptionNames lists what Options.Set takes.
var OptionNames = []string{
	"input", "header", "comment", "delimiter", "charset", "source", "target", "weight", "repeats",
	"source_prefix", "target_prefix", "negative", "directed", "bipartite", "sheet", "id", "neighbors", "metric",
}

// Formats lists the values of the option input.
var Formats = []string{
	"csv", "edgelist", "tsv", "json", "parquet", "matrix-market", "pajek", "graphml", "gexf", "node-link", "ndjson",
	"gml", "metis", "sif", "dot", Adjacency, Matrix, Incidence, "excel", "npz", Vectors,
}

var delimiterNames = map[string]string{"comma": ",", "tab": "\t", `\t`: "\t", "semicolon": ";", "space": " ", "pipe": "|"}

// Set gives an option its value, as a query spells it. It refuses a second value that differs from the first.
func (o *Options) Set(name, value string) error {
	const longest = 256
	if len(value) > longest || !utf8.ValidString(value) {
		return Errorf(0, CodeOption, "%s must be UTF-8 text of at most %d bytes", name, longest)
	}
	verbatim := map[string]*string{
		"sheet": &o.Sheet, "source": &o.Source, "target": &o.Target, "source_prefix": &o.SourcePrefix, "target_prefix": &o.TargetPrefix,
	}
	if field, found := verbatim[name]; found {
		return setOnce(field, name, value)
	}
	lower := strings.ToLower(value)
	switch name {
	case "input":
		if !slices.Contains(Formats, lower) {
			return Errorf(0, CodeOption, "input %q is unknown: use one of %s", value, strings.Join(Formats, ", "))
		}
		return setOnce(&o.Input, name, lower)
	case "header":
		return setSwitch(&o.Header, name, lower)
	case "directed":
		return setSwitch(&o.Directed, name, lower)
	case "bipartite":
		return setSwitch(&o.Bipartite, name, lower)
	case "id":
		if lower == NoID || lower == "false" {
			value = NoID
		}
		return setOnce(&o.ID, name, value)
	case "neighbors":
		count, err := strconv.Atoi(value)
		if err != nil || count < 1 || count > knn.MaxNeighbors {
			return Errorf(0, CodeOption, "neighbors is %q: give a whole number from 1 to %d", value, knn.MaxNeighbors)
		}
		return setOnce(&o.Neighbors, name, count)
	case "metric":
		metric := knn.Metric(lower)
		if metric != knn.Euclidean && metric != knn.Cosine {
			return Errorf(0, CodeOption, "metric %q is unknown: use %s or %s", value, knn.Euclidean, knn.Cosine)
		}
		return setOnce(&o.Metric, name, metric)
	case "negative":
		if lower != NegativeDrop {
			return Errorf(0, CodeOption, "negative %q is unknown: use drop", value)
		}
		return setOnce(&o.Negative, name, lower)
	case "comment":
		if lower == "" || lower == NoComment || lower == "false" {
			value = NoComment
		}
		return setOnce(&o.Comment, name, value)
	case "delimiter":
		value = cmp.Or(delimiterNames[lower], value)
		if len(value) != 1 || strings.ContainsAny(strings.ToLower(value), "\"\r\n\x000123456789abcdefghijklmnopqrstuvwxyz") {
			return Errorf(0, CodeOption, "delimiter %q cannot be used: give comma, tab, semicolon, space or one punctuation mark", value)
		}
		return setOnce(&o.Delimiter, name, value)
	case "charset":
		if _, err := htmlindex.Get(value); err != nil {
			return Errorf(0, CodeOption, "charset %q is unknown: use a name such as utf-8, utf-16le, windows-1252 or shift_jis", value)
		}
		return setOnce(&o.Charset, name, lower)
	case "weight":
		if lower == NoWeight || lower == "false" {
			value = NoWeight
		}
		return setOnce(&o.Weight, name, value)
	case "repeats":
		if lower != RepeatsOnce && lower != RepeatsCount {
			return Errorf(0, CodeOption, "repeats %q is unknown: use once or count", value)
		}
		return setOnce(&o.Repeats, name, lower)
	}
	return Errorf(0, CodeOption, "%s is not an option of reading", Excerpt(name))
}

// NamesWeight reports whether the options name a column of weights.
func (o Options) NamesWeight() bool { return o.Weight != "" && o.Weight != NoWeight }

// NamesEnds reports whether the options name a column of ids.
func (o Options) NamesEnds() bool { return o.Source != "" || o.Target != "" }

// NamesContent reports whether the option input says what a table holds, and not its format.
func (o Options) NamesContent() bool {
	return slices.Contains([]string{Vectors, Adjacency, Matrix, Incidence}, o.Input)
}

// RefuseColumnOptions is for the tables that have no columns to choose.
func RefuseColumnOptions(o Options, kind string) error {
	if o.NamesEnds() || o.NamesWeight() {
		return Errorf(0, CodeOption, "input=%s has no columns to choose: leave source, target and weight out", kind)
	}
	return nil
}

// On reports whether a switch is given as true.
func On(option *bool) bool { return option != nil && *option }

// DelimiterName spells a delimiter as the option does.
func DelimiterName(delimiter byte) string {
	for name, text := range delimiterNames {
		if text[0] == delimiter && name != `\t` {
			return name
		}
	}
	return string(delimiter)
}

func setSwitch(field **bool, name, value string) error {
	on := value == "true" || value == "1"
	if !on && value != "false" && value != "0" {
		return Errorf(0, CodeOption, "%s is %q: use true or false", name, value)
	}
	if *field != nil && **field != on {
		return Errorf(0, CodeOption, "%s is given as both true and false: give it once", name)
	}
	*field = &on
	return nil
}

func setOnce[T comparable](field *T, name string, value T) error {
	var unset T
	if *field != unset && *field != value {
		return Errorf(0, CodeOption, "%s is given as both %#v and %#v: give it once", name, *field, value)
	}
	*field = value
	return nil
}

// Limits bound what a body may hold. A zero field takes its default.
type Limits struct {
	BodyBytes     int64
	UnpackedBytes int64
	// Expansion bounds unpacked bytes over packed ones, once the first 64 MiB are out.
	Expansion int64
	LineBytes int // also of a quoted CSV record, and of a JSON string
	IDBytes   int // also of a display name
	Depth     int
	Nodes     int
}

// DefaultLimits lie above what real files need. Memory is usually the nearer bound.
var DefaultLimits = Limits{
	BodyBytes: 64 << 30, UnpackedBytes: 64 << 30, Expansion: 500,
	LineBytes: 16 << 20, IDBytes: 4096, Depth: 64, Nodes: 500_000_000,
}

// MaxIDBytes bounds Limits.IDBytes.
const MaxIDBytes = 1<<20 - 1

// WithDefaults fills in the zero fields.
func (l Limits) WithDefaults() Limits {
	d := DefaultLimits
	return Limits{
		BodyBytes: cmp.Or(l.BodyBytes, d.BodyBytes), UnpackedBytes: cmp.Or(l.UnpackedBytes, d.UnpackedBytes),
		Expansion: cmp.Or(l.Expansion, d.Expansion), LineBytes: cmp.Or(l.LineBytes, d.LineBytes),
		IDBytes: min(cmp.Or(l.IDBytes, d.IDBytes), MaxIDBytes), Depth: cmp.Or(l.Depth, d.Depth),
		Nodes: min(cmp.Or(l.Nodes, d.Nodes), 1<<30),
	}
}

// LineTooLong refuses a line or token that passes LineBytes.
func (l Limits) LineTooLong(line int64) error {
	return Errorf(line, CodeTooLarge, "the line is longer than the limit of %d bytes: look for missing line ends or an unclosed quote", l.LineBytes)
}
