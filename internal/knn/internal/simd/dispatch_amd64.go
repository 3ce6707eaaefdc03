//go:build !purego

package simd

import "golang.org/x/sys/cpu"

var (
	hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1
	hasVNNI = hasAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512VNNI
)

var masks = [2 * lanes]int32{-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1}

// tailMask selects the values of a row that follow its last whole group of lanes.
func tailMask(width int) *int32 { return &masks[lanes-width%lanes] }

func distances(dst []float32, a Rows, aRows []int32, b Rows, bRows []int32) {
	if !hasAVX2 {
		distancesGo(dst, a, aRows, b, bRows)
		return
	}
	distancesAVX2(&dst[0], &a.Values[0], &aRows[0], &b.Values[0], &bRows[0], len(dst), 4*a.Width, tailMask(a.Width))
}

func accumulate(sum, origin []float32, from Rows, rows []int32) {
	if !hasAVX2 {
		accumulateGo(sum, origin, from, rows)
		return
	}
	accumulateAVX2(&sum[0], &origin[0], &from.Values[0], &rows[0], len(rows), 4*from.Width, tailMask(from.Width))
}

func encode(c *Codes, from Rows, rows []int32, origin []float32, slack float32, bias int32) {
	if !hasAVX2 {
		encodeGo(c, from, rows, origin, slack, bias)
		return
	}
	encodeAVX2(&c.codes[0], &c.terms[0].norm, &c.residual[0], &origin[0], &from.Values[0], &rows[0],
		len(rows), 4*c.width, tailMask(c.width), c.stride, slack, bias)
}

func estimate(scores []float32, c *Codes, first, count int, b Block) {
	columns := len(scores) / Tile
	switch {
	case hasVNNI && count <= 4:
		estimate4VNNI(&scores[0], 4*columns, &c.codes[first*c.stride], c.stride, &c.terms[first].norm, &b.data[0], words(c.width))
	case hasVNNI:
		estimate8VNNI(&scores[0], 4*columns, &c.codes[first*c.stride], c.stride, &c.terms[first].norm, &b.data[0], words(c.width))
	case hasAVX2:
		for q := first; q < first+count; q += 2 {
			estimate2AVX2(&scores[(q-first)*columns], 4*columns, &c.codes[q*c.stride], c.stride, &c.terms[q].norm, &b.data[0], words(c.width))
		}
	default:
		estimateGo(scores, c, first, count, b)
	}
}

func below(s *Selector, scores []float32, limit float32) int {
	if !hasAVX2 {
		return belowGo(s, scores, limit)
	}
	return belowAVX2(&s.places[0], &s.groups[0], &scores[0], len(scores), limit)
}

func count(scores []float32, limit float32) int {
	if !hasAVX2 {
		return countGo(scores, limit)
	}
	return countAVX2(&scores[0], len(scores), limit)
}

func argMin(scores []float32) int {
	if !hasAVX2 {
		return argMinGo(scores)
	}
	return argMinAVX2(&scores[0], len(scores))
}
