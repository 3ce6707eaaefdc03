// Package graphio turns a request's body into a dataset.
//
// Read unpacks and decodes the body, tells its format from its first bytes, and has that format's package feed a builder.
package graphio

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
	"github.com/eigencut/eigencut/internal/graphio/jsongraph"
	"github.com/eigencut/eigencut/internal/graphio/parquet"
	"github.com/eigencut/eigencut/internal/graphio/vectors"
)

// What callers need of the packages below.
type (
	Options = input.Options
	Limits  = input.Limits
	Error   = input.Error
	Fix     = input.Fix
	Member  = jsongraph.Member
)

// NoWeight is the value of Options.Weight that ignores weights.
const NoWeight = input.NoWeight

// OptionNames lists what Options.Set takes.
var OptionNames = input.OptionNames

// Config says how to read a body. Its functions may be nil, and are called on the caller's goroutine.
type Config struct {
	Options Options
	Limits  Limits
	// NextPart is called once the body is read, and again until it returns io.EOF. It gives the further
	// files of a Parquet data set. A further file after any other format is refused.
	NextPart func() (io.Reader, error)
	// ClassColumn names the column that ReadClasses takes labels from, or gives its number from 1.
	ClassColumn string
	// FormTyped says that the body was sent as application/x-www-form-urlencoded, as curl sends everything.
	FormTyped bool
	// Size is the body's declared length, if it is positive.
	Size int64
	// Reserve hears of memory before it is taken, and of memory given back as a negative number.
	// Its error ends the reading.
	Reserve func(bytes int64) error
	// Progress hears how many bytes of the body have arrived.
	Progress func(bytes int64)
}

// A Body is what a request holds. Exactly one of Dataset, GraphID, Model and Update is set.
// A dataset of vectors has no graph until its Connect is called.
type Body struct {
	Dataset *dataset.Dataset
	GraphID string
	Model   json.RawMessage
	Update  *Update
	Members []Member // a JSON request's options
}

// Bytes is the memory that the body holds.
func (b *Body) Bytes() int64 {
	switch {
	case b.Dataset != nil:
		return b.Dataset.Bytes()
	case b.Update != nil:
		return int64(cap(b.Update.Add) + cap(b.Update.Remove))
	}
	return int64(len(b.Model))
}

func newReading(ctx context.Context, config Config) *input.Reading {
	r := input.NewReading(ctx, config.Options, config.Limits, config.Reserve)
	r.Progress = config.Progress
	return r
}

// A product is what a reading leaves in memory.
type product interface{ Bytes() int64 }

// withReading leaves the product's memory reserved, and after an error none.
func withReading[P product](ctx context.Context, config Config, read func(*input.Reading) (P, error)) (none P, _ error) {
	r, kept := newReading(ctx, config), int64(0)
	defer func() { r.Release(r.Held() - kept) }()
	result, err := read(r)
	if err == nil {
		err = r.Settle(result.Bytes())
	}
	if err != nil {
		return none, err
	}
	kept = r.Held()
	return result, nil
}

// withBody is withReading for a body, which it unpacks.
func withBody[P product](ctx context.Context, body io.Reader, config Config, read func(*input.Source) (P, error)) (P, error) {
	return withReading(ctx, config, func(r *input.Reading) (none P, _ error) {
		src, err := input.Open(body, config.Size, r)
		if err != nil {
			return none, err
		}
		defer src.Close()
		return read(src)
	})
}

// Read reads a graph file or a JSON request. Its error is an *Error, the error of Reserve or NextPart, or the
// context's cause. After an error nothing stays reserved, and otherwise the body's Bytes do.
func Read(ctx context.Context, body io.Reader, config Config) (*Body, error) {
	return withBody(ctx, body, config, func(src *input.Source) (*Body, error) {
		f := fileReader{b: build.New(src.Reading), formTyped: config.FormTyped}
		result, err := f.readBody(src, config.NextPart)
		return result, withWorkingFixes(err, src, config)
	})
}

// Unpack returns a body as it is, or unpacked within the limits if it is compressed. Close gives its memory back.
func Unpack(ctx context.Context, body io.Reader, config Config) (io.ReadCloser, error) {
	r := newReading(ctx, config)
	src, err := input.Open(body, config.Size, r)
	if err != nil {
		return nil, cmp.Or(err, r.Settle(0))
	}
	return unpackedBody{src}, nil
}

type unpackedBody struct{ *input.Source }

func (u unpackedBody) Close() error {
	u.Source.Close()
	return u.Reading.Settle(0)
}

// A fileReader reads the files of one body into one builder.
type fileReader struct {
	b         *build.Builder
	formTyped bool
	inArchive bool
	isParquet bool // the first file is
	request   jsongraph.Request
}

func (f *fileReader) readBody(src *input.Source, nextPart func() (io.Reader, error)) (*Body, error) {
	if err := f.readFiles(src, nextPart); err != nil {
		return nil, err
	}
	result := &Body{GraphID: f.request.GraphID, Model: f.request.Model, Update: f.request.Update, Members: f.request.Members}
	var err error
	switch {
	case result.GraphID != "" || result.Model != nil || result.Update != nil:
	case f.b.Options.Sheet != "" && f.b.Info.ReadAs.Sheet == "":
		err = input.Errorf(0, input.CodeOption, "the file is no workbook, so sheet does not apply: leave it out")
	case vectors.Found(f.b):
		result.Dataset, err = vectors.Finish(f.b)
	default:
		result.Dataset, err = f.b.Finish()
	}
	return result, err
}

func (f *fileReader) readFiles(src *input.Source, nextPart func() (io.Reader, error)) error {
	err := f.readFile(src)
	for part := 2; err == nil && nextPart != nil; part++ {
		var body io.Reader
		if body, err = nextPart(); errors.Is(err, io.EOF) {
			err, nextPart = nil, nil
		} else if err == nil {
			err = f.readPart(body, fmt.Sprint("file ", part))
		}
	}
	return err
}

// readPart reads a further file of a Parquet data set.
func (f *fileReader) readPart(body io.Reader, name string) error {
	src, err := input.Open(body, 0, f.b.Reading)
	switch {
	case err != nil:
	case !f.isParquet || !parquet.Is(src):
		err = input.Errorf(0, input.CodeInvalid, "more than one file can be sent only as the parts of a Parquet data set: send one file")
	default:
		err = parquet.Read(src, f.b)
	}
	src.Close()
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.Detail = name + ": " + fault.Detail
	}
	return err
}
