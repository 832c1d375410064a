package driver_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

var markedWord = regexp.MustCompile(`class="word">([^<]*)`)

func markedWords(html string) (words []string) {
	for _, match := range markedWord.FindAllStringSubmatch(html, -1) {
		words = append(words, match[1])
	}
	return words
}

func TestExcerptComparesItsTwoRunsOnly(t *testing.T) {
	patch := "--- a/old.go\n+++ b/old.go\n@@ -1,2 +1 @@\n-func limit() int {\n-\treturn clamp(size, 10)\n+\treturn clamp(other, 10)\n" +
		"--- a/new.go\n+++ b/new.go\n@@ -0,0 +1,604 @@\n+// Moved here.\n+func limit() int {\n+\treturn clamp(size,\n+\t\t20)\n" + strings.Repeat(
		"+x\n",
		600,
	)
	review := driver.New(driver.Native()).Open(patchtest.Source(patchtest.Pack(t, []byte(patch))))
	old := driver.Run{File: 0, Offset: 1, Rows: 2}

	got, err := review.Excerpt(t.Context(), "", old, driver.Run{File: 1, Offset: 1, Rows: 4}, "/r")
	if err != nil || got.Before.End != 3 || got.After.End != 5 ||
		!strings.Contains(got.After.HTML, `href="/r?path=new.go`) {
		t.Fatalf("got %+v, %v", got, err)
	}
	if words := markedWords(got.Before.HTML + got.After.HTML); !slices.Equal(words, []string{"10", "20"}) {
		t.Errorf("marked %q, want 10 and 20", words)
	}

	got, err = review.Excerpt(t.Context(), "", old, driver.Run{}, "")
	if err != nil || got.After != (driver.RenderedRun{}) || got.Before.End != 3 || markedWords(got.Before.HTML) != nil {
		t.Errorf("without new rows: got %+v, %v", got, err)
	}
	got, err = review.Excerpt(t.Context(), "", driver.Run{}, driver.Run{File: 1, Offset: 1, Rows: 604}, "")
	if err != nil || got.After.End != 501 {
		t.Errorf("a long run ends at %d, %v; want 501", got.After.End, err)
	}
	if _, err = review.Excerpt(t.Context(), "", old, driver.Run{File: 2, Rows: 1}, ""); err == nil {
		t.Error("a file that does not exist gave no error")
	}
}
