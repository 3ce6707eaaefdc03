package api

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/options"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/table"
)

// A tableAnswer is a table with what is said beside it.
type tableAnswer struct {
	rows table.Table
	// JSON puts the rows into the envelope, under the key.
	key      string
	envelope envelope
	// Other formats carry the notes in headers.
	notes []string
	// GraphML takes the rows as the nodes of this graph.
	graph *dataset.Dataset
}

func (c *call) sendTable(format table.Format, a tableAnswer) error {
	if format == table.JSON {
		return c.sendInEnvelope(a)
	}
	for _, note := range a.notes {
		c.Header().Add("Eigencut-Note", headerText(note))
	}
	if format == table.GraphML {
		return c.sendGraphML(a.rows, a.graph)
	}
	return c.download(format, a.rows.Span(), func(w io.Writer, encoding table.Options) error {
		return a.rows.Write(c.Context(), w, encoding)
	})
}

func (c *call) sendInEnvelope(a tableAnswer) error {
	head, err := json.Marshal(a.envelope)
	if err != nil {
		return err
	}
	head = head[:len(head)-len("}")]
	if len(head) > len("{") {
		head = append(head, ',')
	}
	head = append(strconv.AppendQuote(head, a.key), ':')
	return c.download(table.JSON, a.rows.Span(), func(w io.Writer, encoding table.Options) error {
		if _, err := w.Write(head); err != nil {
			return err
		}
		if err := a.rows.Write(c.Context(), w, encoding); err != nil {
			return err
		}
		_, err := io.WriteString(w, "}\n")
		return err
	})
}

func (c *call) sendGraphML(nodes table.Table, graph *dataset.Dataset) error {
	if c.wantsSomeRows() {
		return options.Invalid("format graphml holds the whole graph: leave out the filters, sample and limit, or use another format")
	}
	edges := result.Edges(graph)
	return c.download(table.GraphML, nodes.Span()+edges.Span(), func(w io.Writer, encoding table.Options) error {
		encoding.Directed = graph.Sent != nil
		return table.WriteGraphML(c.Context(), w, nodes, edges, encoding)
	})
}

// wantsSomeRows reports whether the request asks for less than the whole table.
func (c *call) wantsSomeRows() bool {
	return !c.options.Filter.IsZero() || c.options.Limit > 0 || c.options.Cursor != ""
}

// notesOf returns the notes of a job that has succeeded: on its graph, and on its result.
func notesOf(j *job.Job) []string { return slices.Concat(j.Graph.Notes, j.Result.Notes) }

// headerText keeps to printable ASCII, which alone means the same to every client. The rest is escaped as in Python and Go.
func headerText(note string) string {
	const maxBytes = 1000 // proxies allow a few KiB for all headers
	var text strings.Builder
	for _, r := range note {
		switch {
		case text.Len() > maxBytes:
			return text.String() + "..."
		case r > 0xffff:
			fmt.Fprintf(&text, `\U%08x`, r)
		case r < ' ' || r > '~':
			fmt.Fprintf(&text, `\u%04x`, r)
		default:
			text.WriteRune(r)
		}
	}
	return text.String()
}
