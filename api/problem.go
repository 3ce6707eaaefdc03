package api

import (
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/catalog"
	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/store"
)

// A problem is an RFC 9457 document. Its type is the default, about:blank, and its code tells the kinds apart.
type problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   string `json:"code"`
	Detail string `json:"detail"`
	Line   int64  `json:"line,omitempty"`
}

func (p *problem) Error() string { return p.Detail }

var errClientGone = errors.New("the client has gone, or has stopped reading")

func refuse(status int, code, detail string) *problem {
	return &problem{Title: http.StatusText(status), Status: status, Code: code, Detail: detail}
}

func invalidOption(format string, args ...any) error {
	return refuse(http.StatusBadRequest, "invalid_option", fmt.Sprintf(format, args...))
}

func invalidBody(format string, args ...any) error {
	return refuse(http.StatusBadRequest, "invalid_input", fmt.Sprintf(format, args...))
}

func unfinishedBody(cause error) error {
	if errors.Is(cause, os.ErrDeadlineExceeded) {
		return refuse(http.StatusRequestTimeout, "upload_stalled", fmt.Sprintf(
			"the upload stalled, or stayed under %d KiB a second (%d MiB while other work waits for its memory): compress it, and send it from a finished file",
			minRate>>10, hurriedRate>>20))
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
	{is(graph.ErrWeightOverflow), http.StatusBadRequest, "invalid_weight"},
	{is(service.ErrUnknownInput), http.StatusNotFound, "not_found"},
	{is(store.ErrNotFound), http.StatusNotFound, "not_found"},
	{is(service.ErrNotSucceeded), http.StatusConflict, "not_succeeded"},
	{is(service.ErrNoGraph), http.StatusConflict, "graph_gone"},
	{is(service.ErrCanceled), http.StatusConflict, "canceled"},
	{as[*admission.TooLargeError], http.StatusRequestEntityTooLarge, "too_large"},
	{as[*engine.UnfitError], http.StatusUnprocessableEntity, "unfit"},
	{is(service.ErrKeyReused), http.StatusUnprocessableEntity, "idempotency_key_reused"},
	{is(catalog.ErrQueueFull), http.StatusTooManyRequests, "queue_full"},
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
		p.Line = input.Line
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
	for _, name := range []string{"Etag", "Link", "Location", "Content-Encoding"} {
		header.Del(name)
	}
	switch p.Status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	case http.StatusInsufficientStorage:
		header.Set("Retry-After", "60")
	}
	return sendAs(x, p.Status, "application/problem+json", p)
}
