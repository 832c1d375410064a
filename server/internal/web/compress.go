package web

import (
	"bytes"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/labstack/echo/v4"
)

const minCompressedBytes = 1024

// A compressor is large, so a request has one only while it compresses: not while it waits for an engine or a slow client.
var compressors = sync.Pool{New: func() any {
	compressor, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
	return compressor
}}

// Compress sends a reply with gzip if the client takes that. The handler's first write decides whether it is worth it.
func Compress(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		response := c.Response()
		response.Header().Add(echo.HeaderVary, echo.HeaderAcceptEncoding)
		if !strings.Contains(c.Request().Header.Get(echo.HeaderAcceptEncoding), "gzip") {
			return next(c)
		}
		held := &heldReply{ResponseWriter: response.Writer}
		response.Writer = held
		defer func() {
			response.Writer = held.ResponseWriter
			held.send()
		}()
		return next(c)
	}
}

// A heldReply keeps what a handler writes until it has returned.
type heldReply struct {
	http.ResponseWriter
	status     int // 0 until the handler replies
	body       bytes.Buffer
	compressor *gzip.Writer
}

func (r *heldReply) WriteHeader(status int) { r.status = status }

func (r *heldReply) Write(data []byte) (int, error) {
	if r.compressor == nil && r.body.Len() == 0 && len(data) >= minCompressedBytes {
		r.body.Grow(len(data) / 6)
		r.compressor = compressors.Get().(*gzip.Writer)
		r.compressor.Reset(&r.body)
	}
	if r.compressor == nil {
		return r.body.Write(data)
	}
	return r.compressor.Write(data)
}

func (r *heldReply) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (r *heldReply) send() {
	if r.status == 0 {
		return
	}
	if r.compressor != nil {
		_ = r.compressor.Close() // writing to a buffer cannot fail
		r.compressor.Reset(nil)
		compressors.Put(r.compressor)
		r.Header().Set(echo.HeaderContentEncoding, "gzip")
		r.Header().Set(echo.HeaderContentLength, strconv.Itoa(r.body.Len()))
	}
	r.ResponseWriter.WriteHeader(r.status)
	_, _ = r.body.WriteTo(r.ResponseWriter) // a client that has left needs no reply
}
