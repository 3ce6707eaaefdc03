// Package attributes serves the formats whose nodes and edges carry named attributes.
package attributes

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A Sheet holds the edges of such a format. Any edge may bring a new attribute,
// so which is the weight is settled only at the end.
type Sheet struct {
	*input.Reading
	nodes
	Ends  []int32      // nodes or references, as the builder takes them
	Least columns.Rank // that the name of a weight must have

	b          *build.Builder
	attributes map[string]*Attribute // nil for those that cannot be the weight
	candidates []*Attribute
	declared   []byte // by node: 1 once the file has declared it
	distinct   int    // declared nodes
}

// nodes is what a sheet hands straight to the builder.
type nodes interface {
	Node(id []byte) (int32, error)
	Label(node int32, label []byte) error
	Direction(directed bool)
}

// An Attribute is a property of edges that may turn out to be their weight.
type Attribute struct {
	Name    string
	Default []byte    // as the file declares it
	values  []float64 // by edge, up to the last that has one; NaN where there is none
	numeric bool      // some value is a number
	fault   error     // of the first value that is no weight
}

// NewSheet makes an empty sheet, whose edges go to the builder.
func NewSheet(b *build.Builder) *Sheet {
	return &Sheet{Reading: b.Reading, nodes: b, b: b, Least: columns.Measure, attributes: map[string]*Attribute{}}
}

// Attribute returns nil if the name rules out a weight.
func (s *Sheet) Attribute(name []byte) (*Attribute, error) {
	const longestName, mostNames, mostCandidates = 256, 256, 32
	known, found := s.attributes[string(name)]
	option := s.Options.Weight
	if found || option == input.NoWeight || len(name) > longestName {
		return known, nil
	}
	text := string(name)
	usual := columns.WeightRank(columns.PlainName(text)) >= s.Least || text == "0" && s.Least == columns.Measure // pandas' unnamed values
	if option == "" && usual || option != "" && strings.EqualFold(text, option) {
		if len(s.candidates) == mostCandidates {
			return nil, s.Fail(input.CodeAmbiguous, "more than %d attributes could be the weight: name one with weight, or send weight=none", mostCandidates)
		}
		known = &Attribute{Name: text}
		s.candidates = append(s.candidates, known)
	}
	if known != nil || len(s.attributes) < mostNames {
		s.attributes[text] = known
	}
	return known, nil
}

// SetNamed gives a value to the edge that will be added next.
func (s *Sheet) SetNamed(name, text []byte) error {
	a, err := s.Attribute(name)
	if err != nil {
		return err
	}
	return s.Set(a, text)
}

// Set is SetNamed for an attribute that was looked up before. It may be nil.
func (s *Sheet) Set(a *Attribute, text []byte) error { return s.set(a, text, false) }

// AddUp is Set, but adds to a value that the edge already has.
func (s *Sheet) AddUp(a *Attribute, text []byte) error { return s.set(a, text, true) }

func (s *Sheet) set(a *Attribute, text []byte, addUp bool) (err error) {
	if a == nil {
		return nil
	}
	value, number := input.ParseFloat(bytes.TrimSpace(text))
	a.numeric = a.numeric || number
	edge := len(s.Ends) / 2
	switch {
	case a.fault != nil:
	case !number || !s.Options.Allows(value):
		a.fault = input.WeightError(s.Line, text)
	case len(a.values) <= edge:
		if a.values, err = s.padded(a.values, edge, 1); err == nil {
			a.values = append(a.values, value)
		}
	case addUp:
		a.values[edge] += value
		s.Note("An edge's values of %s at different times are added up.", input.Excerpt(a.Name))
	case a.values[edge] != value:
		a.fault = input.Ambiguous(s.Line, input.OneOf("weight", input.NoWeight), "the edge has several values of %s: keep one, or send weight=none", input.Excerpt(a.Name))
	}
	return err
}

// padded lengthens values with NaN, and leaves room for more.
func (s *Sheet) padded(values []float64, length, more int) ([]float64, error) {
	values, err := input.RoomFor(values, length+more-len(values), &s.Memory)
	for err == nil && len(values) < length {
		values = append(values, math.NaN())
	}
	return values, err
}

// Add adds an edge, with the values that were set since the last one.
func (s *Sheet) Add(u, v int32) (err error) {
	s.Ends, err = input.Append(s.Ends, &s.Memory, u, v)
	return err
}

// AddNamed is Add for the ids of nodes that the file declares, before or after.
func (s *Sheet) AddNamed(source, target []byte) error {
	if len(source) == 0 || len(target) == 0 {
		return s.Fail(input.CodeInvalid, "the edge lacks its source or its target: give it both")
	}
	u, err := s.b.Node(source)
	if err != nil {
		return err
	}
	v, err := s.b.Node(target)
	if err != nil {
		return err
	}
	return s.Add(u, v)
}

// Undeclared counts the nodes that only edges name, in a file that declares others.
func (s *Sheet) Undeclared() int {
	if s.distinct == 0 {
		return 0
	}
	return s.b.Nodes() - s.distinct
}

// DeclareNode makes a node that the file lists.
func (s *Sheet) DeclareNode(id []byte) (int32, error) {
	if len(id) == 0 {
		return 0, s.Fail(input.CodeInvalid, "the node has no id: give it one")
	}
	node, err := s.b.Node(id)
	if err != nil {
		return 0, err
	}
	missing := max(0, int(node)+1-len(s.declared))
	if s.declared, err = input.RoomFor(s.declared, missing, &s.Memory); err != nil {
		return 0, err
	}
	if s.declared = s.declared[:len(s.declared)+missing]; s.declared[node] == 0 {
		s.declared[node] = 1
		s.distinct++
	} else {
		s.Note("Nodes that are declared more than once with one id are one node.")
	}
	return node, nil
}

// Flush chooses the weight, and hands the edges to the builder.
func (s *Sheet) Flush() error {
	b := s.b
	if undeclared := s.Undeclared(); undeclared > 0 {
		first := bytes.IndexByte(s.declared, 0)
		if first < 0 {
			first = len(s.declared)
		}
		b.Note("Nodes that edges name but the file does not declare, such as %s, are kept: %d.", input.Excerpt(b.ID(int32(first))), undeclared)
	}
	if len(s.Ends) == 0 {
		return nil
	}
	chosen, err := s.chooseWeight()
	if err != nil {
		return err
	}
	if chosen == nil {
		return b.Edges(s.Ends, nil)
	}
	b.Info.ReadAs.Weight, b.Line = chosen.Name, 0
	weights, err := s.padded(chosen.values, len(s.Ends)/2, 0)
	if err != nil {
		return err
	}
	fallback, missing := 1.0, 0
	if len(chosen.Default) > 0 && slices.ContainsFunc(weights, math.IsNaN) {
		if fallback, err = b.Weight(chosen.Default); err != nil {
			return err
		}
	}
	for i, weight := range weights {
		if math.IsNaN(weight) {
			weights[i] = fallback
			missing++
		}
	}
	if missing > 0 {
		b.Note("Edges without %s weigh %g: %d.", input.Excerpt(chosen.Name), fallback, missing)
	}
	return b.Edges(s.Ends, weights)
}

// chooseWeight returns nil if the edges have no weights.
func (s *Sheet) chooseWeight() (*Attribute, error) {
	option := s.Options.Weight
	// An attribute called value or score that holds only text is no weight, and neither is one that no edge has.
	held := slices.DeleteFunc(s.candidates, func(a *Attribute) bool {
		sure := option != "" || columns.WeightRank(columns.PlainName(a.Name)) == columns.SureWeight
		return !a.numeric && (!sure || a.fault == nil) && !input.IsFloat(bytes.TrimSpace(a.Default))
	})
	// The format's own weight beats a column called Weight that came along.
	if at := slices.IndexFunc(held, func(a *Attribute) bool { return a.Name == "weight" }); at > 0 {
		held[0], held[at] = held[at], held[0]
	}
	names := make([]string, len(held))
	for i, a := range held {
		names[i] = a.Name
	}
	all := slices.Sorted(maps.Keys(s.attributes))
	if len(held) == 0 && s.Options.NamesWeight() {
		return nil, input.Errorf(0, input.CodeOption, "weight is %q, but no edge has that attribute: name one of theirs (%s), or leave weight out", option, cmp.Or(columns.List(all), "they have none"))
	}
	at, err := columns.NamedWeight(names, option)
	if err != nil {
		return nil, err
	}
	if at >= 0 {
		return held[at], held[at].fault
	}
	if len(all) > 0 && option == "" {
		s.Note("The edges are unweighted. To weigh them, name one of their attributes with weight: %s.", columns.List(all))
	}
	return nil, nil
}
