package natsstore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"

	"github.com/cenkalti/backoff/v5"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/eigencut/eigencut/internal/store"
)

// Codes of JetStream's that its client does not name.
const (
	accountFull jetstream.ErrorCode = 10002
	noPeers     jetstream.ErrorCode = 10005
	serverFull  jetstream.ErrorCode = 10023
	storageFull jetstream.ErrorCode = 10047
	storeFailed jetstream.ErrorCode = 10077 // a stream's own limit, among other causes
	overAccount jetstream.ErrorCode = 10122 // max_bytes is more than the account allows a stream
)

// kindOf says which of the store's errors a failed exchange with NATS amounts to, if any.
func kindOf(err error) error {
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok {
		switch refusal.ErrorCode {
		case jetstream.JSErrCodeStreamWrongLastSequence, jetstream.JSErrCodeStreamWrongLastSequenceConstant:
			return store.ErrConflict
		case jetstream.JSErrCodeMessageNotFound:
			return store.ErrNotFound
		case accountFull, serverFull, storageFull, storeFailed, overAccount:
			return store.ErrFull
		case noPeers, jetstream.JSErrCodeStreamNotFound:
			return store.ErrUnavailable
		}
		if refusal.Code >= http.StatusTooManyRequests {
			return store.ErrUnavailable
		}
	}
	if _, ok := errors.AsType[*net.OpError](err); ok {
		return store.ErrUnavailable
	}
	for _, passing := range []error{
		context.DeadlineExceeded, nats.ErrTimeout, nats.ErrNoResponders, nats.ErrNoServers, nats.ErrConnectionClosed,
		nats.ErrReconnectBufExceeded, nats.ErrConnectionReconnecting, nats.ErrDisconnected,
		nats.ErrStaleConnection, io.ErrClosedPipe, io.EOF, jetstream.ErrNoStreamResponse, errFeedBroke,
	} {
		if errors.Is(err, passing) {
			return store.ErrUnavailable
		}
	}
	return nil
}

// translate turns the outcome of an exchange made on behalf of ctx into the store's terms.
func translate(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	switch kind := kindOf(err); kind {
	case nil:
		return err
	case store.ErrFull:
		return fmt.Errorf("%w: NATS has no room (%v): delete jobs or graphs, or give it more", kind, err)
	default:
		return fmt.Errorf("%w: %v", kind, err)
	}
}

// retry repeats an idempotent exchange while NATS is unavailable. Its error is translated.
func retry(ctx context.Context, exchange func(context.Context) error) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := translate(ctx, exchange(ctx))
		if err != nil && !errors.Is(err, store.ErrUnavailable) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(retryPause)), backoff.WithMaxElapsedTime(electionWait))
	return err
}

// An unhealthy is a store.ErrUnavailable whose text is only its cause, since the store can be reached.
type unhealthy string

func (e unhealthy) Error() string { return string(e) }
func (unhealthy) Unwrap() error   { return store.ErrUnavailable }
