package table

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// fourDigits spreads each number below 10⁴ over a word, a digit to a byte, in the order in which they are written.
var fourDigits = func() (words [10_000]uint32) {
	for number := range uint32(len(words)) {
		words[number] = number/1000 | number/100%10<<8 | number/10%10<<16 | number%10<<24
	}
	return words
}()

// appendInt writes up to eight digits as one word. Most cells of a download are such numbers.
// It may overwrite up to seven bytes of dst's spare capacity.
func appendInt(dst []byte, number int64) []byte {
	const asciiZeros = 0x3030303030303030
	if number < 0 || number >= 1e8 {
		return strconv.AppendInt(dst, number, 10)
	}
	high, low := uint32(number)/10_000, uint32(number)%10_000
	digits := uint64(fourDigits[high]) | uint64(fourDigits[low])<<32
	leadingZeros := bits.TrailingZeros64(digits|1<<56) / 8
	word := (digits | asciiZeros) >> (8 * leadingZeros & 63)
	return binary.LittleEndian.AppendUint64(dst, word)[:len(dst)+8-leadingZeros]
}

// probabilitySteps gives a probability four decimals.
const probabilitySteps = 10_000

func stepsOf(p float32) uint32 {
	if !(p > 0) {
		return 0
	}
	return min(uint32(float64(p)*probabilitySteps+0.5), probabilitySteps)
}

// RoundProbability returns a probability as a table shows it.
func RoundProbability(p float32) float64 { return float64(stepsOf(p)) / probabilitySteps }

// appendProbability drops trailing zeros. It has no branch on the value, since confidences of 1 and below 1 come in no order.
func appendProbability(dst []byte, p float32) []byte {
	const zeroPointZeros = 0x303030302e30 // "0.0000"
	steps := stepsOf(p)
	fraction := uint64(fourDigits[steps%probabilitySteps]) << 16
	size := max(1, (bits.Len64(fraction)+7)/8)
	word := zeroPointZeros | uint64(steps/probabilitySteps) | fraction
	return binary.LittleEndian.AppendUint64(dst, word)[:len(dst)+size]
}

// appendFloat writes the shortest text that reads back as the same number, and nothing for NaN.
func appendFloat(dst []byte, value float64) []byte {
	switch {
	case math.IsNaN(value):
		return dst
	case math.Abs(value) < 1<<53 && value == math.Trunc(value):
		return appendInt(dst, int64(value))
	}
	return strconv.AppendFloat(dst, value, 'g', -1, 64)
}

func appendInt32(dst []byte, number int32) []byte { return appendInt(dst, int64(number)) }

// appendVector puts commas between the numbers.
func appendVector(dst []byte, vector []float32) []byte {
	return appendJoined(dst, vector, ',', func(dst []byte, value float32) []byte {
		return strconv.AppendFloat(dst, float64(value), 'g', -1, 32)
	})
}

func appendJoined[T any](dst []byte, list []T, separator byte, appendElement func([]byte, T) []byte) []byte {
	for i, element := range list {
		if i > 0 {
			dst = append(dst, separator)
		}
		dst = appendElement(dst, element)
	}
	return dst
}
