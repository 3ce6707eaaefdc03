package codec

import (
	"bytes"
	"errors"
	"io"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
)

type row struct {
	Number int32
	Share  *float64
	Nodes  []int32
}

type sample struct {
	Zero, Unset *float64
	Most        uint64
	Text        string
	Empty, Nil  []int32
	Large       []float64
	Rows        []row
	Few         []row
	Inner       *row
}

func rowFields(r *row) Fields {
	return Fields{"number": &r.Number, "share": &r.Share, "nodes": &r.Nodes}
}

func (s *sample) fields() Fields {
	return Fields{
		"zero": &s.Zero, "unset": &s.Unset, "most": &s.Most, "text": &s.Text,
		"empty": Array(&s.Empty), "nil": Array(&s.Nil), "large": Array(&s.Large),
		"rows": Table(&s.Rows, rowFields), "few": List(&s.Few, rowFields), "inner": Optional(&s.Inner, rowFields),
	}
}

func newSample(rows int) *sample {
	s := &sample{
		Zero: new(0.0), Most: math.MaxUint64, Text: "not UTF-8: \xff", Empty: []int32{}, Large: []float64{0.1, math.Inf(-1)},
		Rows: make([]row, rows), Few: []row{{Nodes: []int32{}}}, Inner: &row{},
	}
	for i := 1; i < rows; i += 2 {
		s.Rows[i] = row{int32(i), new(1 / float64(i)), []int32{int32(-i)}}
	}
	return s
}

func written(t *testing.T, fields Fields) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, fields); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func read(data []byte, fields Fields) error {
	return Read(bytes.NewReader(data), int64(len(data)), fields)
}

func TestValuesComeBackEqual(t *testing.T) {
	for _, rows := range []int{0, 1, sectionRows, 2*sectionRows + 1} {
		want, got := newSample(rows), new(sample)
		if err := read(written(t, want.fields()), got.fields()); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("with %d rows, the sample came back changed: %v", rows, err)
		}
	}
}

func TestDocumentIsPlainCBOR(t *testing.T) {
	var sections [][]byte
	if err := cbor.Unmarshal(written(t, Fields{"k": new(2), "labels": Array(&[]int32{1, -1})}), &sections); err != nil {
		t.Fatal(err)
	}
	head, err := cbor.Diagnose(sections[0])
	if want := `{"k": 2, "labels": {"type": "int32", "section": 1}}`; err != nil || head != want {
		t.Errorf("the head is %s, %v, want %s", head, err, want)
	}
	if want := []byte{1, 0, 0, 0, 255, 255, 255, 255}; !bytes.Equal(sections[1], want) {
		t.Errorf("the array is %v, want %v", sections[1], want)
	}
}

func TestUnknownNamesAreSkippedExceptInAMigration(t *testing.T) {
	var most uint64
	few := Fields{"most": &most}
	if err := read(written(t, newSample(3).fields()), few); err != nil || most != math.MaxUint64 {
		t.Errorf("read %d, %v", most, err)
	}
	if err := Convert(newSample(3).fields(), few); !errors.Is(err, ErrMalformed) {
		t.Errorf("a conversion that drops fields gave %v", err)
	}
}

func TestStructWithoutNamesIsRefused(t *testing.T) {
	if err := Write(io.Discard, Fields{"rows": &[]row{}}); err == nil || !strings.Contains(err.Error(), "codec.row needs Fields") {
		t.Errorf("Write gave %v", err)
	}
}

func TestDamageIsAnErrorAndNeverAPanic(t *testing.T) {
	data := written(t, newSample(3).fields())
	for at := range data {
		if err := read(data[:at], new(sample).fields()); !errors.Is(err, ErrMalformed) {
			t.Fatalf("the first %d bytes gave %v", at, err)
		}
		for bit := range 8 {
			data[at] ^= 1 << bit
			if err := read(data, new(sample).fields()); err != nil && !errors.Is(err, ErrMalformed) {
				t.Fatalf("bit %d of byte %d gave %v", bit, at, err)
			}
			data[at] ^= 1 << bit
		}
	}
}

func TestArrayIsNeverCopied(t *testing.T) {
	const size, slack = 32 << 20, 1 << 20
	source := &sample{Large: make([]float64, size/8)}
	data := written(t, source.fields())
	for name, step := range map[string]struct {
		run  func() error
		most uint64
	}{
		"Write":   {func() error { return Write(io.Discard, source.fields()) }, slack},
		"Read":    {func() error { return read(data, new(sample).fields()) }, size + slack},
		"Convert": {func() error { return Convert(source.fields(), new(sample).fields()) }, slack},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := step.run()
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err != nil || used > step.most {
			t.Errorf("%s allocated %d bytes, %v", name, used, err)
		}
	}
}
