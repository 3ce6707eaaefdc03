package natsstore

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/eigencut/eigencut/internal/store"
	"github.com/eigencut/eigencut/internal/store/codec"
	"github.com/eigencut/eigencut/internal/store/format"
)

// A blob's encoding is cut into parts, one a message. Part 0 ends in the number of parts and
// their total size. It is written last, so a blob is either whole or absent.
const (
	minPayload    = 1 << 20
	partBytes     = minPayload - 4096
	manifestBytes = 16
	// window is how many parts are on their way at once. NATS refuses a writer who is far ahead of its disk.
	window = 4
)

func partSubject(key string, part int) string { return blobPrefix + key + "." + strconv.Itoa(part) }
func everyPart(key string) string             { return blobPrefix + key + ".*" }

// PutBlob implements store.Store.
func (s *Store) PutBlob(ctx context.Context, key string, blob *store.Blob) error {
	w := &blobWriter{store: s, key: key, room: roomForNewWork}
	if blob.Result != nil {
		w.room = roomForResults
	}
	w.sending, w.ctx = errgroup.WithContext(ctx)
	w.sending.SetLimit(window)
	err := format.WriteBlob(w, blob)
	if err == nil && len(w.rest) > 0 {
		w.flush()
	}
	if sendErr := w.sending.Wait(); sendErr != nil {
		err = sendErr
	}
	if err == nil {
		manifest := binary.LittleEndian.AppendUint64(w.first, uint64(w.sent+1))
		err = w.send(ctx, 0, binary.LittleEndian.AppendUint64(manifest, w.total))
	}
	if err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
		defer cancel()
		_ = s.DeleteBlob(ctx, key) // or else Sweep will
	}
	return err
}

type blobWriter struct {
	store   *Store
	key     string
	room    int64
	ctx     context.Context
	sending *errgroup.Group
	first   []byte
	rest    []byte // the part being filled, once the first is full
	sent    int
	total   uint64
}

func (w *blobWriter) Write(data []byte) (int, error) {
	size := len(data)
	w.total += uint64(size)
	head := min(size, partBytes-len(w.first))
	w.first, data = append(w.first, data[:head]...), data[head:]
	for len(data) > 0 {
		if w.ctx.Err() != nil {
			return size - len(data), context.Cause(w.ctx)
		}
		if w.rest == nil {
			w.rest = make([]byte, 0, partBytes+sealBytes)
		}
		taken := min(len(data), partBytes-len(w.rest))
		w.rest, data = append(w.rest, data[:taken]...), data[taken:]
		if len(w.rest) == partBytes {
			w.flush()
		}
	}
	return size, nil
}

func (w *blobWriter) flush() {
	w.sent++
	part, payload := w.sent, w.rest
	w.rest = nil
	w.sending.Go(func() error { return w.send(w.ctx, part, payload) })
}

func (w *blobWriter) send(ctx context.Context, part int, payload []byte) error {
	return persist(ctx, func(ctx context.Context) error {
		if err := w.store.embedded.prepare(w.room); err != nil {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		// A part that was abandoned on its way could arrive after the clean-up.
		_, err := w.store.publish(context.WithoutCancel(ctx), partSubject(w.key, part), payload)
		return err
	})
}

// GetBlob implements store.Store.
func (s *Store) GetBlob(ctx context.Context, key string) (*store.Blob, error) {
	message, err := s.askLeader(ctx, partSubject(key, 0))
	if err != nil {
		return nil, err
	}
	first, version, err := unseal(partSubject(key, 0), message.Data)
	if err != nil {
		return nil, err
	}
	end := len(first) - manifestBytes
	if end < 0 {
		return nil, damaged("the list of parts is missing")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &blobReader{store: s, key: key, ctx: ctx, unread: first[:end], parts: int(binary.LittleEndian.Uint64(first[end:]))}
	blob, err := format.ReadBlob(version, r, int64(binary.LittleEndian.Uint64(first[end+8:])))
	if errors.Is(err, codec.ErrMalformed) {
		return nil, damaged("%v", err)
	}
	return blob, err
}

type blobReader struct {
	store  *Store
	key    string
	ctx    context.Context
	unread []byte
	parts  int
	asked  int
	coming []chan fetched
}

type fetched struct {
	payload []byte
	err     error
}

func (r *blobReader) Read(into []byte) (int, error) {
	if len(r.unread) == 0 {
		for len(r.coming) < window && r.asked+1 < r.parts {
			r.asked++
			part, done := r.asked, make(chan fetched, 1)
			r.coming = append(r.coming, done)
			go func() {
				payload, err := r.fetch(part)
				done <- fetched{payload, err}
			}()
		}
		if len(r.coming) == 0 {
			return 0, io.EOF
		}
		next := <-r.coming[0]
		if next.err != nil {
			return 0, next.err
		}
		r.unread, r.coming = next.payload, r.coming[1:]
	}
	n := copy(into, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// fetch first tries any replica, whose answer is raw bytes and so much the quicker. Parts never change,
// but a replica may not have one yet.
func (r *blobReader) fetch(part int) ([]byte, error) {
	subject := partSubject(r.key, part)
	if message, err := r.store.blobs.GetLastMsgForSubject(r.ctx, subject); err == nil {
		if payload, _, err := unseal(subject, message.Data); err == nil {
			return payload, nil
		}
	}
	message, err := r.store.askLeader(r.ctx, subject)
	if errors.Is(err, store.ErrNotFound) {
		if _, err := r.store.askLeader(r.ctx, partSubject(r.key, 0)); err != nil {
			return nil, err // the whole blob has just been deleted
		}
		return nil, damaged("part %d of %d is missing", part+1, r.parts)
	}
	if err != nil {
		return nil, err
	}
	payload, _, err := unseal(subject, message.Data)
	return payload, err
}

type storedMessage struct {
	Data []byte    `json:"data"`
	Time time.Time `json:"time"`
}

// askLeader gets a subject's last message from the blob stream's leader. The client has no call for that
// on a stream whose replicas may answer.
func (s *Store) askLeader(ctx context.Context, subject string) (storedMessage, error) {
	var found storedMessage
	err := persist(ctx, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		reply, err := s.conn.RequestWithContext(ctx, jetstream.DefaultAPIPrefix+"STREAM.MSG.GET."+blobStream,
			fmt.Appendf(nil, `{"last_by_subj":%q}`, subject))
		if err != nil {
			return err
		}
		answer := struct {
			Message *storedMessage      `json:"message"`
			Error   *jetstream.APIError `json:"error"`
		}{Message: &found}
		if err := json.Unmarshal(reply.Data, &answer); err != nil || answer.Error == nil {
			return err
		}
		return answer.Error
	})
	return found, err
}

// DeleteBlob implements store.Store.
func (s *Store) DeleteBlob(ctx context.Context, key string) error {
	return s.purge(ctx, s.blobs, everyPart(key))
}
