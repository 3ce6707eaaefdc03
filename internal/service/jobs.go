package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/eigencut/eigencut/internal/catalog"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
)

// The default and the greatest length of a page.
const (
	DefaultPageLimit = 100
	MaxPageLimit     = 1000
)

// Job returns the job with this id, or for @name the latest success of that name.
func (t Tenant) Job(ctx context.Context, ref string) (job.Job, error) {
	if err := t.service.catalog.Sync(ctx); err != nil {
		return job.Job{}, err
	}
	j, found := t.service.catalog.Job(t.name, ref)
	if !found {
		return j, notFound("job", ref)
	}
	return t.shown(j), nil
}

// shown clears the expiry of the latest success of a name, which stays until another follows it.
func (t Tenant) shown(j job.Job) job.Job {
	if j.Name != "" && t.service.catalog.IsLatest(j) {
		j.ExpiresAt = time.Time{}
	}
	return j
}

// A Follower yields the states of one job. It skips those that pass while its reader is busy.
type Follower struct {
	tenant  Tenant
	tracker catalog.Tracker
	started bool
	changed <-chan struct{}
}

// Follow starts to follow a job. There is nothing to close.
func (t Tenant) Follow(ctx context.Context, ref string) (*Follower, error) {
	if err := t.service.catalog.Sync(ctx); err != nil {
		return nil, err
	}
	tracker, found := t.service.catalog.Track(t.name, ref)
	if !found {
		return nil, notFound("job", ref)
	}
	return &Follower{tenant: t, tracker: tracker}, nil
}

// Next returns the job: at once the first time, and after that when it has changed or the heartbeat
// has passed. Once the service is draining, it returns ErrClosed instead of waiting.
func (f *Follower) Next(ctx context.Context, heartbeat time.Duration) (j job.Job, changed bool, err error) {
	changed = true
	if f.started {
		select {
		case <-f.changed:
		case <-time.After(heartbeat):
			changed = false
		case <-f.tenant.service.draining:
			err = ErrClosed
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
	before := f.changed
	j, f.changed = f.tracker.Latest()
	j = f.tenant.shown(j)
	f.started = true
	if j.Status.Ended() && before != nil {
		return j, true, nil
	}
	return j, changed || before != f.changed, err
}

// Wait returns the job when it has ended, or as it is when the time is up or the service begins to drain.
func (t Tenant) Wait(ctx context.Context, ref string, limit time.Duration) (job.Job, error) {
	follower, err := t.Follow(ctx, ref)
	if err != nil {
		return job.Job{}, err
	}
	for deadline := time.Now().Add(limit); ; {
		j, _, err := follower.Next(ctx, time.Until(deadline))
		if errors.Is(err, ErrClosed) {
			return j, nil
		}
		if err != nil || j.Status.Ended() || time.Until(deadline) <= 0 {
			return j, err
		}
	}
}

// Cancel stops a job for good, wherever it runs. One that has ended first comes back unchanged.
func (t Tenant) Cancel(ctx context.Context, ref string) (job.Job, error) {
	j, err := t.Job(ctx, ref)
	if err != nil {
		return j, err
	}
	j, err = t.cancel(ctx, j.ID)
	if errors.Is(err, store.ErrNotFound) {
		err = notFound("job", ref)
	}
	return t.shown(j), err
}

func (t Tenant) cancel(ctx context.Context, id string) (job.Job, error) {
	j, err := t.service.pool.Apply(ctx, id, func(j job.Job) (job.Job, error) { return j.Cancel(time.Now()) })
	if errors.Is(err, job.ErrSuperseded) {
		err = nil
	}
	return j, err
}

// DeleteJob stops a job and removes it. A job that started from it is not harmed.
// Repeating the deletion of @name deletes nothing more, though an older run then has that name.
func (t Tenant) DeleteJob(ctx context.Context, ref string) error {
	j, err := t.Job(ctx, ref)
	if err != nil {
		return err
	}
	byName := strings.HasPrefix(ref, "@")
	if byName && j.Inherited {
		return fmt.Errorf("the run that %.220q stood for is deleted already, and so %w: to delete the older run %s too, give its id", ref, store.ErrNotFound, j.ID)
	}
	if byName || j.Inherited {
		if err := t.markHeir(ctx, j); err != nil {
			return err
		}
	}
	return t.remove(ctx, j.ID)
}

// markHeir marks the run that will have a job's name once that job is gone. The mark comes first,
// so that no crash leaves the heir open to a retry.
func (t Tenant) markHeir(ctx context.Context, j job.Job) error {
	runs := t.service.catalog.Successes(t.name, j.Name)
	if len(runs) < 2 || runs[0].ID != j.ID {
		return nil
	}
	_, err := t.service.catalog.Update(ctx, runs[1].ID, func(heir job.Job) (job.Job, error) {
		heir.Inherited = true
		return heir, nil
	})
	if errors.Is(err, store.ErrNotFound) {
		return t.markHeir(ctx, j)
	}
	return err
}

func (t Tenant) remove(ctx context.Context, id string) error {
	// The cancel is for the observer's count. Deleting stops the job too, and must work when a full disk takes no other write.
	_, _ = t.cancel(ctx, id)
	return t.service.catalog.Delete(ctx, id)
}

// A Page asks for part of a list.
type Page struct {
	Limit  int    // 0 takes the default
	Cursor string // from the page before; empty for the first
}

// Jobs lists jobs, newest first, with the given name and status unless they are empty. next is empty on the last page.
func (t Tenant) Jobs(ctx context.Context, name string, status job.Status, page Page) (jobs []job.Job, next string, err error) {
	return list(ctx, t, page, func(after *catalog.Position, limit int) ([]job.Job, *catalog.Position) {
		var jobs []job.Job
		var next *catalog.Position
		if name == "" {
			jobs, next = t.service.catalog.Jobs(t.name, status, after, limit)
		} else {
			jobs, next = t.service.catalog.Runs(t.name, strings.TrimPrefix(name, "@"), status, after, limit)
		}
		for i, j := range jobs {
			jobs[i] = t.shown(j)
		}
		return jobs, next
	})
}

func list[T any](ctx context.Context, t Tenant, page Page, read func(*catalog.Position, int) ([]T, *catalog.Position)) ([]T, string, error) {
	if page.Limit < 0 {
		return nil, "", invalid("limit is %d: give 1 to %d", page.Limit, MaxPageLimit)
	}
	var after *catalog.Position
	if page.Cursor != "" {
		when, id, cut := strings.Cut(page.Cursor, "-")
		createdAt, err := strconv.ParseInt(when, 36, 64)
		if err != nil || !cut || len(id) != 1+store.IDLength {
			return nil, "", invalid("cursor is not one that this list gave: pass next_cursor as it came, or leave it out to start again")
		}
		after = &catalog.Position{CreatedAt: createdAt, ID: id}
	}
	if err := t.service.catalog.Sync(ctx); err != nil {
		return nil, "", err
	}
	items, next := read(after, min(cmp.Or(page.Limit, DefaultPageLimit), MaxPageLimit))
	if next == nil {
		return items, "", nil
	}
	return items, strconv.FormatInt(next.CreatedAt, 36) + "-" + next.ID, nil
}
