package graphio

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/eigencut/eigencut/internal/dataset"
)

func optionsOf(t testing.TB, query string) (o Options) {
	t.Helper()
	values, err := url.ParseQuery(query)
	if err != nil {
		t.Fatal(err)
	}
	for name := range values {
		if err := o.Set(name, values.Get(name)); err != nil {
			t.Fatal(err)
		}
	}
	return o
}

// readCounted also checks that Read leaves reserved exactly what it promises.
func readCounted(t testing.TB, body io.Reader, config Config) (*Body, error) {
	t.Helper()
	held, want, reserve := int64(0), int64(0), config.Reserve
	config.Reserve = func(bytes int64) error {
		if reserve != nil {
			if err := reserve(bytes); err != nil {
				return err
			}
		}
		held += bytes
		return nil
	}
	result, err := Read(context.Background(), body, config)
	if err == nil {
		if want = int64(len(result.Model)); result.Dataset != nil {
			want = result.Dataset.Bytes()
		}
	}
	if held != want {
		t.Errorf("%d bytes stay reserved, want %d", held, want)
	}
	return result, err
}

func readString(t testing.TB, text, query string) (*dataset.Dataset, error) {
	t.Helper()
	body, err := readCounted(t, strings.NewReader(text), Config{Options: optionsOf(t, query)})
	if err != nil {
		return nil, err
	}
	return body.Dataset, nil
}

// spell lists a graph's edges in order, as in "a~b a~c=2".
func spell(d *dataset.Dataset) string {
	var edges []string
	for edge := range d.Graph.Edges() {
		u, v := d.Names.ID(edge.U), d.Names.ID(edge.V)
		text := min(u, v) + "~" + max(u, v)
		if d.Info.Weighted {
			text += fmt.Sprint("=", edge.Weight)
		}
		edges = append(edges, text)
	}
	slices.Sort(edges)
	return strings.Join(edges, " ")
}

func checkRefusal(t testing.TB, err error, code string, line int64, mention string) {
	t.Helper()
	refusal, ok := errors.AsType[*Error](err)
	if !ok {
		t.Fatalf("error = %v, want a refusal that mentions %q", err, mention)
	}
	if refusal.Code != code || refusal.Line != line || !strings.Contains(refusal.Detail, mention) {
		t.Errorf("refusal = %s on line %d (%s), want %s on line %d with %q", refusal.Code, refusal.Line, refusal.Detail, code, line, mention)
	}
}
