package columns

import (
	"bytes"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

// Neighbors is a sample of the ids that the rows of an adjacency list refer to.
type Neighbors struct {
	IDs  [][]byte
	List int // how many columns stand before the lists. It is 0 if each neighbor has a column, and IDs are then column 3.
}

func (n Neighbors) areNumbered() bool {
	return !slices.ContainsFunc(n.IDs, func(id []byte) bool { return len(bytes.Trim(id, "-0123456789")) > 0 })
}

// ListedNodes finds the nodes of an adjacency list: in the column that the option names, or else in the first,
// or in column 2 if the first is an index that only numbers the rows.
func (t *Table) ListedNodes(o input.Options, neighbors Neighbors) (int, error) {
	isIndex := NamesRowNumbers(t.Names[0])
	if o.Source != "" || !t.Column(0).IsWhole() || !isIndex && !t.mayListNext(0, o, neighbors) {
		return Find(t.Names, "source", o.Source, 0)
	}
	next := t.Column(1)
	likeIDs := next.Kind == Text && !next.isCategory() || len(next.values()) == len(next.Cells) || IsNodeNoun(PlainName(t.Names[1]))
	mayReferToIndex := neighbors.areNumbered() && next.Kind == Text && !input.On(o.Bipartite)
	switch {
	case !isIndex || !likeIDs || mayReferToIndex:
		return 0, t.askForNodes(0)
	case min(neighbors.List, len(t.Names)) > 2 && t.mayListNext(1, o, neighbors):
		return 0, t.askForNodes(1)
	}
	return 1, nil
}

// askForNodes offers a column of row numbers and the column after it.
func (t *Table) askForNodes(at int) error {
	return input.Ambiguous(0, input.OneOf("source", t.option(at+1), t.option(at)),
		"the nodes may be in the column %s, or be the numbers before it: name one with source", input.Excerpt(t.Names[at+1]))
}

// mayListNext knows row numbers under any name, before a column of ids that the neighbors could refer to.
func (t *Table) mayListNext(at int, o input.Options, neighbors Neighbors) bool {
	first, next, name := t.Column(at), t.Column(at+1), PlainName(t.Names[at+1])
	if input.On(o.Bipartite) || !first.CountsRows() || !next.isKey() || neighbors.areNumbered() != (next.Kind == Number) {
		return false
	}
	ids, named := newColumn(neighbors.IDs), IsNodeNoun(name)
	inFirst, inNext := first.common(ids), next.common(ids)
	if neighbors.List > 0 {
		// Where both columns hold the same ids, chance decides which has more of them in the sample.
		if inFirst <= 2*inNext {
			return named || inNext > 0
		}
		return named && 2*inFirst <= len(ids.values())
	}
	// Column 2 may hold neighbors too, so the names must say which column is more like nodes.
	outranks := strings.TrimSuffix(name, "id") == "node" || named && !IsNodeNoun(PlainName(t.Names[at]))
	return outranks || (named || inNext > 0) && !first.holdsMostOf(ids)
}
