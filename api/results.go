package api

import (
	"cmp"
	"fmt"
	"io"
	"net/http"

	"github.com/eigencut/eigencut/internal/graphio"
	"github.com/eigencut/eigencut/internal/options"
	"github.com/eigencut/eigencut/internal/result"
	"github.com/eigencut/eigencut/internal/service"
	"github.com/eigencut/eigencut/internal/table"
)

// withOutput calls use with the result of the job that the path names, or of the run of that name that the cursor does.
func (c *call) withOutput(use func(*service.Output) error) error {
	cursor, err := c.rowCursor()
	if err != nil {
		return err
	}
	ref := c.ref()
	out, err := c.service.Output(c.Context(), cmp.Or(cursor.job, ref))
	if err != nil && cursor.job != "" {
		return fmt.Errorf("the cursor's %w: leave the cursor out to start again", err)
	}
	if err != nil {
		return err
	}
	defer out.Close()
	if ref != out.Job.ID && ref != "@"+out.Job.Name {
		return c.foreignCursor()
	}
	c.subject = out.Job.ID
	if out.Clustering, err = out.AtLevel(c.options.Level); err != nil {
		return err
	}
	return use(out)
}

// downloadOutput sends the table that build makes of a job's result, unless the client has it already.
// The body of a POST is the filter's nodes.
func (c *call) downloadOutput(offers []table.Format, build func(*service.Output, table.Format) (tableAnswer, error)) error {
	return c.withOutput(func(out *service.Output) (err error) {
		if c.Request.Method == http.MethodPost {
			if c.options.Filter.Nodes, err = c.readNodes(); err != nil {
				return err
			}
			// The body may have named the level.
			if out.Clustering, err = out.AtLevel(c.options.Level); err != nil {
				return err
			}
		}
		format, err := c.chooseFormat(offers)
		if err != nil {
			return err
		}
		if c.unchanged(c.config.Version+out.Job.Output.Key, format) {
			return nil
		}
		answer, err := build(out, format)
		if err != nil {
			return err
		}
		answer.notes = notesOf(&out.Job)
		return c.sendTable(format, answer)
	})
}

// chooseNodes applies the request's filter and page.
func (c *call) chooseNodes(out *service.Output) (nodes table.Rows[int32], around envelope, err error) {
	around.Job = briefJob(&out.Job)
	if nodes, around.Missing, err = out.Select(c.options.Filter); err != nil {
		return nodes, around, err
	}
	nodes, around.NextCursor, err = paginate(c, out.Job.ID, nodes)
	return nodes, around, err
}

func (c *call) labels() error {
	return c.downloadOutput(graphFormats, func(out *service.Output, format table.Format) (tableAnswer, error) {
		nodes, around, err := c.chooseNodes(out)
		if err == nil && !c.wantsSomeRows() {
			around.Job = viewJob(&out.Job)
			if format == table.GraphML {
				err = c.service.AttachGraph(c.Context(), out)
			}
		}
		rows := out.Labels(nodes)
		if err == nil && c.options.Filter.Moved {
			rows, err = out.Moves(nodes)
		}
		return tableAnswer{rows: rows, key: "labels", envelope: around, graph: out.Dataset}, err
	})
}

func (c *call) embedding() error {
	return c.downloadOutput(rowFormats, func(out *service.Output, _ table.Format) (tableAnswer, error) {
		if out.Result.Embedding == nil {
			return tableAnswer{}, refuse(http.StatusUnprocessableEntity, "no_embedding", "this job kept no coordinates: submit it again with embedding=true")
		}
		nodes, around, err := c.chooseNodes(out)
		around.Dimensions = &out.Result.Embedding.Dimensions
		around.Eigenvalues = out.Result.Summary.Eigenvalues
		around.Residuals = out.Result.Summary.Residuals
		return tableAnswer{rows: out.Embedding(nodes), key: "embedding", envelope: around}, err
	})
}

func (c *call) communities() error {
	return c.downloadOutput(rowFormats, func(out *service.Output, _ table.Format) (tableAnswer, error) {
		filter := c.options.Communities
		filter.MaxSize = c.options.Run.MaxSize
		chosen, err := out.SelectCommunities(filter)
		if err != nil {
			return tableAnswer{}, err
		}
		page, next, err := paginate(c, out.Job.ID, chosen)
		if err != nil {
			return tableAnswer{}, err
		}
		rows, err := out.Communities(page)
		return tableAnswer{rows: rows, key: "communities", envelope: envelope{Job: briefJob(&out.Job), NextCursor: next}}, err
	})
}

func (c *call) changes() error {
	return c.downloadOutput(rowFormats, func(out *service.Output, _ table.Format) (tableAnswer, error) {
		changes, err := out.Changes(c.Context(), c.options.Statuses)
		if err != nil {
			return tableAnswer{}, err
		}
		page, next, err := paginate(c, out.Job.ID, changes)
		return tableAnswer{rows: result.Changes(page), key: "changes", envelope: envelope{Job: briefJob(&out.Job), NextCursor: next}}, err
	})
}

func (c *call) assign() error {
	return c.withOutput(func(out *service.Output) error {
		placed, err := c.placeNew(out)
		if err != nil {
			return err
		}
		return c.sendTable(table.JSON, tableAnswer{rows: result.Placements(placed), key: "labels", envelope: envelope{Job: briefJob(&out.Job)}})
	})
}

func (c *call) score() error {
	return c.withOutput(func(out *service.Output) error {
		classes, err := c.readClasses(out)
		if err != nil {
			return err
		}
		agreement, compared, err := out.Score(c.Context(), classes.Labels)
		if err != nil {
			return err
		}
		return sendJSON(c.exchange, http.StatusOK, scoreView{
			recoveryView: *viewRecovery(&agreement.Recovery),
			AMI:          agreement.AMI,
			Nodes:        compared,
			Unknown:      classes.Unknown,
			Column:       classes.Column,
		})
	})
}

// readClasses returns what a result is to be scored against: the labels in the body, or those of another job.
func (c *call) readClasses(out *service.Output) (classes *graphio.Classes, err error) {
	if c.options.Job == "" {
		err = c.readContent(func(content io.Reader, config graphio.Config) (err error) {
			classes, err = graphio.ReadClasses(c.Context(), content, out.Names, config)
			return err
		})
		return classes, err
	}
	// A chunked body has no length to go by.
	sent, _ := io.CopyN(io.Discard, &c.Body, 1)
	if sent > 0 || c.options.Column != "" {
		return nil, options.Invalid("job takes the place of a labels file: leave out the body and column, or job")
	}
	if err := c.options.CheckNothingToRead("another job's labels"); err != nil {
		return nil, err
	}
	other, err := c.service.Output(c.Context(), c.options.Job)
	if err != nil {
		return nil, err
	}
	defer other.Close()
	other.Memory = out.Memory // the classes outlive it
	classes = new(graphio.Classes)
	classes.Labels, classes.Unknown, err = other.ClassesFor(c.Context(), out.Names)
	return classes, err
}
