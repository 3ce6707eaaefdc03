package server

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/eigencut/eigencut/api"
	"github.com/eigencut/eigencut/internal/metrics"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/store"
	"github.com/eigencut/eigencut/internal/store/memory"
	"github.com/eigencut/eigencut/internal/store/natsstore"
)

func openStore(ctx context.Context, f *flags, log *zap.Logger) (_ store.Store, closeStore func() error, _ error) {
	if f.DataDir == "" && f.NATSURL == "" {
		return memory.New(), func() error { return nil }, nil
	}
	durable, err := natsstore.Open(ctx, natsstore.Config{
		DataDir: f.DataDir, URL: f.NATSURL, CredentialsFile: f.NATSCreds,
		CAFile: f.NATSCA, CertFile: f.NATSCert, KeyFile: f.NATSKey, Replicas: int(f.NATSReplicas), Log: log,
		StoreLimit: int64(f.StoreLimit),
	})
	if err != nil {
		return nil, nil, err
	}
	return durable, durable.Close, nil
}

// serve runs the service until ctx ends, and then stops it in good order.
func serve(ctx context.Context, f *flags, version string, log *zap.Logger) (err error) {
	// The addresses come first, so that a mistake in them shows before a store is touched.
	front, err := bind("--listen", f.Listen, f.AllowHost)
	if err != nil {
		return err
	}
	defer front.listener.Close()
	if err := front.secure(f); err != nil {
		return err
	}
	var side *endpoint
	if f.MetricsListen != "" {
		if side, err = bind("--metrics-listen", f.MetricsListen, f.AllowHost); err != nil {
			return err
		}
		defer side.listener.Close()
	}

	kept, closeStore, err := openStore(ctx, f, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeStore()) }()
	figures := metrics.New(version)
	svc, err := service.New(ctx, service.Config{
		Store: kept, Role: f.Role, Workers: int(f.Workers), QueueLimit: int(f.QueueLimit),
		MemoryLimit: int64(f.MemoryLimit), StoreLimit: int64(f.StoreLimit), DefaultTTL: time.Duration(f.DefaultTTL),
		Tenants: front.access.Tokens.Tenants(), Version: version, Logger: log, Observer: figures,
	})
	if err != nil {
		return err
	}
	figures.Watch(svc.Stats)

	stopping, stop := context.WithCancel(ctx)
	defer stop()
	running := newServers(log)
	config := api.Config{Service: svc, Metrics: figures, Logger: log, Version: version}
	if side != nil {
		config.Access = side.access
		running.start(side, api.NewMonitor(stopping, config))
		log.Info("serving metrics", zap.String("url", side.url()))
	}
	config.Access, config.MetricsApart = front.access, side != nil
	if f.Role == service.Worker {
		running.start(front, api.NewMonitor(stopping, config))
	} else {
		running.start(front, api.New(stopping, config))
	}
	stats := svc.Stats()
	log.Info("listening", zap.String("url", front.url()), zap.String("version", version), zap.String("role", string(f.Role)),
		zap.Bool("durable", !kept.Traits().Resident), zap.Bool("tokens", front.access.Tokens != nil),
		zap.Int("workers", stats.Workers), zap.Int64("memory_limit", int64(f.MemoryLimit)), zap.Int64("store_limit", stats.StoreLimit))

	select {
	case <-ctx.Done():
	case err = <-running.failed:
	}
	log.Info("shutting down")
	stop()
	svc.Drain()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), f.ShutdownTimeout)
	defer cancel()
	running.shutdown(grace)
	if kept.Traits().Resident {
		cancel() // nobody could fetch what the jobs still running would leave in memory
	}
	svc.Close(grace)
	log.Info("stopped")
	return err
}
