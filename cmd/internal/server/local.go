package server

import (
	"context"
	"os"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/eigencut/eigencut/api"
	"github.com/eigencut/eigencut/internal/metrics"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/store/memory"
)

// Local returns the service for this process's own use. It listens nowhere, logs only faults, and ends with the process.
// A limit of 0 takes the memory that is available.
func Local(ctx context.Context, version string, limit ByteSize) (_ *api.Handler, err error) {
	if limit == 0 {
		if limit, err = availableMemory(); err != nil {
			return nil, err
		}
	}
	tuneCollector(int64(limit))
	log := zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig()), os.Stderr, zapcore.ErrorLevel))
	svc, err := service.New(ctx, service.Config{
		Store: memory.New(), MemoryLimit: int64(limit), StoreLimit: int64(limit), Version: version, Logger: log,
	})
	if err != nil {
		return nil, err
	}
	return api.New(ctx, api.Config{Service: svc, Metrics: metrics.New(version), Logger: log, Version: version}), nil
}
