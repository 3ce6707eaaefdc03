package natsstore

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/eigencut/eigencut/internal/store"
)

const (
	// markerLife is far longer than a live consumer can lag. A feed that was away for longer compares its keys.
	markerLife = 10 * time.Minute
	// markersAtOnce lets a sweep keep up with many writers.
	markersAtOnce = 16
)

// Sweep implements store.Store. It also removes what is left of deleted records.
func (s *Store) Sweep(ctx context.Context, before time.Time, inUse func(key string) bool) error {
	if s.feed.sawNewer.Load() {
		return errNewer
	}
	if err := s.sweepBlobs(ctx, before, inUse); err != nil {
		return err
	}
	return s.sweepMarkers(ctx, time.Now().Add(-markerLife))
}

func (s *Store) sweepBlobs(ctx context.Context, before time.Time, inUse func(key string) bool) error {
	subjects, err := listSubjects(ctx, s.blobs)
	if err != nil {
		return translate(ctx, err)
	}
	keys := map[string]struct{}{}
	for subject := range subjects {
		key, _, _ := strings.Cut(strings.TrimPrefix(subject, blobPrefix), ".")
		keys[key] = struct{}{}
	}
	for key := range keys {
		if inUse(key) {
			continue
		}
		// A replica that lags may give an earlier part, which matters little beside the age that is asked for.
		last, err := s.blobs.GetLastMsgForSubject(ctx, everyPart(key))
		err = translate(ctx, err)
		if err == nil && last.Time.Before(before) {
			err = s.DeleteBlob(ctx, key)
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	return nil
}

func (s *Store) sweepMarkers(ctx context.Context, before time.Time) error {
	sweeping, ctx := errgroup.WithContext(ctx)
	sweeping.SetLimit(markersAtOnce)
	for ctx.Err() == nil {
		marker, ok := s.feed.takeMarker(before)
		if !ok {
			break
		}
		sweeping.Go(func() error { return s.sweepMarker(ctx, marker) })
	}
	return sweeping.Wait()
}

func (s *Store) sweepMarker(ctx context.Context, marker change) error {
	// Every process comes upon every marker, and a look costs NATS far less than a purge.
	if _, err := s.records.GetMsg(ctx, marker.revision); errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil
	}
	// The key may have been used again, after the marker.
	return s.purge(ctx, s.records, recordPrefix+marker.key, jetstream.WithPurgeSequence(marker.revision+1))
}

func (s *Store) purge(ctx context.Context, stream jetstream.Stream, subject string, options ...jetstream.StreamPurgeOpt) error {
	// A purge writes too, to note what it has removed.
	if err := s.embedded.prepare(roomToChange); err != nil {
		return err
	}
	return retry(ctx, func(ctx context.Context) error {
		return stream.Purge(ctx, append(options, jetstream.WithPurgeSubject(subject))...)
	})
}

// listSubjects counts the messages of each subject.
func listSubjects(ctx context.Context, stream jetstream.Stream) (map[string]uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout+time.Duration(stream.CachedInfo().State.NumSubjects)*50*time.Microsecond)
	defer cancel()
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(">"))
	if err != nil {
		return nil, err
	}
	return info.State.Subjects, nil
}
