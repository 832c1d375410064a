package readable

import (
	"cmp"
	"context"
	"fmt"

	"github.com/quire-review/quire/shared/diff"
)

// Limits of the forms that are stored with one view's analysis. An archive may have two views, and commits.
const (
	maxListed      = 5000
	maxStored      = 500
	maxReadBytes   = 32 << 20
	maxStoredBytes = 12 << 20 // of one form, which so fits an extension even if it does not compress
	maxTotalBytes  = 32 << 20
)

const pastLimits = "this review has more such files than are prepared for a page; quire page --readable prints it"

// An Index lists the files that have a form, or a reason why theirs is missing.
type Index struct {
	Files []Entry `json:"files"`
	// Unlisted counts the files past maxListed.
	Unlisted int `json:"unlisted"`
}

// An Entry is one file of an Index.
type Entry struct {
	File   int    `json:"file"`
	Kind   string `json:"kind"`
	Reason string `json:"reason,omitempty"`
	// HTML is stored apart. It is empty if there is a Reason.
	HTML string `json:"-"`
}

// Index makes the forms of all files, within the limits. Markdown, whose rows can be read, gets what the others leave.
func (r *Reader) Index(ctx context.Context) (Index, error) {
	index := Index{Files: []Entry{}}
	var files, markdownFiles []listedFile
	for i := range r.View.Patch.Summary.Files {
		file, err := r.View.Patch.File(i)
		if err != nil {
			return index, err
		}
		kind, err := r.kindOf(&file)
		switch {
		case err != nil || ctx.Err() != nil:
			return index, cmp.Or(err, ctx.Err())
		case kind == "":
		case kind == Markdown && len(markdownFiles) < maxListed:
			markdownFiles = append(markdownFiles, listedFile{file, kind})
		case kind != Markdown && len(files) < maxListed:
			files = append(files, listedFile{file, kind})
		default:
			index.Unlisted++
		}
	}
	stored, size := 0, 0
	for _, file := range append(files, markdownFiles...) {
		entry := Entry{File: file.Index, Kind: file.kind, Reason: pastLimits}
		if stored < maxStored && r.bytesRead < maxReadBytes && size < maxTotalBytes-maxStoredBytes {
			if err := cmp.Or(ctx.Err(), r.draw(&entry, &file.File)); err != nil {
				return index, err
			}
		}
		if entry.HTML != "" {
			stored, size = stored+1, size+len(entry.HTML)
		}
		index.Files = append(index.Files, entry)
	}
	return index, nil
}

type listedFile struct {
	diff.File
	kind string
}

// draw fails only if the archive cannot be read: one odd file must not cost the whole analysis.
func (r *Reader) draw(entry *Entry, file *diff.File) error {
	defer func() {
		if cause := recover(); cause != nil {
			entry.Reason = fmt.Sprint("Quire failed on it: ", cause)
		}
	}()
	form, err := r.formOfKind(file, entry.Kind)
	if entry.Reason = form.Reason; err != nil || form.Reason != "" {
		return err
	}
	if entry.HTML = form.HTML(); len(entry.HTML) > maxStoredBytes {
		entry.HTML, entry.Reason = "", string(tooLarge)
	}
	return nil
}
