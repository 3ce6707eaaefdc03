package graphio

import (
	"bytes"
	"regexp"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

const (
	saveAsCSV = "save the edges as CSV, and send that"
	unpackIt  = "unpack it and send the graph file itself, plain or compressed with gzip or zstd"
)

// unreadKinds are files that people send in good faith, by what they hold at an offset.
var unreadKinds = []struct {
	offset              int
	magic, kind, advice string
}{
	{0, "\xd0\xcf\x11\xe0", "an Excel workbook (.xls) or another Office file", "save it as .xlsx or CSV"},
	{257, "ustar\x00", "a tar archive", unpackIt},
	{257, "ustar  \x00", "a tar archive", unpackIt},
	{4, "1AY&SY", "compressed twice", unpackIt},
	{0, "\xfd7zXZ\x00", "compressed with xz", unpackIt},
	{0, "7z\xbc\xaf\x27\x1c", "a 7z archive", unpackIt},
	{0, "\x1f\x8b", "compressed twice", unpackIt},
	{0, "\x28\xb5\x2f\xfd", "compressed twice", unpackIt},
	{0, "%PDF-", "a PDF document", saveAsCSV},
	{0, "\x89PNG", "a PNG image", saveAsCSV},
	{0, "SQLite format 3\x00", "an SQLite database", saveAsCSV},
	{0, "ARROW1\x00", "an Arrow or Feather file", "save it as Parquet or CSV"},
	{0, "\x93NUMPY", "a NumPy array", "write it with numpy.savetxt, or leave input out if its rows are vectors"},
	{0, "\x89HDF", "an HDF5 file", saveAsCSV},
	{0, "MATLAB 5.0", "a MATLAB file", "load it with scipy.io.loadmat, and save the matrix with scipy.sparse.save_npz or scipy.io.mmwrite"},
	{0, "MATLAB 7.3", "a MATLAB file", "save the matrix with writematrix, and send it with input=matrix"},
	{0, "\x80\x04\x95", "a Python pickle", saveAsCSV},
	{0, "\x80\x05\x95", "a Python pickle", saveAsCSV},
	{0, "X\n\x00\x00\x00", "an R data file", saveAsCSV},
	{0, "RDX3\nX\n", "an R data file", saveAsCSV},
	{0, "version https://git-lfs", "a Git LFS pointer", "fetch the file itself with git lfs pull"},
}

func refuseKnownKinds(head []byte) error {
	for _, k := range unreadKinds {
		if bytes.HasPrefix(head[min(k.offset, len(head)):], []byte(k.magic)) {
			return input.Unread(k.kind, k.advice)
		}
	}
	return nil
}

// otherTexts are formats that would otherwise pass for an edge list. Each has a hint that is cheap to look for.
var otherTexts = []struct {
	hint         string
	start        *regexp.Regexp
	kind, advice string
}{
	{"<", regexp.MustCompile(`(?i)^\s*<(!doctype html|html)`), "a web page", "download the raw file, and send that"},
	{"<", regexp.MustCompile(`^\s*<(\?xml|!--|\w+\s+xmlns)`), "XML, but neither GraphML nor GEXF", "export the graph as GraphML or CSV"},
	{"<", regexp.MustCompile(`^(@prefix\s|<\S+> <\S+> \S.* \.\r?\n)`), "RDF", "export the subjects and objects as CSV"},
	{">", regexp.MustCompile(`^nodedef>`), "a GDF file", "export it from Gephi as GraphML or GEXF"},
	{"=", regexp.MustCompile(`(?i)^\s*dl[\s,]+(n[rcm]?|format)\s*=`), "a UCINET DL file", "export it from UCINET or Gephi in Pajek's format"},
	{"p ", regexp.MustCompile(`^(c( [^\n]*)?\r?\n)*p (edge|col|sp|max|tw) \d+ \d+`), "a DIMACS file", "keep only the node and weight columns of its e or a lines"},
	{"--", regexp.MustCompile(`(?m)^\|?( *:?-{2,}:? *\|)+ *:?-{2,}:? *\|? *\r?$`), "a Markdown table", "remove the row of dashes"},
	{"*", regexp.MustCompile(`(?i)^\*(node|tie) (data|properties)`), "a VNA file", "keep only the rows below *Tie data"},
	{"LEDA", regexp.MustCompile(`(?m)^LEDA\.GRAPH\s`), "a LEDA file", "export the graph as GML"},
	{"(", regexp.MustCompile(`^\(tlp "`), "a Tulip file", "export it as GML"},
}

func refuseOtherText(head []byte) error {
	head = head[:min(len(head), 2048)]
	for _, other := range otherTexts {
		if bytes.Contains(head, []byte(other.hint)) && other.start.Match(head) {
			return input.Unread(other.kind, other.advice)
		}
	}
	return nil
}
