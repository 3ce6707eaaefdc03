package api

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzhttp"
	"github.com/klauspost/compress/gzip"

	"github.com/eigencut/eigencut/internal/table"
)

const (
	downloadBuffer = 64 << 10
	// connectionBytes covers a connection's goroutines and the buffers of net/http.
	connectionBytes = 32 << 10
	// compressorBytes covers gzip and zstd at their fastest.
	compressorBytes = 2 << 20

	// Up to smallRows, an answer goes into the socket at once, and compression would save no packet.
	smallRows = 64
	// Up to serialRows, one core encodes an answer sooner than several would start to.
	serialRows = 1 << 14
)

const varies = "Accept, Accept-Encoding"

var downloadBuffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, downloadBuffer) }}

var compressed = func() func(http.Handler) http.HandlerFunc {
	wrap, err := gzhttp.NewWrapper(gzhttp.CompressionLevel(gzip.BestSpeed))
	if err != nil {
		panic(err)
	}
	return wrap
}()

// downloadBytes is the memory that every download holds, for as long as its client takes.
func downloadBytes(format table.Format) int64 {
	return downloadBuffer + format.BufferBytes() + connectionBytes
}

// reserveDownload may be called again.
func (c *call) reserveDownload(format table.Format) (err error) {
	if !c.downloadReserved {
		err = c.memory.Reserve(downloadBytes(format))
		c.downloadReserved = err == nil
	}
	return err
}

// download answers 200 with what write produces, which is up to the given number of rows.
// Compression and parallel encoding take far more memory than the rest, so a download gets them only if that is spare.
func (c *call) download(format table.Format, rows int, write func(io.Writer, table.Options) error) (err error) {
	compress := false
	if rows > smallRows {
		if err := c.reserveDownload(format); err != nil {
			return err
		}
		compressible := format != table.Parquet // which compresses its own pages
		compress = compressible && c.Request.Header.Get("Accept-Encoding") != "" && c.memory.ReserveSpare(compressorBytes)
	}
	encoding := c.options.Table(format)
	encoding.Parallel = rows > serialRows && c.memory.ReserveSpare(table.ParallelBytes())
	serve := func(w http.ResponseWriter, _ *http.Request) {
		err = c.stream(w, format, func(w io.Writer) error { return write(w, encoding) })
	}
	if compress {
		compressed(http.HandlerFunc(serve)).ServeHTTP(c.exchange, c.Request)
	} else {
		serve(c.exchange, c.Request)
	}
	return err
}

// stream gathers small writes into large ones. An answer that fits the buffer goes out with its length,
// and an error up to that point can still be answered with a problem. A later error breaks the connection,
// so that no client takes half for the whole.
func (x *exchange) stream(w http.ResponseWriter, format table.Format, write func(io.Writer) error) error {
	buffer := downloadBuffers.Get().(*bufio.Writer)
	buffer.Reset(w)
	defer func() {
		buffer.Reset(nil)
		downloadBuffers.Put(buffer)
	}()
	w.Header().Set("Content-Type", contentType(format))
	w.Header().Set("Vary", varies)
	if err := write(buffer); err != nil {
		if x.Status != 0 {
			x.Abort() // before a compressor can write its trailer
		}
		return err
	}
	if x.Status == 0 {
		w.Header().Set("Content-Length", strconv.Itoa(buffer.Buffered()))
		w.WriteHeader(http.StatusOK)
	}
	return buffer.Flush()
}

// unchanged tags the answer to a GET of something immutable, and answers 304 if the client has it.
// The tag is weak because it stands for every compression of the same rows.
func (x *exchange) unchanged(identity string, format table.Format) bool {
	r := x.Request
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return false
	}
	digest := sha256.Sum256([]byte(identity + " " + string(format) + " " + x.route + "?" + r.URL.RawQuery))
	tag := `"` + hex.EncodeToString(digest[:12]) + `"`
	x.Header().Set("Etag", "W/"+tag)
	// @name moves on, and jobs are deleted, so a cache must always ask.
	x.Header().Set("Cache-Control", "private, no-cache")
	for _, held := range r.Header["If-None-Match"] {
		if held == "*" || strings.Contains(held, tag) {
			x.Header().Set("Vary", varies)
			x.WriteHeader(http.StatusNotModified)
			return true
		}
	}
	return false
}
