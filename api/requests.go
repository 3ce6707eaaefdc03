package api

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/jsonrequest"
	"github.com/eigencut/eigencut/internal/result"
)

const (
	// maxRequestBytes bounds the JSON bodies that are not graphs. It holds over a million ids.
	maxRequestBytes = 32 << 20
	// decodedBytes is the memory that a byte of such a body can come to take: "1," is a string in each of two growing slices.
	decodedBytes = 32
)

// A shape describes a JSON request that is not a graph, by its subject.
type shape struct{ subject, example string }

// readJSON calls readSubject with the decoder before the subject's value, and sets the options beside it.
func (c *call) readJSON(s shape, readSubject func(*jsontext.Decoder) error) error {
	return c.readContent(func(content io.Reader, config graphio.Config) error {
		if config.Size > maxRequestBytes {
			return errRequestTooLarge
		}
		unpacked, err := c.unpack(content)
		if err != nil {
			return err
		}
		defer unpacked.Close()
		text, err := io.ReadAll(&chargedReader{source: unpacked, reserve: config.Reserve})
		if err != nil {
			return err
		}
		text = bytes.TrimPrefix(text, []byte("\ufeff"))
		decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
		subjects := map[string]func() error{s.subject: func() error { return readSubject(decoder) }}
		return s.explain(jsonrequest.Walk(decoder, subjects, c.options.Set), text)
	})
}

// explain turns a complaint about the JSON into a problem with its line. Other errors pass.
func (s shape) explain(err error, text []byte) error {
	var cause string
	var offset int64
	if request, ok := errors.AsType[*jsonrequest.Error](err); ok {
		cause, offset = request.Cause, request.Offset
	} else if errors.Is(err, io.ErrUnexpectedEOF) {
		cause, offset = "it ends too early", int64(len(text))
	} else if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		cause, offset = syntax.Err.Error(), syntax.ByteOffset
	} else {
		return err
	}
	p := refuse(http.StatusBadRequest, "invalid_input", fmt.Sprintf("the body must look like %s: %.200s", s.example, cause))
	if offset >= 0 {
		p.Line = 1 + int64(bytes.Count(text[:offset], []byte("\n")))
	}
	return p
}

var errRequestTooLarge = refuse(http.StatusRequestEntityTooLarge, "too_large",
	fmt.Sprintf("this route takes a body of up to %d MiB: ask in several requests", maxRequestBytes>>20))

// A chargedReader reserves memory as the body arrives, so that a length which is only claimed holds none.
type chargedReader struct {
	source  io.Reader
	reserve func(int64) error
	read    int
}

func (r *chargedReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	r.read += n
	if r.read > maxRequestBytes {
		return 0, errRequestTooLarge
	}
	if refusal := r.reserve(decodedBytes * int64(n)); refusal != nil {
		return 0, refusal
	}
	return n, err
}

func (c *call) readNodes() (nodes []string, err error) {
	err = c.readJSON(shape{"nodes", `{"nodes": ["a", "b"]}`}, func(decoder *jsontext.Decoder) (err error) {
		nodes, err = readList(decoder, "nodes", readID)
		return err
	})
	return nodes, err
}

func (c *call) readNewNodes() (nodes []result.NewNode, err error) {
	request := shape{"nodes", `{"nodes": [{"node": "x", "neighbors": ["a", "b"], "weights": [2, 0.5]}]}, where weights are optional`}
	err = c.readJSON(request, func(decoder *jsontext.Decoder) (err error) {
		entry := 0
		nodes, err = readList(decoder, "nodes", func(decoder *jsontext.Decoder) (result.NewNode, error) {
			entry++
			return readNewNode(decoder, entry)
		})
		return err
	})
	return nodes, err
}

func readNewNode(decoder *jsontext.Decoder, entry int) (n result.NewNode, err error) {
	if _, err := expect(decoder, "an entry of nodes", "{"); err != nil {
		return n, err
	}
	named := false
	for decoder.PeekKind() != '}' {
		token, err := decoder.ReadToken()
		if err != nil {
			return n, err
		}
		switch member := strings.ToLower(token.String()); {
		case decoder.PeekKind() == 'n':
			err = decoder.SkipValue()
		case member == "node":
			named = true
			n.Node, err = readID(decoder)
		case member == "neighbors":
			n.Neighbors, err = readList(decoder, member, readID)
		case member == "weights":
			n.Weights, err = readList(decoder, member, readWeight)
		default:
			err = misshapen(decoder, "entry %d has the unknown member %.40q", entry, member)
		}
		if err != nil {
			return n, err
		}
	}
	if !named {
		return n, misshapen(decoder, "entry %d has no node", entry)
	}
	_, err = decoder.ReadToken()
	return n, err
}

// readList never returns a nil list without an error.
func readList[T any](decoder *jsontext.Decoder, name string, readElement func(*jsontext.Decoder) (T, error)) ([]T, error) {
	if _, err := expect(decoder, name, "["); err != nil {
		return nil, err
	}
	list := []T{}
	for decoder.PeekKind() != ']' {
		element, err := readElement(decoder)
		if err != nil {
			return nil, err
		}
		list = append(list, element)
	}
	_, err := decoder.ReadToken()
	return list, err
}

// readID takes a string, or a number exactly as it was written.
func readID(decoder *jsontext.Decoder) (string, error) {
	token, err := expect(decoder, "a node id", `"0`)
	return token.String(), err
}

func readWeight(decoder *jsontext.Decoder) (float64, error) {
	token, err := expect(decoder, "a weight", "0")
	if err != nil {
		return 0, err
	}
	weight, _ := strconv.ParseFloat(token.String(), 64) // out of range gives infinity, which Assign refuses
	return weight, nil
}

var kindNames = map[jsontext.Kind]string{'n': "null", 'f': "boolean", 't': "boolean", '"': "string", '0': "number", '{': "object", '[': "array"}

// expect reads a token of one of the kinds.
func expect(decoder *jsontext.Decoder, what, kinds string) (jsontext.Token, error) {
	token, err := decoder.ReadToken()
	if err == nil && strings.IndexByte(kinds, byte(token.Kind())) < 0 {
		err = misshapen(decoder, "%s cannot be a JSON %s", what, kindNames[token.Kind()])
	}
	return token, err
}

func misshapen(decoder *jsontext.Decoder, format string, args ...any) error {
	return &jsonrequest.Error{Offset: decoder.InputOffset(), Cause: fmt.Sprintf(format, args...)}
}
