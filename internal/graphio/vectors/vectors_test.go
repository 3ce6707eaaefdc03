package vectors_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/graphio/graphiotest"
)

func npy[T any](descr, shape string, fortran bool, values ...T) string {
	order := map[bool]string{true: "True", false: "False"}[fortran]
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", descr, order, shape)
	file := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header)))
	var byteOrder binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		byteOrder = binary.BigEndian
	}
	file, _ = binary.Append(append(file, header...), byteOrder, values)
	return string(file)
}

func parquetFile[T any](t *testing.T, rows []T, options ...parquet.WriterOption) string {
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// read also checks that exactly the dataset stays reserved.
func read(t *testing.T, body, query string) (*graphio.Body, error) {
	t.Helper()
	var held, want int64
	config := graphio.Config{Reserve: func(bytes int64) error { held += bytes; return nil }}
	values, _ := url.ParseQuery(query)
	for name := range values {
		if err := config.Options.Set(name, values.Get(name)); err != nil {
			return nil, err
		}
	}
	result, err := graphio.Read(t.Context(), strings.NewReader(body), config)
	if err == nil {
		want = result.Dataset.Bytes()
	}
	if held != want {
		t.Errorf("%d bytes stay reserved, want %d", held, want)
	}
	return result, err
}

type (
	listRow struct {
		Name      string    `parquet:"name"`
		Year      int32     `parquet:"year"`
		Embedding []float32 `parquet:"embedding,list"`
	}
	flatRow struct {
		X  float64
		ID int64
		Y  *float32
	}
)

func TestEveryFormGivesTheSamePoints(t *testing.T) {
	want := []float32{1.5, 2, -3, 4.25, 5, 6}
	lists := []listRow{{"c", 1, want[:2]}, {"a", 2, want[2:4]}, {"b", 3, want[4:]}}
	const table = "input=vectors"
	for _, c := range []struct{ name, body, query, ids string }{
		{"npy", npy("<f4", "3, 2", false, want...), "", "0 1 2"},
		{"npy of big-endian doubles by column", npy(">f8", "3, 2", true, 1.5, -3, 5, 2, 4.25, 6), table, "0 1 2"},
		{"savez", string(graphiotest.Zip("arr_0.npy", npy("<f8", "3, 2", false, 1.5, 2, -3, 4.25, 5, 6))), "", "0 1 2"},
		{"bare CSV", "1.5,2\n-3,4.25\n5,6\n", table, "0 1 2"},
		{"savetxt", "# x y\n1.5e+00 2.0e+00\n-3.0e+00 4.25e+00\n5.0e+00 6.0e+00\n", table, "0 1 2"},
		{"pandas", ",0,1\n9,1.5,2\n7,-3,4.25\n8,5,6\n", table, "9 7 8"},
		{"pandas without its index", "0,1\n1.5,2\n-3,4.25\n5,6\n", table, "0 1 2"},
		{"R", "\"x\" \"y\"\n\"1\" 1.5 2\n\"2\" -3 4.25\n\"3\" 5 6\n", table, "1 2 3"},
		{"names first", "city,x,y\r\nc,1.5,2\r\na,-3,4.25\r\nb,5,6\r\n", table, "c a b"},
		{"GloVe", "the 1.5 2\nof -3 4.25\nto 5 6\n", table, "the of to"},
		{"a class", "x,y,species\n1.5,2,a\n-3,4.25,a\n5,6,b\n", table, "0 1 2"},
		{"a numbered customer", "CustomerID,x,y\n30,1.5,2\n10,-3,4.25\n20,5,6\n", table, "30 10 20"},
		{"a named column", "x,code,y\n1.5,30,2\n-3,10,4.25\n5,20,6\n", table + "&id=code", "30 10 20"},
		{"no ids", "id,x,y\n1,1.5,2\n1,-3,4.25\n1,5,6\n", table + "&id=none", "0 1 2"},
		{"decimal commas", "x;y\n1,5;2\n-3;4,25\n5;6\n", table, "0 1 2"},
		{"decimal commas without names", "1,5;2\n-3;4,25\n5;6\n", table, "0 1 2"},
		{"JSON", `{"vectors": [[1.5, 2], [-3, 4.25], [5, 6]], "ids": ["c", 7, "b"], "k": 2}`, "", "c 7 b"},
		{"JSON with ids first", `{"ids": [3, 2, 1], "vectors": [[1.5, 2], [-3, 4.25], [5, 6]]}`, "", "3 2 1"},
		{"bare JSON", `[[1.5, 2], [-3, 4.25], [5, 6]]`, table, "0 1 2"},
		{"Parquet list", parquetFile(t, lists), "", "c a b"},
		{"Parquet list in old pages", parquetFile(t, lists, parquet.DataPageVersion(1), parquet.MaxRowsPerRowGroup(2)), "", "c a b"},
		{"Parquet columns", parquetFile(t, []flatRow{{1.5, 9, &want[1]}, {-3, 8, &want[3]}, {5, 7, &want[5]}}), table, "9 8 7"},
	} {
		t.Run(c.name, func(t *testing.T) {
			body, err := read(t, c.body, c.query)
			if err != nil {
				t.Fatal(err)
			}
			d := body.Dataset
			var ids []string
			for node := range int32(d.Names.Len()) {
				ids = append(ids, d.Names.ID(node))
			}
			if got := d.Vectors.Points; !slices.Equal(got.Values, want) || got.Dimensions != 2 || strings.Join(ids, " ") != c.ids {
				t.Errorf("read %v with the ids %v", got, ids)
			}
			if as := d.Info.ReadAs; as.Input != "vectors" || as.Neighbors != 10 || as.Metric != "euclidean" {
				t.Errorf("read as %+v", as)
			}
		})
	}
}

func TestLargeFilesKeepTheirOrder(t *testing.T) {
	const rows, width = 3000, 50
	want, byColumn := make([]float32, rows*width), make([]float32, rows*width)
	lists := make([]listRow, rows)
	var text strings.Builder
	for i := range want {
		want[i], byColumn[i%width*rows+i/width] = float32(i)+0.5, float32(i)+0.5
	}
	for i := range lists {
		lists[i] = listRow{Name: fmt.Sprint("n", i), Embedding: want[i*width:][:width]}
		text.WriteString(strings.Trim(fmt.Sprint(lists[i].Embedding), "[]") + "\n")
	}
	for name, file := range map[string]string{
		"npy": npy("<f4", "3000, 50", false, want...), "npy by column": npy("<f4", "3000, 50", true, byColumn...),
		"Parquet": parquetFile(t, lists, parquet.PageBufferSize(4096), parquet.MaxRowsPerRowGroup(700)), "text": text.String(),
	} {
		if body, err := read(t, file, "input=vectors"); err != nil || !slices.Equal(body.Dataset.Vectors.Points.Values, want) {
			t.Errorf("%s: the values differ, or %v", name, err)
		}
	}
}

func TestRefusalsNameThePlace(t *testing.T) {
	const table = "input=vectors"
	for _, c := range []struct{ body, query, want string }{
		{npy("<f8", "1, 1", false, 1.0), "id=name", "no column of ids"},
		{npy("<f8", "2, 2", false, 1, 2, math.NaN(), 4), "", "row 2: the value at [1, 0] is NaN"},
		{npy("<f8", "2, 2", true, 1, 2, 1e300, 4), "", "row 1: the value at [0, 1]"},
		{npy("<f8", "2, 2", false, 1.0, 2, 3), "", "ends before its 2 rows"},
		{npy("<f8", "400000000, 60000", false, 1.0), "", "ends before"},
		{npy("<f8", "1, 2", false, 1.0, 2, 3), "", "more follows"},
		{npy("<f8", "3,", false, 1.0, 2, 3), "", "shape [3]"},
		{npy[float64]("<f8", "0, 3", false), "", "no vectors"},
		{npy("<c8", "1, 1", false, 1.0), "", "no real numbers"},
		{npy("<f8", "1, 1", false, 1.0), "directed=true", "directed does not apply"},
		{"x,y\n1.5,2\n3,NaN\n", table, `line 3: the value in the column "y" is "NaN"`},
		{"x,y\n1.5,2\n3,\n", table, `line 3: the value in the column "y" is missing`},
		{"1.5,NA,2\n3,4,5\n", table, `line 1: the value in the column "2" is "NA"`},
		{"x,y\n1.5,2\n3,4\n5,six\n", table, `line 4: the value in the column "y" is "six"`},
		{"1.5,2,3\n3,4\n5,6,7\n", table, "line 2: the row has 2 fields, but the table has 3"},
		{"1.5,2\n3,4,5\n5,6\n", table, "line 2: the row has 3 fields"},
		{"0,1\n3,4\n5,6\n", table, "header=true"},
		{"id,x\na,1\na,2\n", table, `line 3: two vectors have the id "a"`},
		{"a,b\nc,d\n", table, "none of the columns"},
		{"x,y\n", table, "no vectors"},
		{"a,b\nb,c\n", "neighbors=3", "are for vectors"},
		{"1,2\n", table + "&neighbors=0", "from 1 to 1000"},
		{"*Vertices 2\n*Edges\n1 2\n", table, "holds edges"},
		{`{"vectors": [[1, 2], [3]]}`, "", "vector 1, counted from 0, has 1 values"},
		{`{"vectors": [[1, 2], [3, null]]}`, "", "vectors[1][1]"},
		{`{"vectors": [[1, 2]], "ids": ["a", "b"]}`, "", "1 vectors and 2 ids"},
		{`{"vectors": [[1, 2]], "ids": []}`, "", "1 vectors and 0 ids"},
		{`{"vectors": [[1, 2]], "bipartite": true}`, "", "bipartite does not apply"},
		{parquetFile(t, []listRow{{"a", 1, []float32{1, 2}}, {"b", 1, []float32{3}}}), "", "row 2: vector 1, counted from 0, has 1 values"},
		{parquetFile(t, []listRow{{"a", 1, []float32{1, 2}}, {"b", 1, nil}}), "", "row 2: value 0 of the list"},
		{parquetFile(t, []flatRow{{1, 1, nil}}), table, `row 1: the value in the column "Y" is missing`},
	} {
		_, err := read(t, c.body, c.query)
		if _, ok := errors.AsType[*graphio.Error](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80q: got %v, want %q", c.body, err, c.want)
		}
	}
}

func TestNewPointsAreChecked(t *testing.T) {
	for _, file := range []string{npy("<f8", "2, 1", false, 1, math.NaN()), "1.5\nNaN\n", `{"vectors": [[1], [1e39]]}`} {
		_, err := graphio.ReadPoints(t.Context(), strings.NewReader(file), graphio.Config{})
		if fault, ok := errors.AsType[*graphio.Error](err); !ok || fault.Line+fault.Row == 0 {
			t.Errorf("%.80q: got %v, want a refusal with its place", file, err)
		}
	}
}
