package transport

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

// ErrTrailingData reports a body that goes on after its content.
var ErrTrailingData = errors.New("the body holds more than this route reads: remove what follows the request")

// A Body reads a request's body under rolling deadlines, and remembers how the reading ended.
type Body struct {
	Received int64

	source    io.Reader
	control   *http.ResponseController
	allowance allowance
	err       error
}

func (b *Body) Read(p []byte) (n int, err error) {
	if b.err != nil {
		return 0, b.err
	}
	start := time.Now()
	_ = b.control.SetReadDeadline(start.Add(b.allowance.left))
	n, b.err = b.source.Read(p)
	_ = b.control.SetReadDeadline(time.Time{})
	b.allowance.update(start, n)
	b.Received += int64(n)
	return n, b.err
}

// Exhaust reads past what little may follow the content. Only at the body's end does net/http
// start to watch the connection, so a handler that waits without it never learns of a hang-up.
func (b *Body) Exhaust() error {
	const slack = 64 << 10
	if b.err == nil {
		_, _ = io.CopyN(io.Discard, b, slack)
	}
	if b.err == nil {
		return ErrTrailingData
	}
	return b.Err()
}

// Err returns the error that cut the body short, if one has.
func (b *Body) Err() error {
	if b.err == io.EOF {
		return nil
	}
	return b.err
}

// discard throws the rest away for a while. Many clients read nothing until they have sent everything,
// and would see a broken pipe in place of the answer.
func (b *Body) discard(stopping context.Context) {
	until := time.Now().Add(2 * b.allowance.max)
	b.allowance = newAllowance(b.allowance.max / 6)
	buffer := make([]byte, 32<<10)
	for b.err == nil && stopping.Err() == nil && time.Now().Before(until) {
		_, _ = b.Read(buffer)
	}
}
