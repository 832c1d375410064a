package server_test

import (
	"compress/gzip"
	"io"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestOnlyLargeRepliesAreCompressed(t *testing.T) {
	t.Parallel()
	patch, _ := patchtest.Mixed()
	s := servertest.Serve(t, patchtest.Pack(t, patch))
	for path, compressed := range map[string]bool{"/files": true, "/page?file=0&single_line=1": false, "/page?path=absent": false} {
		plain := s.Get(s.APIPath+path, "Accept-Encoding", "identity")
		got := s.Get(s.APIPath+path, "Accept-Encoding", "gzip")
		if got.Status != plain.Status || (got.Header.Get("Content-Encoding") == "gzip") != compressed ||
			got.Header.Get("Vary") != "Accept-Encoding" {
			t.Fatalf("%s: status %d with headers %v", path, got.Status, got.Header)
		}
		if compressed {
			reader, err := gzip.NewReader(strings.NewReader(got.Body))
			if err != nil {
				t.Fatal(err)
			}
			body, err := io.ReadAll(reader)
			if got.Body = string(body); err != nil {
				t.Fatal(err)
			}
		}
		if got.Body != plain.Body {
			t.Errorf("%s: got %q, want %q", path, got.Body, plain.Body)
		}
	}
}
