package engine_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/engine"
	"github.com/quire-review/quire/shared/letagents"
)

// host does what the browser's worker does with a dropped file.
type host struct {
	engine.Engine
	file, rest, decoded []byte
}

func (h *host) call(payload []byte, fields ...string) (byte, []byte) {
	reply := h.Call([]byte(strings.Join(append(fields, "source=dropped"), "\x00")), payload)
	return reply[0], bytes.Clone(reply[1:])
}

func drop(file []byte) *host {
	h := &host{file: file, rest: file}
	h.call(nil, "import.start")
	return h
}

// feed gives the engine size more bytes, and returns its error, if any, and whether it is done.
func (h *host) feed(size int) (failure string, done bool) {
	payload := h.rest[:min(size, len(h.rest))]
	for h.rest = h.rest[len(payload):]; ; payload = nil {
		status, result := h.call(payload, "import.step", fmt.Sprint("end=", len(h.rest) == 0))
		if status == engine.Failed {
			return string(result), true
		}
		if result[0] != 'T' {
			return "", result[0] == 'D'
		}
		h.decoded = append(h.decoded, result[1:]...)
	}
}

func (h *host) read(fields ...string) []byte {
	text := h.file
	if h.decoded != nil {
		text = h.decoded
	}
	for {
		status, result := h.call(nil, fields...)
		var ranges [][2]int
		if status != engine.Need || json.Unmarshal(result, &ranges) != nil {
			return result
		}
		h.call(text[ranges[0][0]:][:ranges[0][1]], "supply", fmt.Sprint("offset=", ranges[0][0]))
	}
}

func (h *host) expectPagesOf(t *testing.T, patch []byte) {
	t.Helper()
	packed := driver.New(driver.Native()).Open(patchtest.Source(patchtest.Pack(t, patch)))
	_, files := patchtest.Open(t, patch)
	for _, file := range files {
		for offset := int64(0); offset <= file.Rows; offset += 400 {
			want, err := packed.Page(t.Context(), driver.Position{Path: file.Path, Offset: offset})
			if got := h.read(
				"page",
				"path="+file.Path,
				fmt.Sprint("offset=", offset),
			); err != nil ||
				!bytes.Equal(got, want) {
				t.Fatalf("%s from %d: got %.200s, want %.200s (%v)", file.Path, offset, got, want, err)
			}
		}
	}
}

func TestAnImportedPatchReadsLikeItsArchiveAlsoWhileItGrows(t *testing.T) {
	for seed := range uint64(10) {
		patch := bytes.Repeat(patchtest.Random(seed), 3)
		h := drop(patch)
		for failure, done := h.feed(100_000); !done; failure, done = h.feed(100_000) {
			var review struct {
				Growing bool
				Views   []driver.ViewSummary
			}
			if err := json.Unmarshal(h.read("review"), &review); err != nil || failure != "" || !review.Growing {
				t.Fatalf("seed %d: got %+v, %v, %s", seed, review, err, failure)
			}
			if len(review.Views) == 0 {
				continue
			}
			if last := review.Views[0].Totals.Files - 1; last >= 0 &&
				!bytes.HasPrefix(h.read("page", fmt.Sprint("file=", last)), []byte(`{"lines"`)) {
				t.Fatalf("seed %d: the growing file cannot be read", seed)
			}
		}
		h.expectPagesOf(t, patch)
	}
}

func TestImportDecodes(t *testing.T) {
	patch := patchtest.Fixtures(t)["long_lines"]
	h := drop(zstd.EncodeTo(nil, append([]byte("\uFEFF"), bytes.ReplaceAll(patch, []byte("\n"), []byte("\r\n"))...)))
	if failure, done := h.feed(1 << 20); failure != "" || !done || !bytes.Equal(h.decoded, patch) {
		t.Fatalf("got %d bytes of %d, done %v, %s", len(h.decoded), len(patch), done, failure)
	}
	h.expectPagesOf(t, patch)
}

func TestImportOfALetagentsArchive(t *testing.T) {
	patch := patchtest.Fixtures(t)["edits"]
	packed := patchtest.Pack(t, patch)
	opened, err := archive.Open(bytes.NewReader(packed), int64(len(packed)))
	var text bytes.Buffer
	if err == nil {
		_, err = letagents.Export(&text, opened, "", time.Now())
	}
	if err != nil {
		t.Fatal(err)
	}
	h := drop(text.Bytes())
	for failure, done := "", false; !done; failure, done = h.feed(1000) {
		if failure != "" {
			t.Fatal(failure)
		}
	}
	h.expectPagesOf(t, patch)

	if failure, _ := drop(text.Bytes()[:text.Len()/2]).feed(1 << 20); !strings.Contains(failure, "cut short") {
		t.Errorf("a cut archive: got %q", failure)
	}
	if failure, _ := drop([]byte("only words")).feed(100); !strings.Contains(failure, "invalid_patch") {
		t.Errorf("prose: got %q", failure)
	}
}
