// Package options holds the one table of options. An option has the same name and parser in a query,
// a JSON request, a form and on a command line.
package options

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/graphio"
)

// A Use is something that takes options. Uses combine as bits.
type Use uint

// The uses.
const (
	Cluster Use = 1 << iota
	Submit
	StoreGraph
	Estimate
	Analyze
	GetJob
	ListJobs
	ListGraphs
	Nodes  // rows of nodes, chosen by the query
	LookUp // rows of nodes, listed in the body
	Communities
	Changes
	Explain
	Around
	Edges
	Projection
	Truth
	Score
	Assign
	Command // the command line
)

// An Option is one line of the table.
type Option struct {
	Name string
	Uses Use
	Help string
	// Reading says that it steers the reading of a file, and so must be known before that.
	Reading bool
	// Switch says that it is true or false, so that a command line can take its name alone for true.
	Switch bool

	// set returns the value in one spelling, so that 1 and 1.0 are the same. It reports a conflict with an earlier value.
	set func(v *Values, text string) (spelling string, conflicts bool, err error)
	// address returns a pointer to its field of the engine's options. It is nil for other options.
	address func(*engine.Options) any
}

// For returns the options that a use takes.
func For(use Use) []Option {
	return slices.DeleteFunc(slices.Clone(All), func(option Option) bool { return option.Uses&use == 0 })
}

// Names returns the names of the options that a use takes.
func Names(use Use) (names []string) {
	for _, option := range For(use) {
		names = append(names, option.Name)
	}
	return names
}

// find returns nil if the use has no such option. Two uses may each have their own of one name.
func find(name string, use Use) *Option {
	for i := range All {
		if All[i].Name == name && All[i].Uses&use != 0 {
			return &All[i]
		}
	}
	return nil
}

func (o Option) asSwitch() Option {
	o.Switch = true
	return o
}

// parsed is an option that keep stores, once parse has accepted it.
func parsed[T any](name string, uses Use, help string, parse parser[T], keep func(*Values, T)) Option {
	_, isSwitch := any(parse).(parser[bool])
	set := func(v *Values, text string) (string, bool, error) {
		value, err := parse(text)
		if err != nil {
			return "", false, Invalid("%s is %.80q, but it must be %v", name, text, err)
		}
		keep(v, value)
		spelling := fmt.Sprint(value)
		earlier, given := v.given[name]
		return spelling, given && earlier != spelling, nil
	}
	return Option{Name: name, Uses: uses, Help: help, Switch: isSwitch, set: set}
}

// plain is an option whose zero value stands for its absence.
func plain[T any](name string, uses Use, help string, parse parser[T], field func(*Values) *T) Option {
	return parsed(name, uses, help, parse, func(v *Values, value T) { *field(v) = value })
}

// optional is an option that is nil in its absence.
func optional[T any](name string, uses Use, help string, parse parser[T], field func(*Values) **T) Option {
	return parsed(name, uses, help, parse, func(v *Values, value T) { *field(v) = &value })
}

// runPlain is plain for an option of the engine.
func runPlain[T any](name string, uses Use, help string, parse parser[T], field func(*engine.Options) *T) Option {
	option := plain(name, uses, help, parse, func(v *Values) *T { return field(&v.Run) })
	option.address = func(o *engine.Options) any { return field(o) }
	return option
}

// runOptional is optional for an option of the engine.
func runOptional[T any](name string, uses Use, help string, parse parser[T], field func(*engine.Options) **T) Option {
	option := optional(name, uses, help, parse, func(v *Values) **T { return field(&v.Run) })
	option.address = func(o *engine.Options) any { return field(o) }
	return option
}

// repeated is an option that gathers all its values.
func repeated[T any](name string, uses Use, help string, parse parser[T], field func(*Values) *[]T) Option {
	option := parsed(name, uses, help, parse, func(v *Values, value T) { *field(v) = append(*field(v), value) })
	setOne := option.set
	option.set = func(v *Values, text string) (string, bool, error) {
		spelling, _, err := setOne(v, text)
		return spelling, false, err
	}
	return option
}

// read is an option that the readers parse, since only they know its values.
func read(name string, uses Use, help string) Option {
	return Option{Name: name, Uses: uses, Help: help, Reading: true, set: func(v *Values, text string) (string, bool, error) {
		if err := new(graphio.Options).Set(name, text); err != nil {
			return "", false, err
		}
		// A value that is good by itself can only be refused for differing from an earlier one.
		return text, v.Read.Set(name, text) != nil, nil
	}}
}

// Fields returns a pointer to each of the engine's options, by name, for an encoder or a decoder.
func Fields(run *engine.Options) map[string]any {
	fields := make(map[string]any, len(runOptions))
	for _, option := range runOptions {
		fields[option.Name] = option.address(run)
	}
	return fields
}

// Show returns the engine's options as the members of a JSON object. It leaves out those that are not set, apart from the seed.
func Show(run engine.Options) map[string]json.RawMessage {
	members := map[string]json.RawMessage{}
	for _, option := range runOptions {
		field := option.address(&run)
		if option.Name == "seed" || !reflect.ValueOf(field).Elem().IsZero() {
			members[option.Name], _ = json.Marshal(field) // the parsers let through nothing that JSON cannot hold
		}
	}
	return members
}
