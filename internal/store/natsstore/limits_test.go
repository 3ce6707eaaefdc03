package natsstore

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

// fill calls write with new keys until the store is full, and returns the keys that it took.
func fill(t *testing.T, kind string, write func(key string) error) (keys []string) {
	t.Helper()
	for range 200 {
		key := fmt.Sprint(kind, len(keys))
		if err := write(key); errors.Is(err, store.ErrFull) {
			return keys
		} else if err != nil {
			t.Fatalf("after %d writes: %v", len(keys), err)
		}
		keys = append(keys, key)
	}
	t.Fatal("the store never said that it is full")
	return nil
}

func fillWithBlobs(t *testing.T, s *Store) []string {
	t.Helper()
	keys := fill(t, "b", func(key string) error { return s.PutBlob(t.Context(), key, arrayBlob(300<<10)) })
	for _, key := range keys {
		if _, err := s.GetBlob(t.Context(), key); err != nil {
			t.Fatalf("the blob %s was stored, and gives %v", key, err)
		}
	}
	return keys
}

func reconfigure(t *testing.T, s *Store, stream string, change func(*jetstream.StreamConfig)) {
	t.Helper()
	config := configOf(t, s, stream)
	change(&config)
	_, err := s.js.UpdateStream(t.Context(), config)
	must(t, err)
}

func configOf(t *testing.T, s *Store, stream string) jetstream.StreamConfig {
	t.Helper()
	info, err := s.streamInfo(t.Context(), stream)
	must(t, err)
	return info.Config
}

func TestFullNATSStillStartsAndDeletes(t *testing.T) {
	t.Parallel()
	const maxFileStore = 8 << 20
	for name, start := range map[string]func(t *testing.T) string{
		"one server": func(t *testing.T) string {
			return startServer(t, server.Options{JetStreamMaxStore: maxFileStore}).ClientURL()
		},
		"cluster": func(t *testing.T) string { return startCluster(t, maxFileStore) },
	} {
		t.Run(name, func(t *testing.T) {
			config := Config{URL: start(t)}
			s := open(t, config)
			watch(t, s)
			large := store.Record{Job: &job.Job{Name: strings.Repeat("x", 50_000)}}
			blobs := fillWithBlobs(t, s)
			records := fill(t, "j", func(key string) error { return s.Put(t.Context(), key, large, 0) })
			if len(blobs)*300<<10 < maxFileStore/2 {
				t.Errorf("only %d blobs fit", len(blobs))
			}
			must(t, s.Close())

			s = open(t, config)
			m := watch(t, s)
			must(t, s.Sync(t.Context()))
			m.put(t, s, records[0], "changed")
			m.delete(t, s, records[0])
			m.delete(t, s, records[1])
			must(t, s.DeleteBlob(t.Context(), blobs[0]))
			must(t, s.PutBlob(t.Context(), "again", arrayBlob(300<<10)))
			m.put(t, s, "again", "first")
		})
	}
}

func TestOperatorsLimitRefusesAndDestroysNothing(t *testing.T) {
	config := Config{URL: startServer(t, server.Options{}).ClientURL(), StoreLimit: 1 << 30}
	for _, stream := range []string{recordStream, blobStream} { // as format 1 made them, and an operator limited them
		reconfigure(t, open(t, config), stream, func(c *jetstream.StreamConfig) { c.MaxBytes, c.Discard = 2<<20, jetstream.DiscardOld })
	}
	s := open(t, config)
	m := watch(t, s)
	if keys := fillWithBlobs(t, s); len(keys) != 6 {
		t.Errorf("%d blobs of 300 KiB fit in 2 MiB", len(keys))
	}
	large := store.Record{Job: &job.Job{Name: strings.Repeat("x", 50_000)}}
	records := fill(t, "j", func(key string) error { return s.Put(t.Context(), key, large, 0) })
	expectMessages(t, s, recordStream, uint64(len(records)))
	m.delete(t, s, records[0])
}

func TestReservedRoomGrowsAndNeverShrinks(t *testing.T) {
	url := startServer(t, server.Options{JetStreamMaxStore: 100 << 20}).ClientURL()
	for _, step := range []struct{ storeLimit, least, most int64 }{
		{8 << 20, 10 << 20, 10 << 20},
		{16 << 20, 20 << 20, 20 << 20},
		{4 << 20, 20 << 20, 20 << 20},
		{1 << 30, 65 << 20, 75 << 20},
	} {
		s := open(t, Config{URL: url, StoreLimit: step.storeLimit})
		if got := configOf(t, s, blobStream).MaxBytes; got < step.least || got > step.most {
			t.Errorf("a store limit of %d gave max_bytes %d, want %d to %d", step.storeLimit, got, step.least, step.most)
		}
	}
}

func TestFirstLimitNeverCutsOffStoredData(t *testing.T) {
	config := Config{URL: startServer(t, server.Options{JetStreamMaxStore: 8 << 20}).ClientURL()}
	s := open(t, config)
	reconfigure(t, s, blobStream, func(c *jetstream.StreamConfig) { c.MaxBytes = -1 })
	must(t, s.PutBlob(t.Context(), "b", arrayBlob(7<<20)))
	_, err := open(t, config).GetBlob(t.Context(), "b")
	must(t, err)
}
