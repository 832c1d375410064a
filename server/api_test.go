package server_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestFilesPagesByCursor(t *testing.T) {
	t.Parallel()
	const total = 2100
	patch, _ := patchtest.Numbered(slices.Repeat([]patchtest.Shape{{Lines: 1}}, total)...)
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	seen := 0
	for cursor := new(""); cursor != nil; {
		body := s.Get(s.APIPath + "/files?cursor=" + *cursor).Body
		got := decode[struct {
			Files      []struct{ Path string }
			Additions  int
			NextCursor *string `json:"next_cursor"`
		}](t, body)
		if got.Additions != total || !strings.Contains(body, `"previous_path":null`) ||
			!strings.Contains(body, `"warnings":[]`) {
			t.Fatalf("got %.200s … %s", body, body[max(len(body)-200, 0):])
		}
		for _, file := range got.Files {
			if want := fmt.Sprintf("src/f%d.txt", seen); file.Path != want {
				t.Fatalf("got %s, want %s", file.Path, want)
			}
			seen++
		}
		cursor = got.NextCursor
	}
	if seen != total {
		t.Errorf("got %d files, want %d", seen, total)
	}
}

func TestPageTakesAPathOrAPosition(t *testing.T) {
	t.Parallel()
	patch, _ := patchtest.Numbered(patchtest.Shape{Lines: 2}, patchtest.Shape{Lines: 3})
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	for _, which := range []string{"path=src/f1.txt", "file=1", "path=src/f0.txt&file=1"} {
		body := s.Get(s.APIPath + "/page?offset=2&text_offset=1&single_line=true&" + which).Body
		if got := decode[struct{ Lines []struct{ Text string } }](
			t,
			body,
		); len(got.Lines) != 1 ||
			got.Lines[0].Text != "3" {
			t.Errorf("%s: got %s", which, body)
		}
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	t.Parallel()
	patch, _ := patchtest.Numbered(patchtest.Shape{Lines: 2})
	archive := patchtest.Pack(t, patch)
	s := servertest.Serve(t, archive)
	for path, want := range map[string]string{
		"/api/v1/reviews/other/files":              "404 not_found",
		"/api/v1/nothing":                          "404 not_found",
		s.APIPath + "/files?view=other":            "404 not_found",
		s.APIPath + "/files?cursor=x":              "400 bad_request",
		s.APIPath + "/page":                        "400 bad_request",
		s.APIPath + "/page?path=missing":           "404 not_found",
		s.APIPath + "/page?file=1":                 "404 not_found",
		s.APIPath + "/page?file=0&offset=-1":       "400 bad_request",
		s.APIPath + "/page?file=0&single_line=huh": "400 bad_request",
	} {
		got := s.Get(path)
		failure := decode[struct {
			Error struct{ Code, Message string }
		}](t, got.Body).Error
		if fmt.Sprint(got.Status, " ", failure.Code) != want || failure.Message == "" {
			t.Errorf("%s: got %d %s, want %s", path, got.Status, got.Body, want)
		}
	}
	if got := s.Get(
		s.PagePath + "?path=%3Cimg%3E",
	); got.Status != 404 || !strings.Contains(got.Body, "<h1>") ||
		strings.Contains(got.Body, "<img") {
		t.Errorf("a missing path: got %d %s", got.Status, got.Body)
	}
	expect(t, s.Do("POST", "/api/v1/reviews?room=r", string(archive[:len(archive)-9])), "422 corrupt")
}

func TestArchiveServesRangesUncompressed(t *testing.T) {
	t.Parallel()
	patch, _ := patchtest.Mixed()
	archive := patchtest.Pack(t, patch)
	s := servertest.Serve(t, archive)
	got := s.Get(s.APIPath+"/archive", "Range", "bytes=10-1999", "Accept-Encoding", "gzip")
	if got.Status != 206 || got.Body != string(archive[10:2000]) {
		t.Errorf("status %d with %d bytes and headers %v", got.Status, len(got.Body), got.Header)
	}
	if again := s.Get(s.APIPath+"/archive", "If-None-Match", got.Header.Get("ETag")); again.Status != 304 {
		t.Errorf("with its ETag: status %d", again.Status)
	}
}

func TestAssetsAreImmutableAndSmall(t *testing.T) {
	t.Parallel()
	s := servertest.Serve(t, patchtest.Pack(t, nil))
	page := s.Get(s.PagePath).Body
	if !strings.Contains(page, "No changes") {
		t.Errorf("an empty review shows %s", page)
	}
	paths := regexp.MustCompile(`/static/[^"]+`).FindAllString(page, -1)
	transferred := 0
	for _, path := range paths {
		got := s.Get(path, "Accept-Encoding", "gzip")
		if got.Header.Get("Content-Encoding") != "gzip" ||
			!strings.Contains(got.Header.Get("Cache-Control"), "immutable") {
			t.Errorf("%s: headers %v", path, got.Header)
		}
		if plain := s.Get(
			path,
			"Accept-Encoding",
			"identity",
		); plain.Status != 200 ||
			len(plain.Body) <= len(got.Body) {
			t.Errorf("%s without gzip: status %d with %d bytes", path, plain.Status, len(plain.Body))
		}
		if !strings.Contains(path, "/colour.") { // fetched only after the engine is ready
			transferred += len(got.Body)
		}
	}
	if len(paths) != 7 || transferred > 1950<<10 {
		t.Errorf(
			"%d files, and %d bytes before colour; want 7, and room for a page within 2 MiB",
			len(paths),
			transferred,
		)
	}
}
