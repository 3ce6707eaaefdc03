package table

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func written(t testing.TB, table Table, options Options) string {
	t.Helper()
	var text strings.Builder
	if err := table.Write(t.Context(), &text, options); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func text(id string) ID { return ID{Number: -1, Text: []byte(id)} }

// everyKind has a column of each kind.
func everyKind(rows Rows[int32]) Table {
	ids := []ID{{Number: 7}, text(`=a,"<`)}
	return New(rows,
		IDs("node", func(row int32) ID { return ids[row] }),
		Ints("community", func(row int32) int64 { return int64(row) - 1 }),
		Probabilities("confidence", func(row int32) float32 { return 1 - float32(row)/3 }),
		Floats("volume", func(row int32) float64 { return []float64{2.5, math.NaN()}[row] }),
		Texts("label", func(row int32) []byte { return []byte([]string{"", "é"}[row]) }),
		IDLists("central", func(row int32) []ID { return ids[:2*row] }),
		Vectors("coordinates", 2, func(row int32) []float32 { return []float32{0.25, float32(-4 * row)} }),
		IntLists("children", func(row int32) []int32 { return []int32{4, 5}[:2*row] }),
		Shares("memberships", func(row int32) []Share { return []Share{{3, 0.6}, {7, 0.4}}[:2*row] }),
	)
}

func TestEveryKindInEveryFormat(t *testing.T) {
	const (
		first = `{"node":"7","community":-1,"confidence":1,"volume":2.5,"label":"","central":[],"coordinates":[0.25,0],` +
			`"children":[],"memberships":[]}`
		second = `{"node":"=a,\"\u003c","community":0,"confidence":0.6667,"label":"é","central":["7","=a,\"\u003c"],"coordinates":[0.25,-4],` +
			`"children":[4,5],"memberships":[{"community":3,"share":0.6},{"community":7,"share":0.4}]}`
		csv = "node,community,confidence,volume,label,central,x1,x2,children,memberships\n" +
			"7,-1,1,2.5,,,0.25,0,,\n\"'=a,\"\"<\",0,0.6667,,é,7,0.25,-4,4 5,3:0.6 7:0.4\n"
	)
	for options, want := range map[Options]string{
		{Format: JSON}:                 "[" + first + "," + second + "]",
		{Format: NDJSON}:               first + "\n" + second + "\n",
		{Format: CSV}:                  csv,
		{Format: CSV, ExactText: true}: strings.Replace(csv, "'", "", 1),
	} {
		if got := written(t, everyKind(Count(2)), options); got != want {
			t.Errorf("%+v gives %s, want %s", options, got, want)
		}
	}
	if got := written(t, everyKind(Count(0)), Options{Format: JSON}); got != "[]" {
		t.Errorf("no rows give %s", got)
	}
}

func TestGraphML(t *testing.T) {
	end := func(name string, id ID) Column[int32] { return IDs(name, func(int32) ID { return id }) }
	edges := NewTuples(Count(1), end("source", ID{Number: 7}), end("target", text(`=a,"<`)))
	var got strings.Builder
	if err := WriteGraphML(t.Context(), &got, everyKind(Count(2)), edges, Options{}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`<key id="confidence" for="node" attr.name="confidence" attr.type="double"/>`,
		`<node id="7"><data key="name">7</data><data key="community">-1</data><data key="confidence">1</data><data key="volume">2.5</data></node>`,
		`<edge source="7" target="=a,&#34;&lt;"/>`,
	} {
		if !strings.Contains(got.String(), want) {
			t.Errorf("%s lacks %s", &got, want)
		}
	}
	got.Reset()
	err := WriteGraphML(t.Context(), &got, New(Count(1), end("node", text("bell\a"))), edges, Options{})
	if _, unfit := errors.AsType[*UnfitError](err); !unfit || got.Len() > 0 {
		t.Errorf("a control character gives %v, after %d bytes", err, got.Len())
	}
}

// largestWrite also keeps what is written.
type largestWrite struct {
	strings.Builder
	bytes int
}

func (w *largestWrite) Write(p []byte) (int, error) {
	w.bytes = max(w.bytes, len(p))
	return w.Builder.Write(p)
}

func TestRowsKeepTheirOrderAndTheirBuffers(t *testing.T) {
	const count = 9*partCells + 5
	name := func(row int32) string {
		if row/1000 == 20 { // these overflow their part
			return strings.Repeat("x", 1000)
		}
		return strconv.Itoa(int(row))
	}
	table := New(Count(count), IDs("node", func(row int32) ID { return text(name(row)) }))
	for inParallel, buffer := range map[bool]int{false: SerialBytes, true: partBytes} {
		var out largestWrite
		if err := table.Write(t.Context(), &out, Options{Format: JSON, Parallel: inParallel}); err != nil || out.bytes > buffer {
			t.Fatalf("error %v, and a write of %d bytes", err, out.bytes)
		}
		var rows []struct{ Node string }
		if err := json.Unmarshal([]byte(out.String()), &rows); err != nil || len(rows) != count {
			t.Fatalf("%d rows, %v; want %d", len(rows), err, count)
		}
		for i, row := range rows {
			if row.Node != name(int32(i)) {
				t.Fatalf("row %d is of node %s", i, row.Node)
			}
		}
	}
	closed, w := io.Pipe()
	closed.Close()
	if err := table.Write(t.Context(), w, Options{Format: CSV}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("error = %v, want the writer's", err)
	}
}

func TestNumbersAgreeWithStrconv(t *testing.T) {
	for power := int64(1); power < 1e12; power *= 10 {
		for _, number := range []int64{-power, power - 1, power, 7*power + 3, 1234567890123 % power} {
			if got := string(appendInt([]byte("x"), number)); got != "x"+strconv.FormatInt(number, 10) {
				t.Errorf("%d is written as %s", number, got)
			}
		}
	}
	for step := range 3*probabilitySteps + 1 {
		p := float32(step) / (3 * probabilitySteps)
		if got, want := string(appendProbability(nil, p)), strconv.FormatFloat(RoundProbability(p), 'f', -1, 64); got != want {
			t.Fatalf("%v is written as %s, want %s", p, got, want)
		}
	}
}

func TestSliceAndSample(t *testing.T) {
	sample := slices.Collect(Count(100).Slice(40, 60).Sample(5).All())
	if len(sample) != 5 || !slices.IsSorted(sample) || sample[0] < 40 || sample[4] >= 60 {
		t.Errorf("got %v", sample)
	}
}

func TestFormulas(t *testing.T) {
	for text, want := range map[string]bool{
		"=1": true, " =1": true, "+A1+B1": true, "-2+3": true, "@SUM(A1)": true, "-cmd|x": true,
		"a=1": false, "-7": false, "+4.5e-3": false, "@ann_1": false, "-": false,
	} {
		if got := IsFormula([]byte(text)); got != want {
			t.Errorf("IsFormula(%q) = %t", text, got)
		}
	}
}
