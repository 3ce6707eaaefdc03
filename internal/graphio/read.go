package graphio

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
)

// Config says how to read a body. Its functions may be nil, and are called on the caller's goroutine.
type Config struct {
	Options Options
	Limits  Limits
	// NextPart, if not nil, is called once the body is read, and again until it returns io.EOF. It gives the further
	// files of a Parquet data set. A further file after any other format is refused.
	NextPart func() (io.Reader, error)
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

// A Body is what a request holds. Exactly one of Dataset, GraphID and Model is set.
type Body struct {
	Dataset *Dataset
	GraphID string
	Model   json.RawMessage
	// Members are a JSON request's options, apart from those that steer the reading.
	Members []Member
}

// A Member is an option from a JSON request, with its value as a query would spell it.
type Member struct{ Name, Value string }

// A format is a kind of file other than a delimited list or a JSON request.
type format struct {
	name   string // the value of the input option
	binary bool   // it is sniffed and read before any decoding
	sniff  func(src *source) bool
	read   func(src *source, b *builder) error
}

const inputJSON = "json"

// InputNames lists the values of the input option.
func InputNames() []string {
	names := append(slices.Sorted(maps.Keys(delimitedInputs)), inputJSON)
	for _, f := range fileFormats {
		names = append(names, f.name)
	}
	return names
}

// Read reads a graph file or a JSON request. Its error is an *Error, Reserve's error or the context's cause.
// After an error nothing stays reserved. Otherwise the dataset's Bytes do, or the length of the model.
func Read(ctx context.Context, body io.Reader, config Config) (*Body, error) {
	b := newBuilder(ledger{ctx: ctx, announce: config.Reserve}, config.Options, config.Limits)
	kept := int64(0)
	defer func() { b.release(b.held - kept) }()
	result, err := readBody(body, config, b)
	if err != nil {
		return nil, err
	}
	size := int64(len(result.Model))
	if result.GraphID == "" && result.Model == nil {
		if result.Dataset, err = b.finish(); err != nil {
			return nil, err
		}
		size = result.Dataset.Bytes()
	}
	if err := b.settle(size); err != nil {
		return nil, err
	}
	kept = size
	return result, nil
}

// readBody leaves a graph's edges in the builder.
func readBody(body io.Reader, config Config, b *builder) (*Body, error) {
	var src source
	defer src.close()
	if err := src.open(body, config, b); err != nil {
		return nil, err
	}
	input := b.options.Input
	f := findFormat(&src, input, true)
	if f == nil {
		if err := src.decode(b); err != nil {
			return nil, err
		}
		if len(bytes.TrimSpace(src.head)) == 0 && src.whole {
			return nil, errorAt(0, CodeEmpty, "the body is empty: send a graph file, as in curl --data-binary @edges.csv, or a JSON request")
		}
		if (input == "" || input == inputJSON) && isRequest(&src, b.options) {
			return readRequest(&src, b)
		}
		if input == inputJSON {
			input = ""
		}
		f = findFormat(&src, input, false)
		if config.FormTyped && b.info.ReadAs.Compression == "" && lostLineEnds(&src, f) {
			return nil, errLostLineEnds()
		}
	}
	if f != nil {
		b.info.ReadAs.Input = f.name
		return &Body{}, f.read(&src, b)
	}
	if input == "" {
		if b.options.Input == inputJSON || looksLikeJSON(src.head) {
			return readRequest(&src, b)
		}
		if err := refuseOtherText(src.head); err != nil {
			return nil, err
		}
	}
	return &Body{}, readDelimited(&src, b)
}

func findFormat(src *source, input string, binary bool) *format {
	for i := range fileFormats {
		if f := &fileFormats[i]; f.binary == binary && (f.name == input || input == "" && f.sniff(src)) {
			return f
		}
	}
	return nil
}

// lostLineEnds reports whether a file that needs line ends has none.
func lostLineEnds(src *source, f *format) bool {
	text := bytes.TrimSpace(src.head)
	return !bytes.ContainsAny(src.head, "\r\n") && !bytes.ContainsAny(text[:min(1, len(text))], "{[<") && (f == nil || f.name != "gml")
}

func errLostLineEnds() error {
	return errorAt(0, CodeAmbiguous, "the body has no line end, as happens when curl -d strips them or the @ is forgotten: send the file with --data-binary @edges.csv, and end each row with a line end")
}
