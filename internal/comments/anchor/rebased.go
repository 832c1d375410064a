package anchor

import (
	"cmp"
	"context"
	"hash/crc32"
	"maps"
	"path"
	"slices"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/diff"
)

// No view shows a rename that the base revision made. The file is then known by its lines, among those of a review that
// were not in the anchor's own.

// noteFile records what finds an anchor's file after such a rename.
func (a *Anchor) noteFile(ctx context.Context, workspace *finder, file diff.File) (err error) {
	a.Added = file.Status == diff.Added
	if a.Place.Line > 0 { // a whole file has a sample anyway
		if a.Sample.Keys, err = workspace.sampleKeys(ctx, file); err != nil {
			return err
		}
	}
	if workspace.view.Totals.Files > maxMovedFiles {
		return nil
	}
	err = workspace.list(ctx)
	for _, other := range workspace.all {
		a.Others = append(a.Others, hashName(other.Path))
	}
	return err
}

func hashName(path string) uint32 { return crc32.ChecksumIEEE([]byte(path)) }

// mayBeRebased reports whether the view is a whole workspace on another base revision than the anchor's, or on one that
// an old anchor cannot tell.
func (f *finder) mayBeRebased(a *Anchor) bool {
	return f.isWorkspace && cmp.Or(a.TakenOn, a.Base) != f.view.BaseRevision
}

// renamedByBase returns the one file that an anchor's has become, or nil. In a large review it must have kept its name.
func (f *finder) renamedByBase(ctx context.Context, a *Anchor) (found *diff.File, err error) {
	candidates := f.all
	if f.view.Totals.Files > maxMovedFiles {
		candidates = f.namesakes[path.Base(a.Place.Path)]
	}
	if len(candidates) > maxMovedFiles {
		return nil, nil
	}
	for _, file := range candidates {
		wasThere := slices.Contains(a.Others, hashName(file.Path)) || slices.Contains(a.Sample.Lookalikes, file.Path)
		if wasThere || file.Status == diff.Added && !a.Added { // such a file is a copy at best
			continue
		}
		isSame, err := f.resembles(ctx, a, file)
		if err != nil || isSame && found != nil {
			return nil, err
		}
		if isSame {
			found = file
		}
	}
	return found, nil
}

// resembles asks for three quarters of a sample, or half under the same name. An old anchor on lines has no sample, and
// asks as much of its surroundings.
func (f *finder) resembles(ctx context.Context, a *Anchor, file *diff.File) (bool, error) {
	keys, side := a.Sample.Keys, model.SideAfter
	if len(keys) == 0 {
		keys = withWords(slices.Concat(a.Pattern.Above, a.Pattern.Lines, a.Pattern.Below))
		keys = slices.DeleteFunc(keys, func(k key) bool { return k == fileStart || k == fileEnd })
		side = a.Place.Side
		if len(keys) < movedEvidence {
			return false, nil
		}
	}
	has, err := f.keysOf(ctx, file, side)
	held := 0
	for _, k := range keys {
		if _, ok := slices.BinarySearch(has, k); ok {
			held++
		}
	}
	isNamesake := path.Base(file.Path) == path.Base(a.Place.Path)
	return 4*held >= 3*len(keys) || isNamesake && 2*held >= len(keys), err
}

type fileSide struct {
	file int
	side string
}

// keysOf returns the sorted keys of the first lines of a file, with room for lines that were added above a sample's.
func (f *finder) keysOf(ctx context.Context, file *diff.File, side string) ([]key, error) {
	if keys, ok := f.keys[fileSide{file.Index, side}]; ok {
		return keys, nil
	}
	t, err := readLines(ctx, f.review, f.view.Name, *file, side, 1, 2*sampledLines)
	if err != nil {
		return nil, err
	}
	keys := slices.Sorted(maps.Keys(t.numbers))
	f.keys[fileSide{file.Index, side}] = keys
	return keys, nil
}

// FollowBaseRenames changes the paths of anchors whose files the base revision of a review has renamed.
func FollowBaseRenames(ctx context.Context, review *driver.Review, anchors []Anchor) error {
	description, err := review.Describe(ctx)
	if err != nil {
		return err
	}
	view, ok := workspaceOf(description)
	workspace := newFinder(review, view)
	workspace.isWorkspace = ok
	for i := range anchors {
		a := &anchors[i]
		if a.Place.Path == "" || !workspace.mayBeRebased(a) {
			continue
		}
		file, err := workspace.fileOf(ctx, a)
		if err != nil {
			return err
		}
		// A rename in the change itself is left alone, since a part of the change may still have the old path.
		if file != nil && file.PreviousPath != a.Place.Path {
			a.Place.Path = file.Path
		}
	}
	return nil
}
