package input

import (
	"bytes"
	"iter"
	"math"
	"strings"
)

// Fields is what is left of a line whose fields lie between blanks.
type Fields []byte

// More skips blanks, and reports whether a field follows.
func (f *Fields) More() bool {
	rest := *f
	for len(rest) > 0 && rest[0] <= ' ' {
		rest = rest[1:]
	}
	*f = rest
	return len(rest) > 0
}

// Next returns an empty field at the end of the line.
func (f *Fields) Next() []byte {
	f.More()
	rest, size := *f, 0
	for size < len(rest) && rest[size] > ' ' {
		size++
	}
	*f = rest[size:]
	return rest[:size]
}

// Count takes the next field if it is all digits. A count too large for any limit stays too large.
func (f *Fields) Count() (int64, bool) {
	f.More()
	rest, size, value := *f, 0, int64(0)
	for ; size < len(rest) && rest[size]-'0' <= 9; size++ {
		value = min(value, math.MaxInt64/100)*10 + int64(rest[size]-'0')
	}
	if size == 0 || size < len(rest) && rest[size] > ' ' {
		return 0, false
	}
	*f = rest[size:]
	return value, true
}

// StartsWithAny reports whether the text's first byte is one of the marks.
func StartsWithAny(text []byte, marks string) bool {
	return len(text) > 0 && strings.IndexByte(marks, text[0]) >= 0
}

// HeadLines yields the head's lines without their ends, and leaves out one that the head cuts short.
func (s *Source) HeadLines() iter.Seq[Fields] {
	return func(yield func(Fields) bool) {
		for line := range bytes.Lines(s.Head) {
			if !s.Whole && line[len(line)-1] != '\n' || !yield(bytes.TrimRight(line, "\r\n")) {
				return
			}
		}
	}
}

// HasPrefixFold is bytes.HasPrefix in any letter case.
func HasPrefixFold(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && bytes.EqualFold(text[:len(prefix)], []byte(prefix))
}
