package server_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

const keyword = `<span class="tk">var</span>`

// This test runs alone, since a server leaves a page plain if its lexer gets too little time.
func TestPrerenderedPagesGetColour(t *testing.T) {
	s := servertest.Serve(t, patchtest.Pack(t, patchtest.GoSource(300)))
	for referer, want := range map[string]int{"": 74, s.Origin + s.PagePath: 300} {
		got := 0
		for deadline := time.Now().Add(time.Minute); got == 0 && time.Now().Before(deadline); {
			got = strings.Count(s.Get(s.PagePath+"?path=a.go", "Referer", referer).Body, keyword)
		}
		if got != want {
			t.Errorf("coming from %q, %d rows have colour, want %d", referer, got, want)
		}
	}
}

func TestExportsGetTheSameColourEachTime(t *testing.T) {
	t.Parallel()
	packed := patchtest.Pack(t, patchtest.GoSource(300))
	first := servertest.Export(t, packed)
	if got := bytes.Count(first, []byte(keyword)); got != 300 {
		t.Errorf("%d rows have colour, want 300", got)
	}
	if !bytes.Equal(first, servertest.Export(t, packed)) {
		t.Error("a second export differs")
	}
}

func TestAnExportStaysNearItsArchive(t *testing.T) {
	t.Parallel()
	manyFiles, _ := patchtest.Numbered(slices.Repeat([]patchtest.Shape{{Lines: 1}}, 2000)...)
	dense := strings.ReplaceAll(string(patchtest.GoSource(600)), "// note", strings.Repeat(`+1+"<"`, 35))
	for name, patch := range map[string][]byte{"tiny": patchtest.GoSource(1), "a full first page": append([]byte(dense), manyFiles...)} {
		packed := patchtest.Pack(t, patch)
		if got, limit := len(servertest.Export(t, packed)), len(packed)*14/10+6<<20; got > limit {
			t.Errorf("%s: the export has %d bytes, over %d", name, got, limit)
		} else {
			t.Logf("%s: %d of %d bytes", name, got, limit)
		}
	}
}
