package diff

import (
	"bytes"
	"slices"
	"strings"
)

// header is what the lines above a file's first hunk have said.
type header struct {
	File
	number   int64 // of its first line
	git      bool
	combined bool
	names    string // the rest of the "diff --git" line
	blobs    string // "OLD..NEW", from the "index" line of git
	index    string // the rest of the "Index:" line of svn, quilt and cvs
	// ranges is the header of the first hunk, if it has been seen.
	ranges *hunkHeader
	// oldName and newName are the rest of the "---" and "+++" lines.
	oldName, newName string
}

func (x *Indexer) startHeader(l *line, h header) {
	h.number, h.Status = l.number, Modified
	x.header, x.state = h, inHeader
}

// readHeaderLine reports whether l belongs to the header or starts its first hunk. If not, the header has ended.
func (x *Indexer) readHeaderLine(l *line) bool {
	if isHunkHeader(l.text) {
		if ranges, ok := parseHunkHeader(l.text); ok {
			x.header.ranges = &ranges
		}
		x.endHeader()
		x.startHunk(l)
		return true
	}
	if x.header.read(string(bytes.TrimSuffix(l.text, []byte("\r")))) {
		return true
	}
	h := &x.header
	switch {
	case h.index != "" && h.oldName == "" && hasPrefix(l.text, "diff --git "): // svn diff --git has both headers
		x.state = inProse
	case h.index != "" && h.oldName == "" && (hasPrefix(l.text, "*** ") || len(l.text) > 0 && isEditCommand(l.text)):
		x.state = inProse // not a unified diff
	default:
		x.endHeader()
		isRow := isChange(l.text) && !hasPrefix(l.text, "--- ") && !isRule(l.text) || hasPrefix(l.text, " ")
		if isRow && h.newName != "" {
			x.warnHunk(l.number, "the hunk has no @@ line, so the line numbers shown are not the file's")
			x.state, x.hunk.counted, x.file.Omitted = inHunk, false, ""
			return x.readHunkLine(l, nil)
		}
		x.checkHunkless()
	}
	return false
}

func (h *header) read(text string) bool {
	field := func(prefix string, value *string) bool {
		rest, found := strings.CutPrefix(text, prefix)
		if found {
			*value = rest
		}
		return found
	}
	var rest string
	switch {
	case h.newName != "":
		return false
	case h.oldName == "" && field("--- ", &h.oldName), field("+++ ", &h.newName):
	case h.index != "":
		return h.readUnderIndex(text)
	case !h.git:
		return false
	case field("index ", &rest):
		if h.blobs, rest, _ = strings.Cut(rest, " "); rest != "" && h.NewMode == "" {
			h.OldMode, h.NewMode = rest, rest
		}
	case field("old mode ", &h.OldMode), field("new mode ", &h.NewMode):
	case field("new file mode ", &h.NewMode):
		h.Status = Added
	case field("deleted file mode ", &h.OldMode):
		h.Status = Deleted
	case field("rename from ", &h.PreviousPath), field("rename to ", &h.Path):
		h.Status = Renamed
	case field("copy from ", &h.PreviousPath), field("copy to ", &h.Path):
		h.Status = Copied
	case field("mode ", &rest): // of a merge: "mode 100644,100644..100755"
		h.OldMode, h.NewMode, _ = strings.Cut(rest, "..")
	case field("Binary files ", &rest), text == "GIT binary patch":
		h.Binary = true
	case field("similarity index ", &rest), field("dissimilarity index ", &rest):
	case h.combined && field("--- ", &rest): // --combined-all-paths names every parent
	default:
		return false
	}
	return true
}

var underIndex = []string{
	"=====", "Cannot display: ", "Binary files ", "svn:mime-type", "RCS file: ", "retrieving revision ",
	"diff -u", "diff -N",
}

// readUnderIndex reads the lines that svn and cvs put between "Index:" and the names.
func (h *header) readUnderIndex(text string) bool {
	h.Binary = h.Binary || strings.HasPrefix(text, "Cannot display: ") || strings.HasPrefix(text, "Binary files ")
	return slices.ContainsFunc(underIndex, func(start string) bool { return strings.HasPrefix(text, start) })
}

// endHeader opens the file that the header describes.
func (x *Indexer) endHeader() {
	h := &x.header
	x.hunk = hunk{counted: true}
	h.OldMode, h.NewMode = firstMode(h.OldMode), firstMode(h.NewMode)
	h.resolveNames(&x.folders)
	if before, after, found := strings.Cut(h.blobs, ".."); found && h.Binary {
		const shortest = 7 // git lengthens ids as a repository grows
		h.Blobs = before[:min(len(before), shortest)] + after[:min(len(after), shortest)]
	}
	switch last := x.file; {
	case x.completesTypeChange(&h.File):
		last.Status, last.NewMode = TypeChanged, h.NewMode
		last.Binary, last.Blobs = last.Binary || h.Binary, last.Blobs+h.Blobs
		x.restartLines()
	// Svn names a binary file again for its properties.
	case h.index != "" && last != nil && last.Binary && last.Path == h.Path:
		last.Status = h.Status
	default:
		x.addFile(h.File)
	}
	x.state = afterHunk
}

// firstMode returns the octal digits at the start of modes.
func firstMode(modes string) string {
	const digits = 6
	modes = modes[:min(len(modes), digits)]
	return modes[:len(modes)-len(strings.TrimLeft(modes, "01234567"))]
}

// completesTypeChange reports whether next is the second half of a type change, which git writes as a
// deletion and then an addition of the same path.
func (x *Indexer) completesTypeChange(next *File) bool {
	const typeDigits = 2
	last := x.file
	return last != nil && last.Status == Deleted && next.Status == Added && last.Path == next.Path &&
		x.commits.form == noCommit && len(last.OldMode) > typeDigits && len(next.NewMode) > typeDigits &&
		last.OldMode[:typeDigits] != next.NewMode[:typeDigits]
}

// checkHunkless says so if a header that no hunk follows promised one.
func (x *Indexer) checkHunkless() {
	h := &x.header
	oldBlob, newBlob, _ := strings.Cut(h.blobs, "..")
	switch {
	case h.Binary || h.index != "" || h.combined || x.at.row > x.file.FirstRow:
	case h.Status == Deleted && hasLines(oldBlob) && h.oldName == "":
		x.file.Omitted = "the patch leaves out the deleted lines, as git diff -D does"
	case h.oldName != "" && !strings.Contains(h.oldName, "\t("), hasLines(newBlob),
		h.Status == Modified && h.OldMode == h.NewMode && h.oldName == "":
		x.warn(h.number, "the file has a header but no hunk; the patch may be cut short")
	}
}

// hasLines reports whether an abbreviated id is that of a blob which is not empty, in SHA-1 or SHA-256.
func hasLines(blob string) bool {
	return len(blob) >= 4 && strings.Trim(blob, "0") != "" &&
		!strings.HasPrefix(blob, "e69d") && !strings.HasPrefix(blob, "473a")
}

// endInput ends whatever the last line left open.
func (x *Indexer) endInput() {
	switch x.state {
	case inHunk:
		x.endHunk(true)
	case inHeader:
		x.endHeader()
		x.checkHunkless()
	}
	x.state = inProse
}
