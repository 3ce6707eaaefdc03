package api

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

func withDiscardedLogs(set *settings) {
	log := zap.New(zapcore.NewCore(zapcore.NewJSONEncoder(zap.NewProductionEncoderConfig()), zapcore.AddSync(io.Discard), zap.InfoLevel))
	set.api.Logger, set.service.Logger, set.service.MemoryLimit = log, log, 8<<30
}

// twoGroups returns an edge list in which about one edge in ten joins the odd nodes to the even.
func twoGroups(nodes, edges int) string {
	var text strings.Builder
	rng := rand.New(rand.NewPCG(1, 2))
	for range edges {
		u := rng.IntN(nodes)
		fmt.Fprintf(&text, "%d,%d\n", u, 2*rng.IntN(nodes/2)+(u+rng.IntN(10)/9)%2)
	}
	return text.String()
}

// repeat sends one request again and again on a bare connection, so that a profile shows the server and little else.
func repeat(b *testing.B, s *site, line, body string) {
	w := s.dial("HEAD /healthz")
	answers := bufio.NewReader(w)
	if _, err := http.ReadResponse(answers, &http.Request{Method: http.MethodHead}); err != nil {
		b.Fatal(err)
	}
	request := []byte(line + " HTTP/1.1\r\nHost: localhost\r\n" + contentLength(len(body)) + "\r\n\r\n" + body)
	b.ReportAllocs()
	b.SetBytes(int64(len(body)))
	for b.Loop() {
		_, _ = w.Write(request)
		response, err := http.ReadResponse(answers, nil)
		if err != nil || response.StatusCode >= 300 {
			b.Fatal(response, err)
		}
		_, _ = io.Copy(io.Discard, response.Body)
	}
}

func BenchmarkSmallCluster(b *testing.B) {
	repeat(b, newSite(b, withDiscardedLogs), "POST /v1/cluster?k=2", twoGroups(34, 78))
}

func BenchmarkLookUp(b *testing.B) {
	s := newSite(b, withDiscardedLogs)
	repeat(b, s, "GET "+s.run("k=2", twoGroups(100_000, 1_000_000))+"/labels?node=4711", "")
}

func BenchmarkLookUpOfManyNodes(b *testing.B) {
	s := newSite(b, withDiscardedLogs)
	repeat(b, s, "POST "+s.run("k=2", twoGroups(100_000, 1_000_000))+"/labels", `{"nodes": [`+strings.Repeat(`"4711", `, 100_000)+`"1"]}`)
}

func BenchmarkUpload(b *testing.B) {
	repeat(b, newSite(b, withDiscardedLogs), "POST /v1/graphs?ttl=1ms", twoGroups(100_000, 2_000_000))
}

func BenchmarkDownload(b *testing.B) {
	s := newSite(b, withDiscardedLogs)
	graph, request := s.store(twoGroups(500_000, 2_000_000))
	labels := s.run("k=2", request) + "/labels"
	for name, target := range map[string]string{"json": labels, "csv": labels + "?format=csv", "edges": graph + "/edges?format=csv"} {
		b.Run(name, func(b *testing.B) { repeat(b, s.in(b), "GET "+target, "") })
	}
}
