package columns

import (
	"bytes"
	"math"
	"regexp"
	"slices"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// SampleRows is how many rows of a table decide how it is read.
const SampleRows = 200

// A Kind is what most of a column's cells are.
type Kind uint8

// The kinds.
const (
	Text   Kind = iota
	Number      // an empty cell counts as 0
	Time        // written as a date or a time of day
)

// A Column is the first cells of one column, as text.
type Column struct {
	Cells   [][]byte
	Kind    Kind
	numbers []float64      // of the cells that are numbers
	counts  map[string]int // nil until it is needed
}

var (
	timeText = regexp.MustCompile(`^(\d{1,2}[:h]\d\d(:\d\d(\.\d+)?)?( ?[AaPp][Mm])?$|\d{4}[-/]\d\d?[-/]\d|\d{8}T\d|(19|20)\d\d-[01]\d$|` +
		`\d\d?[./-]\d\d?[./-]\d{4}|\d\d?/\d\d?/\d\d)`)
	monthText = regexp.MustCompile(`(?i)^([a-z]+,? )?(\d\d?[ -])?(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|` +
		`sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)[ -]\d\d?(\d\d|,? \d{4})?( \d|$)`)
)

// IsTime reports whether a value is written as a date or a time of day.
func IsTime(value []byte) bool {
	if len(value) < 4 || !bytes.ContainsAny(value, ":-/. hT") {
		return false
	}
	return value[0] <= '9' && timeText.Match(value) || value[len(value)-1] <= '9' && monthText.Match(value)
}

func newColumn(cells [][]byte) *Column {
	c := &Column{Cells: cells, numbers: make([]float64, 0, len(cells))}
	times := 0
	for _, cell := range cells {
		value, ok := input.ParseFloat(cell)
		if !ok && bytes.IndexByte(cell, ',') >= 0 {
			value, ok = input.ParseFloat(bytes.Replace(cell, []byte(","), []byte("."), 1))
		}
		if ok || len(cell) == 0 {
			c.numbers = append(c.numbers, value)
		} else if IsTime(cell) {
			times++
		}
	}
	switch {
	case 2*times > len(cells):
		c.Kind = Time
	case len(cells) > 0 && 5*len(c.numbers) >= 4*len(cells): // allows for the odd n/a, or a row of units
		c.Kind = Number
	}
	return c
}

func (c *Column) values() map[string]int {
	if c.counts == nil {
		c.counts = make(map[string]int)
		for _, cell := range c.Cells {
			c.counts[string(cell)]++
		}
	}
	return c.counts
}

// isKey reports whether each of three or more rows has another value.
func (c *Column) isKey() bool { return len(c.Cells) > 2 && len(c.values()) == len(c.Cells) }

func (c *Column) hasGaps() bool { return c.values()[""] > 0 }

// common counts the values that two samples share. An empty cell is none.
func (c *Column) common(other *Column) (shared int) {
	for value := range c.values() {
		if value != "" && other.values()[value] > 0 {
			shared++
		}
	}
	return shared
}

// overlap counts the values that two columns share, the values that either has, and the rows in which they agree.
func (c *Column) overlap(other *Column) (shared, all, loops int) {
	shared = c.common(other)
	all = len(c.values()) + len(other.values()) - shared
	if c.hasGaps() && other.hasGaps() {
		all--
	}
	for row, cell := range c.Cells {
		if bytes.Equal(cell, other.Cells[row]) {
			loops++
		}
	}
	return shared, all, loops
}

func (c *Column) shares(other *Column) bool { return c.common(other) > 0 }

// holdsMostOf reports whether another column refers to this one's values.
func (c *Column) holdsMostOf(other *Column) bool {
	shared, _, loops := c.overlap(other)
	return shared > 1 && 2*shared > len(other.values()) && 2*loops < len(c.Cells)
}

// links reports whether two columns make a network: they draw on one set of ids, and no row has the same in both.
func (c *Column) links(other *Column) bool {
	shared, all, loops := c.overlap(other)
	return all >= fewestRows && 8*shared >= all && loops == 0
}

// resembles reports whether two columns could draw on one set of ids, of which a sample may show none twice.
// Numbers must be of one size, except that a sorted column has not yet reached its larger ones.
func (c *Column) resembles(other *Column) bool {
	_, all, loops := c.overlap(other)
	if c.Kind != other.Kind || c.Kind == Time || c.hasGaps() || other.hasGaps() || all < fewestRows || 20*loops > len(c.Cells) {
		return false
	}
	if c.Kind == Text {
		return !c.isCategory() && !other.isCategory() || c.shares(other)
	}
	return c.hasSizeOf(other) || c.risesInRuns() && other.IsWhole() && c.IsWhole() && c.largest() <= other.largest()
}

// hasSizeOf reports whether two columns hold whole numbers of about one size, and not just 0 and 1.
func (c *Column) hasSizeOf(other *Column) bool {
	return c.IsWhole() && other.IsWhole() && other.largest() > 1 && c.largest() <= 2*other.largest() && other.largest() <= 2*c.largest()
}

// isCategory reports whether a column holds only a few values, again and again.
func (c *Column) isCategory() bool {
	return len(c.values()) <= fewestRows && 3*len(c.values()) <= len(c.Cells)
}

// precedes reports whether two columns could start and end intervals.
func (c *Column) precedes(other *Column) bool {
	if len(c.numbers) < len(c.Cells) || len(other.numbers) < len(c.Cells) || len(c.Cells) < manyRows {
		return false
	}
	return slices.EqualFunc(c.numbers, other.numbers, func(start, end float64) bool { return start <= end })
}

// ticks reports whether two columns hold only the same two marks, such as 0 and 1, or yes and no.
func (c *Column) ticks(other *Column) bool {
	_, all, loops := c.overlap(other)
	return len(c.Cells) > 2 && all <= 2 && loops > 0
}

// share is the part of the cells that are numbers for which something holds.
func (c *Column) share(holds func(float64) bool) float64 {
	count := 0
	for _, value := range c.numbers {
		if holds(value) {
			count++
		}
	}
	return float64(count) / float64(max(len(c.Cells), 1))
}

func isFraction(value float64) bool { return math.Abs(value-math.Trunc(value)) > 0 }

func (c *Column) isFractional() bool { return c.Kind == Number && c.share(isFraction) >= 0.25 }

// IsWhole reports whether the column holds numbers, and no fraction among them.
func (c *Column) IsWhole() bool { return c.Kind == Number && c.share(isFraction) == 0 }

// Rises reports whether the column holds numbers that never fall.
func (c *Column) Rises() bool { return c.Kind == Number && slices.IsSorted(c.numbers) }

// risesInRuns reports whether the numbers rise and some repeat, as at one end of a sorted list of edges.
func (c *Column) risesInRuns() bool { return c.Rises() && len(c.values()) < len(c.Cells) }

// risesInLongRuns also wants each number twice, on average.
func (c *Column) risesInLongRuns() bool { return c.Rises() && 2*len(c.values()) <= len(c.Cells) }

// CountsRows reports whether the column's numbers go up by one.
func (c *Column) CountsRows() bool {
	return c.Rises() && c.IsWhole() && c.isKey() && c.span() == float64(len(c.Cells)-1)
}

// least, largest and span need a column of the kind Number.
func (c *Column) least() float64   { return slices.Min(c.numbers) }
func (c *Column) largest() float64 { return slices.Max(c.numbers) }
func (c *Column) span() float64    { return c.largest() - c.least() }

// HoldsEpochs knows Unix times from 1980 to 2040, in seconds or a finer unit.
// Weights of that size tend to be round, or to spread further.
func (c *Column) HoldsEpochs() bool {
	for unit := 1.0; unit <= 1e9 && c.Kind == Number; unit *= 1000 {
		if c.least() >= 3.15e8*unit && c.largest() < 2.21e9*unit {
			return c.share(func(value float64) bool { return math.Mod(value, 1e5*unit) == 0 }) <= 0.5
		}
	}
	return false
}

var dateNumber = regexp.MustCompile(`^(19\d\d|20[0-3]\d|2040)([01]\d[0-3]\d)?$`)

// holdsDates knows years, and days written as 20240131.
func (c *Column) holdsDates() bool {
	isOther := func(cell []byte) bool { return !dateNumber.Match(cell) }
	return c.Kind == Number && !slices.ContainsFunc(c.Cells, isOther) && c.values()["2000"] < len(c.Cells)
}

// isClock knows seconds since the start of a recording: they rise all through the file, in wide steps.
func (c *Column) isClock() bool {
	const fewest = 30
	rows := len(c.Cells)
	return rows >= fewest && c.Rises() && 2*len(c.values()) > rows && c.span() > 10*float64(rows)
}

// ResemblesTimes knows the whole numbers that could as well be weights as times.
func (c *Column) ResemblesTimes() bool { return c.IsWhole() && (c.holdsDates() || c.isClock()) }

func (c *Column) mayHoldTimes() bool { return c.Kind == Time || c.HoldsEpochs() || c.holdsDates() }
