// Package server is the service as a process: its flags, listeners, start-up and shutdown.
package server

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// Version returns the version that the linker set, or else the module's.
func Version(linked string) string {
	if linked != "" {
		return linked
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// Main runs the service until a signal stops it. The name is the command's, for its help. A failure ends the process.
func Main(name, version string, args []string) {
	var f flags
	parser := newParser(&f, name, version)
	_, err := parser.Parse(args)
	parser.FatalIfErrorf(err)
	if f.HealthCheck {
		parser.FatalIfErrorf(checkHealth(&f))
		return
	}
	if f.MemoryLimit == 0 {
		f.MemoryLimit, err = availableMemory()
		parser.FatalIfErrorf(err)
	}
	touch(int(headroomUnder(int64(f.MemoryLimit))))
	tuneCollector(int64(f.MemoryLimit))

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second signal ends the process at once
	log, flush := newLogger(&f, os.Stderr)
	err = serve(ctx, &f, version, log)
	_ = flush()
	parser.FatalIfErrorf(err)
}

// newLogger writes in batches, since a system call a line would be a good part of a small request's cost.
func newLogger(f *flags, to io.Writer) (log *zap.Logger, flush func() error) {
	config := zap.NewProductionEncoderConfig()
	config.TimeKey, config.EncodeTime = "time", zapcore.ISO8601TimeEncoder
	encoder := zapcore.NewJSONEncoder(config)
	if f.LogFormat == "console" {
		encoder = zapcore.NewConsoleEncoder(config)
	}
	// The wrapper hides a file's Sync, which would wait for the disk at every batch.
	sink := &zapcore.BufferedWriteSyncer{WS: zapcore.AddSync(struct{ io.Writer }{to}), Size: 64 << 10, FlushInterval: 100 * time.Millisecond}
	return zap.New(zapcore.NewCore(encoder, sink, f.LogLevel)), sink.Stop
}

// checkHealth stands in for curl, which an image built from scratch lacks.
func checkHealth(f *flags) error {
	host, port, err := net.SplitHostPort(f.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	scheme := "http://"
	if f.TLSCert != "" {
		scheme = "https://"
	}
	// The certificate is for the name that others use. Nothing secret is sent, and only the status is read.
	transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}
	response, err := (&http.Client{Transport: transport, Timeout: 4 * time.Second}).Get(scheme + net.JoinHostPort(host, port) + "/readyz")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("/readyz answered %s", response.Status)
	}
	return nil
}
