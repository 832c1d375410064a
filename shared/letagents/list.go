package letagents

import (
	"bytes"
	"unicode/utf8"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/jsonout"
)

// list fills in the files that the format can list, and counts the others as hidden. The patch keeps them all.
func (e *exporter) list(o *outgoing, patch *diff.Patch) error {
	totals := patch.Summary
	o.Additions, o.Deletions = totals.Additions, totals.Deletions
	o.Truncated = o.Truncated || o.PreviewOnly || totals.Omitted > 0
	var refused, repeated, surplus, respelled, retyped int
	places := map[string]int{}
	for i := range totals.Files {
		file, err := patch.File(i)
		if err != nil {
			return err
		}
		written := string(jsonout.AppendString(nil, []byte(file.Path)))
		place, listed := places[written]
		switch {
		case !hasValidPaths(&file):
			refused++
		case listed: // letagents pages a path's last change
			o.Files[place] = file
			repeated++
		case len(o.Files) == MaxFiles:
			surplus++
		default:
			places[written] = len(o.Files)
			o.Files = append(o.Files, file)
			if !utf8.ValidString(file.Path + file.PreviousPath) {
				respelled++
			}
			if file.Status == diff.TypeChanged {
				retyped++
			}
		}
	}
	o.HiddenFiles += refused + repeated + surplus
	for _, loss := range []struct {
		files int
		text  string
	}{
		{refused, "letagents refuses some paths, such as those with a control character or \"..\"; counted as hidden"},
		{repeated, "letagents lists only the last change to a path; counted as hidden"},
		{surplus, "letagents lists at most 10,000 files; counted as hidden"},
		{respelled, "letagents holds only UTF-8; paths listed with U+FFFD"},
		{retyped, "letagents shows only the new side of a file that changed its type; such files"},
	} {
		if loss.files > 0 {
			e.warn(o, "%s: %d", loss.text, loss.files)
		}
	}
	return nil
}

// A headerCounter counts the lines at which letagents starts a file.
type headerCounter struct {
	count int
	tail  []byte // of the text so far, too short to hold a header
}

func (h *headerCounter) Write(chunk []byte) (int, error) {
	const header = "\ndiff --git "
	if h.tail == nil {
		h.tail = []byte("\n")
	}
	text := append(h.tail, chunk...)
	h.count += bytes.Count(text, []byte(header))
	h.tail = append(text[:0], text[max(len(text)-len(header)+1, 0):]...)
	return len(chunk), nil
}
