package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/explain/packages"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/shared/archive"
)

func TestDependenciesArePagedAndNeverTakenFromAnUpload(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	claim := archive.Extension{Name: "explanation/0/packages", Data: []byte(`{"packages": []}`)}
	forged, err := pack.Extend(patchtest.Source(patchtest.Upgrade(t)), claim)
	s.Must(err)
	packed := make([]byte, forged.Size)
	_, err = forged.Bytes.ReadAt(packed, 0)
	s.Must(err)
	id := s.Publish(model.Publication{Room: "shop"}, packed)

	at := "/api/v1/reviews/" + id + "/dependencies?limit=20"
	first := servertest.JSON[packages.Page](s, http.StatusOK, "GET", at, "")
	if len(first.Packages) != 20 || first.Packages[0].Name != "z<img>" || first.NextCursor == nil {
		t.Fatalf("first page: %+v", first)
	}
	last := servertest.JSON[packages.Page](s, http.StatusOK, "GET", at+"&cursor="+*first.NextCursor, "")
	if len(last.Packages) != 6 || len(last.Lockfiles) != 0 || last.NextCursor != nil || last.Totals.Changed != 26 {
		t.Errorf("last page: %+v", last)
	}

	overview := model.ReviewPath(id) + "/overview"
	for address, wants := range map[string][]string{
		overview:                  {"26 packages changed; 1 to check first.", "z&lt;img&gt;", "Downgrade from 2.0.0 to 1.0.0."},
		overview + "?packages=20": {`data-package="p24"`},
	} {
		page := s.Get(address).Body
		for _, want := range wants {
			if !strings.Contains(page, want) {
				t.Errorf("%s lacks %q", address, want)
			}
		}
	}
}
