package natsstore

import (
	"encoding/binary"
	"fmt"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
)

func expectNames(t *testing.T, m *mirror, want map[string]string) {
	t.Helper()
	for key, name := range want {
		if got, _ := m.get(key); got != name {
			t.Errorf("%s is %q, want %q", key, got, name)
		}
	}
}

func TestRunningNodeFollowsStreamsThatAreMadeAgain(t *testing.T) {
	t.Parallel()
	// The new stream may be shorter or longer than the old one by the time that the node notices.
	for _, others := range []int{0, 1, 20} {
		t.Run(fmt.Sprint(others, " writes by another node"), func(t *testing.T) {
			t.Parallel()
			config := Config{URL: startServer(t, server.Options{}).ClientURL(), StoreLimit: 1 << 30}
			s := open(t, config)
			m := watch(t, s)
			for i := range 10 {
				m.put(t, s, fmt.Sprint("old", i), "first")
			}
			m.delete(t, s, "old1")
			must(t, s.js.DeleteStream(t.Context(), blobStream))
			must(t, s.js.DeleteStream(t.Context(), recordStream))
			want := map[string]string{"old0": "", "new": "first"}
			if others > 0 {
				other := open(t, config)
				theirs := watch(t, other)
				for range others {
					theirs.put(t, other, "old1", "theirs")
				}
				want["old1"] = "theirs"
			}
			must(t, s.PutBlob(t.Context(), "b", noteBlob("new")))
			m.put(t, s, "new", "first")
			expectNames(t, m, want)

			must(t, s.sweepMarkers(t.Context(), time.Now().Add(time.Minute)))
			expectMessages(t, s, recordStream, uint64(others+1))
		})
	}
}

func TestLostBlobStreamIsMadeAgain(t *testing.T) {
	t.Parallel()
	s := open(t, Config{URL: startServer(t, server.Options{}).ClientURL()})
	must(t, s.js.DeleteStream(t.Context(), blobStream))
	must(t, s.PutBlob(t.Context(), "b", noteBlob("new")))
	if policy := configOf(t, s, blobStream).Discard; policy != jetstream.DiscardNew {
		t.Errorf("the new stream has the policy %v", policy)
	}
}

func TestBlobsPassThroughALeafNode(t *testing.T) {
	t.Parallel()
	hub, leaf := startLeaf(t)
	direct := open(t, Config{URL: hub})
	s := open(t, Config{URL: leaf, Replicas: 1})
	must(t, s.PutBlob(t.Context(), "b", arrayBlob(3<<20)))
	if blob, err := s.GetBlob(t.Context(), "b"); err != nil || len(blob.Dataset.Graph.Adj) != 3<<20/4 {
		t.Fatalf("reading the blob gave %v", err)
	}
	for part := range 2 { // as when a replica lags
		_, err := s.askLeader(t.Context(), partSubject("b", part))
		must(t, err)
	}

	subject := partSubject("of-format-1", 0)
	message := append(make([]byte, minPayload-4096), 1)
	_, err := direct.js.Publish(t.Context(), subject, binary.LittleEndian.AppendUint32(message, checksum(subject, message)))
	must(t, err)
	_, _, err = s.readPart(t.Context(), "of-format-1", 0)
	must(t, err)
	must(t, s.Sweep(t.Context(), time.Now().Add(time.Minute), func(string) bool { return false }))
	expectMessages(t, s, blobStream, 0)
}
