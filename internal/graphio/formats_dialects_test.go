package graphio_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/eigencut/eigencut/internal/graphio"
)

// A formatCase is a file, with the summary of its graph. A want that starts with ! is part of a refusal instead.
type formatCase struct{ name, query, file, want string }

const formatBanner = "%%MatrixMarket matrix "

func formatGraphML(keys, graph string) string {
	return `<?xml version="1.0" encoding="UTF-8"?>` + "\n" + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">` +
		keys + "\n<graph>" + graph + "</graph></graphml>"
}

func formatGEXF(attributes, edge string) string {
	return `<gexf xmlns="http://gexf.net/1.3"><meta><creator>x</creator></meta><graph><attributes class="edge">` + attributes +
		`</attributes><nodes><node id="a"/><node id="b"/></nodes><edges><edge source="a" target="b"` + edge + "</edge></edges></graph></gexf>"
}

// numbered repeats a layout with each number from 0.
func numbered(count int, layout string) string {
	var text []byte
	for i := range count {
		text = fmt.Appendf(text, layout, i)
	}
	return string(text)
}

var formatCases = map[string][]formatCase{
	"matrix-market": {
		{"general adds both directions", "", formatBanner + "coordinate real general\n% note\n\n3 3 3\n1 2 .5\n2 1 1e0\n3 3 2\n", "1-2:1.5 3"},
		{"one percent sign and any case", "", "%MatrixMarket MATRIX Coordinate Pattern Symmetric \n2 2 1\n2 1\n", "1-2"},
		{"comment above the banner", "", "% from a colleague\n" + formatBanner + "coordinate pattern general\n2 2 1\n2 1\n", "1-2"},
		{"no-break spaces in the banner", "", "%%MatrixMarket\u00a0matrix coordinate\u00a0pattern general\n3 3 1\n2 1\n", "1-2 3"},
		{"something before the banner", "", "\x1b[1m" + formatBanner + "coordinate pattern general\n2 2 1\n2 1\n", "!starts with a banner"},
		{"rectangular", "", formatBanner + "coordinate integer general\n1 2 1\n1 1 4\n", "left:1-right:1:4 right:2"},
		{"square with two sides", "source_prefix=u&target_prefix=i", formatBanner + "coordinate pattern general\n1 1 1\n1 1\n", "i1-u1"},
		{"array goes by columns", "", formatBanner + "array real general\n2 3\n0\n5\n0\n0\n7\n0\n", "left:1-right:3:7 left:2-right:1:5 right:2"},
		{"symmetric array", "weight=none", formatBanner + "array real symmetric\n3 3\n0\n1\n0\n0\n3\n0\n", "1-2 2-3"},
		{"complex pattern", "weight=none", formatBanner + "coordinate complex hermitian\n2 2 1\n2 1 -1 2\n", "1-2"},
		{"complex", "", formatBanner + "coordinate complex general\n2 2 1\n2 1 1 2\n", "!weight=none"},
		{"skew-symmetric", "", formatBanner + "coordinate real skew-symmetric\n2 2 1\n2 1 1\n", "!negative"},
		{"negative", "", formatBanner + "coordinate real general\n2 2 1\n2 1 -1\n", `!line 3: the weight "-1" is negative`},
		{"counted from 0", "", formatBanner + "coordinate pattern general\n2 2 1\n0 1\n", "!line 3: there is no node 0"},
		{"too many", "", formatBanner + "coordinate pattern general\n2 2 1\n2 1\n1 2\n", "!line 4: the matrix has more"},
		{"a value in a pattern", "", formatBanner + "coordinate pattern general\n2 2 1\n2 1 5\n", "!one field too many"},
		{"no size", "", formatBanner + "coordinate pattern general\n2 1\n", "!size line"},
		{"no columns to choose", "weight=3", formatBanner + "coordinate real general\n2 2 1\n2 1 1\n", "!leave weight out"},
	},
	"metis": {
		{"blank line is a node", "", "% note\n4 2\n3\n\n% note\n1 4\n3\n", "1-3 2 3-4"},
		{"rows of two", "", "3 3\n2 3\n1 3\n1 2\n", "1-2 1-3 2-3"},
		{"sizes and two constraints", "", "3 2 111 2\n9 8 7 2 5\n9 8 7 1 5 3 6\n9 8 7 2 6\n", "1-2:5 2-3:6"},
		{"node weights", "", "3 2 10\n7 2\n7 1 3\n7 2\n", "1-2 2-3"},
		{"wrong count", "", "3 4\n2\n1 3\n2\n", "!declares 4 edges"},
		{"one direction", "input=metis", "3 1\n2\n3\n\n", "!both of its nodes"},
		{"unequal weights", "input=metis", "2 1 1\n2 3\n1 4\n", "!same weight"},
		{"too many lines", "input=metis", "2 1\n2\n\n1\n", "!line 4: the header declares 2 nodes"},
	},
	"pajek": {
		{"Infomap without a count", "", "# note\n*Vertices\n0 \"a\"\n5 \"b\"\n*Links\n0 5 2\n5 9\n", "0-5:2 0=a 5-9:1 5=b"},
		{"Infomap from 0", "", "*Vertices 2\n0 \"a\"\n1 \"b\"\n*Edges 1\n0 1\n", "0-1 0=a 1=b"},
		{"Infomap without vertices", "", "*Links\n1 2\n", "1-2"},
		{"a partition first", "", "*Partition p\n*Vertices 2\n7\n9\n*Network a\n*Vertices 3\n*Arcs\n1 2\n", "1-2 3"},
		{"every section", "", "% note\n*Network x\n*vertices 6\n1 \"A b\" 0.1 0.2 ic Red\n2 c\n*Arcs :1 \"likes\"\n1 2 2 c Blue\n*Edges\n2 3 c Red\n" +
			"1: 3 4 4\n*Arcslist\n4 5 1\n*Edgeslist\n5\n", "1-2:2 1-4:1 1=A b 2-3:1 2=c 3-4:4 4-5:1 6"},
		{"matrix", "", "*Vertices 3\n*Matrix\n0 2 0\n0 0\n1 0 0 0\n", "1-2:2 2-3:1"},
		{"two-mode matrix", "", "*Vertices 5 2\n*Matrix\n1 0 0\n0 0 3\n", "1-3:1 2-5:3 4"},
		{"project", "", "*Network a\n*Vertices 2\n*Edges\n1 2 [1-5]\n*Partition p\n*Vertices 2\n7\n9\n", "1-2"},
		{"entities", "", "*Vertices 2\n1 \"&#34;R&D&#34; &notch\"\n*Edges\n1 2\n", `1-2 1="R&D" &notch`},
		{"Infomap's layers", "", "*Vertices 2\n*Intra\n1 1 2\n", "!states or layers"},
		{"two networks", "", "*Vertices 2\n*Edges\n1 2\n*Network b\n*Vertices 2\n", "!line 5: a second network"},
		{"short matrix", "", "*Vertices 2\n*Matrix\n0 1\n", "!2 of its 4 cells"},
		{"NaN", "", "*Vertices 2\n*Edges\n1 2 nan c Red\n", "!not a finite number"},
		{"NA", "", "*Vertices 2\n*Edges\n1 2 NA\n", "!not a number"},
		{"unknown node", "", "*Vertices 2\n*Edges\n1 3\n", "!line 3: there is no node 3"},
		{"Latin-1", "", "*Vertices 2\n1 \"\xe9\"\n*Edges\n1 2\n", "!charset"},
		{"Latin-1 named", "charset=latin1", "*Vertices 2\n1 \"\xe9\"\n*Edges\n1 2\n", "1-2 1=é"},
	},
	"gml": {
		{"edges between nodes without ids", "", `graph [ node [ label "a" ] node [ label "b" ] edge [ source 0 target 1 ] ]`, "!no node has"},
		{"a path on one line", "", `graph [ node [ id 1 label "C:\" ] node [ label "D:\" id 2 ] node [ id 3 name "E:\" label "F" ] edge [ source 1 target 2 ] ]`, `1-2 1=C:\ 2=D:\ 3=F`},
		{"nodes without ids", "", `graph [ node [ label "a" ] node [ label "b" ] node [ ] edge [ source "a" target "b" ] ]`, "a-b node 3"},
		{"drawings and comments", "", "# note\nCreator \"y\"\nVersion 2.2\ngraph[node[id 0 label \"A &#233;\" graphics[id 9 label \"x\"]]node[id 1]\n" +
			"edge[source 0 target 1 graphics[weight 9]]]", "0-1 0=A é"},
		{"edges first, and a late weight", "", `graph [ edge [ source "a" target "b" ] edge [ value 3 target "c" source "b" ] node [ id "d" name "D" ] ]`, "a-b:1 b-c:3 d=D"},
		{"weight beats value", "", "graph [ edge [ source 1 target 2 value -1 weight 2 ] ]", "1-2:2"},
		{"text is no weight", "", `graph [ edge [ source 1 target 2 value "friend" ] ]`, "1-2"},
		{"named weight", "weight=Km", "graph [ edge [ source 1 target 2 km 4 weight 2 ] ]", "1-2:4"},
		{"backslashes", "", "graph [ node [ id 1 label \"a \\\"b\\\" c\" ] node [ id 2 label \"C:\\\"\n] edge [ source 1 target 2 ] ]", `1-2 1=a \"b\" c 2=C:\`},
		{"unknown weight", "weight=x", "graph [ edge [ source 1 target 2 km 4 ] ]", `!"km"`},
		{"two candidates", "", "graph [ edge [ source 1 target 2 value 1 count 2 ] ]", "!could be the weight"},
		{"two values", "", "graph [ edge [ source 1 target 2 weight 1 weight 2 ] ]", "!several values"},
		{"infinite", "", "graph [ node [ id 1 label \"a\nb\" ]\nedge [ source 1 target 2\nweight +INF ] ]", "!line 4: the weight"},
		{"no target", "", "graph [\nedge [ source 1 ] ]", "!line 2: the edge lacks"},
		{"bad bytes in an earlier edge", "", "graph [\nedge [ source 1 target \"\xe9\" ]\nedge [ source 1 target 2 ] ]", "!line 2: the node id"},
		{"two graphs", "", "graph [ ] graph [ ]", "!second graph"},
	},
	"graphml": {
		{"a foreign namespace", "", formatGraphML("", `<node x:id="k" id="a"/><x:node id="no"/><edge x:source="web" source="a" target="b"/>`), "a-b"},
		{"yEd Live", "", formatGraphML(`<key id="d4" for="node" attr.name="NodeLabels"/>`,
			`<node id="a"><data key="d4"><x:List><y:Label Text="A"/></x:List></data></node>
			<node id="b"><data key="d4"><x:List><y:Label><y:Label.Text>B</y:Label.Text></y:Label></x:List></data></node><edge source="a" target="b"/>`), "a-b a=A b=B"},
		{"default weight", "", formatGraphML(`<key id="w" for="edge" attr.name="Weight"><default> 2 </default></key>`,
			`<edge source="a" target="b"/><edge source='b' target = "c"><data key="w"><![CDATA[3]]><!-- x -->.5</data></edge>`), "a-b:2 b-c:3.5"},
		{"a node's weight is not an edge's", "", formatGraphML(`<key id="w" for="node" attr.name="weight"/>`,
			`<node id="a"><data key="w">5</data></node><edge source="a" target="b"/>`), "a-b"},
		{"one key id for both", "", formatGraphML(`<key id="d" for="edge" attr.name="weight"/><key id="d" for="node" attr.name="name"/>`,
			`<node id="a"><data key="d">A</data></node><edge source="a" target="b"><data key="d">2</data></edge>`), "a-b:2 a=A"},
		{"undeclared keys", "", formatGraphML("", `<node id="a"><data key="label">A &amp; B</data></node><edge source="a" target="b"><data key="weight">2</data></edge>`), "a-b:2 a=A & B"},
		{"yEd groups", "", formatGraphML(`<key id="d6" for="node" yfiles.type="nodegraphics"/>`,
			`<node id="g"><data key="d6"><y:Group><y:NodeLabel>G<y:LabelModel>x</y:LabelModel></y:NodeLabel></y:Group></data><graph><node id="g::a"/></graph></node>
			<node id="b"><port name="p"/><data key="x"><node id="no"/></data></node><edge source="g::a" target="b" targetport="p"/>`), "b-g::a g=G"},
		{"declared encoding", "", "<?xml version='1.1' encoding='ISO-8859-1'?><!DOCTYPE graphml><g:graphml><g:graph><g:edge source=\"\xe9\" target=\"b\"/></g:graph></g:graphml>", "b-é"},
		{"wrong encoding", "", formatGraphML("", "<edge source=\"\xe9&amp;\" target=\"b\"/>"), "!charset"},
		{"declared entities are not expanded", "", `<!DOCTYPE graphml [<!ENTITY a "b">]><graphml><graph><edge source="&a;" target="c"/></graph></graphml>`, "!entity &a;"},
		{"hyperedge", "", formatGraphML("", "<hyperedge/>"), "!line 3: hyperedges"},
		{"two graphs", "", formatGraphML("<graph/>", ""), "!second graph"},
		{"crossed tags", "", formatGraphML("", `<node id="a"></edge>`), "!closed by </edge>"},
		{"no ends to choose", "source=a", formatGraphML("", ""), "!leave source and target out"},
	},
	"gexf": {
		{"a dynamic weight with a number as its id", "", `<gexf><graph><attributes class="edge" mode="dynamic"><attribute id="0" title="Weight"/></attributes>
			<edges><edge source="a" target="b" weight="1"><attvalues><attvalue for="0" value="5"/><attvalue for="0" value="2"/></attvalues></edge></edges></graph></gexf>`, "a-b:7"},
		{"dynamic weights beat the static one", "", formatGEXF(`<attribute id="weight" title="Weight"/>`, ` weight="2"><attvalues><attvalue for="weight" value="9"/></attvalues>`), "a-b:9"},
		{"a column called Weight", "", formatGEXF(`<attribute id="0" title="Weight"/>`, ` weight="2"><attvalues><attvalue for="0" value="9"/></attvalues>`), "a-b:2"},
		{"a count is no weight", "", formatGEXF(`<attribute id="0" title="count"/>`, `><attvalues><attvalue for="0" value="9"/></attvalues>`), "a-b"},
		{"unless named", "weight=count", formatGEXF(`<attribute id="0" title="count"/>`, ` weight="2"><attvalues><attvalue for="0" value="9"/></attvalues>`), "a-b:9"},
		{"dynamic weight", "", formatGEXF("", `><attvalues><attvalue for="weight" value="2" start="1"/><attvalue for="weight" value="2" start="2"/></attvalues>`), "a-b:4"},
		{"hierarchy", "", `<gexf><graph><nodes><node id="a" label="A"><nodes><node id="b"/></nodes><edges><edge source="b" target="c"/></edges></node></nodes></graph></gexf>`, "a=A b-c"},
		{"negative", "", formatGEXF("", ` weight="-1">`), "!negative"},
	},
	"dot": {
		{"attributes of the graph first", "", "digraph G{\ngraph [rankdir=LR]\na -> b }", "a-b"},
		{"chains and subgraphs", "", "// note\ngraph G { rankdir=LR; a -- \"b\" -- {c d}; subgraph cluster_1 { e; a:n -- c } }", "a-b a-c b-c b-d e"},
		{"weights and their defaults", "", `digraph { a -> b [weight="2", color=red]; { edge [weight=3]; b -> c } c -> d }`, "a-b:2 b-c:3 c-d:1"},
		{"labels", "", `graph { node [label="\N"]; 1 [label="A \"x\""]; 2 [label=<<b>B</b>>]; 1 -- 2 }`, `1-2 1=A "x"`},
		{"strict", "", "strict graph { a -- b [weight=2]; b -- a [weight=2] }", "a-b:2"},
		{"two graphs", "", "graph { a -- b } graph { c -- d }", "!second graph"},
		{"broken", "", "graph { a -- }", "!cannot be read"},
		{"deep", "", "graph " + strings.Repeat("{", 70) + strings.Repeat("}", 70), "!limit of 64 levels"},
	},
	"adjacency": {
		{"JSON lists", "input=adjacency", `{"a": ["b", 7], "b": ["a"], "c": []}`, "7-a a-b c"},
		{"JSON weights, listed at both ends", "input=adjacency", `{"a": {"b": {"weight": 2}, "c": {}}, "b": {"a": 2, "c": 0}, "c": {"a": 1, "b": null}}`, "a-b:2 a-c:1"},
		{"truth values in JSON", "input=adjacency", `{"a": {"b": true, "c": false}, "b": {"c": true}}`, "a-b b-c"},
		{"zeros in JSON, without weights", "input=adjacency&weight=none", `{"a": {"b": 3, "c": 0.0}, "b": {"c": 2}}`, "a-b b-c"},
		{"an object among the attributes", "input=adjacency", `{"a": {"b": {"weight": 2, "meta": {"k": 1}}}}`, "a-b:2"},
		{"a filtered index", "input=adjacency", ",node,neighbors\n7,a,\"['b', 'c']\"\n2,b,['c']\n", "a-b a-c b-c"},
		{"names beside the index", "input=adjacency", ",name,friends\n0,Ann,\"[1, 2]\"\n1,Bo,[2]\n2,Cy,[]\n", "!name one with source"},
		{"the index by the option", "input=adjacency&source=1", ",name,friends\n0,Ann,\"[1, 2]\"\n1,Bo,[2]\n2,Cy,[]\n", "0-1 0-2 1-2"},
		{"lists before their nodes", "input=adjacency", "neighbors,node\n['b'],a\n['c'],b\n", "!before the lists"},
		{"lists before the nodes that source names", "input=adjacency&source=node", "neighbors,node\n['b'],a\n['c'],b\n", "!before the lists"},
		{"any names above lists", "input=adjacency", "sku,similar\na,['b']\nb,['c']\n", "a-b b-c"},
		{"any names above lists with a gap", "input=adjacency", "sku,similar\na,['b']\nb,['c']\nc,\n", "a-b b-c"},
		{"any names above lists in column 3", "input=adjacency", "sku,title,similar\na,x,\"[b,c]\"\nb,y,[c]\n", "a-b a-c b-c"},
		{"a first neighbor without brackets", "input=adjacency", "a,b\nc,\"[d,a]\"\nd,[b]\n", "a-b a-c b-d c-d"},
		{"plain lists before the nodes", "input=adjacency&source=node", "neighbors,node,team\nb;c,a,x\nc,b,x\nd,c,y\na;b,d,y\n", "!before the lists"},
		{"a header that source names", "input=adjacency&source=node", "dept,node,n1\nx,a,b\nx,b,c\n", "a-b b-c"},
		{"row numbers and degrees", "input=adjacency", "no,node,degree,neighbors\n1,101,2,\"[102, 103]\"\n2,102,1,[103]\n3,103,1,[101]\n", "!name one with source"},
		{"row numbers before any name", "input=adjacency", "no,sku,similar\n1,a,\"[b,c]\"\n2,b,[c]\n3,c,[a]\n", "!name one with source"},
		{"row numbers that are one above the nodes", "input=adjacency", "no,node,n1,n2\n1,0,1,2\n2,1,2,3\n3,2,3,0\n4,3,1,0\n", "!name one with source"},
		{"lists that refer to the row numbers", "input=adjacency", "id,label,neighbors\n1,7001,\"[2,3]\"\n2,5002,[3]\n3,9003,[]\n", "1-2 1-3 2-3"},
		{"pandas' numbers above lists", "input=adjacency", "0,1\n0,\"[2, 3]\"\n1,[2]\n2,[1]\n", "0-2 0-3 1-2"},
		{"a few tags before the lists", "input=adjacency", "node,tags,friends\na,,\"[b,c]\"\nb,\"[x,y]\",[c]\n", "a-b a-c b-c"},
		{"an id in brackets", "input=adjacency", "node,next\na,[gone]\nb,[gone]\nc,a\n", "[gone]-a [gone]-b a-c"},
		{"a first row like pandas' numbers", "input=adjacency", "0,1\n1,\"[2,3]\"\n2,[3]\n", "0-1 1-2 1-3 2-3"},
		{"lists that refer to either column", "input=adjacency", "id,user,friends\n1,2,\"[2,3]\"\n2,3,[1]\n3,4,[2]\n", "!name one with source"},
		{"an index before named row numbers", "input=adjacency", ",id,user,friends\n0,1,7,\"[8,9]\"\n1,2,8,[9]\n2,3,9,[7]\n", "!name one with source"},
		{"an index before numbered nodes", "input=adjacency", ",id,friends\n0,1,\"[a,b]\"\n1,2,[b]\n2,3,[c]\n", "1-a 1-b 2-b 3-c"},
		{"named row numbers", "input=adjacency", "idx,node,next\n0,a,['b']\n1,b,['c']\n", "a-b b-c"},
		{"row numbers before numbered nodes", "input=adjacency", "record,node,best\n0,7,9\n1,9,4\n2,4,7\n", "!name one with source"},
		{"the nodes by the option", "input=adjacency&source=user", "day,user,n1\n5,7,9\n5,9,4\n", "4-9 7-9"},
		{"numbered nodes before their neighbors", "input=adjacency", "user,friend,rival\n0,1,2\n1,2,0\n2,0,1\n", "0-1 0-2 1-2"},
		{"row numbers under any name", "input=adjacency", "record,who,best,second\n0,a,b,d\n1,b,c,d\n2,c,a,d\n", "!name one with source"},
		{"numbered nodes beside names", "input=adjacency", "id,name,friends\n0,Ann,\"[1, 2]\"\n1,Bo,[2]\n2,Cy,[]\n", "0-1 0-2 1-2"},
		{"numbered nodes beside another kind", "input=adjacency", "user,fruit,drink\n0,a,x\n1,b,x\n2,c,y\n", "0-a 0-x 1-b 1-x 2-c 2-y"},
		{"pandas' numbers above the neighbors", "input=adjacency", "node,0,1\n0,1,2\n1,2,3\n", "0-1 0-2 1-2 1-3"},
		{"a node on two rows", "input=adjacency", ",author,with\n3,a,['b']\n1,a,['c']\n", "a-b a-c"},
		{"JSON's escapes", "input=adjacency", "node,next\né,\"[\"\"b\"\"]\"\nc,\"[\"\"\\u00e9\"\"]\"\n", "b-é c-é"},
		{"an escaped quote", "input=adjacency", "node,next\na,\"['b\\'c', d]\"\n", "a-b'c a-d"},
		{"tuples", "input=adjacency", "node,next\na,\"('b, c', 'd')\"\nd,\"('a',)\"\n", "a-b, c a-d"},
		{"a colon in a set's item", "input=adjacency", "node,next\na,\"{'b: c', 'd'}\"\n", "a-b: c a-d"},
		{"an array on two lines", "input=adjacency", "node,next\na,\"['b'\n 'c d']\"\nb,['c d']\n", "a-b a-c d b-c d"},
		{"commas and apostrophes in items", "input=adjacency", "node,next\na,\"['b, c', \"\"d'e\"\"]\"\n", "a-b, c a-d'e"},
		{"NumPy's scalars", "input=adjacency", "node,next\n1,\"[np.int64(2), np.int64(3)]\"\n", "1-2 1-3"},
		{"a shortened array", "input=adjacency", "node,next\n1,[2 3 4 ... 7 8 9]\n", "!cut short"},
		{"neighbors with weights", "input=adjacency", "node,next\na,\"{'b': 2, 'c': 1}\"\n", "!more than ids"},
		{"JSON without the option", "", `{"a": ["b"], "b": ["a"]}`, "!input=adjacency"},
		{"a multigraph in JSON", "input=adjacency", `{"a": {"b": {"0": {"weight": 2}}}}`, "!no adjacency list"},
		{"the index as the nodes", "input=adjacency", ",neighbors,club\n0,\"[1, 2]\",x\n1,[2],x\n2,[],y\n", "0-1 0-2 1-2"},
		{"the index as the nodes of numbered columns", "input=adjacency", ",friend1,friend2\n0,1,3\n1,2,\n2,3,\n", "0-1 0-3 1-2 2-3"},
		{"JSON pairs", "input=adjacency", `{"edges": [[1, 2]]}`, "!no adjacency list"},
		{"an index before the nodes", "input=adjacency", ",node,neighbors\n0,a,\"['b', 'c']\"\n1,b,['c']\n2,c,[]\n", "a-b a-c b-c"},
		{"lists in a later column", "input=adjacency", "id,name,friends\n1,Ann,2;3\n2,Bo,1;3\n3,Cy,1;2;4\n4,Di,3\n", "1-2 1-3 2-3 3-4"},
		{"arrays from NumPy", "input=adjacency", "node,next\na,['b' 'c']\nb,['c']\n", "a-b a-c b-c"},
		{"a column for each neighbor", "input=adjacency", ",0,1\na,b,c\nb,c,\n", "a-b a-c b-c"},
		{"numbers after a tab", "input=adjacency", "paper\tcites\n0\t1, 2\n1\t2, 3\n2\t3\n3\t0, 1, 4\n", "0-1 0-2 0-3 1-2 1-3 2-3 3-4"},
		{"several lines for a node", "", "a 2\nb {}\nc {}\nb 0\nc 0\n", "!multiline"},
		{"NetworkX", "input=adjacency", "#prog.py\n# GMT\n# \n1 2 3\n2 3\n3\n4\n", "1-2 1-3 2-3 4"},
		{"lists in a field", "input=adjacency", "a\tb,c\nb\ta, c\nc\ta,b\nd\n", "a-b a-c b-c d"},
		{"Python's lists", "input=adjacency", "node,neighbors\na,\"['b', 'c']\"\nb,['c']\nc,[]\n", "a-b a-c b-c"},
		{"a word above numbers", "input=adjacency", "n,nb\n1,2,3\n2,3\n", "1-2 1-3 2-3"},
		{"colons", "input=adjacency", "a: b c\nb: c\n", "a-b a-c b-c"},
		{"colons and commas", "input=adjacency", "a: b, c, d\nb: c, d\nc: d\n", "a-b a-c a-d b-c b-d c-d"},
		{"a space, then commas", "input=adjacency", "a b,c,d\nb c,d\nc d\n", "a-b a-c a-d b-c b-d c-d"},
		{"no columns to choose", "input=adjacency&source=2", "a b\n", "!leave source"},
	},
	"matrix": {
		{"a triangle from R", "", ",a,b,c,d\na,NA,NA,NA,NA\nb,1,NA,NA,NA\nc,-,2,NA,NA\nd,0,0,1,NA\n", "a-b:1 b-c:2 c-d:1"},
		{"made-up names above it", "", ",V1,V2,V3,V4\n1,0,1,0,0\n2,1,0,1,0\n3,0,1,0,1\n4,0,0,1,0\n", "1-2 2-3 3-4"},
		{"row numbers beside it", "", ",a,b,c,d\n0,0,1,0,0\n1,1,0,1,0\n2,0,1,0,1\n3,0,0,1,0\n", "a-b b-c c-d"},
		{"row numbers beside numbered names", "", ",n1,n2,n3,n4\n0,0,1,0,0\n1,1,0,1,0\n2,0,1,0,1\n3,0,0,1,0\n", "n1-n2 n2-n3 n3-n4"},
		{"ids from 1 below pandas' header", "", ",0,1,2,3\n1,0,1,0,0\n2,1,0,1,0\n3,0,1,0,1\n4,0,0,1,0\n", "1-2 2-3 3-4"},
		{"ids that recur with a prefix", "", "id,to_1,to_2,to_3,to_4\n1,0,1,0,0\n2,1,0,1,0\n3,0,1,0,1\n4,0,0,1,0\n", "1-2 2-3 3-4"},
		{"row numbers beside unsorted integers", "", ",2,0,3,1\n0,0,1,0,0\n1,1,0,1,0\n2,0,1,0,1\n3,0,0,1,0\n", "0-2 0-3 1-3"},
		{"names that count from 6", "", ",c6,c7,c8,c9\n1,0,1,0,0\n2,1,0,1,0\n3,0,1,0,1\n4,0,0,1,0\n", "c6-c7 c7-c8 c8-c9"},
		{"names that end in a count", "", ",a1,b2,c3,d4\n1,0,1,0,0\n2,1,0,1,0\n3,0,1,0,1\n4,0,0,1,0\n", "a1-b2 b2-c3 c3-d4"},
		{"numbers in reverse", "", ",3,2,1,0\n0,0,0,1,0\n1,0,1,0,1\n2,1,0,1,0\n3,0,1,0,0\n", "0-1 1-2 2-3"},
		{"columns counted in floats", "", ",1.0,2.0,3.0,4.0\n1,0,1,0,0\n2,1,0,1,0\n3,0,1,0,1\n4,0,0,1,0\n", "1-2 2-3 3-4"},
		{"columns counted from the names' own", "", "id,Column2,Column3,Column4,Column5\n1,0,1,0,0\n2,1,0,1,0\n3,0,1,0,1\n4,0,0,1,0\n", "1-2 2-3 3-4"},
		{"numbers in another order", "", ",3,0,2,1\n0,0,0,0,1\n1,0,1,1,0\n2,1,0,0,1\n3,0,0,1,0\n", "0-1 1-2 2-3"},
		{"an index before the names", "", ",name,a,b,c\n0,a,0,1,0\n1,b,1,0,1\n2,c,0,1,0\n", "a-b b-c"},
		{"totals", "", ",a,b,c,Total\na,0,1,0,1\nb,1,0,2,3\nc,0,2,0,2\nTotal,1,3,2,6\n", "!remove the totals"},
		{"a node called All", "", ",a,b,c,All\na,0,1,0,0\nb,1,0,0,0\nc,0,0,0,1\nAll,0,0,1,0\n", "All-c a-b"},
		{"pandas", "", ",a,b,c\na,0,2,0\nb,2,0,0.5\nc,0,0.5,0\n", "a-b:2 b-c:0.5"},
		{"a named corner, gaps and another order", "", "id;a;b;c\nc;;1;\na;;1;\nb;1;;1\n", "a-b b-c"},
		{"R without a corner", "", "\"a\" \"b\" \"c\"\n\"a\" 0 1 0\n\"b\" 1 0 1\n\"c\" 0 1 0\n", "a-b b-c"},
		{"numbered", "", ",0,1,2,3\n0,0,1,0,0\n1,1,0,1,0\n2,0,1,0,0\n3,0,0,0,0\n", "0-1 1-2 3"},
		{"bare and symmetric", "", "0 1 0 0\n1 0 3 0\n0 3 0 1\n0 0 1 0\n", "0-1:1 1-2:3 2-3:1"},
		{"names above only", "", "a,b,c,d\n0,1,0,0\n1,0,1,0\n0,1,0,1\n0,0,1,0\n", "a-b b-c c-d"},
		{"directions add up", "input=matrix", "0 2\n3 0\n", "0-1:5"},
		{"correlations", "negative=drop", ",a,b,c\na,1,.5,-.2\nb,.5,1,0\nc,-.2,0,1\n", "a-b:0.5 c"},
		{"a word in a cell", "", ",a,b,c,d\na,0,1,0,0\nb,kin,0,1,0\nc,0,1,0,1\nd,0,0,1,0\n", `!line 3: the weight "kin"`},
		{"NA on the diagonal", "", ",a,b,c,d\na,NA,1,0,0\nb,1,NA,1,0\nc,0,1,NA,1\nd,0,0,1,NA\n", "a-b b-c c-d"},
		{"numbers beside it only", "", "1,0,1,0,0\n2,1,0,1,0\n3,0,1,0,1\n4,0,0,1,0\n", "1-2 2-3 3-4"},
		{"not square", "input=matrix", "0 1 0\n1 0 1\n", "!input=incidence"},
		{"a name twice", "input=matrix", ",a,a\na,0,1\na,1,0\n", "!two columns"},
	},
	"incidence": {
		{"named", "input=incidence", "person,x,y,z\nann,1,0,0\nbo,2,1,\ncy,0,0,0\n", "left:ann-right:x:1 left:bo-right:x:2 left:bo-right:y:1 left:cy right:z"},
		{"truth values", "input=incidence", ",x,y\n0,True,False\n1,True,True\n", "left:0-right:x left:1-right:x left:1-right:y"},
		{"ticks", "input=incidence", ",p,q\nann,x,\nbo,No,Yes\n", "left:ann-right:p left:bo-right:q"},
		{"numbers as names", "input=incidence", "who,30,7\n12,1,0\n5,0,1\n9,0,1\n4,1,0\n", "left:12-right:30 left:4-right:30 left:5-right:7 left:9-right:7"},
		{"bare", "input=incidence", "1 0 0\n0 0 1\n", "left:0-right:0 left:1-right:2 right:1"},
	},
	"sif": {
		{"a table with a header", "", "employee\tteam\tmanager\nann\tx\tbob\ncat\tx\tbob\nbob\ty\teve\ndan\ty\tfay\n", "!source=employee&target=manager"},
		{"spaces", "", "a pp b c\nd\nb pd 7\n", "7-b a-b a-c d"},
		{"tabs", "", "# note\nlone one\nA a\tinteracts with\tB, b\t\n", "A a-B, b lone one"},
		{"own relations", "", "a likes b\nb likes c\nc hates a\n", "a-b a-c b-c"},
		{"numbers as nodes", "", "1 x 2\n2 x 3\n", "1-2 2-3"},
		{"header", "", "Drug\tRelation\tGene\na\tpp\tb\n", "a-b"},
		{"unknown header", "", "Drug\tEffect\tGene\n" + strings.Repeat("a\tpp\tb\n", 9), "!header=true"},
		{"score", "", "a pp b 0.5\n", "!weight=4"},
		{"a further column", "", "a pp b lab\nb pp c lab\nc pp d lab\n", "!source=1&target=3"},
		{"two sides, or a remark", "", "a x p\nb x q\nc y r\nd y s\ne y t\nf x u\n", "!source=1&target=3"},
		{"two fields", "", "a pp b\nb pp\n", "!line 2: a SIF row"},
	},
	"node-link": {
		{"VOSviewer", "", `{"network": {"items": [{"id": 1, "label": "A"}, {"id": 2}], "links": [{"source_id": 1, "target_id": 2, "strength": 3}], "clusters": []}}`, "1-2:3 1=A"},
		{"positions", "", `{"links": [{"source": 1, "target": 0, "value": 2}], "nodes": [{"name": "A"}, {"name": "B"}, {}]}`, "0-1:2 0=A 1=B 2"},
		{"positions beside ids", "", `{"graph": [["name", "x"]], "nodes": [{"id": 1}, {"id": 2}], "links": [{"source": 0, "target": 1}]}`, "0-1 0=1 1=2"},
		{"ids that are numbers", "", `{"nodes": [{"id": 1, "name": "A"}, {"id": 0}], "links": [{"source": "0", "target": 1}]}`, "0-1 1=A"},
		{"names", "", `{"nodes": [{"id": 0, "name": "a"}, {"id": 1, "name": "b"}], "links": [{"source": "a", "target": "b"}]}`, "a-b"},
		{"whole nodes at the ends", "", `{"nodes": ["a", "b"], "links": [{"source": {"id": "a", "name": "x"}, "target": {"x": [1], "id": "b"}}]}`, "a-b"},
		{"graphology", "", `{"nodes": [{"key": "a", "attributes": {"label": "A"}}], "edges": [{"attributes": {"source": "web", "weight": 2}, "source": "a", "target": "b"}]}`, "a-b:2 a=A"},
		{"Cytoscape.js", "", `{"data": {}, "elements": {"nodes": [{"data": {"id": "a"}}], "edges": [{"data": {"id": "e", "source": "a", "target": "b"}}]}}`, "a-b"},
		{"one list of elements", "", `[{"data": {"id": "c"}}, {"data": {"id": "a"}}, {"data": {"id": "e", "source": "a", "target": "b"}}]`, "a-b c"},
		{"JSON Graph Format", "", `{"graph": {"nodes": {"a": {"label": "A"}, "b": {}}, "edges": [{"source": "a", "target": "b"}]}}`, "a-b a=A"},
		{"a list of one graph", "", `{"graphs": [{"nodes": [{"id": "a"}, {"id": "b"}], "edges": [{"source": "a", "target": "b"}]}]}`, "a-b"},
		{"a list of two graphs", "", `{"graphs": [{"edges": [{"source": "a", "target": "b"}]}, {}]}`, "!second graph"},
		{"vis.js", "", `{"edges": [{"to": 1, "from": 2}]}`, "1-2"},
		{"tuples", "", `{"nodes": [{"id": [0, "a"]}, {"id": [1, 1]}], "links": [{"source": [0, "a"], "target": [1, 1]}]}`, `[0,"a"]-[1,1]`},
		{"a list of targets", "", `{"nodes": ["a", "b", "c"], "links": [{"source": "a", "target": ["b", "c"]}]}`, "!one source and one target"},
		{"columns", "", `{"edges": {"source": [1, 2], "target": [2, 3]}}`, "!object of its own"},
		{"unrelated nodes", "", `{"nodes": [{"id": "x"}], "links": [{"source": "a", "target": "b"}]}`, "!no node's id"},
		{"two lists", "", `{"links": [{"source": 1, "target": 2}], "edges": [{"source": 1, "target": 3}]}`, "!second list"},
		{"Python's NaN", "", `{"nodes": [{"id": "NaN", "x": [NaN]}, {"id": "a"}], "links": [{"source": "NaN", "target": "a", "t": -Infinity}]}`, "NaN-a"},
		{"NaN as an id", "", `{"links": [{"source": 1, "target": NaN}]}`, "!lacks a string or a number"},
		{"null weight", "", "{\"links\": [\n{\"source\": 1, \"target\": 2, \"weight\": null}]}", "!line 2: the weight"},
		{"adjacency", "", `{"nodes": [{"id": 1}], "adjacency": [[]]}`, "!node-link form"},
	},
	"ndjson": {
		{"a first edge longer than the head", "", strings.Repeat(`{"note": "`+strings.Repeat("x", 70_000)+`", "src": 1, "dst": 2}`+"\n", 2), "1-2"},
		{"measurements", "", `{"x": 1.5, "y": 2}` + "\n" + `{"x": 2.5, "y": 3}`, "!not like node ids"},
		{"a whole first measurement", "", `{"x": 1, "y": 2}` + "\n" + `{"x": 2.5, "y": 3}`, "!not like node ids"},
		{"a stacked matrix", "", `{"level_0": "a", "level_1": "b", "0": 2}`, "a-b:2"},
		{"NaN across the windows", "", strings.Repeat(`{"src":1,"dst":2,"x":[NaN,Infinity,NaN]}`+"\n", 20_000), "1-2"},
		{"ends after many attributes", "", strings.Repeat("{"+numbered(10_000, `"attribute%d": 5, `)+`"source": 1, "target": 2}`+"\n", 2), "1-2"},
		{"times under start and end", "", `{"start": "09:00", "end": "10:00", "caller": "a", "callee": "b"}`, "a-b"},
		{"any order", "", "{\"dst\": 12345678901234567890, \"src\": 7}\n\n{\"src\": \"7\", \"weight\": \"2\", \"dst\": \"007\", \"links\": []}\n", "007-7:2 12345678901234567890-7:1"},
		{"Neo4j's whole graph", "", `{"type": "node", "id": "7", "labels": ["P"], "properties": {"source": "x"}}
			{"type": "relationship", "id": "0", "properties": {"from": 1999, "to": 2004}, "start": {"id": "1"}, "end": {"id": "2"}}`, "1-2 7"},
		{"a list in the first edge", "", "{\"src\": 1, \"dst\": 2, \"links\": []}\n{\"src\": 2, \"dst\": 3}\n", "1-2 2-3"},
		{"records in an array", "", `[{"a": 1, "b": 2, "count": 3}, {"b": 2, "a": 3, "count": 1}]`, "1-2:3 2-3:1"},
		{"arrays", "", "[\"a\", \"b\", 2]\n[\"b\", \"c\", {\"weight\": 3}]\n", "a-b:2 b-c:3"},
		{"named", "source=p&target=q&target_prefix=x", `{"t": 5, "p": 1, "q": 1}`, "1-x1"},
		{"comment", "", "// edges\n{\"src\":1,\"dst\":2} \n", "!a comment or a Markdown fence"},
		{"unnamed", "", "{\"t\": 5, \"p\": 1, \"q\": 2}\n{\"t\": 5, \"p\": 1, \"q\": 3}\n", "!source and target"},
		{"columns", "", `{"source": [1, 2], "target": [2, 3]}`, "!object of its own"},
		{"null", "", "{\"src\": 1, \"dst\": 2}\n{\"src\": 1, \"dst\": null}\n", "!line 2: edge 2 lacks"},
	},
	"csv": {
		{"Neo4j's whole graph", "", "_id,_labels,score,_start,_end,_type,from,to\n1,:P,5,,,,,\n7,:P,6,,,,,\n,,,1,2,KNOWS,1999,2004\n", "1-2 7"},
		{"half an edge from Neo4j", "", "_id,_start,_end\n1,,\n2,1,\n", "!line 3"},
	},
	// These only resemble a format above.
	"edgelist": {
		{"a gene", "", "PAR1 F2\nF2 PAR3\nPAR3 PAR1\n", "F2-PAR1 F2-PAR3 PAR1-PAR3"},
		{"as many rows as the first id", "", "3 1\n1 2\n2 3\n1 3\n", "1-2 1-3 2-3"},
		{"kinds of edges", "", "a b friend\nb c friend\nc a foe\n", "a-b a-c b-c"},
		{"a star with kinds", "", "a hub friend\nb hub foe\nc hub foe\n", "a-hub b-hub c-hub"},
		{"a star with weights", "", "a hub 1\nb hub 2\nc hub 3\n", "a-hub:1 b-hub:2 c-hub:3"},
		{"named columns", "", "source interaction target\na pp b\nb pp c\n", "a-b b-c"},
		{"chosen columns", "source=1&target=3&weight=4", "a pp b 2\nb pp c 3\n", "a-b:2 b-c:3"},
		{"the word graph", "", "graph node\nnode edge\n", "edge-node graph-node"},
	},
}

func TestFormatDialects(t *testing.T) {
	for format, cases := range formatCases {
		for _, c := range cases {
			t.Run(format+"/"+c.name, func(t *testing.T) {
				d, err := formatRead(t, strings.NewReader(c.file), c.query, graphio.Config{})
				if words, refused := strings.CutPrefix(c.want, "!"); refused {
					if fault, ok := errors.AsType[*graphio.Error](err); !ok || !strings.Contains(fault.Detail, words) {
						t.Errorf("got the error %v, want one with %q", err, words)
					}
					return
				}
				if err != nil {
					t.Fatal(err)
				}
				if got := formatSummary(d); got != c.want || d.Info.ReadAs.Input != format {
					t.Errorf("read as %s: %s, want %s", d.Info.ReadAs.Input, got, c.want)
				}
			})
		}
	}
}

// In the sample, rows from 1 are all among names from 0. Only the last row shows that they are other ids.
func TestMatrixLongerThanTheSample(t *testing.T) {
	const n = 260
	var text strings.Builder
	for column := range n {
		fmt.Fprintf(&text, ",%d", column)
	}
	for row := range n {
		cells := slices.Repeat([]string{"0"}, n)
		cells[row^1] = "1"
		fmt.Fprintf(&text, "\n%d,%s", row+1, strings.Join(cells, ","))
	}
	d, err := formatRead(t, strings.NewReader(text.String()), "", graphio.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if edges := strings.Fields(formatSummary(d)); len(edges) != n/2 || !slices.Contains(edges, "1-2") || !slices.Contains(edges, "259-260") {
		t.Errorf("the edges are %v, want 1-2 to 259-260", edges)
	}
}
