package edgelist

import (
	"bytes"
	"iter"
	"regexp"
	"slices"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// What Python, JSON and SQL put around a list, and around its items. NumPy breaks long lines.
const listWrapping, quotes = " \r\n[]{}()", `'"`

// listSeparator returns what parts the neighbors within the target's field, or 0 if that holds single ids.
// Either the lists are in brackets, or it is in no source and what it parts are ids: sources, or of their pattern.
func (rows rowList) listSeparator(source, target int) byte {
	if rows.all(func(r *sampleRow) bool { return isBracketed(r.at(target)) && !isBracketed(r.at(source)) }) {
		if rows.some(func(r *sampleRow) bool { return bytes.ContainsRune(r.at(target), ',') }) {
			return ','
		}
		if rows.some(func(r *sampleRow) bool { return printedArray.Match(r.at(target)) }) {
			return ' '
		}
	}
	for _, separator := range []byte(",;| ") {
		holds := func(column int) func(*sampleRow) bool {
			return func(r *sampleRow) bool { return bytes.IndexByte(r.at(column), separator) >= 0 }
		}
		if 3*rows.count(holds(target)) < len(rows) || rows.some(holds(source)) || !rows.distinct(source) || len(rows) < 3 {
			continue
		}
		sources, pattern, lengths := rows.values(source), stem(rows[0].at(source)), map[int]bool{}
		items, ids := 0, 0
		for i := range rows {
			lengths[bytes.Count(rows[i].at(target), []byte{separator})] = true
			for item := range listItems(rows[i].at(target), separator) {
				if items++; sources[string(item)] > 0 || pattern != "" && stem(item) == pattern {
					ids++
				}
			}
		}
		decimals := separator == ',' && len(lengths) < 3 && rows.numeric(target) && !rows.numeric(source)
		if !decimals && (2*ids > items || separator != ' ' && len(lengths) > 2) {
			return separator
		}
	}
	return 0
}

// printedArray knows text or several numbers, as NumPy prints them.
var printedArray = regexp.MustCompile(`^\[('| *\d+ +\d)`)

func isBracketed(field []byte) bool {
	return len(field) > 1 && (field[0] == '[' || field[0] == '{') && field[len(field)-1] == field[0]+2
}

// findLists returns the first column after the nodes that holds lists. Without such a column the separator is 0.
func (rows rowList) findLists(node int) (list int, separator byte) {
	const mostColumns = 8
	for list = node + 1; list < min(rows.width(), mostColumns); list++ {
		if separator = rows.listSeparator(node, list); separator != 0 {
			return list, separator
		}
	}
	if rows.all(func(r *sampleRow) bool { return input.StartsWithAny(r.at(node+1), "[{") }) {
		return node + 1, ','
	}
	return 0, 0
}

// listItems keeps a quoted item of a bracketed list whole, whatever it holds.
func listItems(field []byte, separator byte) iter.Seq[[]byte] {
	bracketed := isBracketed(field)
	if bracketed && bytes.HasPrefix(field[1:], []byte("np.")) {
		field = numpyType.ReplaceAll(field, nil)
	}
	return func(yield func([]byte) bool) {
		for rest := field; len(rest) > 0; {
			var item []byte
			if rest = bytes.TrimLeft(rest, listWrapping); bracketed && input.StartsWithAny(rest, quotes) {
				item, rest, _ = bytes.Cut(rest[1:], rest[:1])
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

// numpyType is what NumPy 2 prints before each item, as in np.int64(7).
var numpyType = regexp.MustCompile(`\bnp\.(str_|u?int\d+|float\d+)\(`)

// isPlainList rules out dictionaries, pairs of a neighbor and a weight, and arrays that NumPy has shortened.
func isPlainList(field []byte) bool {
	if !isBracketed(field) {
		return true
	}
	dictionary := field[0] == '{' && bytes.Contains(field, []byte(": "))
	return !dictionary && !input.StartsWithAny(field[1:], "([{") && !bytes.Contains(field, []byte(" ... "))
}

// keySeparator returns what parts a node from its first neighbor where the delimiter does not, as in "a: b, c"
// and "a b,c", or else 0. It is in the first field of each longer row and in no other, and ids stand before it.
func (rows rowList) keySeparator() byte {
	if !rows.some(func(r *sampleRow) bool { return len(r.fields) > 2 }) {
		return 0
	}
	for _, separator := range []byte(": ") {
		holds := func(field []byte) bool { return bytes.IndexByte(field, separator) >= 0 }
		if !rows.all(func(r *sampleRow) bool {
			return len(r.fields) < 2 || holds(r.fields[0]) && !slices.ContainsFunc(r.fields[1:], holds)
		}) {
			continue
		}
		neighbors := rows.values(1, 2)
		for i := range rows {
			_, first, _ := bytes.Cut(rows[i].at(0), []byte{separator})
			neighbors[string(bytes.TrimSpace(first))]++
		}
		if rows.most(func(r *sampleRow) bool {
			node, _, _ := bytes.Cut(r.at(0), []byte{separator})
			return neighbors[string(node)] > 0 || stem(node) != "" && stem(node) == stem(r.at(1))
		}) {
			return separator
		}
	}
	return 0
}

// followIndex reports whether the nodes are in the second column, after pandas' row numbers.
func (rows rowList) followIndex(names []string) bool {
	list, _ := rows.findLists(1)
	numbered := rows.all(func(r *sampleRow) bool { return len(bytes.Trim(r.at(max(list, 2)), listWrapping+",;|0123456789")) == 0 })
	return rows.listSeparator(0, 1) == 0 && rows.table(names).NodesFollowIndex(numbered)
}

// readAdjacency reads a node and its neighbors from each row.
func readAdjacency(w *input.Window, s *sample, b *build.Builder) error {
	if err := input.RefuseColumnOptions(b.Options, input.Adjacency); err != nil {
		return err
	}
	rows, top := s.rows, &s.rows[0]
	names := texts(top.fields)
	namesNode := len(names) > 1 && digits(top.at(0)) == 0 && (columns.IsNodeNoun(columns.PlainName(names[0])) || rows[1:].numeric(0))
	indexed := len(names) > 1 && names[0] == "" // pandas leaves its index unnamed
	header := indexed || (namesNode || columns.HasSurePair(names)) && !recurs(top, rows[1:])
	if b.Options.Header != nil {
		header = *b.Options.Header
	}
	pos, line := s.start, s.firstLine()
	if header {
		rows, pos, line = rows[1:], top.end, s.lineAfter(top)
	}
	s.report(&b.Info.ReadAs, input.Adjacency, header)
	key, first := rows.keySeparator(), 0
	if rows.endInMark(0, ":") {
		key = ':'
	}
	if header && indexed && len(names) > 2 && digits(top.at(1)) == 0 && rows.followIndex(names) {
		first = 1
	}
	listColumn, list := rows.findLists(first)
	isRow := func(r *sampleRow) bool { return b.MayKnow(build.Target, string(r.at(0))) }
	return eachRow(w, s.dialect, pos, line, isRow, func(r *sampleRow) error {
		node, neighbors := r.at(first), r.fields[min(first+1, len(r.fields)):]
		if key != 0 {
			node, r.fields[0], _ = bytes.Cut(node, []byte{key})
			neighbors = r.fields
		}
		if list != 0 && key == 0 && header {
			neighbors = [][]byte{r.at(listColumn)} // the other columns describe the node
		}
		return addNeighbors(b, node, neighbors, list)
	})
}

func addNeighbors(b *build.Builder, node []byte, fields [][]byte, list byte) error {
	u, err := b.Lone(build.Source, node)
	add := func(id []byte) {
		if err != nil || len(id) == 0 {
			return
		}
		var v int32
		if v, err = b.Reference(build.Target, id); err == nil {
			err = b.Edge(u, v)
		}
	}
	for _, field := range fields {
		if list == 0 {
			add(bytes.TrimSpace(field))
			continue
		}
		if !isPlainList(field) {
			return b.Fail(input.CodeInvalid, "the list %s is cut short, or holds more than ids: save the edges with one on each row", input.Excerpt(field))
		}
		for id := range listItems(field, list) {
			add(id)
		}
	}
	return err
}
