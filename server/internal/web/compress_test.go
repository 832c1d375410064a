package web

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
)

func TestGzipGoesOnlyToAClientThatTakesIt(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("a line of a page\n", 1000)
	e := compressingServer(t, func(c echo.Context) error { return c.String(http.StatusTeapot, long) })
	for accepted, want := range map[string]bool{
		"":                        false,
		"identity":                false,
		"gzip":                    true,
		"GZIP":                    true,
		"gzip, deflate, br, zstd": true,
		"br;q=1, gzip;q=0.5":      true,
		"zstd":                    false,
		"gzip;q=0":                false,
		"br, gzip; q=0.000":       false,
		"gzip;q=none":             false,
		"notgzip":                 false,
	} {
		request, reply := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
		request.Header.Set("Accept-Encoding", accepted)
		if got := AcceptsGzip(request.Header); got != want {
			t.Errorf("AcceptsGzip(%q) = %v, want %v", accepted, got, want)
		}
		e.ServeHTTP(reply, request)
		var body io.Reader = reply.Body
		if encoding := reply.Header().Get("Content-Encoding"); (encoding == "gzip") != want {
			t.Fatalf("%q: got the encoding %q, want gzip to be %v", accepted, encoding, want)
		} else if want {
			var err error
			if body, err = gzip.NewReader(body); err != nil {
				t.Fatal(err)
			}
		}
		text, err := io.ReadAll(body)
		if err != nil || string(text) != long || reply.Code != http.StatusTeapot {
			t.Errorf("%q: got status %d, %d bytes and error %v", accepted, reply.Code, len(text), err)
		}
		if vary := reply.Header().Values("Vary"); !slices.Equal(vary, []string{"Accept-Encoding"}) {
			t.Errorf("%q: got Vary %q", accepted, vary)
		}
	}
}

func TestShortRepliesAndErrorsStayPlain(t *testing.T) {
	t.Parallel()
	for want, handle := range map[string]echo.HandlerFunc{
		"short":     func(c echo.Context) error { return c.String(http.StatusNotFound, "short") },
		"Not Found": func(echo.Context) error { return echo.ErrNotFound },
	} {
		request, reply := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
		request.Header.Set("Accept-Encoding", "gzip")
		compressingServer(t, handle).ServeHTTP(reply, request)
		encoding := reply.Header().Get("Content-Encoding")
		if reply.Code != http.StatusNotFound || encoding != "" || !strings.Contains(reply.Body.String(), want) {
			t.Errorf(
				"got status %d, encoding %q and %q, want a plain 404 with %q",
				reply.Code,
				encoding,
				reply.Body,
				want,
			)
		}
	}
}

func compressingServer(t *testing.T, handle echo.HandlerFunc) *echo.Echo {
	compress, err := NewCompression()
	if err != nil {
		t.Fatal(err)
	}
	e := echo.New()
	e.GET("/", handle, compress)
	return e
}

func TestLargePagesThatDifferInOneByteStayApart(t *testing.T) {
	t.Parallel()
	pageOf := func(reader string) string { return strings.Repeat("a line of a page\n", 3000) + reader }
	e := compressingServer(t, func(c echo.Context) error {
		return SendPage(c, http.StatusOK, []byte(pageOf(c.QueryParam("reader"))))
	})
	for _, reader := range []string{"a", "b", "a"} {
		request, reply := httptest.NewRequest(http.MethodGet, "/?reader="+reader, nil), httptest.NewRecorder()
		request.Header.Set("Accept-Encoding", "gzip")
		e.ServeHTTP(reply, request)
		body, err := gzip.NewReader(reply.Body)
		if err != nil {
			t.Fatal(err)
		}
		text, err := io.ReadAll(body)
		if vary := reply.Header().Values("Vary"); err != nil || string(text) != pageOf(reader) || len(vary) != 1 {
			t.Errorf("%s: got %d bytes, Vary %q and error %v", reader, len(text), vary, err)
		}
	}
}
