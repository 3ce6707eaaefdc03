package service_test

import (
	"context"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/eigencut/eigencut/internal/engine"
	"github.com/eigencut/eigencut/internal/engine/graph"
	"github.com/eigencut/eigencut/internal/pipeline"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/store/memory"
)

func benchmarkService(b *testing.B, run pipeline.Engine) *service.Service {
	s := must(service.New(b.Context(), service.Config{Store: memory.New(), MemoryLimit: 8 << 30, Engine: run}))
	b.Cleanup(func() { s.Close(context.Background()) })
	return s
}

// BenchmarkOverhead measures what the service adds to the engine's own time.
func BenchmarkOverhead(b *testing.B) {
	sub := tiny()
	result := must(engine.Run(b.Context(), sub.Dataset.Graph, sub.Options, nil))
	tenant := benchmarkService(b, func(context.Context, *graph.Graph, engine.Options, engine.Report) (*engine.Result, error) {
		return result, nil
	}).Tenant("")
	b.Run("cluster", func(b *testing.B) {
		for b.Loop() {
			must(tenant.Cluster(b.Context(), sub)).Close()
		}
	})
	b.Run("job", func(b *testing.B) {
		for b.Loop() {
			j, _, err := tenant.Submit(b.Context(), sub)
			must(tenant.Wait(b.Context(), must(j, err).ID, time.Minute))
		}
	})
}

// BenchmarkKeptJob sets the memory that a small job really keeps beside what is booked for it.
func BenchmarkKeptJob(b *testing.B) {
	s, sub := benchmarkService(b, nil), tiny()
	before := liveBytes()
	for b.Loop() {
		j, _, err := s.Tenant("").Submit(b.Context(), sub)
		must(s.Tenant("").Wait(b.Context(), must(j, err).ID, time.Minute))
	}
	b.ReportMetric((liveBytes()-before)/float64(b.N), "live-B/job")
	b.ReportMetric(float64(s.Stats().MemoryBytes)/float64(b.N), "booked-B/job")
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkLookupAmongMillionNodes(b *testing.B) {
	const nodes = 1_000_000
	tenant := benchmarkService(b, nil).Tenant("")
	j, _, err := tenant.Submit(b.Context(), model(nodes))
	must(tenant.Wait(b.Context(), must(j, err).ID, time.Hour))
	for node := 0; b.Loop(); node = (node + 7919) % nodes {
		out := must(tenant.Output(b.Context(), j.ID))
		if rows, _, err := out.Select(result.Filter{Nodes: []string{strconv.Itoa(node)}}); rows.Span != 1 {
			b.Fatalf("got %d rows and error %v", rows.Span, err)
		}
		out.Close()
	}
}
