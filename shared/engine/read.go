package engine

import (
	"errors"
	"math"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
)

const maxListedFiles = 1000

// A review is an archive or an import.
type review struct {
	manifest *archive.Manifest
	patch    func(view string) (*diff.Patch, error)
	growing  bool
	archive  *archive.Archive // nil for an import
}

// read runs an operation on the review that the request names.
func (e *Engine) read(r *request, operation func(review) error) error {
	s := e.source(r)
	opened, err := e.open(s)
	if err == nil {
		err = operation(opened)
	}
	var missing *missingRange
	s.endCall(errors.As(err, &missing))
	return err
}

func (e *Engine) open(s *source) (opened review, err error) {
	if im := e.importer; im != nil && s == &im.text {
		return review{&im.manifest, im.Patch, !im.done, nil}, nil
	}
	if s.archive == nil {
		if s.archive, err = archive.Open(s, s.size); err != nil {
			return opened, err
		}
	}
	return review{&s.archive.Manifest, s.archive.Patch, false, s.archive}, nil
}

func (e *Engine) review(opened review) error {
	totals := make([]*diff.Summary, len(opened.manifest.Views))
	authors := opened.manifest.Authors
	for i, view := range opened.manifest.Views {
		patch, err := opened.patch(view.Name)
		if err == nil && len(authors) == 0 {
			authors, err = authorsOf(patch)
		}
		if err != nil {
			return err
		}
		totals[i] = &patch.Summary
	}
	writeReview(&e.reply, opened, authors, totals)
	return nil
}

func (e *Engine) files(r *request, v *openView) (err error) {
	patch := v.patch
	from, limit, total := r.number("from"), r.number("limit"), int64(patch.Summary.Files)
	if limit == 0 || limit > maxListedFiles {
		limit = maxListedFiles
	}
	e.reply.Object("", func() {
		e.reply.Array("files", func() {
			for i := from; i < min(from+limit, total) && err == nil; i++ {
				var file diff.File
				file, err = patch.File(int(i))
				writeFile(&e.reply, "", &file, nil)
			}
		})
		e.reply.Int("total", total)
	})
	return err
}

func (e *Engine) locate(r *request, v *openView) error {
	file, offset, err := v.patch.Locate(r.number("position"), min(r.number("gap"), math.MaxInt32), r.split())
	e.reply.Object("", func() {
		e.reply.Int("file", int64(file.Index))
		e.reply.Int("offset", offset)
	})
	return err
}

func (r *request) pageOptions() page.Options {
	options := page.Options{Offset: r.number("offset"), TextOffset: r.number("text_offset")}
	options.Limit = int(min(r.number("limit"), page.MaxRows))
	if r.flag("single_line") {
		options.Limit = 1
	}
	return options
}

func (e *Engine) page(r *request, f *openFile) error {
	rows, err := page.Read(f.patch, f.File, r.pageOptions())
	e.reply.Data = rows.AppendJSON(e.reply.Data)
	return err
}
