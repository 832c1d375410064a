// Package since compares two workspaces: what changed from a turn or revision that someone has seen to a later one. If
// the base revision moved, the seen change is first replayed on the new one.
package since

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"maps"
	"slices"

	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/traits"
)

// Obstacle says why two reviews cannot be compared, or is "" if they can. It takes the last view of each.
func Obstacle(seen, latest archive.View) string {
	for _, view := range []archive.View{seen, latest} {
		switch {
		case view.Name == archive.Since || view.State != archive.StateReady:
			return "one of the two has no view of its whole workspace"
		case view.Name != archive.Workspace && view.BaseRevision == "" && view.Branch == "":
			return "one of the two is a plain patch, which names no base revision"
		case view.Truncated || view.PreviewOnly || view.HiddenFiles > 0:
			return "one of the two is not whole"
		}
	}
	// An agent's base moves past its own work, which only the turns in between then show.
	if latest.Name == archive.Workspace && seen.BaseRevision != latest.BaseRevision {
		return "the base revision moved"
	}
	return ""
}

// A comparison writes the patch from one workspace to another.
type comparison struct {
	seen, latest *workspace
	move         move
	out          *bufio.Writer
	omitted      []diff.File
	// These are for the notes.
	wholeChanges, conflicts, renamedByBase []string
	nowInBase                              int
	// pairs has the two versions behind each path of the patch.
	pairs map[string]pair
}

// A pair is one file as it was seen, and as it is now.
type pair struct{ was, is *version }

func (p pair) path() string { return cmp.Or(p.is, p.was).path }

func (p pair) side(before bool) *version {
	if before {
		return p.was
	}
	return p.is
}

// Compare writes the patch to scratch and returns the review to pack, which reads the archives until then.
func Compare(ctx context.Context, seen, latest *archive.Archive, scratch io.Writer) (review pack.Spec, err error) {
	c := &comparison{out: bufio.NewWriter(scratch), pairs: map[string]pair{}}
	if c.seen, err = openWorkspace(seen); err != nil {
		return review, err
	}
	if c.latest, err = openWorkspace(latest); err != nil {
		return review, err
	}
	c.seen.replaceFiles(slices.DeleteFunc(c.seen.files(), func(file *diff.File) bool {
		return c.latest.leftOut.Has(file.Path) || c.latest.leftOut.Has(originOf(file))
	}))
	if c.move = moveBetween(c.seen, c.latest); c.move.happened() {
		if err := c.replay(ctx); err != nil {
			return review, err
		}
	}
	pairs, err := c.match(ctx)
	if err != nil {
		return review, err
	}
	for _, p := range pairs {
		if err := ctx.Err(); err != nil {
			return review, err
		}
		if err := c.write(p); err != nil {
			return review, err
		}
	}
	view := pack.ViewSpec{Info: c.latest.info, Omitted: c.omitted, Contents: c, Attributes: c.attributes}
	view.Info.Name = archive.Since
	manifest := archive.Manifest{Title: latest.Manifest.Title, Repository: latest.Manifest.Repository, Notes: c.notes()}
	return pack.Spec{Manifest: manifest, Views: []pack.ViewSpec{view}}, c.out.Flush()
}

// match pairs files as git would between the two trees: by path, and then by likeness. What git called a rename in
// either workspace does not count, since that was against the base revision.
func (c *comparison) match(ctx context.Context) (pairs []pair, err error) {
	var gone, come []*loose
	for _, path := range c.paths() {
		was, is := versionAt(path, c.seen, c.latest), versionAt(path, c.latest, c.seen)
		switch {
		case c.latest.omitted[path] != nil:
			c.omitted = append(c.omitted, *c.latest.omitted[path])
		case c.latest.leftOut.Has(path):
		case c.seen.omitted[path] != nil && is.entry() == nil:
			c.omit(path, false, "it was left out before, and it is no longer among the changes")
		case c.seen.omitted[path] != nil:
			c.wholeChanges = append(c.wholeChanges, path)
			pairs = append(pairs, pair{is.base(), is})
		case was != nil && is != nil:
			pairs = append(pairs, pair{was, is})
		case was != nil:
			gone = append(gone, &loose{version: was})
		case is != nil:
			come = append(come, &loose{version: is})
		}
	}
	if err := findRenames(ctx, gone, come); err != nil {
		return nil, err
	}
	for _, file := range unpaired(gone) {
		if c.move.happened() && file.origin() == "" { // the new base may have it
			c.listAsGone(file.path)
			continue
		}
		pairs = append(pairs, pair{was: file.version})
	}
	for _, file := range come {
		p := pair{is: file.version}
		if file.partner != nil {
			p.was = file.partner.version
		}
		pairs = append(pairs, p)
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(a.path(), b.path()) })
	return pairs, nil
}

// paths returns every path that is not as in the base revision at one of the turns.
func (c *comparison) paths() (paths []string) {
	for _, w := range []*workspace{c.seen, c.latest} {
		for _, files := range []map[string]*diff.File{w.listed, w.origins, w.omitted} {
			paths = slices.AppendSeq(paths, maps.Keys(files))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (c *comparison) attributes() (map[string]string, error) {
	values := map[string]string{}
	for path, p := range c.pairs {
		file := cmp.Or(p.is.entry(), c.latest.origins[path])
		if file == nil {
			continue
		}
		value, err := c.latest.Attribute(c.latest.info.Name, file.Index)
		if err != nil {
			return nil, err
		}
		values[path] = value
		if p.was.entry() == nil || value == traits.NotFolded {
			continue
		}
		earlier, err := c.seen.Attribute(c.seen.info.Name, p.was.entry().Index)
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
	v := c.pairs[path].side(before)
	l, err := v.load()
	return l.text, v != nil && v.mode != submoduleMode && l.known && l.size <= maxBytes, err
}

// Size implements pack.Contents.
func (c *comparison) Size(path string, before bool) (int64, bool, error) {
	v := c.pairs[path].side(before)
	l, err := v.load()
	return l.size, v != nil && v.mode != submoduleMode && (l.known || l.size > 0), err
}
