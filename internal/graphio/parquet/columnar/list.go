package columnar

// A ListCursor reads a column of lists, one element after another.
type ListCursor struct {
	*Cursor
	begun bool // the repetition level of the next element has been read, and starts a row
}

// ListCursor starts reading Columns[index], whose Element must not be Other or Time.
func (f *File) ListCursor(index int) *ListCursor {
	c := f.Cursor(index)
	c.Column = new(*c.Column)
	c.Kind = c.Element
	return &ListCursor{Cursor: c}
}

func (c *Cursor) startRepetitions(data []byte) {
	c.repetitions = runs{data: data, bits: packedBits{width: 1}}
}

// NextRow calls use with each element of the next row. A null or empty list has one that is not present.
func (c *ListCursor) NextRow(use func(value []byte, present bool) error) error {
	for first := true; ; first = false {
		if !c.begun {
			level, found, err := c.nextRepetition()
			switch {
			case err != nil:
				return err
			case first && (!found || level != 0):
				return c.damaged()
			case !first && (!found || level == 0):
				c.begun = found
				return nil
			}
		}
		c.begun = false
		value, present, err := c.Next()
		if err == nil {
			err = use(value, present)
		}
		if err != nil {
			return err
		}
	}
}

// nextRepetition returns 0 for the first element of a row. It finds none at the end of the column.
func (c *ListCursor) nextRepetition() (level uint64, found bool, err error) {
	for c.leftInPage == 0 {
		if c.leftInGroup == 0 && len(c.groups) == 0 {
			return 0, false, nil
		}
		if err := c.nextPage(); err != nil {
			return 0, false, err
		}
	}
	if level, found = c.repetitions.next(); !found {
		return 0, false, c.damaged()
	}
	return level, true, nil
}
