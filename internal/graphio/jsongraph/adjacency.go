package jsongraph

import (
	"cmp"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// An adjacencyReader reads an object with a member for each node, as NetworkX's to_dict_of_lists and to_dict_of_dicts give.
type adjacencyReader struct {
	*scanner
	b     *build.Builder
	noted bool // that attributes were left out
}

// ReadAdjacency reads {"a": ["b", "c"]}, {"a": {"b": 2}} and {"a": {"b": {"weight": 2}}}.
// Edges count as the cells of a matrix do, so one that both its nodes list keeps its weight.
func ReadAdjacency(src *input.Source, b *build.Builder) error {
	b.Info.ReadAs.Input = input.Adjacency
	r := adjacencyReader{scanner: newScanner(input.NewWindow(src)), b: b}
	k, _, err := r.next()
	if err = cmp.Or(err, input.RefuseColumnOptions(b.Options, input.Adjacency)); err != nil {
		return err
	}
	if k != isObject {
		return r.misshapen()
	}
	if err := r.members(r.node); err != nil {
		return err
	}
	if k, _, err = r.next(); err != nil || k != atEnd {
		return cmp.Or(err, input.SecondGraph(r.line))
	}
	return nil
}

func (r *adjacencyReader) misshapen() error {
	return input.Errorf(r.line, input.CodeInvalid, `this is no adjacency list: write {"a": ["b", "c"], "b": ["a"]}, or leave input out`)
}

func (r *adjacencyReader) node(id []byte, k kind, _ []byte) error {
	r.b.Line = r.line
	u, err := r.b.Lone(build.Source, id)
	switch {
	case err != nil || k == isNull:
		return err
	case k == isObject:
		return r.members(func(neighbor []byte, k kind, text []byte) error {
			if k == isNull { // as pandas writes an empty cell
				return nil
			}
			r.b.Line = r.line
			weight, err := r.weightOf(k, text)
			if err != nil {
				return err
			}
			return r.add(u, neighbor, weight)
		})
	case k != isArray:
		return r.misshapen()
	}
	for {
		k, neighbor, err := r.next()
		switch r.b.Line = r.line; {
		case err != nil || k == isClose:
			return err
		case k != isString && k != isNumber:
			return r.misshapen()
		}
		if err := r.add(u, neighbor, 1); err != nil {
			return err
		}
	}
}

// weightOf reads a cell of a matrix, in which 0 and false are no edge whatever the options say, or an edge's attributes.
func (r *adjacencyReader) weightOf(k kind, text []byte) (weight float64, err error) {
	switch {
	case k == isFalse, k == isNumber && isZero(text):
		return 0, nil
	case k == isTrue:
		return 1, nil
	case k != isObject:
		weight, err = r.b.Weight(text)
		return weight, cmp.Or(err, r.skip(k))
	}
	weight = 1
	members, objects := 0, 0
	err = r.members(func(name []byte, k kind, text []byte) (err error) {
		switch members++; {
		case k == isObject:
			objects++
		case string(name) == "weight":
			weight, err = r.b.Weight(text)
		case k == isNumber && !r.noted:
			r.b.Note("Attributes other than weight, such as %s, were not read.", input.Excerpt(name))
			r.noted = true
		}
		return cmp.Or(err, r.skip(k))
	})
	if err == nil && members > 0 && objects == members { // the edges of a multigraph
		err = r.misshapen()
	}
	return weight, err
}

func isZero(number []byte) bool {
	value, _ := input.ParseFloat(number)
	return value == 0
}

func (r *adjacencyReader) add(u int32, neighbor []byte, weight float64) error {
	v, err := r.b.Reference(build.Target, neighbor)
	if err != nil {
		return err
	}
	return r.b.Cell(u, v, weight)
}
