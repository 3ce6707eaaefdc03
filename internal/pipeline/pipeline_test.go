package pipeline

import (
	"errors"
	"strings"
	"testing"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/table"
)

func read(t *testing.T, edges string) Source {
	t.Helper()
	body, err := graphio.Read(t.Context(), strings.NewReader(edges), graphio.Config{})
	if err != nil {
		t.Fatal(err)
	}
	return Source{Dataset: body.Dataset}
}

func run(t *testing.T, request Request) Outcome {
	t.Helper()
	outcome, err := Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestFromAFileToATableWithoutAServer(t *testing.T) {
	options := engine.Options{K: new(2), Refine: new(false)}
	first := run(t, Request{Source: read(t, "a,b\nb,c\nc,a\nx,y\n"), Options: options})
	// The second community has outgrown the first, and would be 0 in a cold run.
	second := run(t, Request{Source: read(t, "a,b\nx,y\ny,z\nz,x\n"), Options: options, Previous: &first.Clustering}).Clustering
	var got strings.Builder
	err := second.Labels(second.Nodes()).Write(t.Context(), &got, table.Options{Format: table.CSV})
	if want := "node,community\na,0\nb,0\nx,1\ny,1\nz,1\n"; err != nil || got.String() != want {
		t.Errorf("got %q and error %v, want %q", &got, err, want)
	}
}

func TestModelIsDrawnScoredAndWithinItsNeed(t *testing.T) {
	source := Source{Model: &planted.Model{Nodes: 600, Communities: 2, P: new(0.1), Q: new(0.001)}}
	options := engine.Options{K: new(2)}
	done := 0.0
	outcome := run(t, Request{Source: source, Options: options, Report: func(stage engine.Stage, fraction float64) {
		if fraction < done || fraction > 1 {
			t.Errorf("progress goes from %v to %v in %s", done, fraction, stage)
		}
		done = fraction
	}})
	if outcome.Recovery.Misclassified != 0 || done <= generatedFraction {
		t.Errorf("got %+v, with progress %v", outcome.Recovery, done)
	}
	outline, err := source.Outline(0)
	if err != nil {
		t.Fatal(err)
	}
	if need, held := outline.Need(options, 0), outcome.Dataset.Bytes()+outcome.Clustering.Bytes(); need.WorkingBytes < held {
		t.Errorf("the need is %+v, and the outcome holds %d bytes", need, held)
	}

	outcome, err = Run(t.Context(), Request{Source: source, Options: engine.Options{K: new(601)}})
	if _, unfit := errors.AsType[*engine.UnfitError](err); !unfit || outcome.Dataset == nil {
		t.Errorf("too large a k gives %v, with the dataset %v", err, outcome.Dataset)
	}
}
