//go:build !purego

package simd

import (
	"slices"
	"testing"
)

// outputs runs every kernel, and lists what they return.
func outputs(width int) (all []float64) {
	note := func(values ...float32) {
		for _, x := range values {
			all = append(all, float64(x))
		}
	}
	r, ids := randomRows(150, width)
	lengths, sum, origin := make([]float32, len(ids)), make([]float32, Padded(width)), r.Row(1)
	Distances(lengths, r, ids, r, ids[1:])
	note(lengths...)
	Accumulate(sum, origin, r, ids)
	note(sum...)

	c := NewCodes(width)
	b := c.Pack(make([]uint32, BlockWords(len(ids), width)), r, ids, origin, 0.5)
	for _, word := range b.data {
		all = append(all, float64(word))
	}
	const queries = Tile + 3
	c.Encode(r, ids[:queries], origin, 0.5)
	scores := make([]float32, Tile*b.Columns())
	var s Selector
	for q := range queries {
		if q%Tile == 0 {
			c.Estimate(scores, q, b)
		}
		row := scores[q%Tile*b.Columns():][:b.Columns()]
		note(row...)
		limit := Cutoff(row, 1+q*q, 1)
		note(limit, float32(ArgMin(row)), float32(len(s.Below(row, -1e30))))
		for _, place := range s.Below(row, limit) {
			note(float32(place))
		}
	}
	return all
}

func TestAssemblyMatchesItsTwin(t *testing.T) {
	avx2, vnni := hasAVX2, hasVNNI
	if !avx2 {
		t.Skip("the processor lacks AVX2")
	}
	defer func() { hasAVX2, hasVNNI = avx2, vnni }()
	for _, width := range widths {
		hasAVX2, hasVNNI = false, false
		want := outputs(width)
		for _, wide := range []bool{false, vnni} {
			hasAVX2, hasVNNI = true, wide
			if !slices.Equal(outputs(width), want) {
				t.Errorf("width %d, VNNI %t: the assembly differs", width, wide)
			}
		}
	}
}
