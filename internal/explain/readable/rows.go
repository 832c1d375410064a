package readable

import (
	"slices"

	"github.com/quire-review/quire/shared/diff"
)

// A rawRow is a line as the patch has it.
type rawRow struct {
	offset    int64
	isChanged bool
}

// linkRows ties each block to the raw rows of its lines, so that comments land on those.
func (r *Reader) linkRows(file *diff.File, blocks []Block) error {
	before, after := map[int64]rawRow{}, map[int64]rawRow{}
	offset := int64(0)
	err := r.View.EachRow(file, func(row *diff.Row, _ *diff.Scanner) error {
		raw := rawRow{offset: offset, isChanged: row.Kind != diff.KindContext}
		if row.Kind.HasBefore() {
			before[row.Before] = raw
		}
		if row.Kind.HasAfter() {
			after[row.After] = raw
		}
		offset++
		return nil
	})
	for i := range blocks {
		block := &blocks[i]
		rows := rowsOfLines(after, block.After, block.moreAfter)
		rows = append(rows, rowsOfLines(before, block.Before, block.moreBefore)...)
		if len(rows) == 0 {
			continue
		}
		firstChanged := slices.IndexFunc(rows, func(row rawRow) bool { return row.isChanged })
		block.Offset = new(rows[max(firstChanged, 0)].offset)
		block.firstRow, block.lastRow = *block.Offset, *block.Offset
		for _, row := range rows {
			block.firstRow, block.lastRow = min(block.firstRow, row.offset), max(block.lastRow, row.offset)
		}
	}
	return err
}

func rowsOfLines(side map[int64]rawRow, first, more int64) (rows []rawRow) {
	for number := first; first > 0 && number <= first+more; number++ {
		if row, inPatch := side[number]; inPatch {
			rows = append(rows, row)
		}
	}
	return rows
}
