// Package columns holds the one rule for which column of a table is which. Every format that has columns,
// fields or attributes asks it.
package columns

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A Table is the names of some columns, and their first cells.
type Table struct {
	Names []string
	// Cells returns a column's first cells, as many for each. It is called at most once for a column.
	Cells   func(column int) [][]byte
	Unnamed bool  // the file gives no names, so they are numbers from 1
	Tabular bool  // it can also be read as a matrix, a table of incidence or an adjacency list
	Line    int64 // for refusals; it may be 0

	sampled map[int]*Column
}

// Column returns the sample of a column.
func (t *Table) Column(at int) *Column {
	if t.sampled == nil {
		t.sampled = map[int]*Column{}
	}
	if t.sampled[at] == nil {
		t.sampled[at] = newColumn(t.Cells(at))
	}
	return t.sampled[at]
}

// Ends says where a table has its node ids.
type Ends struct {
	Source, Target int
	Named          bool // usual names or the options gave both, and not just their place
	rank           int  // of the names
	sure           bool // the names settle that the columns hold no values
}

// Fix names the two columns as options do.
func (t *Table) Fix(source, target int) input.Fix {
	return input.Fix{"source": t.option(source), "target": t.option(target)}
}

// option names a column by its number where its name would not find it.
func (t *Table) option(column int) string {
	const longest = 256
	name := t.Names[column]
	if name == "" || len(name) > longest || !utf8.ValidString(name) || slices.Index(t.Names, name) != column {
		return strconv.Itoa(column + 1)
	}
	return name
}

// Ends finds the two columns of ids: by the options, or else by a usual pair of names, or else by their place.
func (t *Table) Ends(o input.Options) (e Ends, err error) {
	usual, tie := t.UsualEnds()
	if !o.NamesEnds() {
		if usual.Target >= len(t.Names) || PlainName(t.Names[usual.Source]) == "weight" || PlainName(t.Names[usual.Target]) == "weight" {
			return e, input.Errorf(0, input.CodeInvalid, "an edge needs two columns of ids, but the columns are %s: check the delimiter, or name them with source and target", List(t.Names))
		}
		return usual, cmp.Or(tie, t.check(usual))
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
	return e, nil
}

// UsualEnds returns the ends that the names suggest, with an error if they suggest others as much.
func (t *Table) UsualEnds() (Ends, error) {
	if Neo4jNodeColumn(t.Names) >= 0 { // whose properties may be called from and to
		return Ends{slices.Index(t.Names, "_start"), slices.Index(t.Names, "_end"), true, canonicalPair, true}, nil
	}
	pairs := slices.DeleteFunc(findPairs(PlainNames(t.Names)), func(p pair) bool { return p.series })
	if len(pairs) == 0 {
		return t.endsByPlace(), nil
	}
	holdsTimes := func(p pair) bool {
		return len(pairs) > 1 && p.rank < canonicalPair && t.Column(p.source).mayHoldTimes() && t.Column(p.target).mayHoldTimes()
	}
	if others := slices.DeleteFunc(slices.Clone(pairs), holdsTimes); len(others) > 0 {
		pairs = others
	}
	best := pairs[0]
	ends := Ends{best.source, best.target, true, best.rank, best.sure && best.rank > everydayPair}
	for _, rival := range pairs[1:] {
		if rival.rank == best.rank && rival.family != best.family {
			return ends, input.Ambiguous(0, []input.Fix{t.Fix(best.source, best.target), t.Fix(rival.source, rival.target)},
				"the node ids may be in the columns %s, or in %s: name the two with source and target",
				List([]string{t.Names[best.source], t.Names[best.target]}), List([]string{t.Names[rival.source], t.Names[rival.target]}))
		}
	}
	return ends, nil
}

// endsByPlace takes the first two columns that may hold ids, but not the name beside an id. Failing that, it takes the first two.
func (t *Table) endsByPlace() Ends {
	if len(t.Names) < 3 || t.Unnamed {
		return Ends{Target: 1}
	}
	plain, free := PlainNames(t.Names), t.idColumns(3)
	endsInID := func(at int) bool { return strings.HasSuffix(plain[at], "id") }
	switch {
	case plain[0] == "id" && endsInID(1) && !endsInID(2): // id, parent_id, name
	case len(free) == 3 && endsInID(free[2]) && strings.TrimSuffix(plain[free[1]], "name")+"id" == plain[free[0]]:
		return Ends{Source: free[0], Target: free[2]}
	case len(free) > 1:
		return Ends{Source: free[0], Target: free[1]}
	case len(free) == 1 && free[0] > 0 && plain[free[0]-1] == "id":
		return Ends{Source: free[0] - 1, Target: free[0]}
	}
	return Ends{Target: 1}
}

// isSerial knows a column called No. or Nr that holds serial numbers, of the rows or else of the nodes.
func (t *Table) isSerial(column int) bool {
	const latestStart = 5 // the first rows may have been deleted
	if !slices.Contains([]string{"no", "nr"}, PlainName(t.Names[column])) {
		return false
	}
	c := t.Column(column)
	return c.Rises() && c.isKey() && c.least() <= latestStart
}

// startsWithSerial is sure of row numbers before two columns that share words.
func (t *Table) startsWithSerial() bool {
	return len(t.Names) > 2 && t.isSerial(0) && t.Column(1).Kind == Text && t.Column(1).shares(t.Column(2))
}

// idColumns returns the first columns that are no index, weight or time, and none of those taken.
func (t *Table) idColumns(most int, taken ...int) (free []int) {
	for at := 0; at < min(len(t.Names), 4*mostColumns) && len(free) < most; at++ {
		name := PlainName(t.Names[at])
		index := IsIndex(name) && (len(free) == 0 || name != "id") || at == 0 && t.startsWithSerial()
		if !slices.Contains(taken, at) && !index && !IsSideColumn(name) && t.Column(at).Kind != Time {
			free = append(free, at)
		}
	}
	return free
}

// Neo4jNodeColumn returns -1 unless the table is Neo4j's export of a whole graph, which has a row for each node too.
func Neo4jNodeColumn(names []string) int {
	if !slices.Contains(names, "_start") || !slices.Contains(names, "_end") {
		return -1
	}
	return slices.Index(names, "_id")
}
