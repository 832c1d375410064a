package readable

import (
	"cmp"
	"hash/crc32"
	"unicode"
	"unicode/utf8"

	"github.com/quire-review/quire/internal/linediff"
)

const (
	// Texts of more than phraseBytes are first compared by phrases, which finds the way back after a long insertion.
	phraseBytes = 4 << 10
	// Where phrases differ, up to maxComparedBytes are compared by words. Past that, each such passage is one change.
	maxComparedBytes = 1 << 20
	// Within a word of more than longWordBytes, such as a hash, the common start and end are no change.
	longWordBytes = 200
)

// changedWords returns where two texts differ, in bytes.
func changedWords(before, after []byte) (edits []linediff.Edit) {
	passages := []linediff.Edit{{To: len(before), NewTo: len(after)}}
	if len(before)+len(after) > phraseBytes {
		passages = editsInBytes(phrases(before), phrases(after), linediff.Edit{})
	}
	compared := 0
	for _, passage := range passages {
		old, now := before[passage.From:passage.To], after[passage.NewFrom:passage.NewTo]
		found := []linediff.Edit{passage}
		if compared += len(old) + len(now); compared <= maxComparedBytes {
			found = editsInBytes(words(old), words(now), passage)
		}
		for _, edit := range found {
			edits = appendEdit(edits, narrowed(edit, before, after), before)
		}
	}
	return edits
}

// editsInBytes compares the pieces of two texts that start where a passage does.
func editsInBytes(before, after [][]byte, passage linediff.Edit) []linediff.Edit {
	edits := linediff.Between(before, after)
	old, now := startsOf(before, passage.From), startsOf(after, passage.NewFrom)
	for i, e := range edits {
		edits[i] = linediff.Edit{From: old[e.From], To: old[e.To], NewFrom: now[e.NewFrom], NewTo: now[e.NewTo]}
	}
	return edits
}

// startsOf returns where each piece starts, and then where the last ends.
func startsOf(pieces [][]byte, first int) []int {
	starts := append(make([]int, 0, len(pieces)+1), first)
	for i, piece := range pieces {
		starts = append(starts, starts[i]+len(piece))
	}
	return starts
}

func narrowed(e linediff.Edit, before, after []byte) linediff.Edit {
	if min(e.To-e.From, e.NewTo-e.NewFrom) <= longWordBytes {
		return e
	}
	isShared := func(old, now int) bool { return before[old] == after[now] && before[old] < utf8.RuneSelf }
	for e.From < e.To && e.NewFrom < e.NewTo && isShared(e.From, e.NewFrom) {
		e.From, e.NewFrom = e.From+1, e.NewFrom+1
	}
	for e.From < e.To && e.NewFrom < e.NewTo && isShared(e.To-1, e.NewTo-1) {
		e.To, e.NewTo = e.To-1, e.NewTo-1
	}
	return e
}

// appendEdit joins two edits that only one character of a line parts.
func appendEdit(edits []linediff.Edit, edit linediff.Edit, before []byte) []linediff.Edit {
	if edit.From == edit.To && edit.NewFrom == edit.NewTo {
		return edits
	}
	if n := len(edits); n > 0 && edits[n-1].To+1 == edit.From && before[edit.From-1] != '\n' {
		edits[n-1].To, edits[n-1].NewTo = edit.To, edit.NewTo
		return edits
	}
	return append(edits, edit)
}

// words cuts a text into runs of letters and digits, and the single characters between them.
func words(text []byte) (found [][]byte) {
	for len(text) > 0 {
		length := wordLength(text)
		found, text = append(found, text[:length]), text[length:]
	}
	return found
}

func wordLength(text []byte) (length int) {
	for length < len(text) {
		r, size := utf8.DecodeRune(text[length:])
		if !isInWord(r) {
			return cmp.Or(length, size)
		}
		length += size
	}
	return length
}

// isInWord leaves out the scripts that put no spaces between words.
func isInWord(r rune) bool {
	const firstCJK = 0x2E80
	return r < firstCJK && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

func isWord(piece []byte) bool {
	r, _ := utf8.DecodeRune(piece)
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// phrases cuts a text after about every 16th word. Only the last four words decide where, so that two texts are cut
// alike wherever they agree. A text that repeats itself may offer no such place, and is cut by length.
func phrases(text []byte) (found [][]byte) {
	const maxWords = 240
	var recent uint32
	start, count := 0, 0
	for at := 0; at < len(text); {
		word := text[at : at+wordLength(text[at:])]
		recent = recent<<8 + crc32.ChecksumIEEE(word)
		at += len(word)
		if count++; recent>>28 == 0 || count == maxWords || at == len(text) {
			found, start, count = append(found, text[start:at]), at, 0
		}
	}
	return found
}
