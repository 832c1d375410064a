package diff

import "bytes"

// unnamed is the path of hunks that come with no file header.
const unnamed = "(unnamed file)"

// sectionStarts begin lines that no hunk runs across.
var sectionStarts = [...]string{"diff ", "Index: ", "```", "~~~", "commit ", "From ", "Only in ", "Binary files ",
	"Submodule ", "Binary file ", "* Unmerged path ", "# HG changeset", "changeset: ", propertiesStart}

func startsSection(text []byte) bool {
	for _, start := range sectionStarts {
		if hasPrefix(text, start) {
			return true
		}
	}
	return false
}

func startsNames(text []byte, ahead []line) bool {
	return hasPrefix(text, "--- ") && len(ahead) > 0 && hasPrefix(ahead[0].text, "+++ ")
}

// startsFile reports whether lines begin with "---", "+++" and a hunk.
func startsFile(lines []line) bool {
	return len(lines) > 2 && startsNames(lines[0].text, lines[1:]) && isHunkHeader(lines[2].text)
}

// readProse looks for the start of a file in a line that belongs to none.
func (x *Indexer) readProse(l *line, ahead []line) {
	defer func(dashes bool) { x.belowDashes = dashes }(hasPrefix(l.text, "--- "))
	text := bytes.TrimSuffix(l.text, []byte("\r"))
	x.sawText = x.sawText || len(bytes.TrimSpace(text)) > 0
	switch {
	case hasPrefix(text, "diff --git "):
		x.startHeader(l, header{git: true, names: string(text[len("diff --git "):])})
	case hasPrefix(text, "diff --cc "), hasPrefix(text, "diff --combined "):
		_, name, _ := bytes.Cut(text[len("diff "):], []byte(" "))
		x.startHeader(l, header{git: true, combined: true, names: string(name)})
	case hasPrefix(text, "Index: ") && len(ahead) > 0 && hasPrefix(ahead[0].text, "====="):
		x.startHeader(l, header{index: string(text[len("Index: "):])})
	case startsNames(text, ahead) && (len(ahead) == 1 || isHunkHeader(ahead[1].text)):
		x.startHeader(l, header{oldName: string(text[len("--- "):])})
	case x.commits.read(text):
		x.state = inProse
	case x.commits.inMessage:
	case isHunkHeader(text):
		x.readLooseHunk(l)
	case hasPrefix(text, propertiesStart):
		x.startProperties(l, string(text[len(propertiesStart):]))
	case len(text) > 0 && len(text) < 4*MaxPathBytes && x.readNotice(l, string(text)):
	case startsSection(text) || isRule(text):
		x.state = inProse
	case x.state == afterHunk && isChange(text) && !x.file.Binary && x.file.Omitted == "":
		x.readLooseChange(l)
	default:
		x.noteForeign(l, text)
	}
}

// readLooseHunk reads a hunk that prose has parted from its file header.
func (x *Indexer) readLooseHunk(l *line) {
	if _, counted := parseHunkHeader(l.text); !counted && x.state != afterHunk {
		return
	}
	if x.file == nil || x.file.Omitted != "" {
		x.header = header{}
		x.addFile(File{Path: unnamed, Status: Modified})
		x.warn(l.number, "the hunk has no file header")
	} else if x.state != afterHunk {
		x.warn(l.number, "the hunk has no file header, and is shown with the file before it")
	}
	x.startHunk(l)
}

// readLooseChange reads a line that starts with + or - in the prose after a hunk.
func (x *Indexer) readLooseChange(l *line) {
	switch {
	case isBullet(l.text) && !x.hunk.damaged:
	case x.hunk.damaged && !isBullet(l.text):
		x.state = inHunk
		kind, _ := x.at.classify(l.text)
		x.addHunkRow(l, kind)
	default:
		x.warn(l.number, "the line looks like a change, but is outside every hunk and is not shown")
		x.state = inProse
	}
}
