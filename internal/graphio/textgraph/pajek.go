package textgraph

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

var (
	pajekOpenings = []string{"*network", "*description", "*edges", "*arcs", "*links"}
	pajekAsides   = []string{"*partition", "*vector", "*permutation", "*cluster", "*hierarchy"}
)

// IsPajek looks for a first line that starts a section.
func IsPajek(src *input.Source) bool {
	for line := range src.HeadLines() {
		if line.More() && !input.StartsWithAny(line, "%#") && !bytes.HasPrefix(line, []byte("/*")) {
			keyword := strings.ToLower(string(line.Next()))
			return strings.HasPrefix(keyword, "*vertices") || slices.Contains(pajekOpenings, keyword) || slices.Contains(pajekAsides, keyword)
		}
	}
	return false
}

// A pajekReader reads a network (.net), or a project (.paj) that holds one.
type pajekReader struct {
	lineReader
	nodes   int64 // as *Vertices declares them; -1 if it does not
	started bool  // the network's first section has come
	// free says that nodes have any numbers, as Infomap allows: there is no count, or the first is 0.
	free, settled bool
	section       string // its keyword, in lower case
	firstRight    []byte // the id that Infomap's *Bipartite gives
	firstMode     int64  // the nodes of the first kind in a two-mode network, or 0
	// row reads a line of the current section.
	row func(f input.Fields) error
	// aside says that the lines belong to a project's partitions or vectors, which have a *Vertices line too.
	aside       bool
	cell, cells int64 // of the current matrix
}

// ReadPajek reads a Pajek network, or a project that holds one.
func ReadPajek(src *input.Source, sink build.Sink) error {
	r := pajekReader{lineReader: lineReader{input.NewLines(src), sink}, nodes: -1}
	r.row = func(input.Fields) error { return r.noVertices() }
	for f, ok := r.NextFilled("%#"); ok; f, ok = r.NextFilled("%#") {
		var err error
		switch {
		case f[0] == '*':
			err = r.startSection(f)
		case f[0] == '/' && bytes.HasPrefix(f, []byte("/*")):
			r.Info.CommentLines++
		case !r.aside:
			err = r.row(f)
		}
		if err != nil {
			return err
		}
	}
	if r.free && len(r.firstRight) > 0 {
		node, err := r.Node(r.firstRight)
		if err != nil {
			return err
		}
		r.SecondSideFrom(node)
	}
	return cmp.Or(r.Err, r.endMatrix())
}

func (r *pajekReader) noVertices() error {
	return r.Fail(input.CodeInvalid, "a Pajek network starts with *Vertices and their number: add that line")
}

func (r *pajekReader) startSection(f input.Fields) error {
	if err := r.endMatrix(); err != nil {
		return err
	}
	word := f.Next()
	keyword, _, _ := bytes.Cut(word, []byte(":"))
	name := strings.ToLower(string(keyword))
	if slices.Contains(pajekAsides, name) {
		r.aside = true
		return nil
	}
	switch name {
	case "*network":
		r.aside = false
		return nil
	case "*description":
		return nil
	case "*vertices":
		if r.aside {
			return nil
		}
		r.row = r.vertex
		return r.declare(f)
	case "*edges", "*arcs", "*links":
		r.row = r.edge
	case "*bipartite":
		r.row, r.firstRight = r.edge, bytes.Clone(f.Next())
		if first, ok := dataset.ParseNumber(r.firstRight); ok && !r.free && first > 1 {
			r.SecondSideFrom(first - 1)
		}
	case "*edgeslist", "*arcslist":
		r.row = r.list
	case "*matrix":
		if r.nodes < 0 || r.free {
			return r.noVertices()
		}
		if err := r.settle(false); err != nil {
			return err
		}
		r.row, r.cell, r.cells = r.matrixRow, 0, cmp.Or(r.firstMode, r.nodes)*(r.nodes-r.firstMode)
	case "*states", "*multilayer", "*multiplex", "*intra", "*inter":
		return input.Unread("an Infomap network with states or layers", "list the edges between its nodes under *Edges")
	default:
		return r.Fail(input.CodeInvalid, "the Pajek section %s is unknown: give the edges under *Edges, *Arcs, *Edgeslist, *Arcslist or *Matrix", input.Excerpt(word))
	}
	r.aside, r.started, r.section = false, true, name
	return nil
}

func (r *pajekReader) declare(f input.Fields) error {
	if r.started {
		return r.Fail(input.CodeAmbiguous, "a second network starts here: send one network at a time")
	}
	r.started = true
	count, counted := f.Count()
	if !counted {
		return nil
	}
	r.nodes = count
	if r.firstMode, _ = f.Count(); r.firstMode > r.nodes {
		return r.Fail(input.CodeInvalid, "the first mode has %d of only %d vertices: correct the line", r.firstMode, r.nodes)
	}
	if r.firstMode > 0 && r.firstMode < r.nodes {
		r.SecondSideFrom(int32(r.firstMode))
	}
	return r.CheckNodes(r.nodes)
}

// settle decides once how nodes are numbered.
func (r *pajekReader) settle(fromZero bool) error {
	if r.settled {
		return nil
	}
	r.settled, r.free = true, r.nodes < 0 || fromZero
	if r.free {
		return nil
	}
	return r.Numbered(1, r.nodes)
}

// node takes a node's number.
func (r *pajekReader) node(f *input.Fields) (int32, error) {
	rest := *f
	number, isNumber := rest.Count()
	if err := r.settle(isNumber && number == 0 && r.section == ""); err != nil {
		return 0, err
	}
	if !r.free || !isNumber {
		return r.numberedNode(f, r.nodes)
	}
	return r.Node(f.Next())
}

// vertex reads a number and a label. Coordinates and shapes may follow.
func (r *pajekReader) vertex(f input.Fields) error {
	node, err := r.node(&f)
	if err != nil || !f.More() {
		return err
	}
	if f[0] != '"' {
		return r.Label(node, unescapeEntities(f.Next()))
	}
	// Some writers leave quotes within a label as they are, so only one before a blank closes it.
	for end := 1; end < len(f); end++ {
		if f[end] == '"' && (end+1 == len(f) || f[end+1] <= ' ') {
			return r.Label(node, unescapeEntities(f[1:end]))
		}
	}
	return r.Fail(input.CodeInvalid, "the label %s is never closed: add its quote", input.Excerpt([]byte(f)))
}

// source reads the first node of a row, after the number of its relation if it has one, as in "2: 1 5".
func (r *pajekReader) source(f *input.Fields) (int32, error) {
	if rest := *f; bytes.HasSuffix(rest.Next(), []byte(":")) {
		*f = rest
	}
	// *Links and *Matrix say nothing of direction.
	if arcs := strings.HasPrefix(r.section, "*arcs"); arcs || strings.HasPrefix(r.section, "*edges") {
		r.Direction(arcs)
	}
	return r.node(f)
}

func (r *pajekReader) edge(f input.Fields) error {
	u, err := r.source(&f)
	if err != nil {
		return err
	}
	v, err := r.node(&f)
	if err != nil {
		return err
	}
	// In place of a weight may come drawing parameters, as in "c Blue", or times in brackets.
	text := f.Next()
	if len(text) == 0 || input.StartsWithAny(text, "[#") {
		return r.Edge(u, v)
	}
	if text[0]|0x20-'a' < 26 && f.More() {
		if _, number := input.ParseFloat(text); !number {
			return r.Edge(u, v)
		}
	}
	return r.textEdge(u, v, text)
}

func (r *pajekReader) list(f input.Fields) error {
	u, err := r.source(&f)
	for err == nil && f.More() {
		var v int32
		if v, err = r.node(&f); err == nil {
			err = r.Edge(u, v)
		}
	}
	return err
}

// matrixRow reads cells, however the rows are wrapped. A two-mode matrix has a column for each node of the second kind.
func (r *pajekReader) matrixRow(f input.Fields) error {
	for width := r.nodes - r.firstMode; f.More(); r.cell++ {
		if r.cell == r.cells {
			return r.Fail(input.CodeInvalid, "the matrix has more than the %d cells that *Vertices implies: correct one of them", r.cells)
		}
		if err := r.addCell(int32(r.cell/width), int32(r.firstMode+r.cell%width), f.Next()); err != nil {
			return err
		}
	}
	return nil
}

func (r *pajekReader) endMatrix() error {
	if r.cell < r.cells {
		return r.Fail(input.CodeInvalid, "the matrix ends after %d of its %d cells: check that the whole file was sent", r.cell, r.cells)
	}
	return nil
}
