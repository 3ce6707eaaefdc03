package edgelist

import (
	"math"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// This file knows the columns of numbers that count time or rows.

// number is NaN if the field is none.
func (r *sampleRow) number(column int) float64 {
	if value, ok := input.ParseFloat(r.at(column)); ok {
		return value
	}
	return math.NaN()
}

// areEpochs reports whether a column holds Unix times from 1980 to 2040, in seconds or a finer unit.
// Weights of that size tend to be round, or to spread further.
func (rows rowList) areEpochs(column int) bool {
	for unit := 1.0; unit <= 1e9; unit *= 1000 {
		if rows.all(func(r *sampleRow) bool { return r.number(column) >= 3.15e8*unit && r.number(column) < 2.21e9*unit }) {
			return !rows.most(func(r *sampleRow) bool { return math.Mod(r.number(column), 1e5*unit) == 0 })
		}
	}
	return false
}

// areDates knows years, and days written as 20240131.
func (rows rowList) areDates(column int) bool {
	return rows.all(func(r *sampleRow) bool {
		year := r.number(column)
		if day := int(year); len(r.at(column)) == 8 && day%100 >= 1 && day%100 <= 31 && day/100%100 >= 1 && day/100%100 <= 12 {
			year /= 10000
		}
		return year >= 1900 && year <= 2040
	}) && !rows.all(func(r *sampleRow) bool { return r.number(column) == 2000 })
}

// isClock knows seconds since the start of a recording: they rise all through the file, in uneven steps.
func (rows rowList) isClock(column int) bool {
	const fewest = 30
	return len(rows) >= fewest && rows.neverFalls(column) && 2*len(rows.values(column)) > len(rows) &&
		rows[len(rows)-1].number(column)-rows[0].number(column) > 10*float64(len(rows))
}

func (rows rowList) steps(column int, allowed func(step float64) bool) bool {
	for i := 1; i < len(rows); i++ {
		if !allowed(rows[i].number(column) - rows[i-1].number(column)) {
			return false
		}
	}
	return true
}

func (rows rowList) neverFalls(column int) bool {
	return rows.steps(column, func(step float64) bool { return step >= 0 })
}

func (rows rowList) ascends(column int) bool {
	return rows.numeric(column) && rows.steps(column, func(step float64) bool { return step > 0 })
}

func (rows rowList) countsRows() bool {
	return len(rows) > 2 && rows[0].number(0) <= 1 && rows.steps(0, func(step float64) bool { return step == 1 })
}

// startWithTicks knows contacts that a sensor logs as "t i j", with t in seconds from its start.
func (rows rowList) startWithTicks() bool {
	const tick, fewest = 10, 20
	if len(rows) < fewest || !rows.numeric(0) || !rows.neverFalls(0) || !rows.numeric(1) || !rows.numeric(2) || rows[0].number(0) == rows[len(rows)-1].number(0) {
		return false
	}
	start := rows[0].number(0)
	return (rows.steps(0, func(step float64) bool { return math.Mod(step, tick) == 0 }) && !rows.most(func(r *sampleRow) bool { return math.Mod(r.number(1), tick) == 0 }) ||
		rows.all(func(r *sampleRow) bool { return tick*max(r.number(1), r.number(2)) < start })) && rows.holdEdges(1, 2)
}
