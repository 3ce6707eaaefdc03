package api

import (
	"net/http"

	"github.com/eigencut/eigencut/internal/job"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/table"
)

func (c *call) cluster() error {
	sub, err := c.readSubmission(service.ForCluster)
	if err != nil {
		return err
	}
	offers := graphFormats
	if !c.options.WantsLabels() {
		offers = jsonOnly
	}
	format, err := c.chooseFormat(offers)
	if err != nil {
		return err
	}
	// Now, so that an answer that has been worked out is never refused for want of memory.
	if err := c.reserveDownload(format); err != nil {
		return err
	}
	out, err := c.service.Cluster(c.Context(), sub)
	if err != nil {
		return err
	}
	defer out.Close()
	if format != table.GraphML {
		out.DropGraph(downloadBytes(format))
	} else if err := c.service.AttachGraph(c.Context(), out); err != nil {
		return err
	}
	c.subject = out.Job.ID
	around := envelope{Job: viewJob(&out.Job)}
	if !c.options.WantsLabels() {
		return sendJSON(c.exchange, http.StatusOK, around)
	}
	return c.sendTable(format, tableAnswer{
		rows: out.Labels(out.Nodes()), key: "labels", envelope: around, notes: notesOf(&out.Job), graph: out.Dataset,
	})
}

func (c *call) submitJob() error {
	sub, err := c.readSubmission(service.ForJob)
	if err != nil {
		return err
	}
	j, replayed, err := c.service.Submit(c.Context(), sub)
	if err != nil {
		return err
	}
	c.created("/v1/jobs/", j.ID, replayed)
	if c.options.Wait == nil {
		return c.sendJob(http.StatusAccepted, j)
	}
	// The job is accepted whatever becomes of the wait, and an error would have the client submit it again.
	if later, err := c.service.Wait(c.Context(), j.ID, *c.options.Wait); err == nil {
		j = later
	} else if c.Context().Err() != nil {
		return err
	}
	return c.sendJob(waitStatus(j), j)
}

func (c *call) created(collection, id string, replayed bool) {
	c.subject = id
	c.Header().Set("Location", collection+id)
	if replayed {
		c.Header().Set("Idempotent-Replayed", "true")
	}
}

func waitStatus(j job.Job) int {
	if j.Status.Ended() {
		return http.StatusOK
	}
	return http.StatusAccepted
}

func (c *call) sendJob(status int, j job.Job) error {
	c.subject = j.ID
	return sendJSON(c.exchange, status, viewJob(&j))
}

func (c *call) getJob() error {
	if c.options.Wait == nil {
		j, err := c.service.Job(c.Context(), c.ref())
		if err != nil {
			return err
		}
		return c.sendJob(http.StatusOK, j)
	}
	if err := c.Body.Exhaust(); err != nil {
		return err
	}
	j, err := c.service.Wait(c.Context(), c.ref(), *c.options.Wait)
	if err != nil {
		return err
	}
	return c.sendJob(waitStatus(j), j)
}

func (c *call) page() service.Page {
	return service.Page{Limit: c.options.Limit, Cursor: c.options.Cursor}
}

func (c *call) listJobs() error {
	jobs, next, err := c.service.Jobs(c.Context(), c.options.Name, job.Status(c.options.Status), c.page())
	if err != nil {
		return err
	}
	if err := c.memory.Reserve(listedBytes(jobs)); err != nil {
		return err
	}
	return sendJSON(c.exchange, http.StatusOK, jobPage{viewAll(jobs, viewJob), next})
}

// recordBytes covers a job or a graph on a page of a list, as a view and as JSON, apart from its lists of numbers.
const recordBytes = 4 << 10

// listedBytes is the memory that a page of jobs holds for as long as its client takes.
func listedBytes(jobs []job.Job) int64 {
	const bytesPerCommunity = 32 // its size, and its place in the changes
	bytes := recordBytes * len(jobs)
	for _, j := range jobs {
		if j.Result != nil {
			bytes += bytesPerCommunity * len(j.Result.Sizes)
		}
	}
	return int64(bytes)
}

func (c *call) cancelJob() error {
	j, err := c.service.Cancel(c.Context(), c.ref())
	if err != nil {
		return err
	}
	return c.sendJob(http.StatusOK, j)
}

func (c *call) deleteJob() error { return c.deleted(c.service.DeleteJob(c.Context(), c.ref())) }

func (c *call) deleted(err error) error {
	if err == nil {
		c.WriteHeader(http.StatusNoContent)
	}
	return err
}
