package git

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/quire-review/quire/shared/diff"
)

// Skipped is a path whose change is left out of a patch.
type Skipped struct {
	Path      string
	Reason    string
	Untracked bool
	// Size and Modified, in Unix nanoseconds, tell whether a file that a snapshot skipped was touched.
	Size, Modified int64
}

// stamp gives s the size and time that its path has now, and reports whether the path still exists.
func (r *Repo) stamp(s Skipped) (Skipped, bool) {
	info, err := os.Lstat(filepath.Join(r.root, s.Path))
	s.Size, s.Modified = 0, 0
	if err == nil {
		s.Size, s.Modified = info.Size(), info.ModTime().UnixNano()
	}
	return s, err == nil || errors.Is(err, fs.ErrPermission)
}

func (r *Repo) oversized(untracked []string) []Skipped {
	var skipped []Skipped
	for _, path := range untracked {
		info, err := os.Lstat(filepath.Join(r.root, path))
		if err != nil || !info.Mode().IsRegular() || info.Size() <= r.options.MaxUntracked {
			continue
		}
		size, limit := formatSize(info.Size()), formatSize(r.options.MaxUntracked)
		reason := fmt.Sprintf("untracked file of %s, over the limit of %s", size, limit)
		skipped = append(skipped, Skipped{Path: path, Reason: reason, Untracked: true})
	}
	return skipped
}

func formatSize(bytes int64) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%d bytes", bytes)
	}
	return strings.Replace(fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20)), ".0 ", " ", 1)
}

// complaints match the messages in which git names a path that it could not read, and then the cause.
// The most telling come first.
var complaints = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(?ms)^error: (?:open|readlink)\("(.+?)"\): ([^\n]+)$`),
		regexp.MustCompile(`(?ms)^warning: could not open directory '(.+?)': ([^\n]+)$`),
		regexp.MustCompile(`(?m)^error: (.+): (can only add regular files|unsupported file type)`),
		regexp.MustCompile(`(?m)^([^:\n]+): (Permission denied)$`),
		regexp.MustCompile(`(?m)^error: invalid path '(.+)'()$`),
		regexp.MustCompile(`(?ms)^error: unable to (?:index file|add) '(.+?)'(?: to index)?()$`),
	}
})

// unreadable lists the paths that git's warnings name, each once.
func unreadable(warnings string, untracked []string) []Skipped {
	if warnings == "" {
		return nil
	}
	var skipped []Skipped
	for _, complaint := range complaints() {
		for _, match := range complaint.FindAllStringSubmatch(warnings, -1) {
			path := strings.TrimSuffix(match[1], "/")
			reason := "could not be read: " + cmp.Or(strings.ToLower(match[2]), "git refuses it")
			_, isUntracked := slices.BinarySearch(untracked, path) // git lists paths in byte order
			skipped = append(skipped, Skipped{Path: path, Reason: reason, Untracked: isUntracked})
		}
	}
	return uniquePaths(skipped)
}

// uniquePaths keeps the first entry for each path.
func uniquePaths(skipped []Skipped) []Skipped {
	seen := map[string]bool{}
	return slices.DeleteFunc(skipped, func(s Skipped) bool {
		repeated := seen[s.Path]
		seen[s.Path] = true
		return repeated
	})
}

// Omitted lists the paths that git could not show as files without a change.
func Omitted(skipped []Skipped) []diff.File {
	files := make([]diff.File, len(skipped))
	for i, s := range skipped {
		files[i] = diff.File{Path: s.Path, Status: diff.Unknown, Omitted: s.Reason}
		if s.Untracked {
			files[i].Status = diff.Untracked
		}
	}
	return files
}
