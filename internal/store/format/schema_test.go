package format

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"testing"
	"time"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/store"
)

// unstored lists the fields that are left out on purpose.
var unstored = map[string]string{
	"engine.Options.Previous":    "the worker makes it from the previous job's output",
	"engine.Options.Sides":       "the pipeline takes them from the dataset",
	"engine.Options.Arcs":        "the pipeline takes them from the dataset",
	"dataset.Names.indexOnce":    "the index is built on first use",
	"dataset.Names.integersOnce": "the kind of the ids is found on first use",
	"dataset.Names.signed":       "the kind of the ids is found on first use",
	"dataset.Names.unsigned":     "the kind of the ids is found on first use",
	"dataset.Names.index":        "the index is built on first use",
}

// eachStored calls visit for the fields of a struct that must be stored.
func eachStored(t *testing.T, owner reflect.Type, visit func(i int, name string)) {
	for i := range owner.NumField() {
		name := fmt.Sprint(owner, ".", owner.Field(i).Name)
		switch {
		case unstored[name] != "":
		case !owner.Field(i).IsExported():
			t.Errorf("%s cannot be stored: export it, or give the reason in unstored", name)
		default:
			visit(i, name)
		}
	}
}

// fill gives every field within v a value that is not zero, and that no other field has.
func fill(t *testing.T, v reflect.Value, serial *int) {
	*serial++
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Date(2026, 1, 2, 3, 4, 5, *serial, time.UTC)))
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem(), serial)
	case kind == reflect.Struct:
		eachStored(t, v.Type(), func(i int, _ string) { fill(t, v.Field(i), serial) })
	case kind == reflect.Slice, kind == reflect.Array:
		if kind == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		}
		for i := range v.Len() {
			fill(t, v.Index(i), serial)
		}
	case kind == reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(t, key, serial)
		fill(t, value, serial)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case kind == reflect.Bool:
		v.SetBool(true)
	case kind == reflect.String:
		v.SetString(fmt.Sprint("é", *serial))
	case v.CanInt():
		v.SetInt(-int64(*serial%(1<<(min(v.Type().Bits(), 16)-1))) - 1)
	case v.CanUint():
		v.SetUint(^uint64(*serial%255) >> (64 - v.Type().Bits()))
	case v.CanFloat():
		v.SetFloat(float64(*serial) + 0.1)
	default:
		t.Errorf("a %s cannot be stored", v.Type())
	}
}

// expectEqual names the innermost fields that differ.
func expectEqual(t *testing.T, name string, got, want reflect.Value) {
	switch kind := want.Kind(); {
	case reflect.DeepEqual(got.Interface(), want.Interface()):
	case kind == reflect.Pointer && !got.IsNil():
		expectEqual(t, name, got.Elem(), want.Elem())
	case kind == reflect.Slice && got.Len() == want.Len():
		for i := range want.Len() {
			expectEqual(t, name, got.Index(i), want.Index(i))
		}
	case kind == reflect.Struct && want.Type() != reflect.TypeFor[time.Time]():
		eachStored(t, want.Type(), func(i int, name string) { expectEqual(t, name, got.Field(i), want.Field(i)) })
	default:
		t.Errorf("%s is not stored: give it a line in schema.go (wrote %v, read %v)", name, want, got)
	}
}

func filled[T any](t *testing.T) (value T) {
	fill(t, reflect.ValueOf(&value).Elem(), new(0))
	return value
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryFieldOfABlobIsStored(t *testing.T) {
	want := filled[*store.Blob](t)
	var data bytes.Buffer
	must(t, WriteBlob(&data, want))
	got, err := ReadBlob(Version, &data, int64(data.Len()))
	must(t, err)
	expectEqual(t, "the blob", reflect.ValueOf(got), reflect.ValueOf(want))
}

func TestEveryFieldOfARecordIsStored(t *testing.T) {
	want := filled[store.Record](t)
	data, err := MarshalRecord(want)
	must(t, err)
	got, err := UnmarshalRecord(Version, data)
	must(t, err)
	expectEqual(t, "the record", reflect.ValueOf(got), reflect.ValueOf(want))
}

func BenchmarkManyCommunities(b *testing.B) {
	blob := &store.Blob{Result: &engine.Result{Communities: make([]engine.Community, 100_000)}}
	for i := range blob.Result.Communities {
		blob.Result.Communities[i] = engine.Community{
			Number: int32(i), Size: 9, Volume: 31, InnerWeight: 14, CutWeight: 3, Conductance: 0.1, Central: []int32{1, 2, 3, 4, int32(i)},
		}
	}
	var data bytes.Buffer
	must(b, WriteBlob(&data, blob))
	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			must(b, WriteBlob(io.Discard, blob))
		}
	})
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			_, err := ReadBlob(Version, bytes.NewReader(data.Bytes()), int64(data.Len()))
			must(b, err)
		}
	})
}
