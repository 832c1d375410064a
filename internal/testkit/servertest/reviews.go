package servertest

import (
	"bytes"
	"io"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/server"
)

// Publish stores a patch or an archive, and returns the review's id.
func (s *Site) Publish(p model.Publication, body []byte) string {
	s.T.Helper()
	outcome, err := s.Hub.Publish(s.T.Context(), model.Owner, p, bytes.NewReader(body))
	s.Must(err)
	return outcome.Review.ID
}

// PublishTurn publishes Patch, and returns the review's id.
func (s *Site) PublishTurn(room, agent, summary string) string {
	s.T.Helper()
	return s.Publish(model.Publication{Room: room, Agent: agent, Summary: summary}, []byte(Patch))
}

// Keep stores an archive as quire view does: unverified, and in no room.
func (s *Site) Keep(archive []byte) (id string) {
	s.T.Helper()
	review, err := s.Hub.KeepView(s.T.Context(), model.Series{}, func(w io.Writer) (pack.Result, error) {
		_, err := w.Write(archive)
		return pack.Result{}, err
	})
	s.Must(err)
	return review.ID
}

// ReviewLink returns the address that signs the site's caller in and opens a review.
func (s *Site) ReviewLink(id string) string {
	return s.Origin + "/reviews/" + id + "?key=" + s.Key
}

// KeptReview is a site with one review that it keeps.
type KeptReview struct {
	*Site
	// ID names the review, PagePath its page and APIPath its place in the API.
	ID, PagePath, APIPath string
}

// Serve keeps an archive on a new site.
func Serve(t testing.TB, archive []byte) *KeptReview {
	t.Helper()
	return Start(t, Options{}).Serve(archive)
}

// Serve keeps an archive.
func (s *Site) Serve(archive []byte) *KeptReview {
	s.T.Helper()
	id := s.Keep(archive)
	return &KeptReview{Site: s, ID: id, PagePath: "/reviews/" + id, APIPath: "/api/v1/reviews/" + id}
}

// Export returns the HTML file of an archive.
func Export(t testing.TB, packed []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	source := patchtest.Source(packed)
	if err := server.WriteHTML(t.Context(), &out, source, driver.New(driver.Native()).Open(source), ""); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}
