package natsstore

import (
	"fmt"
	"net"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, config Config) *Store {
	t.Helper()
	s, err := Open(t.Context(), config)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// startServer runs NATS on loopback, with JetStream and whatever else the options say.
func startServer(t testing.TB, options server.Options) *server.Server {
	t.Helper()
	options.JetStream = true
	if options.Port == 0 {
		options.Port, options.StoreDir = server.RANDOM_PORT, t.TempDir()
	}
	return run(t, options)
}

func run(t testing.TB, options server.Options) *server.Server {
	t.Helper()
	options.Host, options.NoSigs = "127.0.0.1", true
	started, err := server.NewServer(&options)
	must(t, err)
	started.Start()
	t.Cleanup(func() {
		started.Shutdown()
		started.WaitForShutdown()
	})
	if !started.ReadyForConnections(electionWait) {
		t.Fatal("NATS did not start")
	}
	return started
}

// startCluster runs three servers that each store at most maxFileStore bytes, and returns their URLs.
func startCluster(t testing.TB, maxFileStore int64) string {
	t.Helper()
	// A server must have a route to start, so the first gets one that never answers. The others find each other through it.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { silent.Close() })
	seed := silent.Addr().(*net.TCPAddr).Port
	var urls []string
	for i := range 3 {
		started := startServer(t, server.Options{
			ServerName: fmt.Sprint("nats-", i), JetStreamMaxStore: maxFileStore, JetStreamMaxMemory: 64 << 20,
			Cluster: server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: server.RANDOM_PORT}, Routes: []*url.URL{loopbackURL(seed)},
		})
		seed = started.ClusterAddr().Port
		urls = append(urls, started.ClientURL())
	}
	return strings.Join(urls, ",")
}

// startLeaf runs a server with JetStream and a leaf node without, and returns the URL of each.
func startLeaf(t testing.TB) (hubURL, leafURL string) {
	t.Helper()
	// This lets the JetStream API pass between the two.
	domains := map[string]string{server.DEFAULT_GLOBAL_ACCOUNT: ""}
	hub := startServer(t, server.Options{JsAccDefaultDomain: domains, LeafNode: server.LeafNodeOpts{Host: "127.0.0.1", Port: server.RANDOM_PORT}})
	state, err := hub.Varz(nil)
	must(t, err)
	leaf := run(t, server.Options{
		Port: server.RANDOM_PORT, JsAccDefaultDomain: domains,
		LeafNode: server.LeafNodeOpts{Remotes: []*server.RemoteLeafOpts{{URLs: []*url.URL{loopbackURL(state.LeafNode.Port)}}}},
	})
	return hub.ClientURL(), leaf.ClientURL()
}

func loopbackURL(port int) *url.URL {
	return &url.URL{Scheme: "nats", Host: fmt.Sprint("127.0.0.1:", port)}
}

// A mirror is a watcher that keeps what it is told.
type mirror struct {
	mu        sync.Mutex
	records   map[string]store.Record
	revisions map[string]uint64
}

func watch(t testing.TB, s *Store) *mirror {
	t.Helper()
	m := &mirror{records: map[string]store.Record{}, revisions: map[string]uint64{}}
	must(t, s.Watch(t.Context(), m))
	return m
}

func (m *mirror) Heard(store.Beat) {}

func (m *mirror) Changed(key string, record store.Record, revision uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.records[key], m.revisions[key] = record, revision
	if record == (store.Record{}) {
		delete(m.records, key)
		delete(m.revisions, key)
	}
}

func (m *mirror) get(key string) (name string, revision uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if j := m.records[key].Job; j != nil {
		name = j.Name
	}
	return name, m.revisions[key]
}

func (m *mirror) put(t testing.TB, s *Store, key, name string) {
	t.Helper()
	_, revision := m.get(key)
	must(t, s.Put(t.Context(), key, store.Record{Job: &job.Job{ID: key, Name: name}}, revision))
}

func (m *mirror) delete(t testing.TB, s *Store, key string) {
	t.Helper()
	_, revision := m.get(key)
	must(t, s.Delete(t.Context(), key, revision))
}

func noteBlob(note string) *store.Blob {
	return &store.Blob{Result: &engine.Result{Summary: engine.Summary{Notes: []string{note}}}}
}
