package server_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/patchtest"
)

func TestFilesPagesByCursor(t *testing.T) {
	const total = 2100
	patch, _ := numbered(slices.Repeat([]shape{{lines: 1}}, total)...)
	s := serve(t, patchtest.Pack(t, patch))
	seen := 0
	for cursor := new(""); cursor != nil; {
		body := s.get(apiURL + "/files?cursor=" + *cursor).body
		got := decode[struct {
			Files      []struct{ Path string }
			Additions  int
			NextCursor *string `json:"next_cursor"`
		}](t, body)
		if got.Additions != total || !strings.Contains(body, `"previous_path":null`) || !strings.Contains(body, `"warnings":[]`) {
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
	patch, _ := numbered(shape{lines: 2}, shape{lines: 3})
	s := serve(t, patchtest.Pack(t, patch))
	for _, which := range []string{"path=src/f1.txt", "file=1", "path=src/f0.txt&file=1"} {
		body := s.get(apiURL + "/page?offset=2&text_offset=1&single_line=true&" + which).body
		if got := decode[struct{ Lines []struct{ Text string } }](t, body); len(got.Lines) != 1 || got.Lines[0].Text != "3" {
			t.Errorf("%s: got %s", which, body)
		}
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	patch, _ := numbered(shape{lines: 2})
	archive := patchtest.Pack(t, patch)
	s := serve(t, archive)
	for path, want := range map[string]string{
		"/api/v1/reviews/other/files":           "404 not_found",
		"/api/v1/nothing":                       "404 not_found",
		apiURL + "/files?view=other":            "404 not_found",
		apiURL + "/files?cursor=x":              "400 bad_request",
		apiURL + "/page":                        "400 bad_request",
		apiURL + "/page?path=missing":           "404 not_found",
		apiURL + "/page?file=1":                 "404 not_found",
		apiURL + "/page?file=0&offset=-1":       "400 bad_request",
		apiURL + "/page?file=0&single_line=huh": "400 bad_request",
	} {
		got := s.get(path)
		failure := decode[struct {
			Error struct{ Code, Message string }
		}](t, got.body).Error
		if fmt.Sprint(got.status, " ", failure.Code) != want || failure.Message == "" {
			t.Errorf("%s: got %d %s, want %s", path, got.status, got.body, want)
		}
	}
	if got := s.get(reviewURL + "?path=%3Cimg%3E"); got.status != 404 || !strings.Contains(got.body, "<h1>") || strings.Contains(got.body, "<img") {
		t.Errorf("a missing path: got %d %s", got.status, got.body)
	}
	if got := serve(t, archive[:len(archive)-9]).get(reviewURL); got.status != 422 {
		t.Errorf("a cut archive: got %d %s", got.status, got.body)
	}
}

func TestArchiveServesRangesUncompressed(t *testing.T) {
	patch, _ := mixed()
	archive := patchtest.Pack(t, patch)
	s := serve(t, archive)
	got := s.get(apiURL+"/archive", "Range", "bytes=10-1999", "Accept-Encoding", "gzip")
	if got.status != 206 || got.body != string(archive[10:2000]) {
		t.Errorf("status %d with %d bytes and headers %v", got.status, len(got.body), got.header)
	}
	if again := s.get(apiURL+"/archive", "If-None-Match", got.header.Get("ETag")); again.status != 304 {
		t.Errorf("with its ETag: status %d", again.status)
	}
}

func TestAssetsAreImmutableAndSmall(t *testing.T) {
	s := serve(t, patchtest.Pack(t, nil))
	page := s.get(reviewURL).body
	if !strings.Contains(page, "No changes") {
		t.Errorf("an empty review shows %s", page)
	}
	paths := regexp.MustCompile(`/static/[^"]+`).FindAllString(page, -1)
	transferred := 0
	for _, path := range paths {
		got := s.get(path, "Accept-Encoding", "gzip")
		if got.header.Get("Content-Encoding") != "gzip" || !strings.Contains(got.header.Get("Cache-Control"), "immutable") {
			t.Errorf("%s: headers %v", path, got.header)
		}
		if plain := s.get(path, "Accept-Encoding", "identity"); plain.status != 200 || len(plain.body) <= len(got.body) {
			t.Errorf("%s without gzip: status %d with %d bytes", path, plain.status, len(plain.body))
		}
		transferred += len(got.body)
	}
	if len(paths) != 5 || transferred > 1800<<10 {
		t.Errorf("%d files of %d bytes, want 5 that leave room for a page within 2 MiB", len(paths), transferred)
	}
}
