package hub_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/shared/archive"
)

// newSide gives the whole of the file that servertest.Patch changes.
type newSide struct{}

func (newSide) Content(string, bool, int64) ([]byte, bool, error) {
	return []byte("one\ntwo\nthree\nfour\nfive\n"), true, nil
}

func (newSide) Size(string, bool) (int64, bool, error) { return 0, false, nil }

// view keeps servertest.Patch as quire view would, with whatever enrich adds.
func view(site *servertest.Site, title string, enrich func(*pack.Spec)) model.StoredReview {
	site.T.Helper()
	spec := pack.Spec{Views: []pack.ViewSpec{{Patch: strings.NewReader(servertest.Patch)}}}
	spec.Manifest.Title = title
	enrich(&spec)
	review, err := site.Hub.KeepView(site.T.Context(), model.Series{}, func(w io.Writer) (pack.Result, error) {
		return pack.Write(site.T.Context(), driver.New(driver.Native()), w, spec)
	})
	site.Must(err)
	return review
}

func plain(*pack.Spec) {}

func withContents(spec *pack.Spec) { spec.Views[0].Contents = newSide{} }

func TestAViewIsNeverReplacedByAPoorerOne(t *testing.T) {
	attributes := func() (map[string]string, error) { return map[string]string{"a.txt": "generated"}, nil }
	for name, enrich := range map[string]func(*pack.Spec){
		"contents":   withContents,
		"attributes": func(spec *pack.Spec) { spec.Views[0].Attributes = attributes },
		"extension":  func(spec *pack.Spec) { spec.Extensions = []archive.Extension{{Name: "x", Data: []byte("y")}} },
		"message":    func(spec *pack.Spec) { spec.Manifest.Summary = "Why" },
		"branch":     func(spec *pack.Spec) { spec.Views[0].Info.Branch = "main" },
	} {
		t.Run(name, func(t *testing.T) {
			site := servertest.Start(t, servertest.Options{})
			first := view(site, "first", plain)
			for _, step := range []struct {
				title  string
				enrich func(*pack.Spec)
				want   string
			}{{"richer", enrich, "richer"}, {"poorer", plain, "richer"}, {"as rich", enrich, "as rich"}} {
				if got := view(site, step.title, step.enrich); got.ID != first.ID || got.Title != step.want {
					t.Errorf("%s: got %s %q, want %s %q", step.title, got.ID, got.Title, first.ID, step.want)
				}
			}
		})
	}
}

func TestAThreadOnAnExpandedLineOutlastsOtherViewsOfItsChange(t *testing.T) {
	site := servertest.Start(t, servertest.Options{})
	id := view(site, "from git", withContents).ID
	servertest.JSON[model.CreatedComment](site, http.StatusCreated, http.MethodPost,
		"/api/v1/reviews/"+id+"/comments", `{"path":"a.txt","line":5,"body":"Why?"}`)
	wantPlaced := func(after string) {
		t.Helper()
		if place := site.Threads(id)[0].Place; place == nil || place.Line != 5 {
			t.Errorf("after %s, the thread stands at %+v", after, place)
		}
	}
	view(site, "a patch", plain)
	wantPlaced("a plain patch")

	site.Must(site.Hub.Purge(t.Context(), model.Owner, id))
	view(site, "a patch", plain)
	if place := site.Threads(id)[0].Place; place != nil {
		t.Errorf("without contents, the thread stands at %+v", place)
	}
	view(site, "from git again", withContents)
	wantPlaced("the contents came back")
}

func TestAViewReplacesOneWhoseArchiveIsLost(t *testing.T) {
	site := servertest.Start(t, servertest.Options{})
	site.Must(site.Hub.Blobs.Delete(t.Context(), view(site, "lost", withContents).Blob))
	if got := view(site, "plain", plain).Title; got != "plain" {
		t.Errorf("got %q", got)
	}
}
