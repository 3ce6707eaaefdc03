// Package transport guards HTTP connections: it decides who may call, and puts a deadline on every
// read and write, so that no client holds anything for long by being slow.
package transport

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"
)

// ErrClientGone is the error of every failed write.
var ErrClientGone = errors.New("the client has gone, or has stopped reading")

// maxWrite keeps one deadline from covering more than a slow client can take in time.
const maxWrite = 256 << 10

// An Exchange is one request and its answer. It is the ResponseWriter that handlers get.
type Exchange struct {
	Request *http.Request
	Body    Body
	Status  int // 0 until the header is written
	Sent    int64

	writer  http.ResponseWriter
	control *http.ResponseController
	sending allowance
	aborted bool
	// unframed is the connection, if only its close will mark the end of the answer.
	unframed *net.TCPConn
}

// NewExchange lets the client stall for up to stallTimeout, in each direction. The caller calls Finish.
func NewExchange(w http.ResponseWriter, r *http.Request, stallTimeout time.Duration) *Exchange {
	x := &Exchange{Request: r, writer: w, control: http.NewResponseController(w), sending: newAllowance(stallTimeout)}
	x.Body = Body{source: r.Body, control: x.control, allowance: x.sending}
	if r.ContentLength == 0 {
		x.Body.err = io.EOF
	}
	return x
}

// Holds names what the request holds. While others wait for that, the client must keep up ContendedRate.
func (x *Exchange) Holds(resource Resource) {
	x.sending.resource = resource
	x.Body.allowance.resource = resource
}

// Context is the request's.
func (x *Exchange) Context() context.Context { return x.Request.Context() }

func (x *Exchange) Header() http.Header { return x.writer.Header() }

func (x *Exchange) WriteHeader(status int) {
	if x.Status != 0 {
		return
	}
	x.Status = status
	if x.leftUnread() {
		// Otherwise net/http would wait for the rest of the body before it sent anything.
		_ = x.control.EnableFullDuplex()
		x.Header().Set("Connection", "close")
	}
	x.resetUnlessFinished()
	x.writer.WriteHeader(status)
}

func (x *Exchange) Write(p []byte) (n int, err error) {
	x.WriteHeader(http.StatusOK)
	for n < len(p) && err == nil {
		err = x.withDeadline(func() (int, error) {
			written, err := x.writer.Write(p[n:min(n+maxWrite, len(p))])
			n += written
			return written, err
		})
	}
	x.Sent += int64(n)
	return n, err
}

// FlushError sends what has been written so far.
func (x *Exchange) FlushError() error {
	return x.withDeadline(func() (int, error) { return 0, x.control.Flush() })
}

func (x *Exchange) withDeadline(write func() (int, error)) error {
	if x.aborted {
		return ErrClientGone
	}
	start := time.Now()
	_ = x.control.SetWriteDeadline(start.Add(x.sending.left))
	n, err := write()
	if err != nil {
		return ErrClientGone
	}
	// HTTP/2 resets a stream at its deadline even if nothing is being written.
	_ = x.control.SetWriteDeadline(time.Time{})
	x.sending.update(start, n)
	return nil
}

// Send writes a whole answer, whose length tells the client at once that it is complete.
func (x *Exchange) Send(status int, mediaType string, body []byte) error {
	x.Header().Set("Content-Type", mediaType)
	x.Header().Set("Content-Length", strconv.Itoa(len(body)))
	x.WriteHeader(status)
	_, err := x.Write(body)
	return err
}

func (x *Exchange) leftUnread() bool { return x.Body.err != io.EOF && x.Request.ProtoMajor == 1 }

// Abort says that the answer is incomplete. Nothing more is written, and Finish breaks the connection.
func (x *Exchange) Abort() { x.aborted = true }

// Finish bounds what net/http does after the handler. After Abort it panics with http.ErrAbortHandler.
func (x *Exchange) Finish(stopping context.Context) {
	if x.aborted {
		if x.unframed != nil {
			_ = x.unframed.Close() // before TLS can say that all is well
		}
		panic(http.ErrAbortHandler)
	}
	if x.unframed != nil && x.FlushError() == nil {
		_ = x.unframed.SetLinger(-1)
	}
	if x.leftUnread() && x.FlushError() == nil {
		x.Body.discard(stopping)
	}
	if x.leftUnread() {
		_ = x.control.SetReadDeadline(time.Now())
	}
	_ = x.control.SetWriteDeadline(time.Now().Add(x.sending.max))
}
