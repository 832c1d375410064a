package server

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/static"
	"github.com/quire-review/quire/views"
)

// publishAssets routes each static file at a URL that holds a hash of its content, so browsers may keep it for good.
func publishAssets(route func(path string, handler echo.HandlerFunc)) views.Assets {
	publish := func(name, contentType string, gzipped []byte) string {
		hash := sha256.Sum256(gzipped)
		path := fmt.Sprintf("/static/%x/%s", hash[:8], name)
		route(path, serveAsset(contentType, gzipped))
		return path
	}
	return views.Assets{
		Style:  publish("page.css", "text/css; charset=utf-8", compressed(static.Style())),
		Script: publish("page.js", "text/javascript; charset=utf-8", compressed(static.Script())),
		Worker: publish("worker.js", "text/javascript; charset=utf-8", compressed(static.Worker())),
		Icon:   publish("icon.svg", "image/svg+xml", compressed(static.Icon())),
		Engine: publish("engine.wasm", "application/wasm", static.Engine()),
	}
}

func serveAsset(contentType string, gzipped []byte) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
		header.Set("Vary", "Accept-Encoding")
		if strings.Contains(c.Request().Header.Get("Accept-Encoding"), "gzip") {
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

func compressed(content []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(content) // writing to a buffer cannot fail
	_ = w.Close()
	return out.Bytes()
}
