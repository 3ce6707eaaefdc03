package input

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"unsafe"
)

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// ParseFloat reads a decimal number, NaN or an infinity. A number out of range is infinite.
func ParseFloat(text []byte) (float64, bool) {
	if len(text) <= exactBytes {
		if value, size := leadingDecimal(text); size > 0 && size == len(text) {
			return value, true
		}
	}
	// ParseFloat is slow to refuse a word, and also takes Go's hexadecimal form and underscores.
	if len(text) == 0 || text[0] > '9' && !HasPrefixFold(text, "nan") && !HasPrefixFold(text, "inf") ||
		len(text) > 2 && (text[1]|0x20 == 'x' || text[2]|0x20 == 'x') || bytes.IndexByte(text, '_') >= 0 {
		return 0, false
	}
	value, err := strconv.ParseFloat(unsafe.String(&text[0], len(text)), 64)
	return value, err == nil || errors.Is(err, strconv.ErrRange)
}

const exactBytes = 15

// leadingDecimal reads up to exactBytes of digits with at most one point. Such digits and their
// power of ten are both exact as floats, so one division rounds correctly. The size is 0 without a digit.
func leadingDecimal(text []byte) (value float64, size int) {
	digits, point := int64(0), -1
	for ; size < min(len(text), exactBytes); size++ {
		if digit := text[size] - '0'; digit <= 9 {
			digits = digits*10 + int64(digit)
		} else if text[size] == '.' && point < 0 {
			point = size
		} else {
			break
		}
	}
	switch {
	case point < 0:
		return float64(digits), size
	case size == 1:
		return 0, 0
	}
	return float64(digits) / powersOfTen[size-1-point], size
}

// IsFloat reports whether ParseFloat takes the text.
func IsFloat(text []byte) bool {
	_, number := ParseFloat(text)
	return number
}

// Allows reports whether a weight may stand in a file. The builder drops the negative ones that are allowed.
func (o *Options) Allows(weight float64) bool {
	return math.Abs(weight) <= math.MaxFloat64 && (weight >= 0 || o.Negative == NegativeDrop)
}

// WeightError says why the text is no weight.
func WeightError(line int64, text []byte) error {
	weight, isNumber := ParseFloat(bytes.Replace(bytes.TrimSpace(text), []byte(","), []byte("."), 1))
	fixes := OneOf("weight", NoWeight)
	cause := Excerpt(text) + " is not a number: correct it, name another column with weight"
	switch {
	case len(text) == 0:
		cause = "is missing: fill it in"
	case math.IsNaN(weight) || math.IsInf(weight, 0):
		cause = Excerpt(text) + " is not a finite number: correct it"
	case isNumber && weight < 0:
		cause = Excerpt(text) + " is negative, but a weight is the strength of a tie: send negative=drop to leave such rows out"
		fixes = append(OneOf("negative", NegativeDrop), fixes...)
	}
	return WithFixes(Errorf(line, CodeWeight, "the weight %s, or send weight=none to ignore the weights", cause), fixes...)
}
