package format

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/store/codec"
)

// The samples in testdata were written by the encoder of format 1, with a different value in every field.
// A migration refuses a name that has no place in format 2, so a sample that opens has lost no field.

func sample(t *testing.T, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	must(t, err)
	return data
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func spell(names *dataset.Names) (texts []string) {
	for node := range int32(names.Len()) {
		texts = append(texts, names.ID(node)+"="+names.Label(node))
	}
	return texts
}

func TestBlobOfFormat1OpensWhole(t *testing.T) {
	data := sample(t, "blob-1.bin")
	b, err := ReadBlob(1, bytes.NewReader(data), int64(len(data)))
	must(t, err)
	expect(t, "neighbors", b.Dataset.Graph.Adj, []int32{10, 11})
	expect(t, "weights", b.Dataset.Graph.Weights, []float64{6.5, 7})
	expect(t, "truth", b.Dataset.Truth, []int32{48, 49})
	expect(t, "charset", b.Dataset.Info.ReadAs.Charset, "s42")
	expect(t, "numbered names", spell(b.Dataset.Names), []string{"3=", "4=", "5="})
	expect(t, "text names", spell(b.Names), []string{"5=five", "90=", "é=accent", "007="})
	expect(t, "seed", *b.Model.Seed, 1<<64-1)
	expect(t, "propensities", b.Model.D.List, []float64{34, 34.5})
	expect(t, "labels", b.Result.Labels, []int32{76, 77})
	expect(t, "confidence", b.Result.Confidence, []float32{39.5, 40})
	expect(t, "central nodes", b.Result.Communities[1].Central, []int32{174, 175})
	expect(t, "mergers", b.Result.Summary.Changes.Merged[1].From, []int32{142, 143})
	expect(t, "coordinates", b.Result.Embedding.Coordinates, []float32{96.5, 97})
	expect(t, "next number", b.Result.NextNumber, 195)

	for end := range data {
		if _, err := ReadBlob(1, bytes.NewReader(data[:end]), int64(end)); !errors.Is(err, codec.ErrMalformed) {
			t.Fatalf("the first %d bytes gave %v", end, err)
		}
	}
}

func TestRecordOfFormat1OpensWhole(t *testing.T) {
	r, err := UnmarshalRecord(1, sample(t, "record-1.json"))
	must(t, err)
	expect(t, "seed", r.Job.Options.Seed, 1<<64-1)
	expect(t, "a whole number that is a float", *r.Job.Options.Tau, 107)
	expect(t, "previous", r.Job.PreviousID, "s275")
	expect(t, "previous output", r.Job.Previous.Key, "s377")
	expect(t, "sizes", r.Job.Result.Sizes, []int{281, 282})
	expect(t, "recovery", r.Job.Result.Recovery.NMI, 175.5)
	expect(t, "timings", r.Job.Timings["s358"], 179.5)
	expect(t, "ttl", r.Job.TTL, 364)
	expect(t, "expiry", r.Graph.ExpiresAt, time.Date(2026, 1, 2, 3, 4, 5, 431, time.UTC))
	expect(t, "data", r.Graph.Data.Key, "s428")
}
