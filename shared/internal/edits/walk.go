package edits

import "github.com/quire-review/quire/shared/diff"

// Work is counted in bytes of text.
const (
	stepWork = 1 << 20
	rowWork  = 16
	fileWork = 256
	partSize = 64 << 10
)

// Walker is a walk over one patch. Its zero value stands at the start.
type Walker struct {
	files  int // how many have started
	file   diff.File
	offset int64 // the next row of file
	taken  int64 // the bytes of that row that are done
	work   int64

	edit    Edit
	open    bool
	onRight bool
	text    []byte // of the piece's lines
}

// Row returns how many rows of the whole patch are done.
func (w *Walker) Row() int64 { return w.file.FirstRow + w.offset }

// Step walks over about a MiB. After an error it has kept all that it did, and the next call ends the same step. So
// steps end at the same rows however many reads fail.
func (w *Walker) Step(patch *diff.Patch, v Visitor) (done bool, err error) {
	var scanner *diff.Scanner
	for w.work < stepWork {
		if w.offset == w.file.Rows {
			w.endEdit(v)
			if w.files == patch.Summary.Files {
				return true, nil
			}
			if err := w.startFile(patch, v); err != nil {
				return false, err
			}
			continue
		}
		if scanner == nil {
			if scanner, err = patch.Scan(w.Row()); err != nil {
				return false, err
			}
		}
		if err := w.takeRow(scanner, v); err != nil {
			return false, err
		}
	}
	w.work = 0
	return false, nil
}

func (w *Walker) startFile(patch *diff.Patch, v Visitor) error {
	file, err := patch.File(w.files)
	if err != nil {
		return err
	}
	w.file, w.offset = file, 0
	w.files++
	w.work += fileWork
	v.File(&w.file)
	return nil
}

// takeRow leaves the walker on the same row only if the step is spent or fails.
func (w *Walker) takeRow(scanner *diff.Scanner, v Visitor) error {
	row, err := scanner.Next()
	if err != nil {
		return err
	}
	if row.Side == diff.BothSides {
		w.endEdit(v)
		v.Context(w.offset, row)
		w.offset, w.work = w.offset+1, w.work+rowWork+int64(len(row.Text))
		return nil
	}
	if w.onRight && row.Side == diff.LeftSide {
		w.endEdit(v)
	}
	if !w.open {
		w.open = true
		w.edit = Edit{File: &w.file, Offset: w.offset, First: true, Deleted: w.edit.Deleted, Added: w.edit.Added}
	}
	w.onRight = row.Side == diff.RightSide
	if row.Kind != diff.KindMetadata {
		return w.takeLine(scanner, row, v)
	}
	w.offset, w.edit.Rows, w.work = w.offset+1, w.edit.Rows+1, w.work+rowWork
	return nil
}

func (w *Walker) takeLine(scanner *diff.Scanner, row *diff.Row, v Visitor) error {
	number, count := row.Before, &w.edit.Deletions
	if w.onRight {
		number, count = row.After, &w.edit.Additions
	}
	for {
		if len(w.text) >= MaxBytes || len(w.edit.Deleted)+len(w.edit.Added) >= MaxLines {
			w.visitPiece(v)
		}
		text, err := scanner.Bytes(w.taken, min(row.Size-w.taken, partSize))
		if err != nil {
			return err
		}
		if w.taken == 0 {
			*count, w.edit.Rows = *count+1, w.edit.Rows+1
		}
		start, lines := len(w.text), w.side()
		w.text = append(w.text, text...)
		text = w.text[start:len(w.text):len(w.text)]
		*lines = append(*lines, Line{Text: text, Offset: w.offset, Number: number, From: w.taken, Size: row.Size})
		w.taken, w.work = w.taken+int64(len(text)), w.work+int64(len(text))
		if w.taken == row.Size {
			w.offset, w.taken, w.work = w.offset+1, 0, w.work+rowWork
			return nil
		}
		if w.work >= stepWork {
			return nil
		}
	}
}

func (w *Walker) side() *[]Line {
	if w.onRight {
		return &w.edit.Added
	}
	return &w.edit.Deleted
}

func (w *Walker) endEdit(v Visitor) {
	if w.open {
		w.edit.Last, w.open, w.onRight = true, false, false
		w.visitPiece(v)
	}
}

func (w *Walker) visitPiece(v Visitor) {
	v.Edit(&w.edit)
	w.edit.First, w.edit.Deleted, w.edit.Added, w.text = false, w.edit.Deleted[:0], w.edit.Added[:0], w.text[:0]
}
