package graphio

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// arcs lists Dataset.Sent, as in "a>b=2".
func arcs(d *dataset.Dataset) string {
	var all []string
	g := d.Graph
	for row := range g.Len() {
		for at := g.Start[row]; at < g.Start[row+1]; at++ {
			if d.Sent[at] > 0 {
				all = append(all, fmt.Sprint(d.Names.ID(g.Node[row]), ">", d.Names.ID(g.Node[g.Adj[at]]), "=", d.Sent[at]))
			}
		}
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestArcs(t *testing.T) {
	for _, c := range []struct{ text, query, want string }{
		{"a b\nb a\nb c\nb c\nc c\n", "", "a>b=1 b>a=1 b>c=1"},
		{"a b\nb a\nb c\nb c\n", "repeats=count", "a>b=1 b>a=1 b>c=2"},
		{"a b 2\nb a 3\nc b -1\nb c 1\nx y 4\na b 2\n", "negative=drop", "a>b=4 b>a=3 b>c=1 x>y=4"},
		{",a,b\na,0,2\nb,2,0\n", "", "a>b=2 b>a=2"},
		{"digraph { b -> a }", "", "b>a=1"},
	} {
		if d, err := readString(t, c.text, "directed=true&"+c.query); err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if got := arcs(d); got != c.want {
			t.Errorf("%q has the arcs %s, want %s", c.text, got, c.want)
		}
	}
	_, err := readString(t, "graph { a -- b }", "directed=true")
	checkRefusal(t, err, input.CodeOption, 0, "no direction")
}

func TestDeclaredDirectionGetsANote(t *testing.T) {
	for _, text := range []string{
		"% asym unweighted\n1 2\n", "*Vertices 2\n*Arcs\n1 2\n", "graph [ directed 1 edge [ source 1 target 2 ] ]", "digraph { a -> b }",
		`<graphml><graph edgedefault="directed"><edge source="a" target="b"/></graph></graphml>`,
		`<gexf><graph><edges><edge source="a" target="b" type="directed"/></edges></graph></gexf>`,
		`{"directed": true, "links": [{"source": 1, "target": 2}]}`,
	} {
		for query, notes := range map[string]int{"": 1, "directed=false": 0} {
			d, err := readString(t, text, query)
			if err != nil || !d.Info.DeclaresDirection || d.Sent != nil || len(d.Info.Notes) != notes {
				t.Errorf("%q with %q: %+v, %v", text, query, d, err)
			}
		}
	}
}

func TestSides(t *testing.T) {
	// Each want lists the second side, with display names.
	for _, c := range []struct{ text, query, want string }{
		{"1 1\n1 2\n", "", ""},
		{"1 1\n1 2\n", "bipartite=true", "right:1=1 right:2=2"},
		{"1 1\n1 2\n", "bipartite=true&source_prefix=u", "1=1 2=2"},
		{`{"bipartite": true, "edges": [[1, 1], [1, 2]]}`, "", "right:1=1 right:2=2"},
		{"% bip unweighted\n1 1\n", "", "right:1="},
		{"% bip unweighted\n1 1\n", "bipartite=false", ""},
		{",x,y\na,1,0\n", "input=incidence", "right:x= right:y="},
		{"%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 1\n", "", "right:1= right:2="},
		{"%%MatrixMarket matrix coordinate pattern general\n1 1 1\n1 1\n", "bipartite=true", "right:1=1"},
		{"*Vertices 3 1\n*Edges\n2 1\n", "", "2= 3="},
		{"*Vertices 3 1\n*Edges\n2 3\n", "", ""},
		{"*Vertices 3\n*Bipartite 3\n1 3\n", "", "3="},
		{`graph { a -- x; x [label="X"] }`, "bipartite=true", "x=X"},
	} {
		d, err := readString(t, c.text, c.query)
		if err != nil {
			t.Fatalf("%q: %v", c.text, err)
		}
		var second []string
		for node, right := range d.Right {
			if right {
				second = append(second, d.Names.ID(int32(node))+"="+d.Names.Label(int32(node)))
			}
		}
		if got := strings.Join(second, " "); got != c.want || (d.Right == nil) != (c.want == "") {
			t.Errorf("%q with %q has the second side %q, want %q", c.text, c.query, got, c.want)
		}
	}
	_, err := readString(t, "graph { a -- b -- c }", "bipartite=true")
	checkRefusal(t, err, input.CodeOption, 0, "both sides")
}

func TestMETISWithTwoSidesBeyondTheHead(t *testing.T) {
	const half = 12_000
	text := fmt.Sprintln(2*half, 2*half) +
		numberedRows(half, func(i int) string { return fmt.Sprint(half+1+i, half+1+(i+1)%half) }) +
		numberedRows(half, func(i int) string { return fmt.Sprint(1+i, 1+(i+half-1)%half) })
	if d, err := readString(t, text, ""); err != nil || d.Info.ReadAs.Input != "metis" || d.Info.Edges != 2*half {
		t.Errorf("read as %+v, %v", d, err)
	}
}
