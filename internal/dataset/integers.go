package dataset

import "strconv"

// Integers reports whether every id is the one way to write an int64, and whether a uint64.
func (n *Names) Integers() (signed, unsigned bool) {
	n.integersOnce.Do(func() {
		n.signed = allSpell(&n.Texts, strconv.ParseInt, strconv.AppendInt)
		n.unsigned = allSpell(&n.Texts, strconv.ParseUint, strconv.AppendUint)
	})
	return n.signed, n.unsigned
}

// allSpell writes each number back, since 007 and +7 are other ids than 7.
func allSpell[T int64 | uint64](texts *Strings, parse func(string, int, int) (T, error), spell func([]byte, T, int) []byte) bool {
	var spelling []byte
	for i := range texts.Ends {
		text := string(texts.At(i))
		number, err := parse(text, 10, 64)
		spelling = spell(spelling[:0], number, 10)
		if err != nil || string(spelling) != text {
			return false
		}
	}
	return true
}
