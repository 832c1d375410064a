package carry

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
)

// ViewsOf names the patches of a review.
func ViewsOf(ctx context.Context, reader *driver.Review) (views []ViewDigest, err error) {
	description, err := reader.Describe(ctx)
	if err != nil {
		return nil, err
	}
	for _, view := range description.Views {
		digest, err := reader.Digest(ctx, view.Name)
		if err != nil {
			return nil, err
		}
		sum := view.Totals
		totals := model.Totals{Files: sum.Files, Additions: sum.Additions, Deletions: sum.Deletions}
		views = append(views, ViewDigest{Name: view.Name, Digest: digest, Totals: totals})
	}
	return views, nil
}

// Among maps the names of the subject's views to those of a review's with the same patch, or returns nil if one is
// missing. A patch that was opened by itself does not know which view it was.
func (s Subject) Among(views []ViewDigest) map[string]string {
	names := map[string]string{}
	for _, wanted := range s.Views {
		for _, view := range views {
			samePatch := view.Digest == wanted.Digest && view.Totals == wanted.Totals
			if samePatch && (names[wanted.Name] == "" || view.Name == wanted.Name) {
				names[wanted.Name] = view.Name
			}
		}
		if names[wanted.Name] == "" {
			return nil
		}
	}
	return names
}

// Carries reports whether an archive has a section of comments.
func Carries(description driver.Description) bool {
	return slices.Contains(description.Extensions, SectionName)
}

// SectionOf reads the comments of an archive that Carries them.
func SectionOf(ctx context.Context, reader *driver.Review) (Section, error) {
	data, err := reader.Extension(ctx, SectionName)
	if err != nil {
		return Section{}, err
	}
	section, err := ParseSection(data)
	return section, driver.Classify(err)
}

// FileOf returns the comments that an archive carries, for an import.
func FileOf(ctx context.Context, reader *driver.Review) (File, error) {
	description, err := reader.Describe(ctx)
	if err != nil {
		return File{}, err
	}
	if !Carries(description) {
		return File{}, errors.New("this archive carries no comments")
	}
	section, err := SectionOf(ctx, reader)
	if err != nil {
		return File{}, err
	}
	f := File{Version: version, Review: Subject{ID: section.Review, Title: description.Title}}
	if f.Review.Views, err = ViewsOf(ctx, reader); err != nil {
		return f, err
	}
	for _, thread := range section.Threads {
		f.addThread(thread)
	}
	return f, nil
}

func (f *File) addThread(thread ArchivedThread) {
	place := thread.placeAmong(f.Review.Views)
	var preface string
	if place == nil && thread.Origin.Path != "" {
		preface = thread.quoted()
	}
	for _, c := range thread.Comments {
		if c.Deleted {
			continue
		}
		body := c.Body
		for _, file := range c.Attachments {
			body += "\n\nAttached, and not imported: " + file.Name
		}
		body = model.Fit(strings.TrimSpace(body+preface), model.MaxCommentBytes)
		comment := SavedComment{ID: c.ID, Author: c.Author.Name, Place: place, Body: body, CreatedAt: c.CreatedAt}
		if c.ID != thread.ID {
			comment.ReplyTo = thread.ID
		}
		f.Comments = append(f.Comments, comment)
		preface = "" // only the first comment has it
	}
	if thread.Resolved {
		resolution := Resolution{ID: "resolved-" + thread.ID, Thread: thread.ID, Resolved: true}
		f.Resolutions = append(f.Resolutions, resolution)
	}
}

func (t ArchivedThread) placeAmong(views []ViewDigest) *model.Place {
	for _, view := range views {
		if standing := t.Views[view.Name]; standing.Place != nil && !standing.Outdated {
			return standing.Place
		}
	}
	return nil
}

// quoted says what a thread was about, for one that has no lines to stand at.
func (t ArchivedThread) quoted() string {
	var text strings.Builder
	fmt.Fprintf(&text, "\n\nWritten on an earlier state of:\n\n    %s\n", model.FitName(t.Origin.Path))
	for _, line := range t.Quote {
		fmt.Fprintf(&text, "    %d: %s\n", line.Line, line.Text)
	}
	return text.String()
}
