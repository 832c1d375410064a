package engine

import (
	"errors"
	"math"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/lru"
	"github.com/quire-review/quire/shared/traits"
)

const (
	cachedTraits   = 32
	maxListedPaths = 5000
)

// An openView is the view that a request names.
type openView struct {
	archive *archive.Archive // nil for an import
	view    string
	patch   *diff.Patch
	known   *lru.Cache[traitsKey, *traits.Traits]
}

// An openFile is the file that a request names.
type openFile struct {
	*openView
	*diff.File
}

// A file that is still being indexed has other traits once it has more rows.
type traitsKey struct {
	view string
	file int
	rows int64
}

func (e *Engine) readView(r *request, operation func(*request, *openView) error) error {
	return e.read(r, func(opened review) error {
		view := r.text("view")
		patch, err := opened.patch(view)
		if err != nil {
			return err
		}
		s := e.source(r)
		s.traits.Capacity = cachedTraits
		return operation(r, &openView{s.archive, view, patch, &s.traits})
	})
}

func (e *Engine) readFile(r *request, operation func(*request, *openFile) error) error {
	return e.readView(r, func(r *request, v *openView) (err error) {
		var file diff.File
		if path := r.text("path"); path != "" {
			file, err = v.patch.Find(path)
		} else {
			file, err = v.patch.File(int(min(r.number("file"), math.MaxInt32)))
		}
		if err != nil {
			return err
		}
		return operation(r, &openFile{v, &file})
	})
}

// traits leaves out what a damaged frame hides, so that the rest of the file can still be read.
func (f *openFile) traits() (*traits.Traits, error) {
	key := traitsKey{f.view, f.Index, f.Rows}
	if known, ok := f.known.Get(key); ok {
		return known, nil
	}
	found, err := traits.Of(f.archive, f.view, f.patch, f.File)
	if err != nil && !errors.Is(err, diff.ErrCorrupt) {
		return nil, err
	}
	f.known.Add(key, &found)
	return &found, nil
}

func (e *Engine) file(r *request, f *openFile) (err error) {
	var t *traits.Traits
	if !r.flag("bare") {
		t, err = f.traits()
	}
	writeFile(&e.reply, "", f.File, t)
	return err
}

func (e *Engine) fingerprint(_ *request, f *openFile) error {
	fingerprint, err := traits.Fingerprint(f.patch, f.File)
	e.reply.Object("", func() { e.reply.String("fingerprint", fingerprint) })
	return err
}

// paths lists files in few bytes and without reading their rows, for a tree of all of them.
func (e *Engine) paths(r *request, v *openView) (err error) {
	from := r.number("from")
	e.reply.Array("", func() {
		for i := from; i < min(from+maxListedPaths, int64(v.patch.Summary.Files)) && err == nil; i++ {
			var file diff.File
			var attribute string
			if file, err = v.patch.File(int(i)); err == nil && v.archive != nil {
				attribute, err = v.archive.Attribute(v.view, file.Index)
			}
			e.reply.Array("", func() {
				e.reply.String("", file.Path)
				e.reply.String("", string(file.Status))
				e.reply.Int("", file.Additions)
				e.reply.Int("", file.Deletions)
				e.reply.String("", traits.Fold(attribute, file.Path))
				if file.Commit != nil {
					e.reply.String("", file.Commit.Subject)
				}
			})
		}
	})
	return err
}
