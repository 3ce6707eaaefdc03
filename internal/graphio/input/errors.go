package input

import (
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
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

// A Fix is a set of options that settles a fault when it is added to the request.
type Fix = map[string]string

// An Error is a fault of the input or its options.
type Error struct {
	Code   string
	Line   int64  // physical, from 1; 0 if the fault has no line
	Row    int64  // of a Parquet file or a worksheet, from 1, in place of Line
	Detail string // the place, the cause and the way out
	Fixes  []Fix
	cause  error
}

func (e *Error) Error() string { return e.Detail }

// Unwrap returns the body's own error, if that cut the reading short.
func (e *Error) Unwrap() error { return e.cause }

// TooLarge reports whether the input passed a limit.
func (e *Error) TooLarge() bool { return e.Code == CodeTooLarge }

// Errorf makes an *Error. The line may be 0.
func Errorf(line int64, code, format string, args ...any) error {
	detail := fmt.Sprintf(format, args...)
	if line > 0 {
		detail = fmt.Sprintf("line %d: %s", line, detail)
	}
	return &Error{Code: code, Line: line, Detail: detail}
}

// WithFixes adds to the fixes of an *Error.
func WithFixes(err error, fixes ...Fix) error {
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.Fixes = append(fault.Fixes, fixes...)
	}
	return err
}

// Ambiguous refuses a file that each of the fixes would read in another way.
func Ambiguous(line int64, fixes []Fix, format string, args ...any) error {
	return WithFixes(Errorf(line, CodeAmbiguous, format, args...), fixes...)
}

// OneOf lists a fix for each value of an option.
func OneOf(option string, values ...string) []Fix {
	fixes := make([]Fix, len(values))
	for i, value := range values {
		fixes[i] = Fix{option: value}
	}
	return fixes
}

// Joined returns a fix together with each of some others.
func Joined(fix Fix, others []Fix) []Fix {
	joined := make([]Fix, len(others))
	for i, other := range others {
		joined[i] = maps.Clone(other)
		maps.Copy(joined[i], fix)
	}
	return joined
}

// InRows makes an *Error name a row, for the formats that have no lines. Row 1 follows so many lines of names.
func InRows(err error, headers int64) error {
	if fault, ok := errors.AsType[*Error](err); ok && fault.Line > 0 {
		_, fault.Detail, _ = strings.Cut(fault.Detail, ": ")
		if fault.Row, fault.Line = fault.Line-headers, 0; fault.Row > 0 {
			fault.Detail = fmt.Sprintf("row %d: %s", fault.Row, fault.Detail)
		}
	}
	return err
}

// Unread refuses a kind of file by its name.
func Unread(kind, advice string) error {
	return Errorf(0, CodeUnsupported, "the body is %s, which is not read: %s", kind, advice)
}

// SecondGraph refuses a file that holds several graphs.
func SecondGraph(line int64) error {
	return Errorf(line, CodeAmbiguous, "a second graph starts here: send one graph at a time")
}

// Excerpt quotes the start of a user's text for a message.
func Excerpt[T string | []byte](text T) string {
	const most = 60
	if len(text) > most {
		return strconv.Quote(string(text[:most])) + "…"
	}
	return strconv.Quote(string(text))
}
