package readable

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/linediff"
)

// contextLeaves is how many unchanged blocks stand on each side of a change, besides the heading above them.
const contextLeaves = 2

// A leafPair has the two sides of a block. One that is absent has no lines and no parts.
type leafPair struct{ old, now *leaf }

func compareMarkdown(texts [2][]byte) (blocks []Block, err error) {
	var leaves [2][]leaf
	var pieces [2][]piece
	for i, text := range texts {
		if leaves[i], err = readLeaves(text); err != nil {
			return nil, err
		}
		for _, l := range leaves[i] {
			pieces[i] = append(pieces[i], piece{key: l.key(), kind: l.kind(), text: l.whole})
		}
	}
	var same []leafPair // since the last change
	respaced, atStart := 0, 0
	for _, p := range align(pieces[0], pieces[1]) {
		sides := leafPair{leafAt(leaves[0], p.old), leafAt(leaves[1], p.now)}
		if p.old != none && p.now != none && pieces[0][p.old].key == pieces[1][p.now].key {
			same = append(same, sides)
			// A block that is the last on one side only has gained or lost the blank line that parts it from the next.
			isLast := (p.old == len(leaves[0])-1) != (p.now == len(leaves[1])-1)
			if !sameLines(sides.old.lines, sides.now.lines) ||
				!isLast && !bytes.Equal(sides.old.whole, sides.now.whole) {
				respaced++
			}
			continue
		}
		blocks = append(blocks, unchangedLeaves(same, atStart, contextLeaves)...)
		blocks = append(blocks, sides.changedBlocks()...)
		same, atStart = nil, contextLeaves
	}
	blocks = append(blocks, unchangedLeaves(same, atStart, 0)...)
	if respaced > 0 {
		const note = "Also changed, as the raw rows show: the wrapping or white space in or after %s."
		blocks = append(blocks, notef(note, several(respaced, "block")))
	}
	return append(blocks, finalNewline(texts[0], texts[1])...), nil
}

func leafAt(leaves []leaf, position int) *leaf {
	if position == none {
		return &leaf{}
	}
	return &leaves[position]
}

func (l *leaf) isProse() bool { return l.look.Style != "" }

func (l *leaf) kind() string {
	if !l.isProse() {
		return "source"
	}
	return fmt.Sprint(l.look.Style, l.look.Depth, l.look.Quotes)
}

// key holds the source as well as what it renders as, so that no change can hide in either.
func (l *leaf) key() string {
	source := bytes.Join(textsOf(l.lines), nil)
	if !l.isProse() {
		return string(source)
	}
	key := bytes.Join(bytes.Fields(source), nil)
	for _, part := range l.parts {
		key = append(key, "\n"+part.Style+"\n"...)
		key = append(key, part.Text...)
	}
	return string(key)
}

// unchangedLeaves shows some at each end of a run, and the last heading of the rest.
func unchangedLeaves(run []leafPair, atStart, atEnd int) (blocks []Block) {
	heading := none
	for i, sides := range run {
		if atEnd > 0 && sides.now.look.headingLevel() > 0 {
			heading = i
		}
	}
	hidden := 0
	for i, sides := range run {
		if atStart <= i && i < len(run)-atEnd && i != heading {
			hidden++
			continue
		}
		blocks = append(blocks, gap(hidden, "block")...)
		hidden = 0
		if sides.now.isProse() {
			blocks = append(blocks, sides.prose(unchanged, withoutTargets(sides.now.parts)))
		} else {
			blocks = append(blocks, sides.source()...)
		}
	}
	return append(blocks, gap(hidden, "block")...)
}

// withoutTargets leaves out the addresses in which nothing changed.
func withoutTargets(parts []Part) (kept []Part) {
	for _, run := range runsOfStyle(parts) {
		if run[0].Style != styleTarget || slices.ContainsFunc(run, func(p Part) bool { return p.Change != "" }) {
			kept = append(kept, run...)
		}
	}
	return kept
}

// runsOfStyle groups neighbours with the same style. Each start of a cell stays alone.
func runsOfStyle(parts []Part) (runs [][]Part) {
	for len(parts) > 0 {
		length := 1
		for length < len(parts) && parts[length].Style == parts[0].Style && parts[0].Style != styleCell {
			length++
		}
		runs, parts = append(runs, parts[:length]), parts[length:]
	}
	return runs
}

func (p leafPair) source() []Block { return compareLines(p.old.lines, p.now.lines, contextLines) }

func (p leafPair) prose(change string, parts []Part) Block {
	block := p.now.look
	if change == deleted {
		block = p.old.look
	}
	block.Type, block.Change, block.Parts = typeProse, change, parts
	if change != added && len(p.old.lines) > 0 {
		block.Before, block.moreBefore = p.old.lines[0].number, int64(len(p.old.lines)-1)
	}
	if change != deleted && len(p.now.lines) > 0 {
		block.After, block.moreAfter = p.now.lines[0].number, int64(len(p.now.lines)-1)
	}
	return block
}

func (p leafPair) changedBlocks() (blocks []Block) {
	if len(p.old.lines)+len(p.now.lines) == 0 {
		return []Block{notef("The blank lines at the start changed.")}
	}
	if !p.old.isProse() && !p.now.isProse() ||
		p.old.isProse() && p.now.isProse() && slices.Equal(p.old.parts, p.now.parts) {
		return p.source()
	}
	if parts, alike := mergeParts(p.old.parts, p.now.parts); alike {
		blocks = append(blocks, p.prose(changed, withoutTargets(parts)))
	} else {
		if p.old.isProse() {
			blocks = append(blocks, p.prose(deleted, p.old.parts))
		}
		if p.now.isProse() {
			blocks = append(blocks, p.prose(added, p.now.parts))
		}
	}
	if maps.Equal(p.old.unrenderedWords(), p.now.unrenderedWords()) {
		return blocks
	}
	return append(blocks, folded("Its source has words that are not rendered", changed, p.source())...)
}

// unrenderedWords counts the words of the source that rendering drops, such as a cell too many in a row.
func (l *leaf) unrenderedWords() map[string]int {
	counts := map[string]int{}
	for _, word := range words(l.whole) {
		if isWord(word) {
			counts[string(word)]++
		}
	}
	for _, part := range l.parts {
		for _, word := range words([]byte(part.Text)) {
			counts[string(word)]--
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count <= 0 })
	return counts
}

// mergeParts returns one text with the deleted and the added words, and whether the two share enough to read so.
func mergeParts(before, after []Part) (merged []Part, alike bool) {
	old, now := splitParts(before), splitParts(after)
	shared, at := 0, 0
	add := func(parts []Part, change string) {
		for _, run := range runsOfStyle(parts) {
			var text strings.Builder
			for _, part := range run {
				text.WriteString(part.Text)
			}
			merged = append(merged, Part{Text: text.String(), Change: change, Style: run[0].Style})
		}
		if change == "" {
			shared += len(parts)
		}
	}
	for _, edit := range joinedAtSpaces(linediff.Between(keysOfParts(old), keysOfParts(now)), old) {
		add(old[at:edit.From], "")
		add(old[edit.From:edit.To], deleted)
		add(now[edit.NewFrom:edit.NewTo], added)
		at = edit.To
	}
	add(old[at:], "")
	return merged, shared > 0 && 3*shared >= min(len(old), len(now))
}

// joinedAtSpaces joins the edits that only a space parts.
func joinedAtSpaces(edits []linediff.Edit, old []Part) (joined []linediff.Edit) {
	for _, edit := range edits {
		if last := len(joined) - 1; last >= 0 && joined[last].To+1 == edit.From && old[edit.From-1].Text == " " {
			joined[last].To, joined[last].NewTo = edit.To, edit.NewTo
		} else {
			joined = append(joined, edit)
		}
	}
	return joined
}

// splitParts gives each word a part of its own.
func splitParts(parts []Part) (split []Part) {
	for _, part := range parts {
		if part.Style == styleCell {
			split = append(split, part)
			continue
		}
		for _, word := range words([]byte(part.Text)) {
			split = append(split, Part{Text: string(word), Style: part.Style})
		}
	}
	return split
}

func keysOfParts(parts []Part) [][]byte {
	keys := make([][]byte, len(parts))
	for i, part := range parts {
		keys[i] = []byte(part.Style + "\x00" + part.Text)
	}
	return keys
}
