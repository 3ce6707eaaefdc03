package transport

import "time"

const (
	// MinRate, in bytes a second, is the pace below which a client uses up its allowance.
	MinRate = 16 << 10
	// ContendedRate takes its place while other work waits for what the request holds.
	ContendedRate = 1 << 20
)

// A Resource is something that a request holds.
type Resource interface {
	// Contended reports whether others are waiting for it.
	Contended() bool
}

// An allowance is how much longer the server will wait for a client.
// It is a token bucket of time: waiting spends it, and each byte that moves earns some back.
type allowance struct {
	left, max time.Duration
	resource  Resource // may be nil
}

func newAllowance(limit time.Duration) allowance { return allowance{left: limit, max: limit} }

// update accounts for a read or a write that began at start.
func (a *allowance) update(start time.Time, bytes int) {
	rate := time.Duration(MinRate)
	if a.resource != nil && a.resource.Contended() {
		rate = ContendedRate
	}
	earned := time.Duration(bytes) * time.Second / rate
	a.left = min(a.max, a.left-time.Since(start)+earned)
}
