package api

import (
	"bufio"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/options"
)

const (
	maxFieldBytes = 64 << 10
	maxFields     = 100
	maxFiles      = 10_000
	// formBuffer is there since the multipart reader alone would ask the socket for 4 KiB at a time.
	formBuffer = 128 << 10
)

// A formReader yields the files of a multipart form, and sets the options in the fields between them.
type formReader struct {
	parts        *multipart.Reader
	options      *options.Values
	readPrevious func(io.Reader) error
	fields       int
	files        int
	ended        bool
}

func (c *call) readForm(contentType string, read contentReader) error {
	_, parameters, _ := mime.ParseMediaType(contentType)
	if parameters["boundary"] == "" {
		return invalidBody("the multipart Content-Type has no boundary: leave that header to the client, as curl -F file=@edges.csv does")
	}
	body, err := c.unpack(&c.Body)
	if err != nil {
		return err
	}
	defer body.Close()
	form := formReader{parts: multipart.NewReader(bufio.NewReaderSize(body, formBuffer), parameters["boundary"]), options: &c.options, readPrevious: c.readPrevious}
	file, err := form.nextFile()
	if err == io.EOF {
		return invalidBody("the form has no file: add one, as in curl -F file=@edges.csv, and mind the @")
	}
	if err != nil {
		return err
	}
	config := c.readConfig()
	config.NextPart = form.nextFile
	if err := read(file, config); err != nil {
		return err
	}
	switch _, err := form.nextFile(); err {
	case io.EOF:
		return nil
	case nil:
		return invalidBody("the form has more than one file: send one")
	default:
		return err
	}
}

// nextFile returns io.EOF at the form's end, and from then on.
func (f *formReader) nextFile() (io.Reader, error) {
	for !f.ended {
		part, err := f.parts.NextPart()
		switch {
		case err == io.EOF:
			f.ended = true
		case err != nil:
			return nil, brokenForm(err)
		case f.isFile(part):
			return f.openFile(part)
		default:
			if err := f.readField(part); err != nil {
				return nil, err
			}
		}
	}
	return nil, io.EOF
}

// isFile allows for clients that give every field a file name, and for curl -F 'file=<edges.csv', which gives none.
func (f *formReader) isFile(part *multipart.Part) bool {
	if part.FormName() == "file" {
		return true
	}
	_, notAnOption := f.options.Lookup(part.FormName())
	return part.FileName() != "" && notAnOption != nil
}

func (f *formReader) openFile(part *multipart.Part) (io.Reader, error) {
	f.files++
	if f.files > maxFiles {
		return nil, invalidBody("the form has more than %d files", maxFiles)
	}
	if part.FileName() != "" {
		return part, nil
	}
	// Without its @, curl -F file=edges.csv sends the name.
	content := bufio.NewReader(part)
	if start, err := content.Peek(256); err == io.EOF && !strings.ContainsAny(string(start), "\n\r[{,; \t") {
		return nil, invalidBody("the form's file field holds only %q: to send that file, write curl -F file=@%[1]s", start)
	}
	return content, nil
}

func (f *formReader) readField(part *multipart.Part) error {
	f.fields++
	if f.fields > maxFields {
		return invalidBody("the form has more than %d fields", maxFields)
	}
	option, err := f.options.Lookup(part.FormName())
	if err != nil {
		return err
	}
	content := bufio.NewReader(part)
	if option.Name == "previous" && holdsLabels(content) {
		return f.readPrevious(content)
	}
	value, err := io.ReadAll(io.LimitReader(content, maxFieldBytes+1))
	switch {
	case err != nil:
		return brokenForm(err)
	case len(value) > maxFieldBytes:
		return options.Invalid("the field %s is longer than %d bytes: send the graph as the field named file", option.Name, maxFieldBytes)
	case option.Reading && f.files > 0 && !f.options.Given(option.Name):
		return options.Invalid("%s steers how the file is read, so it must come before the file in the form, or in the query", option.Name)
	}
	return f.options.Set(option.Name, string(value))
}

func brokenForm(err error) error {
	switch {
	case as[*graphio.Error](err): // of unpacking
		return err
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return invalidBody("the multipart form ends before its closing boundary: check that the boundary in Content-Type is the body's")
	}
	return invalidBody("the multipart form cannot be read: %.200s", err.Error())
}
