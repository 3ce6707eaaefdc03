package edgelist

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/eigencut/eigencut/internal/engine/parallel"
	"github.com/eigencut/eigencut/internal/graphio/input"
)

const (
	chunkBytes = 128 << 10 // a chunk and its edges stay in a core's own cache
	chunkCost  = 16        // bytes of memory for a byte of text, while all its ids are new
	maxParsers = 8         // more would only wait for the goroutine that reads

	// Until a body has proved large, its chunks take little of the memory that small requests depend on.
	firstChunks, firstChunkBytes = 64, 24 << 10
)

// A chunk is a run of whole lines, with what was parsed from it.
//
// It is parsed on the guess that it starts with a row. The rare chunk that starts inside a quoted field
// is parsed again once its turn comes.
type chunk struct {
	rowParser
	text   []byte
	parsed chan *parallel.Panic // nil if all went well
}

var chunkPool = sync.Pool{New: func() any { return &chunk{parsed: make(chan *parallel.Panic, 1)} }}

func (r *listReader) newChunk() *chunk {
	c := chunkPool.Get().(*chunk)
	c.layout, c.limits = r.layout, &r.b.Limits
	return c
}

// recycle drops the buffers that a long line has blown up.
func (c *chunk) recycle() {
	if cap(c.text) <= 2*chunkBytes && len(c.data) <= 2*chunkBytes {
		c.layout, c.limits, c.data = nil, nil, nil
		c.Detach()
		chunkPool.Put(c)
	}
}

func (c *chunk) parseAside() {
	defer func() {
		var failure *parallel.Panic
		if cause := recover(); cause != nil {
			failure = &parallel.Panic{Message: fmt.Sprint(cause), Stack: debug.Stack()}
		}
		c.parsed <- failure
	}()
	c.parse(c.text, 0)
}

// A pipeline parses chunks on all cores while the stream arrives. Only its owner reads, reserves and commits.
type pipeline struct {
	*listReader
	cutter     lineCutter
	ring       []*chunk // chunk number i is in ring[i%cap(ring)]
	sent, done int
	work       chan *chunk
	parsers    sync.WaitGroup
	started    int // parsers
}

func (r *listReader) readChunks(w *input.Window, fullSize int) error {
	depth := 2*min(runtime.GOMAXPROCS(0), maxParsers) + 1
	p := pipeline{
		listReader: r, cutter: lineCutter{Window: w, size: min(fullSize, firstChunkBytes)},
		ring: make([]*chunk, 0, depth), work: make(chan *chunk, depth),
	}
	defer p.stop()
	var readErr error
	for readErr == nil && !p.cutter.over() {
		// The oldest chunk goes first once it is ready, so that its ids are known to the next ones.
		for p.done < p.sent && (p.sent-p.done == depth || len(p.ring[p.done%depth].parsed) > 0) {
			if err := p.commitOldest(); err != nil {
				return err
			}
		}
		readErr = p.send(fullSize)
	}
	// A fault in the rows that did arrive comes before any later one.
	for p.done < p.sent {
		if err := p.commitOldest(); err != nil {
			return err
		}
	}
	if readErr == errLongLine {
		return r.b.Limits.LineTooLong(r.line)
	}
	return readErr
}

func (p *pipeline) send(fullSize int) (err error) {
	perByte := chunkCost + len(p.layout.prefixes[0]+p.layout.prefixes[1])/2
	switch {
	case p.sent < cap(p.ring):
		if err := p.b.Reserve(int64(perByte * p.cutter.size)); err != nil {
			return err
		}
		p.ring = append(p.ring, p.newChunk())
	case p.sent == firstChunks:
		if err := p.b.Reserve(int64(len(p.ring) * perByte * (fullSize - p.cutter.size))); err != nil {
			return err
		}
		p.cutter.size = fullSize
	}
	c := p.ring[p.sent%cap(p.ring)]
	if c.text, err = p.cutter.next(c.text); err == nil {
		p.b.Prepare(&c.EdgeBuffer)
		p.parse(c)
		p.sent++
	}
	return err
}

func (p *pipeline) parse(c *chunk) {
	// A small chunk of numbers takes less time to parse than another thread takes to wake.
	if p.sent < firstChunks && p.layout.numbers && p.layout.weight < 0 {
		c.parseAside()
		return
	}
	if p.started < cap(p.ring)/2 {
		p.started++
		p.parsers.Go(func() {
			for c := range p.work {
				c.parseAside()
			}
		})
	}
	p.work <- c
}

func (p *pipeline) commitOldest() error {
	c := p.ring[p.done%cap(p.ring)]
	if failure := <-c.parsed; failure != nil {
		panic(failure)
	}
	p.done++
	return p.commit(c)
}

func (p *pipeline) stop() {
	close(p.work)
	p.parsers.Wait()
	for _, c := range p.ring {
		if len(c.parsed) == 0 {
			c.recycle()
		}
	}
}

var errLongLine = errors.New("the line is too long")

// A lineCutter cuts a stream after line ends.
type lineCutter struct {
	*input.Window
	size  int
	spare []byte
}

func (c *lineCutter) over() bool { return c.Ended && c.Pos == len(c.Data) }

// next fills the buffer with whole lines, or with one long one. Its error is errLongLine if that passes the limit.
func (c *lineCutter) next(buffer []byte) ([]byte, error) {
	buffer = buffer[:0]
	for size, cutAt := c.size, bytes.LastIndexByte; ; size, cutAt = 2*size, bytes.IndexByte {
		if cap(buffer) < size {
			if err := c.Reserve(int64(size)); err != nil {
				return buffer, err
			}
			buffer = append(make([]byte, 0, size), buffer...)
		}
		held := copy(buffer[len(buffer):size], c.Data[c.Pos:])
		buffer, c.Pos = buffer[:len(buffer)+held], c.Pos+held
		fromWindow := c.Pos < len(c.Data) || c.Ended
		if !fromWindow {
			n, ended, err := input.Fill(c.Rest, buffer[len(buffer):size])
			if buffer, c.Ended = buffer[:len(buffer)+n], ended; err != nil {
				return buffer, err
			}
		}
		switch cut := cutAt(buffer, '\n') + 1; {
		case cut > 0 && fromWindow:
			c.Pos -= len(buffer) - cut
			return buffer[:cut], nil
		case cut > 0:
			c.spare = append(c.spare[:0], buffer[cut:]...)
			c.Data, c.Pos = c.spare, 0
			return buffer[:cut], nil
		case c.over():
			return buffer, nil
		case len(buffer) > c.Limits.LineBytes:
			return buffer, errLongLine
		}
	}
}
