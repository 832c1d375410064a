package carry

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/decode"
)

// The limits of a comments file.
const (
	MaxFileBytes = 32 << 20
	maxEntries   = 10_000
	maxViews     = 2
)

// CommitView and a commit's id name the view of that commit, in an offline page of a range.
const CommitView = "commit/"

// File holds comments that were written offline. static/src/offline/comments/file.js writes it.
type File struct {
	Version     int            `json:"quire_comments"`
	Review      Subject        `json:"review"`
	Comments    []SavedComment `json:"comments"`
	Resolutions []Resolution   `json:"resolutions"`
}

// Subject says which review a file is about.
type Subject struct {
	ID    string       `json:"id"` // empty where the page did not know it
	Title string       `json:"title"`
	Views []ViewDigest `json:"views"`
}

// ViewDigest names a patch.
type ViewDigest struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
	model.Totals
}

// SavedComment keeps its id in every save.
type SavedComment struct {
	ID     string `json:"id"`
	Author string `json:"author"`
	// ReplyTo is a thread in the file or on the server. A reply has a place too, in case that thread is gone.
	ReplyTo string             `json:"reply_to"`
	Place   *model.Place       `json:"place"` // nil for the whole review
	Quote   []model.QuotedLine `json:"quote"`
	Body    string             `json:"body"`
	// Revision counts edits.
	Revision  int64     `json:"revision"`
	CreatedAt time.Time `json:"created_at"`
}

// Resolution is the last word on whether a thread is resolved. Revision counts changes of mind.
type Resolution struct {
	ID       string `json:"id"`
	Thread   string `json:"thread"`
	Resolved bool   `json:"resolved"`
	Revision int64  `json:"revision"`
}

// Imported is what an import did. It counts comments, and apart from them the threads that it resolved or reopened.
type Imported struct {
	Review   string `json:"review"`
	URL      string `json:"url"`
	Imported int    `json:"imported"`
	Skipped  int    `json:"skipped"`
	Resolved int    `json:"resolved"`
}

// ParseFile reads a comments file as an editor may have saved it.
func ParseFile(saved []byte) (f File, err error) {
	reader, err := decode.Text(bytes.NewReader(saved))
	var text []byte
	if err == nil {
		text, err = io.ReadAll(reader)
	}
	if err != nil {
		return f, model.BadRequest("the comments file cannot be read as text; save it as UTF-8")
	}
	err = json.Unmarshal(text, &f)
	switch {
	case f.Version > version:
		return f, model.BadRequest("the comments file has version %d and this Quire reads version %d; "+
			"use a newer Quire", f.Version, version)
	case err != nil && bytes.Contains(text, []byte(`"quire_comments"`)):
		cause := strings.TrimPrefix(err.Error(), "json: ")
		return f, model.BadRequest("the comments file is damaged or was cut short: %s", cause)
	case err != nil || f.Version < version:
		return f, model.BadRequest(`this is not a comments file; "Save comments" in an offline review writes one`)
	}
	if err := f.check(); err != nil {
		return f, model.BadRequest("the comments file cannot be imported: %v", err)
	}
	return f, nil
}

func (f *File) check() error {
	if len(f.Comments) > maxEntries || len(f.Resolutions) > maxEntries || len(f.Review.Views) > maxViews {
		return fmt.Errorf("a file holds at most %d comments, as many resolutions and %d views", maxEntries, maxViews)
	}
	seen := map[string]bool{}
	for i, c := range f.Comments {
		if err := f.checkComment(c, seen); err != nil {
			return fmt.Errorf("comment %d: %w", i+1, err)
		}
	}
	for i, r := range f.Resolutions {
		err := checkID(r.ID, seen)
		if err == nil {
			err = model.CheckName("its thread", r.Thread)
		}
		if err != nil {
			return fmt.Errorf("resolution %d: %w", i+1, err)
		}
	}
	return nil
}

func (f *File) checkComment(c SavedComment, seen map[string]bool) error {
	if err := checkID(c.ID, seen); err != nil {
		return err
	}
	if err := model.CheckText("its body", c.Body, model.MaxCommentBytes); err != nil {
		return err
	}
	if strings.TrimSpace(c.Body) == "" {
		return model.ErrEmptyComment
	}
	holdsIt := func(v ViewDigest) bool { return v.Name == c.Place.View }
	if c.Place != nil && !strings.HasPrefix(c.Place.View, CommitView) && !slices.ContainsFunc(f.Review.Views, holdsIt) {
		return fmt.Errorf("it is in the view %q, which the file does not list", model.FitName(c.Place.View))
	}
	return nil
}

// checkID adds the id to those that have been seen.
func checkID(id string, seen map[string]bool) error {
	if seen[id] {
		return fmt.Errorf("the id %q occurs twice", id)
	}
	seen[id] = true
	return model.CheckName("its id", id)
}
