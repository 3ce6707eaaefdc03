package graphiotest

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// must is for writes that go to memory.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func writeDOT(w *bufio.Writer, g Graph) {
	ids := g.escapedIDs(func(id string) string { return `"` + strings.ReplaceAll(id, `"`, `\"`) + `"` })
	fmt.Fprintf(w, "graph {\n%s\n", strings.Join(ids, ";\n"))
	for _, e := range g.Edges {
		fmt.Fprintf(w, "%s -- %s%s;\n", ids[e.U], ids[e.V], g.weight(" [weight=%g]", e))
	}
	fmt.Fprintln(w, "}")
}

func writeTabbed(w *bufio.Writer, rows [][]string) {
	out := csv.NewWriter(w)
	out.Comma = '\t'
	must(out.WriteAll(rows))
}

func writeAdjacency(w *bufio.Writer, g Graph) {
	rows := make([][]string, len(g.IDs))
	for u, id := range g.IDs {
		rows[u] = []string{id}
	}
	for _, e := range g.Edges {
		rows[e.U] = append(rows[e.U], g.IDs[e.V])
	}
	writeTabbed(w, rows)
}

func writeMatrix(w *bufio.Writer, g Graph) { writeGrid(w, g, true) }

// Incidence writes each edge from a row to a column. It is not among Formats, since its nodes come back on two sides.
var Incidence = Format{Name: "incidence", Query: "input=incidence", Weights: true, Dense: true, write: func(w *bufio.Writer, g Graph) {
	writeGrid(w, g, false)
}}

func writeGrid(w *bufio.Writer, g Graph, symmetric bool) {
	rows := [][]string{append([]string{""}, g.IDs...)}
	for _, id := range g.IDs {
		rows = append(rows, append([]string{id}, slices.Repeat([]string{"0"}, len(g.IDs))...))
	}
	for _, e := range g.Edges {
		rows[e.U+1][e.V+1] = fmt.Sprint(e.Weight)
		if symmetric {
			rows[e.V+1][e.U+1] = fmt.Sprint(e.Weight)
		}
	}
	writeTabbed(w, rows)
}

// A Sheet is a worksheet's name and cells.
type Sheet struct {
	Name   string
	Rows   [][]any
	Merged [][2]string // the first and last cell of each range
}

// Workbook returns an .xlsx file.
func Workbook(sheets ...Sheet) []byte {
	book := excelize.NewFile()
	defer book.Close()
	must(book.SetSheetName("Sheet1", sheets[0].Name))
	for _, sheet := range sheets {
		_, err := book.NewSheet(sheet.Name)
		must(err)
		stream, err := book.NewStreamWriter(sheet.Name)
		must(err)
		for i, row := range sheet.Rows {
			must(stream.SetRow(fmt.Sprint("A", i+1), row))
		}
		for _, cells := range sheet.Merged {
			must(stream.MergeCell(cells[0], cells[1]))
		}
		must(stream.Flush())
	}
	file, err := book.WriteToBuffer()
	must(err)
	return file.Bytes()
}

func writeExcel(w *bufio.Writer, g Graph) {
	width := len(g.ifWeighted("uvw", "uv"))
	rows := [][]any{[]any{"source", "target", "weight"}[:width]}
	for _, e := range g.Edges {
		rows = append(rows, []any{g.IDs[e.U], g.IDs[e.V], e.Weight}[:width])
	}
	_, _ = w.Write(Workbook(Sheet{Name: "Data", Rows: rows}))
}

// Zip returns an archive of files, each given as its name and then its content.
func Zip(files ...string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for pair := range slices.Chunk(files, 2) {
		member, err := archive.Create(pair[0])
		must(err)
		_, err = io.WriteString(member, pair[1])
		must(err)
	}
	must(archive.Close())
	return file.Bytes()
}

// Array returns a .npy file of version 1, with a list of NumPy's type.
func Array[T byte | int32 | int64 | float64](numpyType string, values ...T) string {
	shape := fmt.Sprintf("(%d,)", len(values))
	if numpyType == "|S3" {
		shape = "()"
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s, }\n", numpyType, shape)
	file := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header)))
	file, err := binary.Append(append(file, header...), binary.LittleEndian, values)
	must(err)
	return string(file)
}

func writeNPZ(w *bufio.Writer, g Graph) {
	var rows, columns []int32
	var weights []float64
	for _, e := range g.Edges {
		rows, columns = append(rows, int32(e.U), int32(e.V)), append(columns, int32(e.V), int32(e.U))
		weights = append(weights, e.Weight, e.Weight)
	}
	_, _ = w.Write(Zip(
		"row.npy", Array("<i4", rows...), "col.npy", Array("<i4", columns...), "data.npy", Array("<f8", weights...),
		"format.npy", Array("|S3", []byte("coo")...), "shape.npy", Array("<i8", int64(len(g.IDs)), int64(len(g.IDs))),
	))
}
