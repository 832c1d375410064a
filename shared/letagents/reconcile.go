package letagents

import (
	"errors"

	"github.com/quire-review/quire/shared/diff"
)

// Reconcile compares a snapshot's list with the index of its patch. It returns the listed files that the patch
// lacks, and takes those that only the patch holds off HiddenFiles, since Quire shows them.
func (v *Snapshot) Reconcile(index *diff.Index) (omitted []diff.File, err error) {
	reason := "the archive lists this file, but its patch does not hold it"
	if v.Truncated {
		reason = "the patch was cut short before this file"
	}
	for _, file := range v.Files {
		if _, err := index.Find(file.Path); errors.Is(err, diff.ErrNotFound) {
			file.Omitted = reason
			omitted = append(omitted, file)
		} else if err != nil {
			return nil, err
		}
	}
	unlisted := max(index.Summary.Files+len(omitted)-len(v.Files), 0)
	v.HiddenFiles = max(v.HiddenFiles-unlisted, 0)
	return omitted, nil
}
