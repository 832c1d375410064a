package letagents

import (
	"fmt"
	"io"
	"time"

	"github.com/quire-review/quire/shared/archive"
)

const timeLayout = "2006-01-02T15:04:05.000Z"

// Export writes a review as a letagents archive, and says what that could not hold. With a view's name it takes
// only that view. One view stands for both if it fits twice. now dates a view that has no time.
func Export(w io.Writer, from *archive.Archive, view string, now time.Time) (warnings []string, err error) {
	infos := from.Manifest.Views
	if view != "" {
		info, err := from.Manifest.View(view)
		if err != nil {
			return nil, err
		}
		infos = []archive.View{*info}
	}
	e := &exporter{from: from, now: now, nameViews: len(infos) > 1}
	// A trial run finds the size first, so that a refusal leaves nothing written.
	const frame = int64(len(beforeWorkspace + beforeContribution + afterSnapshots))
	size := &meter{to: io.Discard, what: "JSON", written: frame}
	views := make([]*outgoing, len(infos))
	for i, info := range infos {
		if views[i], err = e.prepare(info, size); err != nil {
			return nil, err
		}
	}
	first, other := views[0], views[len(views)-1]
	if len(views) == 1 && 2*size.written-frame > MaxBytes {
		other = new(outgoing)
		other.State, other.CapturedAt = archive.StateUnavailable, first.CapturedAt
		if err := other.writeTo(&escaper{to: size}, ""); err != nil {
			return nil, err
		}
		e.warn(first, "the patch does not fit twice in letagents' %d MiB, so it is only the %s view, "+
			"and the other is unavailable", MaxBytes>>20, first.Name)
	}
	if first.Name == archive.Workspace {
		return e.warnings, writeArchive(w, first, other)
	}
	return e.warnings, writeArchive(w, other, first)
}

type exporter struct {
	from      *archive.Archive
	now       time.Time
	nameViews bool
	warnings  []string
}

func (e *exporter) warn(view *outgoing, format string, args ...any) {
	if e.nameViews {
		format, args = "%s view: "+format, append([]any{view.Name}, args...)
	}
	e.warnings = append(e.warnings, fmt.Sprintf(format, args...))
}

// prepare fits a view to the format, and writes it to trial.
func (e *exporter) prepare(info archive.View, trial io.Writer) (*outgoing, error) {
	o := &outgoing{Snapshot: Snapshot{View: info}}
	e.fitOrigin(o)
	json := &escaper{to: trial}
	if info.State != archive.StateReady {
		if info.State != archive.StateNotGit {
			o.State = archive.StateUnavailable
		}
		o.Truncated, o.HiddenFiles = false, 0
		return o, o.writeTo(json, "")
	}
	patch, err := e.from.Patch(info.Name)
	if err != nil {
		return nil, err
	}
	if patch.Summary.Bytes > MaxBytes {
		return nil, tooLarge("patch")
	}
	if err := e.list(o, patch); err != nil {
		return nil, err
	}
	var headers headerCounter
	o.writePatch = func(w io.Writer) error { return e.from.WritePatch(io.MultiWriter(w, &headers), info.Name) }
	if err := o.writeTo(json, ""); err != nil {
		return nil, err
	}
	o.writePatch = func(w io.Writer) error { return e.from.WritePatch(w, info.Name) }
	if json.notUTF8 {
		e.warn(o, "the patch is not all UTF-8; letagents holds only that, so the other bytes became U+FFFD")
	}
	if n := patch.Summary.Files - patch.Summary.Omitted - headers.count; n > 0 {
		e.warn(o, `letagents shows no rows for a file without a "diff --git" line, and the patch has %d`, n)
	}
	return o, nil
}

func (e *exporter) fitOrigin(o *outgoing) {
	at, err := time.Parse(time.RFC3339, o.CapturedAt)
	if err != nil {
		at = e.now
	}
	o.CapturedAt = at.UTC().Format(timeLayout)
	if !isLine(o.Branch, maxBranchUnits) {
		e.warn(o, "the branch is left out, since letagents refuses its name")
		o.Branch = ""
	}
	if o.BaseRevision != "" && !isRevision(o.BaseRevision) {
		e.warn(o, "the base revision is left out, since letagents takes only a full hash")
		o.BaseRevision = ""
	}
}
