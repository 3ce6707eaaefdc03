package jsongraph

import (
	"bytes"

	"github.com/eigencut/eigencut/internal/graphio/build"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

// plainEdges is the fast path for the further edges of a JSON array, which takes them past the decoder.
// It stops before the first one that has an escape, is cut off by the window, or is wrong in any way.
func (r *requestReader) plainEdges() error {
	const runBytes = 32 << 10 // a run's edges stay in the cache
	w, e := &r.window, &r.buffer
	numbers := r.b.Prefixes() == [2]string{}
	for start := w.Pos; ; {
		e.Empty()
		r.b.Prepare(e)
		c := edgeCursor{data: w.Data[:min(len(w.Data), w.Pos+runBytes)], pos: w.Pos}
		line := r.line
		for more := true; more; more = c.edge(e, &r.b.Options) {
			if numbers {
				c.numberPairs(e)
			}
			w.Pos, r.line = c.pos, line+c.lines
		}
		if len(e.Ends) == 0 {
			if w.Pos > start {
				r.resume()
			}
			return nil
		}
		e.LookUp()
		if err := r.b.Take(e, line); err != nil {
			return err
		}
	}
}

// An edgeCursor walks through edges. Its methods report whether they found what they are named for.
type edgeCursor struct {
	data  []byte
	pos   int
	lines int64
}

// numberPairs takes ",[1,2]" and ", [1, 2]".
func (c *edgeCursor) numberPairs(e *build.EdgeBuffer) {
	const reach = 32
	for data := c.data; c.pos+reach <= len(data) && data[c.pos] == ','; {
		at := pastSpace(data, c.pos+1)
		if data[at] != '[' {
			return
		}
		u, size := input.LeadingNumber(data[at+1:])
		if at += 1 + size; size == 0 || data[at] != ',' {
			return
		}
		at = pastSpace(data, at+1)
		v, size := input.LeadingNumber(data[at:])
		if at += size; size == 0 || data[at] != ']' {
			return
		}
		c.pos, e.Ends, e.Largest = at+1, append(e.Ends, u, v), max(e.Largest, u, v)
	}
}

func pastSpace(data []byte, at int) int {
	if data[at] == ' ' {
		return at + 1
	}
	return at
}

func (c *edgeCursor) edge(e *build.EdgeBuffer, o *input.Options) bool {
	if !c.mark(',') || !c.mark('[') {
		return false
	}
	source := c.id()
	if len(source) == 0 || !c.mark(',') {
		return false
	}
	target := c.id()
	if len(target) == 0 {
		return false
	}
	if c.mark(',') {
		weight, ok := input.ParseFloat(c.number())
		if !ok || !o.Allows(weight) || !c.mark(']') {
			return false
		}
		if o.Weight != input.NoWeight {
			e.WeighNext(weight)
		}
	} else if !c.mark(']') {
		return false
	}
	e.Add(source, target, c.lines)
	return true
}

// mark passes white space in any case.
func (c *edgeCursor) mark(want byte) bool {
	for ; c.pos < len(c.data); c.pos++ {
		switch c.data[c.pos] {
		case want:
			c.pos++
			return true
		case '\n':
			c.lines++
		case ' ', '\t', '\r':
		default:
			return false
		}
	}
	return false
}

func (c *edgeCursor) id() []byte {
	if !c.mark('"') {
		return c.number()
	}
	start := c.pos
	end := input.Stops('"', ' ').First(c.data, start)
	if end == len(c.data) || c.data[end] != '"' || bytes.IndexByte(c.data[start:end], '\\') >= 0 {
		return nil
	}
	c.pos = end + 1
	return c.data[start:end]
}

func (c *edgeCursor) number() []byte {
	if c.mark('"') {
		return nil
	}
	start, end := c.pos, c.pos
	for end < len(c.data) && c.data[end] > ',' && c.data[end] != ']' {
		end++
	}
	if c.pos = end; !isJSONNumber(c.data[start:end]) {
		return nil
	}
	return c.data[start:end]
}

// isJSONNumber takes digits with at most one point inside them, and leaves the other forms to the decoder.
func isJSONNumber(text []byte) bool {
	points := 0
	for i, c := range text {
		if c == '.' && i > 0 && i < len(text)-1 {
			points++
		} else if c-'0' > 9 {
			return false
		}
	}
	return len(text) > 0 && points < 2 && (text[0] != '0' || len(text) == 1 || text[1] == '.')
}
