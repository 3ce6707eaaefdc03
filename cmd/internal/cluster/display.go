package cluster

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	barSteps   = 100
	barRefresh = 100 * time.Millisecond
)

// A display writes to standard error. A terminal gets progress and a summary, and a pipe only the notes.
type display struct {
	out   io.Writer
	bar   *progressbar.ProgressBar // nil without a terminal
	began time.Time
}

func newDisplay(out *os.File, quiet bool) *display {
	if quiet {
		return &display{out: io.Discard}
	}
	d := &display{out: out, began: time.Now()}
	if term.IsTerminal(int(out.Fd())) {
		d.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(out),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionClearOnFinish())
	}
	return d
}

// interval is how long to wait for a job before asking again.
func (d *display) interval() time.Duration {
	if d.bar == nil {
		return 30 * time.Second
	}
	return barRefresh
}

// progress stops short of the last step, at which the bar would end.
func (d *display) progress(stage string, fraction float64) {
	if d.bar != nil {
		d.bar.Describe(fmt.Sprintf("%-12s", stage))
		_ = d.bar.Set(min(int(fraction*barSteps), barSteps-1))
	}
}

// watch shows how much of the upload has been read.
func (d *display) watch(body upload) upload {
	if d.bar != nil {
		body.Reader = &watchedReader{source: body.Reader, size: body.size, display: d}
	}
	return body
}

type watchedReader struct {
	source     io.Reader
	size, read int64
	display    *display
	shown      time.Time
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.source.Read(p)
	w.read += int64(n)
	if time.Since(w.shown) < barRefresh {
		return n, err
	}
	w.shown = time.Now()
	fraction := 0.0
	if w.size > 0 {
		fraction = float64(w.read) / float64(w.size)
	}
	w.display.progress("read "+humanize.Bytes(uint64(w.read)), fraction)
	return n, err
}

// clear takes the bar away for good.
func (d *display) clear() {
	if d.bar != nil && !d.bar.IsFinished() {
		_ = d.bar.Finish()
	}
}

func (d *display) notes(notes []string) {
	d.clear()
	for _, note := range notes {
		fmt.Fprintln(d.out, "note:", forShell(note))
	}
}

func (d *display) summary(j *job) {
	if d.bar == nil {
		return
	}
	found := count(j.Result.K, "community", "communities")
	if j.Result.Unassigned > 0 {
		found += " and " + count(j.Result.Unassigned, "node", "nodes") + " in none"
	}
	fmt.Fprintf(d.out, "%s, %s: %s, modularity %.3f, in %s\n", count(j.Graph.Nodes, "node", "nodes"),
		count(j.Graph.Edges, "edge", "edges"), found, j.Result.Modularity, time.Since(d.began).Round(time.Millisecond))
}

func count(n int64, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return humanize.Comma(n) + " " + many
}
