package graphio

import (
	"bytes"
	"io"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/eigencut/eigencut/internal/dataset"
)

// Whatever the kind of id, the threads and the size of each read, nodes get the same numbers.
func TestLargeListsMatchAPlainReading(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, layout := range []string{"%d %d\n", "%d0 %d0\n", "1%d7771 1%d7771\n", "n%d %d\n", "a-rather-long-id-%d a-rather-long-id-%d\n"} {
		text := randomRows(40_000, "", layout, "")
		want := make(map[string]bool)
		for line := range strings.Lines(string(text)) {
			if ids := strings.Fields(line); ids[0] != ids[1] {
				want[slices.Min(ids)+"~"+slices.Max(ids)] = true
			}
		}
		var first *dataset.Dataset
		for threads, body := range map[int]io.Reader{1: bytes.NewReader(text), 7: iotest.HalfReader(iotest.DataErrReader(bytes.NewReader(text)))} {
			runtime.GOMAXPROCS(threads)
			result, err := readCounted(t, body, Config{})
			if err != nil {
				t.Fatal(err)
			}
			if d := result.Dataset; first == nil {
				first = d
			} else if !reflect.DeepEqual(d.Graph, first.Graph) || !reflect.DeepEqual(d.Names, first.Names) {
				t.Errorf("%q: the graph depends on the threads", layout)
			}
		}
		got := strings.Fields(spell(first))
		if len(got) != len(want) || slices.ContainsFunc(got, func(edge string) bool { return !want[edge] }) {
			t.Errorf("%q: %d edges differ from the %d in the text", layout, len(got), len(want))
		}
	}
}

// Rows of numbers have fast paths, which must read them as the general one does.
func TestNumberRowsOfEverySize(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, lineEnd := range []string{"\n", "\r\n"} {
		for range 300 {
			number := func() string {
				digits := strconv.FormatUint(rng.Uint64()|1<<63, 10)[3:][:1+rng.IntN(10)]
				return strings.TrimLeft(digits[:len(digits)-1], "0"[:min(1, rng.IntN(20))]) + digits[len(digits)-1:]
			}
			text, want := "source,target"+lineEnd, map[string]bool{}
			for range 8 {
				u, v := number(), number()
				if text += u + "," + v + lineEnd; u != v {
					want[min(u, v)+" "+max(u, v)] = true
				}
			}
			d, err := readString(t, text, "")
			if err != nil {
				t.Fatal(err)
			}
			got := map[string]bool{}
			for e := range d.Graph.Edges() {
				u, v := d.Names.ID(e.U), d.Names.ID(e.V)
				got[min(u, v)+" "+max(u, v)] = true
			}
			if !maps.Equal(got, want) {
				t.Fatalf("%q was read as %v", text, got)
			}
		}
	}
}
