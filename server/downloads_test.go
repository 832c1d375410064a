package server_test

import (
	"encoding/ascii85"
	"fmt"
	"html"
	"io"
	"math/rand/v2"
	"mime"
	"regexp"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/static"
)

func TestEveryLinkOfTheDownloadMenuGivesItsFile(t *testing.T) {
	t.Parallel()
	patch, _ := patchtest.Mixed()
	archive := patchtest.Pack(t, patch)
	s := servertest.Serve(t, archive)
	links := regexp.MustCompile(`href="([^"]+)">[^<]+<small>`).FindAllStringSubmatch(s.Get(s.PagePath).Body, -1)
	wants := []string{
		`data-path="src/f0.txt"`,
		string(archive),
		string(patch),
		`data-path="src/f0.txt"`,
		string(archive),
		`<input type="file"`,
	}
	if len(links) != len(wants) {
		t.Fatalf("the menu has the links %q", links)
	}
	for i, link := range links {
		reply := s.Get(html.UnescapeString(link[1]))
		if !strings.Contains(reply.Body, wants[i]) ||
			!strings.HasPrefix(reply.Header.Get("Content-Disposition"), "attachment") {
			t.Errorf("%s: got %s, %v", link[1], reply.Outcome(), reply.Header)
		}
	}
	for _, format := range []string{"/html", "/patch"} {
		reply := s.Get(s.APIPath + format + "?view=workspace")
		expect(t, reply, "404 not_found")
		if got := reply.Header.Get("Content-Disposition"); got != "" {
			t.Errorf("%s: an error would be saved as %s", format, got)
		}
	}
}

func TestEveryDownloadHasTheNameOfItsReview(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	review := "/api/v1/reviews/" + s.PublishTurn("r", "ada", `Größe: "a/b"`)
	for route, extension := range map[string]string{
		"/html": ".html", "/patch": ".patch", "/archive": ".quire", "/archive?comments=1": ".quire",
	} {
		_, fields, err := mime.ParseMediaType(s.Get(review + route).Header.Get("Content-Disposition"))
		if want := "Größe-a-b" + extension; fields["filename"] != want {
			t.Errorf("%s: got %q and %v, want %q", route, fields["filename"], err, want)
		}
	}
}

func TestAnHTMLFileHoldsItsArchiveAndLittleElse(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	var patch []byte
	for file := range 1500 { // long paths, and lines that grow the most when they are drawn
		patch = fmt.Appendf(patch, "--- /dev/null\n+++ b/%s%d\n@@ -0,0 +1,41 @@\n+", strings.Repeat("deep/", 60), file)
		for range 50 {
			patch = fmt.Appendf(patch, "%x", random.Uint64())
		}
		patch = append(patch, strings.Repeat("\n+"+strings.Repeat("\x01", 150), 40)+"\n"...)
	}
	archive := patchtest.Pack(t, patch)
	s := servertest.Serve(t, archive)
	file := s.Get(s.APIPath + "/html").Body
	if limit := len(archive)*14/10 + 6<<20; len(file) > limit {
		t.Errorf("the file has %d bytes, over %d", len(file), limit)
	}
	var embedded []byte
	for n := range strings.Count(file, `id="chunk-`) {
		_, text, _ := strings.Cut(file, fmt.Sprintf(`id="chunk-%d">`, n))
		text, _, _ = strings.Cut(text, "<")
		chunk, err := io.ReadAll(ascii85.NewDecoder(strings.NewReader(strings.ReplaceAll(text, "~", "<"))))
		s.Must(err)
		embedded = append(embedded, chunk...)
	}
	analysed := string(archive) + s.Get(s.APIPath+"/analysis").Body
	padding := "\x00\x00\x00"[:-len(analysed)&3]
	if string(embedded) != analysed+padding {
		t.Errorf("the chunks make %d bytes that are not the analysed archive's %d", len(embedded), len(analysed))
	}
}

func TestInlinedAssetsCannotEndTheirElement(t *testing.T) {
	t.Parallel()
	for _, asset := range [][]byte{static.OfflineScript(), static.Worker(), static.Style()} {
		if found := regexp.MustCompile(`(?i)</script|</style|<!--|\r`).Find(asset); found != nil {
			t.Errorf("an asset holds %q", found)
		}
	}
}
