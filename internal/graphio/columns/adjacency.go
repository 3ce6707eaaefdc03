package columns

import (
	"bytes"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// Neighbors is a sample of the ids that the rows of an adjacency list refer to.
type Neighbors struct {
	IDs    [][]byte
	Listed bool // they come from a column of lists, and not from column 3 of a table with a column for each
}

func (n Neighbors) areNumbered() bool {
	return !slices.ContainsFunc(n.IDs, func(id []byte) bool { return len(bytes.Trim(id, "-0123456789")) > 0 })
}

// ListedNodes finds the nodes of an adjacency list: in the column that the option names, or else in the first,
// or in column 2 if the first is an index that only numbers the rows.
func (t *Table) ListedNodes(o input.Options, neighbors Neighbors) (int, error) {
	isIndex := NamesRowNumbers(t.Names[0])
	if o.Source != "" || !t.Column(0).IsWhole() || !isIndex && !t.mayListSecond(o, neighbors) {
		return Find(t.Names, "source", o.Source, 0)
	}
	next := t.Column(1)
	likeIDs := next.Kind == Text && !next.isCategory() || len(next.values()) == len(next.Cells) || IsNodeNoun(PlainName(t.Names[1]))
	mayReferToIndex := neighbors.areNumbered() && next.Kind == Text && !input.On(o.Bipartite)
	if isIndex && likeIDs && !mayReferToIndex {
		return 1, nil
	}
	return 0, input.Ambiguous(0, input.OneOf("source", t.option(1), t.option(0)),
		"the nodes may be in the column %s, or be the numbers before it: name one with source", input.Excerpt(t.Names[1]))
}

// mayListSecond knows row numbers under any name, before a column of ids that the neighbors could refer to.
func (t *Table) mayListSecond(o input.Options, neighbors Neighbors) bool {
	first, next, name := t.Column(0), t.Column(1), PlainName(t.Names[1])
	if input.On(o.Bipartite) || !first.CountsRows() || !next.isKey() || neighbors.areNumbered() != (next.Kind == Number) {
		return false
	}
	ids, named := newColumn(neighbors.IDs), IsNodeNoun(name)
	inFirst, inNext := first.common(ids), next.common(ids)
	if neighbors.Listed {
		referToFirst := inFirst > inNext && 2*inFirst > len(ids.values())
		return named && !referToFirst || inNext > 0 && inNext >= inFirst
	}
	// Column 2 may hold neighbors too, so the names must say which column is more like nodes.
	outranks := strings.TrimSuffix(name, "id") == "node" || named && !IsNodeNoun(PlainName(t.Names[0]))
	return outranks || (named || inNext > 0) && !first.holdsMostOf(ids)
}
