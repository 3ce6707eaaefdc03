package natsstore

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/store"
)

// A sample that has been part of a release is never rewritten: a new format version adds its own.
var rewrite = flag.Bool("rewrite-sample", false, "write the stored sample of the present format version")

const (
	sampleTenant = "blue"
	sampleEdges  = `{"edges": [["a", "b", 2], ["b", "007", 1], ["007", "a", 1.5], ["007", 7, 0.1], [7, "é", 1], ["é", 9, 3], [9, 7, 1]]}`
	contentsFile = "contents.json"
)

// TestStoredSamples opens data directories that earlier builds wrote. It finds all that they held, and runs their queued jobs.
func TestStoredSamples(t *testing.T) {
	current := "testdata/format-1.zip"
	if *rewrite {
		writeSample(t, current)
	}
	_, err := os.Stat(current)
	must(t, err)
	samples, err := filepath.Glob("testdata/format-*.zip")
	must(t, err)
	for _, sample := range samples {
		t.Run(filepath.Base(sample), func(t *testing.T) {
			archive, err := zip.OpenReader(sample)
			must(t, err)
			defer archive.Close()
			dir := t.TempDir()
			must(t, os.CopyFS(dir, archive))
			written, err := os.ReadFile(filepath.Join(dir, contentsFile))
			must(t, err)
			svc := serve(t, open(t, Config{DataDir: dir}), engine.Run)
			defer svc.Close(t.Context())
			tenant := svc.Tenant(sampleTenant)

			var was, is any
			must(t, json.Unmarshal(written, &was))
			must(t, json.Unmarshal(describe(t, tenant), &is))
			expectWithin(t, "", was, is)
			jobs, _, err := tenant.Jobs(t.Context(), "", service.Page{})
			must(t, err)
			for _, j := range jobs {
				expectSuccess(t, tenant, j.ID)
			}
			if len(jobs) != 3 {
				t.Errorf("found %d jobs, want the finished one and two that were queued", len(jobs))
			}
		})
	}
}

func serve(t *testing.T, s *Store, run func(context.Context, *graph.Graph, engine.Options, engine.Report) (*engine.Result, error)) *service.Service {
	svc, err := service.New(t.Context(), service.Config{Store: s, MemoryLimit: 1 << 30, DefaultTTL: 200 * 365 * 24 * time.Hour, Engine: run})
	must(t, err)
	return svc
}

func expectSuccess(t *testing.T, tenant service.Tenant, id string) {
	t.Helper()
	j, err := tenant.Wait(t.Context(), id, time.Minute)
	must(t, err)
	if j.Status != job.Succeeded {
		t.Fatalf("job %s is %s: %v", id, j.Status, j.Failure)
	}
}

func writeSample(t *testing.T, path string) {
	const stallingSeed = 1
	dir := t.TempDir()
	s := open(t, Config{DataDir: dir})
	svc := serve(t, s, func(ctx context.Context, g *graph.Graph, options engine.Options, report engine.Report) (*engine.Result, error) {
		if options.Seed == stallingSeed {
			<-ctx.Done()
			return nil, context.Cause(ctx)
		}
		return engine.Run(ctx, g, options, report)
	})
	tenant := svc.Tenant(sampleTenant)
	body, err := graphio.Read(t.Context(), strings.NewReader(sampleEdges), graphio.Config{})
	must(t, err)
	kept, _, err := tenant.StoreGraph(t.Context(), service.Submission{Dataset: body.Dataset})
	must(t, err)
	submit := func(submission service.Submission) string {
		j, _, err := tenant.Submit(t.Context(), submission)
		must(t, err)
		return j.ID
	}
	expectSuccess(t, tenant, submit(service.Submission{GraphID: kept.ID, Name: "nightly", Options: engine.Options{K: new(2), Embedding: true}}))
	stalling := engine.Options{K: new(2), Seed: stallingSeed}
	submit(service.Submission{GraphID: kept.ID, Previous: "@nightly", Options: stalling})
	submit(service.Submission{Model: &planted.Model{Nodes: 40, Communities: 2, P: new(0.5), Q: new(0.02)}, Options: stalling})
	must(t, os.WriteFile(filepath.Join(dir, contentsFile), describe(t, tenant), 0o600))
	ended, end := context.WithCancel(t.Context())
	end()
	svc.Close(ended)
	must(t, s.Close())

	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	must(t, w.AddFS(os.DirFS(dir)))
	must(t, w.Close())
	must(t, os.WriteFile(path, archive.Bytes(), 0o644))
}

// describe gives the sample's graph and finished job as JSON.
func describe(t *testing.T, tenant service.Tenant) []byte {
	out, err := tenant.Output(t.Context(), "@nightly")
	must(t, err)
	defer out.Close()
	data, err := tenant.OpenGraph(t.Context(), out.Job.GraphID)
	must(t, err)
	defer data.Close()
	placed, err := out.Assign(t.Context(), []service.NewNode{{Node: "new", Neighbors: []string{"é", "9"}}})
	must(t, err)
	contents := struct {
		Job               job.Job
		Result            *engine.Result
		Graph             store.Graph
		Dataset           *graphio.Dataset
		Nodes, GraphNodes []string
		NewNodeJoins      int32
	}{Job: out.Job, Result: out.Result, Graph: data.Graph, Dataset: data.Dataset, NewNodeJoins: placed[0].Community}
	for node := range int32(out.Names.Len()) {
		contents.Nodes = append(contents.Nodes, out.Names.ID(node))
		contents.GraphNodes = append(contents.GraphNodes, data.Dataset.Names.ID(node))
	}
	text, err := json.MarshalIndent(contents, "", "\t")
	must(t, err)
	return text
}

// expectWithin compares decoded JSON, allowing for fields that have been added.
func expectWithin(t *testing.T, path string, was, is any) {
	switch was := was.(type) {
	case map[string]any:
		fields, _ := is.(map[string]any)
		for name := range was {
			expectWithin(t, path+"."+name, was[name], fields[name])
		}
	case []any:
		if items, _ := is.([]any); len(items) != len(was) {
			t.Errorf("%s was %v, and is %v", path, was, is)
		} else {
			for i := range was {
				expectWithin(t, fmt.Sprintf("%s[%d]", path, i), was[i], items[i])
			}
		}
	default:
		if was != is {
			t.Errorf("%s was %v, and is %v", path, was, is)
		}
	}
}
