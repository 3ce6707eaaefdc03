package natsstore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"

	"github.com/eigencut/eigencut/internal/store"
)

// A NATS server that reaches its max_file_store takes no message, not even a deletion's marker, and in a cluster
// elects no leader. So the store stays below that limit: blobs get at most three quarters of it, as their stream's
// max_bytes, and new records are refused at an eighth of that. The rest lets records change and be deleted.
const (
	defaultStoreLimit = 64 << 30
	// ownLimitKey holds, in the stream's metadata, the max_bytes that was set here. Any other is the operator's.
	ownLimitKey = "eigencut.max_bytes"
	// messageOverhead is a little more than NATS adds to a record.
	messageOverhead = 128
)

// reserveRoom sets or raises the blob stream's max_bytes. NATS does not tell a client its max_file_store,
// so this asks for less and less until NATS agrees, and then gives a quarter back.
func (s *Store) reserveRoom(ctx context.Context, blobs *jetstream.StreamInfo) error {
	config := blobs.Config
	if config.MaxBytes > 0 && config.Metadata[ownLimitKey] != strconv.FormatInt(config.MaxBytes, 10) {
		return nil
	}
	wanted := s.storeLimit + s.storeLimit/4
	// NATS deletes what lies beyond a new limit, whatever the discard policy. So it must be well above what is there.
	least := max(config.MaxBytes, int64(blobs.State.Bytes), partBytes)
	for limit := wanted; limit-limit/8 >= least; limit -= limit / 8 {
		granted, err := s.setMaxBytes(ctx, config, limit+limit/3)
		if errors.Is(err, store.ErrFull) {
			continue
		}
		if err == nil && int64(granted.State.Bytes) < limit {
			granted, err = s.setMaxBytes(ctx, config, limit)
		}
		if err != nil {
			return fmt.Errorf("setting max_bytes on the stream %s: %w", blobStream, err)
		}
		config = granted.Config
		break
	}
	if config.MaxBytes < s.storeLimit {
		s.log.Warn("NATS has less room than --store-limit needs: raise its max_file_store to twice that limit, or lower the limit",
			zap.Int64("max_bytes", config.MaxBytes), zap.Int64("store_limit", s.storeLimit))
	}
	return nil
}

func (s *Store) setMaxBytes(ctx context.Context, config jetstream.StreamConfig, limit int64) (info *jetstream.StreamInfo, err error) {
	metadata := map[string]string{}
	maps.Copy(metadata, config.Metadata)
	metadata[ownLimitKey] = strconv.FormatInt(limit, 10)
	config.MaxBytes, config.Metadata = limit, metadata
	err = retry(ctx, func(ctx context.Context) error {
		stream, err := s.js.UpdateStream(ctx, config)
		if err == nil {
			info = stream.CachedInfo()
		}
		return err
	})
	return info, err
}

// recordsAreFull goes by what this process has seen, and so can be true after room has been made.
func (s *Store) recordsAreFull() bool {
	return s.embedded == nil && s.recordBytes.Load() >= s.recordRoom.Load()
}

// checkRecordRoom comes before a new record. It asks NATS only when room seems short.
func (s *Store) checkRecordRoom(ctx context.Context) error {
	if !s.recordsAreFull() {
		return nil
	}
	if err := retry(ctx, s.measureRecordRoom); err != nil || !s.recordsAreFull() {
		return err
	}
	return fmt.Errorf("%w: the records of jobs and graphs have filled their %s in NATS: delete some, or give NATS more room",
		store.ErrFull, humanize.IBytes(uint64(s.recordRoom.Load())))
}

func (s *Store) measureRecordRoom(ctx context.Context) error {
	records, err := s.streamInfo(ctx, recordStream)
	if err != nil {
		return err
	}
	blobs, err := s.streamInfo(ctx, blobStream)
	if err != nil {
		return err
	}
	room := int64(math.MaxInt64)
	if limit := blobs.Config.MaxBytes; limit > 0 {
		room = limit / 8
	}
	if limit := records.Config.MaxBytes; limit > 0 { // an operator's
		room = min(room, limit/4)
	}
	s.recordBytes.Store(int64(records.State.Bytes))
	s.recordRoom.Store(room)
	return nil
}
