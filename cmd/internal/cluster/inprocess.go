package cluster

import (
	"io"
	"net/http"
)

// inProcess takes requests straight to a handler. The handler reads the caller's own files, and nothing has a deadline.
type inProcess struct{ handler http.Handler }

func (t inProcess) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if request.Body == nil {
		request.Body = http.NoBody
	}
	body, writer := io.Pipe()
	w := &pipeResponse{PipeWriter: writer, header: http.Header{}, status: make(chan int, 1)}
	go func() {
		defer w.finish()
		t.handler.ServeHTTP(w, request)
	}()
	status, answered := <-w.status
	if !answered {
		return nil, io.ErrUnexpectedEOF
	}
	return &http.Response{StatusCode: status, Header: w.header, Body: body, ContentLength: -1}, nil
}

// A pipeResponse serves the service's handlers, which call WriteHeader once, before any Write.
type pipeResponse struct {
	*io.PipeWriter
	header http.Header
	status chan int
}

func (w *pipeResponse) Header() http.Header    { return w.header }
func (w *pipeResponse) WriteHeader(status int) { w.status <- status }

// finish is deferred. It breaks the answer of a handler that aborts, as net/http does.
func (w *pipeResponse) finish() {
	switch cause := recover(); cause {
	case nil:
		_ = w.Close()
	case http.ErrAbortHandler:
		_ = w.CloseWithError(io.ErrUnexpectedEOF)
	default:
		panic(cause)
	}
	close(w.status)
}
