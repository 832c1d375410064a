package rest

import (
	"io"
	"mime"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/prerender"
	"github.com/quire-review/quire/server/internal/web"
)

// withComments extends the archive by the caller's view of the comments, if the query asks for that.
func (s *handlers) withComments(handle func(echo.Context, *opened.Archive) error) func(echo.Context, *opened.Archive) error {
	return func(c echo.Context, stored *opened.Archive) error {
		wanted, err := web.Flag(c.QueryParams(), "comments")
		if wanted {
			stored.Source, err = s.hub.WithComments(c.Request().Context(), access.CallerOf(c), stored.StoredReview, stored.Source)
			stored.Reader = s.hub.Driver.Open(stored.Source)
		}
		if err != nil {
			return err
		}
		return handle(c, stored)
	}
}

func (s *handlers) downloadHTML(c echo.Context, stored *opened.Archive) error {
	return s.download(c, stored.ID+".html", echo.MIMETextHTMLCharsetUTF8, func(w io.Writer) error {
		return prerender.WriteHTML(c.Request().Context(), w, stored.Source, stored.Reader, c.QueryParam("view"))
	})
}

func (s *handlers) downloadViewer(c echo.Context) error {
	return s.download(c, "quire-viewer.html", echo.MIMETextHTMLCharsetUTF8, func(w io.Writer) error {
		return prerender.WriteViewer(c.Request().Context(), w)
	})
}

func (s *handlers) downloadPatch(c echo.Context, stored *opened.Archive) error {
	v, err := stored.QueriedView(c)
	if err != nil {
		return err
	}
	if err := v.NeedPatch(); err != nil {
		return err
	}
	return s.download(c, stored.ID+"-"+v.View.Name+".patch", "application/octet-stream", func(w io.Writer) error {
		return driver.Classify(pack.WritePatch(w, stored.Source, v.View.Name))
	})
}

// download streams a file. A failure on the way breaks the connection, so that no client takes a part for the whole.
func (s *handlers) download(c echo.Context, name, contentType string, write func(io.Writer) error) error {
	response := c.Response()
	attach(response.Header(), name, contentType)
	err := write(response)
	if err == nil {
		return nil
	}
	if response.Committed {
		if c.Request().Context().Err() == nil {
			s.log.Warn("a download broke off", "file", name, "error", err)
		}
		panic(http.ErrAbortHandler)
	}
	response.Header().Del("Content-Disposition")
	response.Header().Del("Content-Type")
	return err
}

func attach(header http.Header, name, contentType string) {
	header.Set("Content-Type", contentType)
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
