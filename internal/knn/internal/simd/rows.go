// Package simd holds the inner loops of the neighbor search, in vector assembly and in plain Go.
// The two give the same bits. In the Go twins, float32(a*b) keeps the compiler from fusing operations.
package simd

// lanes is the number of partial sums in a sum over a row.
const lanes = 16

// Rows are vectors of one length, stored one after another.
type Rows struct {
	Values []float32
	Width  int
}

// Len is the number of rows.
func (r Rows) Len() int { return len(r.Values) / r.Width }

// Row returns row i, which shares r's memory.
func (r Rows) Row(i int32) []float32 { return r.Values[int(i)*r.Width:][:r.Width] }

// Distances sets dst[i] to the squared distance between a's row aRows[i] and b's row bRows[i], for all of bRows.
// The rows of b are prefetched. Here and elsewhere, the assembly does not check that a row exists.
func Distances(dst []float32, a Rows, aRows []int32, b Rows, bRows []int32) {
	if n := len(bRows); n > 0 {
		distances(dst[:n], a, aRows[:n], b, bRows)
	}
}

func distancesGo(dst []float32, a Rows, aRows []int32, b Rows, bRows []int32) {
	for i := range dst {
		dst[i] = distanceGo(a.Row(aRows[i]), b.Row(bRows[i]))
	}
}

func distanceGo(a, b []float32) float32 {
	var sums [lanes]float32
	for j, x := range a {
		difference := x - b[j]
		sums[j%lanes] += float32(difference * difference)
	}
	for half := lanes / 2; half > 0; half /= 2 {
		for j := range half {
			sums[j] += sums[j+half]
		}
	}
	return sums[0]
}

// Padded is the length of scratch space for a row of this width. Kernels write whole registers.
func Padded(width int) int { return roundUp(width+lanes, 32) }

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// Accumulate adds row − origin to sum, for each of the rows. The length of sum is Padded.
func Accumulate(sum, origin []float32, from Rows, rows []int32) {
	if len(rows) > 0 {
		accumulate(sum[:Padded(from.Width)], origin[:from.Width], from, rows)
	}
}

func accumulateGo(sum, origin []float32, from Rows, rows []int32) {
	for _, row := range rows {
		for j, x := range from.Row(row) {
			sum[j] += x - origin[j]
		}
	}
}
