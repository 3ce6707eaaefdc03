package natsstore

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unsafe"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"

	"github.com/eigencut/eigencut/internal/store"
)

func TestRepairKnowsThisNATS(t *testing.T) {
	if !strings.HasPrefix(server.VERSION, knownNATS) {
		t.Errorf("NATS is %s, so repair does nothing: check the layout of its blocks, and raise knownNATS", server.VERSION)
	}
}

// Compression is a layout that NATS reads and repair does not.
func TestRepairLeavesBlocksOfAnotherLayout(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	s := open(t, config)
	reconfigure(t, s, blobStream, func(c *jetstream.StreamConfig) { c.Compression = jetstream.S2Compression })
	must(t, s.Close())
	s = open(t, config)
	// Random bytes pass through compression as they are, so that some entries still look sound.
	blob := arrayBlob(12 << 20)
	adj := blob.Dataset.Graph.Adj
	_, _ = rand.NewChaCha8([32]byte{}).Read(unsafe.Slice((*byte)(unsafe.Pointer(&adj[0])), 4*len(adj)))
	must(t, s.PutBlob(t.Context(), "small", noteBlob("small")))
	must(t, s.PutBlob(t.Context(), "b", blob))
	must(t, retry(t.Context(), func(context.Context) error {
		if first, _ := os.ReadFile(streamFile(config.DataDir, blobStream, "msgs/1.blk")); !bytes.HasPrefix(first, []byte("cmp")) {
			return fmt.Errorf("%w: NATS has not compressed the block", store.ErrUnavailable)
		}
		return nil
	}))
	must(t, s.Close())
	_, err := open(t, config).GetBlob(t.Context(), "b")
	must(t, err)
}

func TestRepairStandsDownOnceAnotherNATSHasBeenThere(t *testing.T) {
	dir := t.TempDir()
	s := open(t, Config{DataDir: dir})
	stock(t, s)
	must(t, s.Close())
	file := streamFile(dir, recordStream, "msgs/1.blk")
	flip(40, 1).apply(t, file, recordPrefix+"j2") // to repair, an entry of a new kind looks like this
	before, err := os.ReadFile(file)
	must(t, err)
	for _, version := range []string{"2.99.0", server.VERSION} {
		must(t, repairIfKnown(dir, version, zap.NewNop()))
		if after, err := os.ReadFile(file); err != nil || !bytes.Equal(after, before) {
			t.Fatalf("with NATS %s the block was changed: %v", version, err)
		}
	}
}
