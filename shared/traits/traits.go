// Package traits says what a viewer shows of a file beside its rows: whether it starts folded, its sizes, and
// what identifies its change.
package traits

import (
	"bytes"
	"slices"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
)

// headerLines is how far down a file may say that it is generated.
const headerLines = 20

// Side is one side of a file, as far as the archive knows it.
type Side = archive.ContentInfo

// Traits describes one file.
type Traits struct {
	// Fold is why the file starts folded, or "".
	Fold string
	// LineEnds is "from CRLF to LF" or the reverse, if the file's first rows change that way.
	LineEnds  string
	MediaType string
	// Before and After are nil where the archive says nothing of that side.
	Before, After *Side
}

// Of reads the first rows of a file. a is nil for a patch that is in no archive.
func Of(a *archive.Archive, view string, patch *diff.Patch, file *diff.File) (t Traits, err error) {
	t.MediaType = MediaType(file.Path)
	var attribute string
	if a != nil {
		if t.Before, t.After, err = a.ContentInfo(view, file.Index); err != nil {
			return t, err
		}
		if attribute, err = a.Attribute(view, file.Index); err != nil {
			return t, err
		}
	}
	first, err := page.Read(patch, file, page.Options{Limit: 2 * headerLines})
	if err == nil {
		err = page.FindPartners(patch, file, first.Lines)
	}
	if err != nil {
		return t, err
	}
	t.LineEnds = lineEnds(first.Lines)
	t.Fold = Fold(attribute, file.Path)
	if file.Status == diff.Renamed && FoldByName(file.PreviousPath) == "" && FoldByName(file.Path) != "" {
		t.Fold = "" // a change cannot fold its own edits by moving the file
	}
	if t.Fold != "" || attribute == NotFolded || file.Rows == 0 {
		return t, nil
	}
	headers := headersIn(first.Lines, file.Status == diff.Deleted)
	if t.After != nil && t.After.Stored && !file.Binary {
		start, err := a.ContentStart(view, file.Index)
		if err != nil {
			return t, err
		}
		headers = headersAt(start)
	}
	if len(headers) > 0 && wasGenerated(file, headers, first) {
		t.Fold = Generated
	}
	return t, nil
}

// Fold returns why a file starts folded, by its stored attribute and its name.
func Fold(attribute, path string) string {
	switch attribute {
	case Generated, Vendored, NoDiff:
		return attribute
	case NotFolded:
		return ""
	default:
		return FoldByName(path)
	}
}

// headersIn returns the rows among the first lines of one side that say that the file is generated.
func headersIn(lines []page.Line, before bool) (headers []page.Line) {
	for _, line := range lines {
		inTop := before && line.Kind.HasBefore() && line.Before <= headerLines ||
			!before && line.Kind.HasAfter() && line.After <= headerLines
		if inTop && saysGenerated(line.Text) {
			headers = append(headers, line)
		}
	}
	return headers
}

// headersAt is headersIn for the start of a file's contents.
func headersAt(start []byte) (headers []page.Line) {
	number := int64(0)
	for text := range bytes.Lines(start) {
		if number++; number <= headerLines && saysGenerated(text) {
			headers = append(headers, page.Line{After: number})
		}
	}
	return headers
}

// wasGenerated reports whether a file with some headers had one before too, or is new. So a change cannot fold its own
// edits by adding that line.
func wasGenerated(file *diff.File, headers []page.Line, first page.Page) bool {
	if file.Status == diff.Added || file.Status == diff.Deleted || len(headersIn(first.Lines, true)) > 0 {
		return true
	}
	// What is left is a line outside every hunk, which only rows that reach past it can show.
	return slices.ContainsFunc(headers, func(header page.Line) bool {
		isHeader := func(row page.Line) bool { return row.Kind.HasAfter() && row.After == header.After }
		inRows := slices.ContainsFunc(first.Lines, isHeader)
		return !inRows && (!first.More || first.Lines[len(first.Lines)-1].After > header.After)
	})
}

func lineEnds(lines []page.Line) string {
	endsInCR := func(line *page.Line) bool { return bytes.HasSuffix(line.Text, []byte("\r")) }
	for i := range lines {
		old, partner := &lines[i], lines[i].Partner
		switch {
		case old.Kind != diff.KindDeleted || partner == nil || partner.Kind != diff.KindAdded:
		case endsInCR(old) && !endsInCR(partner):
			return "from CRLF to LF"
		case !endsInCR(old) && endsInCR(partner):
			return "from LF to CRLF"
		}
	}
	return ""
}
