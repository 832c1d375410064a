package linediff

import (
	"bytes"
	"fmt"
	"strconv"
)

const contextLines = 3

// An edit replaces the old lines between two points by the new ones.
type edit struct{ from, to point }

func editsOf(a, b *side) (edits []edit) {
	for at := (point{}); at.a < len(a.lines) || at.b < len(b.lines); at = (point{at.a + 1, at.b + 1}) {
		from := at
		for at.a < len(a.lines) && a.changed[at.a] {
			at.a++
		}
		for at.b < len(b.lines) && b.changed[at.b] {
			at.b++
		}
		if at != from {
			edits = append(edits, edit{from, at})
		}
	}
	return edits
}

func writeHunks(a, b *side) []byte {
	var out bytes.Buffer
	var heading []byte
	searched := 0 // the old lines that have been searched for a heading
	for edits := editsOf(a, b); len(edits) > 0; {
		count := 1
		for count < len(edits) && edits[count].from.a-edits[count-1].to.a <= 2*contextLines {
			count++
		}
		first, last := edits[0].from, edits[count-1].to
		above, below := min(contextLines, first.a), min(contextLines, len(a.lines)-last.a)
		for ; searched < first.a-above; searched++ {
			if startsWithName(a.lines[searched]) {
				heading = a.lines[searched]
			}
		}
		oldSpan, newSpan := span(first.a-above, last.a+below), span(first.b-above, last.b+below)
		fmt.Fprintf(&out, "@@ -%s +%s @@%s\n", oldSpan, newSpan, headingText(heading))
		next := first.a - above
		for _, e := range edits[:count] {
			writeLines(&out, ' ', a.lines[next:e.from.a])
			writeLines(&out, '-', a.lines[e.from.a:e.to.a])
			writeLines(&out, '+', b.lines[e.from.b:e.to.b])
			next = e.to.a
		}
		writeLines(&out, ' ', a.lines[next:next+below])
		edits = edits[count:]
	}
	return out.Bytes()
}

// span words the lines of a hunk. An empty one names the line before it.
func span(from, to int) string {
	switch to - from {
	case 0:
		return strconv.Itoa(from) + ",0"
	case 1:
		return strconv.Itoa(to)
	}
	return fmt.Sprintf("%d,%d", from+1, to-from)
}

// startsWithName is git's default test for a line that begins a function.
func startsWithName(line []byte) bool {
	first := line[0]
	return 'a' <= first && first <= 'z' || 'A' <= first && first <= 'Z' || first == '_' || first == '$'
}

func headingText(line []byte) string {
	const maxBytes = 80
	if line == nil {
		return ""
	}
	whole := bytes.ToValidUTF8(line[:min(len(line), maxBytes)], nil)
	return " " + string(bytes.TrimSpace(whole))
}

func writeLines(out *bytes.Buffer, marker byte, lines [][]byte) {
	for _, line := range lines {
		out.WriteByte(marker)
		out.Write(line)
		if line[len(line)-1] != '\n' {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}
