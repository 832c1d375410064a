package letagents_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/letagents"
)

const (
	listed   = `{"path":"a","previous_path":null,"status":"modified","additions":1,"deletions":0,"binary":false}`
	snapshot = `{"patch":"PATCH","captured_at":"2026-01-01T00:00:00.000Z","branch":"main","base_revision":null,"state":"ready",
		"files":[` + listed + `],"additions":1,"deletions":0,"hidden_files":0,"patch_truncated":false}`
	document = `{"contribution":` + snapshot + `, "workspace":` + snapshot + `,"version":1}`
)

func encode(text string) string {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(zipped.Bytes())
}

func read(source io.Reader) (letagents.Review, map[string]string, error) {
	patches := map[string]string{}
	review, err := letagents.Read(source, func(view string, patch io.Reader) error {
		text, err := io.ReadAll(patch)
		patches[view] = string(text)
		return err
	})
	return review, patches, err
}

func TestStringsReadAsEncodingJSONReadsThem(t *testing.T) {
	pieces := []string{
		"plain text of some length",
		"x",
		"é",
		"😀",
		`\n`,
		`\r`,
		`\t`,
		`\b`,
		`\f`,
		`\/`,
		`\\`,
		`\"`,
		`\u0000`,
		`\u00E9`,
		`\ud83d`,
		`\ude00`,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{0, 1, 2, 3, 10, 100, 50_000} {
		var escaped strings.Builder
		for range count {
			escaped.WriteString(pieces[random.IntN(len(pieces))])
		}
		var want string
		if err := json.Unmarshal([]byte(`"`+escaped.String()+`"`), &want); err != nil {
			t.Fatal(err)
		}
		text := strings.ReplaceAll(document, "PATCH", escaped.String())
		if _, patches, err := read(
			strings.NewReader(encode(text)),
		); err != nil || patches["workspace"] != want ||
			patches["contribution"] != want {
			t.Errorf("%d pieces read differently (%v)", count, err)
		}
		_, err := letagents.ReadJSON(
			iotest.OneByteReader(strings.NewReader(text)),
			func(_ string, patch io.Reader) error {
				return iotest.TestReader(patch, []byte(want))
			},
		)
		if err != nil {
			t.Errorf("%d pieces, in small reads: %.200v", count, err)
		}
	}
}

func TestArchivesAsPeopleSaveThem(t *testing.T) {
	clean := encode(document)
	for name, text := range map[string]string{
		"clean": clean, "newline": clean + "\n", "BOM": "\ufeff" + clean + "\r\n", "no padding": strings.TrimRight(clean, "="),
		"wrapped": regexp.MustCompile(".{50}").ReplaceAllString(clean, "$0\r\n"),
		"UTF-16":  "\xff\xfe" + regexp.MustCompile(".").ReplaceAllString(clean, "$0\x00"),
	} {
		review, patches, err := read(iotest.OneByteReader(strings.NewReader(text)))
		if !letagents.Is([]byte(text)) || err != nil || patches["workspace"] != "PATCH" ||
			review.Contribution.Branch != "main" {
			t.Errorf("%s: %+v, %v", name, review, err)
		}
	}
	for _, text := range []string{"", "diff --git a/a b/a\n", "H4sI is how gzip starts\n", "H4sI.txt\n--- a\n"} {
		if letagents.Is([]byte(text)) {
			t.Errorf("%q is taken for an archive", text)
		}
	}
}

func TestRefusals(t *testing.T) {
	changed := func(old, to string) string { return encode(strings.Replace(document, old, to, 1)) }
	clean := encode(document)
	for _, c := range []struct {
		text  string
		kind  error
		cause string
	}{
		{changed(`"version":1`, `"version":2`), diff.ErrInvalid, "version 2"},
		{changed(`"branch"`, `"twig"`), diff.ErrInvalid, `unknown key "twig"`},
		{changed(`"branch":"main",`, ``), diff.ErrInvalid, `lacks the key "branch"`},
		{changed(`"workspace"`, `"contribution"`), diff.ErrInvalid, "repeats the key"},
		{changed(`"path":"a"`, `"path":"../a"`), diff.ErrInvalid, "does not allow"},
		{changed(listed, listed+","+listed), diff.ErrInvalid, "twice"},
		{changed(`"ready"`, `"not_git"`), diff.ErrInvalid, "yet has changes"},
		{changed(`"additions":1`, `"additions":-1`), diff.ErrInvalid, "whole number"},
		{changed(`PATCH`, `\x and more`), diff.ErrInvalid, "valid escape"},
		{encode(document + "{}"), diff.ErrInvalid, "more follows"},
		{encode(document[:30]), diff.ErrCorrupt, "cut short"},
		{clean[:100] + "!" + clean[101:], diff.ErrCorrupt, "not base64"},
		{clean[:len(clean)-10] + "AAAA" + clean[len(clean)-6:], diff.ErrCorrupt, "checksum"},
	} {
		if _, _, err := read(
			strings.NewReader(c.text),
		); !errors.Is(err, c.kind) ||
			!strings.Contains(err.Error(), c.cause) {
			t.Errorf("got %v, want %q", err, c.cause)
		}
	}
	for n := range len(strings.TrimRight(clean, "=")) {
		if _, _, err := read(
			strings.NewReader(clean[:n]),
		); !errors.Is(err, diff.ErrCorrupt) ||
			!strings.Contains(err.Error(), "cut short") {
			t.Fatalf("cut at %d: %v", n, err)
		}
	}
	failing := io.MultiReader(strings.NewReader(clean[:101]), iotest.ErrReader(io.ErrClosedPipe))
	if _, _, err := read(failing); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("the source's error became %v", err)
	}
}

func TestJSONPastTheLimit(t *testing.T) {
	parts, filler := []io.Reader{strings.NewReader(`{"workspace":{"patch":"`)}, strings.Repeat("x", 1<<20)
	for range letagents.MaxBytes >> 20 {
		parts = append(parts, strings.NewReader(filler))
	}
	_, err := letagents.ReadJSON(io.MultiReader(parts...), func(string, io.Reader) error { return nil })
	if !errors.Is(err, diff.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
