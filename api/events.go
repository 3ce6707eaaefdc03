package api

import (
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/eigencut/eigencut/internal/job"
)

// watchJob sends the job at each change. A stream that ends in any other way than with
// the final state is aborted, which tells the client to connect again.
func (c *call) watchJob() error {
	if err := c.Body.Exhaust(); err != nil {
		return err
	}
	follower, err := c.service.Follow(c.Context(), c.ref())
	if err != nil {
		return err
	}
	c.Header().Set("Content-Type", "text/event-stream")
	c.Header().Set("Cache-Control", "no-store")
	c.Header().Set("X-Accel-Buffering", "no")
	for {
		j, changed, err := follower.Next(c.Context(), c.config.Heartbeat)
		if err != nil {
			return err
		}
		c.subject = j.ID
		// A browser's EventSource connects again after every stream, with the last id that it saw. Only a 204 stops it.
		if c.Status == 0 && j.Status.Ended() && c.Request.Header.Get("Last-Event-ID") == j.ID {
			c.WriteHeader(http.StatusNoContent)
			return nil
		}
		event := []byte(": heartbeat\n\n")
		if changed {
			if event, err = eventOf(&j); err != nil {
				return err
			}
		}
		if _, err := c.Write(event); err != nil || j.Status.Ended() || c.Request.Method == http.MethodHead {
			return err
		}
		if err := c.FlushError(); err != nil {
			return err
		}
	}
}

// eventOf gives only the final state an id.
func eventOf(j *job.Job) ([]byte, error) {
	data, err := json.Marshal(viewJob(j))
	if j.Status.Ended() {
		return fmt.Appendf(nil, "data: %s\nid: %s\n\n", data, j.ID), err
	}
	return fmt.Appendf(nil, "data: %s\n\n", data), err
}
