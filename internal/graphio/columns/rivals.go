package columns

import (
	"math"
	"strings"
)

// rivals finds two columns that are at least as likely to hold the ids.
func (d *doubt) rivals() (a, b int, found bool) {
	source, target := d.source, d.target
	switch {
	case d.Named:
		return d.rivalsOfNames()
	case d.Source == 1 && PlainName(d.Names[0]) == "id" && d.Column(0).shares(source) && !source.shares(target):
		return 0, 1, true
	case len(d.others) == 0:
		return 0, 0, false
	}
	if source.Kind != target.Kind && source.isKey() && target.isKey() { // as in badge, name, boss
		if references := d.where(source.holdsMostOf); len(references) > 0 {
			return d.Source, references[0], true
		}
	}
	if d.numbersRows(d.Column(d.others[0])) {
		return d.Target, d.others[0], true
	}
	if source.Kind != target.Kind || !source.shares(target) {
		if a, b, found = d.linkedPair(); found {
			return a, b, true
		}
	}
	likeSource := d.where(func(c *Column) bool {
		sameKind := c.Kind == source.Kind && (c.Kind == Text || c.IsWhole() && !d.Unnamed)
		varied := target.isFractional() || len(c.values()) > 2*len(target.values())
		return sameKind && target.Kind == Text || varied && source.resembles(c)
	})
	describesEdge := d.isCategory() || target.isFractional() && !source.isFractional()
	if len(likeSource) > 0 && describesEdge && !d.namesIDs(d.Target) {
		return d.Source, likeSource[0], true
	}
	return 0, 0, false
}

// linkedPair finds two columns that share ids, where the ends share none.
func (d *doubt) linkedPair() (a, b int, found bool) {
	all := append([]int{d.Source, d.Target}, d.others...)
	for i, a := range all {
		for _, b := range all[max(i+1, 2):] {
			if d.mayLink(a, b) {
				return a, b, true
			}
		}
	}
	return 0, 0, false
}

// mayLink asks more of numbers than of words, since numbers are alike by chance.
func (d *doubt) mayLink(a, b int) bool {
	first, second, isEnd := d.Column(a), d.Column(b), a == d.Source || a == d.Target
	switch {
	case first.hasGaps() || second.hasGaps() || first.Kind == Time:
		return false
	case first.Kind == Text && isEnd, a == d.Source && d.isCategory() && second.IsWhole():
		return first.shares(second)
	}
	// A few words beside numbers may be relations or channels.
	const mostWords = 20
	besideWords := a == d.Source && d.target.Kind == Text && len(d.target.values()) <= mostWords || a == d.Target && d.source.Kind == Text && d.source.isCategory()
	likely := first.Kind == Text || d.namesIDs(a) && d.namesIDs(b) || besideWords
	return likely && first.links(second)
}

// numbersRows reports whether the source is a key, a time or a measurement, ahead of edges from the target to the next column.
func (d *doubt) numbersRows(next *Column) bool {
	source, target := d.source, d.target
	switch {
	case d.isSerial(d.Source) && (target.Kind == next.Kind || !source.shares(next)):
		return true
	case target.Kind != next.Kind:
		return false
	case source.isFractional():
		return target.resembles(next)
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

// rivalsOfNames looks past names such as from and to, or age1 and age2, which may only describe an edge.
func (d *doubt) rivalsOfNames() (a, b int, found bool) {
	times := d.source.mayHoldTimes() && d.target.mayHoldTimes()
	if len(d.others) < 2 || d.sure && !times && PlainName(d.Names[d.Source]) != "from" {
		return 0, 0, false
	}
	for i, b := range d.others[1:] {
		if a := d.others[i]; times && d.Column(a).resembles(d.Column(b)) || !times && d.outranksNames(a, b) {
			return a, b, true
		}
	}
	return d.others[0], d.others[1], times
}

// outranksNames judges two neighboring columns against named ends that hold no times.
func (d *doubt) outranksNames(a, b int) bool {
	first, second := d.Column(a), d.Column(b)
	words, ahead := first.Kind == Text && second.Kind == Text, b < d.Source
	weakNames, numbers, name := d.rank <= everydayPair, d.source.Kind == Number, PlainName(d.Names[d.Source])
	// Many lists have the smaller id first, so the names must suit an interval too.
	starts := strings.HasPrefix(name, "start") || strings.HasPrefix(name, "from")
	mayBeInterval := starts && (weakNames || d.sure) && d.source.precedes(d.target)
	switch {
	case words && ahead && weakNames && d.source.Kind != Text:
		return true
	case !first.resembles(second) || strings.Contains(PlainName(d.Names[a]), name): // from_name belongs to from
		return false
	case mayBeInterval && (ahead || !d.source.risesInRuns()) && (first.shares(second) || ahead && !words):
		return true
	case HasPair([]string{d.Names[a], d.Names[b]}): // which has lost to the ends already
		return false
	case ahead && words:
		return first.shares(second)
	case ahead && weakNames && (d.source.isCategory() || !d.source.shares(d.target) || d.namesIDs(a) && d.namesIDs(b)):
		return true
	case !first.links(second):
		return false
	case words:
		return numbers && (weakNames || d.sure)
	}
	return (weakNames && numbers || ahead && !numbers) && !d.source.links(d.target)
}
