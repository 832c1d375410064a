// Package assets serves the scripts, styles and wasm modules of the pages.
package assets

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"hash/crc32"
	"net/http"
	"strconv"
	"sync"

	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/static"
	"github.com/quire-review/quire/views"
)

// Routes serves each static file at a URL that holds a hash of its content, so browsers may keep it for good.
func Routes() (routes []web.Route, urls views.Assets) {
	publish := func(name, contentType string, content []byte, gzipped func([]byte) []byte) string {
		path := fmt.Sprintf("/static/%08x/%s", crc32.ChecksumIEEE(content), name)
		// A one-shot command sets up these routes too, and never uses them.
		lazily := sync.OnceValue(func() []byte { return gzipped(content) })
		routes = append(routes, web.Get(path, web.Anyone, serveAsset(contentType, lazily)))
		return path
	}
	urls = views.Assets{
		Style:  publish("page.css", "text/css; charset=utf-8", static.Style(), gzipOf),
		Script: publish("page.js", "text/javascript; charset=utf-8", static.Script(), gzipOf),
		Worker: publish("worker.js", "text/javascript; charset=utf-8", static.Worker(), gzipOf),
		Icon:   publish("icon.svg", "image/svg+xml", static.Icon(), gzipOf),
		Engine: publish("engine.wasm", "application/wasm", static.Engine(), asItIs),
		Colour: publish("colour.wasm", "application/wasm", static.Colour(), asItIs),

		ColourWorker: publish("colour.js", "text/javascript; charset=utf-8", static.ColourWorker(), gzipOf),
	}
	return routes, urls
}

func serveAsset(contentType string, content func() []byte) web.Handler {
	return func(c *web.Context) error {
		gzipped, header := content(), c.Response().Header()
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
		header.Set("Vary", "Accept-Encoding")
		if web.AcceptsGzip(c.Request().Header) {
			header.Set("Content-Encoding", "gzip")
			header.Set("Content-Length", strconv.Itoa(len(gzipped)))
			return c.Blob(http.StatusOK, contentType, gzipped)
		}
		plain, err := gzip.NewReader(bytes.NewReader(gzipped))
		if err != nil {
			return fmt.Errorf("decompress a static file: %w", err)
		}
		return c.Stream(http.StatusOK, contentType, plain)
	}
}

func asItIs(gzipped []byte) []byte { return gzipped }

func gzipOf(content []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(content) // writing to a buffer cannot fail
	_ = w.Close()
	return out.Bytes()
}
