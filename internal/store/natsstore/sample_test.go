package natsstore

import (
	"archive/zip"
	"maps"
	"os"
	"reflect"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

// unpack returns a data directory that a release wrote: a graph, a finished job on it, and two queued jobs.
func unpack(t *testing.T, name string) Config {
	archive, err := zip.OpenReader("testdata/" + name)
	must(t, err)
	defer archive.Close()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, archive))
	return Config{DataDir: dir}
}

func expectEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// expectSample checks the contents, and then writes every record again, in the present format.
func expectSample(t *testing.T, s *Store) {
	m := watch(t, s)
	get := func(ref job.Blob) *store.Blob {
		blob, err := s.GetBlob(t.Context(), ref.Key)
		must(t, err)
		return blob
	}
	graph, finished := m.records["gjxigwxj3fdvkhytx6vzp"].Graph, m.records["jykuqtohwjtfoxfgobrzq"].Job
	if len(m.records) != 4 || graph == nil || finished == nil {
		t.Fatalf("found the records %v", m.records)
	}
	data, output := get(graph.Data).Dataset, get(finished.Output)
	expectEqual(t, "neighbors", data.Graph.Adj, []int32{1, 2, 3, 0, 4, 5, 0, 3, 0, 2, 1, 5, 1, 4})
	expectEqual(t, "weights", data.Graph.Weights, []float64{0.1, 1, 1, 0.1, 1.5, 1, 1, 3, 1, 3, 1.5, 2, 1, 2})
	expectEqual(t, "labels", output.Result.Labels, []int32{0, 0, 1, 1, 1, 0})
	expectEqual(t, "coordinates", output.Result.Embedding.Coordinates[:2], []float32{0.4035218, -0.02996732})
	expectEqual(t, "modularity", finished.Result.Modularity, 0.48822699652777785)
	for node, id := range []string{"7", "9", "a", "b", "007", "é"} {
		expectEqual(t, "an id in the graph", data.Names.ID(int32(node)), id)
		expectEqual(t, "an id in the result", output.Names.ID(int32(node)), id)
	}
	for key, record := range maps.Clone(m.records) {
		if j := record.Job; j != nil && j != finished {
			expectEqual(t, "status", j.Status, job.Queued)
			if j.PreviousID == "" {
				expectEqual(t, "the model's p", *get(j.Input).Model.P, 0.5)
			} else {
				expectEqual(t, "previous output", j.Previous, finished.Output)
			}
		}
		must(t, s.Put(t.Context(), key, record, m.revisions[key]))
		expectEqual(t, "the record written again", m.records[key], record)
	}
}

func TestDataDirectoryOfFormat1OpensWhole(t *testing.T) {
	config := unpack(t, "format-1.zip")
	for range 2 {
		s := open(t, config)
		expectSample(t, s)
		must(t, s.Close())
	}
}

func TestClusterOfFormat1OpensWhole(t *testing.T) {
	t.Parallel()
	source, config := open(t, unpack(t, "format-1.zip")), Config{URL: startCluster(t, 64<<20)}
	target := open(t, config)
	for _, stream := range []jetstream.Stream{source.records, source.blobs} {
		info := stream.CachedInfo()
		reconfigure(t, target, info.Config.Name, func(c *jetstream.StreamConfig) {
			c.Discard, c.MaxBytes, c.Metadata = jetstream.DiscardOld, -1, nil // as format 1 made them
		})
		for sequence := info.State.FirstSeq; sequence <= info.State.LastSeq; sequence++ {
			message, err := stream.GetMsg(t.Context(), sequence)
			must(t, err)
			_, err = target.js.Publish(t.Context(), message.Subject, message.Data)
			must(t, err)
		}
	}
	expectSample(t, open(t, config))
	expectSample(t, open(t, config))
}
