package edgelist

import (
	"bytes"
	"iter"
	"slices"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// listWrapping is what Python, JSON and SQL put around a list, and around its items.
const listWrapping = " []{}()'\""

// listSeparator returns what parts the neighbors within the target's field, or 0 if that holds single ids.
// It is in no source, and what it parts are ids: sources, or of their pattern.
func (rows rowList) listSeparator(source, target int) byte {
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

func listItems(field []byte, separator byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for item := range bytes.SplitSeq(field, []byte{separator}) {
			if item = bytes.Trim(item, listWrapping); len(item) > 0 && !yield(item) {
				return
			}
		}
	}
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

// readAdjacency reads a node and its neighbors from each row.
func readAdjacency(w *input.Window, s *sample, b *build.Builder) error {
	if err := input.RefuseColumnOptions(b.Options, input.Adjacency); err != nil {
		return err
	}
	rows, top := s.rows, &s.rows[0]
	names := texts(top.fields)
	namesNode := len(names) > 1 && digits(top.at(0)) == 0 && (columns.IsNodeNoun(columns.PlainName(names[0])) || rows[1:].numeric(0))
	header := (namesNode || columns.HasSurePair(names)) && !recurs(top, rows[1:])
	if b.Options.Header != nil {
		header = *b.Options.Header
	}
	pos, line := s.start, s.firstLine()
	if header {
		rows, pos, line = rows[1:], top.end, s.lineAfter(top)
	}
	s.report(&b.Info.ReadAs, input.Adjacency, header)
	key, list := rows.keySeparator(), rows.listSeparator(0, 1)
	if rows.endInMark(0, ":") {
		key = ':'
	}
	if list == 0 && rows.all(func(r *sampleRow) bool { return input.StartsWithAny(r.at(1), "[{") }) {
		list = ','
	}
	isRow := func(r *sampleRow) bool { return b.MayKnow(build.Target, string(r.at(0))) }
	return eachRow(w, s.dialect, pos, line, isRow, func(r *sampleRow) error {
		node, neighbors := r.fields[0], r.fields[1:]
		if key != 0 {
			node, r.fields[0], _ = bytes.Cut(node, []byte{key})
			neighbors = r.fields
		}
		if list != 0 && key == 0 && header {
			neighbors = neighbors[:min(len(neighbors), 1)] // further columns describe the node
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
		for id := range listItems(field, list) {
			add(id)
		}
	}
	return err
}
