package api

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/options"
	"github.com/eigencut/eigencut/internal/service"
)

const maxKeyBytes = 255

// readSubmission reads the body of an upload route to its end.
func (c *call) readSubmission(purpose service.Purpose) (service.Submission, error) {
	sub := service.Submission{Memory: c.memory}
	if err := c.options.CheckSoFar(); err != nil {
		return sub, err
	}
	if purpose != service.ForCluster {
		sub.IdempotencyKey = c.Request.Header.Get("Idempotency-Key")
	}
	var digest hash.Hash
	switch {
	case len(sub.IdempotencyKey) > maxKeyBytes:
		return sub, options.Invalid("Idempotency-Key is %d bytes long, and the limit is %d", len(sub.IdempotencyKey), maxKeyBytes)
	case sub.IdempotencyKey != "":
		// No early refusal: a retry must get its job even if the queue has filled since.
		digest = sha256.New()
	default:
		if err := c.precheck(purpose); err != nil {
			return sub, err
		}
	}
	if err := c.readSource(&sub, digest); err != nil {
		return sub, err
	}
	o := &c.options
	sub.Options, sub.Previous, sub.PreviousLabels = o.Run, o.Previous, c.previous.labels
	sub.Name, sub.Title, sub.TTL = o.Name, o.Title, o.TTL
	if digest != nil {
		sum := sha256.Sum256(slices.Concat(digest.Sum(nil), []byte(o.Fingerprint()), c.previous.digest))
		sub.Digest = hex.EncodeToString(sum[:])
	}
	return sub, o.CheckSoFar()
}

// readSource reads the graph, its id or its model, and the options that come with it. The digest may be nil.
func (c *call) readSource(sub *service.Submission, digest hash.Hash) error {
	var body *graphio.Body
	err := c.readContent(func(content io.Reader, config graphio.Config) (err error) {
		if digest != nil {
			content, config.NextPart = hashFiles(digest, content, config.NextPart)
		}
		body, err = graphio.Read(c.Context(), content, config)
		return err
	})
	if as[*admission.TooLargeError](err) && c.Request.ContentLength > 0 {
		// The share that was read is the best guide there is to the whole need.
		return fmt.Errorf("with %d%% of the body read, %w", 100*c.Body.Received/c.Request.ContentLength, err)
	}
	if err != nil {
		return err
	}
	for _, member := range body.Members {
		if err := c.options.Set(member.Name, member.Value); err != nil {
			return err
		}
	}
	sub.Dataset, sub.GraphID = body.Dataset, body.GraphID
	switch {
	case body.Update != nil:
		sub.Dataset, err = c.applyUpdate(body.Update)
	case body.GraphID != "":
		return c.options.CheckNothingToRead("a stored graph")
	case body.Model != nil:
		if err := c.options.CheckNothingToRead("a model"); err != nil {
			return err
		}
		sub.Model, err = c.parseModel(body.Model)
	}
	return err
}

// applyUpdate returns a stored graph with some edges changed.
func (c *call) applyUpdate(update *graphio.Update) (*dataset.Dataset, error) {
	switch {
	case c.options.Use != options.StoreGraph:
		return nil, invalidBody("base, add and remove make a new stored graph: send them to POST /v1/graphs, and give this route its id as graph")
	case update.Base == "":
		return nil, invalidBody("add and remove need base, the id of the stored graph to change")
	}
	if err := c.options.CheckNothingToRead("a stored graph"); err != nil {
		return nil, err
	}
	base, err := c.service.OpenGraph(c.Context(), update.Base)
	if err != nil {
		return nil, fmt.Errorf("base %w", err)
	}
	defer base.Close()
	return graphio.Apply(c.Context(), base.Dataset, update, c.readConfig())
}

// hashFiles feeds the digest with the files and not the body, whose multipart boundary changes with each try.
func hashFiles(digest hash.Hash, first io.Reader, next func() (io.Reader, error)) (io.Reader, func() (io.Reader, error)) {
	if next == nil {
		return io.TeeReader(first, digest), nil
	}
	return io.TeeReader(first, digest), func() (io.Reader, error) {
		file, err := next()
		if err != nil {
			return nil, err
		}
		return io.TeeReader(file, digest), nil
	}
}

// precheck finds the refusals that need no body, so that a large one is not sent in vain.
func (c *call) precheck(purpose service.Purpose) error {
	// A series' first run may name itself, and its name may be in the body.
	ref, name := c.options.Previous, c.options.Name
	mayBeFirst := purpose == service.ForJob && strings.HasPrefix(ref, "@") && (name == "" || name == ref[1:])
	if ref != "" && !mayBeFirst {
		if _, err := c.service.Job(c.Context(), ref); err != nil {
			return fmt.Errorf("previous %w", err)
		}
	}
	return c.service.Precheck(purpose)
}

// A contentReader reads the file that a request carries. The config's NextPart gives any others.
type contentReader func(io.Reader, graphio.Config) error

// readContent passes read the body or, from a form, its file. It then reaches the body's end.
func (c *call) readContent(read contentReader) error {
	// These two are told by their first bytes, with or without the header.
	coding := c.Request.Header.Get("Content-Encoding")
	if !slices.Contains([]string{"", "identity", "gzip", "x-gzip", "zstd"}, strings.ToLower(coding)) {
		return refuse(http.StatusUnsupportedMediaType, "unsupported_encoding",
			fmt.Sprintf("Content-Encoding %.40q cannot be read: use gzip or zstd", coding))
	}
	contentType := c.Request.Header.Get("Content-Type")
	mediaType, _, _ := strings.Cut(contentType, ";")
	mediaType = strings.ToLower(strings.TrimSpace(mediaType))
	var err error
	if mediaType == "multipart/form-data" {
		err = c.readForm(contentType, read)
	} else {
		config := c.readConfig()
		config.FormTyped = mediaType == "application/x-www-form-urlencoded"
		err = read(&c.Body, config)
	}
	if err != nil {
		return err
	}
	return c.Body.Exhaust()
}

// readConfig holds the options that have been given so far.
func (c *call) readConfig() graphio.Config {
	return graphio.Config{
		Options:     c.options.Read,
		Limits:      c.config.Limits,
		Size:        c.Request.ContentLength,
		Reserve:     c.memory.Reserve,
		ClassColumn: c.options.Column,
	}
}

// unpack undoes the request's Content-Encoding, for readers that do not tell it by themselves.
func (c *call) unpack(packed io.Reader) (io.ReadCloser, error) {
	if c.Request.Header.Get("Content-Encoding") == "" {
		return io.NopCloser(packed), nil
	}
	return graphio.Unpack(c.Context(), packed, c.readConfig())
}
