package highlight

import "strings"

// maxLineBytes bounds the HTML of a line that is lexed. Longer ones are data or minified, and slow to lex.
const maxLineBytes = 2000

type side byte

const (
	oldSide side = 1 << iota
	newSide
)

// A line is the code of one row.
type line struct {
	sides   side
	text    []byte
	runs    []run
	classes []class // of each byte of text
}

// A run is plain text or one entity: html[start:end] stands for the line's text from offset at.
type run struct{ start, end, at int }

var entities = map[string]string{"&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": "\u00a0"}

// hunksOf reads up to limit rows. A row's text has "<" escaped, so it cannot pass for markup.
func hunksOf(html string, limit int) [][]*line {
	hunks := [][]*line{nil}
	for rest := html; limit > 0; limit-- {
		_, row, _ := strings.Cut(rest, `<div data-kind="`)
		opening, code, _ := strings.Cut(row, "<code>")
		start := len(html) - len(code)
		var found bool
		if code, rest, found = strings.Cut(code, "</code>"); !found {
			break
		}
		attributes, _, _ := strings.Cut(opening, ">")
		if sides := sidesOf(attributes); sides != 0 {
			hunks[len(hunks)-1] = append(hunks[len(hunks)-1], readLine(code, start, sides))
		} else if strings.HasPrefix(attributes, `hunk"`) {
			hunks = append(hunks, nil)
		}
	}
	return hunks
}

func sidesOf(attributes string) (sides side) {
	if strings.Contains(attributes, " data-before=") {
		sides |= oldSide
	}
	if strings.Contains(attributes, " data-after=") {
		sides |= newSide
	}
	return sides
}

// readLine takes code that lies at start in the HTML. A line that is long or shown in parts counts as empty.
func readLine(code string, start int, sides side) *line {
	l := &line{sides: sides}
	inParts := strings.Contains(code, `<a class="part"`) || strings.Contains(code, `<span class="part"`)
	if len(code) > maxLineBytes || inParts {
		return l
	}
	for i := 0; i < len(code); {
		size, text := nextPiece(code[i:])
		if text != "" {
			l.runs = append(l.runs, run{start: start + i, end: start + i + size, at: len(l.text)})
			l.text = append(l.text, text...)
		}
		i += size
	}
	if strings.Contains(code, `<span class="t`) { // coloured already, but its neighbours need its text
		l.runs = nil
	}
	return l
}

// nextPiece returns the size of the tag, mark, entity or plain text that code starts with, and the text it stands for.
func nextPiece(code string) (size int, text string) {
	through := func(end string) int {
		_, after, _ := strings.Cut(code, end)
		return len(code) - len(after)
	}
	switch {
	case strings.HasPrefix(code, `<span class="mark"`):
		return through("</span>"), ""
	case code[0] == '<':
		return through(">"), ""
	case code[0] == '&':
		size = through(";")
		return size, entities[code[:size]]
	}
	if size = strings.IndexAny(code, "<&"); size < 0 {
		size = len(code)
	}
	return size, code[:size]
}

// paint writes html from done to the end of the line's text, and returns that end. No span crosses a tag.
func (l *line) paint(out *strings.Builder, html string, done int) int {
	if l.classes == nil {
		return done
	}
	open := plain
	turnTo := func(next class) {
		if next != open && open != plain {
			out.WriteString("</span>")
		}
		if next != open && next != plain {
			out.WriteString(`<span class="t` + string(rune(next)) + `">`)
		}
		open = next
	}
	for _, r := range l.runs {
		if r.start > done {
			turnTo(plain)
			out.WriteString(html[done:r.start])
		}
		for i := r.start; i < r.end; i++ {
			if i == r.start || html[r.start] != '&' {
				turnTo(l.classes[r.at+i-r.start])
			}
			out.WriteByte(html[i])
		}
		done = r.end
	}
	turnTo(plain)
	return done
}
