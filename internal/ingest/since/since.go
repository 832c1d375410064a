// Package since compares two workspace views with one base revision: what changed from a turn that someone has
// seen to a later one, across any number of turns between them.
package since

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/traits"
)

// Obstacle says why two views cannot be compared, or is "" if they can.
func Obstacle(seen, latest archive.View) string {
	for _, view := range []archive.View{seen, latest} {
		switch {
		case view.Name != archive.Workspace || view.State != archive.StateReady:
			return "one of the two turns has no view of its whole workspace"
		case view.Truncated || view.PreviewOnly || view.HiddenFiles > 0:
			return "one of the two turns is not whole"
		}
	}
	if seen.BaseRevision != latest.BaseRevision {
		return "the base revision moved"
	}
	return ""
}

// A comparison writes the patch from one workspace to another.
type comparison struct {
	seen, latest workspace
	out          *bufio.Writer
	omitted      []diff.File
	wholeChanges []string
	// pairs has the two entries behind each path of the patch.
	pairs map[string]pair
}

// A pair is one file of the base revision, or one new file, in both workspaces. It is nil where it is as in the base.
type pair struct{ seen, latest *diff.File }

// Compare writes the patch to scratch and returns the review to pack, which reads the archives until then.
func Compare(ctx context.Context, seen, latest *archive.Archive, scratch io.Writer) (review pack.Spec, err error) {
	c := &comparison{out: bufio.NewWriter(scratch), pairs: map[string]pair{}}
	if c.seen, err = openWorkspace(seen); err != nil {
		return review, err
	}
	if c.latest, err = openWorkspace(latest); err != nil {
		return review, err
	}
	for _, p := range match(c.seen.files, c.latest.files) {
		if err := ctx.Err(); err != nil {
			return review, err
		}
		if err := c.write(p); err != nil {
			return review, err
		}
	}
	info, err := latest.Manifest.View(archive.Workspace)
	if err != nil {
		return review, err
	}
	view := pack.ViewSpec{Info: *info, Omitted: c.omitted, Contents: c, Attributes: c.attributes}
	view.Info.Name = archive.Since
	manifest := archive.Manifest{Title: latest.Manifest.Title, Repository: latest.Manifest.Repository, Notes: c.notes()}
	return pack.Spec{Manifest: manifest, Views: []pack.ViewSpec{view}}, c.out.Flush()
}

// match pairs files by where they came from, in the order of the latest turn and then of the seen one.
func match(seen, latest []diff.File) (pairs []pair) {
	origin := func(file *diff.File) string {
		switch file.Status {
		case diff.Renamed:
			return file.PreviousPath
		case diff.Added, diff.Copied, diff.Untracked:
			return "\x00" + file.Path
		default:
			return file.Path
		}
	}
	unmatched := map[string]*diff.File{}
	for i := range seen {
		unmatched[origin(&seen[i])] = &seen[i]
	}
	for i := range latest {
		key := origin(&latest[i])
		pairs = append(pairs, pair{seen: unmatched[key], latest: &latest[i]})
		delete(unmatched, key)
	}
	for i := range seen {
		if unmatched[origin(&seen[i])] != nil {
			pairs = append(pairs, pair{seen: &seen[i]})
		}
	}
	return pairs
}

func (c *comparison) notes() []string {
	const named = 10
	n := len(c.wholeChanges)
	if n == 0 {
		return nil
	}
	note := fmt.Sprintf("These files have no stored contents, "+
		"so they show their whole change since the base revision: %q", c.wholeChanges[:min(n, named)])
	if n > named {
		note += fmt.Sprintf(" and %d more", n-named)
	}
	return []string{note + "."}
}

func (c *comparison) attributes() (map[string]string, error) {
	values := map[string]string{}
	for path, p := range c.pairs {
		if p.latest == nil {
			continue
		}
		value, err := c.latest.Attribute(archive.Workspace, p.latest.Index)
		if err != nil {
			return nil, err
		}
		values[path] = value
		if p.seen == nil || value == traits.NotFolded {
			continue
		}
		earlier, err := c.seen.Attribute(archive.Workspace, p.seen.Index)
		if err != nil {
			return nil, err
		}
		if earlier == "" || earlier == traits.NotFolded { // the later turns cannot fold their own edits
			values[path] = earlier
		}
	}
	return values, nil
}

// Content implements pack.Contents.
func (c *comparison) Content(path string, before bool, maxBytes int64) ([]byte, bool, error) {
	side, err := c.sideOf(c.pairs[path], before)
	return side.text, side.known && side.exists && int64(len(side.text)) <= maxBytes, err
}

// Size implements pack.Contents.
func (c *comparison) Size(path string, before bool) (int64, bool, error) {
	side, err := c.sideOf(c.pairs[path], before)
	return side.size, side.exists && (side.known || side.size > 0), err
}

// sideOf returns a file as it was seen, or as it is now.
func (c *comparison) sideOf(p pair, seen bool) (state, error) {
	switch {
	case seen && p.seen != nil:
		return c.seen.after(p.seen)
	case seen && p.latest != nil:
		return c.latest.before(p.latest)
	case p.latest != nil:
		return c.latest.after(p.latest)
	case p.seen != nil:
		return c.seen.before(p.seen)
	}
	return state{}, nil
}
