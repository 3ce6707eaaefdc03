package cluster

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"github.com/eigencut/eigencut/internal/table"
)

var extensions = map[string]table.Format{
	"": table.CSV, ".csv": table.CSV, ".json": table.JSON, ".ndjson": table.NDJSON, ".jsonl": table.NDJSON,
	".parquet": table.Parquet, ".pq": table.Parquet, ".arrow": table.Arrow, ".feather": table.Arrow, ".graphml": table.GraphML,
}

// formatOf returns the format that was named, or else that of the path's extension.
func formatOf(path string, named table.Format) (table.Format, error) {
	format := cmp.Or(named, extensions[strings.ToLower(filepath.Ext(path))])
	if format == "" {
		return "", fmt.Errorf("the extension of %s names no format: use .csv, .json, .ndjson, .parquet, .arrow or .graphml", path)
	}
	isBinary := format == table.Parquet || format == table.Arrow
	if isBinary && path == standardStream && term.IsTerminal(int(os.Stdout.Fd())) {
		return "", fmt.Errorf("%s is not text: name a file with -o, or redirect the output", format)
	}
	return format, nil
}

// An output is a file that gets its name only once it is whole. A device or a pipe is written directly.
type output struct {
	*os.File
	destination string // empty if it is written directly
}

func createOutput(path string) (*output, error) {
	if path == standardStream {
		return &output{File: os.Stdout}, nil
	}
	existing, err := os.Stat(path)
	exists := err == nil
	if exists && isStandardOutput(existing) {
		return &output{File: os.Stdout}, nil
	}
	if exists && !existing.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		return &output{File: file}, err
	}
	destination, mode := path, fs.FileMode(0o666)
	if exists {
		if destination, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
		mode = existing.Mode().Perm()
	}
	// os.CreateTemp would ignore the umask, and make every output private.
	temporary := filepath.Join(filepath.Dir(destination), ".eigencut-"+rand.Text()+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be written: %w", path, errors.Unwrap(err))
	}
	if exists {
		_ = file.Chmod(mode) // undoes the umask, where the file system has modes
	}
	return &output{File: file, destination: destination}, nil
}

// isStandardOutput is true of /dev/stdout, whose target must not be replaced when it is a file.
func isStandardOutput(file fs.FileInfo) bool {
	stdout, err := os.Stdout.Stat()
	return err == nil && os.SameFile(file, stdout)
}

func (o *output) commit() error {
	if o.destination == "" {
		return nil
	}
	if err := o.Close(); err != nil {
		return err
	}
	return os.Rename(o.Name(), o.destination)
}

// discard does nothing after commit.
func (o *output) discard() {
	if o.destination != "" {
		_ = o.Close()
		_ = os.Remove(o.Name())
	}
}

// checkDistinct refuses an output that would replace the graph, or another output. It may replace the previous labels.
func checkDistinct(outputs []string, inputs []part) error {
	seen := map[string]bool{}
	for _, path := range outputs {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		if seen[absolute] {
			return fmt.Errorf("two outputs go to %s: give each its own file", path)
		}
		seen[absolute] = true
		existing, err := os.Stat(path)
		if err != nil || !existing.Mode().IsRegular() {
			continue
		}
		for _, input := range inputs {
			if read, err := input.file.Stat(); err == nil && input.field == "file" && os.SameFile(read, existing) {
				return fmt.Errorf("%s is the graph, and the output would replace it: name another file", path)
			}
		}
	}
	return nil
}

func writeFile(path string, content []byte) error {
	out, err := createOutput(path)
	if err != nil {
		return err
	}
	defer out.discard()
	if _, err := out.Write(content); err != nil {
		return err
	}
	return out.commit()
}
