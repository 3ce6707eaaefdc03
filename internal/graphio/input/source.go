package input

import (
	"bytes"
	"io"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// HeadBytes is how much of a file decides how it is read, as a rule.
const HeadBytes = 64 << 10

var headPool = sync.Pool{New: func() any { return new([HeadBytes]byte) }}

// A Source reads a file from its first byte, and shows its head beforehand. Its errors need no wrapping.
type Source struct {
	Head    []byte
	Whole   bool // the head is all there is
	Decoded bool // a byte-order mark or the charset option settled the encoding

	Reading *Reading

	unread  []byte // of the head
	rest    io.Reader
	err     error // that Extend met
	buffer  *[HeadBytes]byte
	inner   *Source // the packed or encoded form
	cleanUp func()
}

// FromText makes a source of UTF-8 text that is in memory.
func FromText(text []byte, r *Reading) *Source {
	return &Source{Head: text, Whole: true, Reading: r, unread: text}
}

// Replay gives the head once more, to another reading. Where the file went on, it breaks off.
func (s *Source) Replay(r *Reading) *Source {
	head := FromText(s.Head[:min(len(s.Head), 4*HeadBytes)], r)
	if head.Whole = s.Whole && len(head.Head) == len(s.Head); !head.Whole {
		head.err = Errorf(0, CodeIncomplete, "only the head of the file was kept")
	}
	return head
}

func (s *Source) Read(p []byte) (int, error) {
	switch {
	case len(s.unread) > 0:
		n := copy(p, s.unread)
		s.unread = s.unread[n:]
		return n, nil
	case s.err != nil:
		return 0, s.err
	case s.Whole:
		return 0, io.EOF
	}
	return s.rest.Read(p)
}

// Extend lengthens the head before any reading, up to the limit on a line, and reports whether it could.
// An error waits for the reader.
func (s *Source) Extend() bool {
	size := min(4*len(s.Head), s.Reading.Limits.LineBytes)
	if s.Whole || s.err != nil || size <= len(s.Head) {
		return false
	}
	if s.err = s.Reading.Reserve(int64(size)); s.err != nil {
		return false
	}
	head := append(make([]byte, 0, size), s.Head...)
	var n int
	n, s.Whole, s.err = Fill(s.rest, head[len(head):size])
	s.Head = head[:len(head)+n]
	s.unread = s.Head
	return true
}

// ReadAll holds the whole file, for the formats whose table of contents comes last.
// It stops once it has more than most bytes.
func (s *Source) ReadAll(most int64) (data []byte, err error) {
	for ended := false; !ended && int64(len(data)) <= most; {
		if data, err = RoomFor(data, len(s.Head)+1, &s.Reading.Memory); err != nil {
			return nil, err
		}
		var size int
		if size, ended, err = Fill(s, data[len(data):cap(data)]); err != nil {
			return nil, err
		}
		data = data[:len(data)+size]
	}
	return data, nil
}

// Layer makes s read from what wrap returns, which may itself read from what s was before.
func (s *Source) Layer(wrap func(inner io.Reader) (io.Reader, error)) error {
	inner := new(*s)
	*s = Source{inner: inner, Reading: inner.Reading, Decoded: inner.Decoded}
	r, err := wrap(inner)
	if err != nil {
		return err
	}
	return s.start(r)
}

func (s *Source) start(r io.Reader) error {
	s.rest, s.buffer = r, headPool.Get().(*[HeadBytes]byte)
	n, ended, err := Fill(r, s.buffer[:])
	s.Head, s.unread, s.Whole = s.buffer[:n], s.buffer[:n], ended
	return err
}

// Close gives back the buffers of all layers. It does not close the body.
func (s *Source) Close() {
	for ; s != nil; s = s.inner {
		if s.cleanUp != nil {
			s.cleanUp()
		}
		if s.buffer != nil {
			headPool.Put(s.buffer)
		}
		s.cleanUp, s.buffer = nil, nil
	}
}

// Fill reads until p is full or r ends.
func Fill(r io.Reader, p []byte) (n int, ended bool, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = r.Read(p[n:])
		n += more
	}
	if err == io.EOF {
		return n, true, nil
	}
	return n, false, err
}

// Decode makes s give UTF-8 text whose lines end in a line feed.
func (s *Source) Decode() error {
	charset := s.Reading.Options.Charset
	var err error
	switch text, marked := bytes.CutPrefix(s.Head, []byte("\xef\xbb\xbf")); {
	case marked:
		s.Head, s.unread, s.Decoded = text, text, true
	case bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")):
		err = s.transcode("utf-16", unicode.UTF8)
	case charset != "":
		err = s.DecodeAs(charset)
	}
	if err != nil {
		return err
	}
	if before, _, found := bytes.Cut(s.Head, []byte{0}); found {
		line := int64(bytes.Count(before, []byte("\n"))) + 1
		return Errorf(line, CodeText, "there is a zero byte, which text does not hold: remove it, save the file as UTF-8, or name its encoding, as in charset=utf-16le")
	}
	inside := s.Head[:max(len(s.Head)-1, 0)]
	if bytes.IndexByte(inside, '\n') < 0 && bytes.IndexByte(inside, '\r') >= 0 {
		return s.transform(returnsToFeeds{})
	}
	return nil
}

// DecodeAs converts from the encoding that has this WHATWG name.
func (s *Source) DecodeAs(charset string) error {
	from, err := htmlindex.Get(charset)
	if err != nil {
		return Errorf(0, CodeText, "the encoding %s is unknown: name another with charset", Excerpt(charset))
	}
	return s.transcode(charset, from)
}

// transcode lets a byte-order mark overrule the encoding.
func (s *Source) transcode(name string, from encoding.Encoding) error {
	s.Decoded, s.Reading.transcoded, s.Reading.Info.ReadAs.Charset = true, true, name
	return s.transform(unicode.BOMOverride(from.NewDecoder()))
}

func (s *Source) transform(t transform.Transformer) error {
	return s.Layer(func(inner io.Reader) (io.Reader, error) { return transform.NewReader(inner, t), nil })
}

// returnsToFeeds mends the line ends of Excel's "CSV (Macintosh)".
type returnsToFeeds struct{ transform.NopResetter }

func (returnsToFeeds) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	n := copy(dst, src)
	for i, c := range dst[:n] {
		if c == '\r' {
			dst[i] = '\n'
		}
	}
	if n < len(src) {
		err = transform.ErrShortDst
	}
	return n, n, err
}
