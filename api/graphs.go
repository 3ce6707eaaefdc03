package api

import (
	"net/http"

	"github.com/eigencut/eigencut/internal/dataset"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/table"
)

func (c *call) storeGraph() error {
	sub, err := c.readSubmission(service.ForGraph)
	if err != nil {
		return err
	}
	g, replayed, err := c.service.StoreGraph(c.Context(), sub)
	if err != nil {
		return err
	}
	c.created("/v1/graphs/", g.ID, replayed)
	return sendJSON(c.exchange, http.StatusCreated, viewGraph(&g))
}

func (c *call) listGraphs() error {
	graphs, next, err := c.service.Graphs(c.Context(), c.page())
	if err != nil {
		return err
	}
	if err := c.memory.Reserve(recordBytes * int64(len(graphs))); err != nil {
		return err
	}
	return sendJSON(c.exchange, http.StatusOK, graphPage{viewAll(graphs, viewGraph), next})
}

func (c *call) getGraph() error {
	g, err := c.service.Graph(c.Context(), c.ref())
	if err != nil {
		return err
	}
	c.subject = g.ID
	return sendJSON(c.exchange, http.StatusOK, viewGraph(&g))
}

func (c *call) deleteGraph() error { return c.deleted(c.service.DeleteGraph(c.Context(), c.ref())) }

func (c *call) estimate() error {
	estimate, err := c.service.Estimate(c.Context(), c.ref(), c.options.Run)
	if err != nil {
		return err
	}
	return sendJSON(c.exchange, http.StatusOK, viewEstimate(estimate))
}

// downloadGraph sends the table that build makes of the graph that the path names, unless the client has it already.
func (c *call) downloadGraph(build func(*dataset.Dataset, table.Format) (tableAnswer, error)) error {
	format, err := c.chooseFormat(graphFormats)
	if err != nil {
		return err
	}
	data, err := c.service.OpenGraph(c.Context(), c.ref())
	if err != nil {
		return err
	}
	defer data.Close()
	c.subject = data.Graph.ID
	if c.unchanged(c.config.Version+data.Graph.Data.Key, format) {
		return nil
	}
	answer, err := build(data.Dataset, format)
	if err != nil {
		return err
	}
	answer.graph, answer.notes = data.Dataset, data.Graph.Info.Notes
	return c.sendTable(format, answer)
}

func (c *call) edges() error {
	if c.wantsCommunityEdges() {
		return c.communityEdges()
	}
	return c.downloadGraph(func(d *dataset.Dataset, format table.Format) (tableAnswer, error) {
		sample := c.options.Filter.Sample
		switch {
		case format == table.GraphML:
			return tableAnswer{rows: result.Nodes(d)}, nil
		case sample == 0:
			return tableAnswer{rows: result.Edges(d), key: "edges"}, nil
		}
		if err := c.memory.Reserve(result.SampledEdgeBytes * min(int64(sample), d.Info.Edges)); err != nil {
			return tableAnswer{}, err
		}
		return tableAnswer{rows: result.EdgeSample(d, sample), key: "edges"}, nil
	})
}

func (c *call) truth() error {
	return c.downloadGraph(func(d *dataset.Dataset, _ table.Format) (tableAnswer, error) {
		if d.Truth == nil {
			return tableAnswer{}, refuse(http.StatusUnprocessableEntity, "no_truth",
				"this graph was uploaded, and only one drawn from a model has planted labels: to compare a job with labels of your own, use /v1/jobs/{id}/score")
		}
		return tableAnswer{rows: result.Truth(d), key: "labels"}, nil
	})
}
