package natsstore

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// heartbeat is how often an idle consumer shows that its server is alive.
const heartbeat = time.Second

// A subscription is one consumer of the record stream. It fails if it misses a message.
type subscription struct {
	messages  jetstream.MessagesContext
	delivered uint64
	pending   uint64
}

func (f *feed) subscribe(ctx context.Context, first uint64) (*subscription, error) {
	// A cluster may place the consumer on a server that has just died, so it is best to ask again soon.
	ctx, cancel := context.WithTimeout(ctx, requestTimeout/2)
	defer cancel()
	consumer, err := f.store.records.CreateConsumer(ctx, jetstream.ConsumerConfig{
		DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: first,
		AckPolicy: jetstream.AckNonePolicy, MemoryStorage: true, Replicas: 1, InactiveThreshold: electionWait,
	})
	if err != nil {
		return nil, err
	}
	messages, err := consumer.Messages(jetstream.PullHeartbeat(heartbeat), jetstream.WithMessagesErrOnMissingHeartbeat(true))
	return &subscription{messages: messages, pending: consumer.CachedInfo().NumPending}, err
}

func (s *subscription) next(ctx context.Context) (change, error) {
	message, err := s.messages.Next(jetstream.NextContext(ctx))
	if err != nil {
		return change{}, fmt.Errorf("%w: %v", errFeedBroke, err)
	}
	meta, err := message.Metadata()
	if s.delivered++; err != nil || meta.Sequence.Consumer != s.delivered {
		return change{}, fmt.Errorf("%w: a message was lost", errFeedBroke)
	}
	s.pending = meta.NumPending
	return change{strings.TrimPrefix(message.Subject(), recordPrefix), message.Data(), meta.Sequence.Stream, meta.Timestamp}, nil
}
