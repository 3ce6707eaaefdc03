package storetest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/store"
)

var (
	sampleTime = time.Date(2026, 1, 2, 3, 4, 5, 6, time.UTC)
	sampleInfo = dataset.Info{Nodes: 5, Edges: 4, Weighted: true, TotalWeight: 0.1, ReadAs: dataset.ReadAs{Input: "csv", Header: new(false)}, Notes: []string{}}
)

// jobRecord has the values that an encoding is apt to lose: a seed beyond 2⁵³, and zeros that were given.
func jobRecord(attempt int) store.Record {
	return store.Record{Job: &job.Job{
		ID: "j-1", Tenant: "blue", Name: "nächtlich <1>", Status: job.Running, Attempt: attempt, Graph: &sampleInfo,
		Progress:  job.Progress{Stage: engine.StageEmbed, Fraction: 1.0 / 3},
		Options:   engine.Options{K: new(2), Method: engine.Regularized, Tau: new(0.0), Refine: new(false), Seed: 1<<64 - 1},
		Timings:   map[engine.Stage]float64{job.StageRead: 1e-5},
		CreatedAt: sampleTime, ExpiresAt: sampleTime.Add(time.Hour), TTL: time.Hour,
		Need: job.Need{Work: 1, WorkingBytes: 1 << 40, OutputBytes: 3}, Input: job.Blob{Key: "b-1", Bytes: 4},
	}}
}

func graphRecord() store.Record {
	return store.Record{Graph: &store.Graph{
		ID: "g-1", Info: sampleInfo, Components: 1, NameBytes: 9, Data: job.Blob{Key: "b-1", Bytes: 4},
		CreatedAt: sampleTime, ExpiresAt: sampleTime.Add(time.Hour),
	}}
}

// sampleBlobs has one blob of each kind.
func sampleBlobs(t *testing.T) map[string]*store.Blob {
	t.Helper()
	body, err := graphio.Read(t.Context(), strings.NewReader(`{"edges": [["a", "007", 0.1], ["007", 7, 2], [7, "a", 1e-9], ["é", "é", 1]]}`), graphio.Config{})
	must(t, err)
	model := &planted.Model{Nodes: 40_000, Communities: 2, MeanDegree: new(10.0), Mixing: new(0.0)}
	plan, err := model.Plan(1)
	must(t, err)
	g, truth, err := plan.Draw(t.Context(), nil)
	must(t, err)
	result, err := engine.Run(t.Context(), body.Dataset.Graph, engine.Options{K: new(1), Embedding: true}, nil)
	must(t, err)
	return map[string]*store.Blob{
		"b-weighted":  {Dataset: body.Dataset},
		"b-generated": {Dataset: dataset.Generated(g, truth)}, // more than one network message holds
		"b-model":     {Model: model},
		"b-output":    {Result: result, Names: body.Dataset.Names},
	}
}

func putBlobs(t *testing.T, s store.Store, blobs map[string]*store.Blob) {
	t.Helper()
	for key, blob := range blobs {
		must(t, s.PutBlob(t.Context(), key, blob))
	}
}

func expectBlobs(t *testing.T, s store.Store, blobs map[string]*store.Blob) {
	t.Helper()
	for key, want := range blobs {
		got, err := s.GetBlob(t.Context(), key)
		must(t, err)
		for part, same := range map[string]bool{
			"dataset": sameDataset(got.Dataset, want.Dataset),
			"model":   reflect.DeepEqual(got.Model, want.Model),
			"result":  reflect.DeepEqual(got.Result, want.Result),
			"names":   slices.Equal(spell(got.Names), spell(want.Names)),
		} {
			if !same {
				t.Errorf("the %s of %s came back changed", part, key)
			}
		}
	}
}

func sameDataset(a, b *dataset.Dataset) bool {
	if a == nil || b == nil {
		return a == b
	}
	return slices.Equal(a.Graph.Start, b.Graph.Start) && slices.Equal(a.Graph.Adj, b.Graph.Adj) &&
		reflect.DeepEqual(a.Graph.Weights, b.Graph.Weights) && slices.Equal(a.Graph.Node, b.Graph.Node) &&
		slices.Equal(a.Graph.ComponentStart, b.Graph.ComponentStart) && reflect.DeepEqual(a.Info, b.Info) &&
		slices.Equal(a.Truth, b.Truth) && (a.Truth == nil) == (b.Truth == nil) && slices.Equal(spell(a.Names), spell(b.Names))
}

// spell lists the ids and display names of the first nodes, and how many nodes there are.
func spell(names *dataset.Names) []string {
	if names == nil {
		return nil
	}
	texts := []string{fmt.Sprint(names.Len())}
	for node := range int32(min(names.Len(), 100)) {
		texts = append(texts, names.ID(node), names.Label(node))
	}
	return texts
}
