package server

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/views"
)

func (v *openView) offerDownloads(review *views.Review) {
	base, query := "/api/v1"+model.ReviewPath(v.id), "?view="+url.QueryEscape(v.view.Name)
	v.images = base + "/content" + query
	review.ArchiveURL, review.Images = base+"/archive", v.images
	review.Downloads = &views.Downloads{HTML: base + "/html" + query}
	if v.view.State == archive.StateReady {
		review.Downloads.Patch = base + "/patch" + query
	}
	if carry.Carries(v.description) {
		review.Notes = append(slices.Clip(review.Notes), carry.Notice)
	}
}

// withComments extends the archive by the caller's view of the comments, if the query asks for that.
func (s *server) withComments(handle func(echo.Context, *storedReview) error) func(echo.Context, *storedReview) error {
	return func(c echo.Context, stored *storedReview) error {
		wanted, err := flag(c.QueryParams(), "comments")
		if wanted {
			stored.source, err = s.hub.WithComments(c.Request().Context(), callerOf(c), stored.Review, stored.source)
			stored.reader = s.hub.Driver.Open(stored.source)
		}
		if err != nil {
			return err
		}
		return handle(c, stored)
	}
}

func (s *server) downloadHTML(c echo.Context, stored *storedReview) error {
	return s.download(c, stored.ID+".html", echo.MIMETextHTMLCharsetUTF8, func(w io.Writer) error {
		return WriteHTML(c.Request().Context(), w, stored.source, stored.reader, c.QueryParam("view"))
	})
}

func (s *server) downloadViewer(c echo.Context) error {
	return s.download(c, "quire-viewer.html", echo.MIMETextHTMLCharsetUTF8, func(w io.Writer) error {
		return WriteViewer(c.Request().Context(), w)
	})
}

func (s *server) downloadPatch(c echo.Context, stored *storedReview) error {
	v, err := openViewOf(c, stored)
	if err != nil {
		return err
	}
	if err := v.needPatch(); err != nil {
		return err
	}
	return s.download(c, stored.ID+"-"+v.view.Name+".patch", "application/octet-stream", func(w io.Writer) error {
		return driver.Classify(pack.WritePatch(w, stored.source, v.view.Name))
	})
}

func (v *openView) needPatch() error {
	if v.view.State != archive.StateReady {
		return model.Errorf(model.CodeNotFound, "the %s view has no patch: %s", v.view.Name, cmp.Or(v.view.Reason, v.view.State))
	}
	return nil
}

// download streams a file. A failure on the way breaks the connection, so that no client takes a part for the whole.
func (s *server) download(c echo.Context, name, contentType string, write func(io.Writer) error) error {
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
