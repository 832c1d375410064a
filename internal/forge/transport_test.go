package forge

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
)

func clientAt(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	at, err := parsePullURL(server.URL + "/o/r/pulls/7")
	if err != nil {
		t.Fatal(err)
	}
	to := target{address: at, kind: giteaKind, token: "secret"}
	return &Client{target: to, api: &giteaAPI{to}}
}

func TestARedirectTakesNoRequestToAnotherServer(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the other server got %s with %q", r.URL, r.Header.Get("Authorization"))
	}))
	defer other.Close()
	c := clientAt(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "" {
			t.Errorf("%s came without the token", r.URL)
		}
		http.Redirect(w, r, other.URL+r.URL.RequestURI(), http.StatusFound)
	})
	if _, err := c.PullRequest(t.Context()); err == nil || !strings.Contains(err.Error(), "redirects") {
		t.Errorf("the API: got %v", err)
	}
	commit := strings.Repeat("a", 40)
	_, err := c.Fetch(t.Context(), t.TempDir(), model.PullRequest{Base: commit, Head: commit}, func() {})
	if err == nil || !strings.Contains(err.Error(), "302") {
		t.Errorf("git: got %v", err)
	}
}

func TestAPostThatIsRedirectedIsNoSuccess(t *testing.T) {
	c := clientAt(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			http.Redirect(w, r, "/sign-in", http.StatusFound)
		}
		_, _ = w.Write([]byte("{}"))
	})
	err := c.Post(t.Context(), model.PostedReview{Verdict: model.VerdictApproved})
	if !model.HasCode(err, model.CodeForgeRefused) {
		t.Errorf("got %v", err)
	}
}
