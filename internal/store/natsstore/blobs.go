package natsstore

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/eigencut/eigencut/internal/store"
	"github.com/eigencut/eigencut/internal/store/codec"
	"github.com/eigencut/eigencut/internal/store/format"
)

// A blob's encoding is cut into parts, one a message. Part 0 ends in the number of parts and
// their total size. It is written last, so a blob is either whole or absent.
const (
	minPayload = 1 << 20
	// partBytes leaves room for base64, in which the leader answers. A leaf node holds that answer to max_payload.
	partBytes     = minPayload/4*3 - 4096
	manifestBytes = 16
	// window is how many parts are on their way at once. NATS refuses a writer who is far ahead of its disk.
	window = 5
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
	return retry(ctx, func(ctx context.Context) error {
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
	first, version, err := s.readPart(ctx, key, 0)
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

func (r *blobReader) fetch(part int) ([]byte, error) {
	payload, _, err := r.store.readPart(r.ctx, r.key, part)
	if !errors.Is(err, store.ErrNotFound) {
		return payload, err
	}
	if _, err := r.store.askLeader(r.ctx, partSubject(r.key, 0)); err != nil {
		return nil, err // the whole blob has just been deleted
	}
	return nil, damaged("part %d of %d is missing", part+1, r.parts)
}

// readPart first tries any replica, whose answer is raw bytes: quicker than the leader's, and within max_payload
// even for the larger parts of format 1. Parts never change, but a replica may not have one yet.
func (s *Store) readPart(ctx context.Context, key string, part int) (payload []byte, version int, err error) {
	subject := partSubject(key, part)
	err = retry(ctx, func(ctx context.Context) error {
		if message, err := s.blobs.GetLastMsgForSubject(ctx, subject); err == nil {
			if payload, version, err = unseal(subject, message.Data); err == nil {
				return nil
			}
		}
		data, err := s.askLeader(ctx, subject)
		if err == nil {
			payload, version, err = unseal(subject, data)
		}
		return err
	})
	return payload, version, err
}

// askLeader gets a subject's last message from the blob stream's leader. The client has no call for that
// on a stream whose replicas may answer.
func (s *Store) askLeader(ctx context.Context, subject string) ([]byte, error) {
	asking, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	reply, err := s.conn.RequestWithContext(asking, jetstream.DefaultAPIPrefix+"STREAM.MSG.GET."+blobStream,
		fmt.Appendf(nil, `{"last_by_subj":%q}`, subject))
	if err != nil {
		return nil, translate(ctx, err)
	}
	var answer struct {
		Message struct {
			Data []byte `json:"data"`
		} `json:"message"`
		Error *jetstream.APIError `json:"error"`
	}
	if err := json.Unmarshal(reply.Data, &answer); err != nil || answer.Error == nil {
		return answer.Message.Data, err
	}
	return nil, translate(ctx, answer.Error)
}

// DeleteBlob implements store.Store.
func (s *Store) DeleteBlob(ctx context.Context, key string) error {
	return s.purge(ctx, s.blobs, everyPart(key))
}
