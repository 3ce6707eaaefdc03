package api

import (
	"cmp"
	"net/http"

	"github.com/eigencut/eigencut/internal/options"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/service"
)

// The routes here ask about a small part of a graph.

const defaultExplained = 20

func (c *call) explain() error {
	return c.withOutput(func(out *service.Output) error {
		nodes := c.options.Filter.Nodes
		if len(nodes) != 1 {
			return options.Invalid("give node once, with the id of the node to explain")
		}
		data, err := c.service.GraphOf(c.Context(), out.Job)
		if err != nil {
			return err
		}
		defer data.Close()
		g, err := data.Indexed(c.memory)
		if err != nil {
			return err
		}
		explanation, err := out.Explain(g, nodes[0], cmp.Or(c.options.Limit, defaultExplained))
		if err != nil {
			return err
		}
		view := viewExplanation(&explanation, out.Names)
		view.Job = briefJob(&out.Job)
		return sendJSON(c.exchange, http.StatusOK, view)
	})
}

// withGraph calls use with the graph that the path names.
func (c *call) withGraph(use func(*service.GraphData, result.Graph) error) error {
	data, err := c.service.OpenGraph(c.Context(), c.ref())
	if err != nil {
		return err
	}
	defer data.Close()
	c.subject = data.Graph.ID
	g, err := data.Indexed(c.memory)
	if err != nil {
		return err
	}
	return use(data, g)
}

func (c *call) around() error {
	return c.withGraph(func(_ *service.GraphData, g result.Graph) error {
		found, err := g.Around(c.Context(), c.options.Filter.Nodes, c.options.Run.MaxSize)
		if err != nil {
			return err
		}
		return sendJSON(c.exchange, http.StatusOK, viewSurrounding(&found, g.Names))
	})
}

// wantsCommunityEdges reports whether the request has any of the options that choose a community's edges.
func (c *call) wantsCommunityEdges() bool {
	o := &c.options
	return o.Job != "" || o.Filter.Community != nil || o.Level != nil || o.MaxNodes > 0 || o.Filter.Nodes != nil
}

func (c *call) communityEdges() error {
	o := &c.options
	switch {
	case o.Job == "" || o.Filter.Community == nil:
		return options.Invalid("one community's edges need both job and community: give the two, or leave out level, max_nodes and node too")
	case o.Filter.Nodes != nil && o.MaxNodes == 0:
		return options.Invalid("node says where max_nodes starts counting: give max_nodes too, or leave node out")
	}
	format, err := c.chooseFormat(rowFormats)
	if err != nil {
		return err
	}
	return c.withGraph(func(data *service.GraphData, g result.Graph) error {
		out, err := c.service.Output(c.Context(), o.Job)
		if err != nil {
			return err
		}
		defer out.Close()
		clustering, err := out.AtLevel(o.Level)
		if err != nil || c.unchanged(c.config.Version+data.Graph.Data.Key+out.Job.Output.Key, format) {
			return err
		}
		filter := result.EdgeFilter{Community: *o.Filter.Community, MaxNodes: o.MaxNodes, From: o.Filter.Nodes, Sample: o.Filter.Sample}
		edges, err := g.CommunityEdges(&clustering, filter)
		if err != nil {
			return err
		}
		return c.sendTable(format, tableAnswer{rows: edges, key: "edges", notes: data.Graph.Info.Notes})
	})
}
