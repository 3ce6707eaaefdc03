package natsstore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"
)

// A record keeps its earlier states until it is deleted. NATS does not note on disk what it drops
// for a limit, so after a crash such a state could come back from behind a swept deletion marker.
var recordConfig = jetstream.StreamConfig{Name: recordStream, Subjects: []string{recordPrefix + "*"}}

var blobConfig = jetstream.StreamConfig{
	Name: blobStream, Subjects: []string{blobPrefix + "*.*"}, MaxMsgsPerSubject: 1, AllowDirect: true,
}

// openStreams makes the streams that are missing, and sets their limits.
func (s *Store) openStreams(ctx context.Context) (records, blobs jetstream.Stream, err error) {
	if records, err = s.openStream(ctx, recordConfig); err != nil {
		return nil, nil, err
	}
	if blobs, err = s.openStream(ctx, blobConfig); err != nil {
		return nil, nil, err
	}
	if s.embedded == nil {
		err = s.reserveRoom(ctx, blobs.CachedInfo())
	}
	return records, blobs, err
}

// openStream changes only the discard policy of an existing stream, since its operator may have moved or scaled it.
// By NATS's default policy, a stream that reaches a limit deletes its oldest data.
func (s *Store) openStream(ctx context.Context, config jetstream.StreamConfig) (stream jetstream.Stream, err error) {
	config.Replicas, config.Discard = s.replicas, jetstream.DiscardNew
	err = retry(ctx, func(ctx context.Context) error {
		stream, err = s.js.Stream(ctx, config.Name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			stream, err = s.js.CreateStream(ctx, config)
		}
		if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) { // another node was quicker
			stream, err = s.js.Stream(ctx, config.Name)
		}
		if err == nil && stream.CachedInfo().Config.Discard != jetstream.DiscardNew {
			existing := stream.CachedInfo().Config
			existing.Discard = jetstream.DiscardNew
			stream, err = s.js.UpdateStream(ctx, existing)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("opening the stream %s with %d replicas, which needs JetStream on that many servers: %w",
			config.Name, config.Replicas, err)
	}
	if age := stream.CachedInfo().Config.MaxAge; age > 0 {
		s.log.Warn("NATS will delete stored data that is still in use: remove max_age from the stream",
			zap.String("stream", config.Name), zap.Duration("max_age", age))
	}
	return stream, nil
}

// streamCheckPeriod is how soon a running node notices that NATS has lost a stream.
const streamCheckPeriod = 2 * time.Second

// remakeLostStreams runs until the store is closed. The store's handles go by name, and serve the new streams too.
func (s *Store) remakeLostStreams() {
	for {
		select {
		case <-s.open.Done():
			return
		case <-time.After(streamCheckPeriod):
		}
		for _, name := range []string{recordStream, blobStream} {
			if _, err := s.js.Stream(s.open, name); errors.Is(err, jetstream.ErrStreamNotFound) {
				_, _, err := s.openStreams(s.open)
				s.log.Error("NATS has lost a stream and its data: making it again", zap.String("stream", name), zap.Error(err))
			}
		}
	}
}

// A streamEnd is how far a stream of records has come. A stream that is made again has a later time of creation.
type streamEnd struct {
	created  time.Time
	sequence uint64
}

// continues reports whether a stream that ends here can hold all that was read up to an earlier end.
func (e streamEnd) continues(earlier streamEnd) bool {
	return e.created.Equal(earlier.created) && e.sequence >= earlier.sequence
}

// recordsEnd asks the stream's leader.
func (s *Store) recordsEnd(ctx context.Context) (streamEnd, error) {
	info, err := s.streamInfo(ctx, recordStream)
	if err != nil {
		return streamEnd{}, err
	}
	s.recordBytes.Store(int64(info.State.Bytes))
	return streamEnd{info.Created, info.State.LastSeq}, nil
}

func (s *Store) streamInfo(ctx context.Context, name string) (*jetstream.StreamInfo, error) {
	stream, err := s.js.Stream(ctx, name)
	if err != nil {
		return nil, err
	}
	info := stream.CachedInfo()
	if info.Config.Replicas > 1 && (info.Cluster == nil || info.Cluster.Leader == "") {
		return nil, jetstream.ErrNoStreamResponse
	}
	return info, nil
}
