// Package natsstore keeps records and blobs in NATS JetStream, embedded in the process or in a cluster.
//
// It uses two plain streams. The key-value and object layers above them would let replicas answer
// with old records, and would need a consumer for each read of a blob.
package natsstore

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"

	"github.com/eigencut/eigencut/internal/store"
)

const (
	recordStream = "EIGENCUT_RECORDS"
	blobStream   = "EIGENCUT_BLOBS"

	subjectPrefix = "eigencut."
	recordPrefix  = subjectPrefix + "record."
	blobPrefix    = subjectPrefix + "blob."
	beatSubject   = subjectPrefix + "beat"

	// requestTimeout bounds one exchange. A request to a server that has just died is never answered.
	requestTimeout = 4 * time.Second
	// electionWait outlasts the election of a new leader.
	electionWait = 30 * time.Second
	retryPause   = 100 * time.Millisecond
)

// Config says where the data lives. It has either a DataDir or a URL.
type Config struct {
	DataDir string // for an embedded server, which listens on no port

	URL             string // of one or more servers, with commas between; it may hold a password or token
	CredentialsFile string
	CAFile          string
	CertFile        string
	KeyFile         string
	// Replicas applies when the streams are first made. Zero means 3 in a cluster, and otherwise 1.
	Replicas int
	// StoreLimit is the most that the service will keep, by its own count. Room for that is reserved in a cluster,
	// as far as NATS has it. Zero means 64 GiB.
	StoreLimit int64

	Log *zap.Logger // nil logs nothing
}

// A Store implements store.Store.
type Store struct {
	log      *zap.Logger
	embedded *embedded // nil in a cluster
	conn     *nats.Conn
	js       jetstream.JetStream
	records  jetstream.Stream
	blobs    jetstream.Stream
	feed     *feed
	beats    chan store.Beat // nil if no other process could hear them

	replicas    int
	storeLimit  int64
	recordBytes atomic.Int64 // in the record stream: what NATS last said, and what has come since
	recordRoom  atomic.Int64 // at which new records are refused

	open       context.Context // ends at Close
	stop       context.CancelFunc
	background sync.WaitGroup

	// nextSync is the round that a caller of Sync may still join, and syncTurn is held by the one under way.
	nextSync atomic.Pointer[syncRound]
	syncTurn chan struct{}
}

// Open connects, and makes the streams if they are missing. It waits a while for a cluster that is starting.
func Open(ctx context.Context, config Config) (_ *Store, err error) {
	if (config.DataDir == "") == (config.URL == "") {
		return nil, errors.New("give either a data directory or a NATS URL")
	}
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return nil, errors.New("the durable store needs a little-endian processor")
	}
	if config.Log == nil {
		config.Log = zap.NewNop()
	}
	s := &Store{
		log: config.Log, syncTurn: make(chan struct{}, 1),
		replicas: config.Replicas, storeLimit: cmp.Or(config.StoreLimit, defaultStoreLimit),
	}
	s.open, s.stop = context.WithCancel(context.Background())
	s.feed = newFeed(s)
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	if config.DataDir != "" {
		if s.embedded, err = embed(config.DataDir, s.log); err != nil {
			return nil, err
		}
	}
	if err := s.connect(ctx, config); err != nil {
		return nil, err
	}
	if s.replicas == 0 {
		s.replicas = 1
		if s.conn.ConnectedClusterName() != "" {
			s.replicas = 3
		}
	}
	if s.records, s.blobs, err = s.openStreams(ctx); err != nil {
		return nil, err
	}
	if err := retry(ctx, s.measureRecordRoom); err != nil {
		return nil, fmt.Errorf("reading the streams' limits: %w", err)
	}
	if s.embedded == nil {
		s.beats = make(chan store.Beat, 1024)
		s.background.Go(s.sendBeats)
		s.background.Go(s.remakeLostStreams)
	}
	return s, nil
}

func (s *Store) connect(ctx context.Context, config Config) error {
	options := []nats.Option{
		nats.Name("eigencut"), nats.NoEcho(), nats.IgnoreAuthErrorAbort(),
		nats.MaxReconnects(-1), nats.ReconnectWait(retryPause), nats.PingInterval(5 * time.Second),
		// A write that was reported as failed must not be sent after all, long afterwards.
		nats.ReconnectBufSize(-1),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				s.log.Warn("lost the connection to NATS", zap.Error(err))
			}
		}),
		nats.ReconnectHandler(func(conn *nats.Conn) {
			s.log.Info("reconnected to NATS", zap.String("server", conn.ConnectedAddr()))
			s.feed.restart()
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			s.log.Warn("NATS reported an error", zap.Error(err))
		}),
	}
	if s.embedded != nil {
		options = append(options, nats.InProcessServer(s.embedded))
	}
	if config.CredentialsFile != "" {
		options = append(options, nats.UserCredentials(config.CredentialsFile))
	}
	if config.CAFile != "" {
		options = append(options, nats.RootCAs(config.CAFile))
	}
	if config.CertFile != "" || config.KeyFile != "" {
		options = append(options, nats.ClientCert(config.CertFile, config.KeyFile))
	}
	err := retry(ctx, func(context.Context) (err error) {
		s.conn, err = nats.Connect(config.URL, options...)
		return err
	})
	if _, quotesURL := errors.AsType[*url.Error](err); quotesURL {
		return errors.New("the NATS URL does not parse: write nats://user:password@host:port, and percent-encode the password")
	}
	if err != nil {
		return fmt.Errorf("connecting to NATS: %w", err)
	}
	if limit := s.conn.MaxPayload(); limit < minPayload {
		return fmt.Errorf("NATS has a max_payload of %d bytes: raise it to its default, %d", limit, minPayload)
	}
	s.js, err = jetstream.New(s.conn, jetstream.WithDefaultTimeout(requestTimeout))
	return err
}

// Close stops the feed, and the embedded server if there is one. It may be called again.
func (s *Store) Close() error {
	s.stop()
	if s.conn != nil {
		s.conn.Close()
	}
	s.background.Wait()
	if s.embedded != nil {
		return s.embedded.close()
	}
	return nil
}

// Traits implements store.Store.
func (s *Store) Traits() store.Traits { return store.Traits{Shared: s.embedded == nil} }

// Health implements store.Store.
func (s *Store) Health() error {
	if err := s.embedded.prepare(roomToChange); err != nil {
		return unhealthy(err.Error())
	}
	return nil
}

// Watch implements store.Store.
func (s *Store) Watch(ctx context.Context, watcher store.Watcher) error {
	_, err := s.conn.Subscribe(beatSubject, func(message *nats.Msg) {
		var beat store.Beat
		if json.Unmarshal(message.Data, &beat) == nil {
			watcher.Heard(beat)
		}
	})
	if err != nil {
		return translate(ctx, err)
	}
	return s.feed.start(ctx, watcher)
}

// Announce implements store.Store.
func (s *Store) Announce(beat store.Beat) {
	select {
	case s.beats <- beat:
	default:
	}
}

// sendBeats stands between workers and the connection, on which a write can block.
func (s *Store) sendBeats() {
	for {
		select {
		case <-s.open.Done():
			return
		case beat := <-s.beats:
			if data, err := json.Marshal(beat); err == nil {
				_ = s.conn.Publish(beatSubject, data) // beats may be lost
			}
		}
	}
}
