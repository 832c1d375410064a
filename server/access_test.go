package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/patchtest"
)

func TestEveryRouteChecksKeyHostAndOrigin(t *testing.T) {
	patch, _ := numbered(shape{lines: 2})
	s := serve(t, patchtest.Pack(t, patch))
	port := s.origin[strings.LastIndex(s.origin, ":"):]
	for name, test := range map[string]struct {
		headers []string
		want    int
	}{
		"key":               {nil, 200},
		"localhost":         {[]string{"Host", "localhost" + port, "Origin", "http://localhost" + port}, 200},
		"IPv6 loopback":     {[]string{"Host", "[::1]" + port}, 200},
		"no key":            {[]string{"Authorization", ""}, 401},
		"wrong key":         {[]string{"Authorization", "Bearer " + key + "x"}, 401},
		"key as cookie":     {[]string{"Authorization", "", "Cookie", "quire_session_" + port[1:] + "=" + key}, 401},
		"other host":        {[]string{"Host", "quire.example" + port}, 403},
		"host without port": {[]string{"Host", "localhost"}, 403},
		"other port":        {[]string{"Origin", "http://127.0.0.1:1"}, 403},
		"opaque origin":     {[]string{"Origin", "null"}, 403},
	} {
		for _, path := range []string{reviewURL, apiURL + "/files", apiURL + "/page?file=0", apiURL + "/archive"} {
			got := s.get(path, test.headers...)
			if got.status != test.want {
				t.Errorf("%s, %s: status %d, want %d", name, path, got.status, test.want)
			}
			if policy := got.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") {
				t.Errorf("%s, %s: policy %q", name, path, policy)
			}
		}
	}
}

func TestLinkSwapsItsKeyForASession(t *testing.T) {
	patch, _ := numbered(shape{lines: 2})
	s := serve(t, patchtest.Pack(t, patch))
	if got := s.get(reviewURL+"?key=wrong", "Authorization", ""); got.status != 401 || got.header.Get("Set-Cookie") != "" {
		t.Errorf("a wrong key got status %d and headers %v", got.status, got.header)
	}

	got := s.get(reviewURL+"?key="+key+"&offset=1", "Authorization", "")
	if location := got.header.Get("Location"); got.status != http.StatusSeeOther || location != reviewURL+"?offset=1" {
		t.Fatalf("status %d, location %q", got.status, location)
	}
	cookie, err := http.ParseSetCookie(got.header.Get("Set-Cookie"))
	if err != nil {
		t.Fatal(err)
	}
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || strings.Contains(cookie.Value, key) {
		t.Errorf("cookie %v", cookie)
	}
	if got := s.get(apiURL+"/files", "Authorization", "", "Cookie", cookie.Name+"="+cookie.Value); got.status != 200 {
		t.Errorf("the session got status %d", got.status)
	}
}
