// Package memory is the store that keeps everything in the process, and loses it at exit.
package memory

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/eigencut/eigencut/internal/store"
)

// A Store leaves the records themselves to its watcher, and knows only their revisions.
type Store struct {
	recordsMu sync.Mutex
	watcher   store.Watcher
	revisions map[string]uint64
	latest    uint64

	blobsMu sync.RWMutex
	blobs   map[string]datedBlob
}

type datedBlob struct {
	blob    *store.Blob
	written time.Time
}

// New returns an empty store.
func New() *Store {
	return &Store{revisions: map[string]uint64{}, blobs: map[string]datedBlob{}}
}

// Traits implements store.Store.
func (*Store) Traits() store.Traits { return store.Traits{Resident: true} }

// Watch implements store.Store.
func (s *Store) Watch(_ context.Context, watcher store.Watcher) error {
	s.recordsMu.Lock()
	defer s.recordsMu.Unlock()
	s.watcher = watcher
	return nil
}

// Sync implements store.Store. The watcher is never behind.
func (*Store) Sync(context.Context) error { return nil }

// Health implements store.Store.
func (*Store) Health() error { return nil }

// Put implements store.Store.
func (s *Store) Put(_ context.Context, key string, record store.Record, revision uint64) error {
	s.recordsMu.Lock()
	defer s.recordsMu.Unlock()
	if s.revisions[key] != revision {
		return store.ErrConflict
	}
	s.latest++
	if record == (store.Record{}) {
		delete(s.revisions, key)
	} else {
		s.revisions[key] = s.latest
	}
	s.watcher.Changed(key, record, s.latest)
	return nil
}

// Delete implements store.Store.
func (s *Store) Delete(ctx context.Context, key string, revision uint64) error {
	return s.Put(ctx, key, store.Record{}, revision)
}

// Announce implements store.Store. There is no other process to tell.
func (*Store) Announce(store.Beat) {}

// PutBlob implements store.Store.
func (s *Store) PutBlob(_ context.Context, key string, blob *store.Blob) error {
	s.blobsMu.Lock()
	defer s.blobsMu.Unlock()
	s.blobs[key] = datedBlob{blob, time.Now()}
	return nil
}

// GetBlob implements store.Store.
func (s *Store) GetBlob(_ context.Context, key string) (*store.Blob, error) {
	s.blobsMu.RLock()
	defer s.blobsMu.RUnlock()
	dated, ok := s.blobs[key]
	if !ok {
		return nil, fmt.Errorf("blob %s: %w", key, store.ErrNotFound)
	}
	return dated.blob, nil
}

// DeleteBlob implements store.Store.
func (s *Store) DeleteBlob(_ context.Context, key string) error {
	s.blobsMu.Lock()
	defer s.blobsMu.Unlock()
	delete(s.blobs, key)
	return nil
}

// Sweep implements store.Store.
func (s *Store) Sweep(_ context.Context, before time.Time, inUse func(key string) bool) error {
	s.blobsMu.Lock()
	defer s.blobsMu.Unlock()
	maps.DeleteFunc(s.blobs, func(key string, dated datedBlob) bool {
		return dated.written.Before(before) && !inUse(key)
	})
	return nil
}
