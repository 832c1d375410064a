package diff

import (
	"math/bits"

	"github.com/quire-review/quire/shared/internal/word"
)

// The sides on which a marker puts its row.
const (
	oldSide = 1
	newSide = 2
)

var sidesOf = [256]uint8{' ': oldSide | newSide, '-': oldSide, '+': newSide}

// takeRun reads the counted rows at the start of chunk, up to the next checkpoint, and returns the rest.
//
// It does for a run of rows what Indexer.take does for each, and nearly every line goes through it. It has
// few branches and calls, which cost far more in Go's wasm than natively.
func (x *Indexer) takeRun(chunk []byte) []byte {
	at := &x.at
	if x.state != inHunk || !x.sawChange || len(x.held) > 0 || x.lines.line.length > 0 ||
		at.columns != 1 || at.position != x.lines.line.position {
		return chunk
	}
	oldLeft, newLeft, rowsLeft := x.hunk.oldLeft, x.hunk.newLeft, x.dueRow-at.row
	split, left, right := at.split, at.left, at.right
	lastStart := x.duePosition - at.position - 1
	var start int64
scan:
	for block := 0; block+64+word.Size <= len(chunk); block += 64 {
		for ends := newlineMask(chunk, block); ends != 0; ends &= ends - 1 {
			end := int64(block + bits.TrailingZeros64(ends))
			head := word.At(chunk, int(start))
			sides := int64(sidesOf[byte(head)])
			isOld, isNew := sides&1, sides>>1
			twoDashes := int64(uint16(head)^('-'<<8|'-')) - 1
			// Each term is negative when the line is not for this loop.
			if (sides-1)|twoDashes|(oldLeft-isOld)|(newLeft-isNew)|(rowsLeft-1)|(lastStart-start)|
				(longLine-(end-start)) < 0 {
				break scan
			}
			oldLeft, newLeft, rowsLeft, start = oldLeft-isOld, newLeft-isNew, rowsLeft-1, end+1

			// All ones for a context row, and for a deleted row after added ones.
			endsEdit := -isOld & (-isNew | -right>>63)
			longer := left - (left-right)&((left-right)>>63)
			split += longer&endsEdit + isOld&isNew
			left, right = left&^endsEdit+isOld&^isNew, right&^endsEdit+isNew&^isOld
		}
	}
	rows, oldRows, newRows := x.dueRow-at.row-rowsLeft, x.hunk.oldLeft-oldLeft, x.hunk.newLeft-newLeft
	x.hunk.oldLeft, x.hunk.newLeft = oldLeft, newLeft
	x.hunk.changed = x.hunk.changed || oldRows+newRows < 2*rows
	x.file.Additions += rows - oldRows
	x.file.Deletions += rows - newRows
	*at = cursor{at.row + rows, at.position + start, at.before + oldRows, at.after + newRows, 1, split, left, right}
	x.lines.line.position, x.lines.line.number = at.position, x.lines.line.number+rows
	return chunk[start:]
}

// newlineMask has bit i set where the byte at block+i is LF.
func newlineMask(chunk []byte, block int) uint64 {
	return newlineBits(word.At(chunk, block)) | newlineBits(word.At(chunk, block+8))<<8 |
		newlineBits(word.At(chunk, block+16))<<16 | newlineBits(word.At(chunk, block+24))<<24 |
		newlineBits(word.At(chunk, block+32))<<32 | newlineBits(word.At(chunk, block+40))<<40 |
		newlineBits(word.At(chunk, block+48))<<48 | newlineBits(word.At(chunk, block+56))<<56
}

func newlineBits(w uint64) uint64 {
	const lows, gather = 0x7f * word.Ones, 0x0102040810204080
	w ^= '\n' * word.Ones
	return ^(w&lows + lows | w | lows) >> 7 * gather >> 56
}
