package page

import (
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/units"
)

// Read returns one page of a file. An offset past its last row gives a page without rows.
func Read(patch *diff.Patch, file *diff.File, options Options) (Page, error) {
	page := Page{Included: file.Omitted == ""}
	first := max(options.Offset, 0)
	if first >= file.Rows {
		return page, nil
	}
	end := min(first+options.limit(), file.Rows)
	scanner, err := patch.Scan(file.FirstRow + first)
	if err != nil {
		return page, err
	}
	page.Lines = make([]Line, 0, end-first)
	texts := make([]byte, 0, (end-first)*48)
	budget := int64(MaxPageUnits)
	for page.Next = first; page.Next < end && budget > 0; page.Next++ {
		line, err := readLine(scanner, max(options.TextOffset, 0), min(budget, MaxRowUnits))
		if err != nil {
			return Page{}, err
		}
		texts = append(texts, line.Text...)
		line.Offset, line.Text = page.Next, texts[len(texts)-len(line.Text):len(texts):len(texts)]
		line.SplitOffset -= file.FirstSplitRow
		page.Lines = append(page.Lines, line)
		budget -= line.TextEnd - line.TextOffset
	}
	page.More = page.Next < file.Rows
	return page, nil
}

// A reader reads the rows of one file for one page.
type reader struct {
	patch      *diff.Patch
	file       *diff.File
	textOffset int64
	// byPosition pairs the lines of an edit in the order in which they come, and makes no marks.
	byPosition bool
	comparer
}

// read returns up to count rows, by the page rules.
func (r *reader) read(offset, count int64) (Page, error) {
	if count <= 0 {
		return Page{}, nil
	}
	return Read(r.patch, r.file, Options{Offset: offset, TextOffset: r.textOffset, Limit: int(min(count, MaxRows))})
}

// readLine cuts the next row to count units from offset. An end inside a surrogate pair moves back.
func readLine(scanner *diff.Scanner, offset, count int64) (Line, error) {
	row, err := scanner.Next()
	if err != nil {
		return Line{}, err
	}
	line := Line{
		Kind: row.Kind, Before: row.Before, After: row.After, TextLength: row.Units(),
		SplitOffset: row.SplitRow, Side: row.Side, Skipped: row.Skipped,
	}
	if offset == 0 && line.TextLength <= count {
		line.Text, line.TextEnd = row.Text, line.TextLength
		return line, nil
	}
	offset = min(offset, line.TextLength)
	text, skipped, err := scanner.Part(offset, count)
	if err != nil {
		return Line{}, err
	}
	start, passed := units.Advance(text, offset-skipped)
	line.TextOffset = skipped + passed
	size, taken := units.Advance(text[start:], offset+count-line.TextOffset)
	line.Text, line.TextEnd = text[start:start+size], line.TextOffset+taken
	return line, nil
}
