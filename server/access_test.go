package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestEveryRouteChecksKeyHostAndOrigin(t *testing.T) {
	t.Parallel()
	patch, _ := patchtest.Numbered(patchtest.Shape{Lines: 2})
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	port := s.Origin[strings.LastIndex(s.Origin, ":"):]
	for name, test := range map[string]struct {
		headers []string
		want    int
	}{
		"key":               {nil, 200},
		"localhost":         {[]string{"Host", "localhost" + port, "Origin", "http://localhost" + port}, 200},
		"IPv6 loopback":     {[]string{"Host", "[::1]" + port}, 200},
		"no key":            {[]string{"Authorization", ""}, 401},
		"wrong key":         {[]string{"Authorization", "Bearer " + s.Key + "x"}, 401},
		"key as cookie":     {[]string{"Authorization", "", "Cookie", strings.Split(s.Get(s.PagePath+"?key="+s.Key).Header.Get("Set-Cookie"), "=")[0] + "=" + s.Key}, 401},
		"other host":        {[]string{"Host", "quire.example" + port}, 403},
		"forwarded port":    {[]string{"Host", "localhost:9", "Origin", "http://localhost:9"}, 200},
		"forwarded to 80":   {[]string{"Host", "localhost", "Origin", "http://localhost"}, 200},
		"beside forwarded":  {[]string{"Host", "localhost:9", "Origin", "http://localhost:10"}, 403},
		"loopback as label": {[]string{"Host", "localhost.quire.example:9"}, 403},
		"other port":        {[]string{"Origin", "http://127.0.0.1:1"}, 403},
		"opaque origin":     {[]string{"Origin", "null"}, 403},
	} {
		for _, path := range []string{s.PagePath, s.APIPath + "/files", s.APIPath + "/page?file=0", s.APIPath + "/archive"} {
			got := s.Get(path, test.headers...)
			if got.Status != test.want {
				t.Errorf("%s, %s: status %d, want %d", name, path, got.Status, test.want)
			}
			if policy := got.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") {
				t.Errorf("%s, %s: policy %q", name, path, policy)
			}
		}
	}
}

func TestLinkSwapsItsKeyForASession(t *testing.T) {
	t.Parallel()
	patch, _ := patchtest.Numbered(patchtest.Shape{Lines: 2})
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	if got := s.Get(
		s.PagePath+"?key=wrong",
		"Authorization",
		"",
	); got.Status != 401 ||
		got.Header.Get("Set-Cookie") != "" {
		t.Errorf("a wrong key got status %d and headers %v", got.Status, got.Header)
	}

	got := s.Get(s.PagePath+"?key="+s.Key+"&offset=1", "Authorization", "")
	if location := got.Header.Get("Location"); got.Status != http.StatusSeeOther || location != s.PagePath+"?offset=1" {
		t.Fatalf("status %d, location %q", got.Status, location)
	}
	cookie, err := http.ParseSetCookie(got.Header.Get("Set-Cookie"))
	if err != nil {
		t.Fatal(err)
	}
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || strings.Contains(cookie.Value, s.Key) {
		t.Errorf("cookie %v", cookie)
	}
	if got := s.Get(
		s.APIPath+"/files",
		"Authorization",
		"",
		"Cookie",
		cookie.Name+"="+cookie.Value,
	); got.Status != 200 {
		t.Errorf("the session got status %d", got.Status)
	}
}
