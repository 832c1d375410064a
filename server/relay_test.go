package server_test

import (
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/server/internal/assets"
)

func engineURL() string {
	_, urls := assets.Routes()
	return url.QueryEscape(urls.Engine)
}

func TestTheRelayGivesTheBytesOfAnEngine(t *testing.T) {
	t.Parallel()
	packed := patchtest.Pack(t, patchtest.GoSource(900))
	s := servertest.Serve(t, packed)
	want, err := driver.New(
		driver.Native(),
	).Open(
		patchtest.Source(packed),
	).Page(
		t.Context(),
		driver.Position{Offset: 700},
	)
	s.Must(err)
	if got := s.Get(s.PagePath + "/engine/page?offset=700&module=" + engineURL()); got.Body != string(want) {
		t.Errorf("got %d %.200s, want %.200s", got.Status, got.Body, want)
	}
}

func TestTheRelayReadsOnlyTheReviewOfItsAddress(t *testing.T) {
	t.Parallel()
	other := patchtest.Pack(t, []byte(patchtest.AddedLines("secret.txt", "a secret")))
	s := servertest.Serve(t, patchtest.Pack(t, []byte(servertest.Patch)))
	s.Get(s.Site.Serve(other).PagePath) // so that the engine holds it
	source := patchtest.Source(other)
	query := url.Values{"source": {source.Key}, "size": {strconv.FormatInt(source.Size, 10)}}
	got := s.Get(s.PagePath + "/engine/page?module=" + engineURL() + "&" + query.Encode())
	if !strings.Contains(got.Body, "two") || strings.Contains(got.Body, "secret") {
		t.Errorf("got %d %s", got.Status, got.Body)
	}
}

func TestTheRelayRefusesWhatIsLongOrChangesAnEngine(t *testing.T) {
	t.Parallel()
	s := servertest.Serve(t, patchtest.Pack(t, []byte(servertest.Patch)))
	module := "?module=" + engineURL()
	for request, want := range map[string]string{
		"supply" + module:                                      "does not answer that operation",
		"analyse.start" + module:                               "does not answer that operation",
		"search" + module + "&text=a":                          "does not answer that operation",
		"rows?module=/static/older.wasm":                       "from another release",
		"rows" + module + "&a%00source=b":                      "has no such field",
		"rows" + module + "&link=" + strings.Repeat("x", 3000): "ink is too long",
	} {
		if got := s.Get(s.PagePath + "/engine/" + request); got.Status != 400 || !strings.Contains(got.Body, want) {
			t.Errorf("%.60s: got %d, want 400 with %q", request, got.Status, want)
		}
	}
}
