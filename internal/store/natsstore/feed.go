package natsstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"

	"github.com/eigencut/eigencut/internal/store"
)

var errFeedBroke = errors.New("the feed of changes was interrupted")

// A feed passes the record stream to the watcher, through one consumer that it replaces when in doubt.
type feed struct {
	store   *Store
	watcher store.Watcher
	live    map[string]struct{} // the keys that the watcher holds
	// sawNewer says that some record could not be read, and so may be using any blob.
	sawNewer atomic.Bool

	mu       sync.Mutex
	position position
	stale    bool          // the position is in a stream that is gone, and everything must be read again
	moved    chan struct{} // closed when the position next moves; nil if nobody waits
	markers  []change      // of deletions, oldest first
	current  *subscription
}

// A position says that the watcher has had every change up to a stream's end.
type position struct {
	streamEnd
	loads int // how often the feed has read a stream from its start
}

type change struct {
	key      string
	message  []byte
	revision uint64
	written  time.Time
}

func newFeed(s *Store) *feed { return &feed{store: s, live: map[string]struct{}{}} }

func (f *feed) start(ctx context.Context, watcher store.Watcher) error {
	f.watcher = watcher
	var sub *subscription
	err := retry(ctx, func(ctx context.Context) (err error) {
		sub, err = f.catchUp(ctx)
		return err
	})
	if err != nil {
		return fmt.Errorf("reading the stored records: %w", err)
	}
	if f.sawNewer.Load() {
		sub.messages.Stop()
		return errNewer
	}
	f.store.background.Go(func() { f.follow(f.store.open, sub) })
	return nil
}

func (f *feed) follow(ctx context.Context, sub *subscription) {
	for {
		next, err := sub.next(ctx)
		if err == nil {
			f.apply(next)
			f.store.recordBytes.Add(int64(len(next.message)) + messageOverhead)
			f.advance(next.revision)
			continue
		}
		sub.messages.Stop()
		for err != nil {
			if ctx.Err() != nil {
				return
			}
			f.store.log.Warn("resuming the feed of changes", zap.Error(err))
			if sub, err = f.catchUp(ctx); err != nil {
				time.Sleep(retryPause)
			}
		}
	}
}

// catchUp subscribes from the position on, and gives the watcher the latest state of what has changed since.
// If the stream has been made again or restored from a backup, it starts from the beginning.
func (f *feed) catchUp(ctx context.Context) (_ *subscription, err error) {
	f.mu.Lock()
	from, stale := f.position, f.stale
	f.mu.Unlock()
	end, err := f.store.recordsEnd(ctx)
	if err != nil {
		return nil, err
	}
	replaced := stale || !end.continues(from.streamEnd)
	if replaced {
		f.reload(from)
		from = position{streamEnd{created: end.created}, from.loads + 1}
	}
	last := end.sequence
	sub, err := f.subscribe(ctx, from.sequence+1)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			sub.messages.Stop()
		}
	}()
	latest := map[string]change{}
	for reached := from.sequence; reached < last; {
		// What is left may have been swept. Only the leader can tell, since the consumer may be on a replica that lags.
		if sub.pending == 0 {
			if more, err := f.anyAfter(ctx, reached); err != nil {
				return nil, err
			} else if !more {
				break
			}
		}
		waiting, cancel := context.WithTimeout(ctx, requestTimeout)
		next, err := sub.next(waiting)
		cancel()
		if err != nil {
			return nil, err
		}
		latest[next.key], reached, last = next, next.revision, max(last, next.revision)
	}
	swept, err := f.swept(ctx, latest)
	if err != nil {
		return nil, err
	}
	if replaced {
		f.mu.Lock()
		f.markers = nil // their numbers could be those of live records now
		f.mu.Unlock()
	}
	for _, next := range slices.SortedFunc(maps.Values(latest), func(a, b change) int { return cmp.Compare(a.revision, b.revision) }) {
		f.apply(next)
	}
	for _, key := range swept {
		delete(f.live, key)
		f.watcher.Changed(key, store.Record{}, last)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.stale && !replaced {
		return nil, errFeedBroke // it was found to be so meanwhile
	}
	from.sequence = last
	f.position, f.stale, f.current = from, false, sub
	f.wake()
	return sub, nil
}

func (f *feed) anyAfter(ctx context.Context, revision uint64) (bool, error) {
	_, err := f.store.records.GetMsg(ctx, revision+1, jetstream.WithGetMsgSubject(recordPrefix+"*"))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return false, nil
	}
	return true, err
}

// swept finds the keys that were deleted while the feed was away, so long ago that their markers are gone.
func (f *feed) swept(ctx context.Context, changed map[string]change) (keys []string, err error) {
	if len(f.live) == 0 {
		return nil, nil
	}
	subjects, err := listSubjects(ctx, f.store.records)
	if err != nil {
		return nil, err
	}
	for key := range f.live {
		if _, known := changed[key]; known || subjects[recordPrefix+key] > 0 {
			continue
		}
		// A listing comes in pages, and can miss a subject if others go meanwhile.
		if _, err := f.store.records.GetLastMsgForSubject(ctx, recordPrefix+key); errors.Is(err, jetstream.ErrMsgNotFound) {
			keys = append(keys, key)
		} else if err != nil {
			return nil, err
		}
	}
	return keys, nil
}

func (f *feed) apply(c change) {
	record, err := decodeRecord(recordPrefix+c.key, c.message)
	if err != nil {
		f.store.log.Error("skipping a stored record that cannot be read", zap.String("key", c.key), zap.Error(err))
	}
	_, known := f.live[c.key]
	switch {
	case errors.Is(err, errNewer):
		f.sawNewer.Store(true)
	case record != (store.Record{}):
		f.live[c.key] = struct{}{}
		f.watcher.Changed(c.key, record, c.revision)
	default:
		if known {
			delete(f.live, c.key)
			f.watcher.Changed(c.key, record, c.revision)
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		c.message = nil
		f.markers = append(f.markers, c)
	}
}

func (f *feed) progress() position {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.position
}

// reload says that a position was in a stream that is gone. It does nothing if the feed has reloaded since.
func (f *feed) reload(seen position) {
	f.mu.Lock()
	first := !f.stale && f.position.loads == seen.loads
	f.stale = f.stale || first
	f.mu.Unlock()
	if first && seen.loads > 0 {
		f.store.log.Warn("the stream of records is not the one that was read: reading it from its start")
		f.restart()
	}
}

func (f *feed) advance(sequence uint64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.position.sequence = max(f.position.sequence, sequence)
	f.wake()
}

func (f *feed) wake() {
	if f.moved != nil {
		close(f.moved)
		f.moved = nil
	}
}

// reach waits until the watcher has had the change with this revision.
func (f *feed) reach(ctx context.Context, revision uint64) error {
	for start := time.Now(); time.Since(start) < electionWait; {
		f.mu.Lock()
		if !f.stale && f.position.sequence >= revision {
			f.mu.Unlock()
			return nil
		}
		if f.moved == nil {
			f.moved = make(chan struct{})
		}
		moved := f.moved
		f.mu.Unlock()
		select {
		case <-moved:
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(requestTimeout):
			f.restart()
		}
	}
	return translate(ctx, errFeedBroke)
}

// restart gives up on the consumer in use.
func (f *feed) restart() {
	f.mu.Lock()
	sub := f.current
	f.mu.Unlock()
	if sub != nil {
		sub.messages.Stop()
	}
}

// takeMarker removes the oldest marker from the list, if it was written before the given time.
func (f *feed) takeMarker(before time.Time) (marker change, ok bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.markers) == 0 || !f.markers[0].written.Before(before) {
		return change{}, false
	}
	marker, f.markers = f.markers[0], f.markers[1:]
	return marker, true
}
