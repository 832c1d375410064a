package rest

import (
	"errors"
	"io"
	"mime"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/prerender"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/shared/archive"
)

// downloadPatience is long, since a browser does not ask for a download again.
const downloadPatience = 10 * time.Minute

func (s *API) downloadArchive(c *web.Context, stored *opened.Archive) error {
	analysis, err := web.Flag(c.QueryParams(), "analysis")
	if err != nil {
		return err
	}
	comments, err := web.Flag(c.QueryParams(), "comments")
	if err != nil {
		return err
	}
	send := func(source driver.Source, verify func() error) error {
		return serveRanges(c, fileNameOf(stored.Review)+".quire", source, verify)
	}
	if analysis || comments {
		return s.sendForOffline(c, stored, send)
	}
	return send(stored.Source, func() error { return hub.VerifyArchive(stored.ID, stored.Source) })
}

// A sender sends an archive. verify reads all the stored bytes of that, and fails if they are damaged.
type sender func(source driver.Source, verify func() error) error

// sendForOffline sends the archive with its analysis, and with the caller's view of the comments if the query asks.
func (s *API) sendForOffline(c *web.Context, stored *opened.Archive, send sender) error {
	source := stored.Source
	verify := func() error { return hub.VerifyArchive(stored.ID, stored.Source) }
	analysed, err := s.analysed(c, stored.StoredReview, downloadPatience)
	leftToBrowser := model.HasCode(err, model.CodeAnalysisFailed) && !claimsAnalysis(c, stored)
	if err == nil {
		defer analysed.Close()
		source = analysed.Source
		verify = func() error { return errors.Join(hub.VerifyArchive(stored.ID, stored.Source), analysed.Verify()) }
	} else if !leftToBrowser {
		return err
	}
	if source, err = s.Hub.WithCommits(c.Ctx, stored.StoredReview, source); err != nil {
		return err
	}
	comments, err := web.Flag(c.QueryParams(), "comments")
	if comments {
		source, err = s.Hub.WithComments(c.Ctx, c.Caller, stored.StoredReview, source)
	}
	if err != nil {
		return err
	}
	return send(source, verify)
}

// claimsAnalysis reports whether a download of the stored bytes would show an analysis that came from the sender.
func claimsAnalysis(c *web.Context, stored *opened.Archive) bool {
	description, _ := stored.Reader.Describe(c.Ctx) // the download reports what cannot be read
	return slices.ContainsFunc(description.Views, func(view driver.ViewSummary) bool { return view.Analysed })
}

func (s *API) downloadHTML(c *web.Context, stored *opened.Archive) error {
	return s.sendForOffline(c, stored, func(source driver.Source, verify func() error) error {
		if err := verify(); err != nil {
			return err
		}
		return s.download(c, fileNameOf(stored.Review)+".html", echo.MIMETextHTMLCharsetUTF8, func(w io.Writer) error {
			return prerender.WriteHTML(c.Ctx, w, source, s.Hub.Driver.Open(source), c.QueryParam("view"))
		})
	})
}

func (s *API) downloadViewer(c *web.Context) error {
	return s.download(c, "quire-viewer.html", echo.MIMETextHTMLCharsetUTF8, func(w io.Writer) error {
		return prerender.WriteViewer(c.Ctx, w)
	})
}

func (s *API) downloadPatch(c *web.Context, stored *opened.Archive) error {
	v, err := stored.QueriedView(c)
	if err != nil {
		return err
	}
	if err := v.NeedPatch(); err != nil {
		return err
	}
	name := fileNameOf(stored.Review)
	if len(stored.Views) > 1 || v.View.Name != archive.Contribution {
		name += "-" + v.View.Name
	}
	return s.download(c, name+".patch", "application/octet-stream", func(w io.Writer) error {
		return driver.Classify(pack.WritePatch(w, stored.Source, v.View.Name))
	})
}

// download streams a file. A failure on the way breaks the connection, so that no client takes a part for the whole.
func (s *API) download(c *web.Context, name, contentType string, write func(io.Writer) error) error {
	response := c.Response()
	attach(response.Header(), name, contentType)
	err := write(response)
	if err == nil {
		return nil
	}
	if response.Committed {
		if c.Ctx.Err() == nil {
			s.Hub.Log.Warn("a download broke off", "file", name, "error", err)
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
