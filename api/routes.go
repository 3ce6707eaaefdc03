package api

import (
	"fmt"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/eigencut/eigencut"
	"github.com/eigencut/eigencut/api/console"
	"github.com/eigencut/eigencut/internal/options"
	"github.com/eigencut/eigencut/internal/service"
)

// A call is a request to /v1 that has been admitted, with its query read.
type call struct {
	*exchange
	config   *Config
	service  service.Tenant
	options  options.Values
	previous previousFile

	memory           *service.Reservation
	downloadReserved bool
}

// An operation is one route under /v1.
type operation struct {
	methods []string
	route   string
	serve   func(*call) error
	use     options.Use
}

var (
	get    = []string{http.MethodGet, http.MethodHead}
	post   = []string{http.MethodPost}
	upload = []string{http.MethodPost, http.MethodPut}
	remove = []string{http.MethodDelete}
)

var operations = []operation{
	{upload, "/v1/cluster", (*call).cluster, options.Cluster},
	{upload, "/v1/jobs", (*call).submitJob, options.Submit},
	{get, "/v1/jobs", (*call).listJobs, options.ListJobs},
	{get, "/v1/jobs/{id}", (*call).getJob, options.GetJob},
	{remove, "/v1/jobs/{id}", (*call).deleteJob, noOptions},
	{get, "/v1/jobs/{id}/events", (*call).watchJob, noOptions},
	{post, "/v1/jobs/{id}/cancel", (*call).cancelJob, noOptions},
	{get, "/v1/jobs/{id}/labels", (*call).labels, options.Nodes},
	{post, "/v1/jobs/{id}/labels", (*call).labels, options.LookUp},
	{get, "/v1/jobs/{id}/embedding", (*call).embedding, options.Nodes},
	{post, "/v1/jobs/{id}/embedding", (*call).embedding, options.LookUp},
	{get, "/v1/jobs/{id}/communities", (*call).communities, options.Communities},
	{get, "/v1/jobs/{id}/changes", (*call).changes, options.Changes},
	{get, "/v1/jobs/{id}/explain", (*call).explain, options.Explain},
	{post, "/v1/jobs/{id}/assign", (*call).assign, options.Assign},
	{post, "/v1/jobs/{id}/score", (*call).score, options.Score},
	{upload, "/v1/graphs", (*call).storeGraph, options.StoreGraph},
	{get, "/v1/graphs", (*call).listGraphs, options.ListGraphs},
	{get, "/v1/graphs/{id}", (*call).getGraph, noOptions},
	{remove, "/v1/graphs/{id}", (*call).deleteGraph, noOptions},
	{get, "/v1/graphs/{id}/edges", (*call).edges, options.Edges},
	{get, "/v1/graphs/{id}/around", (*call).around, options.Around},
	{get, "/v1/graphs/{id}/projection", (*call).projection, options.Projection},
	{get, "/v1/graphs/{id}/truth", (*call).truth, options.Truth},
	{get, "/v1/graphs/{id}/estimate", (*call).estimate, options.Estimate},
	{post, "/v1/models/analyze", (*call).analyze, options.Analyze},
}

const noOptions options.Use = 0

func (h *Handler) routeWork() {
	for _, op := range operations {
		handler := h.adapt(op.route, h.guard(func(x *exchange) error {
			c := &call{exchange: x, config: &h.config, service: h.config.Service.Tenant(x.tenant)}
			c.options.Use = op.use
			if err := c.options.SetQuery(x.Request.URL.RawQuery); err != nil {
				return err
			}
			c.memory = c.service.NewReservation(x.Context())
			defer c.memory.Release()
			x.Holds(c.memory)
			return op.serve(c)
		}))
		for _, method := range op.methods {
			h.router.Method(method, op.route, handler)
		}
	}
}

// ref is the job or graph that the path names.
func (c *call) ref() string {
	ref := chi.URLParam(c.Request, "id")
	// chi matches the path as it was sent, and clients send @name as %40name.
	if plain, err := url.PathUnescape(ref); err == nil && c.Request.URL.RawPath != "" {
		return plain
	}
	return ref
}

func (h *Handler) get(route string, serve endpoint) {
	for _, method := range get {
		h.router.Method(method, route, h.adapt(route, serve))
	}
}

func (h *Handler) routePages() {
	contract := []byte(eigencut.OpenAPI)
	h.get("/openapi.yaml", func(x *exchange) error {
		// Browsers show plain text, and would save application/yaml to disk.
		return x.Send(http.StatusOK, "text/plain; charset=utf-8", contract)
	})
	pages := console.Handler()
	for _, route := range console.Routes {
		h.get(route, func(x *exchange) error {
			page := pageWriter{exchange: x}
			if pages.ServeHTTP(&page, x.Request); page.missing {
				return h.noRoute(x)
			}
			return nil
		})
	}
}

// A pageWriter holds back a file server's plain 404, so that a problem can be sent in its place.
type pageWriter struct {
	*exchange
	missing bool
}

func (w *pageWriter) WriteHeader(status int) {
	if w.missing = status == http.StatusNotFound; !w.missing {
		w.exchange.WriteHeader(status)
	}
}

func (w *pageWriter) Write(p []byte) (int, error) {
	if w.missing {
		return len(p), nil
	}
	return w.exchange.Write(p)
}

func (h *Handler) routeProbes() {
	alive := func(x *exchange) error {
		return sendJSON(x, http.StatusOK, healthView{Status: "ok", Version: h.config.Version})
	}
	h.get("/healthz", alive)
	h.get("/readyz", func(x *exchange) error {
		if err := h.config.Service.Ready(x.Context()); err != nil {
			return err
		}
		return alive(x)
	})
}

func (h *Handler) scrape(x *exchange) error {
	if err := h.config.Access.CheckOperator(x.tenant); err != nil {
		return err
	}
	h.config.Metrics.ServeHTTP(x, x.Request)
	return nil
}

func (h *Handler) noRoute(x *exchange) error {
	advice := "/docs lists them"
	if !h.router.Match(chi.NewRouteContext(), http.MethodGet, "/docs") {
		advice = "it serves only probes and metrics, so call an API node's --listen address"
	} else if x.Request.URL.Path == "/metrics" {
		advice = "the metrics are on --metrics-listen"
	}
	return refuse(http.StatusNotFound, "no_route", fmt.Sprintf("%.100q is not a route of this server: %s", x.Request.URL.Path, advice))
}

func (h *Handler) noMethod(x *exchange) error {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodDelete} {
		if route := h.router.Find(chi.NewRouteContext(), method, x.Request.URL.EscapedPath()); route != "" {
			allowed, x.route = append(allowed, method), route
		}
	}
	if allowed == nil {
		return h.noRoute(x)
	}
	x.Header().Set("Allow", list(allowed))
	return refuse(http.StatusMethodNotAllowed, "method_not_allowed", fmt.Sprintf("%s takes %s, not %.20s", x.route, list(allowed), x.Request.Method))
}
