package natsstore

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
	"github.com/eigencut/eigencut/internal/store/format"
)

func expectMessages(t *testing.T, s *Store, stream string, want uint64) {
	t.Helper()
	found, err := s.js.Stream(t.Context(), stream)
	must(t, err)
	if got := found.CachedInfo().State.Msgs; got != want {
		t.Errorf("%s holds %d messages, want %d", stream, got, want)
	}
}

func arrayBlob(bytes int) *store.Blob {
	return &store.Blob{Dataset: &dataset.Dataset{Graph: &graph.Graph{Adj: make([]int32, bytes/4)}}}
}

func TestDirectoryServesOneProcess(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	first := open(t, config)
	if first.embedded.server.Addr() != nil {
		t.Error("the embedded server listens on a port")
	}
	if _, err := Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), "another process") {
		t.Errorf("a second Open gave %v", err)
	}
}

func TestLaterFormatIsRefusedAndKept(t *testing.T) {
	s := open(t, Config{DataDir: t.TempDir()})
	message := []byte{'?', format.Version + 1}
	_, err := s.js.Publish(t.Context(), recordPrefix+"j", binary.LittleEndian.AppendUint32(message, checksum(recordPrefix+"j", message)))
	must(t, err)
	must(t, s.PutBlob(t.Context(), "b", noteBlob("of the later record")))
	if err := s.Watch(t.Context(), &mirror{}); !errors.Is(err, errNewer) {
		t.Errorf("Watch gave %v", err)
	}
	if err := s.Sweep(t.Context(), time.Now().Add(time.Hour), func(string) bool { return false }); !errors.Is(err, errNewer) {
		t.Errorf("Sweep gave %v", err)
	}
	expectMessages(t, s, blobStream, 1)
}

func TestAbandonedBlobLeavesNothing(t *testing.T) {
	s := open(t, Config{DataDir: t.TempDir()})
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for ctx.Err() == nil {
			if _, err := s.askLeader(ctx, partSubject("b", 1)); err == nil {
				return
			}
		}
	}()
	if err := s.PutBlob(ctx, "b", arrayBlob(256<<20)); !errors.Is(err, context.Canceled) {
		t.Fatalf("PutBlob gave %v", err)
	}
	expectMessages(t, s, blobStream, 0)
}

func TestSweepTakesThePartsThatACrashLeft(t *testing.T) {
	s := open(t, Config{DataDir: t.TempDir()})
	must(t, s.PutBlob(t.Context(), "b", arrayBlob(3*partBytes)))
	must(t, s.purge(t.Context(), s.blobs, partSubject("b", 0)))
	must(t, s.Sweep(t.Context(), time.Now().Add(time.Minute), func(string) bool { return false }))
	expectMessages(t, s, blobStream, 0)
}

func TestSweepOfAMarkerSparesTheKeysNextUse(t *testing.T) {
	s := open(t, Config{DataDir: t.TempDir()})
	m := watch(t, s)
	for _, key := range []string{"gone", "reused"} {
		m.put(t, s, key, "first")
		m.delete(t, s, key)
	}
	m.put(t, s, "reused", "second")
	must(t, s.sweepMarkers(t.Context(), time.Now().Add(time.Minute)))
	expectMessages(t, s, recordStream, 1)
	m.put(t, s, "reused", "third")
	m.put(t, s, "gone", "back")
}

// While one process is cut off, another changes a record, and deletes one so long before that no marker is left.
func TestFeedCatchesUpAfterAnAbsence(t *testing.T) {
	first := startServer(t, server.Options{})
	usual := server.Options{Port: first.Addr().(*net.TCPAddr).Port, StoreDir: strings.TrimSuffix(first.StoreDir(), server.JetStreamStoreDir)}
	absent := open(t, Config{URL: first.ClientURL()})
	m := watch(t, absent)
	for _, key := range []string{"kept", "changed", "deleted"} {
		m.put(t, absent, key, "first")
	}
	first.Shutdown()

	elsewhere := startServer(t, server.Options{Port: server.RANDOM_PORT, StoreDir: usual.StoreDir})
	other := open(t, Config{URL: elsewhere.ClientURL()})
	theirs := watch(t, other)
	theirs.put(t, other, "changed", "second")
	theirs.delete(t, other, "deleted")
	must(t, other.sweepMarkers(t.Context(), time.Now().Add(time.Minute)))
	must(t, other.Close())
	elsewhere.Shutdown()

	startServer(t, usual)
	m.put(t, absent, "new", "first")
	for key, want := range map[string]string{"kept": "first", "changed": "second", "deleted": "", "new": "first"} {
		if got, _ := m.get(key); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
}

func TestPasswordIsUsedAndNeverShown(t *testing.T) {
	address := startServer(t, server.Options{Username: "eigencut", Password: "right-secret"}).Addr()
	open(t, Config{URL: fmt.Sprintf("nats://eigencut:right-secret@%s", address)})
	for password, want := range map[string]string{"wrong-secret": "Authorization", "%zz-secret": "percent-encode"} {
		_, err := Open(t.Context(), Config{URL: fmt.Sprintf("nats://eigencut:%s@%s", password, address)})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("the password %s gave %v", password, err)
		}
	}
}

func BenchmarkBlob(b *testing.B) {
	for _, size := range []int{4 << 10, 64 << 20} {
		s, blob := open(b, Config{DataDir: b.TempDir()}), arrayBlob(size)
		must(b, s.PutBlob(b.Context(), "kept", blob))
		b.Run(fmt.Sprint("put-and-delete/", size), func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				must(b, s.PutBlob(b.Context(), "b", blob))
				must(b, s.DeleteBlob(b.Context(), "b"))
			}
		})
		b.Run(fmt.Sprint("get/", size), func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				_, err := s.GetBlob(b.Context(), "kept")
				must(b, err)
			}
		})
	}
}

func BenchmarkRecord(b *testing.B) {
	s := open(b, Config{DataDir: b.TempDir()})
	watch(b, s)
	for i := 0; b.Loop(); i++ {
		must(b, s.Put(b.Context(), fmt.Sprint("j", i), store.Record{Job: &job.Job{}}, 0))
	}
}
