package api

import (
	"io"

	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/options"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/table"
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

func (c *call) projection() error {
	o := &c.options
	if (o.Job == "") != (o.Filter.Community == nil) || o.Job == "" && o.Level != nil {
		return options.Invalid("one community's points need both job and community: give the two, or leave out level too")
	}
	format, err := c.chooseFormat(rowFormats)
	if err != nil {
		return err
	}
	return c.withGraph(func(data *service.GraphData, g result.Graph) error {
		var clustering *result.Clustering
		nodes, version := table.Count(g.Names.Len()), c.config.Version+data.Graph.Data.Key
		if o.Job != "" {
			out, err := c.service.Output(c.Context(), o.Job)
			if err != nil {
				return err
			}
			defer out.Close()
			if out.Clustering, err = out.AtLevel(o.Level); err != nil {
				return err
			}
			if nodes, _, err = out.Select(result.Filter{Community: o.Filter.Community}); err != nil {
				return err
			}
			clustering, version = &out.Clustering, version+out.Job.Output.Key
		}
		if c.unchanged(version, format) {
			return nil
		}
		points, err := g.Projection(c.Context(), clustering, nodes, o.Filter.Sample)
		if err != nil {
			return err
		}
		return c.sendTable(format, tableAnswer{rows: points, key: "points"})
	})
}
