package edgelist

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A verdict says what a table's first row is.
type verdict uint8

const (
	isData verdict = iota
	isHeader
	dataIfIDsRecur // somewhere in the file; or else the file does not say
	undecided
)

// findTable returns the table's first row, past any title, and what that row is.
func (s *sample) findTable(o input.Options) (first int, v verdict) {
	if o.Header != nil && !*o.Header {
		return 0, isData
	}
	if first = s.namedRow(); first < 0 || !s.areTitles(first) {
		first = 0
		for at := 1; at < min(len(s.rows)-1, titleRows); at++ {
			row, above := &s.rows[at], &s.rows[at-1]
			namesMore := !row.afterGap && len(above.fields) == len(row.fields) && above.filled() > row.filled() // a header above an empty column
			if row.filled() >= 2 && !namesMore && s.areTitles(at) && !isNumber(row.at(0)) && judgeFirstRow(s.rows[at:], o) == isHeader {
				first = at
				break
			}
		}
	}
	if o.Header != nil {
		return first, isHeader
	}
	if s.delimiter == ' ' && s.rows.numeric(0) && s.rows.numeric(1) { // pandas writes no such file unasked
		return 0, isData
	}
	if v = judgeFirstRow(s.rows[first:], o); v != isHeader {
		return 0, v
	}
	return first, v
}

// areTitles reports whether the rows above one are set apart from it, by their form or by an empty row.
func (s *sample) areTitles(header int) bool {
	apart := false
	for at := header - 1; at >= 0; at-- {
		row := &s.rows[at]
		apart = apart || s.rows[at+1].afterGap
		if len(row.fields) == 0 || !apart && row.filled() == s.rows[header].filled() {
			return false
		}
		if len(row.fields) > 1 && (isNumber(row.at(0)) && isNumber(row.at(1)) || recurs(row, s.rows[header:])) {
			return false
		}
	}
	return true
}

func judgeFirstRow(rows rowList, o input.Options) verdict {
	first, below := &rows[0], rows[1:]
	if len(first.fields) < 2 {
		return isData
	}
	if len(first.fields) > 2 && len(first.fields[0]) == 0 && (!isNumber(first.fields[2]) || len(first.fields[1]) == 0 || isNumber(first.fields[1]) && len(below.values(0)) == len(below)) {
		return isHeader // pandas and R leave the index unnamed
	}
	if isNumber(first.fields[0]) && isNumber(first.fields[1]) {
		return judgeNumbers(first, below)
	}
	names := texts(first.fields)
	plain := columns.PlainNames(names)
	sure, usual := columns.HasSurePair(names), columns.HasPair(names)
	isSourceName := func(name string) bool { return name == "source" || name == "from" || name == "src" }
	// pandas calls a column of values 0 if it has no name.
	unnamedValues := len(names) > 2 && names[len(names)-1] == "0"
	recurring := recurs(first, below)
	switch {
	case bytes.Equal(first.fields[0], first.fields[1]) && !usual && !columns.IsNodeNoun(plain[0]), first.marked && bytes.HasPrefix(first.fields[1], first.fields[0][:1]):
		return isData
	case sure && (!recurring || slices.ContainsFunc(plain, isSourceName)), namesAColumn(names, o):
		return isHeader
	case !unnamedValues && slices.ContainsFunc(first.fields, isNumber), isDict(first.at(2)):
		return isData
	}
	for column := 2; column < len(plain); column++ {
		if below.numeric(column) && (columns.WeightRank(plain[column]) > columns.NoWeight || !recurring && isWord(first.fields[column])) {
			return isHeader
		}
	}
	switch {
	case recurring:
		return isData
	case below.numeric(0) && !isNumber(first.at(0)), below.numeric(1) && !isNumber(first.at(1)), namesTimes(first, below):
		return isHeader
	case below.areTicks(1) && len(first.at(1)) > 0 && !isTick(first.at(1)):
		return isHeader
	case sharesPattern(first, below, stem):
		return isData
	case usual || namesNodes(names[0]) && namesNodes(names[1]):
		return isHeader
	case len(below) == 0 || !unnamedValues && hasIDPattern(first, below):
		return isData
	}
	return dataIfIDsRecur
}

// judgeNumbers tells an edge from 0, 1, 2 and so on, as pandas numbers the columns that have no names.
func judgeNumbers(first *sampleRow, below rowList) verdict {
	if string(first.at(0)) != "0" || string(first.at(1)) != "1" || !first.countsColumns() || len(below) < 2 {
		return isData
	}
	words := !below.some(func(r *sampleRow) bool { return isNumber(r.at(0)) || isNumber(r.at(1)) })
	pointed := below.all(func(r *sampleRow) bool { return bytes.IndexByte(r.at(len(first.fields)-1), '.') >= 0 })
	long := len(below) >= titleRows
	switch {
	case words || long && (pointed || len(first.fields) > 3):
		return isHeader
	case long && (len(first.fields) == 3 || !followsFirstEdge(below)):
		return undecided
	case long && !recurs(first, below):
		return dataIfIDsRecur
	}
	return isData
}

// followsFirstEdge reports whether rows go on as lists do that start with the edge from 0 to 1:
// they are sorted by one end, or the next edge is at 0 or 1, or at the next two nodes.
func followsFirstEdge(rows rowList) bool {
	t, u, v := rows.table(nil), rows[0].number(0), rows[0].number(1)
	return min(u, v) <= 1 || max(u, v) <= 3 || t.Column(0).Rises() || t.Column(1).Rises()
}

// namesTimes reports whether a word stands above dates or times of day.
func namesTimes(first *sampleRow, below rowList) bool {
	for column, field := range first.fields {
		if digits(field) == 0 && isWord(field) && below.all(func(r *sampleRow) bool { return columns.IsTime(r.at(column)) }) {
			return true
		}
	}
	return false
}

// isWord spares what stands for a missing or infinite number.
func isWord(field []byte) bool {
	_, number := input.ParseFloat(field)
	return !number && !slices.Contains([]string{"", "na", "null", "none"}, columns.PlainName(string(field)))
}

// namesAColumn reports whether an option gives a column by one of these names.
func namesAColumn(names []string, o input.Options) bool {
	return slices.ContainsFunc([]string{o.Source, o.Target, o.Weight}, func(option string) bool {
		_, notNumber := strconv.Atoi(option)
		return option != "" && option != input.NoWeight && notNumber != nil &&
			slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, option) })
	})
}

// recurs reports whether one of a row's first two fields is an id further down, in a row that is no copy of it.
func recurs(row *sampleRow, below rowList) bool {
	u, v := string(row.at(0)), string(row.at(1))
	return slices.ContainsFunc(below, func(r sampleRow) bool {
		a, b := r.at(0), r.at(1)
		return (string(a) != u || string(b) != v) && (u != "" && (string(a) == u || string(b) == u) || v != "" && (string(a) == v || string(b) == v))
	})
}

// namesNodes also knows the columns of a query, such as a.name.
func namesNodes(name string) bool {
	return columns.IsNodeNoun(columns.PlainName(name)) || strings.IndexByte(name, '.') == 1 && (name[2:] == "name" || name[2:] == "id")
}

func digits(id []byte) (count int) {
	for _, c := range id {
		if c-'0' <= 9 {
			count++
		}
	}
	return count
}

// stem reduces each run of digits in an id to one. It is empty for an id without digits.
func stem(id []byte) string {
	if digits(id) == 0 {
		return ""
	}
	return squeeze(id, func(r rune) rune { return r })
}

// shape also reduces each run of letters of one case.
func shape(id []byte) string {
	return squeeze(id, func(r rune) rune {
		switch {
		case unicode.IsUpper(r):
			return 'A'
		case unicode.IsLetter(r):
			return 'a'
		}
		return r
	})
}

func squeeze(id []byte, class func(rune) rune) string {
	var classes []rune
	for _, r := range string(id[:min(len(id), 100)]) {
		if r = class(r); unicode.IsDigit(r) {
			r = '0'
		}
		classes = append(classes, r)
	}
	return string(slices.Compact(classes))
}

// sharesPattern reports whether each of a row's first two fields has the pattern of some id further down.
func sharesPattern(row *sampleRow, below rowList, pattern func([]byte) string) bool {
	for _, field := range row.fields[:2] {
		want := pattern(field)
		if want == "" || !slices.ContainsFunc(below, func(r sampleRow) bool { return pattern(r.at(0)) == want || pattern(r.at(1)) == want }) {
			return false
		}
	}
	return true
}

// hasIDPattern reports whether a row looks like those below in a way that a header would not.
func hasIDPattern(row *sampleRow, below rowList) bool {
	u, v := row.at(0), row.at(1)
	if digits(u) > 2 && digits(v) > 2 {
		return true
	}
	if below.all(func(r *sampleRow) bool { return len(r.at(0)) == len(u) && len(r.at(1)) == len(v) }) && len(u) == len(v) &&
		(digits(u)+digits(v) > 0 || sharesPattern(row, below, shape)) {
		return true
	}
	if !sharesPattern(row, below, shape) {
		return false
	}
	// Plain words say little, unless the few rows below are just as unconnected as this one.
	return strings.Trim(shape(u)+shape(v), "Aa_") != "" || len(below) < columns.SampleRows/2 && len(below.values(0, 1)) == 2*len(below)
}
