package admission

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
)

// ErrBusy reports that there is no memory to spare now, but that there may be later.
var ErrBusy = errors.New("the server's memory is in use")

// A TooLargeError reports a need that no amount of waiting would meet.
type TooLargeError struct {
	Need, Limit int64  // in bytes
	Of          string // what the bytes are of
	Flag        string // that sets the limit
	// Enough is a value of the flag that would meet the need, or 0 if that is not known.
	Enough int64
	// Partial says that Need is only what had been asked for so far. The message then leaves it out,
	// since a limit that was raised to meet it would fall short again.
	Partial bool
}

func (e *TooLargeError) Error() string {
	limit := fmt.Sprintf("%s leaves at most %s (%d bytes) for one request", e.Flag, Size(e.Limit), e.Limit)
	if e.Partial {
		return fmt.Sprintf("the %s ran out before the whole need was known, since %s: raise it, or send a smaller graph", e.Of, limit)
	}
	wayOut := "raise it"
	if e.Enough > 0 {
		wayOut = fmt.Sprintf("raise it to %dMiB", (e.Enough+humanize.MiByte-1)/humanize.MiByte)
	}
	return fmt.Sprintf("this needs %s (%d bytes) of %s, and %s: %s, or send a smaller graph", Size(e.Need), e.Need, e.Of, limit, wayOut)
}

// OutOfMemory returns the error of a need that is beyond the limit.
func OutOfMemory(need, limit int64) *TooLargeError {
	return &TooLargeError{Need: need, Limit: limit, Of: "memory", Flag: "--memory-limit"}
}

// Size writes a number of bytes for people.
func Size(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }
