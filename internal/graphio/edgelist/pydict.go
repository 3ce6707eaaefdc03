package edgelist

import (
	"bytes"
	"iter"
)

// isDict reports whether the text starts like the attributes that NetworkX writes after an edge.
func isDict(text []byte) bool {
	return len(text) > 1 && text[0] == '{' && (text[1] == '\'' || text[1] == '"' || text[1] == '}')
}

// dictItems yields the keys and values at the top level of a Python dict, without their quotes.
func dictItems(dict []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		depth, start, colon, quote := 0, 1, 0, byte(0)
		for i := 0; i < len(dict); i++ {
			switch c := dict[i]; {
			case quote != 0 && c == '\\':
				i++
			case quote != 0:
				if c == quote {
					quote = 0
				}
			case c == '\'' || c == '"':
				quote = c
			case c == '{' || c == '[' || c == '(':
				depth++
			case depth > 1:
				if c == '}' || c == ']' || c == ')' {
					depth--
				}
			case c == ':':
				colon = i
			case c == ',' || c == '}':
				if colon > start && !yield(dictScalar(dict[start:colon]), dictScalar(dict[colon+1:i])) {
					return
				}
				start = i + 1
			}
		}
	}
}

// dictScalar also unwraps np.float64(0.5), as NumPy 2 prints its numbers.
func dictScalar(text []byte) []byte {
	text = bytes.TrimSpace(text)
	if len(text) < 2 {
		return text
	}
	if last := len(text) - 1; text[last] == ')' && bytes.HasPrefix(text, []byte("np.")) {
		_, text, _ = bytes.Cut(text[:last], []byte("("))
	} else if text[0] == text[last] && (text[0] == '\'' || text[0] == '"') {
		text = text[1:last]
	}
	return text
}
