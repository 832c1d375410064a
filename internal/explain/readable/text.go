package readable

import (
	"strings"
	"unicode/utf8"
)

// A TextRow is a block as plain text, for a terminal or a model.
type TextRow struct {
	// Kind is added, deleted, changed or context for a row of the file, and metadata for Quire's own words.
	Kind          string
	Before, After *int64 // nil for none
	Text          string
}

// Rows returns the form as text. In prose and in parts of long lines, changed words are marked as git does:
// [-deleted-] and {+added+}. Whole lines stay as they are. A row of more than longLineBytes goes on in the next.
func (f *Form) Rows() []TextRow {
	const metadata = "metadata"
	rows := []TextRow{{Kind: metadata, Text: f.Label}}
	for i := range f.Blocks {
		block := &f.Blocks[i]
		row := TextRow{Kind: metadata, Before: ifKnown(block.Before), After: ifKnown(block.After)}
		if block.Type == typeLine || block.Type == typeProse {
			row.Kind = block.Change
		}
		text := plainText(block)
		for len(text) > longLineBytes {
			cut := longLineBytes
			for cut > longLineBytes-utf8.UTFMax && !utf8.RuneStart(text[cut]) {
				cut--
			}
			row.Text, text = text[:cut], text[cut:]
			rows = append(rows, row)
		}
		row.Text = text
		rows = append(rows, row)
	}
	return rows
}

func plainText(block *Block) string {
	switch block.Type {
	case typeLine:
		return markedText(block.Parts, block.Excerpt)
	case typeProse:
		return prosePrefix(block) + markedText(block.Parts, true)
	case typeTitle:
		return "== " + block.Text
	case typeFold:
		return "-- " + block.Text
	case typeGap:
		return "… " + block.Text
	case typeImage:
		return "Image (" + strings.Replace(block.Change, unchanged, "unchanged", 1) + "): " + block.Text
	}
	return block.Text
}

func prosePrefix(block *Block) string {
	prefix := strings.Repeat("> ", block.Quotes) + strings.Repeat("  ", block.Depth)
	switch {
	case block.Style == styleRule:
		return prefix + "---"
	case block.headingLevel() > 0:
		return prefix + strings.Repeat("#", block.headingLevel()) + " "
	}
	return prefix
}

func markedText(parts []Part, withMarks bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch {
		case part.Style == styleCount:
			text.WriteString(" [" + part.Text + "]")
		case withMarks && part.Change == deleted:
			text.WriteString("[-" + part.Text + "-]")
		case withMarks && part.Change == added:
			text.WriteString("{+" + part.Text + "+}")
		default:
			text.WriteString(part.Text)
		}
	}
	return text.String()
}

func ifKnown(number int64) *int64 {
	if number == 0 {
		return nil
	}
	return &number
}
