package simd

import (
	"math"
	"slices"
)

// A Selector picks the low ones from rows of scores. A row is whole panels long, and has no NaN.
type Selector struct {
	places []int32
	groups []uint64
}

// Below lists the places of the scores that are at most limit, ascending. The list lasts until the next call.
func (s *Selector) Below(scores []float32, limit float32) []int32 {
	if len(s.places) < len(scores) {
		s.places, s.groups = make([]int32, len(scores)), make([]uint64, len(scores)/Panel)
	}
	return s.places[:below(s, scores, limit)]
}

func belowGo(s *Selector, scores []float32, limit float32) (found int) {
	for i, score := range scores {
		if score <= limit {
			s.places[found] = int32(i)
			found++
		}
	}
	return found
}

// Cutoff returns a finite limit, not negative, that admits the lowest want scores, any that tie with them,
// and any that are not positive. A guess near the answer saves time, and does not change which are admitted.
func Cutoff(scores []float32, want int, guess float32) float32 {
	// The bits of floats that are not negative have the order of their values. Gallop, then bisect.
	low, high := 0, int(math.Float32bits(math.MaxFloat32))
	trial := int(math.Float32bits(guess))
	for step := 1 << 20; low < high; step = min(2*step, 1<<29) {
		limit := math.Float32frombits(uint32(trial))
		switch admitted := count(scores, limit); {
		case admitted < want:
			low = min(trial+1, high)
			trial += min(step, (high-trial+1)/2)
		case admitted > want:
			high = trial
			trial -= min(step, (trial-low+1)/2)
		default:
			return limit
		}
	}
	return math.Float32frombits(uint32(high))
}

func countGo(scores []float32, limit float32) (admitted int) {
	for _, score := range scores {
		if score <= limit {
			admitted++
		}
	}
	return admitted
}

// ArgMin returns the place of the first of the lowest scores, which must be finite.
func ArgMin(scores []float32) int { return argMin(scores) }

func argMinGo(scores []float32) int { return slices.Index(scores, slices.Min(scores)) }
