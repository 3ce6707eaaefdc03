package parquet

import (
	"cmp"
	"errors"
	"regexp"
	"slices"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/parquet/columnar"
)

// neighborLists returns the columns that hold lists of ids. Those named like weights or times count only if there is no other.
func neighborLists(file *columnar.File) []int {
	lists := slices.DeleteFunc(storedOrder(file), func(at int) bool {
		return file.Columns[at].Element < columnar.Text || file.Columns[at].Element >= columnar.Float
	})
	isSide := func(at int) bool { return columns.IsSideColumn(plainName(file, at)) }
	if others := slices.DeleteFunc(slices.Clone(lists), isSide); len(others) > 0 {
		return others
	}
	return lists
}

func plainName(file *columnar.File, column int) string {
	return columns.PlainName(nameOf(file, column))
}

// flatColumns returns those that could hold the nodes, the index first.
func flatColumns(file *columnar.File) []int {
	return slices.DeleteFunc(indexFirst(file), func(at int) bool { return file.Columns[at].Kind < columnar.Text })
}

// mayListNeighbors knows lists of text, and lists of whole numbers by their name, in a file with no usual pair.
func mayListNeighbors(file *columnar.File, b *build.Builder) bool {
	lists := neighborLists(file)
	if len(lists) == 0 || b.Options.Input != "" || b.Options.NamesEnds() || columns.HasPair(file.Names()) {
		return false
	}
	noEdgesOrVectors := len(flatColumns(file)) <= 1+len(file.Index) && len(numberLists(file)) == 0
	return slices.ContainsFunc(lists, func(list int) bool {
		if file.Columns[list].Element < columnar.Signed {
			return noEdgesOrVectors
		}
		return columns.IsNodeNoun(plainName(file, list))
	})
}

// firstNeighborName matches names such as 0, nn1, nearest and neighbor_a, as PlainName spells them.
var firstNeighborName = regexp.MustCompile(`[01]|^(first|nearest|closest|neighbou?ra)`)

// holdsOnlyNeighbors knows a frame of each row's nearest neighbors. Its columns are named by rank, and the first repeats
// a row number, which among n rows is likely within the first √n.
func holdsOnlyNeighbors(file *columnar.File, o input.Options) bool {
	const mostRows, fewestColumns = 1 << 16, 3 // two columns are edges
	if o.Input != input.Adjacency || o.Source != "" || len(file.Index) > 0 || len(file.Columns) < fewestColumns || !firstNeighborName.MatchString(plainName(file, 0)) {
		return false
	}
	first, seen := file.Cursor(0), map[float64]bool{}
	for row := int64(0); row < min(file.Rows, mostRows) && first.Kind == columnar.Signed; row++ {
		value, present, err := first.Next() // the reading proper reports the error
		if err != nil || !present {
			break
		}
		number := first.Number(value)
		if number >= float64(file.Rows) || seen[number] {
			return seen[number]
		}
		seen[number] = true
	}
	return false
}

// findAmong returns the column that an option names, or else the first of the candidates. No other may be named.
func findAmong(file *columnar.File, candidates []int, option, value, content string) (int, error) {
	if value == "" {
		return candidates[0], nil
	}
	column, err := columns.Find(namesOf(file, storedOrder(file)), option, value, -1)
	if err == nil && !slices.Contains(candidates, column) {
		err = input.Errorf(0, input.CodeOption, "%s must name a column of %s: give one of %s", option, content, columns.List(namesOf(file, candidates)))
	}
	return column, err
}

// chooseList takes the only list, or the one that target names.
func chooseList(file *columnar.File, o input.Options) (int, error) {
	lists := neighborLists(file)
	if len(lists) > 1 && o.Target == "" {
		const mostFixes = 10
		names := namesOf(file, lists)
		return 0, input.Ambiguous(0, input.OneOf("target", names[:min(len(names), mostFixes)]...),
			"each of the columns %s could list the neighbors: name one with target", columns.List(names))
	}
	list, err := findAmong(file, lists, "target", o.Target, "lists")
	o.Source, o.Target = "", ""
	return list, cmp.Or(err, input.RefuseColumnOptions(o, input.Adjacency))
}

// chooseNodes takes the column that source names, or else the first. One after the list must be named like nodes.
func chooseNodes(file *columnar.File, list int, o input.Options) (int, error) {
	order := flatColumns(file)
	if o.Source != "" {
		return findAmong(file, order, "source", o.Source, "ids")
	}
	order = slices.DeleteFunc(order, func(at int) bool {
		return at > list && !slices.Contains(file.Index, file.Columns[at].Name) && !columns.IsNodeNoun(plainName(file, at))
	})
	switch {
	case len(order) == 0:
		return 0, input.Errorf(0, input.CodeInvalid, "the file has lists of neighbors, but no column of nodes before them: add one")
	case len(order) == 1:
		return order[0], nil
	}
	ids, unread := firstNeighbors(file, list)
	node, err := sampleOf(file, order, &unread).ListedNodes(o, columns.Neighbors{IDs: ids, List: len(order)})
	return order[node], cmp.Or(unread, err)
}

var errSampled = errors.New("the sample is full")

// firstNeighbors returns the first ids in a column of lists.
func firstNeighbors(file *columnar.File, list int) (ids [][]byte, err error) {
	cursor, elements := file.ListCursor(list), 0
	for row := int64(0); row < file.Rows && err == nil; row++ {
		err = cursor.NextRow(func(value []byte, present bool) error {
			if elements++; elements > columns.SampleRows {
				return errSampled
			}
			if present {
				ids = append(ids, sampleText(cursor.Cursor, value))
			}
			return nil
		})
	}
	if errors.Is(err, errSampled) {
		return ids, nil
	}
	return ids, err
}

// readAdjacency reads a node and a list of its neighbors from each row.
func readAdjacency(file *columnar.File, b *build.Builder) error {
	list, err := chooseList(file, b.Options)
	if err != nil {
		return err
	}
	stored := len(file.Columns)
	file.AddRange()
	node, err := chooseNodes(file, list, b.Options)
	if err != nil {
		return err
	}
	if stored > 2 {
		b.Note("Only the columns %s were read.", columns.List(namesOf(file, []int{node, list})))
	}
	b.Info.ReadAs.Input = input.Adjacency
	neighbors := file.ListCursor(list)
	var id []byte
	return eachRow(file, b.Reading, []int{node}, func(cells [][]byte) error {
		u, err := b.Lone(build.Source, cells[0])
		if err != nil {
			return err
		}
		return neighbors.NextRow(func(value []byte, present bool) error {
			// A run of equal values takes no room in the file.
			if err := b.Unpack(1); err != nil || !present {
				return err
			}
			id = neighbors.AppendText(id[:0], value)
			v, err := b.Reference(build.Target, id)
			if err != nil {
				return err
			}
			return b.Edge(u, v)
		})
	})
}
