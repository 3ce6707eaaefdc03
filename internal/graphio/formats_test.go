package graphio_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/graphio/graphiotest"
)

func formatRead(t testing.TB, body io.Reader, query string, config graphio.Config) (*dataset.Dataset, error) {
	t.Helper()
	values, err := url.ParseQuery(query)
	if err != nil {
		t.Fatal(err)
	}
	for name := range values {
		if err := config.Options.Set(name, values.Get(name)); err != nil {
			t.Fatal(err)
		}
	}
	read, err := graphio.Read(t.Context(), body, config)
	if err != nil {
		return nil, err
	}
	return read.Dataset, nil
}

func formatEdge(u, v string, weight float64, weighted bool) string {
	if weighted {
		return fmt.Sprintf("%s-%s:%g", min(u, v), max(u, v), weight)
	}
	return min(u, v) + "-" + max(u, v)
}

// formatSummary lists the edges as "a-b:2", the nodes without edges as "c", and the display names as "a=Ann", all sorted.
func formatSummary(d *dataset.Dataset) string {
	var parts []string
	linked := make([]bool, d.Names.Len())
	for e := range d.Graph.Edges() {
		parts = append(parts, formatEdge(d.Names.ID(e.U), d.Names.ID(e.V), e.Weight, d.Info.Weighted))
		linked[e.U], linked[e.V] = true, true
	}
	for node := range int32(len(linked)) {
		if label := d.Names.Label(node); label != "" {
			parts = append(parts, d.Names.ID(node)+"="+label)
		} else if !linked[node] {
			parts = append(parts, d.Names.ID(node))
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

// formatExpected is the summary of a graph after it has been through a format.
func formatExpected(g graphiotest.Graph, f graphiotest.Format) string {
	id := func(u int) string {
		if f.Numbered {
			return strconv.Itoa(u + f.First)
		}
		return g.IDs[u]
	}
	var parts []string
	linked := make([]bool, len(g.IDs))
	for _, e := range g.Edges {
		parts = append(parts, formatEdge(id(e.U), id(e.V), e.Weight, g.Weighted && f.Weights))
		linked[e.U], linked[e.V] = true, true
	}
	for u := range g.IDs {
		if f.Labels {
			parts = append(parts, id(u)+"="+g.IDs[u])
		} else if f.LoneNodes && !linked[u] {
			parts = append(parts, id(u))
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

func formatPack(t testing.TB, compression string, file []byte) []byte {
	t.Helper()
	var packed bytes.Buffer
	var w io.WriteCloser
	var err error
	switch compression {
	case "gzip":
		w, err = gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	case "zstd":
		w, err = zstd.NewWriter(&packed, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<16))
	default:
		return file
	}
	if err == nil {
		_, err = w.Write(file)
	}
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func formatAwkwardGraph(rng *rand.Rand, nodes, edges int) graphiotest.Graph {
	g := graphiotest.Random(rng, nodes, edges, rng.IntN(2) == 0)
	patterns := []string{"n%d", "0%d", "%de3", "Sir %d", "é%d世", `a"%d'`, "<%d&amp;>", `%d\n`, "#%d", "a,%d;", "[%d]"}
	for u := range g.IDs {
		g.IDs[u] = fmt.Sprintf(patterns[rng.IntN(len(patterns))], u)
	}
	return g
}

func TestFormatsRoundTrip(t *testing.T) {
	for _, f := range graphiotest.Formats {
		t.Run(f.Name, func(t *testing.T) {
			for seed := range 13 {
				rng := rand.New(rand.NewPCG(uint64(seed), 5))
				nodes := 8 + rng.IntN(40)
				edges := 4 + rng.IntN(3*nodes)
				if seed == 0 { // past the head and the first window
					nodes, edges = 1500, 12_000
				}
				g, compression := formatAwkwardGraph(rng, nodes, edges), []string{"", "gzip", "zstd"}[seed%3]
				d, err := formatRead(t, iotest.HalfReader(bytes.NewReader(formatPack(t, compression, f.Encode(g)))), f.Query, graphio.Config{})
				if err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
				if as := d.Info.ReadAs; as.Input != f.Name || as.Compression != compression {
					t.Fatalf("seed %d: read as %+v", seed, as)
				}
				if got, want := formatSummary(d), formatExpected(g, f); got != want {
					t.Fatalf("seed %d:\n got %.400s\nwant %.400s", seed, got, want)
				}
			}
		})
	}
}

func TestFormatsAsPeopleSaveThem(t *testing.T) {
	savings := map[string]func(string) string{
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"byte-order mark":  func(s string) string { return "\ufeff" + s },
		"no last line end": func(s string) string { return strings.TrimRight(s, "\n") },
		"blank lines":      func(s string) string { return "\n" + s + "\n\n" },
		"trailing blanks":  func(s string) string { return strings.ReplaceAll(s, "\n", " \t\n") },
		"UTF-16": func(s string) string {
			text := []byte{0xff, 0xfe}
			for _, r := range s {
				text = append(text, byte(r), byte(r>>8))
			}
			return string(text)
		},
	}
	g := formatAwkwardGraph(rand.New(rand.NewPCG(1, 2)), 30, 50)
	for _, f := range graphiotest.Formats {
		for _, name := range slices.Sorted(maps.Keys(savings)) {
			if f.Binary {
				continue
			}
			d, err := formatRead(t, strings.NewReader(savings[name](string(f.Encode(g)))), f.Query, graphio.Config{})
			if err != nil || formatSummary(d) != formatExpected(g, f) {
				t.Errorf("%s with %s is not read as the clean file is: %v", f.Name, name, err)
			}
		}
	}
}

// Formats with counts or closing marks can tell that they were cut short, and must.
func TestFormatsRefuseCutFiles(t *testing.T) {
	g := graphiotest.Random(rand.New(rand.NewPCG(3, 4)), 20, 60, false)
	for _, f := range graphiotest.Formats {
		if slices.Contains([]string{"pajek", "sif", "ndjson", "adjacency", "incidence"}, f.Name) {
			continue
		}
		file := f.Encode(g)
		for size := len(file) / 2; size < len(file)-8; size += 7 {
			if d, err := formatRead(t, bytes.NewReader(file[:size]), "", graphio.Config{}); err == nil {
				t.Errorf("%d of %d bytes of %s were read as %s", size, len(file), f.Name, d.Info.ReadAs.Input)
			}
		}
	}
}

// formatRepeater yields its text without end, and counts the bytes.
type formatRepeater struct {
	text string
	read int
}

func (r *formatRepeater) Read(p []byte) (int, error) {
	n := copy(p, r.text[r.read%len(r.text):])
	r.read += n
	return n, nil
}

func TestFormatsRefusePastLimits(t *testing.T) {
	const graphML, long = "<graphml><graph>", "limit of 100000 bytes"
	for _, c := range []struct{ start, repeated, want string }{
		{"%%MatrixMarket matrix coordinate pattern general\n2000000000 2000000000 1\n", "1 2\n", "limit of 500000000 nodes"},
		{"%%MatrixMarket matrix array real general\n2 99999999999999999999999\n", "1\n", "limit of 500000000 nodes"},
		{"%%MatrixMarket matrix coordinate pattern general\n2 2 1\n", "1", long},
		{"*Vertices 2000000000\n", "1 a\n", "limit of 500000000 nodes"},
		{"*Vertices 2\n1 \"", "a", long},
		{"2000000000 5\n2\n1\n", "\n", "limit of 500000000 nodes"},
		{"a pp b\nb pp ", "c", long},
		{"graph [", " a [", "limit of 64 levels"},
		{"graph [ a \"", "b", long},
		{"graph [ #", "b", long},
		{"graph [ node [ id \"" + strings.Repeat("a", 5000) + "\" ]", " ", "limit of 4096 bytes"},
		{graphML, "<a>", "limit of 64 levels"},
		{graphML, `<node id="a"><graph>`, "limit of 64 levels"},
		{"<gexf><graph>", "<nodes>", "limit of 64 levels"},
		{graphML, "a", long},
		{graphML + "<!--", "a", long},
		{graphML + "<a", ` b="c"`, long},
		{graphML + "<a" + strings.Repeat(` b="c"`, 1025) + "/>", " ", "limit of 1024 attributes"},
		{graphML + `<a b="` + strings.Repeat("c", 100_001) + `"/>`, "<a/>", long},
		{strings.Repeat("a,", 16_384) + "a\n", "a,b\n", "limit of 16384 columns"},
		{"source,target\n", "\n", "no row comes"},
		{graphML + `<node id="` + strings.Repeat("a", 5000) + `"/>`, " ", "limit of 4096 bytes"},
		{`{"nodes": [`, `{"data":`, "limit of 64 levels"},
		{`{"nodes": [{"id":`, "[", "limit of 64 levels"},
		{`{"source": 1, "target": 2}{`, `"":0,`, "limit of 65536 attributes"},
		{`{"source": 1, "target": 2}{"source": "`, "a", long},
		{`{"source": 1, "target": "` + strings.Repeat("a", 5000) + `"}`, " ", "limit of 4096 bytes"},
	} {
		endless := &formatRepeater{text: strings.Repeat(c.repeated, 500)}
		body := io.MultiReader(strings.NewReader(c.start), io.LimitReader(endless, 4<<20))
		_, err := formatRead(t, body, "", graphio.Config{Limits: graphio.Limits{LineBytes: 100_000}})
		if fault, ok := errors.AsType[*graphio.Error](err); !ok || !fault.TooLarge() || !strings.Contains(fault.Detail, c.want) || endless.read > 1<<20 {
			t.Errorf("%.50q then %q: after %d bytes got %v, want %q", c.start, c.repeated, endless.read, err, c.want)
		}
	}
}

func TestFormatsAskForMemory(t *testing.T) {
	full := errors.New("no memory")
	g := graphiotest.Random(rand.New(rand.NewPCG(5, 6)), 100, 300, true)
	for _, f := range graphiotest.Formats {
		file := f.Encode(g)
		for granted, refused := 0, true; refused; granted++ {
			asked, held := 0, int64(0)
			d, err := formatRead(t, bytes.NewReader(file), f.Query, graphio.Config{Reserve: func(bytes int64) error {
				if bytes > 0 {
					if asked++; asked == granted+1 {
						return full
					}
				}
				held += bytes
				return nil
			}})
			if refused = asked > granted; refused && (!errors.Is(err, full) || held != 0) || !refused && (err != nil || held != d.Bytes()) {
				t.Fatalf("%s with request %d refused: %d bytes stay reserved, and the error is %v", f.Name, granted+1, held, err)
			}
		}
	}
}

func BenchmarkFormats(b *testing.B) {
	for _, edges := range []int{50_000, 500_000} {
		g := graphiotest.Random(rand.New(rand.NewPCG(7, 8)), edges/10, edges, true)
		for _, f := range append(graphiotest.Formats, graphiotest.Incidence) {
			g := f.Fit(g)
			b.Run(fmt.Sprintf("%s/edges=%d", f.Name, len(g.Edges)), func(b *testing.B) {
				file := f.Encode(g)
				b.SetBytes(int64(len(file)))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := formatRead(b, bytes.NewReader(file), f.Query, graphio.Config{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
