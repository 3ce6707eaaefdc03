package natsstore

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
	"go.uber.org/zap"

	"github.com/eigencut/eigencut/internal/store"
)

// The free disk space that each kind of write needs. New work is refused first,
// so that accepted jobs can still end and users can still delete.
const (
	roomForNewWork = 64 << 20
	roomForResults = 24 << 20
	roomToChange   = 10 << 20 // NATS may copy a whole block file to delete from it, or to start
)

// An embedded is a NATS server inside the process. On nil, prepare and suspect do nothing.
type embedded struct {
	dir       string
	log       *zap.Logger
	lock      *flock.Flock
	suspected atomic.Bool

	mu     sync.Mutex
	server *server.Server // nil once closed
}

func embed(dir string, log *zap.Logger) (*embedded, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("making the data directory: %w", err)
	}
	// NATS itself would let two servers write to one directory.
	e := &embedded{dir: dir, log: log, lock: flock.New(filepath.Join(dir, "lock"))}
	if locked, err := e.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking the data directory: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another process is using the data directory %s: stop it, or choose another directory", dir)
	}
	if err := e.start(); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the data directory %s: %w", dir, err), e.close())
	}
	return e, nil
}

func (e *embedded) start() error {
	if err := e.checkRoom(roomToChange); err != nil {
		return err
	}
	if err := repairIfKnown(e.dir, server.VERSION, e.log); err != nil {
		return err
	}
	started, err := server.NewServer(&server.Options{
		ServerName: "eigencut", DontListen: true, NoSigs: true,
		JetStream: true, StoreDir: e.dir, SyncAlways: true,
		// The default is a share of the space that is free at start-up. prepare watches the disk instead.
		JetStreamMaxStore: 1 << 60, JetStreamMaxMemory: 64 << 20,
	})
	if err != nil {
		return err
	}
	log := &serverLog{SugaredLogger: e.log.Named("nats").Sugar()}
	started.SetLogger(log, false, false)
	e.server = started
	started.Start()
	if fatal := log.fatal.Load(); fatal != nil {
		return errors.New(*fatal)
	}
	if !started.ReadyForConnections(electionWait) {
		return errors.New("NATS did not start")
	}
	return nil
}

// InProcessConn implements nats.InProcessConnProvider, across restarts.
func (e *embedded) InProcessConn() (net.Conn, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.server == nil {
		return nil, net.ErrClosed
	}
	return e.server.InProcessConn()
}

// suspect notes that a write went unanswered.
func (e *embedded) suspect() {
	if e != nil {
		e.suspected.Store(true)
	}
}

// prepare comes before every write, and keeps NATS from meeting a full disk. After one failed write
// it takes no other until it is restarted, so if that has happened anyway, prepare restarts it.
func (e *embedded) prepare(room int64) error {
	if e == nil {
		return nil
	}
	if err := e.checkRoom(room); err != nil {
		return err
	}
	if !e.suspected.Load() {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.server == nil {
		return store.ErrUnavailable
	}
	if err := e.tryWrite(); err != nil {
		return err
	}
	e.suspected.Store(false)
	health := e.server.Healthz(nil)
	if health.Error == "" {
		return nil
	}
	e.log.Error("restarting the embedded NATS server", zap.String("cause", health.Error))
	e.shutDown()
	if err := e.start(); err != nil {
		e.suspect()
		return fmt.Errorf("%w: %v", store.ErrUnavailable, err)
	}
	return nil
}

func (e *embedded) checkRoom(room int64) error {
	free, err := freeBytes(e.dir)
	if err != nil {
		return fmt.Errorf("measuring the data directory's disk: %w", err)
	}
	if free >= uint64(room) {
		return nil
	}
	remedy := "make room on it"
	if free >= roomToChange {
		remedy += ", or delete jobs or graphs"
	}
	return fmt.Errorf("%w: the data directory's disk has %d MiB free, and this needs %d MiB: %s", store.ErrFull, free>>20, room>>20, remedy)
}

// tryWrite finds what the free space does not show, such as a quota or a lack of inodes.
func (e *embedded) tryWrite() error {
	path := filepath.Join(e.dir, "write-check")
	defer os.Remove(path)
	if err := writeSynced(path, make([]byte, partBytes)); err != nil {
		// The cause alone, since users see this and have no business with the path.
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err
		}
		return fmt.Errorf("%w: the data directory's disk takes no writes (%v): make room on it, or mend it", store.ErrFull, err)
	}
	return nil
}

func (e *embedded) shutDown() {
	if e.server != nil {
		e.server.Shutdown()
		e.server.WaitForShutdown()
	}
}

func (e *embedded) close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.shutDown()
	e.server = nil
	return e.lock.Close()
}

// A serverLog quiets the server's notices, and keeps its fatal errors from ending the process.
type serverLog struct {
	*zap.SugaredLogger
	fatal atomic.Pointer[string]
}

func (l *serverLog) Noticef(format string, values ...any) { l.Debugf(format, values...) }
func (l *serverLog) Tracef(string, ...any)                {}

func (l *serverLog) Fatalf(format string, values ...any) {
	l.fatal.Store(new(fmt.Sprintf(format, values...)))
	l.Errorf(format, values...)
}
