package columns

import (
	"math"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

const (
	fewestRows  = 5  // that show a pattern
	manyRows    = 8  // that show one among numbers
	mostColumns = 32 // that are looked at
)

// A doubt holds the columns that would be taken for the ids, and those that could be.
type doubt struct {
	*Table
	Ends
	source, target *Column
	others         []int // that are no end, index, weight or time
}

// check refuses ends that the cells speak against. Its fixes give the other readings, the likeliest first.
func (t *Table) check(e Ends) error {
	if e.rank == canonicalPair || len(t.Names) == 2 && e.sure {
		return nil
	}
	d := doubt{Table: t, Ends: e, source: t.Column(e.Source), target: t.Column(e.Target)}
	d.others = t.idColumns(mostColumns, e.Source, e.Target)
	var fixes []input.Fix
	var advice []string
	offer := func(fix input.Fix, words string) {
		fixes, advice = append(fixes, fix), append(advice, words)
	}
	holdsValues := !e.sure && d.holdsValues()
	if a, b, found := d.rivals(); found {
		fix := t.Fix(a, b)
		offer(fix, "source="+fix["source"]+"&target="+fix["target"]+" if those columns hold them")
	}
	if t.Delimited && !e.Named && d.listsNeighbors() {
		offer(input.Fix{"input": input.Adjacency}, "input=adjacency for a node and its neighbors on each row")
	}
	if holdsValues && t.Delimited && len(d.source.Cells) <= len(t.Names) {
		offer(input.Fix{"input": input.Matrix}, "input=matrix for an adjacency matrix")
	}
	if holdsValues && t.Delimited && (!d.target.isFractional() || d.target.share(func(v float64) bool { return v == 0 }) > 0) {
		offer(input.Fix{"input": input.Incidence}, "input=incidence for one kind of node by another")
	}
	if holdsValues {
		offer(input.Fix{"input": input.Vectors}, "input=vectors to cluster the rows as points")
	}
	if holdsValues && !t.Delimited {
		advice = append(advice, "the table as CSV if it is a matrix or a table of incidence")
	}
	if len(fixes) == 0 {
		return nil
	}
	return input.Ambiguous(t.Line, append(fixes, t.Fix(e.Source, e.Target)),
		"the cells in the columns %s are not like node ids: send %.600s, or name them with source and target if they are ids",
		List([]string{t.Names[e.Source], t.Names[e.Target]}), strings.Join(advice, ", "))
}

// holdsValues knows matrices, tables of incidence and measurements.
func (d *doubt) holdsValues() bool {
	source, target, rows := d.source, d.target, len(d.source.Cells)
	if source.isFractional() || target.isFractional() {
		return !d.holdsDottedIDs()
	}
	if len(d.Names) < 3 {
		return false
	}
	if source.ticks(target) || d.isHollowSquare() || source.isKey() && len(d.others) > 0 && target.ticks(d.Column(d.others[0])) {
		return true
	}
	numeric := len(d.where(func(c *Column) bool { return c.Kind == Number }))
	if d.Unnamed {
		numeric-- // one may be the weight
	}
	switch {
	case target.Kind != Number:
		grouped := rows >= manyRows && source.isKey() && 2*len(target.values()) <= rows && !source.shares(target)
		return numeric > 1 && (grouped || d.isCategory())
	case !d.Named && rows >= manyRows && len(d.where(d.isLikeTarget)) > 1:
		return true
	case d.namesIDs(d.Target):
		return false
	case source.Kind != Number:
		return source.isKey() && numeric > 0
	case numeric >= mostColumns/2:
		return true
	case source.risesInRuns() || target.risesInRuns():
		return false
	case numeric > 1:
		sparse := d.isLikeTarget(source) && target.span() > float64(manyRows*rows) // so that few ids recur in the sample
		return !sparse && !source.links(target)
	}
	// Ids come from one range, or from two that meet.
	gap := max(source.least()-target.largest(), target.least()-source.largest())
	apart := 2*gap > min(source.span(), target.span())
	return apart && !d.Unnamed && !d.Named && rows >= manyRows && !source.Rises()
}

// holdsDottedIDs knows ids such as arXiv's 1501.00001. Measurements of so many digits do not recur.
func (d *doubt) holdsDottedIDs() bool {
	isShort := func(cell []byte) bool { return len(cell) < len("1501.0001") }
	return len(d.Names) <= 3 && d.source.shares(d.target) && !slices.ContainsFunc(slices.Concat(d.source.Cells, d.target.Cells), isShort)
}

// isHollowSquare knows a small matrix by its diagonal of zeros.
func (d *doubt) isHollowSquare() bool {
	for i := range d.Names {
		if len(d.source.Cells) != len(d.Names) || len(strings.Trim(string(d.Column(i).Cells[i]), "0.,e+")) > 0 {
			return false
		}
	}
	return d.target.Kind == Number
}

// isLikeTarget reports whether a column holds whole numbers of the target's size.
func (d *doubt) isLikeTarget(c *Column) bool {
	if !c.IsWhole() || !d.target.IsWhole() || d.target.largest() <= 1 {
		return false
	}
	return c.largest() <= 2*d.target.largest() && d.target.largest() <= 2*c.largest()
}

// isCategory reports whether the target holds a few words that are no ids, while another column varies more.
func (d *doubt) isCategory() bool {
	kinds := len(d.target.values())
	if d.Named || d.target.Kind != Text || kinds > fewestRows || 3*kinds > len(d.target.Cells) || d.source.shares(d.target) {
		return false
	}
	return len(d.others) >= fewestRows || len(d.where(func(c *Column) bool { return len(c.values()) > 2*kinds })) > 0
}

// listsNeighbors knows rows of a new node each, with ids in the next two columns or more.
func (d *doubt) listsNeighbors() bool {
	if len(d.others) == 0 || len(d.source.Cells) < fewestRows || !d.source.isKey() {
		return false
	}
	if d.target.Kind == Number {
		return d.source.IsWhole() && len(d.where(d.isLikeTarget)) > 1
	}
	return d.source.shares(d.target) && d.source.shares(d.Column(d.others[0]))
}

// rivals finds two columns that are at least as likely to hold the ids.
func (d *doubt) rivals() (a, b int, found bool) {
	if d.Named {
		return d.rivalsOfNames()
	}
	source, target := d.source, d.target
	if d.Source == 1 && PlainName(d.Names[0]) == "id" && d.Column(0).shares(source) && !source.shares(target) {
		return 0, 1, true
	}
	if len(d.others) > 0 && d.numbersRows(d.Column(d.others[0])) {
		return d.Target, d.others[0], true
	}
	if len(d.others) == 0 || source.shares(target) {
		return 0, 0, false
	}
	all := append([]int{d.Source, d.Target}, d.others...)
	for i, a := range all {
		for _, b := range all[max(i+1, 2):] {
			if d.mayLink(a, b) {
				return a, b, true
			}
		}
	}
	likeSource := d.where(func(c *Column) bool { return c.Kind == source.Kind && (c.Kind == Text || c.IsWhole() && !d.Unnamed) })
	if len(likeSource) > 0 && d.isCategory() && !d.namesIDs(d.Target) {
		return d.Source, likeSource[0], true
	}
	return 0, 0, false
}

// mayLink asks more of numbers than of words, since numbers are alike by chance.
func (d *doubt) mayLink(a, b int) bool {
	first, second := d.Column(a), d.Column(b)
	switch {
	case first.hasGaps() || second.hasGaps() || first.Kind == Time:
		return false
	case first.Kind == Text && (a == d.Source || a == d.Target), a == d.Source && d.isCategory() && second.IsWhole():
		return first.shares(second)
	}
	return (first.Kind == Text || d.namesIDs(a) && d.namesIDs(b)) && first.links(second)
}

// numbersRows reports whether the source is a key or a time, ahead of edges from the target to the next column.
func (d *doubt) numbersRows(next *Column) bool {
	source, target := d.source, d.target
	switch {
	case target.Kind != next.Kind:
		return false
	case source.CountsRows() && source.least() == 0 && len(source.Cells) >= manyRows && (target.Kind == Text || target.risesInLongRuns() && next.IsWhole()):
		return true // an index, since node 0 of a tree has no parent
	case !target.shares(next):
		return false
	case !d.Unnamed:
		follows := target.links(next) || target.risesInLongRuns() && !source.shares(target)
		return source.isKey() && follows && (!d.namesIDs(d.Target) || d.namesIDs(d.others[0]))
	case source.Kind == Time, source.HoldsEpochs() && !target.HoldsEpochs() && source.Rises():
		return true
	case !source.Rises() || !target.IsWhole() || !target.links(next) || len(source.Cells) < manyRows:
		return false
	case source.CountsRows(): // as do the children of a tree with weights, whose parents seldom repeat in order
		return target.risesInLongRuns()
	}
	// Sensors log contacts as "t i j", with t in seconds from their start.
	const tick = 10
	onTick := func(from float64) func(float64) bool {
		return func(value float64) bool { return math.Mod(value-from, tick) == 0 }
	}
	regular := source.share(onTick(source.least())) == 1 && target.share(onTick(0)) <= 0.5
	return source.span() > 0 && (regular || source.least() > tick*max(target.largest(), next.largest()))
}

// rivalsOfNames looks past numbers and times under words such as from and to, which may only describe an edge.
func (d *doubt) rivalsOfNames() (a, b int, found bool) {
	if len(d.others) < 2 || d.source.Kind == Text {
		return 0, 0, false
	}
	a, b = d.others[0], d.others[1]
	first, second := d.Column(a), d.Column(b)
	words := first.Kind == Text && second.Kind == Text
	switch {
	case d.source.mayHoldTimes() && d.target.mayHoldTimes():
		return a, b, true
	case d.rank <= everydayPair:
		return a, b, words && b < d.Source || first.links(second) && (words || !d.source.links(d.target))
	}
	return a, b, PlainName(d.Names[d.Source]) == "from" && words && first.links(second) && !HasPair([]string{d.Names[a], d.Names[b]})
}

// where returns the other columns for which something holds.
func (d *doubt) where(holds func(*Column) bool) []int {
	return slices.DeleteFunc(slices.Clone(d.others), func(at int) bool { return !holds(d.Column(at)) })
}

func (d *doubt) namesIDs(column int) bool {
	name := PlainName(d.Names[column])
	return strings.HasSuffix(name, "id") || IsNodeNoun(name)
}
