package readable

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/quire-review/quire/internal/linediff"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
)

const (
	// longLineBytes is about where raw rows cut a line.
	longLineBytes = page.MaxRowUnits
	contextBytes  = 40
	// An excerpt takes no more changes once it has excerptBytes, so that old and new stay near each other.
	excerptBytes = 240
)

func hasLongLine(lines []line) bool {
	return slices.ContainsFunc(lines, func(l line) bool { return len(l.text) > longLineBytes })
}

// longLines follows the patch's own hunks, so it needs no contents.
func (r *Reader) longLines(file *diff.File) (blocks []Block, err error) {
	var before, after []line
	var remarks []Block // such as that a line has no line feed
	shown := 0
	endEdit := func() {
		edited := editedLines(before, after)
		shown += textBytes(edited)
		blocks = append(blocks, edited...)
		blocks = append(blocks, remarks...)
		before, after, remarks = nil, nil, nil
	}
	size, last := int64(0), diff.KindHunk
	err = r.View.EachRow(file, func(row *diff.Row, scanner *diff.Scanner) error {
		if size += row.Size; size > maxSourceBytes {
			return tooLarge
		}
		if shown > maxShownBytes {
			return tooMuch
		}
		r.bytesRead += row.Size
		text, err := scanner.Bytes(0, row.Size)
		text = slices.Concat(text, newline)
		switch row.Kind {
		case diff.KindDeleted:
			before = append(before, line{text, row.Before})
		case diff.KindAdded:
			after = append(after, line{text, row.After})
		case diff.KindContext:
			endEdit()
			blocks = append(blocks, contextLine(line{text, row.Before}, line{text, row.After}))
		case diff.KindHunk:
			endEdit()
			blocks = append(blocks, gap(int(row.Skipped), "line")...)
		default:
			remarks = append(remarks, remarkAfter(last, text))
		}
		last = row.Kind
		return err
	})
	if err != nil {
		return nil, err
	}
	endEdit()
	return blocks, nil
}

func remarkAfter(last diff.Kind, text []byte) Block {
	remark := bytes.TrimSpace(bytes.TrimPrefix(text, []byte(`\`)))
	switch last {
	case diff.KindDeleted:
		return notef("Old side: %s", remark)
	case diff.KindAdded:
		return notef("New side: %s", remark)
	}
	return notef("%s", remark)
}

// excerpts shows each group of changes old above new, and counts the characters between the groups.
func excerpts(old, now passage, edits []linediff.Edit) (blocks []Block) {
	shown := 0 // bytes of the old text
	appendGap := func(to int) {
		skipped := old.text[shown:to]
		blocks = append(blocks, gap(utf8.RuneCount(skipped)-bytes.Count(skipped, newline), "character")...)
	}
	for len(edits) > 0 {
		count := groupLength(edits)
		first, last := edits[0], edits[count-1]
		room := len(old.text)
		if count < len(edits) {
			room = (last.To + edits[count].From) / 2
		}
		lead := leadLength(old.text[max(shown, first.From-contextBytes):first.From])
		trail := trailLength(old.text[last.To:], min(contextBytes, room-last.To))
		appendGap(first.From - lead)
		blocks = append(blocks, old.blocks(first.From-lead, last.To+trail, edits[:count])...)
		blocks = append(blocks, now.blocks(first.NewFrom-lead, last.NewTo+trail, edits[:count])...)
		shown, edits = last.To+trail, edits[count:]
	}
	appendGap(len(old.text))
	for i := range blocks {
		blocks[i].Excerpt = blocks[i].Type == typeLine
	}
	return blocks
}

func groupLength(edits []linediff.Edit) int {
	count := 1
	for count < len(edits) {
		previous, next := edits[count-1], edits[count]
		length := max(next.To-edits[0].From, next.NewTo-edits[0].NewFrom)
		if next.From-previous.To > 2*contextBytes || length > excerptBytes {
			break
		}
		count++
	}
	return count
}

// leadLength is how much of a text's end is whole characters of one line.
func leadLength(text []byte) int {
	text = text[bytes.LastIndexByte(text, '\n')+1:]
	for len(text) > 0 && !utf8.RuneStart(text[0]) {
		text = text[1:]
	}
	return len(text)
}

// trailLength is how much of a text's start, up to a limit, is whole characters of one line.
func trailLength(text []byte, limit int) int {
	if end := bytes.IndexByte(text[:limit], '\n'); end >= 0 {
		return end
	}
	for limit > 0 && limit < len(text) && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}
