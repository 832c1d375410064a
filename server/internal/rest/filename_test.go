package rest

import (
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/model"
)

func TestDownloadsAreNamedAfterTheirReview(t *testing.T) {
	for _, test := range []struct{ room, title, summary, want string }{
		{"r", "shop", "Round **up** the `total`\n\nMore.", "Round-up-the-total"},
		{"r", "shop", "", "shop"},
		{"", "1a2b3c4 Fix the cart", "The body of the message", "1a2b3c4-Fix-the-cart"},
		{"", "big.patch.gz", "", "big"},
		{"", "../..\\.hidden\"; a=b\r\n\u202e.exe", "", "hidden-a-b-exe"},
		{"", "Größe 価格", "", "Größe-価格"},
		{"", strings.Repeat("価", 60), "", strings.Repeat("価", 26)},
		{"", "…", "", "review"},
	} {
		review := model.Review{Room: test.room, Summary: test.summary, Outline: model.Outline{Title: test.title}}
		if got := fileNameOf(review); got != test.want {
			t.Errorf("%q, %q: got %q, want %q", test.title, test.summary, got, test.want)
		}
	}
}
