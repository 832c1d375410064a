package readable

import (
	"bytes"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/quire-review/quire/internal/linediff"
)

const (
	contextLines = 3
	// An unchanged line is cut after clippedBytes.
	clippedBytes = 500
)

var newline = []byte("\n")

// A line has its line feed, if it has one. Its number is that of the line of the file that holds it, or 0.
type line struct {
	text   []byte
	number int64
}

func numberedLines(text []byte, first int64) (lines []line) {
	for each := range bytes.Lines(text) {
		lines = append(lines, line{text: each, number: first + int64(len(lines))})
	}
	return lines
}

func textsOf(lines []line) [][]byte {
	texts := make([][]byte, len(lines))
	for i := range lines {
		texts[i] = lines[i].text
	}
	return texts
}

func sameLines(before, after []line) bool {
	return slices.EqualFunc(before, after, func(a, b line) bool { return bytes.Equal(a.text, b.text) })
}

// compareLines returns the lines that differ, with some context. If none do, it returns the first few.
func compareLines(before, after []line, context int) (blocks []Block) {
	old, now := 0, 0
	appendUnchanged := func(count, atStart, atEnd int) {
		for i := 0; i < count; i++ {
			if hidden := count - atStart - atEnd; i == atStart && hidden > 1 {
				blocks = append(blocks, gap(hidden, "line")...)
				i += hidden - 1
			} else {
				blocks = append(blocks, contextLine(before[old+i], after[now+i]))
			}
		}
	}
	atStart := 0
	for _, edit := range linediff.Between(textsOf(before), textsOf(after)) {
		appendUnchanged(edit.From-old, atStart, context)
		blocks = append(blocks, editedLines(before[edit.From:edit.To], after[edit.NewFrom:edit.NewTo])...)
		old, now, atStart = edit.To, edit.NewTo, context
	}
	appendUnchanged(len(before)-old, context, 0)
	return blocks
}

func contextLine(before, after line) Block {
	parts := []Part{{Text: string(bytes.TrimSuffix(after.text, newline))}}
	parts = clipped(parts, clippedBytes)
	return Block{Type: typeLine, Change: unchanged, Before: before.number, After: after.number, Parts: parts}
}

// clipped keeps the start of a line, and counts the rest.
func clipped(parts []Part, maxBytes int) (kept []Part) {
	left := 0
	for _, part := range parts {
		cut := min(maxBytes, len(part.Text))
		for cut > 0 && cut < len(part.Text) && !utf8.RuneStart(part.Text[cut]) {
			cut--
		}
		maxBytes = max(maxBytes-len(part.Text), 0)
		left += utf8.RuneCountInString(part.Text[cut:])
		if part.Text = part.Text[:cut]; cut > 0 {
			kept = append(kept, part)
		}
	}
	if left > 0 {
		kept = append(kept, Part{Text: several(left, "more character"), Style: styleCount})
	}
	return kept
}

// editedLines shows lines that replace others, with their changed words.
func editedLines(before, after []line) []Block {
	old, now := newPassage(before, deleted), newPassage(after, added)
	var edits []linediff.Edit
	if len(before) > 0 && len(after) > 0 {
		edits = changedWords(old.text, now.text)
	}
	if hasLongLine(before) && hasLongLine(after) {
		return excerpts(old, now, edits)
	}
	shared := len(old.text)
	for _, edit := range edits {
		shared -= edit.To - edit.From
	}
	if 3*shared < min(len(old.text), len(now.text)) { // what little they share is chance
		edits = nil
	}
	return append(old.blocks(0, len(old.text), edits), now.blocks(0, len(now.text), edits)...)
}

// A passage is the deleted or the added lines of one edit, as one text.
type passage struct {
	change string
	lines  []line
	text   []byte
	starts []int
}

func newPassage(lines []line, change string) passage {
	texts := textsOf(lines)
	return passage{change: change, lines: lines, text: bytes.Join(texts, nil), starts: startsOf(texts, 0)}
}

func (p passage) spanOf(edit linediff.Edit) (from, to int) {
	if p.change == deleted {
		return edit.From, edit.To
	}
	return edit.NewFrom, edit.NewTo
}

// blocks returns a block for each line that has some of the bytes from one up to another.
func (p passage) blocks(from, to int, edits []linediff.Edit) (blocks []Block) {
	for i := sort.SearchInts(p.starts, from+1) - 1; from < to; i++ {
		next := min(p.starts[i+1], to)
		end := from + len(bytes.TrimSuffix(p.text[from:next], newline))
		block := Block{Type: typeLine, Change: p.change}
		if p.change == deleted {
			block.Before = p.lines[i].number
		} else {
			block.After = p.lines[i].number
		}
		block.Parts, edits = p.parts(from, end, edits)
		blocks, from = append(blocks, block), next
	}
	return blocks
}

// parts cuts some bytes of one line at the edits, and returns those edits that reach beyond them.
func (p passage) parts(from, to int, edits []linediff.Edit) (parts []Part, later []linediff.Edit) {
	take := func(end int, change string) {
		if end = min(end, to); from < end {
			parts, from = append(parts, Part{Text: string(p.text[from:end]), Change: change}), end
		}
	}
	for len(edits) > 0 {
		start, end := p.spanOf(edits[0])
		take(start, "")
		take(end, p.change)
		if end > to {
			break
		}
		edits = edits[1:]
	}
	take(to, "")
	return parts, edits
}
