package web

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzhttp"
	"github.com/klauspost/compress/gzip"
	"github.com/labstack/echo/v4"
)

// NewCompression returns middleware that sends a reply of 1 KiB or more with gzip, if the client takes that.
func NewCompression() (echo.MiddlewareFunc, error) {
	wrap, err := gzhttp.NewWrapper(gzhttp.CompressionLevel(gzip.BestSpeed), gzhttp.EnableZstd(false))
	if err != nil {
		return nil, err
	}
	// echo.WrapMiddleware would leave the closed compressor in place for the error handler to write to.
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) (err error) {
			response := c.Response()
			connection := response.Writer
			defer func() { response.Writer = connection }()
			wrap(http.HandlerFunc(func(compressor http.ResponseWriter, _ *http.Request) {
				response.Writer = compressor
				err = next(c)
			})).ServeHTTP(connection, c.Request())
			return err
		}
	}, nil
}

const (
	// Smaller pages are compressed in less time than they are drawn.
	minKeptPageBytes = 32 << 10
	maxKeptBytes     = 16 << 20
)

var (
	// compressedPages is keyed by a hash of all of a page's bytes, so no reader can get another's page, or a stale one.
	compressedPages = NewCache[[2]uint64, []byte](maxKeptBytes)
	pageSeeds       = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}
	compressors     = sync.Pool{New: func() any {
		compressor, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
		return compressor
	}}
)

// SendPage answers with HTML. A large page that was sent a moment ago is not compressed again.
func SendPage(c echo.Context, status int, html []byte) error {
	if len(html) < minKeptPageBytes || !AcceptsGzip(c.Request().Header) {
		return c.HTMLBlob(status, html)
	}
	key := [2]uint64{maphash.Bytes(pageSeeds[0], html), maphash.Bytes(pageSeeds[1], html)}
	compressed, kept := compressedPages.Get(key)
	if !kept {
		compressed = compress(html)
		compressedPages.Add(key, compressed, cap(compressed))
	}
	header := c.Response().Header()
	header.Set(echo.HeaderContentEncoding, "gzip")
	header.Set(echo.HeaderContentLength, strconv.Itoa(len(compressed)))
	header.Set(echo.HeaderVary, echo.HeaderAcceptEncoding)
	return c.HTMLBlob(status, compressed)
}

func compress(html []byte) []byte {
	compressor := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)
	out := bytes.NewBuffer(make([]byte, 0, len(html)/8))
	compressor.Reset(out)
	_, _ = compressor.Write(html) // a buffer takes every write
	_ = compressor.Close()
	return out.Bytes()
}

// AcceptsGzip is for bytes that are compressed ahead of time, which gzhttp cannot serve.
func AcceptsGzip(header http.Header) bool {
	for offer := range strings.SplitSeq(strings.Join(header.Values("Accept-Encoding"), ","), ",") {
		if coding, params, _ := mime.ParseMediaType(offer); coding == "gzip" {
			weight, _ := strconv.ParseFloat(cmp.Or(params["q"], "1"), 64) // 0 if it is no number
			return weight > 0
		}
	}
	return false
}
