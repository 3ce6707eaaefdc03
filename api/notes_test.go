package api

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
)

func TestNotesReachEveryFormat(t *testing.T) {
	s := newSite(t, func(set *settings) {
		set.service.Engine = func(ctx context.Context, g *graph.Graph, opts engine.Options, report engine.Report) (*engine.Result, error) {
			found, err := engine.Run(ctx, g, opts, report)
			found.Summary.Notes = append(found.Summary.Notes, "of é\r\n"+strings.Repeat("x", 5000))
			return found, err
		}
	})
	// The graph gets a note for its column of numbers that is not the weight.
	const edges = "source,target,year\nann,bob,1999\nbob,cat,2004\ncat,ann,2010\n"
	stored, request := s.store(edges)
	ofGraph := decode[graphView](s.get(stored)).Notes
	if len(ofGraph) == 0 {
		t.Fatal("the graph has no note")
	}
	job := s.run("k=1&embedding=true", request)
	for _, a := range []*answer{
		s.send("POST /v1/cluster?k=1&format=csv", edges), s.get(job + "/labels?format=ndjson"), s.get(job + "/labels?format=graphml"),
		s.get(job + "/communities?format=csv"), s.get(job + "/embedding?format=csv"),
	} {
		notes := a.is(200).header.Values("Eigencut-Note")
		if len(notes) <= len(ofGraph) || notes[0] != ofGraph[0] {
			t.Fatalf("%s has the notes %q", a.line, notes)
		}
		if last := notes[len(notes)-1]; !strings.HasPrefix(last, `of \u00e9\u000d\u000ax`) || len(last) > 1100 {
			t.Errorf("%s has a note of %d bytes: %.40s", a.line, len(last), last)
		}
	}
	if notes := s.get(stored + "/edges?format=csv").header.Values("Eigencut-Note"); !slices.Equal(notes, ofGraph) {
		t.Errorf("the edges have the notes %q, want %q", notes, ofGraph)
	}
	same(t, "the header beside JSON", s.get(job+"/labels").header.Get("Eigencut-Note"), "")
}
