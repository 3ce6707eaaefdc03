package table

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/parquet-go/parquet-go"
)

type space struct{ signed, unsigned bool }

func (s space) Integers() (signed, unsigned bool) { return s.signed, s.unsigned }

type record[Node any] struct {
	Node        Node      `json:"node" parquet:"node"`
	Community   int64     `json:"community" parquet:"community"`
	Confidence  float64   `json:"confidence" parquet:"confidence"`
	Volume      *float64  `json:"volume" parquet:"volume"`
	Label       string    `json:"label" parquet:"label"`
	Central     []Node    `json:"central" parquet:"central,list"`
	Coordinates []float32 `json:"coordinates" parquet:"coordinates,list"`
	Children    []int64   `json:"children" parquet:"children,list"`
	Memberships []struct {
		Community int64   `json:"community" parquet:"community"`
		Share     float64 `json:"share" parquet:"share"`
	} `json:"memberships" parquet:"memberships,list"`
}

func decodeLines[T any](t *testing.T, lines io.Reader) []T {
	t.Helper()
	rows := []T{}
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var row T
		if err := decoder.Decode(&row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

// readBack checks that both typed formats hold the same rows, and returns those.
func readBack[T any](t *testing.T, table Table) []T {
	t.Helper()
	file := written(t, table, Options{Format: Parquet})
	fromParquet, err := parquet.Read[T](strings.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	reader, err := ipc.NewFileReader(strings.NewReader(written(t, table, Options{Format: Arrow})))
	if err != nil {
		t.Fatal(err)
	}
	var lines bytes.Buffer
	for i := range reader.NumRecords() {
		batch, err := reader.RecordBatch(i)
		if err == nil {
			err = array.RecordToJSON(batch, &lines)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if fromArrow := decodeLines[T](t, &lines); !reflect.DeepEqual(fromArrow, fromParquet) {
		t.Fatalf("Arrow holds %.300v, and Parquet %.300v", fromArrow, fromParquet)
	}
	return fromParquet
}

func TestTypedFormatsHoldWhatJSONDoes(t *testing.T) {
	for _, count := range []int{0, 2, 5_000} {
		rows := make([]int32, count)
		for i := range rows {
			rows[i] = rand.New(rand.NewPCG(0, uint64(i))).Int32N(2)
		}
		table := everyKind(List(rows))
		want := decodeLines[record[string]](t, strings.NewReader(written(t, table, Options{Format: NDJSON})))
		if got := readBack[record[string]](t, table); !reflect.DeepEqual(got, want) {
			t.Errorf("%d rows differ", count)
		}
	}
}

func TestIntegerIDsStayIntegers(t *testing.T) {
	ids := func(s space, far string) Table {
		return New(List([]ID{{Number: 7}, text(far)}), IDs("node", func(id ID) ID { return id }).Among(s))
	}
	type signed struct {
		Node int64 `parquet:"node"`
	}
	type unsigned struct {
		Node uint64 `parquet:"node"`
	}
	if got := readBack[signed](t, ids(space{signed: true}, "-9223372036854775808")); !reflect.DeepEqual(got, []signed{{7}, {math.MinInt64}}) {
		t.Errorf("signed ids are %v", got)
	}
	if got := readBack[unsigned](t, ids(space{unsigned: true}, "18446744073709551615")); !reflect.DeepEqual(got, []unsigned{{7}, {math.MaxUint64}}) {
		t.Errorf("unsigned ids are %v", got)
	}
}

func TestRowGroupsKeepTheOrder(t *testing.T) {
	const count = 3 * rowGroupBytes / 1000
	name := func(row int32) string { return strings.Repeat("x", 1000) + strconv.Itoa(int(row)) }
	table := New(Count(count), IDs("node", func(row int32) ID { return text(name(row)) }))
	rows := readBack[struct {
		Node string `parquet:"node"`
	}](t, table)
	if len(rows) != count {
		t.Fatalf("%d rows, want %d", len(rows), count)
	}
	for i, row := range rows {
		if row.Node != name(int32(i)) {
			t.Fatalf("row %d is of node …%s", i, row.Node[1000:])
		}
	}
	closed, w := io.Pipe()
	closed.Close()
	for _, format := range []Format{Parquet, Arrow} {
		if err := table.Write(t.Context(), w, Options{Format: format}); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: error = %v, want the writer's", format, err)
		}
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestTypedFormatsStayWithinTheirBuffers(t *testing.T) {
	for _, format := range []Format{Arrow, Parquet} {
		var peak int64
		rng := rand.New(rand.NewPCG(1, 2))
		columns := []Column[int32]{Ints("probe", func(row int32) int64 {
			if row%2003 == 0 {
				peak = max(peak, liveBytes())
			}
			return 0
		})}
		for i := range 16 {
			columns = append(columns, Ints(strconv.Itoa(i), func(int32) int64 { return rng.Int64() }))
		}
		runtime.GC() // empties the pools
		before := liveBytes()
		if err := New(Count(70_000), columns...).Write(t.Context(), io.Discard, Options{Format: format}); err != nil {
			t.Fatal(err)
		}
		if held := peak - before; held > format.BufferBytes() {
			t.Errorf("%s holds %d bytes, and declares %d", format, held, format.BufferBytes())
		}
	}
}

func BenchmarkLabels(b *testing.B) {
	labels := New(Count(1_000_000),
		IDs("node", func(row int32) ID { return ID{Number: int64(row)} }).Among(space{signed: true}),
		Ints("community", func(row int32) int64 { return int64(row) * 7919 % 100 }),
		Probabilities("confidence", func(row int32) float32 { return float32(row%1000) / 1000 }))
	for _, format := range []Format{CSV, Parquet, Arrow} {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				if err := labels.Write(b.Context(), io.Discard, Options{Format: format}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
