package textgraph

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/eigencut/eigencut/internal/graphio/attributes"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

var dotStart = regexp.MustCompile(`(?is)^(\s|(//|#)[^\n]*\n|/\*.*?\*/)*(strict\s+)?(di)?graph(\s*"[^"]*"|\s+[^\s{]+)?\s*\{[^'}]`)

// IsDOT looks for the opening of a Graphviz graph.
func IsDOT(src *input.Source) bool {
	head := src.Head[:min(len(src.Head), 8192)]
	return bytes.IndexByte(head, '{') >= 0 && dotStart.Match(head)
}

// gonum's parser builds the whole tree, cannot be canceled, and recurses into subgraphs and along chains of edges.
// These bounds keep it within the stack, and to some seconds.
const (
	mostDOTBytes     = 64 << 20
	mostDOTOperators = 2_000_000
	mostDOTBraces    = 250_000
	dotTreeBytes     = 64 // for a byte of text
)

// A dotReader walks the statements of a graph. Subgraphs only group nodes, and hand down the edges' default attributes.
type dotReader struct {
	sheet *attributes.Sheet
	// seen holds the edges of a strict graph, in which a repeated edge is the same edge.
	seen     map[[2]int32]bool
	directed bool
	named    []int32 // the nodes of the outermost statement so far
	id       []byte
}

// ReadDOT reads a Graphviz graph.
func ReadDOT(src *input.Source, sheet *attributes.Sheet) error {
	text, err := src.ReadAll(mostDOTBytes)
	if err != nil {
		return err
	}
	operators := bytes.Count(text, []byte("--")) + bytes.Count(text, []byte("->"))
	if len(text) > mostDOTBytes || operators > mostDOTOperators || bytes.Count(text, []byte("{")) > mostDOTBraces {
		return sheet.Fail(input.CodeTooLarge, "the DOT file passes the limit of %d bytes, %d edge operators or %d braces: send the edges as CSV", mostDOTBytes, mostDOTOperators, mostDOTBraces)
	}
	if err := sheet.Reserve(dotTreeBytes * int64(len(text))); err != nil {
		return err
	}
	if !utf8.Valid(text) {
		return sheet.Fail(input.CodeText, "the DOT file is not valid text: save it as UTF-8, or name its encoding, as in charset=windows-1252")
	}
	file, err := dot.ParseBytes(append(text, '\n'))
	switch {
	case err != nil:
		return sheet.Fail(input.CodeInvalid, "the DOT file cannot be read (%.200v): correct it, or rewrite it with dot -Tcanon", err)
	case len(file.Graphs) > 1:
		return input.SecondGraph(0)
	}
	g := file.Graphs[0]
	r := dotReader{sheet: sheet, directed: g.Directed}
	if g.Strict {
		r.seen = map[[2]int32]bool{}
	}
	sheet.Direction(g.Directed)
	return r.statements(g.Stmts, nil, 1)
}

var dotEscapes = strings.NewReplacer(`\"`, `"`, "\\\r\n", "", "\\\n", "")

// dotText undoes the quotes, so that a, "a" and <a> are one node.
func dotText(id string) string {
	if len(id) < 2 || id[0] != '"' && id[0] != '<' {
		return id
	}
	if id = id[1 : len(id)-1]; strings.Contains(id, `\`) {
		return dotEscapes.Replace(id)
	}
	return id
}

// statements adds the nodes that they name to r.named, and leaves them there if they are a subgraph's.
func (r *dotReader) statements(list []ast.Stmt, defaults map[string]string, depth int) (err error) {
	if depth > r.sheet.Limits.Depth {
		return r.sheet.TooDeep(0, "DOT")
	}
	for _, statement := range list {
		var nodes []int32
		switch s := statement.(type) {
		case *ast.AttrStmt:
			if s.Kind == ast.EdgeKind {
				defaults, err = r.withAttributes(defaults, s.Attrs)
			}
		case *ast.Subgraph:
			_, err = r.vertex(s, defaults, depth)
		case *ast.NodeStmt:
			if nodes, err = r.vertex(s.Node, defaults, depth); err == nil {
				err = r.label(nodes[0], s.Attrs)
			}
		case *ast.EdgeStmt:
			err = r.chain(s, defaults, depth)
		}
		if err != nil {
			return err
		}
		if depth == 1 {
			r.named = r.named[:0]
		}
	}
	return nil
}

// withAttributes returns the values, with those of the attributes that may be the weight laid over them.
func (r *dotReader) withAttributes(values map[string]string, list []*ast.Attr) (map[string]string, error) {
	if len(list) == 0 {
		return values, nil
	}
	merged := maps.Collect(maps.All(values))
	for _, attr := range list {
		if a, err := r.sheet.Attribute([]byte(dotText(attr.Key))); err != nil {
			return nil, err
		} else if a != nil {
			merged[a.Name] = attr.Val
		}
	}
	return merged, nil
}

func (r *dotReader) label(node int32, list []*ast.Attr) error {
	for _, attr := range slices.Backward(list) {
		// \N stands for the id. HTML, records and long texts are drawings, and no names.
		text := dotText(attr.Val)
		if dotText(attr.Key) == "label" && text != `\N` && attr.Val[0] != '<' && len(text) <= r.sheet.Limits.IDBytes {
			return r.sheet.Label(node, []byte(text))
		}
	}
	return nil
}

// vertex returns a node, or the distinct nodes of a subgraph. They are the end of r.named.
func (r *dotReader) vertex(v ast.Vertex, defaults map[string]string, depth int) ([]int32, error) {
	start := len(r.named)
	if node, ok := v.(*ast.Node); ok {
		r.id = append(r.id[:0], dotText(node.ID)...)
		number, err := r.sheet.Node(r.id)
		r.named = append(r.named, number)
		return r.named[start:], err
	}
	err := r.statements(v.(*ast.Subgraph).Stmts, defaults, depth+1)
	slices.Sort(r.named[start:])
	r.named = r.named[:start+len(slices.Compact(r.named[start:]))]
	return r.named[start:], err
}

// chain reads "a -- b -- {c d}", which joins every node of each step to every node of the next.
func (r *dotReader) chain(s *ast.EdgeStmt, defaults map[string]string, depth int) error {
	values, err := r.withAttributes(defaults, s.Attrs)
	if err != nil {
		return err
	}
	from, err := r.vertex(s.From, defaults, depth)
	for step := s.To; step != nil && err == nil; step = step.To {
		var to []int32
		if to, err = r.vertex(step.Vertex, defaults, depth); err == nil {
			err = r.join(from, to, values)
		}
		from = to
	}
	return err
}

func (r *dotReader) join(from, to []int32, values map[string]string) error {
	const edgeBytes, seenBytes = 8, 32
	pairs := int64(len(from)) * int64(len(to))
	if err := r.sheet.Unpack(edgeBytes * pairs); err != nil {
		return err
	}
	if r.seen != nil && pairs > 1 {
		if err := r.sheet.Reserve(seenBytes * pairs); err != nil {
			return err
		}
	}
	for _, u := range from {
		for _, v := range to {
			if r.isRepeat(u, v) {
				continue
			}
			for name, value := range values {
				if err := r.sheet.SetNamed([]byte(name), []byte(dotText(value))); err != nil {
					return err
				}
			}
			if err := r.sheet.Add(u, v); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *dotReader) isRepeat(u, v int32) bool {
	if r.seen == nil {
		return false
	}
	repeat := r.seen[[2]int32{u, v}] || !r.directed && r.seen[[2]int32{v, u}]
	r.seen[[2]int32{u, v}] = true
	return repeat
}
