package graphio

import (
	"archive/zip"
	"bytes"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/npz"
	"github.com/eigencut/eigencut/internal/graphio/workbook"
)

func isZip(src *input.Source) bool { return bytes.HasPrefix(src.Head, []byte("PK\x03\x04")) }

// readArchive holds a zip file whole, since its table of contents comes last. Workbooks and .npz files are such.
func (f *fileReader) readArchive(src *input.Source) error {
	b := f.b
	data, err := src.ReadAll(math.MaxInt64)
	if err != nil {
		return err
	}
	const entryBytes = 512
	if err := b.Reserve(entryBytes * int64(bytes.Count(data, []byte("PK\x01\x02")))); err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return input.Damaged(err)
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader) // faster than the standard library's
	switch {
	case workbook.Is(archive):
		return workbook.Read(data, archive, b)
	case npz.Is(archive):
		if err := noColumns.start("npz", b); err != nil {
			return err
		}
		return npz.Read(archive, b.Reading, b)
	case f.inArchive:
		return input.Unread("compressed twice", unpackIt)
	}
	files, err := graphFiles(archive, b.Reading)
	if err != nil {
		return err
	}
	f.inArchive, b.Info.ReadAs.Compression = true, "zip"
	for i, file := range files {
		member, err := b.OpenMember(file)
		switch {
		case err != nil:
		case i > 0:
			err = f.readPart(member, input.Excerpt(file.Name))
		default:
			if err = src.Layer(func(io.Reader) (io.Reader, error) { return member, nil }); err == nil {
				err = f.readFile(src)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var (
	// What systems and publishers put beside the data.
	hiddenFile = regexp.MustCompile(`(?i)/$|(^|/)(([._]|readme)[^/]*|(licen[cs]e|copying|citation|thumbs|datapackage)(\.[^/]*)?)(/|$)|\.(md|html?|pdf|png|jpe?g|docx?)$`)
	// What Spark, Dask, Arrow and DuckDB call the files of a data set.
	partName = regexp.MustCompile(`(^|/)(part[^/]*|data_\d+)\.parquet$`)
	// What names a graph among several files, the surest first.
	graphNames = []func(string) bool{
		regexp.MustCompile(`(?i)\.(gml|graph_?ml|gexf|net|paj|mtx|edges|edge_?list|graph|sif|dot|gv)$|(^|/)out\.`).MatchString,
		func(name string) bool {
			return justEdges.MatchString(name) || tableFormat.MatchString(name) && edgesWord.MatchString(name)
		},
		// Either is as likely to be a side file, so neither outranks the other.
		func(name string) bool {
			return edgesWord.MatchString(name) || tableFormat.MatchString(name) && !nodesName.MatchString(name) && !propertiesName.MatchString(name)
		},
		func(name string) bool { return edgeWord.MatchString(name) && !propertiesName.MatchString(name) },
		wordInName(`relation(ship)?s?`).MatchString,
		func(name string) bool { return !nodesName.MatchString(name) },
	}
	justEdges      = regexp.MustCompile(`(?i)(^|/)edge_?(s|list)\.[^/]*$`)
	edgesWord      = wordInName(`(edge|link)(s|lists?|data)`)
	tableFormat    = regexp.MustCompile(`(?i)\.(npz|parquet)$`)
	edgeWord       = wordInName(`edge|link`)
	propertiesName = regexp.MustCompile(`(?i)(` + properties + `)\.[a-z]+$`)
	nodesName      = regexp.MustCompile(`(?i)(node_?(s|list|data|table|` + properties + `)|vertices)\.[a-z]+$`)
	camelCase      = regexp.MustCompile(`([A-Za-z])([A-Z][a-z])`)
)

const properties = `labels|attributes|features|types`

func wordInName(word string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[^a-z])(` + word + `)([^a-z/][^/]*)?$`)
}

// graphFiles returns the one file that holds the graph, or the parts of a Parquet data set.
func graphFiles(archive *zip.Reader, r *input.Reading) ([]*zip.File, error) {
	var files []*zip.File
	var names []string
	for _, file := range archive.File {
		if file.Name == "content.xml" || file.Name == "[Content_Types].xml" {
			return nil, input.Unread("an OpenDocument or Office file other than an .xlsx workbook", saveAsCSV)
		}
		if !hiddenFile.MatchString(strings.TrimPrefix(file.Name, "./")) {
			files, names = append(files, file), append(names, file.Name)
		}
	}
	isOther := func(name string) bool { return !partName.MatchString(name) }
	if len(files) == 1 || len(files) > 1 && !slices.ContainsFunc(names, isOther) {
		return files, nil
	}
	words := map[*zip.File]string{} // myEdges.csv as my_Edges.csv
	for _, file := range files {
		words[file] = camelCase.ReplaceAllString(file.Name, "${1}_$2")
	}
	for _, isGraph := range graphNames {
		matches := slices.DeleteFunc(slices.Clone(files), func(file *zip.File) bool { return !isGraph(words[file]) })
		if len(matches) == 1 {
			r.Note("Of the %d files in the archive, only %s was read.", len(files), input.Excerpt(matches[0].Name))
			return matches, nil
		}
	}
	return nil, input.Errorf(0, input.CodeAmbiguous, "the zip archive must hold one graph, but its files are %s: %s", columns.List(names), unpackIt)
}
