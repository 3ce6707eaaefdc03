// Package jsonrequest reads the shape that every JSON request has: an object with one member that is
// its subject, such as "edges" or "nodes", and any number of options beside it.
package jsonrequest

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxOptions and MaxOptionBytes bound a request's options.
const (
	MaxOptions     = 100
	MaxOptionBytes = 4096
)

// An Error reports valid JSON that is no request.
type Error struct {
	Offset int64 // of the byte where that showed, or -1 if the request as a whole is at fault
	Cause  string
}

func (e *Error) Error() string { return e.Cause }

// Walk reads a request to the end of its input. It calls the subject's function with the decoder before
// that member's value, which the function reads. It passes every other member to option, spelt as in a query.
// A null member counts as absent. The error is an *Error, the decoder's or a function's.
func Walk(decoder *jsontext.Decoder, subjects map[string]func() error, option func(name, value string) error) error {
	w := walker{decoder: decoder, subjects: subjects, option: option}
	start, err := decoder.ReadToken()
	if err == io.EOF {
		return w.fail("it ends before it has begun")
	}
	if err != nil {
		return err
	}
	if start.Kind() != '{' {
		return w.fail("it is not an object")
	}
	for decoder.PeekKind() != '}' {
		if err := w.member(); err != nil {
			return err
		}
	}
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	if _, err := decoder.ReadToken(); err == nil {
		return w.fail("more comes after the request: send one JSON value")
	} else if err != io.EOF {
		return err
	}
	if w.subject == "" {
		return &Error{Offset: -1, Cause: "it has no " + strings.Join(slices.Sorted(maps.Keys(subjects)), " or ")}
	}
	return w.badOption
}

type walker struct {
	decoder  *jsontext.Decoder
	subjects map[string]func() error
	option   func(name, value string) error

	subject string
	options int
	// badOption waits for the subject, since a request without one is likely meant for another route.
	badOption error
}

func (w *walker) fail(format string, args ...any) error {
	return &Error{Offset: w.decoder.InputOffset(), Cause: fmt.Sprintf(format, args...)}
}

func (w *walker) member() error {
	token, err := w.decoder.ReadToken()
	if err != nil {
		return err
	}
	name := token.String()
	read, isSubject := w.subjects[name]
	switch {
	case w.decoder.PeekKind() == 'n':
		return w.decoder.SkipValue()
	case !isSubject:
		return w.readOption(name)
	case name == w.subject:
		return w.fail("it has %s twice", name)
	case w.subject != "":
		return w.fail("it has both %s and %s: give one", w.subject, name)
	case w.badOption != nil:
		return w.badOption
	}
	w.subject = name
	return read()
}

func (w *walker) readOption(name string) error {
	w.options++
	if w.options > MaxOptions {
		return w.fail("it passes the limit of %d options", MaxOptions)
	}
	if kind := w.decoder.PeekKind(); kind == '{' || kind == '[' {
		if w.badOption == nil {
			w.badOption = w.fail("%.80q is taken for an option, which must be a string, number or boolean", name)
		}
		return w.decoder.SkipValue()
	}
	token, err := w.decoder.ReadToken()
	if err != nil {
		return err
	}
	value := token.String()
	if len(value) > MaxOptionBytes {
		return w.fail("the option %.80q passes the limit of %d bytes", name, MaxOptionBytes)
	}
	if w.badOption == nil {
		w.badOption = w.option(name, value)
	}
	return nil
}
