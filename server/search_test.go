package server_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/mcptest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestSearchPagesLoseNothing(t *testing.T) {
	t.Parallel()
	patch, want := patchtest.Haystack(900)
	s := servertest.Start(t, servertest.Options{})
	id := s.Publish(model.Publication{Room: "shop"}, []byte(patch))
	tools := mcpAs(t, s, "shop", model.RoleRead)
	for name, next := range map[string]func(cursor string) client.Matches{
		"route": func(cursor string) client.Matches {
			return servertest.JSON[client.Matches](s, http.StatusOK, "GET", "/api/v1/reviews/"+id+"/search?q=PIN&ignore_case=true&limit=70&cursor="+cursor, "")
		},
		"tool": func(cursor string) client.Matches {
			return mcptest.Call[client.Matches](tools, "search_review", mcptest.Args{"review_id": id, "text": "p.n", "regexp": true, "limit": 200, "cursor": cursor})
		},
	} {
		var got []string
		for page := (client.Matches{NextCursor: new("")}); page.NextCursor != nil; {
			if page = next(*page.NextCursor); len(page.Matches) > 70 {
				t.Errorf("%s: a page has %d matches", name, len(page.Matches))
			}
			for _, match := range page.Matches {
				got = append(got, match.Text)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %d lines, want %d", name, len(got), len(want))
		}
	}
	tools.Refuse("search_review", mcptest.Args{"review_id": id, "text": "(", "regexp": true}, "missing closing )")
}

func TestSearchRefusesBadQueries(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	path := "/reviews/" + s.Publish(model.Publication{Room: "shop"}, []byte(servertest.Patch)) + "/search?"
	for query, want := range map[string]string{
		"q=a%0Ab": "line break", "q=[&regexp=1": "valid regular expression", "q=a&cursor=1.x": "next_cursor", "q=a&cursor=-1.0": "next_cursor",
		"q=a&limit=1001": "from 0 to 1000", "q=a&added=yes": "true or false", "q=" + strings.Repeat("a", 1001): "1000 bytes",
	} {
		for _, prefix := range []string{"/api/v1", ""} {
			if got := s.Do(
				"GET",
				prefix+path+query,
				"",
			); got.Status != http.StatusBadRequest ||
				!strings.Contains(got.Body, want) {
				t.Errorf("%s %.30s: got %d %.300s, want %q", prefix, query, got.Status, got.Body, want)
			}
		}
	}
	expect(t, s.Do("GET", "/api/v1"+path, ""), "400 bad_request")
	expect(t, s.Do("GET", "/api/v1"+path+"q=a&view=absent", ""), "404 not_found")
}

func TestASearchTrustsNoFilterButTheServers(t *testing.T) {
	t.Parallel()
	s := servertest.Serve(t, patchtest.WithEmptyFilter(t, patchtest.Pack(t, patchtest.Barn())))
	for _, when := range []string{"before", "after"} {
		if got := s.Get(s.APIPath + "/search?q=needle"); !strings.Contains(got.Body, `"a needle"`) {
			t.Errorf("%s the analysis: got %d %s", when, got.Status, got.Body)
		}
		review, err := s.Store.Review(t.Context(), model.Owner, s.ID)
		s.Must(err)
		s.Hub.Analyse(t.Context(), review)
	}
}
