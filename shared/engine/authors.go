package engine

import (
	"errors"
	"slices"
	"strings"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// filesForAuthors bounds what is read before a review's first page can be drawn.
const filesForAuthors = 200

// authorsOf names those who wrote the commits of a log or a series of mails, as far as its first files tell.
func authorsOf(patch *diff.Patch) (authors []string, err error) {
	if patch.Summary.Commits == 0 {
		return nil, nil
	}
	for i := 0; i < min(patch.Summary.Files, filesForAuthors) && len(authors) < archive.MaxAuthors; i++ {
		file, err := patch.File(i)
		if errors.Is(err, diff.ErrCorrupt) {
			break // the rest of the review still opens
		}
		if err != nil {
			return nil, err
		}
		if file.Commit == nil {
			continue
		}
		name, _, _ := strings.Cut(file.Commit.Author, " <")
		name = strings.TrimSuffix(strings.TrimPrefix(name, `"`), `"`)
		if name != "" && !slices.Contains(authors, name) {
			authors = append(authors, name)
		}
	}
	return authors, nil
}
