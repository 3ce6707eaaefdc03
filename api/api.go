// Package api is the HTTP face of the service: its routes, wire types and problems.
package api

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"time"

	"github.com/go-chi/chi/v5"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/eigencut/eigencut/api/transport"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/metrics"
	"github.com/eigencut/eigencut/internal/service"
)

// Config is what the routes depend on. Service, Metrics and Logger are required.
type Config struct {
	Service *service.Service
	Metrics *metrics.Metrics
	Logger  *zap.Logger
	Version string
	Access  transport.Access
	Limits  graphio.Limits
	// MetricsApart leaves /metrics to another listener.
	MetricsApart bool
	// StallTimeout is how long a client may stall an upload or a download. The default is 30 seconds.
	StallTimeout time.Duration
	// Heartbeat is the longest silence in an event stream. The default is 15 seconds.
	Heartbeat time.Duration
}

// A Handler serves a set of routes.
type Handler struct {
	config   Config
	router   *chi.Mux
	stopping context.Context
}

// New returns the whole interface. Once stopping ends, it no longer waits for clients that it has refused.
func New(stopping context.Context, config Config) *Handler {
	h := NewMonitor(stopping, config)
	h.routeWork()
	h.routePages()
	return h
}

// NewMonitor returns the probes and metrics alone, for a worker or a listener apart.
func NewMonitor(stopping context.Context, config Config) *Handler {
	if config.StallTimeout == 0 {
		config.StallTimeout = 30 * time.Second
	}
	if config.Heartbeat == 0 {
		config.Heartbeat = 15 * time.Second
	}
	h := &Handler{config: config, router: chi.NewRouter(), stopping: stopping}
	h.router.NotFound(h.adapt(unmatched, h.noRoute))
	h.router.MethodNotAllowed(h.adapt(unmatched, h.noMethod))
	h.routeProbes()
	if !config.MetricsApart {
		h.get("/metrics", h.guard(h.scrape))
	}
	return h
}

// unmatched stands for every path that is no route, in logs and metrics.
const unmatched = "unmatched"

// An exchange is a request and its answer, with what the log says of them.
type exchange struct {
	*transport.Exchange
	id      string
	route   string
	tenant  string
	subject string // the id of the job or graph
	code    string // of the problem, if that was the answer
}

var requestIDPattern = regexp.MustCompile(`^[\w.:/+=-]{1,128}$`)

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	x := &exchange{Exchange: transport.NewExchange(w, r, h.config.StallTimeout), id: r.Header.Get("X-Request-Id")}
	if x.id == "" || !requestIDPattern.MatchString(x.id) {
		x.id = hex.EncodeToString(binary.LittleEndian.AppendUint64(nil, rand.Uint64()))
	}
	w.Header().Set("X-Request-Id", x.id)
	w.Header().Set("X-Content-Type-Options", "nosniff")

	h.config.Metrics.RequestStarted()
	h.router.ServeHTTP(x, r)
	elapsed := time.Since(start)
	h.config.Metrics.RequestEnded(x.route, r.Method, x.Status, elapsed)
	h.log(x, elapsed)
	x.Finish(h.stopping)
}

// An endpoint answers a request, or returns the error that will be its answer.
type endpoint func(*exchange) error

func (h *Handler) adapt(route string, serve endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		x := w.(*exchange)
		x.Request, x.route = r, route
		defer func() {
			if cause := recover(); cause != nil {
				h.config.Logger.Error("a handler panicked", zap.String("request_id", x.id), zap.Stack("stack"))
				h.fail(x, fmt.Errorf("panic: %v", cause))
			}
		}()
		err := h.config.Access.CheckHost(r)
		if err == nil {
			err = serve(x)
		}
		if err != nil {
			h.fail(x, err)
		}
	}
}

func (h *Handler) guard(serve endpoint) endpoint {
	return func(x *exchange) (err error) {
		if x.tenant, err = h.config.Access.Admit(x.Request); err != nil {
			return err
		}
		return serve(x)
	}
}

// statusGone is logged for a client that left before its answer, as nginx does. It is never sent.
const statusGone = 499

func (h *Handler) fail(x *exchange, err error) {
	switch cause := context.Cause(x.Context()); {
	case errors.Is(cause, service.ErrClosed):
		err = cause
	case x.Body.Err() != nil: // which also ends the request's context, but that client may still be listening
		err = unfinishedBody(x.Body.Err())
	case errors.Is(err, transport.ErrClientGone) || cause != nil:
		x.Status = statusGone
		x.Abort()
		return
	}
	p := problemOf(err)
	x.code = p.Code
	if p.Status == http.StatusInternalServerError || p.Status == http.StatusServiceUnavailable && !errors.Is(err, service.ErrClosed) {
		h.config.Logger.Error("a request failed", zap.String("request_id", x.id), zap.Error(err))
	}
	if x.Status != 0 || p.send(x) != nil {
		x.Abort()
	}
}

// log names the route and not the URL, and a problem's code and not its detail: those can hold node ids.
func (h *Handler) log(x *exchange, elapsed time.Duration) {
	level := zapcore.InfoLevel
	if x.Status == http.StatusOK && (x.route == "/healthz" || x.route == "/readyz" || x.route == "/metrics") {
		level = zapcore.DebugLevel
	}
	entry := h.config.Logger.Check(level, "request")
	if entry == nil {
		return
	}
	optional := func(key, value string) zap.Field {
		if value == "" {
			return zap.Skip()
		}
		return zap.String(key, value)
	}
	entry.Write(zap.String("request_id", x.id), zap.String("method", metrics.Method(x.Request.Method)), zap.String("route", x.route),
		zap.Int("status", x.Status), zap.Duration("seconds", elapsed), zap.Int64("bytes_in", x.Body.Received), zap.Int64("bytes_out", x.Sent),
		optional("tenant", x.tenant), optional("id", x.subject), optional("code", x.code))
}
