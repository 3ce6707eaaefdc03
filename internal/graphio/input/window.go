package input

import "bytes"

// A Window shows a stream through a buffer that grows to hold one line or token.
type Window struct {
	Data  []byte
	Pos   int
	Ended bool
	Rest  *Source
	*Reading
	owned bool // data is no longer the source's head
}

// NewWindow takes over the reading of a source.
func NewWindow(src *Source) Window {
	w := Window{Data: src.unread, Ended: src.Whole, Rest: src, Reading: src.Reading}
	src.unread = nil
	return w
}

// Slide drops what lies before pos, and reads on. The line is for the error if there is no room.
func (w *Window) Slide(line int64) error {
	kept, buffer := w.Data[w.Pos:], w.Data[:cap(w.Data)]
	if len(kept) > w.Limits.LineBytes {
		return w.Limits.LineTooLong(line)
	}
	if !w.owned || 2*len(kept) > len(buffer) {
		size := max(2*HeadBytes, 2*len(kept))
		if err := w.Reserve(int64(size)); err != nil {
			return err
		}
		if w.owned {
			w.Release(int64(len(buffer)))
		}
		buffer, w.owned = make([]byte, size), true
	}
	copy(buffer, kept)
	n, ended, err := Fill(w.Rest, buffer[len(kept):])
	w.Data, w.Pos, w.Ended = buffer[:len(kept)+n], 0, ended
	return err
}

// WholeLines leaves out a last line whose end has not arrived.
func (w *Window) WholeLines() []byte {
	if w.Ended {
		return w.Data
	}
	return w.Data[:bytes.LastIndexByte(w.Data, '\n')+1]
}

// Lines yields a file's lines, and keeps the reading's line number in step.
type Lines struct {
	Window
	Text   []byte // without its line end; valid until the next call
	number int64
	Err    error
}

// NewLines takes over the reading of a source.
func NewLines(src *Source) *Lines {
	return &Lines{Window: NewWindow(src)}
}

// Next moves to the next line. After false, Err says whether the file simply ended.
func (l *Lines) Next() bool {
	for l.Err == nil {
		rest := l.Data[l.Pos:]
		size := bytes.IndexByte(rest, '\n')
		if size < 0 {
			if !l.Ended {
				l.Err = l.Slide(l.number + 1)
				continue
			}
			if size = len(rest); size == 0 {
				return false
			}
		}
		l.number++
		if size > l.Limits.LineBytes {
			l.Err = l.Limits.LineTooLong(l.number)
			return false
		}
		l.Pos += min(size+1, len(rest))
		for size > 0 && rest[size-1] == '\r' {
			size--
		}
		l.Text, l.Line = rest[:size], l.number
		return true
	}
	return false
}

// NextFilled moves to the next line that is neither blank nor a comment starting with one of the marks.
func (l *Lines) NextFilled(marks string) (Fields, bool) {
	for l.Next() {
		if f := Fields(l.Text); f.More() {
			if !StartsWithAny(f, marks) {
				return f, true
			}
			l.Info.CommentLines++
		}
	}
	return nil, false
}
