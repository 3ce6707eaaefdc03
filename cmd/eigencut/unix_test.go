//go:build unix

package main

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestASignalLeavesNoHalfFile(t *testing.T) {
	s := newShell(t)
	s.write("labels.csv", "yesterday")
	command := s.command("cluster -o labels.csv --communities-to=communities.csv")
	stdin, err := command.StdinPipe()
	s.must(err)
	s.must(command.Start())
	// This is more than a pipe holds, so the command has made its outputs and is waiting for the rest.
	_, err = io.WriteString(stdin, strings.Repeat("1,2\n", 1<<18))
	s.must(err)
	s.must(command.Process.Signal(syscall.SIGTERM))
	_ = command.Wait()
	if status := command.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGTERM {
		t.Errorf("the command ended with %v", command.ProcessState)
	}
	if files := s.files(); !slices.Equal(files, []string{"edges.csv", "labels.csv"}) || s.read("labels.csv") != "yesterday" {
		t.Errorf("the files have changed: %v", files)
	}
}

func TestAnOutputKeepsItsLinkAndItsMode(t *testing.T) {
	s := newShell(t)
	s.write("private.csv", "yesterday")
	s.must(os.Symlink("private.csv", s.path("link.csv")))
	s.output("cluster edges.csv -o link.csv")
	info, err := os.Stat(s.path("private.csv"))
	s.must(err)
	if info.Mode().Perm() != 0o600 || s.read("private.csv") != s.output("cluster edges.csv -o /dev/stdout") {
		t.Errorf("the target has mode %v, and holds %q", info.Mode(), s.read("private.csv"))
	}
}

func TestAClosedPipeIsQuiet(t *testing.T) {
	s := newShell(t)
	reader, writer, err := os.Pipe()
	s.must(err)
	s.must(reader.Close())
	defer writer.Close()
	var stderr bytes.Buffer
	command := s.command("cluster edges.csv -k 2 --communities-to=communities.csv")
	command.Stdout, command.Stderr = writer, &stderr
	_ = command.Run()
	if command.ProcessState.ExitCode() != 141 || stderr.Len() > 0 || s.read("communities.csv") == "" {
		t.Errorf("%v: %s", command.ProcessState, &stderr)
	}
}
