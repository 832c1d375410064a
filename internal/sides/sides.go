// Package sides gives the whole text of a changed file before and after, from an archive's contents and rows.
package sides

import (
	"bytes"
	"errors"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

const submoduleMode = "160000"

// A View is one view of an archive. It is not safe for concurrent use.
type View struct {
	Archive *archive.Archive
	Info    archive.View
	Patch   *diff.Patch
}

// Open opens the named view, or the first for an empty name.
func Open(a *archive.Archive, name string) (*View, error) {
	info, err := a.Manifest.View(name)
	if err != nil {
		return nil, err
	}
	patch, err := a.Patch(info.Name)
	return &View{Archive: a, Info: *info, Patch: patch}, err
}

// EachRow passes every row of a file to use, with the scanner that reads the rest of a long one.
func (v *View) EachRow(file *diff.File, use func(*diff.Row, *diff.Scanner) error) error {
	if file.Rows == 0 {
		return nil
	}
	scanner, err := v.Patch.Scan(file.FirstRow)
	for i := int64(0); i < file.Rows && err == nil; i++ {
		var row *diff.Row
		if row, err = scanner.Next(); err == nil {
			err = use(row, scanner)
		}
	}
	return err
}

// A Side is what an archive has of one side of a file. The side that an added or deleted file lacks is empty.
type Side struct {
	// Known says that Text is the whole file. Size may be set without it.
	Known bool
	Text  []byte
	Size  int64
}

// Read returns a side as it is stored, or as the rows give it.
func (v *View) Read(file *diff.File, before bool) (side Side, err error) {
	old, info, err := v.Archive.ContentInfo(v.Info.Name, file.Index)
	if before {
		info = old
	}
	if info != nil {
		side.Size = info.Size
		side.Text, side.Known, err = v.Archive.Content(v.Info.Name, file.Index, before)
	}
	switch {
	case err != nil || side.Known || file.Binary:
		return side, err
	case hasAllRows(file):
		return v.Rebuild(file, nil, before)
	case !before:
		return side, nil
	}
	after, err := v.Read(file, false)
	if err != nil || !after.Known {
		return side, err
	}
	return v.Rebuild(file, after.Text, true)
}

// hasAllRows reports whether a file's rows are the whole of both sides.
func hasAllRows(file *diff.File) bool {
	whole := file.Status == diff.Added || file.Status == diff.Deleted || file.Status == diff.TypeChanged
	return whole || file.NewMode == submoduleMode
}

var errTooLarge = errors.New("too large to hold")

// Rebuild joins the rows of one side, and between them the unchanged lines of the other side's text.
func (v *View) Rebuild(file *diff.File, otherSide []byte, before bool) (Side, error) {
	onSide, onOtherSide := diff.Kind.HasAfter, diff.Kind.HasBefore
	if before {
		onSide, onOtherSide = onOtherSide, onSide
	}
	var text []byte
	last := diff.KindHunk
	takeLine := func() (line []byte) {
		line, otherSide = otherSide[:lineLength(otherSide)], otherSide[lineLength(otherSide):]
		return line
	}
	err := v.EachRow(file, func(row *diff.Row, scanner *diff.Scanner) error {
		defer func() { last = row.Kind }()
		for taken := int64(0); row.Kind == diff.KindHunk && taken < row.Skipped && len(otherSide) > 0; taken++ {
			text = append(text, takeLine()...)
		}
		if onOtherSide(row.Kind) {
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
		return Side{}, nil
	}
	text = append(text, otherSide...)
	return Side{Known: true, Text: text, Size: int64(len(text))}, err
}

func lineLength(text []byte) int {
	if i := bytes.IndexByte(text, '\n'); i >= 0 {
		return i + 1
	}
	return len(text)
}
