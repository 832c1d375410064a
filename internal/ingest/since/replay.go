package since

import (
	"cmp"
	"context"
	"fmt"

	"github.com/quire-review/quire/shared/diff"
)

// replay turns the seen workspace into what it would be on the latest one's base revision. Of that base, the archives
// have only the files that the latest workspace changes, which are the only ones that can show rows.
func (c *comparison) replay(ctx context.Context) error {
	files := c.seen.files()
	targets, err := c.findTargets(ctx, files)
	if err != nil {
		return err
	}
	var replayed []*diff.File
	for _, file := range files {
		next, err := c.replayFile(file, targets[file])
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if next != nil {
			replayed = append(replayed, next)
		}
	}
	c.seen.replaceFiles(replayed)
	return nil
}

// findTargets gives each seen entry the latest one that starts from the same file, whatever the new base calls that.
func (c *comparison) findTargets(ctx context.Context, files []*diff.File) (map[*diff.File]*diff.File, error) {
	targets, taken := map[*diff.File]*diff.File{}, map[*diff.File]bool{}
	// The base has the file's new path if it made the same rename, or added such a file too.
	for _, pathOf := range []func(*diff.File) string{originOf, func(file *diff.File) string { return file.Path }} {
		for _, file := range files {
			target := c.latest.origins[pathOf(file)]
			if target != nil && !taken[target] && targets[file] == nil && file.Status != diff.Copied {
				targets[file], taken[target] = target, true
			}
		}
	}
	var gone, come []*loose
	for _, file := range files {
		if targets[file] == nil && originOf(file) != "" && !c.latest.lists(originOf(file)) {
			gone = append(gone, &loose{version: c.seen.baseOf(file)})
		}
	}
	for _, file := range c.latest.files() {
		if origin := originOf(file); !taken[file] && origin != "" && !c.seen.lists(origin) {
			come = append(come, &loose{version: c.latest.baseOf(file)})
		}
	}
	err := findRenames(ctx, gone, come)
	for _, old := range gone {
		if old.partner != nil {
			targets[old.sides[0].file] = old.partner.sides[0].file
			c.renamedByBase = append(c.renamedByBase, fmt.Sprintf("%s → %s", old.path, old.partner.path))
		}
	}
	return targets, err
}

// replayFile returns the entry that takes the place of a seen one. With nil, the file shows its whole latest change.
func (c *comparison) replayFile(file, target *diff.File) (*diff.File, error) {
	switch {
	case target != nil:
	case file.Status == diff.Added:
		return file, nil
	case c.latest.listed[file.Path] != nil: // the base no longer has what it started from
		c.conflicts = append(c.conflicts, file.Path)
		return nil, nil
	default:
		c.listAsGone(file.Path)
		return nil, nil
	}
	if ok, err := c.canReplay(file, target); !ok {
		return nil, err
	}
	next := *file
	next.OldMode = c.latest.baseMode(originOf(target))
	if keepsMode := cmp.Or(file.NewMode, file.OldMode) == file.OldMode; keepsMode && file.Status != diff.Deleted {
		next.NewMode = next.OldMode
	}
	if file.Path == originOf(file) {
		next.Path = originOf(target)
	}
	switch {
	case next.Path != originOf(target):
		next.Status, next.PreviousPath = diff.Renamed, originOf(target)
	case file.Status != diff.Deleted:
		next.Status, next.PreviousPath = diff.Modified, ""
	}
	// Contents are merged again when they are asked for, so that memory does not grow with the review.
	c.seen.replayed[&next] = func(before bool) (content, error) {
		if before || keepsContent(file) {
			return c.latest.content(target, true)
		}
		result, _, err := c.replayContent(file, target)
		return result, err
	}
	return &next, nil
}

// keepsContent reports whether an entry at most moves its file or changes its mode.
func keepsContent(file *diff.File) bool {
	return file.Rows == 0 && !file.Binary && file.Status != diff.Deleted
}

// canReplay notes a file whose replay is in doubt.
func (c *comparison) canReplay(file, target *diff.File) (bool, error) {
	isRestored := file.Status == diff.Deleted && target.Status != diff.Deleted
	if isRestored || keepsContent(file) {
		return true, nil
	}
	same, err := sameRows(entrySide{in: c.seen, file: file}, entrySide{in: c.latest, file: target})
	if same || err != nil {
		return same, err
	}
	_, outcome, err := c.replayContent(file, target)
	switch outcome {
	case partly:
		c.conflicts = append(c.conflicts, target.Path)
	case clashes:
		c.conflicts = append(c.conflicts, target.Path)
		return false, err
	case lacksContents:
		c.wholeChanges = append(c.wholeChanges, target.Path)
		return false, err
	}
	return err == nil, err
}

// An outcome says how far a change to one file could be replayed.
type outcome int

const (
	cleanly outcome = iota
	partly          // but for the lines that conflict
	clashes         // as a whole, since it has no lines to merge
	lacksContents
)

// replayContent returns what the seen change makes of a file of the new base revision.
func (c *comparison) replayContent(file, target *diff.File) (content, outcome, error) {
	oldBase, seen, err := c.seen.loadSides(file)
	if err != nil {
		return content{}, cleanly, err
	}
	newBase, latest, err := c.latest.loadSides(target)
	if err != nil {
		return content{}, cleanly, err
	}
	isBinary := oldBase.binary || seen.binary || newBase.binary
	switch {
	case oldBase.equals(newBase), seen.equals(newBase):
		return seen.content, cleanly, nil
	case file.Status == diff.Deleted:
		return content{}, clashes, nil
	case isBinary && c.move.overOwnCommits():
		return seen.content, cleanly, nil
	case isBinary, file.Status == diff.TypeChanged:
		return content{}, clashes, nil
	case !oldBase.known || !seen.known || !newBase.known || !latest.known:
		return content{}, lacksContents, nil
	}
	m := merge(oldBase.text, seen.text, newBase.text, latest.text)
	// The change was committed then, and whatever else was committed to this file is as likely the author's.
	if c.move.overOwnCommits() && (m.absorbed || m.conflicts) {
		return seen.content, cleanly, nil
	}
	result := content{known: true, text: m.text, size: int64(len(m.text))}
	if m.conflicts {
		return result, partly, nil
	}
	return result, cleanly, nil
}

// listAsGone is for a seen file that the latest workspace does not change. What the base has of it is in no archive.
func (c *comparison) listAsGone(path string) {
	switch {
	case c.latest.omitted[path] != nil: // it is listed anyway
	case c.move.holdsSeen:
		c.nowInBase++
	case c.move.overOwnCommits():
		c.omit(path, false, "it is no longer among the changes: its change was committed, or else dropped")
	default:
		c.omit(path, false, "it is no longer among the changes: its change was dropped, or is now in the base")
	}
}
