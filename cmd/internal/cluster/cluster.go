// Package cluster is the command "eigencut cluster". It is a client of the HTTP interface, which it calls
// in this process unless it is given a server. The command and the service so give the same bytes.
package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/options"
)

// The exit statuses, beside 0.
const (
	ExitFailure = 1
	ExitUsage   = 2
	// exitSignal plus a signal's number is what shells show for a process that the signal ended.
	exitSignal = 128
)

// Main runs the command, and returns its exit status. The process must then end, since work may be left running.
func Main(version string, args []string) int {
	stop := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(stop, s)
		}
	}
	signal.Ignore(syscall.SIGPIPE) // so that a closed pipe is an error, and leaves time to clean up

	r := &run{version: version}
	if err := r.parse(args, os.Stdout); errors.Is(err, pflag.ErrHelp) {
		return 0
	} else if err != nil {
		return r.fail(ExitUsage, err)
	}
	r.display = newDisplay(os.Stderr, r.quiet)

	// The work has its own goroutine, so that a signal waits for no read, write or computation.
	done := make(chan error, 1)
	go func() { done <- r.do(context.Background()) }()
	select {
	case s := <-stop:
		signal.Stop(stop)
		r.cleanUp()
		return dieOf(s.(syscall.Signal))
	case err := <-done:
		r.cleanUp()
		if write, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(write, syscall.EPIPE) {
			return exitSignal + int(syscall.SIGPIPE)
		}
		if err != nil {
			return r.fail(ExitFailure, err)
		}
		return 0
	}
}

// dieOf ends the process by the signal itself, since only then does a shell also leave its loop or script.
func dieOf(s syscall.Signal) int {
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(time.Second)
	}
	return exitSignal + int(s)
}

// fail explains the error on standard error, and in the report.
func (r *run) fail(status int, err error) int {
	p := problemOf(err)
	fmt.Fprint(os.Stderr, explain(p, r.inputs))
	if r.report != "" && isReplaceable(r.report) {
		document, _ := json.Marshal(p) // of strings and numbers
		if err := writeFile(r.report, append(document, '\n')); err != nil {
			fmt.Fprintln(os.Stderr, "eigencut:", err)
		}
	}
	return status
}

// isReplaceable is true of an earlier report, and of no file. A command that fails destroys nothing else.
func isReplaceable(path string) bool {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var earlier struct{ Code, ID string }
	return json.NewDecoder(file).Decode(&earlier) == nil && earlier.Code+earlier.ID != ""
}

func problemOf(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if option, ok := errors.AsType[*options.Error](err); ok {
		return &problem{Status: http.StatusBadRequest, Code: option.Code, Detail: option.Detail}
	}
	if option, ok := errors.AsType[*graphio.Error](err); ok {
		return &problem{Status: http.StatusBadRequest, Code: option.Code, Detail: option.Detail}
	}
	return &problem{Code: codeCommand, Detail: err.Error()}
}

// codeCommand is for the faults that the service has no part in, such as a missing file.
const codeCommand = "command_failed"
