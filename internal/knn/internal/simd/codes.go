package simd

import (
	"encoding/binary"
	"math"
)

const (
	// Tile is the number of queries in one call of Estimate.
	Tile = 8
	// Batch is the most vectors that Codes hold.
	Batch = 8 * Tile
	// Panel is the number of targets that are interleaved in a Block.
	Panel = 32
	// MaxWidth keeps a dot product of codes within an int32.
	MaxWidth = 1 << 16

	// A code is zeroCode ± maxCode. With seven bits, AVX2 and VNNI sum products alike.
	zeroCode, maxCode = 64, 63
	// leastRange keeps the scale of a zero vector positive.
	leastRange = 0x1p-60
)

// terms turn a dot product of codes into a squared distance.
type terms struct {
	norm  float32 // ‖r‖², for the residual r = x − origin
	scale float32 // r ≈ scale·(code − zeroCode)
	bias  int32   // this vector's share of the margin, less what zeroCode adds to a dot product
}

// Codes are a batch of vectors, rounded to seven bits a coordinate. Each is taken relative to an origin
// nearby and has a scale of its own, so precision follows the local spread of the data.
type Codes struct {
	width, stride int
	n             int
	codes         []uint8 // stride for each vector
	terms         [Batch]terms
	residual      []float32
}

// NewCodes makes room for a batch of vectors of this width.
func NewCodes(width int) *Codes {
	stride := roundUp(width, 32)
	return &Codes{width: width, stride: stride, codes: make([]uint8, Batch*stride), residual: make([]float32, Padded(width))}
}

// words is the number of groups of four codes in a vector.
func words(width int) int { return (width + 3) / 4 }

// SureSlack is the slack at which no estimate exceeds the true distance. Rounding moves each coordinate
// by at most ½, so by the Cauchy–Schwarz inequality it moves a dot product with v by at most ½·√width·‖v‖.
func SureSlack(width int) float32 { return float32(math.Sqrt(float64(width))) / 2 }

// Encode replaces the batch by these rows, at most Batch of them. Estimates will allow for an error
// of slack·(‖u‖+‖v‖) in the dot product of two vectors u and v, in units of their scales.
func (c *Codes) Encode(from Rows, rows []int32, origin []float32, slack float32) {
	// Σ(u+z)(v+z) = Σuv + z·Σ(u+z) + z·Σ(v+z) − z²·length. The sum of the codes runs over the whole stride.
	bias := zeroCode * zeroCode * (c.stride - 2*words(c.width))
	if slack > 0 {
		bias += c.width/8 + 2 // half of the most that the product of two rounding errors can be
	}
	c.n = len(c.terms[:len(rows)])
	if c.n > 0 {
		encode(c, from, rows, origin[:c.width], slack, int32(bias))
	}
}

func encodeGo(c *Codes, from Rows, rows []int32, origin []float32, slack float32, bias int32) {
	for i, row := range rows {
		x, extent := from.Row(row), float32(leastRange)
		for j := range x {
			c.residual[j] = x[j] - origin[j]
			extent = max(extent, c.residual[j], -c.residual[j])
		}
		inverse, total := maxCode/extent, int32(0)
		for j, r := range c.residual[:c.stride] {
			code := zeroCode + int32(math.RoundToEven(float64(float32(r*inverse))))
			c.codes[i*c.stride+j] = uint8(code)
			total += code
		}
		norm := distanceGo(x, origin)
		margin := float32(math.Sqrt(float64(norm))) * inverse * slack
		c.terms[i] = terms{norm: norm, scale: extent / maxCode, bias: int32(margin) - zeroCode*total + bias}
	}
}

// A Block holds the codes of targets, in panels. A panel is lines of one word for each of its targets:
// the three terms, and then the codes, four to a word.
type Block struct {
	data  []uint32
	width int
}

const normLine, scaleLine, biasLine, codeLine = 0, 1, 2, 3

// Columns is the number of scores for n targets: whole panels.
func Columns(n int) int { return roundUp(n, Panel) }

// BlockWords is the room that n targets take.
func BlockWords(n, width int) int { return Columns(n) * (codeLine + words(width)) }

// Pack encodes rows into room, which has at least BlockWords. It overwrites the batch.
func (c *Codes) Pack(room []uint32, from Rows, rows []int32, origin []float32, slack float32) Block {
	b := Block{data: room[:BlockWords(len(rows), c.width)], width: c.width}
	for first := 0; first < len(rows); first += Batch {
		c.Encode(from, rows[first:min(first+Batch, len(rows))], origin, slack)
		for i, t := range c.terms[:c.n] {
			column, codes := b.column(first+i), c.codes[i*c.stride:][:c.stride]
			column[normLine*Panel] = math.Float32bits(t.norm)
			column[scaleLine*Panel] = math.Float32bits(t.scale)
			column[biasLine*Panel] = uint32(t.bias)
			for w := range words(c.width) {
				column[(codeLine+w)*Panel] = binary.LittleEndian.Uint32(codes[4*w:])
			}
		}
	}
	for i := len(rows); i < b.Columns(); i++ {
		b.column(i)[normLine*Panel] = math.Float32bits(float32(math.Inf(1)))
		b.column(i)[scaleLine*Panel] = 0
	}
	return b
}

// Columns is the number of scores that a query gets.
func (b Block) Columns() int { return len(b.data) / (codeLine + words(b.width)) }

// column starts at a target's first word. Its others follow Panel apart.
func (b Block) column(target int) []uint32 {
	return b.data[target/Panel*Panel*(codeLine+words(b.width))+target%Panel:]
}

// Estimate writes a row of b.Columns() scores for each vector of the tile that starts at first. A score is the
// squared distance to a target, less the margin, or +Inf past the last target. Both sides must have one origin.
// scores needs room for a whole Tile.
func (c *Codes) Estimate(scores []float32, first int, b Block) {
	estimate(scores[:Tile*b.Columns()], c, first, min(Tile, c.n-first), b)
}

func estimateGo(scores []float32, c *Codes, first, count int, b Block) {
	columns, length := b.Columns(), words(c.width)
	for q, own := range c.terms[first : first+count] {
		codes := c.codes[(first+q)*c.stride:]
		for start := 0; start < columns; start += Panel {
			panel := b.column(start)
			var sums [Panel]uint64
			for w := range length {
				// With one side reversed, the top quarter of a product of 16-bit fields is their dot product.
				query := uint64(codes[4*w+3]) | uint64(codes[4*w+1])<<16 | uint64(codes[4*w+2])<<32 | uint64(codes[4*w])<<48
				for t, word := range (*[Panel]uint32)(panel[(codeLine+w)*Panel:]) {
					target := (uint64(word) | uint64(word)<<24) & 0x00ff_00ff_00ff_00ff
					sums[t] += query * target >> 48
				}
			}
			for t, sum := range sums {
				dot := float32(int32(sum) + int32(panel[biasLine*Panel+t]) + own.bias)
				norm, scale := math.Float32frombits(panel[normLine*Panel+t]), math.Float32frombits(panel[scaleLine*Panel+t])
				scores[q*columns+start+t] = (norm + own.norm) - float32(dot*scale*(2*own.scale))
			}
		}
	}
}
