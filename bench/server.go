package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func build(ctx context.Context, dir, tags string) (binary string, err error) {
	binary = filepath.Join(dir, "server")
	cmd := exec.CommandContext(ctx, "go", "build", "-tags", tags, "-o", binary, "github.com/eigencut/eigencut/cmd/server")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the server: %w\n%s", err, output)
	}
	return binary, nil
}

// A server is a running process of the service.
type server struct {
	contentType string // of the next requests, if they need one

	ctx    context.Context
	cmd    *exec.Cmd
	url    string
	client *http.Client
}

// start runs the server on a free port, with the defaults but for args.
func start(ctx context.Context, binary string, args ...string) (*server, error) {
	s := &server{
		ctx: ctx, cmd: exec.CommandContext(ctx, binary, append(args, "--listen=127.0.0.1:0")...),
		client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections, DisableCompression: true}},
	}
	// The caller's EIGENCUT_NATS_URL could aim the benchmark at a store in use.
	s.cmd.Env = []string{}
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "EIGENCUT_") {
			s.cmd.Env = append(s.cmd.Env, variable)
		}
	}
	log, err := s.cmd.StderrPipe()
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		var entry struct{ Msg, URL string }
		if json.Unmarshal(lines.Bytes(), &entry) == nil && entry.Msg == "listening" {
			s.url = entry.URL
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return s, nil
		}
		said.WriteString("\n" + lines.Text())
	}
	return nil, fmt.Errorf("the server did not start: %w%s", s.cmd.Wait(), said.String())
}

func (s *server) stop() {
	s.client.CloseIdleConnections()
	_ = s.cmd.Process.Kill() // it holds nothing worth a clean exit
	_ = s.cmd.Wait()
}

// peakBytes is the most memory that the process has held. Its rusage would count the parent's too.
func (s *server) peakBytes() (int64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := bytes.Cut(status, []byte("VmHWM:"))
	var kibibytes int64
	_, err = fmt.Sscan(string(rest), &kibibytes)
	return kibibytes << 10, err
}

// call makes a request, reads all of the answer and returns its length. Unless into is nil, it gets the answer's JSON.
func (s *server) call(method, path string, body io.Reader, into *answer) (int64, error) {
	request, err := http.NewRequestWithContext(s.ctx, method, s.url+path, body)
	if err != nil {
		return 0, err
	}
	if s.contentType != "" {
		request.Header.Set("Content-Type", s.contentType)
	}
	if file, ok := body.(*os.File); ok {
		info, err := file.Stat()
		if err != nil {
			return 0, err
		}
		request.ContentLength = info.Size()
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode < 300 && into == nil {
		return io.Copy(io.Discard, response.Body)
	}
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err
	}
	if response.StatusCode >= 300 {
		return 0, fmt.Errorf("%s %s: %s: %s", method, path, response.Status, bytes.TrimSpace(text))
	}
	return int64(len(text)), json.Unmarshal(text, into)
}

// An answer holds what the benchmark reads of a job, a graph or an estimate.
type answer struct {
	ID, Status  string
	Edges       json.Number
	MemoryBytes int64 `json:"memory_bytes"`
	Error       struct{ Detail string }
	Result      struct {
		K        int
		Recovery *struct{ NMI float64 }
	}
}
