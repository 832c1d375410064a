// Package carry takes comments to where there is no server and back: as a section of an archive, and as the file that
// an offline page saves. docs/reference/format.md specifies both.
package carry

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

const (
	// SectionName is the extension that holds an archive's comments.
	SectionName = "comments"
	// ImagePrefix and an attachment's id name the extension that holds its bytes.
	ImagePrefix = "attachment/"
	// MaxImageBytes bounds the attached images of one download, all together.
	MaxImageBytes = 8 << 20

	// Notice stands wherever an archive with comments is shown without them.
	Notice = "This archive carries comments from elsewhere. Read them in its HTML file, " +
		"or make them your drafts with: quire feedback import ARCHIVE"

	version = 1
)

// Section is the comments in an archive. Nothing in it is vouched for, neither its HTML nor its authors.
type Section struct {
	Version int              `json:"version"`
	Review  string           `json:"review"`
	Threads []ArchivedThread `json:"threads"`
	// Imported lets whoever wrote comments offline know them again among the threads.
	Imported []model.ImportRecord `json:"imported,omitempty"`
}

// ArchivedThread is a thread with where it stands in each view, which takes the place of its own Place and Outdated.
type ArchivedThread struct {
	model.Thread
	Views map[string]Standing `json:"views"`
}

// Standing is where a thread is in one view.
type Standing struct {
	Place    *model.Place `json:"place"`
	Outdated bool         `json:"outdated"`
}

// Extension encodes the section.
func (s Section) Extension() (archive.Extension, error) {
	s.Version = version
	data, err := json.Marshal(s)
	return archive.Extension{Name: SectionName, Data: data}, err
}

// ParseSection decodes the extension SectionName.
func ParseSection(data []byte) (s Section, err error) {
	err = json.Unmarshal(data, &s)
	switch {
	case s.Version > version:
		return s, fmt.Errorf("%w: its comments have version %d and this Quire reads version %d; use a newer Quire",
			archive.ErrUnsupported, s.Version, version)
	case err != nil || s.Version < version:
		return s, fmt.Errorf("%w: its comments are damaged", diff.ErrCorrupt)
	}
	return s, nil
}

// Add lists threads as one view has them. Every view lists the same ones.
func (s *Section) Add(view string, threads []model.Thread) {
	positions := make(map[string]int, len(s.Threads))
	for i := range s.Threads {
		positions[s.Threads[i].ID] = i
	}
	for _, thread := range threads {
		standing := Standing{Place: thread.Place, Outdated: thread.Outdated}
		if i, ok := positions[thread.ID]; ok {
			s.Threads[i].Views[view] = standing
			continue
		}
		thread.Place, thread.Outdated = nil, false
		for i := range thread.Comments {
			thread.Comments[i].Mine = false
		}
		s.Threads = append(s.Threads, ArchivedThread{Thread: thread, Views: map[string]Standing{view: standing}})
	}
}

// NoteImports lists those of the records that are about its comments.
func (s *Section) NoteImports(records []model.ImportRecord) {
	held := map[string]bool{}
	for _, thread := range s.Threads {
		for _, comment := range thread.Comments {
			held[comment.ID] = true
		}
	}
	s.Imported = slices.DeleteFunc(records, func(r model.ImportRecord) bool { return !held[r.Comment] })
}

// Inherit keeps the threads that an archive came with, and marks their authors as its claim.
func (s *Section) Inherit(earlier Section) {
	own := make(map[string]bool, len(s.Threads))
	for i := range s.Threads {
		own[s.Threads[i].ID] = true
	}
	inherited := slices.DeleteFunc(earlier.Threads, func(t ArchivedThread) bool { return own[t.ID] })
	for _, thread := range inherited {
		for i := range thread.Comments {
			author := &thread.Comments[i].Author
			*author = model.Author{Kind: model.AuthorGuest, Name: Marked(author.Name, "from the archive")}
		}
	}
	s.Threads = append(inherited, s.Threads...)
	s.Imported = append(earlier.Imported, s.Imported...)
}

// Marked is a name that a file claims, with a remark that says so.
func Marked(name, remark string) string {
	name = cmp.Or(model.FitName(name), "Unnamed")
	remark = " (" + remark + ")"
	return model.Fit(name, model.MaxNameBytes-len(remark)) + remark
}
