package table

import (
	"math"
)

func (t *typedTable[R]) jsonEncoder() textEncoder[R] {
	appendRow := t.jsonRow(",{", "}", true)
	if t.tuples {
		appendRow = t.jsonRow(",[", "]", false)
	}
	return textEncoder[R]{opening: "[", closing: "]", separator: len(","), appendRow: appendRow}
}

func (t *typedTable[R]) ndjsonEncoder() textEncoder[R] {
	return textEncoder[R]{appendRow: t.jsonRow("{", "}\n", true)}
}

// jsonRow leaves missing values out. The first column has none.
func (t *typedTable[R]) jsonRow(opening, closing string, named bool) func([]byte, R) []byte {
	prefixes := make([]string, len(t.columns))
	for i, column := range t.columns {
		prefixes[i] = ","
		if i == 0 {
			prefixes[i] = opening
		}
		if named {
			prefixes[i] += `"` + column.name + `":`
		}
	}
	return func(dst []byte, row R) []byte {
		for i := range t.columns {
			dst = appendJSONCell(dst, prefixes[i], &t.columns[i], row)
		}
		return append(dst, closing...)
	}
}

func appendJSONCell[R any](before []byte, prefix string, column *Column[R], row R) []byte {
	dst := append(before, prefix...)
	switch column.kind {
	case intKind:
		return appendInt(dst, column.integer(row))
	case floatKind:
		if value := column.float(row); !math.IsNaN(value) {
			return appendFloat(dst, value)
		}
	case probabilityKind:
		return appendProbability(dst, column.probability(row))
	case textKind:
		return appendJSONText(dst, column.text(row))
	case idKind:
		return appendJSONID(dst, column.id(row))
	case idListKind:
		return appendJSONList(dst, column.idList(row), appendJSONID)
	case vectorKind:
		return append(appendVector(append(dst, '['), column.vector(row)), ']')
	case intListKind:
		return appendJSONList(dst, column.intList(row), appendInt32)
	case shareListKind:
		return appendJSONList(dst, column.shareList(row), appendJSONShare)
	}
	return before
}

func appendJSONList[T any](dst []byte, list []T, appendElement func([]byte, T) []byte) []byte {
	return append(appendJoined(append(dst, '['), list, ',', appendElement), ']')
}

func appendJSONShare(dst []byte, share Share) []byte {
	dst = appendInt32(append(dst, `{"community":`...), share.Community)
	return append(appendProbability(append(dst, `,"share":`...), share.Share), '}')
}

func appendJSONID(dst []byte, id ID) []byte {
	if id.Number >= 0 {
		return append(appendInt(append(dst, '"'), id.Number), '"')
	}
	return appendJSONText(dst, id.Text)
}

// appendJSONText escapes angle brackets as encoding/json does, so that no reader finds markup.
// jsontext.AppendQuote cannot be told to.
func appendJSONText(dst, text []byte) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c < ' ' || c == '<' || c == '>':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}
