package input

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/bzip2"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Open starts on a body of the declared size, which may be 0, and unpacks it if it is compressed.
func Open(body io.Reader, size int64, r *Reading) (*Source, error) {
	if err := r.checkBody(size); err != nil {
		return nil, err
	}
	s := &Source{Reading: r}
	if err := s.open(body); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Source) open(body io.Reader) error {
	r := s.Reading
	counted := &bodyReader{body: body, reading: r}
	if err := s.start(counted); err != nil {
		return err
	}
	name, memory, unpack := s.compression()
	if unpack == nil {
		return nil
	}
	r.Info.ReadAs.Compression = name
	if err := r.Reserve(memory); err != nil {
		return err
	}
	return s.Layer(func(packed io.Reader) (io.Reader, error) {
		unpacked, err := unpack(packed)
		u := &unpackReader{unpacked: unpacked, reading: r, body: counted}
		if err != nil {
			return nil, u.explain(err)
		}
		return u, nil
	})
}

// compression returns the decompressor that the head calls for, or nil, and the memory that it needs.
func (s *Source) compression() (name string, memory int64, unpack func(io.Reader) (io.Reader, error)) {
	var frame zstd.Header
	switch {
	case bytes.HasPrefix(s.Head, []byte("\x1f\x8b")):
		return "gzip", 0, func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }
	case bytes.HasPrefix(s.Head, []byte("BZh")) && bytes.HasPrefix(s.Head[min(4, len(s.Head)):], []byte("1AY&SY")):
		const largestBlock = 4 * 900_000
		return "bzip2", largestBlock, func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }
	case frame.Decode(s.Head) != nil || frame.Skippable && frame.SkippableSize >= HeadBytes:
		return "", 0, nil
	}
	const usualWindow, largestWindow = 8 << 20, 128 << 20
	window := frame.WindowSize
	if frame.SingleSegment {
		window = frame.FrameContentSize
	}
	window = min(max(window, usualWindow), largestWindow)
	return "zstd", 2 * int64(window), func(r io.Reader) (io.Reader, error) {
		decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window), zstd.WithDecoderLowmem(false))
		if err == nil {
			s.cleanUp = decoder.Close
		}
		return decoder, err
	}
}

// A bodyReader counts and bounds the bytes as they arrive.
type bodyReader struct {
	body    io.Reader
	reading *Reading
	err     error
}

func (b *bodyReader) Read(p []byte) (int, error) {
	if b.err != nil {
		return 0, b.err
	}
	r := b.reading
	n, err := b.body.Read(p)
	r.bodyBytes += int64(n)
	if r.Progress != nil && n > 0 {
		r.Progress(r.bodyBytes)
	}
	if err != nil && err != io.EOF {
		err = &Error{Code: CodeIncomplete, Detail: "the upload broke off before its end: send it again", cause: err}
	}
	b.err = cmp.Or(r.Canceled(), r.checkBody(r.bodyBytes), err)
	return n, b.err
}

func (r *Reading) checkBody(size int64) error {
	if size <= r.Limits.BodyBytes {
		return nil
	}
	return Errorf(0, CodeTooLarge, "the body is larger than the limit of %d bytes: compress it with gzip or zstd, or send a smaller graph", r.Limits.BodyBytes)
}

// An unpackReader bounds what a decompressor gives.
type unpackReader struct {
	unpacked io.Reader
	reading  *Reading
	body     *bodyReader // nil if the packed data is in memory
}

// OpenMember reads a file of a zip archive within the limits.
func (r *Reading) OpenMember(file *zip.File) (io.Reader, error) {
	unpacked, err := file.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, Unread("a zip archive with another compression than Deflate", "unpack it and send the graph file itself")
	}
	u := &unpackReader{unpacked: unpacked, reading: r}
	if err != nil {
		return nil, u.explain(err)
	}
	return u, nil
}

func (u *unpackReader) Read(p []byte) (int, error) {
	n, err := u.unpacked.Read(p)
	if err := u.reading.Unpack(int64(n)); err != nil {
		return 0, err
	}
	if err != nil && err != io.EOF {
		return 0, u.explain(err)
	}
	return n, err
}

func (u *unpackReader) explain(err error) error {
	switch {
	case u.body != nil && u.body.err != nil && u.body.err != io.EOF:
		return u.body.err
	case errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return Errorf(0, CodeTooLarge, "the zstd window is larger than the limit: compress the file in one piece, without --long")
	}
	return Damaged(err)
}

// Damaged refuses compressed data that its library cannot unpack.
func Damaged(err error) error {
	return Errorf(0, CodeInvalid, "the compressed data is damaged, encrypted or cut short (%.200v): compress the file again, and send it with curl --data-binary", err)
}
