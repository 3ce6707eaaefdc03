package graphio

import (
	"bytes"

	"github.com/eigencut/eigencut/internal/graphio/attributes"
	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/edgelist"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/jsongraph"
	"github.com/eigencut/eigencut/internal/graphio/parquet"
	"github.com/eigencut/eigencut/internal/graphio/textgraph"
	"github.com/eigencut/eigencut/internal/graphio/vectors"
	"github.com/eigencut/eigencut/internal/graphio/xmlgraph"
)

// A format is a kind of file that is neither delimited text, nor a JSON request, nor an archive.
type format struct {
	name    string // the value of the option input, which input.Formats must list
	binary  bool   // it is sniffed and read before any decoding
	guessed bool   // it has no signature, so options that describe delimited text overrule the sniffing
	choice  choice
	sniff   func(*input.Source) bool
	read    reader
}

// A reader gets the whole builder only for its batches of edges, or for vectors.
type reader func(*input.Source, *build.Builder) error

func withSink(read func(*input.Source, build.Sink) error) reader {
	return func(src *input.Source, b *build.Builder) error { return read(src, b) }
}

// withSheet serves a format whose edges have attributes, among which the weight is chosen at the end.
func withSheet(read func(*input.Source, *attributes.Sheet) error) reader {
	return func(src *input.Source, b *build.Builder) error {
		sheet := attributes.NewSheet(b)
		if err := read(src, sheet); err != nil {
			return err
		}
		return sheet.Flush()
	}
}

// A choice is what the options may choose in a format.
type choice int

const (
	noColumns choice = iota
	weightOnly
	anyColumns
)

// formats are tried in order, those without a signature last. A file that none claims is delimited text.
var formats = []format{
	{name: input.Vectors, binary: true, choice: anyColumns, sniff: vectors.IsArray, read: vectors.ReadArray},
	{name: "parquet", binary: true, choice: anyColumns, sniff: parquet.Is, read: parquet.Read},
	{name: "matrix-market", sniff: textgraph.IsMatrixMarket, read: withSink(textgraph.ReadMatrixMarket)},
	{name: "pajek", sniff: textgraph.IsPajek, read: withSink(textgraph.ReadPajek)},
	{name: "graphml", choice: weightOnly, sniff: xmlgraph.HasRoot("graphml"), read: withSheet(xmlgraph.ReadGraphML)},
	{name: "gexf", choice: weightOnly, sniff: xmlgraph.HasRoot("gexf"), read: withSheet(xmlgraph.ReadGEXF)},
	{name: "node-link", choice: anyColumns, sniff: jsongraph.IsNodeLink, read: jsongraph.ReadNodeLink},
	{name: "ndjson", choice: anyColumns, sniff: jsongraph.IsNDJSON, read: jsongraph.ReadNDJSON},
	{name: "dot", choice: weightOnly, sniff: textgraph.IsDOT, read: withSheet(textgraph.ReadDOT)},
	{name: "gml", choice: weightOnly, sniff: textgraph.IsGML, read: withSheet(textgraph.ReadGML)}, // DOT has "graph [" too
	{name: "metis", guessed: true, sniff: textgraph.IsMETIS, read: withSink(textgraph.ReadMETIS)},
	{name: "sif", guessed: true, sniff: textgraph.IsSIF, read: withSink(textgraph.ReadSIF)},
}

func findFormat(src *input.Source, o Options, binary bool) *format {
	named := o.Input != "" && o.Input != "json" // which stands for any JSON
	delimited := o.NamesEnds() || o.NamesWeight() || o.Delimiter != "" || o.Header != nil
	for i := range formats {
		f := &formats[i]
		if f.binary != binary {
			continue
		}
		if o.NamesContent() {
			if (f.binary || o.Input == input.Vectors && !f.guessed) && f.sniff(src) {
				return f
			}
		} else if f.name == o.Input || !named && (!f.guessed || !delimited) && f.sniff(src) {
			return f
		}
	}
	return nil
}

// readFile leaves a graph's edges in the builder, and the rest of a JSON request in f.
func (f *fileReader) readFile(src *input.Source) error {
	b := f.b
	named := b.Options.Input
	if isZip(src) {
		return f.readArchive(src)
	}
	if named == "excel" || named == "npz" {
		return input.Errorf(0, input.CodeInvalid, "the body is no zip archive, as an .xlsx or .npz file is: leave input out, and send the file with curl --data-binary")
	}
	if found := findFormat(src, b.Options, true); found != nil {
		f.isParquet = found.name == "parquet"
		return found.run(src, b)
	}
	if err := decode(src); err != nil {
		return err
	}
	if len(bytes.TrimSpace(src.Head)) == 0 && src.Whole {
		return input.Errorf(0, input.CodeEmpty, "the body is empty: send a graph file, as in curl --data-binary @edges.csv, or a JSON request")
	}
	mayRequest := named == "" || named == "json"
	if named == input.Adjacency && jsongraph.LooksLikeJSON(src.Head) {
		return jsongraph.ReadAdjacency(src, b)
	}
	if named == "" && jsongraph.MayBeAdjacency(src) {
		return input.Ambiguous(0, input.OneOf("input", input.Adjacency), "the JSON is no request, and has no list of edges: send input=adjacency if its members are nodes with their neighbors, or else give each edge an object of its own (in pandas, orient=records)")
	}
	if mayRequest && jsongraph.IsRequest(src, b.Options) || named == input.Vectors && jsongraph.LooksLikeJSON(src.Head) {
		return f.readRequest(src)
	}
	found := findFormat(src, b.Options, false)
	if f.formTyped && (found == nil || found.name != "gml" && found.name != "dot") {
		if err := refuseLostLineEnds(src, b.Reading); err != nil {
			return err
		}
	}
	switch {
	case found != nil:
		return found.run(src, b)
	case named == "json" || mayRequest && jsongraph.LooksLikeJSON(src.Head):
		return f.readRequest(src)
	case mayRequest:
		if err := refuseOtherText(src.Head); err != nil {
			return err
		}
	}
	return edgelist.Read(src, b)
}

func (f *fileReader) readRequest(src *input.Source) error {
	request, err := jsongraph.ReadRequest(src, f.b)
	if err == nil {
		f.request = *request
	}
	return err
}

func (f *format) run(src *input.Source, b *build.Builder) error {
	if err := f.choice.start(f.name, b); err != nil {
		return err
	}
	return f.read(src, b)
}

// start reports a format, and refuses the options that choose columns where it leaves no choice.
func (c choice) start(name string, b *build.Builder) error {
	b.Info.ReadAs.Input = name
	switch {
	case c < anyColumns && b.Options.NamesEnds():
		return input.Errorf(0, input.CodeOption, "a %s file says itself where its edges start and end: leave source and target out", name)
	case c < weightOnly && b.Options.NamesWeight():
		return input.Errorf(0, input.CodeOption, "a %s file has no columns to take weights from: leave weight out, or send weight=none", name)
	}
	return nil
}

// decode makes the source give text, unless it is a known kind of binary file.
func decode(src *input.Source) error {
	if err := refuseKnownKinds(src.Head); err != nil {
		return err
	}
	return src.Decode()
}

// refuseLostLineEnds stops at text that needs line ends and has none.
func refuseLostLineEnds(src *input.Source, r *input.Reading) error {
	text := bytes.TrimSpace(src.Head)
	for len(text) > 0 && !input.StartsWithAny(text, "{[<") && r.Info.ReadAs.Compression == "" && !bytes.ContainsAny(src.Head, "\r\n") {
		if !src.Extend() {
			return input.Errorf(0, input.CodeAmbiguous, "the body has no line end, as happens when curl -d strips them or the @ is forgotten: send the file with --data-binary @edges.csv, and end each row with a line end")
		}
	}
	return nil
}
