package diff

import (
	"bytes"
	"strconv"
)

// hunk is the hunk being read. Its counts decide what its lines are for as long as they can be right:
// deleting "-- note" gives "--- note", which looks like a header.
type hunk struct {
	hunkHeader
	number           int64 // of its header's line
	oldLeft, newLeft int64 // negative once the hunk has run past its counts
	counted          bool  // the header has numbers
	changed          bool  // it has an added or a deleted row
	wordMarks        bool  // a row before its first change looks like one of a word diff
	damaged          bool  // a warning about it has been given
}

func (h *hunk) wantsMore() bool { return h.oldLeft > 0 || h.newLeft > 0 || !h.counted }

// miscounted reports whether the counts are already known to be wrong.
func (h *hunk) miscounted() bool { return h.oldLeft < 0 || h.newLeft < 0 || !h.counted }

// isCountedRow reports whether text is beyond doubt the next row of the hunk.
func (x *Indexer) isCountedRow(text []byte) bool {
	if len(text) == 0 || x.at.columns != 1 {
		return false
	}
	switch text[0] {
	case ' ':
		return x.hunk.oldLeft > 0 && x.hunk.newLeft > 0
	case '+':
		return x.hunk.newLeft > 0
	case '-':
		return x.hunk.oldLeft > 0 && (len(text) < 2 || text[1] != '-')
	default:
		return false
	}
}

func (x *Indexer) addHunkRow(l *line, kind Kind) {
	x.addRow(l, kind)
	if h := &x.hunk; !h.changed {
		h.changed = kind == KindAdded || kind == KindDeleted || kind == KindMetadata && x.at.columns > 1
		x.sawChange = x.sawChange || h.changed
		h.wordMarks = h.wordMarks || !x.sawChange && hasWordMarks(l.text)
	}
	if kind.HasBefore() {
		x.hunk.oldLeft--
	}
	if kind.HasAfter() {
		x.hunk.newLeft--
	}
}

func (x *Indexer) startHunk(l *line) {
	header, counted := parseHunkHeader(l.text)
	x.state, x.file.Omitted = inHunk, ""
	x.hunk = hunk{hunkHeader: header, number: l.number, counted: counted}
	if counted {
		x.hunk.oldLeft, x.hunk.newLeft = header.oldLines, header.newLines
	}
	x.setColumns(max(x.at.columns, 1))
	x.addRow(l, KindHunk)
	if !counted {
		x.warnHunk(l.number, "the hunk header has no line numbers, so those shown are not the file's")
	}
}

func (x *Indexer) warnHunk(number int64, fault string) {
	if !x.hunk.damaged {
		x.hunk.damaged = true
		x.warn(number, fault)
	}
}

// endHunk checks the counts against the lines that were there.
func (x *Indexer) endHunk(atEnd bool) {
	h := &x.hunk
	x.state = afterHunk
	x.file.LastLine = max(x.file.LastLine, x.at.before-1, x.at.after-1)
	// A merge can differ from its first parent in nothing, and a patch can be cut before a hunk's first change.
	if !h.changed && h.parents == 1 && (h.wordMarks || !atEnd || !h.wantsMore()) {
		x.unchangedHunks++
		x.warnHunk(h.number, "the hunk has no added or deleted line")
	}
	if h.oldLeft == 0 && h.newLeft == 0 {
		return
	}
	count := func(oldLines, newLines int64) string {
		return strconv.FormatInt(oldLines, 10) + " old and " + strconv.FormatInt(newLines, 10) + " new"
	}
	fault := "the hunk header counts " + count(h.oldLines, h.newLines) + " lines, but the hunk has " +
		count(h.oldLines-h.oldLeft, h.newLines-h.newLeft)
	if atEnd && !h.miscounted() {
		fault += "; the patch may be cut short"
	}
	x.warnHunk(h.number, fault)
}

// readHunkLine reports whether l was a row. If not, the hunk has ended.
func (x *Indexer) readHunkLine(l *line, ahead []line) bool {
	if isHunkHeader(l.text) {
		x.endHunk(false)
		x.startHunk(l)
		return true
	}
	if x.isWordDiff(l.text) {
		x.fail(errWordDiff)
	}
	if !x.continuesHunk(l.text, ahead) {
		x.endHunk(false)
		return false
	}
	kind, _ := x.at.classify(l.text)
	if !isBlank(l.text) && !isMarker(l.text[0]) && l.text[0] != '\\' {
		x.warnHunk(l.number, "the line has no +, - or blank before it, and is shown as unchanged")
	}
	x.addHunkRow(l, kind)
	return true
}

// isWordDiff reports whether a line that should be a row is one of git diff --word-diff.
func (x *Indexer) isWordDiff(text []byte) bool {
	marksWords := x.hunk.wantsMore() && len(text) > 0 && !isMarker(text[0]) && hasWordMarks(text)
	return x.hunk.counted && (string(text) == "~" || marksWords)
}

func (x *Indexer) continuesHunk(text []byte, ahead []line) bool {
	h := &x.hunk
	switch {
	case x.isCountedRow(text) || hasPrefix(text, `\`):
		return true
	case isBlank(text):
		return x.blankContinuesHunk(ahead)
	case !isMarker(text[0]):
		return (h.wantsMore() || h.miscounted()) && !startsSection(text) && changeFollows(ahead)
	case startsNames(text, ahead):
		return x.namesAreRows(text, ahead)
	case isRule(text):
		lastRow := h.oldLeft == 1 && h.newLeft == 0
		return lastRow || !x.signatureFollows(ahead)
	default:
		return h.wantsMore() || !isStatLine(text)
	}
}

// namesAreRows tells a deleted "-- x" above an added "++ y" from the header of the next file.
func (x *Indexer) namesAreRows(text []byte, ahead []line) bool {
	if len(ahead) < 2 || !isHunkHeader(ahead[1].text) {
		return x.hunk.wantsMore() || x.header.git
	}
	lastRows := x.hunk.oldLeft == 1 && x.hunk.newLeft == 1
	return lastRows && (x.header.git || !nameOneFile(text, ahead[0].text))
}

// signatureFollows reports whether a rule such as "-- " ends the patch, as it does in a mail.
func (x *Indexer) signatureFollows(ahead []line) bool {
	h := &x.hunk
	if !h.wantsMore() && !h.miscounted() {
		return len(ahead) == 0 || isBlank(ahead[0].text) || !changeFollows(ahead)
	}
	return len(ahead) > 0 && !isBlank(ahead[0].text) && !isMarker(ahead[0].text[0]) && ahead[0].text[0] != '\\' &&
		!isHunkHeader(ahead[0].text)
}

// blankContinuesHunk tells a context line that lost its blank from the gap after a hunk.
func (x *Indexer) blankContinuesHunk(ahead []line) bool {
	h := &x.hunk
	blanks := int64(1)
	for len(ahead) > 0 && isBlank(ahead[0].text) {
		ahead, blanks = ahead[1:], blanks+1
	}
	if h.oldLeft > 0 && h.newLeft > 0 {
		endsHunk := h.oldLeft == h.newLeft && h.oldLeft <= blanks
		rowFollows := len(ahead) > 0 && isMarker(ahead[0].text[0]) && !startsFile(ahead)
		return endsHunk || blanks > lookahead || rowFollows || changeFollows(ahead)
	}
	if len(ahead) == 0 || !isMarker(ahead[0].text[0]) || isRule(ahead[0].text) || isStatLine(ahead[0].text) {
		return false
	}
	return !isBullet(ahead[0].text) && changeFollows(ahead)
}

// changeFollows reports whether an added or deleted line comes before the next section.
func changeFollows(ahead []line) bool {
	for i := range ahead {
		text := ahead[i].text
		switch {
		case startsSection(text) || isHunkHeader(text) || startsFile(ahead[i:]):
			return false
		case isChange(text) && !isRule(text) && !isBullet(text):
			return true
		}
	}
	return false
}

func isBlank(text []byte) bool { return len(text) == 0 || len(text) == 1 && text[0] == '\r' }

func isChange(text []byte) bool { return len(text) > 0 && (text[0] == '+' || text[0] == '-') }

// isRule reports whether text is only dashes, like a mail's signature mark or a Markdown rule.
func isRule(text []byte) bool {
	return hasPrefix(text, "--") && len(bytes.Trim(text, "- \r")) == 0
}

// isBullet reports whether text reads like an item of a list. Code is rarely indented by one blank.
func isBullet(text []byte) bool {
	return len(text) > 2 && isChange(text) && text[1] == ' ' &&
		text[2] != ' ' && text[2] != '\t' && !hasPrefix(text[2:], "* ")
}

// isStatLine reports whether text is like " path | 3 ++-".
func isStatLine(text []byte) bool {
	_, count, found := bytes.Cut(text, []byte(" | "))
	count = bytes.TrimLeft(count, " ")
	_, graph, numbered := parseNumber(count)
	return found && text[0] == ' ' && (hasPrefix(count, "Bin") || numbered && len(bytes.Trim(graph, " +-\r")) == 0)
}
