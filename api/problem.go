package api

import (
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/eigencut/eigencut/api/transport"
	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/catalog/quota"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/options"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/store"
	"github.com/eigencut/eigencut/internal/table"
)

// A problem is an RFC 9457 document. Its type is the default, about:blank, and its code tells the kinds apart.
type problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   string `json:"code"`
	Detail string `json:"detail"`
	Line   int64  `json:"line,omitempty"`
	Row    int64  `json:"row,omitempty"`
	// Fixes are sets of options, any of which would settle the problem.
	Fixes []map[string]string `json:"fixes,omitempty"`

	challenge string // for the WWW-Authenticate header
}

func (p *problem) Error() string { return p.Detail }

func refuse(status int, code, detail string) *problem {
	return &problem{Title: http.StatusText(status), Status: status, Code: code, Detail: detail}
}

func invalidBody(format string, args ...any) error {
	return refuse(http.StatusBadRequest, "invalid_input", fmt.Sprintf(format, args...))
}

func unfinishedBody(cause error) error {
	if errors.Is(cause, os.ErrDeadlineExceeded) {
		return refuse(http.StatusRequestTimeout, "upload_stalled", fmt.Sprintf(
			"the upload stalled, or stayed under %d KiB a second (%d MiB while other work waits for its memory): compress it, and send it from a finished file",
			transport.MinRate>>10, transport.ContendedRate>>20))
	}
	return refuse(http.StatusBadRequest, "incomplete_body", "the upload was cut off before its end, and nothing was kept: send it again")
}

// kinds translates the errors of the layers below, whose messages are written for users. The first match wins.
var kinds = []struct {
	matches func(error) bool
	status  int
	code    string
}{
	{as[*engine.OptionError], http.StatusBadRequest, "invalid_option"},
	{as[*planted.ModelError], http.StatusBadRequest, "invalid_model"},
	{as[*service.InvalidError], http.StatusBadRequest, "invalid_request"},
	{as[*result.InvalidError], http.StatusBadRequest, "invalid_request"},
	{is(transport.ErrTrailingData), http.StatusBadRequest, "invalid_input"},
	{is(graph.ErrWeightOverflow), http.StatusBadRequest, "invalid_weight"},
	{is(service.ErrUnknownInput), http.StatusNotFound, "not_found"},
	{as[*result.UnknownNodeError], http.StatusNotFound, "not_found"},
	{is(store.ErrNotFound), http.StatusNotFound, "not_found"},
	{is(service.ErrNotSucceeded), http.StatusConflict, "not_succeeded"},
	{is(service.ErrNoGraph), http.StatusConflict, "graph_gone"},
	{is(service.ErrCanceled), http.StatusConflict, "canceled"},
	{as[*admission.TooLargeError], http.StatusRequestEntityTooLarge, "too_large"},
	{as[*engine.UnfitError], http.StatusUnprocessableEntity, "unfit"},
	{as[*table.UnfitError], http.StatusUnprocessableEntity, "unfit"},
	{is(service.ErrKeyReused), http.StatusUnprocessableEntity, "idempotency_key_reused"},
	{is(quota.ErrQueueFull), http.StatusTooManyRequests, "queue_full"},
	{is(admission.ErrBusy), http.StatusTooManyRequests, "memory_busy"},
	{is(store.ErrCorrupt), http.StatusInternalServerError, "corrupt_data"},
	{is(service.ErrClosed), http.StatusServiceUnavailable, "shutting_down"},
	{is(store.ErrUnavailable), http.StatusServiceUnavailable, "store_unavailable"},
	{is(store.ErrFull), http.StatusInsufficientStorage, "store_full"},
}

func is(target error) func(error) bool {
	return func(err error) bool { return errors.Is(err, target) }
}

func as[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// problemOf is the one place where an error gets its status.
func problemOf(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if failure, ok := errors.AsType[*job.Failure](err); ok {
		return failureProblem(failure)
	}
	if denial, ok := errors.AsType[*transport.Denial](err); ok {
		p := refuse(denial.Status, denial.Code, denial.Detail)
		p.challenge = denial.Challenge
		return p
	}
	if option, ok := errors.AsType[*options.Error](err); ok {
		return refuse(http.StatusBadRequest, option.Code, option.Detail)
	}
	for _, kind := range kinds {
		if kind.matches(err) {
			return refuse(kind.status, kind.code, err.Error())
		}
	}
	if input, ok := errors.AsType[*graphio.Error](err); ok {
		p := refuse(http.StatusBadRequest, input.Code, input.Detail)
		if input.TooLarge() {
			p = refuse(http.StatusRequestEntityTooLarge, input.Code, input.Detail)
		}
		p.Line, p.Row, p.Fixes = input.Line, input.Row, input.Fixes
		return p
	}
	return refuse(http.StatusInternalServerError, "internal", "the server failed: its log has the cause, under this answer's X-Request-Id")
}

func failureProblem(failure *job.Failure) *problem {
	switch failure.Cause {
	case job.Unfit:
		return refuse(http.StatusUnprocessableEntity, "unfit", failure.Detail)
	case job.TooLarge:
		return refuse(http.StatusRequestEntityTooLarge, "too_large", failure.Detail)
	}
	return refuse(http.StatusInternalServerError, string(failure.Cause), failure.Detail)
}

func (p *problem) send(x *exchange) error {
	header := x.Header()
	for _, name := range []string{"Etag", "Link", "Location", "Content-Encoding", "Eigencut-Note"} {
		header.Del(name)
	}
	if p.challenge != "" {
		header.Set("WWW-Authenticate", p.challenge)
	}
	switch p.Status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	case http.StatusInsufficientStorage:
		header.Set("Retry-After", "60")
	}
	return sendAs(x, p.Status, "application/problem+json", p)
}
