package cluster

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"
)

// A part is an open file, and its name in a form.
type part struct {
	field string
	file  *os.File
}

// An upload is the body of a submission.
type upload struct {
	io.Reader
	contentType string
	size        int64 // -1 if it is unknown
}

// openInputs opens the graph's files, and the earlier labels if those are a file. They stay open until the process ends.
func (a *arguments) openInputs() (parts []part, err error) {
	if a.previousIsFile() {
		file, err := os.Open(a.values.Previous)
		if err != nil {
			return nil, fmt.Errorf("--previous: %w", err)
		}
		a.submit.Del("previous")
		parts = append(parts, part{"previous", file})
	}
	if len(a.inputs) == 0 {
		if term.IsTerminal(int(os.Stdin.Fd())) {
			return nil, errors.New("name a graph file, as in: eigencut cluster edges.csv")
		}
		a.inputs = []string{standardStream}
	}
	for _, input := range a.inputs {
		paths, err := filesOf(input)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			file := os.Stdin
			if path != standardStream {
				if file, err = os.Open(path); err != nil {
					return nil, err
				}
			}
			parts = append(parts, part{"file", file})
		}
	}
	return parts, nil
}

// previousIsFile is false for what can only be a job on the server.
func (a *arguments) previousIsFile() bool {
	previous := a.values.Previous
	if previous == "" || a.server == "" {
		return previous != ""
	}
	if strings.HasPrefix(previous, "@") {
		return false
	}
	_, err := os.Stat(previous)
	return err == nil || strings.ContainsAny(previous, `./\`)
}

// filesOf returns the Parquet files of a folder, and any other path as it is.
func filesOf(path string) (paths []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_"): // Spark's and Hadoop's own
		case entry.IsDir():
			return nil, fmt.Errorf("%s holds the folder %s: name the Parquet files themselves", path, name)
		case strings.HasSuffix(name, ".parquet"):
			paths = append(paths, filepath.Join(path, name))
		}
	}
	if paths == nil {
		return nil, fmt.Errorf("%s is a folder without Parquet files: name a graph file", path)
	}
	return paths, nil
}

// uploadOf sends one file as it is, which spares the search for a form's boundary.
func uploadOf(parts []part) upload {
	if len(parts) == 1 {
		return upload{Reader: parts[0].file, contentType: "application/octet-stream", size: bytesLeft(parts[0].file)}
	}
	// The form's writer sees only the headers, and the files are read in between.
	var framing bytes.Buffer
	form := multipart.NewWriter(&framing)
	var pieces []io.Reader
	size, known := int64(0), true
	addFraming := func() {
		size += int64(framing.Len())
		pieces = append(pieces, strings.NewReader(framing.String()))
		framing.Reset()
	}
	for _, p := range parts {
		_, _ = form.CreateFormFile(p.field, p.field) // a buffer takes everything
		addFraming()
		pieces = append(pieces, p.file)
		left := bytesLeft(p.file)
		size, known = size+left, known && left >= 0
	}
	_ = form.Close()
	addFraming()
	if !known {
		size = -1
	}
	return upload{Reader: io.MultiReader(pieces...), contentType: form.FormDataContentType(), size: size}
}

// bytesLeft is -1 for a pipe or a device.
func bytesLeft(file *os.File) int64 {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return -1
	}
	at, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return -1
	}
	return info.Size() - at
}
