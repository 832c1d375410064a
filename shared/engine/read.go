package engine

import (
	"errors"
	"math"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
	"github.com/quire-review/quire/shared/rowhtml"
)

const maxListedFiles = 1000

// A review is an archive or an import.
type review struct {
	manifest *archive.Manifest
	patch    func(view string) (*diff.Patch, error)
	growing  bool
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
		return review{&im.manifest, im.Patch, !im.done}, nil
	}
	if s.archive == nil {
		if s.archive, err = archive.Open(s, s.size); err != nil {
			return opened, err
		}
	}
	return review{&s.archive.Manifest, s.archive.Patch, false}, nil
}

func (e *Engine) readPatch(r *request, operation func(*request, *diff.Patch) error) error {
	return e.read(r, func(opened review) error {
		patch, err := opened.patch(r.text("view"))
		if err != nil {
			return err
		}
		return operation(r, patch)
	})
}

func (e *Engine) readFile(r *request, operation func(*request, *diff.Patch, *diff.File) error) error {
	return e.readPatch(r, func(r *request, patch *diff.Patch) (err error) {
		var file diff.File
		if path := r.text("path"); path != "" {
			file, err = patch.Find(path)
		} else {
			file, err = patch.File(int(min(r.number("file"), math.MaxInt32)))
		}
		if err != nil {
			return err
		}
		return operation(r, patch, &file)
	})
}

func (e *Engine) review(opened review) error {
	totals := make([]*diff.Summary, len(opened.manifest.Views))
	for i, view := range opened.manifest.Views {
		patch, err := opened.patch(view.Name)
		if err != nil {
			return err
		}
		totals[i] = &patch.Summary
	}
	writeReview(&e.reply, opened, totals)
	return nil
}

func (e *Engine) files(r *request, patch *diff.Patch) (err error) {
	from, limit, total := r.number("from"), r.number("limit"), int64(patch.Summary.Files)
	if limit == 0 || limit > maxListedFiles {
		limit = maxListedFiles
	}
	e.reply.Object("", func() {
		e.reply.Array("files", func() {
			for i := from; i < min(from+limit, total) && err == nil; i++ {
				var file diff.File
				file, err = patch.File(int(i))
				writeFile(&e.reply, "", &file)
			}
		})
		e.reply.Int("total", total)
	})
	return err
}

func (e *Engine) locate(r *request, patch *diff.Patch) error {
	file, offset, err := patch.Locate(r.number("position"), min(r.number("gap"), math.MaxInt32))
	e.reply.Object("", func() {
		e.reply.Int("file", int64(file.Index))
		e.reply.Int("offset", offset)
	})
	return err
}

func (e *Engine) file(_ *request, _ *diff.Patch, file *diff.File) error {
	writeFile(&e.reply, "", file)
	return nil
}

func (r *request) pageOptions() page.Options {
	options := page.Options{Offset: r.number("offset"), TextOffset: r.number("text_offset"), Limit: int(min(r.number("limit"), page.MaxRows))}
	if r.flag("single_line") {
		options.Limit = 1
	}
	return options
}

func (e *Engine) page(r *request, patch *diff.Patch, file *diff.File) error {
	rows, err := page.Read(patch, file, r.pageOptions())
	e.reply.Data = rows.AppendJSON(e.reply.Data)
	return err
}

func (e *Engine) rows(r *request, patch *diff.Patch, file *diff.File) error {
	options, link := r.pageOptions(), r.text("link")
	rows, err := page.Read(patch, file, options)
	if err != nil {
		return err
	}
	e.reply.Object("", func() {
		writeFile(&e.reply, "file", file)
		e.reply.Int("offset", options.Offset)
		e.reply.Int("end", options.Offset+int64(len(rows.Lines)))
		e.html = rowhtml.AppendHeading(e.html[:0], file, link)
		e.reply.Text("heading", e.html)
		e.html = rowhtml.AppendRows(e.html[:0], file, rows.Lines, link)
		e.reply.Text("html", e.html)
	})
	return nil
}
