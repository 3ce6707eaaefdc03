package edgelist

import (
	"bytes"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A decimalMark is what a file puts before the fraction of a number, or 0 if its first rows do not show it.
type decimalMark byte

// markOf returns the decimal mark that a number proves. "1,234" and "1.234" prove none.
func markOf(number []byte) decimalMark {
	last := bytes.LastIndexAny(number, ".,")
	if last < 0 {
		return 0
	}
	mark := number[last]
	switch other := '.' + ',' - mark; {
	case bytes.Count(number, number[last:last+1]) > 1:
		return decimalMark(other)
	case !grouped(number, mark):
		return decimalMark(mark)
	}
	return 0
}

// grouped reports whether a whole number has this separator between its thousands.
func grouped(number []byte, separator byte) bool {
	if len(number) < 5 || len(number)%4 == 0 || number[0] == '0' {
		return false
	}
	for i, c := range number {
		if between := (len(number)-i)%4 == 0; between && c != separator || !between && c-'0' > 9 {
			return false
		}
	}
	return true
}

var noBreakSpaces = strings.NewReplacer("\u00a0", " ", "\u202f", " ")

// parse reads a number as a spreadsheet writes it, with a decimal comma or with separators between thousands.
func (m decimalMark) parse(text []byte) (float64, bool) {
	if value, ok := input.ParseFloat(text); ok && (m != ',' || !grouped(text, '.')) {
		return value, true
	}
	if bytes.IndexByte(text, 0xc2) >= 0 || bytes.IndexByte(text, 0xe2) >= 0 {
		text = []byte(noBreakSpaces.Replace(string(text)))
	}
	mark := markOf(text)
	if !bytes.ContainsAny(text, ".,") {
		mark = '.'
	} else if mark == 0 {
		mark = m
	}
	var buffer [40]byte
	if mark == 0 || len(text) > len(buffer) {
		return 0, false
	}
	whole, fraction, _ := bytes.Cut(text, []byte{byte(mark)})
	plain := append(buffer[:0], whole...)
	for _, separator := range [...]byte{'.' + ',' - byte(mark), ' ', '\''} {
		if grouped(whole, separator) {
			plain = plain[:0]
			for digits := range bytes.SplitSeq(whole, []byte{separator}) {
				plain = append(plain, digits...)
			}
		}
	}
	return input.ParseFloat(append(append(plain, '.'), fraction...))
}

// weight reads and checks a weight.
func (m decimalMark) weight(o *input.Options, line int64, text []byte) (float64, error) {
	weight, ok := m.parse(text)
	switch {
	case ok && o.Allows(weight):
		return weight, nil
	case m == 0 && grouped(text, ','):
		return 0, input.Ambiguous(line, input.OneOf("weight", input.NoWeight), "the comma in the weight %s may mark decimals or thousands: save the weights with a decimal point and no separators", input.Excerpt(text))
	}
	return 0, input.WeightError(line, text)
}
