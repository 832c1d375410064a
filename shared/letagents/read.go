package letagents

import (
	"io"
	"math"
	"slices"
	"time"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// A PatchFunc is given the patch of each view, in the archive's order. It need not read all of it.
// The patch is known to be intact only once the whole archive has been read.
type PatchFunc func(view string, patch io.Reader) error

// Read reads an archive in one pass. Errors of source and of take come back unchanged.
func Read(source io.Reader, take PatchFunc) (Review, error) {
	json, err := openEnvelope(source)
	if err != nil {
		return Review{}, err
	}
	return ReadJSON(json, take)
}

// ReadJSON is Read for the JSON inside an archive.
func ReadJSON(source io.Reader, take PatchFunc) (review Review, err error) {
	s := &scanner{source: source, buffer: make([]byte, bufferSize)}
	s.object(
		member{"version", s.version},
		member{archive.Workspace, func() { review.Workspace = s.snapshot(archive.Workspace, take) }},
		member{archive.Contribution, func() { review.Contribution = s.snapshot(archive.Contribution, take) }},
	)
	if s.skipSpace() {
		s.fail(invalid("more follows the end of its JSON"))
	}
	return review, s.err
}

func (s *scanner) version() {
	if version := s.count(); version != 1 {
		s.fail(invalid("it has version %d, and this Quire reads version 1", version))
	}
}

func (s *scanner) snapshot(name string, take PatchFunc) (v Snapshot) {
	v.Name = name
	var hasPatch bool
	s.object(
		member{"captured_at", func() { v.CapturedAt = s.text() }},
		member{"branch", func() { v.Branch = s.optionalText() }},
		member{"base_revision", func() { v.BaseRevision = s.optionalText() }},
		member{"state", func() { v.State = s.text() }},
		member{"files", func() { v.Files = s.files() }},
		member{"additions", func() { v.Additions = s.count() }},
		member{"deletions", func() { v.Deletions = s.count() }},
		member{"hidden_files", func() { v.HiddenFiles = int(min(s.count(), math.MaxInt32)) }},
		member{"patch", func() { hasPatch = s.patch(name, take) }},
		member{"patch_truncated", func() { v.Truncated = s.flag() }},
	)
	if problem := v.problem(hasPatch); problem != "" {
		s.fail(invalid("its %s %s", name, problem))
	}
	return v
}

func (v *Snapshot) problem(hasPatch bool) string {
	_, timeErr := time.Parse(time.RFC3339, v.CapturedAt)
	switch {
	case timeErr != nil:
		return "has a captured_at that is not a time"
	case !isLine(v.Branch, maxBranchUnits):
		return "has a branch that is too long or holds a control character"
	case v.BaseRevision != "" && !isRevision(v.BaseRevision):
		return "has a base_revision that is not 40 or 64 hexadecimal digits"
	case v.State == archive.StateReady:
		return ""
	case v.State != archive.StateUnavailable && v.State != archive.StateNotGit:
		return "has an unknown state"
	case hasPatch || len(v.Files) > 0 || v.HiddenFiles > 0 || v.Truncated:
		return "is " + v.State + " and yet has changes"
	}
	return ""
}

func (s *scanner) patch(view string, take PatchFunc) (hasText bool) {
	text := s.openString()
	if !s.has(1) {
		return false
	}
	hasText = s.rest[0] != '"'
	err := take(view, text)
	if err == nil {
		_, err = io.Copy(io.Discard, text)
	}
	if err != nil {
		s.fail(err)
	}
	return hasText
}

func (s *scanner) files() (files []diff.File) {
	listed := map[string]bool{}
	s.expect("[", "a list")
	s.list("]", func() {
		file := s.file()
		switch {
		case len(files) == MaxFiles:
			s.fail(&fault{diff.ErrTooLarge, "too large for a letagents archive: it lists more than 10,000 files"})
		case listed[file.Path]:
			s.fail(invalid("it lists %.200q twice", file.Path))
		case !hasValidPaths(&file):
			s.fail(invalid("the file %.200q has a path that the format does not allow", file.Path))
		case !slices.Contains(statuses, file.Status):
			s.fail(invalid("the file %.200q has the unknown status %.60q", file.Path, file.Status))
		}
		files = append(files, file)
		listed[file.Path] = true
	})
	return files
}

func hasValidPaths(file *diff.File) bool {
	return isPath(file.Path) && (file.PreviousPath == "" || isPath(file.PreviousPath))
}

func (s *scanner) file() (file diff.File) {
	s.object(
		member{"path", func() { file.Path = s.text() }},
		member{"previous_path", func() { file.PreviousPath = s.optionalText() }},
		member{"status", func() { file.Status = diff.Status(s.text()) }},
		member{"additions", func() { file.Additions = s.count() }},
		member{"deletions", func() { file.Deletions = s.count() }},
		member{"binary", func() { file.Binary = s.flag() }},
	)
	return file
}
