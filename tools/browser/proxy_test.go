package browser

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// A proxy serves the real server below a path prefix, and can cut the connection or hold requests back.
type proxy struct {
	url    string
	server *httptest.Server
	down   atomic.Bool
	// Requests for labels wait while this is locked.
	labels sync.RWMutex
}

func startProxy(t *testing.T, target string) *proxy {
	t.Helper()
	const prefix = "/tools/eigencut"
	address, err := url.Parse(target)
	if err != nil {
		t.Fatal(err)
	}
	forward := httputil.NewSingleHostReverseProxy(address)
	forward.ErrorLog = log.New(io.Discard, "", 0)
	p := &proxy{}
	routes := http.NewServeMux()
	routes.Handle("/", forward)
	routes.HandleFunc("/v1/jobs/{id}/labels", func(w http.ResponseWriter, r *http.Request) {
		p.labels.RLock()
		defer p.labels.RUnlock()
		forward.ServeHTTP(w, r)
	})
	p.server = httptest.NewServer(http.StripPrefix(prefix, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if p.down.Load() {
			panic(http.ErrAbortHandler)
		}
		routes.ServeHTTP(w, r)
	})))
	t.Cleanup(p.server.Close)
	p.url = p.server.URL + prefix
	return p
}

func (p *proxy) cut() {
	p.down.Store(true)
	p.server.CloseClientConnections()
}
