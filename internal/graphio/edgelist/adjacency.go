package edgelist

import (
	"bytes"
	"slices"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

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

// findLists returns the first column after the nodes that holds lists. Without such a column the separator is 0.
func (rows rowList) findLists(node int) (list int, separator byte) {
	const mostColumns = 8
	for list = node + 1; list < min(rows.width(), mostColumns); list++ {
		if separator = rows.listSeparator(node, list); separator != 0 {
			return list, separator
		}
	}
	plainNodes := !rows.some(func(r *sampleRow) bool { return isBracketed(r.at(node)) })
	if plainNodes && rows.holdBracketedLists(node+1) || rows.all(func(r *sampleRow) bool { return opensList(r.at(node+1)) && !opensList(r.at(node)) }) {
		return node + 1, ','
	}
	return 0, 0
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

// nodeColumn is the first, unless source names another, or row numbers come before a named column that holds
// neither lists nor neighbors.
func (rows rowList) nodeColumn(names []string, o input.Options) (int, error) {
	others := o
	if len(names) > 0 {
		others.Source = ""
	}
	if err := input.RefuseColumnOptions(others, input.Adjacency); err != nil || len(names) == 0 {
		return 0, err
	}
	list, separator := rows.findLists(1)
	if len(names) < 3 || len(rows) == 0 || digits([]byte(names[1])) > 0 || rows.listSeparator(0, 1) != 0 || list == 0 && !rows.distinct(1) {
		return columns.Find(names, "source", o.Source, 0)
	}
	t := rows.table(names)
	if list == 0 {
		return t.ListedNodes(o, columns.Neighbors{IDs: t.Cells(2)})
	}
	return t.ListedNodes(o, columns.Neighbors{IDs: rows.items(list, separator), List: list})
}

// items returns the ids in a column of lists.
func (rows rowList) items(list int, separator byte) (ids [][]byte) {
	for i := range rows {
		ids = slices.AppendSeq(ids, listItems(rows[i].at(list), separator))
	}
	return ids
}

// namesLists knows a header above bracketed lists: pandas' 0, 1, or names that are in no list.
func (rows rowList) namesLists() bool {
	top, below := &rows[0], rows[1:]
	list, separator := below.findLists(0)
	if list == 0 || len(below) < 2 || len(top.at(list)) == 0 || isBracketed(top.at(list)) || !below.holdBracketedLists(list) {
		return false
	}
	isName := func(id []byte) bool { return bytes.Equal(id, top.at(0)) || bytes.Equal(id, top.at(list)) }
	numbered := string(top.at(0)) == "0" && string(top.at(1)) == "1" && below.values(0)["0"] > 0
	return numbered || !slices.ContainsFunc(below.items(list, separator), isName) && !recurs(top, below)
}

// holdBracketedLists allows for some empty cells. It allows for ids without brackets only beside a list of several,
// since [deleted] is an id too.
func (rows rowList) holdBracketedLists(column int) bool {
	isList := func(r *sampleRow) bool { return isBracketed(r.at(column)) }
	return rows.most(isList) &&
		(rows.all(func(r *sampleRow) bool { return isList(r) || len(r.at(column)) == 0 }) ||
			rows.some(func(r *sampleRow) bool { return isList(r) && bytes.ContainsRune(r.at(column), ',') }))
}

// startWithListHeader knows the header of an adjacency list by the name that the source option gives, by its form,
// or else by names that are no ids below it.
func (rows rowList) startWithListHeader(source string) bool {
	top, below, names := &rows[0], rows[1:], texts(rows[0].fields)
	if digits([]byte(source)) < len(source) && slices.Contains(names, source) { // a number is a column's place
		return true
	}
	if len(names) < 2 {
		return false
	}
	namesNode := digits(top.at(0)) == 0 && (columns.IsNodeNoun(columns.PlainName(names[0])) || below.numeric(0))
	countsNeighbors := namesNode && len(names) > 2 && names[1] == "0" && top.countsColumns() // as pandas does

	indexed := names[0] == "" // pandas leaves its index unnamed
	return indexed || countsNeighbors || rows.namesLists() || (namesNode || columns.HasSurePair(names)) && !recurs(top, below)
}

// readAdjacency reads a node and its neighbors from each row.
func readAdjacency(w *input.Window, s *sample, b *build.Builder) error {
	rows, top := s.rows, &s.rows[0]
	names := texts(top.fields)
	header := rows.startWithListHeader(b.Options.Source)
	if b.Options.Header != nil {
		header = *b.Options.Header
	}
	pos, line := s.start, s.firstLine()
	if header {
		rows, pos, line = rows[1:], top.end, s.lineAfter(top)
	} else {
		names = nil
	}
	first, err := rows.nodeColumn(names, b.Options)
	if err != nil {
		return err
	}
	listColumn, list := rows.findLists(first)
	for column := 0; column <= first && len(rows) > 0; column++ {
		bracketed := rows.all(func(r *sampleRow) bool { return isBracketed(r.at(column)) && !isBracketed(r.at(first+1)) })
		if bracketed || column < first && list == 0 && rows.listSeparator(first, column) != 0 {
			return input.Errorf(rows[0].line, input.CodeInvalid, "the list %s stands where a node should: put the column of nodes before the lists", input.Excerpt(rows[0].at(column)))
		}
	}
	s.report(&b.Info.ReadAs, input.Adjacency, header)
	key := rows.keySeparator()
	if rows.endInMark(0, ":") {
		key = ':'
	}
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
