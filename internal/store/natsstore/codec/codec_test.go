package codec

import (
	"bytes"
	"errors"
	"io"
	"math"
	"math/rand"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"testing/quick"
	"time"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/planted"
)

func encode[T any](t testing.TB, value T) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Encode(&out, &value); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func decode[T any](data []byte) (*T, error) {
	return Decode[T](bytes.NewReader(data), int64(len(data)))
}

func expectRoundTrip[T any](t *testing.T, value T) {
	t.Helper()
	if got, err := decode[T](encode(t, value)); err != nil || !reflect.DeepEqual(*got, value) {
		t.Fatalf("%+v came back as %+v, %v", value, got, err)
	}
}

func expectRandomRoundTrips[T any](t *testing.T) {
	rng := rand.New(rand.NewSource(1))
	for range 50 {
		value, ok := quick.Value(reflect.TypeFor[T](), rng)
		if !ok {
			t.Fatalf("%s has a field that cannot be stored", reflect.TypeFor[T]())
		}
		expectRoundTrip(t, value.Interface().(T))
	}
}

// Every field is filled, so one that is added to a stored type and does not survive shows here.
func TestStoredTypesComeBackEqual(t *testing.T) {
	expectRandomRoundTrips[engine.Result](t)
	expectRandomRoundTrips[graph.Graph](t)
	expectRandomRoundTrips[graphio.Info](t)
	expectRandomRoundTrips[planted.Model](t)
}

type assorted struct {
	Zero, Unset *float64
	Empty, Nil  []int32
	Words       []string
	Least       int64
	Most        uint64
	Infinity    float32
	Pair        [2]int
	Sizes       map[string][]float64
	When        time.Time
	Nested      []*assorted
}

var sample = assorted{
	Zero: new(0.0), Empty: []int32{}, Words: []string{"", "\xff"}, Least: math.MinInt64, Most: math.MaxUint64,
	Infinity: float32(math.Inf(1)), Pair: [2]int{-1, 1}, Sizes: map[string][]float64{"a": {1, 2}},
	When: time.Unix(1, 2).UTC(), Nested: []*assorted{nil, {Least: 1}},
}

func TestEdgeValuesComeBackEqual(t *testing.T) { expectRoundTrip(t, sample) }

func TestFieldsAreMatchedByName(t *testing.T) {
	type before struct {
		Dropped assorted
		Least   int64
	}
	type after struct {
		Added []float64
		Least int64
	}
	got, err := decode[after](encode(t, before{sample, 7}))
	if err != nil || !reflect.DeepEqual(*got, after{Least: 7}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestChangedTypeIsRefused(t *testing.T) {
	if got, err := decode[[]int32](encode(t, []int64{1})); !errors.Is(err, ErrMalformed) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestUnexportedFieldIsRefused(t *testing.T) {
	if err := Encode(io.Discard, &struct{ hidden int }{1}); err == nil || !strings.Contains(err.Error(), "hidden") {
		t.Errorf("got %v", err)
	}
}

func TestShortInputIsToldFromAFailedRead(t *testing.T) {
	data, failure := encode(t, sample), errors.New("the network is down")
	for size := range data {
		if _, err := decode[assorted](data[:size]); !errors.Is(err, ErrMalformed) {
			t.Fatalf("the first %d bytes gave %v", size, err)
		}
		failing := io.MultiReader(bytes.NewReader(data[:size]), iotest.ErrReader(failure))
		if _, err := Decode[assorted](failing, int64(len(data))); err != failure {
			t.Fatalf("a failure after %d bytes gave %v", size, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(f, sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := decode[assorted](data); err != nil && !errors.Is(err, ErrMalformed) {
			t.Error(err)
		}
	})
}
