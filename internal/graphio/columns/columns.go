// Package columns holds the one rule for which column of a table is which. Every format that has columns,
// fields or attributes asks it.
package columns

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A Kind is what the first values of a column look like.
type Kind uint8

// The kinds.
const (
	Text   Kind = iota
	Number      // in most rows
	Time        // dates or times of day, or numbers in the range of years or Unix times
)

var timeText = regexp.MustCompile(`^(\d{1,2}:\d\d(:\d\d(\.\d+)?)?( ?[AaPp][Mm])?$|\d{4}[-/]\d\d?[-/]\d|\d\d?[./-]\d\d?[./-]\d{4}|\d\d?/\d\d?/\d\d)`)

// IsTime reports whether a value is written as a date or a time of day.
func IsTime(value []byte) bool { return len(value) > 3 && value[0] <= '9' && timeText.Match(value) }

// A Table is the names of some columns, and what they hold.
type Table struct {
	Names []string
	Kind  func(column int) Kind
}

// Ends says where a table has its node ids.
type Ends struct {
	Source, Target int
	Named          bool // usual names or the options gave both, and not just their place
}

// Fix names the two columns as options do.
func (t Table) Fix(source, target int) input.Fix {
	return input.Fix{"source": t.option(source), "target": t.option(target)}
}

// option names a column by its number where its name would not find it.
func (t Table) option(column int) string {
	const longest = 256
	name := t.Names[column]
	if name == "" || len(name) > longest || !utf8.ValidString(name) || slices.Index(t.Names, name) != column {
		return strconv.Itoa(column + 1)
	}
	return name
}

// Ends finds the two columns of ids: by the options, or else by a usual pair of names, or else by their place.
func (t Table) Ends(o input.Options) (e Ends, err error) {
	usual, doubt := t.usualEnds()
	if doubt != nil && !o.NamesEnds() {
		return e, doubt
	}
	e.Named = usual.Named || o.Source != "" && o.Target != ""
	if e.Source, err = Find(t.Names, "source", o.Source, usual.Source); err != nil {
		return e, err
	}
	if e.Target, err = Find(t.Names, "target", o.Target, usual.Target); err != nil {
		return e, err
	}
	switch {
	case e.Source != e.Target:
	case o.Target == "":
		e.Target = usual.Source
	case o.Source == "":
		e.Source = usual.Target
	default:
		return e, input.Errorf(0, input.CodeOption, "source and target name the same column: give two different ones")
	}
	if max(e.Source, e.Target) >= len(t.Names) {
		return e, input.Errorf(0, input.CodeInvalid, "an edge needs two columns, but there is only %s: check the delimiter", List(t.Names))
	}
	if !o.NamesEnds() && (PlainName(t.Names[e.Source]) == "weight" || PlainName(t.Names[e.Target]) == "weight") {
		return e, input.Errorf(0, input.CodeInvalid, "an edge needs two columns of ids beside its weight, but the columns are %s: add the other, or name them with source and target", List(t.Names))
	}
	return e, nil
}

// usualEnds returns the likeliest ends, with an error if others are as likely.
func (t Table) usualEnds() (Ends, error) {
	if Neo4jNodeColumn(t.Names) >= 0 { // whose properties may be called from and to
		return Ends{slices.Index(t.Names, "_start"), slices.Index(t.Names, "_end"), true}, nil
	}
	plain := PlainNames(t.Names)
	pairs := findPairs(plain)
	if len(pairs) == 0 {
		source, target, _ := t.firstIDColumns(plain)
		return Ends{Source: source, Target: target}, nil
	}
	holdsTimes := func(p pair) bool {
		return p.rank < canonicalPair && t.Kind(p.source) == Time && t.Kind(p.target) == Time
	}
	if others := slices.DeleteFunc(slices.Clone(pairs), holdsTimes); len(others) > 0 {
		pairs = others
	}
	best := pairs[0]
	ends := Ends{best.source, best.target, true}
	for _, rival := range pairs[1:] {
		if rival.rank == best.rank && rival.family != best.family {
			return ends, t.twoPairs(best, rival.source, rival.target)
		}
	}
	// Numbers under start and end, like times under any names, may only describe an edge between two other columns.
	plain[best.source], plain[best.target] = "time", "time"
	source, target, found := t.firstIDColumns(plain)
	follows := found && target < best.source && t.Kind(source) == Text && t.Kind(target) == Text
	if found && holdsTimes(best) || follows && best.rank <= everydayPair && t.Kind(best.source) != Text {
		return ends, t.twoPairs(best, source, target)
	}
	return ends, nil
}

func (t Table) twoPairs(best pair, source, target int) error {
	return input.Ambiguous(0, []input.Fix{t.Fix(source, target), t.Fix(best.source, best.target)},
		"the node ids may be in the columns %s, or in %s: name the two with source and target",
		List([]string{t.Names[source], t.Names[target]}), List([]string{t.Names[best.source], t.Names[best.target]}))
}

// firstIDColumns passes over row numbers, weights, times and the name beside an id.
// If fewer than two columns remain, it returns the first two and false.
func (t Table) firstIDColumns(plain []string) (source, target int, found bool) {
	endsInID := func(at int) bool { return at < len(plain) && strings.HasSuffix(plain[at], "id") }
	if len(plain) > 2 && plain[0] == "id" && endsInID(1) && !endsInID(2) {
		return 0, 1, true // id, parent_id, name
	}
	var free []int
	for at, name := range plain {
		index := len(free) == 0 && IsIndex(name)
		ownName := len(free) == 1 && endsInID(at+1) && name != "name" && strings.TrimSuffix(name, "name")+"id" == plain[free[0]]
		if index || ownName || t.Names[at] == "" || IsSideColumn(name) {
			continue
		}
		if free = append(free, at); len(free) == 2 {
			return free[0], free[1], true
		}
	}
	if len(free) == 1 && free[0] > 0 && plain[free[0]-1] == "id" {
		return free[0] - 1, free[0], false
	}
	return 0, 1, false
}

// Neo4jNodeColumn returns -1 unless the table is Neo4j's export of a whole graph, which has a row for each node too.
func Neo4jNodeColumn(names []string) int {
	if !slices.Contains(names, "_start") || !slices.Contains(names, "_end") {
		return -1
	}
	return slices.Index(names, "_id")
}
