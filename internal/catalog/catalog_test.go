package catalog_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/eigencut/eigencut/internal/admission"
	"github.com/eigencut/eigencut/internal/blobs"
	"github.com/eigencut/eigencut/internal/catalog"
	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/store"
	"github.com/eigencut/eigencut/internal/store/memory"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) *catalog.Catalog {
	c := catalog.New(catalog.Config{Store: memory.New(), Budget: admission.New(1<<30, 1), StoreLimit: 1 << 28, QueueLimit: 100})
	must(t, c.Open(t.Context(), func(string, *job.Job) {}))
	return c
}

var start = time.Now()

// submit adds a queued job, whose id tells the minute of its submission.
func submit(t *testing.T, c *catalog.Catalog, tenant, name string, minute int) {
	j := &job.Job{
		ID: fmt.Sprint("j", minute), Tenant: tenant, Name: name, Status: job.Queued,
		CreatedAt: start.Add(time.Duration(minute) * time.Minute), TTL: time.Hour,
	}
	must(t, c.Create(t.Context(), j.ID, store.Record{Job: j}))
}

func succeed(t *testing.T, c *catalog.Catalog, id string, minute int) {
	now := start.Add(time.Duration(minute) * time.Minute)
	_, err := c.Update(t.Context(), id, func(j job.Job) (job.Job, error) {
		j, _ = j.Claim("", now)
		return j.Finish(j.Attempt, job.Outcome{Result: &job.Result{}}, now)
	})
	must(t, err)
}

func expectIDs(t *testing.T, jobs []job.Job, want ...string) {
	t.Helper()
	var got []string
	for _, j := range jobs {
		got = append(got, j.ID)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got the jobs %v, want %v", got, want)
	}
}

func TestSlowOlderRunDoesNotReplaceANewerOne(t *testing.T) {
	c := open(t)
	submit(t, c, "", "nightly", 1)
	submit(t, c, "", "nightly", 2)
	succeed(t, c, "j2", 3)
	succeed(t, c, "j1", 4)
	if j, _ := c.Job("", "@nightly"); j.ID != "j2" || !c.IsLatest(j) {
		t.Errorf("@nightly is %q, want j2", j.ID)
	}
	expectIDs(t, c.Successes("", "nightly"), "j2", "j1")
}

func TestLatestRunOutlivesItsTimeUntilAnotherFollows(t *testing.T) {
	c, tomorrow := open(t), start.Add(24*time.Hour)
	for minute, name := range []string{"", "nightly", "nightly"} {
		submit(t, c, "", name, minute)
		succeed(t, c, fmt.Sprint("j", minute), 10-minute)
	}
	submit(t, c, "", "nightly", 3)
	must(t, c.Expire(t.Context(), tomorrow))
	jobs, _ := c.Jobs("", "", nil, 10)
	expectIDs(t, jobs, "j3", "j2")

	succeed(t, c, "j3", 20)
	must(t, c.Expire(t.Context(), tomorrow))
	jobs, _ = c.Jobs("", "", nil, 10)
	expectIDs(t, jobs, "j3")
	if j, found := c.Job("", "@"); found {
		t.Errorf("the empty name stands for %s", j.ID)
	}
}

func TestRunsOfANameComeInPages(t *testing.T) {
	c := open(t)
	for _, minute := range []int{3, 1, 4, 2} {
		submit(t, c, "blue", "nightly", minute)
	}
	submit(t, c, "blue", "weekly", 5)
	submit(t, c, "red", "nightly", 6)
	succeed(t, c, "j2", 7)

	first, next := c.Runs("blue", "nightly", "", nil, 2)
	expectIDs(t, first, "j4", "j3")
	must(t, c.Delete(t.Context(), "j3"))
	second, end := c.Runs("blue", "nightly", "", next, 2)
	expectIDs(t, second, "j2", "j1")
	if end != nil {
		t.Errorf("the last page goes on at %v", end)
	}
	queued, _ := c.Runs("blue", "nightly", job.Queued, nil, 10)
	expectIDs(t, queued, "j4", "j1")
}

func TestBlobLastsAsLongAsARecordRefersToIt(t *testing.T) {
	c := open(t)
	ref, loser := blobs.NewRef(1000), blobs.NewRef(1000)
	expectStored := func(ref job.Blob, want error) {
		t.Helper()
		if _, err := c.Blobs.Fetch(t.Context(), "", ref); !errors.Is(err, want) {
			t.Errorf("reading the blob gave %v, want %v", err, want)
		}
	}
	create := func(ref job.Blob) error {
		record := store.Record{Graph: &store.Graph{Data: ref, ExpiresAt: start.Add(time.Hour)}}
		return c.CreateWithBlob(t.Context(), "g", record, ref, &store.Blob{})
	}
	must(t, create(ref))
	if err := create(loser); !errors.Is(err, store.ErrConflict) {
		t.Errorf("a second creation gave %v", err)
	}
	expectStored(loser, store.ErrNotFound)

	must(t, c.Create(t.Context(), "j", store.Record{Job: &job.Job{Status: job.Queued, Input: ref}}))
	must(t, c.Delete(t.Context(), "g"))
	expectStored(ref, nil)
	must(t, c.Delete(t.Context(), "j"))
	expectStored(ref, store.ErrNotFound)
	if usage := c.Usage(); usage != (catalog.Usage{}) {
		t.Errorf("the empty catalog counts %+v", usage)
	}
}
