package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	asCommand = "EIGENCUT_TEST_COMMAND"
	token     = "token-for-the-tests-0123456789"
	cliques   = "source,target\nann,bob\nann,cat\nann,=dan\nbob,cat\nbob,=dan\ncat,=dan\n=dan,wes\n" +
		"wes,xia\nwes,yan\nwes,zoe\nxia,yan\nxia,zoe\nyan,zoe\n"
)

// TestMain lets the test binary stand in for the command.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// A shell is an empty folder in which to run the command.
type shell struct {
	t   *testing.T
	dir string
}

func newShell(t *testing.T) shell {
	t.Parallel()
	s := shell{t, t.TempDir()}
	s.write("edges.csv", cliques)
	return s
}

func (s shell) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s shell) path(name string) string { return filepath.Join(s.dir, name) }

func (s shell) write(name, content string) {
	s.must(os.WriteFile(s.path(name), []byte(content), 0o600))
}

func (s shell) read(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(s.path(name))
	s.must(err)
	return string(content)
}

func (s shell) files() (names []string) {
	entries, err := os.ReadDir(s.dir)
	s.must(err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (s shell) command(line string) *exec.Cmd {
	self, err := os.Executable()
	s.must(err)
	command := exec.CommandContext(s.t.Context(), self, strings.Fields(line)...)
	command.Dir = s.dir
	// The race detector would otherwise sleep for a second at each exit.
	command.Env = append(os.Environ(), asCommand+"=1", "EIGENCUT_TOKEN="+token, "GORACE=atexit_sleep_ms=0")
	return command
}

func (s shell) run(line, stdin string) (stdout, stderr string, status int) {
	var out, errs bytes.Buffer
	command := s.command(line)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &out, &errs
	_ = command.Run()
	return out.String(), errs.String(), command.ProcessState.ExitCode()
}

func (s shell) output(line string) string {
	s.t.Helper()
	stdout, stderr, status := s.run(line, "")
	if status != 0 {
		s.t.Fatalf("%s: status %d: %s", line, status, stderr)
	}
	return stdout
}

// serve starts a server with the command, which may be empty, and returns its URL.
func (s shell) serve(command string) string {
	s.write("tokens", "tester "+token+"\n")
	server := s.command(command + " --listen=127.0.0.1:0 --token-file=tokens")
	log, err := server.StderrPipe()
	s.must(err)
	s.must(server.Start())
	s.t.Cleanup(func() { _ = server.Wait() })
	for lines := bufio.NewScanner(log); lines.Scan(); {
		var entry struct{ Msg, URL string }
		if json.Unmarshal(lines.Bytes(), &entry) == nil && entry.Msg == "listening" {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return entry.URL
		}
	}
	s.t.Fatal("the server did not start")
	return ""
}

func (s shell) request(method, url, body string) string {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, url, strings.NewReader(body))
	s.must(err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	s.must(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	s.must(err)
	if response.StatusCode >= 300 {
		s.t.Fatalf("%s: %s", url, answer)
	}
	return string(answer)
}
