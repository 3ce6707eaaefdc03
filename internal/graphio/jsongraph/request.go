package jsongraph

import (
	"cmp"
	"slices"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// A Request is what a JSON request holds beside edges.
type Request struct {
	GraphID string
	Model   []byte
	Update  *Update
	Members []Member
}

// A Member is an option from a JSON request, with its value as a query would spell it.
type Member struct{ Name, Value string }

const exactlyOne = `exactly one of "graph": "<id>", "edges": [[u, v], …], "vectors": [[x, y, …], …] and "model": {…}`

// A requestReader reads a JSON request, whose members come in any order.
type requestReader struct {
	*scanner
	b       *build.Builder
	body    Request
	subject string // the member that gave the graph
	hasIDs  bool
	buffer  build.EdgeBuffer
}

// ReadRequest reads a JSON request, or a bare array of pairs. Edges go to the builder.
func ReadRequest(src *input.Source, b *build.Builder) (*Request, error) {
	b.Info.ReadAs.Input = "json"
	r := requestReader{scanner: newScanner(input.NewWindow(src)), b: b}
	k, _, err := r.next()
	switch {
	case err != nil:
	case k == isArray && b.Options.Input == input.Vectors:
		err = r.vectors()
	case k == isArray:
		err = r.edges()
	case k == isObject:
		if err = r.members(r.member); err == nil && r.subject == "" {
			err = input.Errorf(0, input.CodeInvalid, "the request names no graph: give %s", exactlyOne)
		}
		err = cmp.Or(err, r.checkIDs())
	default:
		err = r.fail("it must be an object or an array")
	}
	if err != nil {
		return nil, err
	}
	if k, _, err = r.next(); err == nil && k != atEnd {
		err = r.fail("more follows the end of the request: send one JSON value")
	}
	return &r.body, err
}

func (r *requestReader) member(key []byte, k kind, text []byte) (err error) {
	switch name := string(key); {
	case k == isNull:
		return nil
	case name == "base" || name == "add" || name == "remove":
		return r.updateMember(name, k, text)
	case name == "ids" && k == isArray && r.subject != "edges":
		return r.ids()
	case name != "graph" && name != "edges" && name != "vectors" && name != "model":
		return r.option(name, k, text)
	case r.subject != "":
		return input.Errorf(r.line, input.CodeInvalid, "the request has both %s and %s: give %s", r.subject, name, exactlyOne)
	case name == "graph" && k == isString && len(text) > 0 && len(text) <= maxMemberBytes:
		r.body.GraphID = string(text)
	case name == "edges" && k == isArray:
		err = r.edges()
	case name == "vectors" && k == isArray:
		err = r.vectors()
	case name == "model" && k == isObject:
		r.body.Model, err = r.copyValue(k)
	default:
		err = input.Errorf(r.line, input.CodeInvalid, "%s has the wrong form: give %s", name, exactlyOne)
	}
	r.subject = string(key)
	return err
}

const maxMembers, maxMemberBytes = 100, 4096

func (r *requestReader) option(name string, k kind, value []byte) error {
	switch {
	case (k == isObject || k == isArray) && r.b.Options.Input == input.Vectors:
		return input.Errorf(r.line, input.CodeInvalid, `vectors are expected, and %s is no part of them: write {"vectors": [[x, y, …], …], "ids": […]}`, input.Excerpt(name))
	case k == isObject || k == isArray:
		return input.Errorf(r.line, input.CodeOption, "%s is not part of a request: beside graph, edges, vectors or model it holds only options, each a string, number or boolean", input.Excerpt(name))
	case len(r.body.Members) >= maxMembers || len(value) > maxMemberBytes:
		return input.Errorf(r.line, input.CodeTooLarge, "the request passes the limit of %d options of %d bytes each", maxMembers, maxMemberBytes)
	}
	r.body.Members = append(r.body.Members, Member{Name: name, Value: string(value)})
	if !slices.Contains(input.OptionNames, name) {
		return nil
	}
	before, prefixes := r.b.Options, r.b.Prefixes()
	if err := r.b.Options.Set(name, string(value)); err != nil {
		return err
	}
	// Only repeats, directed and negative can still act once the edges are read.
	if r.subject == "edges" && (r.b.Options.Weight != before.Weight || r.b.Prefixes() != prefixes) {
		return input.Errorf(r.line, input.CodeOption, "%s steers the reading, but comes after the edges: put it before them, or in the query", name)
	}
	return nil
}

// edges reads the array of edges that has just begun.
func (r *requestReader) edges() error {
	o := &r.b.Options
	if o.Source != "" || o.Target != "" || o.Weight != "" && o.Weight != input.NoWeight && o.Weight != "3" {
		return input.Errorf(0, input.CodeOption, "JSON edges are [source, target] or [source, target, weight], and have no columns to choose: leave source, target and weight out")
	}
	for {
		k, _, err := r.next()
		if err != nil || k == isClose {
			return err
		}
		if r.b.Line = r.line; k != isArray {
			return r.badEdge()
		}
		if err := r.edge(); err != nil {
			return err
		}
		if err := r.plainEdges(); err != nil {
			return err
		}
	}
}

func (r *requestReader) badEdge() error {
	number := r.b.Rows() + 1
	return input.Errorf(r.line, input.CodeInvalid, "edge %d is broken: write each as [u, v] or [u, v, weight], with strings or numbers as ids", number)
}

func (r *requestReader) edge() error {
	var ends [2]int32
	for i := range ends {
		k, id, err := r.next()
		if err != nil {
			return err
		}
		if k != isString && k != isNumber {
			return r.badEdge()
		}
		if ends[i], err = r.b.Reference(build.Side(i), id); err != nil {
			return err
		}
	}
	k, text, err := r.next()
	if err != nil {
		return err
	}
	if k == isClose {
		return r.b.Edge(ends[0], ends[1])
	}
	weight, weighted, err := r.weight(k, text)
	if err != nil {
		return err
	}
	if k, _, err = r.next(); err != nil {
		return err
	}
	switch {
	case k != isClose:
		return r.badEdge()
	case weighted:
		return r.b.WeightedEdge(ends[0], ends[1], weight)
	}
	return r.b.Edge(ends[0], ends[1])
}

// weight reads an edge's third element, which NetworkX's edges(data=True) makes an object.
func (r *requestReader) weight(k kind, text []byte) (weight float64, found bool, err error) {
	take := func(name []byte, k kind, text []byte) (err error) {
		if string(name) == "weight" {
			found = true
			weight, err = r.b.Weight(text)
		}
		return cmp.Or(err, r.skip(k))
	}
	if k == isObject {
		err = r.members(take)
	} else {
		err = take([]byte("weight"), k, text)
	}
	return weight, found, err
}
