package knn

import (
	"fmt"
	"math"
	"slices"

	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/knn/internal/simd"
)

// maxValue keeps a squared distance of MaxDimensions within float32. A value beyond it is
// 10⁹ times the data's spread or more, and is as much of an outlier when it is cut off there.
const maxValue = 0x1p50

// A ValueError locates the first value that is NaN or infinite. Both numbers count from 0.
type ValueError struct {
	Point, Dimension int
}

func (e *ValueError) Error() string {
	return fmt.Sprintf("value %d of vector %d, counted from 0, is not a finite number", e.Dimension, e.Point)
}

// rowGrain is how many rows make a parallel chunk of a pass over the values.
func rowGrain(width int) int { return 1 + (1<<16)/width }

// chooseFactor returns 1, or a power of two that brings the typical difference of two points near 1
// where its square would otherwise risk the limits of float32.
func chooseFactor(rows simd.Rows, metric Metric) float64 {
	if metric == Cosine {
		return 1
	}
	const pairs, safeExponent = 64, 20
	var spreads []float64
	step := max(1, rows.Len()/pairs)
	for i := step; i < rows.Len(); i += step {
		spread, other := 0.0, rows.Row(int32(i-step))
		for j, x := range rows.Row(int32(i)) {
			spread = max(spread, math.Abs(float64(x)-float64(other[j])))
		}
		if spread > 0 {
			spreads = append(spreads, spread)
		}
	}
	if len(spreads) == 0 {
		return 1
	}
	slices.Sort(spreads)
	_, exponent := math.Frexp(spreads[len(spreads)/4])
	if max(exponent, -exponent) <= safeExponent {
		return 1
	}
	return math.Ldexp(1, -max(exponent, -126))
}

// normalize rescales the rows in place, so that the metric becomes the Euclidean one and equal points have equal bits.
func normalize(team *parallel.Team, rows simd.Rows, metric Metric, factor float64) error {
	grain := rowGrain(rows.Width)
	faults := make([]*ValueError, parallel.Chunks(rows.Len(), grain))
	team.For(rows.Len(), grain, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			row := rows.Row(int32(i))
			if metric == Cosine {
				toUnitLength(row)
			}
			if j := rescale(row, float32(factor)); j >= 0 {
				faults[lo/grain] = &ValueError{Point: i, Dimension: j}
				return
			}
		}
	})
	for _, fault := range faults {
		if fault != nil {
			return fault
		}
	}
	return nil
}

// toUnitLength leaves a row alone if it is zero or not finite.
func toUnitLength(row []float32) {
	sum := 0.0
	for _, x := range row {
		sum += float64(x) * float64(x) // exact, whether fused or not
	}
	if sum > 0 && sum <= math.MaxFloat64 {
		inverse := 1 / math.Sqrt(sum)
		for j, x := range row {
			row[j] = float32(float64(x) * inverse)
		}
	}
}

// rescale returns the place of the first value that is not finite, or -1.
func rescale(row []float32, factor float32) int {
	for j, x := range row {
		y := x*factor + 0 // adding zero turns −0 into +0
		if !(y*y <= maxValue*maxValue) {
			if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
				return j
			}
			y = max(-maxValue, min(y, maxValue))
		}
		row[j] = y
	}
	return -1
}

// hasPlace is false for a point that the metric cannot compare with others.
func hasPlace(row []float32, metric Metric) bool {
	return metric != Cosine || slices.ContainsFunc(row, func(x float32) bool { return x != 0 })
}
