package blobs_test

import (
	"context"
	"testing"
	"time"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/blobs"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/store"
	"github.com/eigencut/eigencut/internal/store/natsstore"
)

// A countingStore counts the blobs that are read from it.
type countingStore struct {
	store.Store
	reads int
}

func (s *countingStore) GetBlob(ctx context.Context, key string) (*store.Blob, error) {
	s.reads++
	return s.Store.GetBlob(ctx, key)
}

func TestFetchCachesOnlyInSpareMemory(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	durable, err := natsstore.Open(t.Context(), natsstore.Config{DataDir: t.TempDir()})
	check(err)
	defer durable.Close()
	counted, budget := &countingStore{Store: durable}, admission.New(1<<30, 1)
	c, blob := blobs.New(counted, budget), blobs.NewRef(100<<20)
	check(c.Put(t.Context(), blob, &store.Blob{Model: &planted.Model{Nodes: 10}}))
	expectReads := func(want int) {
		t.Helper()
		for range 2 {
			_, err := c.Fetch(t.Context(), "", blob)
			check(err)
		}
		if counted.reads != want {
			t.Errorf("the store was read %d times, want %d", counted.reads, want)
		}
	}
	expectReads(1)

	all := budget.Lease("")
	check(all.Grow(t.Context(), budget.Most(), time.Minute))
	expectReads(3)
	if all.Release(); budget.Used() != 0 {
		t.Errorf("%d bytes are still booked", budget.Used())
	}
}
