package graphio

import (
	"fmt"
	"strconv"
)

// The codes of an Error. They are part of the HTTP interface.
const (
	CodeOption      = "invalid_option"
	CodeInvalid     = "invalid_input"
	CodeWeight      = "invalid_weight"
	CodeText        = "invalid_text"
	CodeAmbiguous   = "ambiguous_input"
	CodeUnsupported = "unsupported_format"
	CodeEmpty       = "empty_graph"
	CodeTooLarge    = "too_large"
	CodeIncomplete  = "incomplete_body"
)

// An Error is a fault of the input or its options.
type Error struct {
	Code   string
	Line   int64  // physical, from 1; 0 if the fault has no line
	Detail string // the line, the cause and the way out
	Row    int64  // of a Parquet file or a worksheet, from 1, in place of Line
	// Fixes are sets of options, each of which settles the fault when it is added to the request.
	Fixes []map[string]string
	cause error
}

func (e *Error) Error() string { return e.Detail }

// Unwrap returns the body's own error, if that cut the reading short.
func (e *Error) Unwrap() error { return e.cause }

// TooLarge reports whether the input passed a limit.
func (e *Error) TooLarge() bool { return e.Code == CodeTooLarge }

func errorAt(line int64, code, format string, args ...any) error {
	detail := fmt.Sprintf(format, args...)
	if line > 0 {
		detail = fmt.Sprintf("line %d: %s", line, detail)
	}
	return &Error{Code: code, Line: line, Detail: detail}
}

// excerpt quotes the start of a user's text for a message.
func excerpt[T string | []byte](text T) string {
	const most = 60
	if len(text) > most {
		return strconv.Quote(string(text[:most])) + "…"
	}
	return strconv.Quote(string(text))
}
