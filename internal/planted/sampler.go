package planted

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A strip is 2^shift consecutive places of a line, whose d are nearly equal.
type strip struct{ first, shift int }

func (r strip) end() int { return r.first + 1<<r.shift }

// stripAt returns the longest strip from lo that ends by hi. It takes at most a quarter of the line's
// rest, since half of the pairs within a strip are drawn for nothing.
func stripAt(line []member, lo, hi int) strip {
	const alike = 0.9
	rows := strip{lo, bits.Len(uint(min(hi-lo, max(1, (len(line)-lo)/4)))) - 1}
	for line[rows.end()-1].d < alike*line[lo].d {
		rows.shift--
	}
	return rows
}

type sampler struct {
	source rand.PCG
	rng    *rand.Rand // on source
	found  []int32    // pairs of ranks
	even   bool       // all d are equal

	// A round of candidates is fetched in a loop of its own, so that the cache misses overlap.
	pairs   [maxRound]int64 // each is j·2^shift + (i − first)
	columns [maxRound]member
}

const maxRound = 128

// walk joins each place i of the strip to each place j from lo to hi, where d descends, with probability
// d_i·rate·d_j. It leaves out the j from the strip's start up to i, and if apart is set, those of i's community.
//
// It jumps from one candidate pair to the next as if all had the highest probability still to come, and
// keeps each in proportion to its own (Miller and Hagberg's method), so it never visits the other pairs.
// Taking a whole strip column by column makes the jumps short, in memory and in d.
func (s *sampler) walk(line []member, rows strip, lo, hi int, rate float64, apart bool) {
	const steady = 0.95 // rounds grow while d stays this near the bound
	if lo >= hi {
		return
	}
	shift, strip := rows.shift&63, line[rows.first:rows.end()]
	at, end, top := int64(lo)<<shift, int64(hi)<<shift, line[lo].d
	for round := 1; ; {
		bound := min(1, strip[0].d*rate*top)
		pairs := s.jump(at, end, meanStride(bound), round)
		for c, pair := range pairs {
			s.columns[c] = line[pair>>shift]
		}
		found, kept := slices.Grow(s.found, 2*len(pairs))[:len(s.found)+2*len(pairs)], len(s.found)
		for c, pair := range pairs {
			// A pair is written either way and kept by arithmetic, since a branch would often be mispredicted.
			i := pair & int64(len(strip)-1)
			u, v := &strip[i], &s.columns[c]
			keep := toInt(uint64(pair>>shift-int64(rows.first)) > uint64(i))
			if apart {
				keep &= toInt(u.community != v.community)
			}
			if !s.even {
				keep &= toInt(float64(int64(s.source.Uint64()>>11))*0x1p-53*bound < u.d*rate*v.d)
			}
			found[kept], found[kept+1] = u.rank, v.rank
			kept += 2 * keep
		}
		if s.found = found[:kept]; len(pairs) < round {
			return
		}
		last := s.columns[round-1].d
		if at = pairs[round-1] + 1; last >= steady*top {
			round = min(2*round, maxRound)
		} else {
			round = max(round/2, 1)
		}
		top = last
	}
}

// jump returns up to this many of the numbers from at to end, each taken with the stride's probability.
func (s *sampler) jump(at, end int64, stride float64, most int) []int64 {
	pairs := s.pairs[:most]
	for c := range pairs {
		skip := s.rng.ExpFloat64() * stride
		if !(skip < float64(end-at)) {
			return pairs[:c]
		}
		pairs[c] = at + int64(skip)
		at = pairs[c] + 1
	}
	return pairs
}

func toInt(is bool) int {
	if is {
		return 1
	}
	return 0
}

// meanStride is -1/ln(1-p). The whole part of an exponential variate with this mean is the number of
// failures before a success of probability p.
func meanStride(p float64) float64 {
	if p < 1.0/64 {
		return 1/p - (0.5 + p*(1.0/12+p*(1.0/24))) // to two parts in a billion
	}
	return -1 / math.Log1p(-min(p, 1))
}
