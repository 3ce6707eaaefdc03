// Package service holds the use cases: what the HTTP layer can ask for, without the HTTP.
package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/catalog"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/pipeline"
	"github.com/eigencut/eigencut/internal/store"
	"github.com/eigencut/eigencut/internal/worker"
)

// A Role is a process's part in a cluster.
type Role string

// The roles.
const (
	All    Role = "all"
	API    Role = "api"    // accepts jobs, and leaves them to others
	Worker Role = "worker" // runs jobs
)

// The defaults of Config.
const (
	DefaultTTL        = 48 * time.Hour
	DefaultQueueLimit = 1024
	DefaultLease      = 10 * time.Second
	// DefaultDurableStoreLimit is for a store outside the process. One inside gets half the memory budget.
	DefaultDurableStoreLimit = 64 << 30
)

// An Observer is told of the jobs that this process starts or ends.
type Observer = worker.Observer

// Config sets a service up. Store and MemoryLimit are required, and any other field may be left zero.
type Config struct {
	Store       store.Store
	MemoryLimit int64 // of the whole process
	StoreLimit  int64
	Role        Role
	// Workers is how many jobs of each size (tiny, medium, large) run at once. The default is the number of cores.
	Workers    int
	QueueLimit int
	DefaultTTL time.Duration
	// Tenants is the number of tenants among which the store, the queue, the workers and memory are shared.
	Tenants int
	// Lease is how long a worker may be silent before its jobs are taken from it.
	Lease    time.Duration
	Version  string
	Logger   *zap.Logger
	Observer Observer
	Engine   pipeline.Engine
}

// A Service is safe for concurrent use.
type Service struct {
	config  Config
	budget  *admission.Budget
	catalog *catalog.Catalog
	pool    *worker.Pool

	draining   chan struct{}
	drain      func()
	stopUpkeep context.CancelFunc
	upkeep     sync.WaitGroup
}

// New loads the store's records and starts work. ctx bounds only the start.
func New(ctx context.Context, config Config) (*Service, error) {
	if config.Store == nil || config.MemoryLimit <= 0 {
		return nil, errors.New("a service needs a store and a memory limit")
	}
	s := &Service{budget: admission.New(config.MemoryLimit, config.Tenants), draining: make(chan struct{})}
	config = config.withDefaults(s.budget)
	traits := config.Store.Traits()
	if config.Role != All && !traits.Shared {
		return nil, fmt.Errorf("role %s needs a store that other processes share", config.Role)
	}
	s.config = config
	s.catalog = catalog.New(catalog.Config{
		Store: config.Store, Budget: s.budget, StoreLimit: config.StoreLimit, QueueLimit: config.QueueLimit, Tenants: config.Tenants,
	})
	s.pool = worker.New(worker.Config{
		Catalog: s.catalog, Budget: s.budget, Workers: config.Workers, Tenants: config.Tenants, Version: config.Version,
		Engine: config.Engine, Logger: config.Logger, Observer: config.Observer,
	})
	s.drain = sync.OnceFunc(func() {
		close(s.draining)
		s.pool.Drain()
	})
	onJob := s.pool.JobChanged
	if config.Role == API {
		onJob = func(string, *job.Job) {}
	}
	if err := s.catalog.Open(ctx, onJob); err != nil {
		return nil, fmt.Errorf("loading the store's records: %w", err)
	}
	if !traits.Shared {
		s.reclaim(ctx, 0)
		s.sweep(ctx, time.Now())
	}
	s.startUpkeep()
	if config.Role != API {
		s.pool.Start()
	}
	return s, nil
}

func (c Config) withDefaults(budget *admission.Budget) Config {
	c.Role = cmp.Or(c.Role, All)
	c.Workers = cmp.Or(c.Workers, runtime.GOMAXPROCS(0))
	c.QueueLimit = cmp.Or(c.QueueLimit, DefaultQueueLimit)
	c.DefaultTTL = cmp.Or(c.DefaultTTL, DefaultTTL)
	c.Lease = cmp.Or(c.Lease, DefaultLease)
	c.Logger = cmp.Or(c.Logger, zap.NewNop())
	if c.Store.Traits().Resident {
		c.StoreLimit = cmp.Or(c.StoreLimit, budget.Capacity()/2)
	} else {
		c.StoreLimit = cmp.Or(c.StoreLimit, DefaultDurableStoreLimit)
	}
	if c.Observer == nil {
		c.Observer = unobserved{}
	}
	return c
}

type unobserved struct{}

func (unobserved) JobStarted(time.Duration) {}
func (unobserved) JobEnded(job.Job)         {}

// Drain begins a shutdown: submissions are refused, no further job is started, and those who wait
// for a stored job are let go. Work under way goes on.
func (s *Service) Drain() { s.drain() }

// Close lets running jobs finish until ctx ends, and then gives them back to the queue.
// It leaves no goroutine behind, and does not close the store.
func (s *Service) Close(ctx context.Context) {
	s.Drain()
	s.pool.Close(ctx)
	s.stopUpkeep()
	s.upkeep.Wait()
}

func (s *Service) accepting() error {
	select {
	case <-s.draining:
		return ErrClosed
	default:
		return nil
	}
}

// Ready returns nil if the service can take requests. A disk that takes no write counts against it,
// and a store or queue at its limit does not.
func (s *Service) Ready(ctx context.Context) error {
	if err := s.accepting(); err != nil {
		return err
	}
	return s.catalog.Ready(ctx)
}

// Stats are a service's gauges.
type Stats struct {
	// Of this process.
	Running, Workers         int
	MemoryBytes, MemoryLimit int64 // handed out, and the most that can be
	// Of all processes that share the store.
	Queued, Jobs, Graphs   int
	StoreBytes, StoreLimit int64
}

// Stats returns the present figures.
func (s *Service) Stats() Stats {
	usage := s.catalog.Usage()
	stats := Stats{
		Running: s.pool.Busy(), MemoryBytes: s.budget.Used(), MemoryLimit: s.budget.Capacity(),
		Queued: usage.Queued, Jobs: usage.Jobs, Graphs: usage.Graphs, StoreBytes: usage.Bytes, StoreLimit: s.config.StoreLimit,
	}
	if s.config.Role != API {
		stats.Workers = s.config.Workers
	}
	return stats
}

// A Tenant is the service as one tenant sees it, with only its own jobs, graphs and names.
type Tenant struct {
	service *Service
	name    string
}

// Tenant returns a tenant's view. Where there are no tenants, the name is empty.
func (s *Service) Tenant(name string) Tenant { return Tenant{s, name} }
