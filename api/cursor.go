package api

import (
	"slices"
	"strconv"
	"strings"

	"github.com/eigencut/eigencut/internal/options"
	"github.com/eigencut/eigencut/internal/table"
)

// A rowCursor is a place among a job's rows, which never change. It names the job, so that
// all pages of @name come from one run.
type rowCursor struct {
	offset int
	job    string // empty for the job that the path names
}

func (r rowCursor) String() string { return strconv.Itoa(r.offset) + "-" + r.job }

func (c *call) rowCursor() (cursor rowCursor, err error) {
	if c.options.Cursor == "" {
		return cursor, nil
	}
	var offset string
	offset, cursor.job, _ = strings.Cut(c.options.Cursor, "-")
	if cursor.offset, err = strconv.Atoi(offset); err != nil {
		return cursor, c.foreignCursor()
	}
	return cursor, nil
}

func (c *call) foreignCursor() error {
	return options.Invalid("cursor %.80q is not a next_cursor of these rows: leave it out to start again", c.options.Cursor)
}

// paginate applies limit and cursor to a job's rows.
// It also names the next page in a Link header, which is all that CSV and NDJSON have.
func paginate[R any](c *call, jobID string, rows table.Rows[R]) (page table.Rows[R], next string, err error) {
	cursor, err := c.rowCursor()
	if err != nil || cursor.offset > rows.Span {
		return rows, "", c.foreignCursor()
	}
	limit := c.options.Limit
	if limit == 0 || limit >= rows.Span-cursor.offset {
		return rows.Slice(cursor.offset, rows.Span), "", nil
	}
	next = rowCursor{offset: cursor.offset + limit, job: jobID}.String()
	query := slices.DeleteFunc(strings.Split(c.Request.URL.RawQuery, "&"), func(pair string) bool { return strings.HasPrefix(pair, "cursor=") })
	c.Header().Set("Link", "<?"+linkEscaper.Replace(strings.Join(query, "&"))+"&cursor="+next+`>; rel="next"`)
	return rows.Slice(cursor.offset, cursor.offset+limit), next, nil
}

var linkEscaper = strings.NewReplacer("<", "%3C", ">", "%3E", `"`, "%22", ";", "%3B", ",", "%2C", "#", "%23")
