package natsstore

import (
	"bytes"
	"context"
	"errors"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/eigencut/eigencut/internal/store"
	"github.com/eigencut/eigencut/internal/store/format"
)

// Put implements store.Store. A revision is the sequence number of the record's latest message.
func (s *Store) Put(ctx context.Context, key string, record store.Record, revision uint64) error {
	room := int64(roomToChange)
	if revision == 0 {
		room = roomForNewWork
		if err := s.checkRecordRoom(ctx); err != nil {
			return err
		}
	}
	if err := s.embedded.prepare(room); err != nil {
		return err
	}
	err := s.write(ctx, key, record, revision)
	if revision != 0 || !errors.Is(err, store.ErrConflict) {
		return err
	}
	// What is in the way may be the marker of a deletion, or a damaged record that no watcher knows.
	last, lookupErr := s.records.GetLastMsgForSubject(ctx, recordPrefix+key)
	switch {
	case errors.Is(lookupErr, jetstream.ErrMsgNotFound):
		return s.write(ctx, key, record, 0)
	case lookupErr != nil:
		return translate(ctx, lookupErr)
	}
	if present, decodeErr := decodeRecord(last.Subject, last.Data); present != (store.Record{}) || errors.Is(decodeErr, errNewer) {
		return err
	}
	return s.write(ctx, key, record, last.Sequence)
}

// Delete implements store.Store. It leaves the zero Record as a marker, which Sweep removes.
func (s *Store) Delete(ctx context.Context, key string, revision uint64) error {
	if err := s.Put(ctx, key, store.Record{}, revision); err != nil {
		return err
	}
	if s.recordBytes.Load() > s.recordRoom.Load()/2 {
		// The record's states would otherwise keep their room until the marker is swept.
		_ = s.purge(ctx, s.records, recordPrefix+key, jetstream.WithPurgeSequence(revision+1))
	}
	return nil
}

// write tries again while NATS gives no answer, as when its leader has died. A try that went
// unanswered may have been stored, and then shows as a conflict with the very same bytes.
func (s *Store) write(ctx context.Context, key string, record store.Record, revision uint64) error {
	payload, err := format.MarshalRecord(record)
	if err != nil {
		return err
	}
	subject, tries, sequence := recordPrefix+key, 0, uint64(0)
	seen := s.feed.progress()
	err = retry(ctx, func(ctx context.Context) error {
		tries++
		if tries > 1 {
			if err := s.embedded.prepare(roomToChange); err != nil {
				return err
			}
		}
		sequence, err = s.publish(ctx, subject, payload, jetstream.WithExpectLastSequencePerSubject(revision))
		if tries == 1 || kindOf(err) != store.ErrConflict {
			return err
		}
		winner, lookupErr := s.records.GetMsg(ctx, revision+1, jetstream.WithGetMsgSubject(subject))
		switch {
		case errors.Is(lookupErr, jetstream.ErrMsgNotFound):
			return jetstream.ErrNoStreamResponse // the winner is still being copied to the replicas
		case lookupErr != nil:
			return lookupErr
		case bytes.Equal(winner.Data, seal(subject, payload)):
			sequence = winner.Sequence
			return nil
		}
		return err
	})
	if err != nil {
		return err
	}
	if sequence <= seen.sequence { // in the stream that the feed has read, this number was taken
		s.feed.reload(seen)
	}
	return s.feed.reach(ctx, sequence)
}

// publish seals the payload, and returns once the message is on disk.
func (s *Store) publish(ctx context.Context, subject string, payload []byte, options ...jetstream.PublishOpt) (sequence uint64, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	ack, err := s.js.PublishMsg(ctx, &nats.Msg{Subject: subject, Data: seal(subject, payload)}, options...)
	if err != nil {
		if kindOf(err) == store.ErrUnavailable {
			s.embedded.suspect()
		}
		return 0, err
	}
	return ack.Sequence, nil
}

// decodeRecord returns the zero Record with any error.
func decodeRecord(subject string, message []byte) (store.Record, error) {
	payload, version, err := unseal(subject, message)
	if err != nil {
		return store.Record{}, err
	}
	record, err := format.UnmarshalRecord(version, payload)
	if err != nil {
		return store.Record{}, damaged("%v", err)
	}
	return record, nil
}

// A syncRound is one look at the end of the stream, shared by all who asked before it began.
type syncRound struct {
	done chan struct{}
	end  streamEnd
	err  error
}

// Sync implements store.Store.
func (s *Store) Sync(ctx context.Context) error {
	if s.embedded != nil {
		// A write whose caller stopped waiting may still be on its way, and shows as a conflict until then.
		return nil
	}
	round := s.nextSync.Load()
	for round == nil {
		s.nextSync.CompareAndSwap(nil, &syncRound{done: make(chan struct{})})
		round = s.nextSync.Load()
	}
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-round.done:
			if round.err != nil {
				return translate(ctx, round.err)
			}
			return s.feed.reach(ctx, round.end.sequence)
		case s.syncTurn <- struct{}{}:
			if !s.nextSync.CompareAndSwap(round, nil) {
				<-s.syncTurn
				continue
			}
			// The round outlives a caller who gives up, since others share it.
			go func() {
				seen := s.feed.progress()
				round.end, round.err = s.recordsEnd(s.open)
				if round.err == nil && !round.end.continues(seen.streamEnd) {
					s.feed.reload(seen)
				}
				close(round.done)
				<-s.syncTurn
			}()
		}
	}
}
