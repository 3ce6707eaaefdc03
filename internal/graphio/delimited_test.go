package graphio

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

const (
	wordPath     = "a~b b~c"
	numberPath   = "1~2 2~3"
	weightedPath = "a~b=0.5 b~c=2"
)

// numberedRows writes a line for each number from 0.
func numberedRows(count int, row func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(row(i) + "\n")
	}
	return text.String()
}

var edgeLists = []struct{ name, text, query, want, note string }{
	{name: "commas", text: "a,b\nb,c\n", want: wordPath},
	{name: "tabs", text: "a\tb\nb\tc", want: wordPath},
	{name: "pipes", text: "Ann Lee|Bo\nBo|Cy Ode\n", want: "Ann Lee~Bo Bo~Cy Ode"},
	{name: "aligned spaces", text: "  1   2\n  2 \t 3  \n", want: numberPath},
	{name: "spaces and tabs mixed", text: "1 2\t5\n2 3\t6\n", want: "1~2=5 2~3=6"},
	{name: "spaces and a last tab", text: "1 2\t\n2 3\t\n", want: numberPath},
	{name: "spaces around fields", text: " a , b \nb ,  \"c\" \n", want: wordPath},
	{name: "names with spaces", text: "Ann Lee,Bo Ek\nBo Ek,Cy Ode\n", want: "Ann Lee~Bo Ek Bo Ek~Cy Ode"},
	{name: "names with commas", text: "Lee, Ann;Ek, Bo\nEk, Bo;Ode, Cy\n", want: "Ek, Bo~Lee, Ann Ek, Bo~Ode, Cy"},
	{name: "ids with pipes", text: "sp|1 sp|2\nsp|2 sp|3\n", want: "sp|1~sp|2 sp|2~sp|3"},
	{name: "semicolons in an extra column", text: "source,target,tags\na,b,x;y\nb,c,x;z\n", want: wordPath},
	{name: "quotes", text: "\"a,1\",\"b \"\"2\"\"\"\n\"b \"\"2\"\"\",\" c\"\n", want: ` c~b "2" a,1~b "2"`},
	{name: "quotes between spaces", text: "\"New York\" Oslo\nOslo \"La Paz\"\n", want: "La Paz~Oslo New York~Oslo"},
	{name: "quotes as text", text: "\"Big\" Al\t5\" disk\n5\" disk\tc\n", want: `"Big" Al~5" disk 5" disk~c`},
	{name: "line end in an id", text: "a,\"b\r\nx\"\r\na,c\r\n", want: "a~b\nx a~c", note: "several lines"},
	{name: "line end in an extra column", text: "from,to,text\na,b,\"x\ny,z\"\nb,c,\n", want: wordPath},
	{name: "numbers are text", text: "7,007\n7,7.0\n7,+7\n7,99999999999999999999\n", want: "+7~7 007~7 7~7.0 7~99999999999999999999", note: `"7.0" and "7"`},
	{name: "accents in two forms", text: "e\u0301,a\na,\u00e9\n", want: "a~e\u0301 a~\u00e9", note: "byte by byte"},
	{name: "numbers far apart", text: "5 2147483646\n5 2147483647\n123456789 5\n", want: "123456789~5 2147483646~5 2147483647~5"},
	{name: "no-break space", text: "a\u00a0b,c\nc,a b\n", want: "a b~c a\u00a0b~c", note: "byte by byte"},
	{name: "rounded ids", text: "1.23457E+11,5\n", want: "1.23457E+11~5", note: "rounded"},
	{name: "open brackets under a header", text: "from,to\n(a,b\n", want: "(a~b"},
	{name: "one row", text: "ann,bo\n", want: "ann~bo"},

	{name: "byte-order mark", text: "\ufeffSource,Target\r\na,b\r\nb,c", want: wordPath},
	{name: "UTF-16", text: "\xff\xfea\x00\t\x00\xe9\x00\r\x00\n\x00", want: "a~é"},
	{name: "charset", text: "a,\xe9\n", query: "charset=windows-1252", want: "a~é"},
	{name: "old Mac line ends", text: "a,b\rb,c\r", want: wordPath},
	{name: "doubled returns", text: "1,2\r\r\n2,3\r\r\n", want: numberPath},
	{name: "empty rows and columns", text: "\nsource,target,\n\na,b,\n  \nb,c,\n,,\n", want: wordPath},
	{name: "Excel's first line", text: "sep=;\na,1;b\nb;c\n", want: "a,1~b b~c"},
	{name: "title", text: "Friends of 2024,,\n,,\nSOURCE,TARGET,WEIGHT\na,b,.5\nb,c,2\n", want: weightedPath, note: "title"},
	{name: "title that reads like a header", text: "Flights from Oslo to Rome\nsrc,dst\na,b\nb,c\n", want: wordPath, note: "title"},
	{name: "title with a delimiter", text: "Exported,Monday\n\nfrom,to\na,b\nb,c\n", want: wordPath, note: "title"},
	{name: "title above other names", text: "Report\nlender,debtor\n1,2\n2,3\n", want: numberPath, note: "title"},
	{name: "two rows of names", text: "Details,,Values\nsource,target,weight\na,b,.5\nb,c,2\n", want: weightedPath, note: "title"},
	{name: "joined files", text: "from,to\na,b\n\ufefffrom,to\nb,c\nfrom,to\n", want: wordPath, note: "repeat the header are no edges: 2"},

	{name: "decimal commas", text: "a;b;0,5\nb;c;2\n", want: weightedPath},
	{name: "decimal commas between spaces", text: "a b 0,5\nb c 2,0\n", want: weightedPath},
	{name: "points between thousands", text: "a;b;1.234\nb;c;2.000,5\n", want: "a~b=1234 b~c=2000.5"},
	{name: "commas between thousands", text: "a,b,\"1,234\"\nb,c,0.5\n", want: "a~b=1234 b~c=0.5"},
	{name: "no-break spaces between thousands", text: "a;b;1\u00a0234,5\nb;c;2\u202f000\n", want: "a~b=1234.5 b~c=2000"},
	{name: "three decimals after a comma", text: "a;b;1,125\nb;c;2\n", want: "a~b=1.125 b~c=2"},
	{name: "a longer name for the weight", text: "from,to,total weight\na,b,.5\nb,c,2\n", want: weightedPath},
	{name: "a node's weight", text: "from,to,from_weight\na,b,.5\nb,c,2\n", want: wordPath, note: "not taken"},
	{name: "exponents", text: "a b 5E-01\nb c 2e0\n", want: weightedPath},
	{name: "weights add up", text: "a b .25\nb a .25\nb c 2\nc c 9\na c 0\n", want: weightedPath, note: "weight 0"},
	{name: "repeats count once", text: "a b\nb a\nb c\n", want: wordPath},
	{name: "repeats are counted", text: "a b\nb a\nb c\n", query: "repeats=count", want: "a~b=2 b~c=1"},
	{name: "weights ignored", text: "a b -1\nb c\n", query: "weight=none", want: wordPath},
	{name: "large weights", text: "a b 1000000000\nb c 2000000000\n", want: "a~b=1e+09 b~c=2e+09"},
	{name: "Unix times", text: "1 2 1082040961\n2 3 1082155839\n", want: numberPath, note: "weight=3"},
	{name: "Unix times as weights", text: "1 2 1082040961\n", query: "weight=3", want: "1~2=1.082040961e+09"},
	{name: "dates", text: "1 2 2024-01-31 10:00\n2 3 2024-02-01\n", want: numberPath, note: "Only 2 of the 4"},
	{name: "unknown numbers", text: "source,target,time\na,b,5\nb,c,6\n", want: wordPath, note: `"time" were not taken`},
	{name: "words under a weight's name", text: "source,target,value\na,b,kin\nb,c,foe\n", want: wordPath},

	{name: "words above numbers", text: "lender debtor\n1 2\n2 3\n", want: numberPath},
	{name: "a word above weights", text: "a,b,weight\na,b,.5\nb,c,2\n", want: weightedPath},
	{name: "nouns", text: "person,friend\nann,bo\nbo,cy\n", want: "ann~bo bo~cy"},
	{name: "numbered names", text: "node1,node2\na,b\nb,c\n", want: wordPath},
	{name: "ids like numbered names", text: "node1,node2\nnode3,node4\n", want: "node1~node2 node3~node4"},
	{name: "ids like usual names", text: "u v\nv w\n", want: "u~v v~w"},
	{name: "usual names further down", text: "a,b\nfrom,to\nto,a\n", want: "a~b a~to from~to"},
	{name: "first row with the ids' pattern", text: "Ann Lee,Bo Ek\nCy Ode,Di Fa\nDi Fa,Ed Go\n", want: "Ann Lee~Bo Ek Cy Ode~Di Fa Di Fa~Ed Go"},
	{name: "unconnected words", text: "ann,bo\ncyrus,di\n", want: "ann~bo cyrus~di"},
	{name: "header forced", text: "x,a\na,b\nb,c\n", query: "header=true", want: wordPath},
	{name: "header forced on a comment", text: "#from to\n1 2\n2 3\n", query: "header=true", want: numberPath},
	{name: "a column without a name", text: "from,to,\na,b,\nb,c,check this\n", want: wordPath},
	{name: "header denied", text: "from,to\nto,c\n", query: "header=false", want: "c~to from~to"},
	{name: "columns by name", text: "when,how,q,p\n1,.5,b,a\n2,2,c,b\n", query: "source=P&target=q&weight=how", want: weightedPath},
	{name: "columns by number", text: "x a b\ny b c\n", query: "source=2&target=3", want: wordPath},
	{name: "columns reversed", text: "weight,target,source\n.5,b,a\n2,c,b\n", want: weightedPath},
	{name: "other names reversed", text: "weight,debtor,lender\n.5,b,a\n2,c,b\n", want: weightedPath},
	{name: "a time first", text: "timestamp,lender,debtor\n7,a,b\n8,b,c\n", want: wordPath},
	{name: "a table that refers to itself", text: "id,parent_id,name\n1,2,x\n2,3,y\n", want: numberPath},
	{name: "German names", text: "Gewicht;Ziel;Quelle\n0,5;b;a\n2;c;b\n", want: weightedPath},
	{name: "prefixes", text: "17,17\n", query: "source_prefix=a&target_prefix=d", want: "a17~d17"},
	{name: "two kinds of numbers", text: "userId,movieId\n1,2\n2,3\n", want: numberPath, note: "source_prefix"},

	{name: "comments", text: "# by \"me, 2024\n%x\n1 2\n  # more\n#2 9\n2 3 # why\n", want: numberPath},
	{name: "a commented row", text: "a,b\n#a,c\nb,c\n", want: wordPath},
	{name: "hashtags", text: "#go,#rust\n#rust,#zig\n", want: "#go~#rust #rust~#zig"},
	{name: "hashtags and comments", text: "#tags\n# by me\nann #go\n#go bo\n", want: "#go~ann #go~bo"},
	{name: "hashtags as sources", text: "#go,ann\n#zig,ann\n", want: "#go~ann #zig~ann"},
	{name: "marks above numbers", text: "#nodes #edges\n1 2\n2 3\n", want: numberPath},
	{name: "comments denied", text: "a,b\n#c,b\n", query: "comment=none", want: "#c~b a~b"},
	{name: "another comment mark", text: "//x,y\na,b\n#c,b\n", query: "comment=//", want: "#c~b a~b"},
	{name: "a long preamble", text: strings.Repeat("# licence\n", 20_000) + "from to\n1 2\n2 3\n", want: numberPath},

	{name: "two pairs of names", text: "caller,callee,start,end\na,b,9,10\nb,c,9,11\n", want: wordPath},
	{name: "times under from and to", text: "from,to,payer,payee\n2024-01-01,2024-02-01,a,b\n2024-01-02,2024-02-02,b,c\n", want: wordPath},
	{name: "times beside stations", text: "start,end,start_station,end_station\n9:00,9:10,a,b\n9:05,9:20,b,c\n", want: wordPath},
	{name: "marks in another column", text: "room,source,target\n#x,a,b\n#note\n%y,b,c\n", want: wordPath},
	{name: "marks in a time column", text: "date,lender,debtor\n#N/A,a,b\n#N/A,b,c\n", query: "header=true", want: wordPath},
	{name: "marks beside chosen columns", text: "x,a,b\n#y,b,c\n", query: "source=2&target=3", want: wordPath},
	{name: "a stacked matrix", text: "level_0,level_1,0\na,b,.5\nb,c,2\n", want: weightedPath},
	{name: "a series without names", text: ",,0\na,b,.5\nb,c,2\n", want: weightedPath},
	{name: "a frame without names", text: "0,1,2\na,b,.5\nb,c,2\n", want: weightedPath},
	{name: "a similarity", text: "item1,item2,cosine_similarity\na,b,.5\nb,c,2\n", want: weightedPath},
	{name: "an index of overlap", text: "from,to,Jaccard index,p_value\na,b,.5,1\nb,c,2,1\n", want: weightedPath},
	{name: "negative weights dropped", text: "a b .5\nb c 2\nc a -1\n", query: "negative=drop", want: weightedPath, note: "negative weight are no edges: 1"},
	{name: "repeats beside weights", text: "a b .5\nb c 2\n", query: "repeats=count", want: weightedPath, note: "does nothing"},
	{name: "ids in two cases", text: "from,to\nAnn,b\nb,ANN\n", want: "ANN~b Ann~b", note: `"ANN" and "Ann"`},
	{name: "ids with spare spaces", text: `[["a b", "c"], ["c", "a  b "]]`, want: "a  b ~c a b~c", note: "byte by byte"},
	{name: "NodeXL's names", text: ",,Visual Properties,\nVertex 1,Vertex 2,Width,Edge Weight\na,b,,.5\nb,c,,2\n", want: weightedPath},

	{name: "an index, and a frame without names", text: ",0,1,2\n0,a,b,.5\n1,b,c,2\n", want: weightedPath},
	{name: "dates under any name", text: "played,home,away\n2024-01-01,a,b\n2024-01-02,b,c\n", want: wordPath},
	{name: "ids with a point", text: "1501.00001 1501.00002\n1501.00002 1501.00003\n", want: "1501.00001~1501.00002 1501.00002~1501.00003"},
	{name: "only the nodes 0 and 1", text: "0 1 5\n1 0 3\n0 1 2\n", want: "0~1=10"},
	{name: "numbers above fractions", text: "0,1,2\n" + strings.Repeat("1,2,0.5\n", 10), want: "1~2=5"},
	{name: "sparse ids and other numbers", text: "lender,debtor,km,level\n900,17,3,1\n40,800,9,2\n", want: "17~900 40~800"},
	{name: "a sorted list from 0", text: "0,1\n" + strings.Repeat("1,2\n", 10), want: "0~1 1~2"},

	{name: "times in a frame without names", text: "0,1,2\na,b,1700000123\nb,c,1700004567\n", want: "a~b b~c"},
	{name: "rows numbered under Nr", text: "Nr,Student,Partner\n1,a,b\n2,b,c\n4,c,d\n", want: "a~b b~c c~d"},
	{name: "ids under Nr", text: "Nr,Project,Role\n100,p,lead\n101,q,aide\n104,p,aide\n", want: "100~p 101~q 104~p"},
	{name: "columns numbered from 0", text: "column_0,column_1,column_2\na,b,.5\nb,c,2\n", want: weightedPath},
	{name: "times under a made-up name", text: "V1,V2,V3\n1,2,1082040961\n2,3,1082155839\n", want: numberPath, note: "not taken"},
	{name: "rows numbered under a mark", text: "#,mentor,pupil\n1,1,2\n2,2,3\n", want: numberPath},
	{name: "ids in brackets", text: "user,item\na,[Item 1]\nb,[Item 1]\n", want: "[Item 1]~a [Item 1]~b"},
	{name: "the smaller id first, beside texts", text: "from,to,label,title\n" + numberedRows(10, func(i int) string { return fmt.Sprintf("%d,%d,l%d,t%d", 1+i%2, 2+i%2, i, i) }), want: numberPath},
	{name: "a mark in the name of another column", text: "%identity,query,hit\n9.5,a,b\n7.5,b,c\n", query: "source=2&target=3", want: wordPath},
	{name: "a sorted list with other numbers", text: "from,to,km,lanes\n" + strings.Repeat("1,2,70,2\n", 5) + strings.Repeat("2,3,90,3\n", 5), want: numberPath},

	{name: "Gephi", text: "Source,Target,Type,Id,Label,timeset,Weight\na,b,Directed,0,,,0.5\nb,c,Directed,1,,,2.0\n", want: weightedPath},
	{name: "Neo4j", text: ":START_ID,weight:float,:END_ID,:TYPE\na,.5,b,KNOWS\nb,2,c,KNOWS\n", want: weightedPath},
	{name: "Neo4j with id spaces", text: ":START_ID(Actor),:END_ID(Film)\n1,1\n", want: "left:1~right:1"},
	{name: "STRING", text: "protein1 protein2 fusion combined_score\na b 0 .5\nb c 7 2\n", want: weightedPath},
	{name: "STRING's export", text: "#node1\tnode2\tnode1_string_id\tnode2_string_id\tcombined_score\na\tb\t9.1\t9.2\t.5\nb\tc\t9.2\t9.3\t2\n", want: weightedPath},
	{name: "pandas", text: ",source,target,weight\n0,a,b,0.5\n1,b,c,2.0\n", want: weightedPath},
	{name: "pandas with other names", text: ",lender,debtor\n0,1,2\n1,2,3\n", want: numberPath},
	{name: "pandas without names", text: ",0,1\n0,1,2\n1,2,3\n", want: numberPath},
	{name: "pandas without names or index", text: "0,1\na,b\nb,c\n", want: wordPath},
	{name: "pandas saved twice", text: ",Unnamed: 0,lender,debtor\n0,0,1,2\n1,1,2,3\n", want: numberPath},
	{name: "R's write.csv", text: "\"\",\"V1\",\"V2\"\n\"1\",1,2\n\"2\",2,3\n", want: numberPath},
	{name: "R's write.table", text: "\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n", want: wordPath},
	{name: "SNAP", text: "# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n", want: numberPath},
	{name: "SNAP with signs", text: "# FromNodeId\tToNodeId\tSign\n1\t2\t1\n2\t3\t-1\n", want: numberPath, note: "Sign"},
	{name: "commented names", text: "# source, target, age, weight\na,b,7,.5\nb,c,8,2\n", want: weightedPath},
	{name: "KONECT", text: "% asym positive\n% 2 3 3\n1 2 4 1247658439\n2 3 5 1247658440\n", want: "1~2=4 2~3=5"},
	{name: "KONECT unweighted", text: "% sym unweighted\n1 2 1 1247658439\n2 3 1 1247658440\n", want: numberPath},
	{name: "KONECT bipartite", text: "% bip unweighted\n1 1 \n1 2 \n", want: "left:1~right:1 left:1~right:2"},
	{name: "a size line", text: "% x\n3 3 2\n1 2\n2 3\n", want: numberPath, note: "size"},
	{name: "NetworkX", text: "a b {'kind': 'x, y: z', 'in': {'weight': 7}, 'weight': np.float64(0.5)}\nb c {'weight': 2}\nc d {}\n", want: weightedPath + " c~d=1"},
	{name: "NetworkX with commas", text: "a,b,{'x': 1, 'value': 0.5}\nb,c,{'x': 1, 'value': 2}\n", want: weightedPath},
	{name: "NetworkX with few attributes", text: "1 2\n2 3 {'weight':7}\n3 4\n", want: "1~2=1 2~3=7 3~4=1"},
	{name: "NetworkX unweighted", text: "1 2 {}\n2 3 {}\n", want: numberPath},
	{name: "a Cypher query", text: "a.name, b.name\n\"a\", \"b\"\n\"b\", \"c\"\n", want: wordPath},
	{name: "names beside ids, in a comment", text: "# Drug ID\tDrug Name\tGene ID\nd1\tAspirin\t5\nd1\tAspirin\t6\n", want: "5~d1 6~d1"},
	{name: "PSI-MITAB", text: "#ID(s) interactor A\tID(s) interactor B\tAlt. ID(s) interactor A\tAlt. ID(s) interactor B\na\tb\tx\ty\nb\tc\ty\tz\n", want: wordPath},
	{name: "numbered actions", text: "ACTIONID\tUSERID\tTARGETID\n0\t1\t2\n1\t2\t3\n", want: numberPath},
	{name: "a score that most rows lack", text: "from,to,score\na,b,-\nb,c,-\nb,a,0.4\n", want: wordPath, note: "most edges"},
	{name: "payments", text: "step,type,nameOrig,nameDest\n1,cash,a,b\n1,cash,b,c\n", want: wordPath},
	{name: "sections", text: "# 1\n1 2\n# 2\n2 3\n#\n3 2\n", want: numberPath},
	{name: "NetworkX with a key", text: "a b {'km': 0.5, 'weight': 1}\nb c {'km': 2}\n", query: "weight=km", want: weightedPath},
}

func TestEdgeLists(t *testing.T) {
	for _, c := range edgeLists {
		t.Run(c.name, func(t *testing.T) {
			d, err := readString(t, c.text, c.query)
			if err != nil {
				t.Fatal(err)
			}
			if got := spell(d); got != c.want {
				t.Errorf("edges = %q, want %q", got, c.want)
			}
			if notes := strings.Join(d.Info.Notes, " "); !strings.Contains(notes, c.note) {
				t.Errorf("notes = %q, want %q among them", notes, c.note)
			}
		})
	}
}

var longWordList = numberedRows(30_000, func(i int) string { return fmt.Sprintf("n%d,n%d", i/2, i+1) })

var refusedLists = []struct {
	name, text, query, code string
	line                    int64
	mention                 string
}{
	{"nothing", " \n", "", input.CodeEmpty, 0, "empty"},
	{"comments only", "# a\n", "", input.CodeEmpty, 0, "comment=none"},
	{"header only", "source,target\n", "", input.CodeEmpty, 0, "header"},
	{"one field", "# x\n\n1 2\n3\n4 5\n", "", input.CodeInvalid, 4, "lacks a node id"},
	{"one field first", "3\n1 2\n4 5\n", "", input.CodeInvalid, 1, "lacks a node id"},
	{"one word first", "c\na b\nb c\n", "", input.CodeInvalid, 1, "lacks a node id"},
	{"unknown delimiter", "1:2\n2:3\n", "", input.CodeInvalid, 1, "delimiter"},
	{"empty id", "a,b,1\n,c,1\n", "", input.CodeInvalid, 2, "empty"},
	{"empty first id", ",b,1\nb,c,1\nc,d,1\n", "", input.CodeInvalid, 1, "empty"},
	{"totals row", "from,to,weight\na,b,1\nTotal,,1\n", "", input.CodeInvalid, 3, "empty"},
	{"unquoted comma", "from,to,kind\nLee, Ann,Bo,kin\nBo,Cy,kin\n", "", input.CodeInvalid, 2, "quotes"},
	{"unquoted space", "Oslo Rome\nRome Bern\nNew York Oslo\n", "", input.CodeInvalid, 3, "quotes"},
	{"unquoted spaces in most rows", "New York Oslo\nLa Paz Oslo\nOslo Rome\nLa Paz Rome\n", "", input.CodeInvalid, 3, "quotes"},
	{"spaces before attributes", "a b {}\nNew York b {}\nb c {}\n", "", input.CodeInvalid, 2, "fields"},
	{"open quote", "a,b\nb,\"c\nc,d\n", "", input.CodeInvalid, 2, "never closed"},
	{"text after a quote", "a,b\n\"b \\\"x\\\"\",c\nb,c\n", "", input.CodeInvalid, 2, "twice"},
	{"line after a quoted line end", "from,to\n\"a\nb\",c\nd\n", "", input.CodeInvalid, 4, "lacks"},
	{"late broken row", longWordList + "x\n", "", input.CodeInvalid, 30_001, "lacks"},
	{"late bad bytes", longWordList + "x,\xe9\n", "", input.CodeText, 30_001, "charset"},
	{"bad bytes", "a,b\nb,caf\xe9\n", "", input.CodeText, 2, "charset"},
	{"UTF-16 without a mark", "a\x00,\x00b\x00\n\x00", "", input.CodeText, 1, "charset"},
	{"long id", "a,b\nb," + strings.Repeat("x", 5000) + "\n", "", input.CodeTooLarge, 2, "4096"},

	{"negative weight", "a b 1\nb c -1\n", "", input.CodeWeight, 2, "negative"},
	{"NaN first", "a b NaN\nc d 1\n", "", input.CodeWeight, 1, "finite"},
	{"only NaN", "a b nan\nb c nan\n", "", input.CodeWeight, 1, "finite"},
	{"overflow", "a b 1\nb c 1e999\n", "", input.CodeWeight, 2, "finite"},
	{"word as a weight", "a b heavy\nb c 1\n", "", input.CodeWeight, 1, "not a number"},
	{"missing weight", "a b 1\nb c 1\nc d\n", "", input.CodeWeight, 3, "missing"},
	{"stray weight", "a b\nb c\nc d 1\n", "", input.CodeInvalid, 3, "weight"},
	{"None as a weight", "a b {'weight': None}\n", "", input.CodeWeight, 1, "not a number"},
	{"sum overflows", "a b 1e308\nb c 1e308\n", "", input.CodeWeight, 0, "add up"},

	{"header or edge", "lender,debtor\nann,bo\nbo,cy\n", "", input.CodeAmbiguous, 1, "header=true"},
	{"comment or row", "ann,bo\nbo,cy\n#go,cy\n", "", input.CodeAmbiguous, 3, "comment=none"},
	{"comment or first row", "#go,cy\nann,bo\nbo,cy\n", "", input.CodeAmbiguous, 1, "comment=none"},
	{"late hashtags", longWordList + "#go,#zig\n", "", input.CodeAmbiguous, 30_001, "comment=none"},
	{"comma or semicolon", "a,b,x;y\nb,c,x;z\n", "", input.CodeAmbiguous, 1, "delimiter=comma"},
	{"comma in a weight", "a\tb\t1,234\nb\tc\t5\n", "", input.CodeAmbiguous, 1, "thousands"},
	{"point in a weight", "a;b;5\nb;c;1.234\n", "", input.CodeAmbiguous, 2, "thousands"},
	{"two weights", "from,to,score,count\na,b,1,2\n", "", input.CodeAmbiguous, 0, "weight=none"},
	{"years", "a b 1999\nb c 2004\n", "", input.CodeAmbiguous, 1, "weight=3"},
	{"a clock", numberedRows(50, func(i int) string { return fmt.Sprint(i%7, i%5+7, i*i*9) }), "", input.CodeAmbiguous, 1, "weight=3"},
	{"a time first", "1385982020 454 640\n1385982020 1 454\n1385982040 640 2\n", "", input.CodeAmbiguous, 1, "source=2&target=3"},
	{"seconds first", numberedRows(40, func(i int) string { return fmt.Sprint(140+i/3*20, 1101+i%7, 1102+i%7+i%3) }), "", input.CodeAmbiguous, 1, "source=2&target=3"},
	{"a key first", "match,home,guest\n" + numberedRows(9, func(i int) string { return fmt.Sprintf("%d,t%d,t%d", i, i%5, (i+1)%5) }), "", input.CodeAmbiguous, 2, "source=home&target=guest"},
	{"kinds first", numberedRows(9, func(i int) string { return fmt.Sprintf("air,410,p%d,%d,p%d", i%5, i%5, (i+1)%5) }), "", input.CodeAmbiguous, 1, "source=3&target=5"},
	{"LGL", "# a\nb 1\nc 2\n# b\nc 3\n", "", input.CodeUnsupported, 2, "LGL"},
	{"LGL with numbers", "# 0\n1 0.5\n2 2\n# 1\n2 3\n", "", input.CodeUnsupported, 2, "LGL"},
	{"TGF", "1 Ann\n2 Bo\n3 Cy\n#\n1 2\n2 3\n", "", input.CodeUnsupported, 1, "TGF"},
	{"Cytoscape's table", `"SUID","name","shared interaction","shared name"` + "\n" + `"7","a (pp) b","pp","a (pp) b"` + "\n", "", input.CodeUnsupported, 1, "Cytoscape"},
	{"an index without a header", "0,a,b\n1,b,c\n2,c,d\n", "", input.CodeAmbiguous, 1, "source=2&target=3"},
	{"counts first", "4 5\n1 2\n1 3\n1 4\n2 3\n2 4\n", "", input.CodeAmbiguous, 0, "header=true"},
	{"an index above numbers", numberedRows(12, func(i int) string { return fmt.Sprintf("%d,%d,%d", i, i/4, i/4+1+i%4) }), "", input.CodeAmbiguous, 1, "source=2&target=3"},
	{"spreadsheet error", "1,2\n#N/A,3\n2,3\n", "", input.CodeInvalid, 2, "#N/A"},
	{"one column of ids", "name,weight\na,1\n", "", input.CodeInvalid, 0, "two columns"},
	{"arrows", "1 -- 2;\n2 -- 3;\n", "", input.CodeAmbiguous, 1, "punctuation"},
	{"a mark after each row", "1,2;\n2,3;\n", "", input.CodeAmbiguous, 1, "punctuation"},
	{"a key or a node", "id,boss,office\n1,2,x\n2,3,y\n", "", input.CodeAmbiguous, 2, "source and target"},
	{"a comment mark as the delimiter", "sep=#\na#b\n#b\nb#c\n", "", input.CodeInvalid, 3, "empty"},
	{"triples", "a,knows,b\nb,likes,c\n", "", input.CodeAmbiguous, 1, "source=1&target=3"},
	{"tuples", "(0, 1) (0, 2) {}\n(0, 2) (1, 2) {}\n", "", input.CodeAmbiguous, 1, "bracket"},
	{"adjacency list", "a b c d\nb c d\nc d\n", "", input.CodeAmbiguous, 1, "adjacency list"},
	{"matrix", "0,1,1\n1,0,1\n1,1,0\n", "", input.CodeAmbiguous, 1, "matrix"},
	{"two usual pairs", "sender,receiver,origin,destination\na,b,x,y\n", "", input.CodeAmbiguous, 0, "source and target"},
	{"times under the only pair", "lender,debtor,start,end\na,b,5,9\nb,c,7,8\n", "", input.CodeAmbiguous, 2, "source=lender"},
	{"a comment in the form of a row", "room,source,target\nx,a,b\n# 1,b,c\n", "", input.CodeAmbiguous, 3, "comment=none"},
	{"a count without a name", "lender,debtor,0\nann,bo,1\nbo,cy,2\n", "", input.CodeAmbiguous, 1, "header=true"},
	{"lists of neighbors", "a\tb,c\nb\ta,c\nc\ta,b\n", "", input.CodeAmbiguous, 1, "input=adjacency"},
	{"lists of one length", numberedRows(9, func(i int) string { return fmt.Sprint(i, (i+1)%9, (i+3)%9, (i+4)%9) }), "", input.CodeAmbiguous, 1, "input=adjacency"},
	{"nearest neighbors", numberedRows(300, func(i int) string { return fmt.Sprint(i, 900+i*7%500, 900+i*11%500, 900+i*13%500) }), "", input.CodeAmbiguous, 1, "input=adjacency"},
	{"incidence", ",x,y\nann,1,0\nbo,1,1\ncy,0,1\n", "", input.CodeAmbiguous, 2, "input=incidence"},
	{"measurements with a gap", "size_a,size_b\n1.5,2.5\n3.1,n/a\nn/a,4.2\n2.5,1.5\n0.5,3.5\n", "", input.CodeAmbiguous, 2, "input=vectors"},
	{"counts by name", "doc,cat,dog\nd1,3,0\nd2,5,7\nd3,0,2\n", "", input.CodeAmbiguous, 2, "input=incidence"},
	{"measurements", "length,width\n1.5,2.0\n3.1,4.2\n", "", input.CodeAmbiguous, 2, "input=vectors"},
	{"measurements with names", "name,x1,x2\na,1.5,2.0\nb,3.1,4.2\n", "", input.CodeAmbiguous, 2, "input=vectors"},
	{"whole measurements", "age,height,mass,pulse\n31,170,70,60\n45,182,91,72\n", "", input.CodeAmbiguous, 2, "input=vectors"},
	{"numbers that may be names", "0,1,2\n" + numberedRows(12, func(i int) string { return fmt.Sprintf("%d,%d,3", i*5%7, 7+i) }), "", input.CodeAmbiguous, 1, "header=true"},
	{"two weights, one of them negative", "from,to,correlation,jaccard\na,b,-1,1\nb,c,1,1\n", "", input.CodeAmbiguous, 0, "weight"},
	{"an unknown header and a key", "ticket,reporter,assignee\n" + numberedRows(9, func(i int) string { return fmt.Sprintf("T-%d,%c,%c", i, 'a'+i%5, 'a'+(i+1)%5) }), "", input.CodeAmbiguous, 1, "source=2&target=3"},
	{"hours under from and to", "lender,debtor,from,to\n" + numberedRows(9, func(i int) string { return fmt.Sprintf("p%d,p%d,%d,%d", i%5, (i+1)%5, i, i+2) }), "", input.CodeAmbiguous, 2, "source=lender"},
	{"numbers ahead of from and to", "lender,debtor,from,to\n" + numberedRows(20, func(i int) string { return fmt.Sprintf("%d,%d,%d,%d", 900+i*7%20, 950+i, i*3%20, 30+i) }), "", input.CodeAmbiguous, 2, "source=lender"},
	{"numbers after from and to", "from,to,lender,debtor\n" + numberedRows(20, func(i int) string { return fmt.Sprintf("%d,%d,%d,%d", i*3%20, 30+i, 900+i*7%20, 915+i) }), "", input.CodeAmbiguous, 2, "source=lender"},
	{"months after from and to", "from,to,lender,debtor\n" + numberedRows(9, func(i int) string { return fmt.Sprintf("%d-Feb-2024,March 202%d,p%d,q%d", i+1, i, i, i) }), "", input.CodeAmbiguous, 2, "source=lender"},
	{"a pair of attributes", "lender,debtor,from_dept,to_dept\n" + numberedRows(9, func(i int) string { return fmt.Sprintf("p%d,p%d,d%d,d%d", i, i+1, i%2, i%3) }), "", input.CodeAmbiguous, 2, "source=lender"},
	{"ages beside sparse ids", "person,friend,age1,age2\n" + numberedRows(40, func(i int) string {
		return fmt.Sprintf("%d,%d,%d,%d", 8000+i*37%101, 9000+i*41%103, 20+i*7%13, 20+i*5%17)
	}), "", input.CodeAmbiguous, 2, "source=person"},
	{"rows or students under Nr", "Nr,Student,Course\n1,70,a\n2,70,b\n4,80,a\n", "", input.CodeAmbiguous, 2, "source=Student"},
	{"years in a frame without names", "0,1,2\na,b,1998\nb,c,2004\n", "", input.CodeAmbiguous, 0, "a time or a weight"},
	{"a name between a node and its parent", "Badge,Name,Boss\n101,a,\n102,b,101\n103,c,101\n104,d,103\n", "", input.CodeAmbiguous, 2, "source=Badge&target=Boss"},
	{"rows numbered under No.", "No.,actor,partner\n1,1,2\n2,2,3\n3,1,3\n", "", input.CodeAmbiguous, 2, "source=actor"},
	{"a broken row above vectors", "\"a\"b,c\n1.5,2\n2.5,3\n", "input=vectors", input.CodeInvalid, 1, "quote"},
	{"colors", "r,g,b\n" + numberedRows(9, func(i int) string { return fmt.Sprintf("%d,%d,%d", i*97%256, i*59%256, i*151%256) }), "", input.CodeAmbiguous, 2, "input=vectors"},
	{"points with ids", "id,x,y\n" + numberedRows(9, func(i int) string { return fmt.Sprintf("%d,%d,%d", i, i*59%256, i*151%256) }), "", input.CodeAmbiguous, 2, "input=vectors"},
	{"counts under paired names", "gene,ctrl_1,ctrl_2,treated\ng1,5,9,70\ng2,80,3,4\ng3,7,61,2\n", "", input.CodeAmbiguous, 2, "input=vectors"},
	{"people with a category", "name,sex,age\n" + numberedRows(9, func(i int) string { return fmt.Sprintf("p%d,%c,%d", i, "mf"[i%2], 20+i*7%9) }), "", input.CodeAmbiguous, 2, "input=vectors"},
	{"ticks and gaps", "person,chess,golf\nann,,\nbo,,x\ncy,x,x\ndi,x,\n", "", input.CodeAmbiguous, 2, "input=incidence"},
	{"signs as relations", numberedRows(12, func(i int) string { return fmt.Sprintf("%d %d %d", 10+i%7, i%2*2-1, 11+i%7) }), "", input.CodeAmbiguous, 1, "source=1&target=3"},
	{"many relations between numbers", numberedRows(12, func(i int) string { return fmt.Sprintf("%d,r%d,%d", i%7, i, i%7+1) }), "", input.CodeAmbiguous, 1, "source=1&target=3"},
	{"channels ahead of numbers", numberedRows(12, func(i int) string { return fmt.Sprintf("c%d,%d,%d", i%2, i%7, i%7+1) }), "", input.CodeAmbiguous, 1, "source=2&target=3"},
	{"two numbers that may be names", "0,1\n" + numberedRows(12, func(i int) string { return fmt.Sprintf("%d,%d", 9-i*5%7, 20-i) }), "", input.CodeAmbiguous, 1, "header=true"},
	{"three numbers above a sorted list", "0,1,2\n" + strings.Repeat("1,2,1\n", 10), "", input.CodeAmbiguous, 1, "header=true"},
	{"a category between numbers", "employee,dept,manager\n" + numberedRows(9, func(i int) string { return fmt.Sprintf("%d,d%d,%d", i+1, i%2, i/2) }), "", input.CodeAmbiguous, 2, "target=manager"},
	{"categories and measurements", "species,island,bill,mass\n" + numberedRows(9, func(i int) string { return fmt.Sprintf("s%d,i%d,%d.5,%d", i%2, i%3, i, 90+i) }), "", input.CodeAmbiguous, 2, "input=vectors"},
	{"measurements far apart", "age,height,weight\n" + numberedRows(9, func(i int) string { return fmt.Sprintf("%d,%d,70", 20+i*7%30, 160+i*11%30) }), "", input.CodeAmbiguous, 2, "input=vectors"},
	{"yes and no", ",p,q\nann,yes,no\nbo,yes,yes\ncy,no,yes\n", "", input.CodeAmbiguous, 2, "input=incidence"},
	{"a column for each friend", "name,friend1,friend2,friend3\n" + numberedRows(6, func(i int) string { return fmt.Sprintf("p%d,p%d,p%d,", i, (i+1)%6, (i+2)%6) }), "", input.CodeAmbiguous, 2, "input=adjacency"},
	{"numbered lists in a field", "node,neighbors\n" + numberedRows(12, func(i int) string { return fmt.Sprintf("%d,%d;%d", i, (i+1)%12, (i+2)%12) }), "", input.CodeAmbiguous, 2, "input=adjacency"},
	{"an index ahead of sparse edges", numberedRows(9, func(i int) string { return fmt.Sprintf("%d,%d,%d", i, i/3, 100+i*37%50) }), "", input.CodeAmbiguous, 1, "source=2&target=3"},
	{"a category between sparse ids", "lender,branch,debtor\n" + numberedRows(9, func(i int) string { return fmt.Sprintf("%d,b%d,%d", i/3, i%2, 50+i) }), "", input.CodeAmbiguous, 2, "target=debtor"},
	{"LGL with whole weights", "# 0\n1 4\n2 5\n# 1\n2 6\n", "", input.CodeUnsupported, 2, "LGL"},
	{"negative without weights", "a b\n", "negative=drop", input.CodeOption, 0, "does not apply"},
	{"a sheet of no workbook", "a b\n", "sheet=x", input.CodeOption, 0, "does not apply"},
	{"node table", "Id,Label\n1,Ann\n2,Bo\n", "", input.CodeInvalid, 1, "table of nodes"},
	{"unknown attribute", "a b {}\n", "weight=km", input.CodeOption, 0, "km"},
	{"unknown column", "from,to\na,b\n", "weight=km", input.CodeOption, 0, `"from", "to"`},

	{"web page", "<!DOCTYPE html>\n<p>a b</p>\n", "", input.CodeUnsupported, 0, "web page"},
	{"Markdown", "| from | to |\n|---|---|\n| a | b |\n", "", input.CodeUnsupported, 0, "Markdown"},
}

func TestRefusedLists(t *testing.T) {
	for _, c := range refusedLists {
		t.Run(c.name, func(t *testing.T) {
			d, err := readString(t, c.text, c.query)
			if err == nil {
				t.Fatalf("read as %.200q", spell(d))
			}
			checkRefusal(t, err, c.code, c.line, c.mention)
		})
	}
}

// Each fix of a refusal that asks for a choice must get the file read.
func TestFixesWork(t *testing.T) {
	for _, c := range refusedLists {
		_, err := readString(t, c.text, c.query)
		refusal, _ := errors.AsType[*Error](err)
		if c.code != input.CodeAmbiguous && c.name != "negative weight" {
			continue
		}
		if len(refusal.Fixes) == 0 && !strings.Contains(refusal.Detail, "remove") {
			t.Errorf("%s has no fixes", c.name)
		}
		for _, fix := range refusal.Fixes {
			query := url.Values{}
			for name, value := range fix {
				query.Set(name, value)
			}
			_, err := readString(t, c.text, query.Encode())
			// Read as vectors, a table still has its gaps, and the next refusal names the first.
			namesGap := strings.Contains(c.text, "n/a") && fix["input"] == input.Vectors && strings.HasPrefix(fmt.Sprint(err), "line 3:")
			if err != nil && !namesGap {
				t.Errorf("%s with %v: %v", c.name, fix, err)
			}
		}
	}
}

func TestFixesAreTriedOnTheHead(t *testing.T) {
	// Only the fixes that get past the head are offered, with whatever else they need.
	for text, want := range map[string]string{
		"from,to,score,count\na,b,-1,x1\nb,c,1,2\n":               "[map[negative:drop weight:score] map[weight:none]]",
		"ann:bob\nbob:cat\n":                                      "[map[delimiter::]]",
		"a,b,c,d\nb,c,d\nc,d\nd,e\n":                              "[map[input:adjacency]]",
		"a,b,c,d\nb,c,d\nc,d\n" + strings.Repeat("e,f\n", 40_000): "[map[input:adjacency]]",
	} {
		_, err := readString(t, text, "")
		if refusal, ok := errors.AsType[*Error](err); !ok || fmt.Sprint(refusal.Fixes) != want {
			t.Errorf("%.40q is refused with %#v, want the fixes %s", text, err, want)
		}
	}
}

func TestFirstRowIsDataIfItsIDsRecurAtTheEnd(t *testing.T) {
	d, err := readString(t, "hub,root\n"+longWordList+"root,n1\n", "")
	if err != nil {
		t.Fatal(err)
	}
	if _, found := d.Names.Lookup("hub"); !found {
		t.Error("the first row was dropped")
	}
}

func TestInfo(t *testing.T) {
	d, err := readString(t, "# one\nFrom;To;Weight\na;b;1\n% two\nb;a;2\nc;c;1\n", "")
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"nodes":3,"edges":1,"weighted":true,"total_weight":3,"self_loops":1,"merged_rows":1,"comment_lines":2,` +
		`"read_as":{"input":"csv","header":true,"delimiter":"semicolon","source":"From","target":"To","weight":"Weight"},"notes":[]}`
	if got, err := json.Marshal(d.Info); err != nil || string(got) != want {
		t.Errorf("info = %s, %v; want %s", got, err, want)
	}
}

func TestIDsWithRelationWordsAreNotSIF(t *testing.T) {
	const rows = "A binds B,x\nC binds D,x\nA binds B,C binds D\n"
	if d, err := readString(t, "source,target\n"+rows, ""); err != nil || d.Info.Nodes != 3 || d.Info.Edges != 3 {
		t.Errorf("with a header: %+v, %v", d, err)
	}
	_, err := readString(t, rows, "")
	checkRefusal(t, err, input.CodeAmbiguous, 0, "input=csv")
}
