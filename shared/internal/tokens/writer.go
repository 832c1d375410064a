package tokens

import "bytes"

const (
	signByte = iota
	letterByte
	blankByte
)

var byteKinds = func() (kinds [256]uint8) {
	for b := range kinds {
		if lower := b | 0x20; b >= 0x80 || b == '_' || isDigit(byte(b)) || 'a' <= lower && lower <= 'z' {
			kinds[b] = letterByte
		}
	}
	kinds[' '], kinds['\t'], kinds['\f'] = blankByte, blankByte, blankByte
	return kinds
}()

func isDigit(b byte) bool { return b-'0' < 10 }

func skip(text []byte, at int, kind uint8) int {
	for at < len(text) && byteKinds[text[at]] == kind {
		at++
	}
	return at
}

// wordEnd keeps the dots of a number such as 1.2.3 inside it.
func wordEnd(text []byte, at int) int {
	end := skip(text, at, letterByte)
	for end+1 < len(text) && text[end] == '.' && isDigit(text[end-1]) && isDigit(text[end+1]) {
		end = skip(text, end+1, letterByte)
	}
	return end
}

// A writer appends tokens to a text, for the lexer and for a parser's stream alike.
type writer struct {
	*Text
	dictionary *Dictionary
	language   *Language
	line       int // the one that tokens go to
	spaced     bool

	// marker is that of the line comment which ends at the token markerEnd, on the line markerLine.
	marker                ID
	markerEnd, markerLine int
}

func (w *writer) add(id ID) {
	w.IDs = append(w.IDs, id)
	w.Spaced = append(w.Spaced, w.spaced)
	w.spaced = false
}

func (w *writer) addText(text []byte, class Class) { w.add(w.dictionary.ID(text, class)) }

// last returns the latest token, or a space that no text has.
func (w *writer) last() ID {
	if len(w.IDs) == 0 {
		return single(0, Space)
	}
	return w.IDs[len(w.IDs)-1]
}

// takeBack removes the latest token, which may lie some lines up.
func (w *writer) takeBack() {
	end := len(w.IDs) - 1
	w.IDs, w.Spaced = w.IDs[:end], w.Spaced[:end]
	for line := w.line; line >= 0 && int(w.Lines[line].First) > end; line-- {
		w.Lines[line].First = int32(end)
	}
}

// openString joins two plain strings in a row where the language does, since a formatter may cut one in two.
func (w *writer) openString(quote []byte) {
	plain := single('"', Quote)
	if id := w.dictionary.ID(quote, Quote); w.language.joinsStrings && id == plain && w.last() == plain {
		w.takeBack()
	} else {
		w.add(id)
	}
}

// addValue adds a piece of a string, of which every byte counts.
func (w *writer) addValue(text []byte) {
	for at := 0; at < len(text); {
		end, class := at+1, ValueSign
		if byteKinds[text[at]] == letterByte {
			end, class = wordEnd(text, at), ValueWord
		}
		w.addText(text[at:end], class)
		at = end
	}
}

// addComment adds one line of a comment as its words. The marker of a line that only goes on with a comment is left
// out, so that wrapping a comment anew changes no token.
func (w *writer) addComment(text []byte, first bool) {
	text = text[skip(text, 0, blankByte):]
	marker := text[:0]
	for len(marker) < len(text) && (text[len(marker)] == '/' || text[len(marker)] == '#' || text[len(marker)] == '!') {
		marker = text[:len(marker)+1]
	}
	// In a macro, each line of a block comment is continued.
	if w.language.directives && (!first || hasPrefix(text, "/*")) {
		text = bytes.TrimSuffix(text, []byte(`\`))
	}
	switch {
	case !first:
		if !bytes.HasPrefix(text, []byte("*/")) {
			text = bytes.TrimPrefix(text, []byte("*"))
		}
		w.addProse(text)
	case len(marker) == 0 || bytes.HasPrefix(text, []byte("/*")):
		w.addProse(text)
	case w.isDirective(text, len(marker)):
		w.addValue(bytes.TrimRight(text, " \t"))
	default:
		w.addLineComment(w.dictionary.ID(marker, ProseSign), text[skip(text, len(marker), blankByte):])
	}
}

// isDirective knows the comments that a blank or a line break would switch on or off.
func (w *writer) isDirective(comment []byte, body int) bool {
	if bytes.HasPrefix(comment, []byte("#!")) {
		return true
	}
	return w.language.breaks == goBreaks && body < len(comment) && byteKinds[comment[body]] == letterByte
}

func (w *writer) addLineComment(marker ID, body []byte) {
	if w.paragraphAt(w.line-1) != marker || mayDirect(body) {
		w.add(marker)
	}
	w.spaced = true
	w.addProse(body)
	w.marker, w.markerEnd, w.markerLine = marker, len(w.IDs), w.line
}

// paragraphAt returns the marker of the comment that a line ends in, if no token has come since, or else 0.
func (w *writer) paragraphAt(line int) ID {
	if w.markerEnd != len(w.IDs) || w.markerLine != line {
		return 0
	}
	return w.marker
}

// mayDirect reports whether a comment starts as "@ts-ignore" or "type: ignore" do, which work only at the start.
func mayDirect(body []byte) bool {
	firstWord, _, _ := bytes.Cut(body, []byte(" "))
	return bytes.ContainsAny(firstWord, "@#-+") || bytes.HasSuffix(firstWord, []byte(":"))
}

func (w *writer) addProse(text []byte) {
	for at := 0; at < len(text); {
		end := at + 1
		switch byteKinds[text[at]] {
		case blankByte:
			w.spaced = true
		case letterByte:
			end = wordEnd(text, at)
			w.addText(text[at:end], ProseWord)
		default:
			w.add(single(text[at], ProseSign))
		}
		at = end
	}
}
