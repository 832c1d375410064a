package since

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/quire-review/quire/shared/diff"
)

const (
	plainMode     = "100644"
	submoduleMode = "160000"
	// blobDigits is how much of a blob's id an archive keeps.
	blobDigits = 7
)

// An entrySide is one side of a file that a workspace lists.
type entrySide struct {
	in     *workspace
	file   *diff.File
	before bool
}

// A version is a file as it stood after one turn. nil stands for no file.
type version struct {
	path, mode string // mode is "" if nothing names it
	// sides all have its content. A file that is as in the base revision may have one in each workspace.
	sides []entrySide
}

// versionAt returns what a path holds in one workspace. Where that says nothing of it, the other may know the base.
func versionAt(path string, own, other *workspace) *version {
	if file := own.listed[path]; file != nil {
		mode := cmp.Or(file.NewMode, own.keptModes[path], other.baseMode(originOf(file)))
		return &version{path: path, mode: mode, sides: []entrySide{{own, file, false}}}
	}
	if own.removed(path) {
		return nil
	}
	base := &version{path: path, mode: cmp.Or(own.baseMode(path), other.baseMode(path))}
	for _, w := range []*workspace{own, other} {
		if file := w.origins[path]; file != nil {
			base.sides = append(base.sides, entrySide{w, file, true})
		}
	}
	if base.sides == nil {
		return nil
	}
	return base
}

func (w *workspace) baseMode(path string) string {
	file := w.origins[path]
	if file == nil {
		return ""
	}
	return cmp.Or(file.OldMode, w.keptModes[file.Path])
}

// origin returns the path of the base revision that the file comes from, or "".
func (v *version) origin() string {
	if v == nil {
		return ""
	}
	return originOf(v.sides[0].file)
}

// entry returns the file's entry in its own workspace, or nil if it is as in the base revision.
func (v *version) entry() *diff.File {
	if v == nil || v.sides[0].before {
		return nil
	}
	return v.sides[0].file
}

// base returns what the base revision has where a listed file comes from.
func (v *version) base() *version { return v.sides[0].in.baseOf(v.sides[0].file) }

// baseOf returns the old side of an entry.
func (w *workspace) baseOf(file *diff.File) *version {
	if originOf(file) == "" {
		return nil
	}
	return &version{path: originOf(file), mode: file.OldMode, sides: []entrySide{{w, file, true}}}
}

// loadSides returns the old and the new side of an entry.
func (w *workspace) loadSides(file *diff.File) (before, after loaded, err error) {
	if before, err = w.baseOf(file).load(); err != nil || file.Status == diff.Deleted {
		return before, noFile, err
	}
	result := &version{path: file.Path, mode: file.NewMode, sides: []entrySide{{w, file, false}}}
	after, err = result.load()
	return before, after, err
}

// hasBaseContent reports whether the file has at most moved or changed its mode since the base revision.
func (v *version) hasBaseContent() bool {
	file := v.entry()
	return file == nil || file.Rows == 0 && !file.Binary
}

// kind tells files, links and submodules apart, by the first digits of their mode.
func (v *version) kind() string { return (v.mode + plainMode)[:2] }

func (v *version) isRegular() bool { return v.kind() == plainMode[:2] }

// A loaded version has all that the archives know of its content.
type loaded struct {
	content
	binary bool
	blob   string // the start of its id in git, or ""
}

// noFile compares as an empty file does.
var noFile = loaded{content: content{known: true}, blob: "0000000"}

func (v *version) load() (l loaded, err error) {
	if v == nil {
		return noFile, nil
	}
	for _, side := range v.sides {
		if l.content, err = side.in.content(side.file, side.before); err != nil {
			return l, err
		}
		l.binary, l.blob = l.binary || side.file.Binary, cmp.Or(l.blob, side.blob())
		if l.known {
			// git looks no farther for a NUL.
			const probeBytes = 8000
			l.binary = bytes.IndexByte(l.text[:min(len(l.text), probeBytes)], 0) >= 0
			l.blob = v.blobOf(l.text)
			break
		}
	}
	return l, nil
}

func (s entrySide) blob() string {
	ids := s.file.Blobs
	switch {
	case len(ids) < 2*blobDigits:
		return ""
	case s.before:
		return ids[:blobDigits]
	}
	return ids[len(ids)-blobDigits:]
}

func (v *version) blobOf(text []byte) string {
	if commit, ok := bytes.CutPrefix(text, []byte("Subproject commit ")); ok && v.mode == submoduleMode {
		return string(commit[:min(len(commit), blobDigits)])
	}
	digest := sha1.New()
	if len(v.sides[0].in.info.BaseRevision) == 2*sha256.Size {
		digest = sha256.New()
	}
	fmt.Fprintf(digest, "blob %d\x00", len(text))
	digest.Write(text)
	return hex.EncodeToString(digest.Sum(nil))[:blobDigits]
}

func (l loaded) equals(other loaded) bool {
	if l.known && other.known {
		return bytes.Equal(l.text, other.text)
	}
	sizesDiffer := l.size > 0 && other.size > 0 && l.size != other.size
	return l.blob != "" && l.blob == other.blob && !sizesDiffer
}

// sameChange reports whether two versions are the same change to the same file of the base revision. That needs no
// contents, and settles most files of a large workspace.
func sameChange(a, b *version) (bool, error) {
	if a == nil || b == nil || a.origin() != b.origin() {
		return false, nil
	}
	if a.hasBaseContent() || b.hasBaseContent() {
		return a.hasBaseContent() && b.hasBaseContent(), nil
	}
	return sameRows(a.sides[0], b.sides[0])
}

// sameRows reports whether two entries have the same hunks, at the same lines.
func sameRows(a, b entrySide) (bool, error) {
	if a.file.Binary || b.file.Binary || a.file.Rows != b.file.Rows {
		return false, nil
	}
	first, second := sha256.New(), sha256.New()
	if err := a.in.writeHunks(first, a.file); err != nil {
		return false, err
	}
	err := b.in.writeHunks(second, b.file)
	return bytes.Equal(first.Sum(nil), second.Sum(nil)), err
}
