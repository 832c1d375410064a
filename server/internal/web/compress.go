package web

import (
	"cmp"
	"mime"
	"net/http"
	"strconv"
	"strings"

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
