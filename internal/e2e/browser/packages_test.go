package browser_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/browsertest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/shared/archive"
)

func TestAFoldedLockfileLeadsToItsPackages(t *testing.T) {
	t.Parallel()
	tab := browsertest.New(t)
	packed := patchtest.Upgrade(t)
	s := servertest.Serve(t, packed)
	analysed, err := pack.Analyse(t.Context(), driver.New(driver.Native()), patchtest.Source(packed), nil)
	s.Must(err)
	export := func(source driver.Source) string {
		data, err := io.ReadAll(io.NewSectionReader(source.Bytes, 0, source.Size))
		s.Must(err)
		path := filepath.Join(t.TempDir(), "review.html")
		s.Must(os.WriteFile(path, servertest.Export(t, data), 0o600))
		return browsertest.FileURL(path)
	}
	const names = `[...document.querySelectorAll("[data-package] th")].map((name) => name.textContent).join()`
	for _, address := range []string{s.ReviewLink(s.ID), export(analysed)} {
		tab.Navigate(address)
		tab.Wait(says("26 packages changed; 1 to check first."))
		tab.Click("[data-packages] + button")
		tab.Wait(names + `.startsWith("z<img>,p00,") && ` + says("Downgrade from 2.0.0 to 1.0.0."))
		tab.Click(`[aria-label="Pages of packages"] button:last-child`)
		tab.Wait(names + ` === "p19,p20,p21,p22,p23,p24"`)
	}

	forged, err := pack.Extend(
		analysed,
		archive.Extension{Name: "explanation/0/packages", Data: []byte(`{"lockfiles": 5}`)},
	)
	s.Must(err)
	for address, want := range map[string]string{
		export(patchtest.Source(packed)): "this page analysed the review itself",
		export(forged):                   "The packages could not be read",
	} {
		tab.Navigate(address)
		tab.Wait(`document.documentElement.dataset.engine === "ready"`)
		tab.Click("[data-open-overview]")
		tab.Wait(says(want))
	}
}
