package options

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/table"
)

// Values gathers the options of one request, wherever it gives them. Set Use, and leave the rest to Set.
type Values struct {
	Use Use

	Run         engine.Options
	Read        graphio.Options
	Previous    string
	Name        string
	Title       string
	TTL         time.Duration
	Wait        *time.Duration
	Format      table.Format
	Labels      *bool
	Escape      *bool
	Filter      result.Filter
	Level       *int
	Communities result.CommunityFilter
	Statuses    []string // of communities
	Job         string
	MaxNodes    int
	Column      string
	Status      string
	Limit       int
	Cursor      string

	given map[string]string // each option's value, in one spelling
}

// The codes of an Error. They are part of the HTTP interface.
const (
	CodeQuery    = "invalid_query"
	CodeUnknown  = "unknown_option"
	CodeInvalid  = "invalid_option"
	CodeConflict = "conflicting_options"
)

// An Error is a fault of a request's options.
type Error struct{ Code, Detail string }

func (e *Error) Error() string { return e.Detail }

// Invalid returns the error of an option with a value that cannot be used.
func Invalid(format string, args ...any) error {
	return &Error{CodeInvalid, fmt.Sprintf(format, args...)}
}

// Lookup returns the option with this name, or an *Error if the use does not take it.
func (v *Values) Lookup(name string) (*Option, error) {
	option := find(name, v.Use)
	if option == nil {
		return nil, unknown(name, v.Use)
	}
	return option, nil
}

// Set gives an option its value. It may be given again with the same value.
// The error is an *Error, or a *graphio.Error for a reading option.
func (v *Values) Set(name, text string) error {
	option, err := v.Lookup(name)
	if err != nil && name == "format" && text == string(table.JSON) {
		return nil // whatever has no choice of formats answers in JSON
	}
	if err != nil {
		return err
	}
	spelling, conflicts, err := option.set(v, text)
	if err != nil {
		return err
	}
	if conflicts {
		return &Error{CodeConflict, fmt.Sprintf("%s is given as both %.80q and %.80q: give it once", name, v.given[name], spelling)}
	}
	if v.given == nil {
		v.given = map[string]string{}
	}
	v.given[name] = spelling
	return nil
}

// SetQuery sets the options of a URL's query. It does not use url.ParseQuery,
// which drops a pair that holds a semicolon, and stops at 10,000 pairs.
func (v *Values) SetQuery(query string) error {
	for pair := range strings.SplitSeq(query, "&") {
		if pair == "" {
			continue
		}
		rawName, rawValue, _ := strings.Cut(pair, "=")
		name, nameErr := url.QueryUnescape(rawName)
		value, valueErr := url.QueryUnescape(rawValue)
		if nameErr != nil || valueErr != nil {
			return &Error{CodeQuery, fmt.Sprintf("the query cannot be read at %.80q: write a percent sign as %%25", pair)}
		}
		if err := v.Set(name, value); err != nil {
			return err
		}
	}
	return nil
}

// Given reports whether the option has been set.
func (v *Values) Given(name string) bool {
	_, given := v.given[name]
	return given
}

// WantsLabels is false for labels=false.
func (v *Values) WantsLabels() bool { return v.Labels == nil || *v.Labels }

// Table says how to write a table in the format.
func (v *Values) Table(format table.Format) table.Options {
	return table.Options{Format: format, ExactText: v.Escape != nil && !*v.Escape}
}

// CheckSoFar finds options that do not go together, whatever others may still follow.
func (v *Values) CheckSoFar() error {
	if !v.WantsLabels() && v.Format != "" && v.Format != table.JSON {
		return Invalid("labels=false leaves only the job, which %s cannot hold: use format=json", v.Format)
	}
	// The method, and what it requires, may be among those that follow.
	run := v.Run
	switch run.Method {
	case "":
		return nil
	case engine.Split:
		run.K = cmp.Or(run.K, new(2))
	case engine.CPM:
		run.Resolution = cmp.Or(run.Resolution, new(0.5))
	}
	_, err := run.WithDefaults()
	return err
}

// CheckNothingToRead refuses reading options, for a source such as "a stored graph" that is no file.
func (v *Values) CheckNothingToRead(source string) error {
	if v.Read.Weight == graphio.NoWeight {
		return Invalid("weight steers the reading of a file, and has no effect on %s: to ignore its weights, use weighting=none", source)
	}
	for _, option := range readOptions {
		if v.Given(option.Name) {
			return Invalid("%s steers the reading of a file, and has no effect on %s: leave it out, or give it with the file", option.Name, source)
		}
	}
	return nil
}

// Fingerprint spells out the options that make one submission differ from another.
func (v *Values) Fingerprint() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(v.given)) {
		if name != "wait" {
			fmt.Fprintf(&text, "%s=%q ", name, v.given[name])
		}
	}
	return text.String()
}
