package table

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
)

func (t *typedTable[R]) csvEncoder(exact bool) textEncoder[R] {
	var header []string
	for _, column := range t.columns {
		if column.kind != vectorKind {
			header = append(header, column.name)
		}
		for axis := range column.width {
			header = append(header, "x"+strconv.Itoa(axis+1))
		}
	}
	appendRow := func(dst []byte, row R) []byte {
		for i := range t.columns {
			dst = append(appendCSVCell(dst, &t.columns[i], row, exact), ',')
		}
		dst[len(dst)-1] = '\n'
		return dst
	}
	return textEncoder[R]{opening: strings.Join(header, ",") + "\n", appendRow: appendRow}
}

func appendCSVCell[R any](dst []byte, column *Column[R], row R, exact bool) []byte {
	switch column.kind {
	case intKind:
		return appendInt(dst, column.integer(row))
	case floatKind:
		return appendFloat(dst, column.float(row))
	case probabilityKind:
		return appendProbability(dst, column.probability(row))
	case textKind:
		return appendCSVText(dst, column.text(row), exact)
	case idKind:
		return appendCSVID(dst, column.id(row), exact)
	case idListKind:
		if ids := column.idList(row); len(ids) > 0 {
			return appendCSVID(dst, ids[0], exact)
		}
	case vectorKind:
		return appendVector(dst, column.vector(row))
	case intListKind:
		return appendJoined(dst, column.intList(row), ' ', appendInt32)
	case shareListKind:
		return appendJoined(dst, column.shareList(row), ' ', appendCSVShare)
	}
	return dst
}

func appendCSVShare(dst []byte, share Share) []byte {
	return appendProbability(append(appendInt32(dst, share.Community), ':'), share.Share)
}

func appendCSVID(dst []byte, id ID, exact bool) []byte {
	if id.Number >= 0 {
		return appendInt(dst, id.Number)
	}
	return appendCSVText(dst, id.Text, exact)
}

// appendCSVText gives text that a spreadsheet would run a leading apostrophe, unless exact is set.
func appendCSVText(dst, text []byte, exact bool) []byte {
	quoted := needsQuotes(text)
	if quoted {
		dst = append(dst, '"')
	}
	if !exact && IsFormula(text) {
		dst = append(dst, '\'')
	}
	if !quoted {
		return append(dst, text...)
	}
	for _, c := range text {
		if c == '"' {
			dst = append(dst, c)
		}
		dst = append(dst, c)
	}
	return append(dst, '"')
}

// needsQuotes goes beyond RFC 4180. Quotes also keep an id from being trimmed, taken for a comment,
// or cut where a spreadsheet expects semicolons or tabs.
func needsQuotes(text []byte) bool {
	if len(text) == 0 {
		return false
	}
	for _, c := range text {
		if c < ' ' || c == '"' || c == ',' || c == ';' {
			return true
		}
	}
	first, last := text[0], text[len(text)-1]
	return first == '#' || first == '%' || first == ' ' || last == ' '
}

// IsFormula reports whether a spreadsheet would run the text. A sign or @ before a plain word or number is harmless.
func IsFormula(text []byte) bool {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	if len(text) == 0 {
		return false
	}
	switch text[0] {
	case '=':
		return true
	case '+', '-', '@':
		_, err := strconv.ParseFloat(string(text), 64)
		return err != nil && bytes.ContainsFunc(text[1:], outsideWords)
	}
	return false
}

func outsideWords(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.'
}
