package api

import (
	"io"

	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/service"
)

// placeNew reads what is to be placed: vectors for a job that clustered vectors, and otherwise nodes with their neighbors.
func (c *call) placeNew(out *service.Output) ([]result.Placement, error) {
	if out.Job.Graph.Dimensions == 0 {
		nodes, err := c.readNewNodes()
		if err == nil {
			err = c.options.CheckNothingToRead("new nodes")
		}
		if err != nil {
			return nil, err
		}
		return out.Assign(c.Context(), nodes)
	}
	var points *graphio.Points
	err := c.readContent(func(content io.Reader, config graphio.Config) (err error) {
		points, err = graphio.ReadPoints(c.Context(), content, config)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, member := range points.Members {
		if err := c.options.Set(member.Name, member.Value); err != nil {
			return nil, err
		}
	}
	return c.service.AssignVectors(c.Context(), out, points.Points, points.Names)
}
