package since

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// A workspace is the view of everything since the base revision.
type workspace struct {
	*archive.Archive
	patch *diff.Patch
	files []diff.File
}

// A state is a file at one moment.
type state struct {
	exists     bool
	path, mode string
	// known says that text is the whole file. size may be set without it.
	known bool
	text  []byte
	size  int64
}

func openWorkspace(a *archive.Archive) (w workspace, err error) {
	w.Archive = a
	if w.patch, err = a.Patch(archive.Workspace); err != nil {
		return w, err
	}
	w.files = make([]diff.File, w.patch.Summary.Files)
	for i := 0; i < len(w.files) && err == nil; i++ {
		w.files[i], err = w.patch.File(i)
	}
	return w, err
}

// eachRow passes every row of a file to use, with the scanner that reads the rest of a long one.
func (w workspace) eachRow(file *diff.File, use func(*diff.Row, *diff.Scanner) error) error {
	if file.Rows == 0 {
		return nil
	}
	scanner, err := w.patch.Scan(file.FirstRow)
	for i := int64(0); i < file.Rows && err == nil; i++ {
		var row *diff.Row
		if row, err = scanner.Next(); err == nil {
			err = use(row, scanner)
		}
	}
	return err
}

func (w workspace) stored(file *diff.File, s state, before bool) (state, error) {
	old, info, err := w.ContentInfo(archive.Workspace, file.Index)
	if before {
		info = old
	}
	if err != nil || info == nil {
		return s, err
	}
	s.size = info.Size
	s.text, s.known, err = w.Content(archive.Workspace, file.Index, before)
	return s, err
}

// after returns a file as the turn left it.
func (w workspace) after(file *diff.File) (state, error) {
	if file.Status == diff.Deleted {
		return state{path: file.Path, known: true}, nil
	}
	s, err := w.stored(file, state{exists: true, path: file.Path, mode: file.NewMode}, false)
	if err != nil || s.known || file.Status != diff.Added || file.Binary || file.Omitted != "" {
		return s, err
	}
	return w.rebuild(file, s, nil, diff.Kind.HasAfter)
}

// before returns a file as the base revision has it.
func (w workspace) before(file *diff.File) (state, error) {
	if file.Status == diff.Added || file.Status == diff.Copied || file.Status == diff.Untracked {
		return state{path: file.Path, known: true}, nil
	}
	s, err := w.stored(file, state{exists: true, path: cmp.Or(file.PreviousPath, file.Path), mode: file.OldMode}, true)
	if err != nil || s.known || file.Binary || file.Omitted != "" {
		return s, err
	}
	after, err := w.after(file)
	if err != nil || !after.known {
		return s, err
	}
	return w.rebuild(file, s, after.text, diff.Kind.HasBefore)
}

var errTooLarge = errors.New("too large to hold")

// rebuild fills s with the rows of one side, and between them with the unchanged lines of the new side.
func (w workspace) rebuild(file *diff.File, s state, newSide []byte, onSide func(diff.Kind) bool) (state, error) {
	var text []byte
	next, last := int64(1), diff.KindHunk
	takeLine := func() (line []byte) {
		line, newSide = newSide[:lineLength(newSide)], newSide[lineLength(newSide):]
		next++
		return line
	}
	err := w.eachRow(file, func(row *diff.Row, scanner *diff.Scanner) error {
		defer func() { last = row.Kind }()
		for row.Kind == diff.KindHunk && next < row.After+row.Skipped && len(newSide) > 0 {
			text = append(text, takeLine()...)
		}
		if row.Kind.HasAfter() {
			takeLine()
		}
		switch {
		case row.Kind == diff.KindMetadata && onSide(last): // "\ No newline at end of file"
			text = bytes.TrimSuffix(text, []byte("\n"))
		case !onSide(row.Kind):
		case int64(len(text))+row.Size >= archive.MaxContentBytes:
			return errTooLarge
		default:
			line, err := scanner.Bytes(0, row.Size)
			text = append(text, line...)
			text = append(text, '\n')
			return err
		}
		return nil
	})
	if errors.Is(err, errTooLarge) {
		return s, nil
	}
	s.text, s.known = append(text, newSide...), true
	s.size = int64(len(s.text))
	return s, err
}

func lineLength(text []byte) int {
	if i := bytes.IndexByte(text, '\n'); i >= 0 {
		return i + 1
	}
	return len(text)
}
