package rest

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/quire-review/quire/internal/comments/markdown"
	"github.com/quire-review/quire/internal/model"
)

const maxFileNameBytes = 80

// Every command would otherwise compile these as it starts.
var (
	patchExtension = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\.(patch|diff|mbox)(\.(gz|zst))?$`)
	})
	betweenWords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\pL\pM\pN]+`) })
)

// fileNameOf names a download after what its page is called, without an extension. It keeps only letters and digits,
// so that no title can make a path, a hidden file or another kind of file.
func fileNameOf(review model.Review) string {
	title := cmp.Or(patchExtension().ReplaceAllString(review.Title, ""), review.Repository)
	if review.Room != "" {
		title = cmp.Or(markdown.Headline(review.Summary), title)
	}
	name := strings.Trim(betweenWords().ReplaceAllString(title, "-"), "-")
	if len(name) > maxFileNameBytes {
		name = strings.TrimSuffix(strings.ToValidUTF8(name[:maxFileNameBytes], ""), "-")
	}
	return cmp.Or(name, "review")
}
