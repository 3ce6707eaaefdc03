package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/eigencut/eigencut/cmd/internal/server"
	"github.com/eigencut/eigencut/internal/table"
)

// abandonedTTL clears away the job of a command that was killed before it could delete it.
const abandonedTTL = "1h"

// A run is one use of the command.
type run struct {
	arguments
	version string
	display *display
	client  client

	mu       sync.Mutex
	cleanUps []func()
}

// A download is one of the job's tables, and where it goes.
type download struct {
	table  string
	path   string
	format table.Format
	output *output
}

func (r *run) do(ctx context.Context) error {
	parts, err := r.openInputs()
	if err != nil {
		return err
	}
	// The outputs come before the work, so that a wrong path costs no time.
	downloads, report, err := r.createOutputs(parts)
	if err != nil {
		return err
	}
	if err := r.connect(ctx); err != nil {
		return err
	}
	body := r.display.watch(uploadOf(parts))
	if labels := downloads[len(downloads)-1]; labels.format == table.GraphML {
		return r.clusterToGraphML(ctx, &body, labels.output)
	}
	j, err := r.runJob(ctx, &body)
	if err != nil {
		return err
	}
	r.display.notes(slices.Concat(j.Graph.Notes, j.Result.Notes))
	for _, d := range downloads {
		if err := r.fetch(ctx, j, d); err != nil {
			return err
		}
	}
	r.display.summary(j)
	if report == nil {
		return nil
	}
	return save(report, bytes.NewReader(j.whole))
}

// plan lists the tables to write. The labels come last, so that a reader who leaves their pipe early loses no other.
func (r *run) plan() (downloads []download, err error) {
	for _, side := range sideTables {
		if path := r.sideOutputs[side.name]; path != "" {
			format, err := formatOf(path, "")
			if err != nil {
				return nil, err
			}
			downloads = append(downloads, download{table: side.name, path: path, format: format})
		}
	}
	format, err := formatOf(r.output, r.values.Format)
	if err != nil {
		return nil, err
	}
	if format == table.GraphML && (len(downloads) > 0 || r.report != "" || r.keepsJob()) {
		return nil, errors.New("GraphML is written alone: leave out the other outputs and --name, or use another format")
	}
	return append(downloads, download{table: "labels", path: r.output, format: format}), nil
}

func (r *run) createOutputs(inputs []part) (downloads []download, report *output, err error) {
	if downloads, err = r.plan(); err != nil {
		return nil, nil, err
	}
	var paths []string
	for _, d := range downloads {
		paths = append(paths, d.path)
	}
	if r.report != "" {
		paths = append(paths, r.report)
	}
	if err := checkDistinct(paths, inputs); err != nil {
		return nil, nil, err
	}
	for i, path := range paths {
		out, err := createOutput(path)
		if err != nil {
			return nil, nil, err
		}
		r.atEnd(out.discard)
		if i < len(downloads) {
			downloads[i].output = out
		} else {
			report = out
		}
	}
	return downloads, report, nil
}

func (r *run) connect(ctx context.Context) error {
	if r.server != "" {
		r.client = client{transport: http.DefaultTransport, base: strings.TrimRight(r.server, "/"), token: os.Getenv("EIGENCUT_TOKEN")}
		return nil
	}
	handler, err := server.Local(ctx, r.version, r.memoryLimit)
	r.client = client{transport: inProcess{handler}, base: "http://localhost"}
	return err
}

// runJob returns the job once it has succeeded.
func (r *run) runJob(ctx context.Context, body *upload) (*job, error) {
	if !r.keepsJob() {
		r.submit.Set("ttl", abandonedTTL)
	}
	j, err := r.client.job(ctx, http.MethodPost, "/v1/jobs", r.submit, body)
	if err != nil {
		return nil, err
	}
	path := "/v1/jobs/" + j.ID
	switch {
	case r.keepsJob():
		r.requestAtEnd(http.MethodPost, path+"/cancel") // which leaves a job that has ended as it is
	case r.server != "":
		r.requestAtEnd(http.MethodDelete, path)
	}
	for !j.ended() {
		r.display.progress(j.Progress.Stage, j.Progress.Fraction)
		if j, err = r.client.job(ctx, http.MethodGet, path, url.Values{"wait": {r.display.interval().String()}}, nil); err != nil {
			return nil, err
		}
	}
	if j.Error != nil {
		return nil, j.Error
	}
	if j.Status != "succeeded" {
		return nil, fmt.Errorf("the job was %s", j.Status)
	}
	return j, nil
}

func (r *run) fetch(ctx context.Context, j *job, d download) error {
	query := maps.Clone(r.download)
	query.Set("format", string(d.format))
	response, err := r.client.call(ctx, http.MethodGet, "/v1/jobs/"+j.ID+"/"+d.table, query, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return save(d.output, response.Body)
}

// clusterToGraphML takes the route that still has the graph when it answers. A job has dropped it by then.
func (r *run) clusterToGraphML(ctx context.Context, body *upload, out *output) error {
	query := maps.Clone(r.submit)
	maps.Copy(query, r.download)
	query.Set("format", string(table.GraphML))
	response, err := r.client.call(ctx, http.MethodPost, "/v1/cluster", query, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	r.display.notes(response.Header.Values("Eigencut-Note"))
	return save(out, response.Body)
}

func save(out *output, content io.Reader) error {
	if _, err := io.Copy(out, content); err != nil {
		return err
	}
	return out.commit()
}

// requestAtEnd gives the server a moment only, since the user may be waiting after Ctrl-C.
func (r *run) requestAtEnd(method, path string) {
	r.atEnd(func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		if response, err := r.client.call(ctx, method, path, nil, nil); err == nil {
			_ = response.Body.Close()
		}
	})
}

func (r *run) atEnd(cleanUp func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cleanUps = append(r.cleanUps, cleanUp)
}

// cleanUp may run while the work goes on.
func (r *run) cleanUp() {
	r.display.clear()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, cleanUp := range r.cleanUps {
		cleanUp()
	}
}
