package edgelist

import (
	"context"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/columns"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// readInChunks returns the rows as the builder holds them, each as two ids and perhaps a weight.
func readInChunks(text string, o input.Options, size int) (rows [][]string, info dataset.Info, err error) {
	b := build.New(input.NewReading(context.Background(), o, input.Limits{}, nil))
	if err := readList(input.FromText([]byte(text), b.Reading), b, size); err != nil {
		return nil, b.Info, err
	}
	id := func(reference int32) string {
		if reference < 0 {
			return string(b.ID(^reference))
		}
		return fmt.Sprint(reference)
	}
	for _, batch := range b.Batches() {
		for i := range len(batch.Ends) / 2 {
			row := []string{id(batch.Ends[2*i]), id(batch.Ends[2*i+1])}
			if batch.Weights != nil && batch.Weights[i] != 1 {
				row = append(row, fmt.Sprint(batch.Weights[i]))
			}
			rows = append(rows, row)
		}
	}
	return rows, b.Info, nil
}

func randomID(rng *rand.Rand) string {
	if rng.IntN(2) == 0 {
		return fmt.Sprint(rng.Int64N(1 << rng.IntN(35)))
	}
	pieces := []string{"a", "0", "7", "é", ",", `"`, "\n", "\r\n", " x", "#", ";", "\tx", "a-long-piece"}
	id := "i"
	for range rng.IntN(5) {
		id += pieces[rng.IntN(len(pieces))]
	}
	return id
}

func TestChunksAgreeWithEncodingCSV(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = rune(",;\t"[seed%3]), seed%2 == 0
		for range 12 {
			if err := w.Write([]string{randomID(rng), randomID(rng)}); err != nil {
				t.Fatal(err)
			}
		}
		w.Flush()
		r := csv.NewReader(strings.NewReader(text.String()))
		r.Comma = w.Comma
		want, err := r.ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for size := 1; size <= text.Len(); size++ {
			got, _, err := readInChunks(text.String(), input.Options{Header: new(false), Delimiter: string(w.Comma)}, size)
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%q in chunks of %d = %q, %v; want %q", text.String(), size, got, err, want)
			}
		}
	}
}

func FuzzSplitter(f *testing.F) {
	f.Add("a,\"b\"\"\r\nc\",,d\r\n\n1,2")
	f.Fuzz(func(t *testing.T, text string) {
		r := csv.NewReader(strings.NewReader(text))
		r.FieldsPerRecord = -1
		records, oracleErr := r.ReadAll()
		var got, want [][]string
		for _, record := range records {
			for len(record) > 0 && record[len(record)-1] == "" {
				record = record[:len(record)-1]
			}
			if len(record) > 0 {
				want = append(want, record)
			}
		}
		var err error
		for s := (splitter{dialect: dialect{delimiter: ','}, data: []byte(text)}); s.pos < len(text) && err == nil; {
			if err = s.split(); err == nil && len(s.fields) > 0 {
				got = append(got, texts(s.fields))
			}
		}
		// Only the splitter drops blanks, and takes a quote inside a bare field.
		comparable := oracleErr == nil && !strings.ContainsAny(strings.ReplaceAll(text, "\r\n", ""), " \t\r") && strings.Count(text, ",") < maxColumns
		if comparable && (err != nil || !reflect.DeepEqual(got, want)) {
			t.Errorf("split = %q, %v; want %q", got, err, want)
		}
	})
}

// A chunk of one line is too short for the fast path for numbers, and the option comment turns off the one for words.
func FuzzChunks(f *testing.F) {
	for _, text := range []string{
		"from,to,text\na,b,\"x\ny,z\"\nb,c,\n", "a;b;0,5\nb;c;2\n", "# x\n#go ann\nann #go\n", "a b {'weight': 2}\nb c {}\n",
		"from,to\na,b\n\ufefffrom,to\nb,c\n", "room,source,target\n#a,x,y\nb,y,z\n",
	} {
		f.Add(text, uint8(5))
	}
	f.Add(strings.Repeat("12345678 7 0.5\r\n007 123456789 1e3 \n", 3), uint8(40))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		want, wantInfo, wantErr := readInChunks(text, input.Options{}, chunkBytes)
		variants := []input.Options{{}}
		if !strings.ContainsAny(text, commentMarks) {
			variants = append(variants, input.Options{Comment: "#"})
		}
		for _, o := range variants {
			got, info, err := readInChunks(text, o, int(size)+1)
			info.ReadAs.Comment = wantInfo.ReadAs.Comment
			if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && (!reflect.DeepEqual(got, want) || !reflect.DeepEqual(info, wantInfo)) {
				t.Errorf("in chunks: %q, %+v, %v; whole: %q, %+v, %v", got, info, err, want, wantInfo, wantErr)
			}
		}
	})
}

// FuzzPairs holds the fast paths for rows of two numbers, the assembly too, to the general one.
func FuzzPairs(f *testing.F) {
	f.Add(strings.Repeat("1,2\n12345678,1234567\n0,10\n", 3)+"87654321,12345678\n007,1\n1,123456789\n", byte(','))
	f.Add(strings.Repeat("10 200\r\n3 0\r\n", 4)+"3 4\n5 06\r\n7 8\r9 1 \r\n", byte(' '))
	f.Fuzz(func(t *testing.T, text string, delimiter byte) {
		if !strings.ContainsRune(", \t;|", rune(delimiter)) {
			return
		}
		l := layout{dialect: dialect{delimiter: delimiter}, Ends: columns.Ends{Target: 1}, weight: -1, fewest: 2, most: 2, nodeColumn: -1, numbers: true}
		b := build.New(input.NewReading(t.Context(), input.Options{}, input.Limits{}, nil))
		fast, plain := rowParser{layout: &l, limits: &b.Limits}, rowParser{layout: &l, limits: &b.Limits}
		b.Prepare(&fast.EdgeBuffer)
		b.Prepare(&plain.EdgeBuffer)
		plain.Empty()
		fast.Ends, plain.splitter = make([]int32, 0, len(text)/2), splitter{dialect: l.dialect, data: []byte(text)}
		fast.parse([]byte(text), 0)
		for plain.pos < len(text) && plain.err == nil {
			plain.err = plain.anyRow()
		}
		if !slices.Equal(fast.Ends, plain.Ends) || fast.Largest != plain.Largest || fast.line != plain.line || fmt.Sprint(fast.err) != fmt.Sprint(plain.err) {
			t.Errorf("ends = %v up to %d on line %d, %v; want %v up to %d on line %d, %v", fast.Ends, fast.Largest, fast.line, fast.err, plain.Ends, plain.Largest, plain.line, plain.err)
		}
	})
}
