package edgelist

import (
	"bytes"
	"encoding/json"
	"iter"
	"regexp"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// What Python, JSON and SQL print around a list, and around its items. NumPy breaks long lines.
const listWrapping, quotes = " \r\n[]{}()", `'"`

var (
	quotedItem = regexp.MustCompile(`'(\\.|[^\\'])*'|"(\\.|[^\\"])*"`)
	escape     = regexp.MustCompile(`\\(['"\\])`)
	// numpyType is what NumPy 2 prints before each item, as in np.int64(7).
	numpyType = regexp.MustCompile(`\bnp\.(str_|u?int\d+|float\d+)\(`)
	// printedArray knows text or several numbers, as NumPy prints them.
	printedArray = regexp.MustCompile(`^\[('| *\d+ +\d)`)
)

func opensList(field []byte) bool { return input.StartsWithAny(field, "[{(") }

func isBracketed(field []byte) bool {
	return len(field) > 1 && (field[0] == '[' || field[0] == '{') && field[len(field)-1] == field[0]+2
}

// listItems keeps a quoted item of a list in brackets whole, whatever it holds.
func listItems(field []byte, separator byte) iter.Seq[[]byte] {
	printed := opensList(field)
	if printed && bytes.HasPrefix(field[1:], []byte("np.")) {
		field = numpyType.ReplaceAll(field, nil)
	}
	return func(yield func([]byte) bool) {
		for rest := field; len(rest) > 0; {
			var item []byte
			if rest = bytes.TrimLeft(rest, listWrapping); printed && input.StartsWithAny(rest, quotes) {
				item, rest = cutQuoted(rest)
			} else {
				item, rest, _ = bytes.Cut(rest, []byte{separator})
				item = bytes.Trim(item, listWrapping+quotes)
			}
			if len(item) > 0 && !yield(item) {
				return
			}
		}
	}
}

// cutQuoted parts the string that starts a text from the rest, and undoes its escapes.
func cutQuoted(text []byte) (item, rest []byte) {
	end, escaped := 1, false
	for ; end < len(text) && text[end] != text[0]; end++ {
		if text[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	item, rest = text[1:min(end, len(text))], text[min(end+1, len(text)):]
	if !escaped {
		return item, rest
	}
	var decoded string
	if json.Unmarshal(text[:len(text)-len(rest)], &decoded) == nil {
		return []byte(decoded), rest
	}
	return escape.ReplaceAll(item, []byte("$1")), rest
}

// isPlainList rules out dictionaries, pairs of a neighbor and a weight, and arrays that NumPy has shortened.
func isPlainList(field []byte) bool {
	holdsMore := func(list []byte) bool {
		dictionary := list[0] == '{' && bytes.Contains(list, []byte(": "))
		return dictionary || opensList(list[1:]) || bytes.Contains(list, []byte(" ... "))
	}
	return !isBracketed(field) || !holdsMore(field) || !holdsMore(quotedItem.ReplaceAll(field, []byte("x")))
}
