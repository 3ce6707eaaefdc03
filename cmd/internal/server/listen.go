package server

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/eigencut/eigencut/api/transport"
	"github.com/eigencut/eigencut/internal/service"
)

// An endpoint is an address that has been bound, and who may call it.
type endpoint struct {
	listener net.Listener
	tls      *tls.Config // nil for plain HTTP
	access   transport.Access
}

func bind(flag, address string, hosts []string) (*endpoint, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	host, _, _ := net.SplitHostPort(address)
	loopback := listener.Addr().(*net.TCPAddr).IP.IsLoopback()
	return &endpoint{listener: listener, access: transport.Access{Loopback: loopback, Hosts: append([]string{host}, hosts...)}}, nil
}

// secure gives the main endpoint its tokens and certificate.
func (e *endpoint) secure(f *flags) (err error) {
	if e.access.Tokens, err = f.tokens(); err != nil {
		return err
	}
	for _, operator := range f.Operator {
		if !e.access.Tokens.HasTenant(operator) {
			return fmt.Errorf("--operator=%s is not a tenant of --token-file", operator)
		}
	}
	e.access.Operators = f.Operator
	onlyProbes := f.Role == service.Worker && f.MetricsListen != ""
	if !e.access.Loopback && e.access.Tokens == nil && !f.NoAuth && !onlyProbes {
		return fmt.Errorf("--listen=%s lets other machines in: give --token-file, or --no-auth if everyone who can reach it may use it", f.Listen)
	}
	if f.TLSCert != "" {
		certificate, err := tls.LoadX509KeyPair(f.TLSCert, f.TLSKey)
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		e.tls = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	return nil
}

func (e *endpoint) url() string {
	if e.tls != nil {
		return "https://" + e.listener.Addr().String()
	}
	return "http://" + e.listener.Addr().String()
}

type servers struct {
	log    *zap.Logger
	all    []*http.Server
	group  sync.WaitGroup
	failed chan error
	// requests is the context of every request, and interrupt ends it.
	requests  context.Context
	interrupt context.CancelCauseFunc
}

func newServers(log *zap.Logger) *servers {
	s := &servers{log: log, failed: make(chan error, 2)}
	s.requests, s.interrupt = context.WithCancelCause(context.Background())
	return s
}

// start sets no timeout on whole requests, which may rightly take minutes. The handlers' deadlines roll.
func (s *servers) start(e *endpoint, handler http.Handler) {
	server := &http.Server{
		Handler: handler, TLSConfig: e.tls, ErrorLog: zap.NewStdLog(s.log),
		BaseContext: func(net.Listener) context.Context { return s.requests }, ConnContext: transport.ConnContext,
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
	}
	s.all = append(s.all, server)
	s.group.Go(func() {
		if e.tls != nil {
			s.failed <- server.ServeTLS(e.listener, "", "")
		} else {
			s.failed <- server.Serve(e.listener)
		}
	})
}

// shutdown lets requests finish until ctx ends. The rest then have a moment to answer 503, before they are cut off.
func (s *servers) shutdown(ctx context.Context) {
	for _, server := range s.all {
		s.group.Go(func() {
			if server.Shutdown(ctx) == nil {
				return
			}
			s.log.Warn("stopping the requests that outlasted --shutdown-timeout")
			s.interrupt(service.ErrClosed)
			moment, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
			defer cancel()
			_ = server.Shutdown(moment)
			_ = server.Close()
		})
	}
	s.group.Wait()
}
