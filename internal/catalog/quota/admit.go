package quota

import (
	"errors"
	"fmt"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

// ErrQueueFull reports that too many jobs are waiting.
var ErrQueueFull = errors.New("the queue is full")

// Admit sets aside room for a new record, its new blob and, for a job, its place in the queue and its
// result. The caller calls release once it has created the record, or failed to.
// The error is a *admission.TooLargeError, store.ErrFull or ErrQueueFull.
func (l *Ledger) Admit(id string, record store.Record, newBlobBytes int64) (release func(), err error) {
	f := footprintOf(record)
	f.blobBytes += newBlobBytes
	tenant := record.Tenant()
	l.mu.Lock()
	defer l.mu.Unlock()
	j := record.Job
	if j == nil || !j.Transient { // a full store must not stop work that leaves nothing behind
		if err := l.checkStore(tenant, f, j); err != nil {
			return nil, err
		}
	}
	if j != nil {
		if err := l.checkQueue(tenant); err != nil {
			return nil, err
		}
	}
	room := &reservation{footprint: f}
	if l.isLarge(j) {
		room.large = j
	}
	l.charge(tenant, f)
	l.reserved[id] = room
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.charge(tenant, footprint{}.minus(room.footprint))
		if l.reserved[id] == room {
			delete(l.reserved, id)
		}
	}, nil
}

// HoldPlace takes a place in the queue for a job that has no record.
func (l *Ledger) HoldPlace(tenant string) (release func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.checkQueue(tenant); err != nil {
		return nil, err
	}
	l.queued.Add(tenant, 1)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.queued.Add(tenant, -1)
	}, nil
}

// CheckQueue returns ErrQueueFull if the tenant can queue no job now.
func (l *Ledger) CheckQueue(tenant string) error {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.checkQueue(tenant)
}

// CheckStore returns store.ErrFull if the tenant has no room even for a record.
func (l *Ledger) CheckStore(tenant string) error {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.checkStore(tenant, footprint{recordBytes: recordBytes}, nil)
}

func (l *Ledger) checkQueue(tenant string) error {
	if !l.queued.Fits(tenant, 1) {
		return fmt.Errorf("%w: %d of your jobs are waiting: try again when some have run", ErrQueueFull, l.queued.Used(tenant))
	}
	return nil
}

func (l *Ledger) checkStore(tenant string, f footprint, j *job.Job) error {
	const wayOut = "delete jobs or graphs, give them a shorter ttl, or use /v1/cluster, which keeps nothing"
	need := f.recordBytes + f.blobBytes
	if need > l.stored.Most() {
		return &admission.TooLargeError{Need: need, Limit: l.stored.Most(), Of: "room in the store", Flag: "--store-limit"}
	}
	if !l.stored.Fits(tenant, need) {
		return fmt.Errorf("%w: this needs %s, and your jobs and graphs take %s under a limit of %s: %s", store.ErrFull,
			admission.Size(need), admission.Size(l.stored.Used(tenant)), admission.Size(l.limits.StoreBytes), wayOut)
	}
	if !l.leavesRoomToWork(tenant, l.memory(f), j) {
		return fmt.Errorf("%w: keeping %s more would leave too little memory to run jobs: %s", store.ErrFull, admission.Size(need), wayOut)
	}
	return nil
}

// leavesRoomToWork keeps stored data from taking the memory that accepted jobs are waiting for,
// which they would otherwise not get until something expired.
func (l *Ledger) leavesRoomToWork(tenant string, more int64, j *job.Job) bool {
	least := l.budget.Most() / 4
	if !l.blobs.Resident() {
		return l.budget.Leaves(tenant, more, tenant, least)
	}
	if j != nil {
		least = max(least, j.Need.WorkingBytes)
	}
	starves := func(waiting *job.Job) bool {
		return waiting != nil && !l.budget.Leaves(tenant, more, waiting.Tenant, waiting.Need.WorkingBytes)
	}
	for _, waiting := range l.large {
		if starves(waiting) {
			return false
		}
	}
	for _, room := range l.reserved {
		if starves(room.large) {
			return false
		}
	}
	return l.budget.Leaves(tenant, more, tenant, least)
}
