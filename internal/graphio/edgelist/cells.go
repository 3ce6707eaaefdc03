package edgelist

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// Cells is a table from a workbook or a Parquet file, rewritten as CSV so that the same rules read it.
type Cells struct{ text []byte }

// oneLine keeps the number of each line that of its row.
var oneLine = strings.NewReplacer(`"`, `""`, "\r\n", " ", "\n", " ")

// AddRow drops the spaces around each cell, as around a field.
func (c *Cells) AddRow(cells []string, r *input.Reading) (err error) {
	for _, cell := range cells {
		if cell = strings.TrimSpace(cell); strings.ContainsAny(cell, "\",\n") {
			cell = `"` + oneLine.Replace(cell) + `"`
		}
		// One shared string can fill any number of cells.
		if err := r.Unpack(int64(len(cell) + 1)); err != nil {
			return err
		}
		if c.text, err = input.RoomFor(c.text, len(cell)+1, &r.Memory); err != nil {
			return err
		}
		c.text = append(append(c.text, cell...), ',')
	}
	c.text, err = input.Append(bytes.TrimSuffix(c.text, []byte(",")), &r.Memory, '\n')
	return err
}

// IsMatrix reports whether Read would take the table for a matrix unasked. Its first row is a header.
func (c *Cells) IsMatrix() bool {
	s := takeSample(c.text, 0, dialect{delimiter: ',', comment: input.NoComment})
	return s.isMatrix(input.Options{Header: new(true)})
}

// Read reads the table, in which no row is a comment unless the options say so.
func (c *Cells) Read(b *build.Builder) error {
	b.Options.Delimiter, b.Options.Comment = ",", cmp.Or(b.Options.Comment, input.NoComment)
	err := Read(input.FromText(c.text, b.Reading), b)
	b.Info.ReadAs.Delimiter = ""
	return err
}
