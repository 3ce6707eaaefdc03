package columns

import (
	"math"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A Sample is what the first rows of a table hold.
type Sample struct {
	// Numbers returns a column's values, with NaN for any that is no number.
	Numbers func(column int) []float64
	Keyed   bool // the source column has another value in each row
	Named   bool // the names are the file's own
}

// HoldsValues reports whether the columns taken for ids hold values, as a matrix or a table of measurements does.
// A sure pair of names settles that they do not.
func (t Table) HoldsValues(e Ends, s Sample) bool {
	const widestEdgeList = 16
	if HasSurePair(t.Names) {
		return false
	}
	source, target := s.Numbers(e.Source), s.Numbers(e.Target)
	if fractional(source) || fractional(target) {
		return true
	}
	if len(t.Names) < 3 || !mostlyNumbers(target) {
		return false
	}
	if next := e.Target + 1; len(target) > 2 && zeroOrOne(target) && (zeroOrOne(source) || s.Keyed && next < len(t.Names) && zeroOrOne(s.Numbers(next))) {
		return true
	}
	if name := PlainName(t.Names[e.Target]); strings.HasSuffix(name, "id") || IsNodeNoun(name) {
		return false
	}
	numeric := 0
	for column, name := range PlainNames(t.Names[:min(len(t.Names), 2*widestEdgeList)]) {
		if !IsIndex(name) && !IsSideColumn(name) && mostlyNumbers(s.Numbers(column)) {
			numeric++
		}
	}
	if !s.Named {
		numeric-- // one may be the weight
	}
	if !mostlyNumbers(source) {
		return s.Keyed && len(source) > 2 && numeric >= 2
	}
	return numeric >= widestEdgeList || numeric >= 4 && !HoldEdges(source, target)
}

// HoldEdges reports whether two columns draw on one set of ids, and no row has the same in both.
func HoldEdges[T comparable](a, b []T) bool {
	const fewestIDs = 5
	sides := map[T]int{}
	for row := range a {
		if a[row] == b[row] {
			return false
		}
		sides[a[row]] |= 1
		sides[b[row]] |= 2
	}
	shared := 0
	for _, side := range sides {
		if side == 1|2 {
			shared++
		}
	}
	return len(sides) >= fewestIDs && 8*shared >= len(sides)
}

// mostlyNumbers allows for the odd n/a, or a row of units.
func mostlyNumbers(values []float64) bool {
	words := 0
	for _, value := range values {
		if math.IsNaN(value) {
			words++
		}
	}
	return len(values) > 0 && 5*words <= len(values)
}

func zeroOrOne(values []float64) bool {
	return mostlyNumbers(values) && !slices.ContainsFunc(values, func(value float64) bool { return value != 0 && value != 1 && !math.IsNaN(value) })
}

// fractional reports whether the values are numbers, of which a quarter or more are not whole.
func fractional(values []float64) bool {
	fractions := 0
	for _, value := range values {
		if math.Abs(value-math.Trunc(value)) > 0 {
			fractions++
		}
	}
	return mostlyNumbers(values) && 4*fractions >= len(values)
}

// NotIDs refuses a table that holds values. The advice and the fixes give its other readings.
func (t Table) NotIDs(line int64, e Ends, advice string, fixes ...input.Fix) error {
	fixes = append(fixes, input.Fix{"input": "vectors"}, t.Fix(e.Source, e.Target))
	return input.Ambiguous(line, fixes, "the cells look like measurements or the entries of a matrix, and not like node ids: "+
		"%ssend input=vectors to cluster the rows as points, or name the columns with source and target if it is an edge list", advice)
}
