package service

import (
	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/job"
)

// A Purpose is what a body is uploaded for.
type Purpose int

// The purposes.
const (
	ForCluster Purpose = iota
	ForJob
	ForGraph
)

// Precheck returns the refusal that an upload would meet whatever it held, so that it need not be sent.
func (t Tenant) Precheck(purpose Purpose) error {
	s := t.service
	if err := s.accepting(); err != nil || purpose == ForCluster {
		return err
	}
	if err := s.catalog.Quota.CheckStore(t.name); err != nil || purpose == ForGraph {
		return err
	}
	return s.catalog.Quota.CheckQueue(t.name)
}

// A demand is the memory that a piece of work takes where it runs.
type demand struct {
	peak   int64
	stored int64 // the part of it that the store keeps in this process
	limit  int64 // the most that it could have there; 0 if no worker has been heard from
}

func (d demand) fits() bool { return d.limit == 0 || d.peak <= d.limit }

func (s *Service) memoryFor(j job.Job) demand {
	d := demand{stored: s.catalog.Blobs.ResidentBytes(j.Input.Bytes + j.Previous.Bytes + j.Need.OutputBytes)}
	d.peak = s.pool.BytesToRun(&j) + d.stored
	switch {
	case s.config.Role == API:
		d.limit = s.catalog.LargestWorker()
	case j.Transient:
		d.limit = s.pool.Most()
	default:
		d.limit = max(s.catalog.LargestWorker(), s.pool.Most())
	}
	return d
}

// checkMemory refuses work that no worker could ever run, and names a limit under which it would.
func (s *Service) checkMemory(d demand) error {
	if d.fits() {
		return nil
	}
	// The work must fit beside what is kept now, and a store in memory gets half the budget by default.
	const recordsBytes = 2 << 20
	enough := max(d.peak, 2*d.stored) + s.budget.Kept() + recordsBytes
	refusal := admission.OutOfMemory(d.peak, d.limit)
	refusal.Enough = admission.LimitFor(enough, s.config.Tenants)
	return refusal
}
