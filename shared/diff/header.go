package diff

import (
	"bytes"
	"strings"
)

// header is what the lines above a file's first hunk have said.
type header struct {
	File
	number   int64 // of its first line
	git      bool
	combined bool
	names    string // the rest of the "diff --git" line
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
		x.endHeader()
		x.startHunk(l)
		return true
	}
	if x.header.read(string(bytes.TrimSuffix(l.text, []byte("\r")))) {
		return true
	}
	x.endHeader()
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
	case !h.git:
		return false
	case field("index ", &rest):
		if _, mode, found := strings.Cut(rest, " "); found && h.NewMode == "" {
			h.OldMode, h.NewMode = mode, mode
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

// endHeader opens the file that the header describes.
func (x *Indexer) endHeader() {
	h := &x.header
	x.state = afterHunk
	x.hunk = hunk{counted: true}
	h.OldMode, h.NewMode = firstMode(h.OldMode), firstMode(h.NewMode)
	h.resolveNames()
	if !x.completesTypeChange(&h.File) {
		x.openFile(h.File)
		return
	}
	x.file.Status, x.file.NewMode, x.file.Binary = TypeChanged, h.NewMode, x.file.Binary || h.Binary
	x.restartLines()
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
	return last != nil && last.Status == Deleted && next.Status == Added && last.Path == next.Path && next.Commit == nil &&
		len(last.OldMode) > typeDigits && len(next.NewMode) > typeDigits && last.OldMode[:typeDigits] != next.NewMode[:typeDigits]
}

// endInput ends whatever the last line left open.
func (x *Indexer) endInput() {
	switch x.state {
	case inHunk:
		x.endHunk(true)
	case inHeader:
		h := &x.header
		x.endHeader()
		if h.oldName != "" || h.Status == Modified && !h.Binary && h.OldMode == h.NewMode {
			x.warn(h.number, "the patch ends in this file's header; it may be cut short")
		}
	case inProse, afterHunk:
	}
	x.state = inProse
}
