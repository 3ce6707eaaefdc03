package api

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"io"

	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/options"
	"github.com/eigencut/eigencut/internal/result"
)

// previousFile is a labels file that came as the form's part named previous.
type previousFile struct {
	labels *result.Clustering
	digest []byte
}

// holdsLabels tells a labels file from a job's id or @name. A file name does not, since some clients give every field one.
func holdsLabels(part *bufio.Reader) bool {
	const longestRef = 256
	start, err := part.Peek(longestRef)
	isRef := bytes.HasPrefix(start, []byte("@")) || !bytes.ContainsAny(start, ",;\t[{")
	return err != io.EOF || bytes.ContainsAny(start, "\n\x00") || !isRef
}

func (c *call) readPrevious(file io.Reader) (err error) {
	if c.previous.labels != nil {
		return options.Invalid("the form has two files named previous: send one")
	}
	digest := sha256.New()
	config := graphio.Config{Limits: c.config.Limits, Reserve: c.memory.Reserve}
	c.previous.labels, err = result.ReadPrevious(c.Context(), io.TeeReader(file, digest), config)
	c.previous.digest = digest.Sum(nil)
	if fault, ok := errors.AsType[*graphio.Error](err); ok {
		// Its fixes would steer the reading of the graph instead.
		fault.Detail, fault.Fixes = "the file previous: "+fault.Detail, nil
	}
	return err
}
