// Package input holds what the readers of all formats share: the options and limits, refusals,
// the accounting of memory, and the body as a stream of bytes, lines or fields.
package input

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/eigencut/eigencut/internal/dataset"
)

// A Reading is the state of one body while it is read.
type Reading struct {
	Memory
	Options Options
	Limits  Limits
	Info    dataset.Info
	Line    int64 // where the reader is, for errors
	// Progress hears how many bytes of the body have arrived. It may be nil.
	Progress func(bytes int64)

	bodyBytes, unpackedBytes int64
	transcoded               bool // the text went through a decoder, which turns bad bytes into U+FFFD
}

// NewReading starts a reading. Announce hears of memory before it is taken, and may be nil.
func NewReading(ctx context.Context, options Options, limits Limits, announce func(bytes int64) error) *Reading {
	return &Reading{
		Memory:  Memory{Ctx: ctx, Announce: announce},
		Options: options,
		Limits:  limits.WithDefaults(),
		Info:    dataset.Info{Notes: []string{}},
	}
}

// Fail refuses the file at the current line.
func (r *Reading) Fail(code, format string, args ...any) error {
	return Errorf(r.Line, code, format, args...)
}

// Note tells the user of a decision. Repeats are dropped.
func (r *Reading) Note(format string, args ...any) {
	const most = 20
	note := fmt.Sprintf(format, args...)
	if len(r.Info.Notes) < most && !slices.Contains(r.Info.Notes, note) {
		r.Info.Notes = append(r.Info.Notes, note)
	}
}

// Unpack counts bytes that come out of compressed or repeated data, and holds them to the limits.
func (r *Reading) Unpack(bytes int64) error {
	const uncheckedBytes = 64 << 20
	r.unpackedBytes += min(bytes, r.Limits.UnpackedBytes+1)
	switch {
	case r.unpackedBytes > r.Limits.UnpackedBytes:
		return Errorf(0, CodeTooLarge, "the body unpacks to more than the limit of %d bytes: send a smaller graph", r.Limits.UnpackedBytes)
	case r.unpackedBytes > uncheckedBytes && r.unpackedBytes/r.Limits.Expansion > r.bodyBytes:
		return Errorf(0, CodeTooLarge, "the body unpacks to more than the limit of %d times its size: send it as uncompressed CSV", r.Limits.Expansion)
	}
	return r.Canceled()
}

// Weight reads and checks a weight.
func (r *Reading) Weight(text []byte) (float64, error) {
	if r.Options.Weight == NoWeight {
		return 1, nil
	}
	weight, ok := ParseFloat(bytes.TrimSpace(text))
	if !ok || !r.Options.Allows(weight) {
		return 0, WeightError(r.Line, text)
	}
	return weight, nil
}

// CheckText refuses an id or display name that is too long, or no text.
func (r *Reading) CheckText(what string, text []byte) error {
	if len(text) > r.Limits.IDBytes {
		return r.Fail(CodeTooLarge, "the %s %s is longer than the limit of %d bytes: shorten it, or check the delimiter and quotes", what, Excerpt(text), r.Limits.IDBytes)
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 || r.transcoded && bytes.ContainsRune(text, utf8.RuneError) {
		return r.Fail(CodeText, "the %s %s is not valid text: save the file as UTF-8, or name its encoding, as in charset=windows-1252", what, Excerpt(text))
	}
	return nil
}

// CheckNodes holds a number of nodes to the limit.
func (r *Reading) CheckNodes(count int64) error {
	if count > int64(r.Limits.Nodes) {
		return r.Fail(CodeTooLarge, "%d nodes are more than the limit of %d nodes", count, r.Limits.Nodes)
	}
	return nil
}

// TooDeep refuses nesting beyond the limit.
func (r *Reading) TooDeep(line int64, format string) error {
	return Errorf(line, CodeTooLarge, "the %s is nested deeper than the limit of %d levels: flatten it", format, r.Limits.Depth)
}
