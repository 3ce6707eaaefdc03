package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var widths = []int{1, 2, 3, 7, 15, 16, 17, 31, 32, 33, 50, 64, 100, 385}

// randomRows have lengths of many magnitudes. The first is zero. It also returns their numbers, shuffled.
func randomRows(n, width int) (Rows, []int32) {
	rng := rand.New(rand.NewPCG(uint64(n), uint64(width)))
	r, ids := Rows{make([]float32, n*width), width}, make([]int32, n)
	for i, id := range rng.Perm(n) {
		ids[i] = int32(id)
		size := float64(min(id, 1)) * math.Exp(2*rng.NormFloat64())
		for j := range width {
			r.Row(ids[i])[j] = float32(size * rng.NormFloat64())
		}
	}
	return r, ids
}

func TestSureEstimatesAreCloseLowerBounds(t *testing.T) {
	for _, width := range widths {
		r, ids := randomRows(Batch-3, width)
		c, origin := NewCodes(width), r.Row(0)
		b := c.Pack(make([]uint32, BlockWords(len(ids), width)), r, ids, origin, SureSlack(width))
		c.Encode(r, ids, origin, SureSlack(width))
		scores := make([]float32, Tile*b.Columns())
		for q, u := range ids {
			if q%Tile == 0 {
				c.Estimate(scores, q, b)
			}
			row := scores[q%Tile*b.Columns():][:b.Columns()]
			for i, v := range ids {
				var want, size float64
				for j, x := range r.Row(u) {
					y := float64(r.Row(v)[j])
					want += (float64(x) - y) * (float64(x) - y)
					size += float64(x)*float64(x) + y*y
				}
				if gap := want - float64(row[i]); !(gap >= -1e-6*size && gap <= 0.15*size+1e-12) {
					t.Fatalf("width %d: estimate %g of the distance %g", width, row[i], want)
				}
			}
			if padding := row[len(ids)]; !math.IsInf(float64(padding), 1) {
				t.Fatalf("width %d: padding scores %g", width, padding)
			}
		}
	}
}

func TestCutoffAdmitsWhatIsAsked(t *testing.T) {
	r, _ := randomRows(96, 1)
	scores := r.Values
	for i := range scores {
		scores[i] *= scores[i]
	}
	for _, guess := range []float32{0, 1, math.MaxFloat32} {
		for want := 1; want < 100; want++ {
			if got := countGo(scores, Cutoff(scores, want, guess)); got != min(want, len(scores)) {
				t.Fatalf("from %g, admitted %d, want %d", guess, got, want)
			}
		}
		if got := Cutoff(slices.Repeat([]float32{3}, Panel), 5, guess); got != 3 {
			t.Errorf("from %g, the cutoff among ties is %g, want 3", guess, got)
		}
	}
}
