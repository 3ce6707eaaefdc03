package graphio

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"go.uber.org/goleak"

	"github.com/eigencut/eigencut/internal/graphio/input"
)

func packWith(t testing.TB, compression string, text []byte) []byte {
	t.Helper()
	var packed bytes.Buffer
	var w io.WriteCloser = gzip.NewWriter(&packed)
	var err error
	if compression == "zstd" {
		w, err = zstd.NewWriter(&packed, zstd.WithEncoderConcurrency(1))
	}
	if err == nil {
		_, err = w.Write(text)
	}
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

// An endless repeats a text, and counts what was taken.
type endless struct {
	text  []byte
	taken int
}

func repeating(text string) *endless {
	return &endless{text: bytes.Repeat([]byte(text), 4096/len(text)+1)}
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.taken%len(e.text):])
	e.taken += n
	return n, nil
}

func TestCompression(t *testing.T) {
	for _, compression := range []string{"gzip", "zstd"} {
		t.Run(compression, func(t *testing.T) {
			joined := append(packWith(t, compression, []byte("\ufefffrom,to\na,b\n")), packWith(t, compression, []byte("b,c\n"))...)
			d, err := readString(t, string(joined), "")
			if err != nil || spell(d) != wordPath || d.Info.ReadAs.Compression != compression {
				t.Fatalf("two packed parts = %+v, %v", d, err)
			}
			long := packWith(t, compression, []byte(longWordList))
			_, err = readString(t, string(long[:len(long)-5]), "")
			checkRefusal(t, err, input.CodeInvalid, 0, "cut short")
			_, err = readString(t, string(packWith(t, compression, joined)), "")
			checkRefusal(t, err, input.CodeUnsupported, 0, "twice")
		})
	}
}

// Each body is endless, so only a refusal ends the test. It must come soon after the limit, and in little memory.
func TestLimits(t *testing.T) {
	const mebibyte = 1 << 20
	small := Limits{LineBytes: mebibyte}
	rows := strings.Repeat("1,2\n", 100)
	for _, c := range []struct {
		name, opening, filler string
		limits                Limits
		line                  int64
		mention               string
	}{
		{"first line", "", "x", small, 1, "line is longer"},
		{"later line", rows, "x", small, 101, "line is longer"},
		{"comment", rows + "# ", "x", small, 101, "line is longer"},
		{"line of delimiters", rows, ",", small, 101, "line is longer"},
		{"open quote", rows + `"`, "1,2\n", small, 101, "unclosed quote"},
		{"open quote first", `"`, "1,2\n", small, 1, "unclosed quote"},
		{"open quote full of quotes", rows + `"`, "\"\"\n", small, 101, "unclosed quote"},
		{"only comments", "", "# x\n", small, 0, "no row comes"},
		{"columns", rows + strings.Repeat("1,", 20_000) + "\n", "1,2\n", small, 101, "16384 columns"},
		{"JSON string", `{"edges": [["`, "x", small, 1, "line is longer"},
		{"JSON nesting", `{"model": {"d": `, "[", Limits{}, 1, "64 levels"},
		{"body", "", "1,2\n", Limits{BodyBytes: mebibyte}, 0, "1048576 bytes"},
		{"nodes", longWordList, "a,b\n", Limits{Nodes: 1000}, 1000, "1000 nodes"},
	} {
		t.Run(c.name, func(t *testing.T) {
			filler, held := repeating(c.filler), int64(0)
			_, err := readCounted(t, io.MultiReader(strings.NewReader(c.opening), filler), Config{Limits: c.limits, Reserve: func(bytes int64) error {
				if held += bytes; held > 64*mebibyte {
					t.Errorf("%d bytes are reserved", held)
				}
				return nil
			}})
			checkRefusal(t, err, input.CodeTooLarge, c.line, c.mention)
			if filler.taken > 8*mebibyte {
				t.Errorf("the refusal came after %d bytes", filler.taken)
			}
		})
	}
}

func TestUnpackedLimit(t *testing.T) {
	for _, compression := range []string{"gzip", "zstd"} {
		bomb := repeating(string(packWith(t, compression, bytes.Repeat([]byte("1,2\n"), 1<<16))))
		_, err := readCounted(t, bomb, Config{Limits: Limits{UnpackedBytes: 1 << 20}})
		checkRefusal(t, err, input.CodeTooLarge, 0, "unpacks to more than the limit of 1048576 bytes")
	}
}

func TestExpansionLimit(t *testing.T) {
	comment := "# " + strings.Repeat("x", 1<<16) + "\n"
	bomb := repeating(string(packWith(t, "zstd", []byte(strings.Repeat("1,2\n", 30)+strings.Repeat(comment, 16)))))
	_, err := readCounted(t, bomb, Config{})
	checkRefusal(t, err, input.CodeTooLarge, 0, "times its size")
}

func TestDeclaredSizeIsRefusedUnread(t *testing.T) {
	body := repeating("1,2\n")
	_, err := readCounted(t, body, Config{Size: input.DefaultLimits.BodyBytes + 1})
	if checkRefusal(t, err, input.CodeTooLarge, 0, "body is larger"); body.taken > 0 {
		t.Errorf("%d bytes were read", body.taken)
	}
}

func TestReadingStops(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	stop := errors.New("stop")
	t.Run("broken upload", func(t *testing.T) {
		_, err := readCounted(t, io.MultiReader(strings.NewReader(longWordList), iotest.ErrReader(io.ErrUnexpectedEOF)), Config{})
		checkRefusal(t, err, input.CodeIncomplete, 0, "broke off")
	})
	t.Run("canceled", func(t *testing.T) {
		ctx, cancel := context.WithCancelCause(t.Context())
		_, err := Read(ctx, repeating("1,2\n"), Config{Progress: func(bytes int64) {
			if bytes > 1<<20 {
				cancel(stop)
			}
		}})
		if !errors.Is(err, stop) {
			t.Errorf("error = %v, want the cause", err)
		}
	})
	t.Run("out of memory at each step", func(t *testing.T) {
		for allowed, err := 0, stop; err != nil; allowed += 1 + allowed/8 {
			left := allowed
			_, err = readCounted(t, strings.NewReader(longWordList), Config{Reserve: func(bytes int64) error {
				if left--; bytes > 0 && left < 0 {
					return stop
				}
				return nil
			}})
			if err != nil && !errors.Is(err, stop) {
				t.Fatalf("error = %v, want the one that Reserve gave", err)
			}
		}
	})
}

func TestLostLineEnds(t *testing.T) {
	_, err := readCounted(t, strings.NewReader("1 23 4"), Config{FormTyped: true})
	checkRefusal(t, err, input.CodeAmbiguous, 0, "--data-binary @")
	for _, text := range []string{"1 2\n", "[[1, 2]]"} {
		if _, err := readCounted(t, strings.NewReader(text), Config{FormTyped: true}); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestOptionsRefuseBadValues(t *testing.T) {
	for _, c := range [][3]string{
		{"input", "xlsx", "csv"}, {"header", "maybe", "true or false"}, {"header", "FALSE", "both"}, {"delimiter", "::", "comma"},
		{"delimiter", "tab", "both"}, {"charset", "klingon", "utf-8"}, {"repeats", "sum", "count"}, {"source", "\xff", "UTF-8"},
	} {
		o := optionsOf(t, "header=True&delimiter=comma")
		checkRefusal(t, o.Set(c[0], c[1]), input.CodeOption, 0, c[2])
	}
}

// Whatever is read must come back the same from its edges as JSON.
func FuzzRead(f *testing.F) {
	for _, c := range edgeLists {
		f.Add(c.text[:min(len(c.text), 1000)], uint8(0))
	}
	for i, c := range refusedLists {
		f.Add(c.text[:min(len(c.text), 1000)], uint8(i))
	}
	for _, c := range requests {
		f.Add(c.text, uint8(0))
	}
	queries := []string{"", "header=true", "header=false", "weight=none", "weight=4", "source=2", "source=a&target=b", "comment=none", "comment=a", "delimiter=space", "delimiter=%23", "source_prefix=1", "charset=latin1",
		"input=adjacency", "input=matrix", "input=incidence", "directed=true", "bipartite=true", "negative=drop"}
	f.Fuzz(func(t *testing.T, text string, query uint8) {
		config := Config{Options: optionsOf(t, queries[int(query)%len(queries)]), Limits: Limits{Nodes: 10_000, UnpackedBytes: 1 << 20}}
		body, err := readCounted(t, strings.NewReader(text), config)
		if _, refusal := errors.AsType[*Error](err); err != nil && !refusal {
			t.Fatalf("error = %v, which is no refusal", err)
		}
		if err != nil || body.Dataset == nil || body.Dataset.Info.Edges == 0 {
			return
		}
		d := body.Dataset
		var rows [][]any
		for edge := range d.Graph.Edges() {
			row := []any{d.Names.ID(edge.U), d.Names.ID(edge.V)}
			if d.Info.Weighted {
				row = append(row, edge.Weight)
			}
			rows = append(rows, row)
		}
		written, _ := json.Marshal(rows)
		if again, err := readString(t, string(written), ""); err != nil || spell(again) != spell(d) {
			t.Errorf("%q was written as %s, which reads as %+v, %v", spell(d), written, again, err)
		}
	})
}
