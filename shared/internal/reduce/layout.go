package reduce

import "bytes"

// layout is the ways in which an edit changes whitespace that is not a token.
type layout uint16

// Where a way has two directions, the one that removes comes first.
const (
	toLF layout = 1 << iota
	toCRLF
	trailingRemoved
	trailingAdded
	blankLinesRemoved
	blankLinesAdded
	finalNewlineRemoved
	finalNewlineAdded
	indentation
	spacing
)

var layoutNames = [...]string{
	"line endings CRLF → LF", "line endings LF → CRLF", "trailing blanks removed", "trailing blanks added",
	"blank lines removed", "blank lines added", "final newline removed", "final newline added", "indentation", "spacing",
}

func direction(removed layout, before, after int) layout {
	switch {
	case after < before:
		return removed
	case after > before:
		return removed << 1
	}
	return 0
}

// layout compares the whitespace around the tokens that the pieces leave unchanged.
func (x *aligner) layout() (changes layout) {
	before, after := x.old.empty, x.new.empty
	if changes = direction(blankLinesRemoved, before.lines, after.lines); changes == 0 {
		changes = direction(toLF, before.returns, after.returns) | direction(trailingRemoved, before.blanks, after.blanks)
	}
	if x.old.noNewline && !x.new.noNewline {
		changes |= finalNewlineAdded
	} else if x.new.noNewline && !x.old.noNewline {
		changes |= finalNewlineRemoved
	}
	if len(x.old.tokens) == 0 || len(x.new.tokens) == 0 {
		return changes
	}
	changes |= x.lineStart(0, 0)
	var last piece
	for _, p := range x.pieces {
		changes |= x.keptLayout(last.aEnd, p.a, last.bEnd)
		last = p
	}
	return changes | x.keptLayout(last.aEnd, len(x.old.tokens), last.bEnd)
}

func (x *aligner) keptLayout(start, end, b int) (changes layout) {
	before, after := x.old.tokens, x.new.tokens
	for a := start; a < end; a, b = a+1, b+1 {
		switch {
		case before[a].class() == lineBreak:
			changes |= x.lineEnd(a, b) | x.lineStart(a+1, b+1)
		case a == start || before[a-1].class() == lineBreak:
		case before[a].start == before[a-1].end && after[b].start == after[b-1].end:
		case !bytes.Equal(x.old.gap(a), x.new.gap(b)):
			changes |= spacing
		}
	}
	return changes
}

// gap returns the whitespace before a token.
func (s *side) gap(i int) []byte {
	if i == 0 {
		return s.text[:s.tokens[0].start]
	}
	return s.text[s.tokens[i-1].end:s.tokens[i].start]
}

func (x *aligner) lineStart(a, b int) layout {
	if a == len(x.old.tokens) || b == len(x.new.tokens) {
		return 0
	}
	before, after := x.old.gap(a), x.new.gap(b)
	if bytes.Equal(before, after) ||
		bytes.Equal(before[bytes.LastIndexByte(before, '\n')+1:], after[bytes.LastIndexByte(after, '\n')+1:]) {
		return 0
	}
	return indentation
}

func (x *aligner) lineEnd(a, b int) layout {
	before, after := x.old.gap(a), x.new.gap(b)
	if bytes.Equal(before, after) {
		return 0
	}
	blanksBefore, blanksAfter := bytes.TrimSuffix(before, []byte{'\r'}), bytes.TrimSuffix(after, []byte{'\r'})
	return direction(toLF, len(before)-len(blanksBefore), len(after)-len(blanksAfter)) |
		direction(trailingRemoved, len(blanksBefore), len(blanksAfter))
}
