package columns

import (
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
	if t.Tabular && !e.Named && d.listsNeighbors() {
		offer(input.Fix{"input": input.Adjacency}, "input=adjacency for a node and its neighbors on each row")
	}
	if holdsValues && t.Tabular && len(d.source.Cells) <= len(t.Names) {
		offer(input.Fix{"input": input.Matrix}, "input=matrix for an adjacency matrix")
	}
	if holdsValues && t.Tabular && (!d.target.isFractional() || d.target.share(func(v float64) bool { return v == 0 }) > 0) {
		offer(input.Fix{"input": input.Incidence}, "input=incidence for one kind of node by another")
	}
	if holdsValues {
		offer(input.Fix{"input": input.Vectors}, "input=vectors to cluster the rows as points")
	}
	if holdsValues && !t.Tabular {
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
		return numeric > 1 && (grouped || d.isCategory()) || numeric > 0 && grouped && d.isCategory()
	case !d.Named && rows >= manyRows && len(d.where(target.hasSizeOf)) > 1:
		return true
	case d.namesIDs(d.Target):
		return false
	case d.rank < usualPair && d.Column(0).Kind == Text && d.Column(0).isKey() && numeric > 0:
		return true
	case source.Kind != Number:
		return source.isKey() && numeric > 0
	case numeric >= mostColumns/2:
		return true
	case source.risesInRuns() || target.risesInRuns():
		return false
	case !d.Named && !d.Unnamed && rows >= manyRows && d.hasThirdAxis():
		return true
	case numeric > 1:
		sparse := source.hasSizeOf(target) && target.span() > float64(manyRows*rows) // so that few ids recur in the sample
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

// hasThirdAxis knows x and y, and a further column of the target's size that no sure name makes a weight, as in r,g,b.
func (d *doubt) hasThirdAxis() bool {
	plain := PlainNames(d.Names[:min(len(d.Names), mostColumns)])
	for at, name := range plain {
		further := at != d.Source && at != d.Target && !IsIndex(name) && WeightRank(name) < UsualName
		if further && d.Column(at).hasSizeOf(d.target) {
			return true
		}
	}
	weighted := slices.ContainsFunc(plain, func(name string) bool { return WeightRank(name) >= UsualName })
	return !weighted && PlainName(d.Names[d.Source]) == "x" && PlainName(d.Names[d.Target]) == "y"
}

// isCategory reports whether the target holds a few values that are no ids, while another column varies more.
// Numbers beside numbers must be at most two, as in the relations of SIF.
func (d *doubt) isCategory() bool {
	source, target, kinds := d.source, d.target, len(d.target.values())
	var few bool
	switch {
	case d.Named:
	case source.Kind != target.Kind:
		few = target.isCategory() || manyRows*kinds <= len(target.Cells) && !target.Rises()
	case target.Kind == Text:
		few = target.isCategory() && !source.shares(target)
	default:
		few = target.isCategory() && kinds <= 2 && !source.isKey()
	}
	return few && (len(d.others) >= fewestRows || len(d.where(func(c *Column) bool { return len(c.values()) > 2*kinds })) > 0)
}

// listsNeighbors knows rows of a new node each, with ids in the next two columns or more.
func (d *doubt) listsNeighbors() bool {
	node := d.Column(0)
	if len(d.others) == 0 || len(node.Cells) < fewestRows || !node.isKey() {
		return false
	}
	if d.target.Kind == Number {
		return node.IsWhole() && len(d.where(d.target.hasSizeOf)) > 1
	}
	return node.shares(d.Column(1)) && node.shares(d.Column(2))
}

// where returns the other columns for which something holds.
func (d *doubt) where(holds func(*Column) bool) []int {
	return slices.DeleteFunc(slices.Clone(d.others), func(at int) bool { return !holds(d.Column(at)) })
}

func (d *doubt) namesIDs(column int) bool {
	name := PlainName(d.Names[column])
	return strings.HasSuffix(name, "id") || IsNodeNoun(name)
}
