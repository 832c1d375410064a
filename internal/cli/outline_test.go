package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
)

func sessionWithACaller(t *testing.T) session {
	s := newSession(t)
	s.Write("shop/cart.py", "def price(total):\n    pass\n")
	s.Write("shop/near.py", "price(1)\n")
	s.Write("private/far.py", "price(2)\n")
	s.Commit("Price")
	s.Write("shop/cart.py", "def price(total, currency):\n    pass\n")
	return s
}

func TestTheOutlineListsCallersWithinItsPaths(t *testing.T) {
	s := sessionWithACaller(t)
	want := `1 symbol changed.

Uses that seem to be broken:
  shop/cart.py:1  price  Signature changed, and 2 calls with the old arguments were not touched
      shop/near.py:1  price(1)
      private/far.py:1  price(2)

Code that stands alone:
  shop/cart.py
    signature  function  price:1
        - def price(total)
        + def price(total, currency)
`
	if got := s.output("outline"); !strings.HasPrefix(got, want) {
		t.Errorf("got\n%s", got)
	}
	if got := s.output("outline --path shop"); !strings.Contains(got, "near.py") || strings.Contains(got, "far.py") {
		t.Errorf("with --path, got\n%s", got)
	}
}

func TestNoContentsLeavesOutTheLinesOfOtherFiles(t *testing.T) {
	s := sessionWithACaller(t)
	whole, bare := filepath.Join(t.TempDir(), "whole.quire"), filepath.Join(t.TempDir(), "bare.quire")
	s.output("pack --patterns -o " + whole)
	holdsCaller := func(path string) bool {
		packed, err := os.ReadFile(path)
		s.Must(err)
		opened, err := archive.Open(bytes.NewReader(packed), int64(len(packed)))
		s.Must(err)
		extensions, err := pack.Extensions(opened)
		s.Must(err)
		for _, extension := range extensions {
			if bytes.Contains(extension.Data, []byte("price(2)")) {
				return true
			}
		}
		return false
	}
	if !holdsCaller(whole) {
		t.Fatal("the whole archive lacks the caller")
	}
	for _, input := range []string{"", whole, "--patterns " + whole} {
		if s.output("pack --no-contents -o " + bare + " " + input); holdsCaller(bare) {
			t.Errorf("%q: the caller is still there", input)
		}
	}
}

func TestVerifyRefusesAForgedOutline(t *testing.T) {
	s := sessionWithACaller(t)
	path := filepath.Join(t.TempDir(), "forged.quire")
	s.output("pack --patterns -o " + path)
	s.output("verify " + path)
	packed, err := os.ReadFile(path)
	s.Must(err)
	opened, err := archive.Open(bytes.NewReader(packed), int64(len(packed)))
	s.Must(err)
	tail, err := opened.Tail(
		archive.Extension{Name: "explanation/0/outline", Data: []byte(`{"notes": ["All is well."]}`)},
	)
	s.Must(err)
	forged := append(packed, tail...)
	if claim, err := explain.Read[map[string]any](
		patchtest.Source(forged),
		"",
		"outline",
	); err != nil ||
		len(claim) != 1 {
		t.Fatalf("the forgery reads as %v, %v", claim, err)
	}
	s.Must(os.WriteFile(path, forged, 0o600))
	if status, _, complaint := s.run("verify " + path); status == exitDone || !strings.Contains(complaint, "forged") {
		t.Errorf("got status %d: %s", status, complaint)
	}
	if got := s.output("outline " + path); !strings.Contains(got, "price") {
		t.Errorf("the command took the claim: %s", got)
	}
}
