package diff

import "bytes"

// cursor is all that is needed to read on from the start of a row. The indexer and the scanner move it
// with the same step, and a checkpoint is a saved cursor.
type cursor struct {
	row      int64 // rows before this one in the whole patch
	position int64 // in bytes
	before   int64 // the next line number in the old file
	after    int64
	// columns is the width of a row's marker: 1, the number of parents in a combined diff, or 0 for notes.
	columns int64

	// An edit is a run of deleted rows and the added rows after it; side by side they pair up. split is
	// the side-by-side row on which the current edit began, and left and right count its rows so far.
	split, left, right int64
}

// splitRows returns the side-by-side rows taken so far.
func (c *cursor) splitRows() int64 { return c.split + max(c.left, c.right) }

func (c *cursor) endEdit() { c.split, c.left, c.right = c.splitRows(), 0, 0 }

// step moves past one row of length bytes, which starts with text. It returns the row's kind and the
// width of its marker.
func (c *cursor) step(text []byte, length int64) (Kind, int) {
	kind, marker := c.classify(text)
	c.advance(kind, text, length)
	return kind, marker
}

func (c *cursor) advance(kind Kind, text []byte, length int64) {
	c.row++
	c.position += length + 1
	switch {
	case kind == KindAdded:
		c.after++
		c.right++
	case kind == KindDeleted:
		if c.right > 0 {
			c.endEdit()
		}
		c.before++
		c.left++
	case kind == KindContext:
		c.before++
		c.after++
		c.endEdit()
		c.split++
	case kind == KindMetadata && c.right > 0: // stays on the side of the row that it is about
		c.right++
	case kind == KindMetadata && c.left > 0:
		c.left++
	default:
		c.endEdit()
		c.split++
		if header, ok := parseHunkHeader(text); ok && kind == KindHunk {
			c.before, c.after, c.columns = header.before, header.after, header.parents
		}
	}
}

func (c *cursor) classify(text []byte) (Kind, int) {
	switch {
	case c.columns == 0:
		return KindMetadata, 0
	case len(text) == 0: // a context line whose blank was suppressed or stripped
		return KindContext, 0
	case c.columns > 1 && isMarker(text[0]):
		return classifyCombined(text[:min(int64(len(text)), c.columns)])
	case text[0] == ' ':
		return KindContext, 1
	case text[0] == '+':
		return KindAdded, 1
	case text[0] == '-':
		return KindDeleted, 1
	case isHunkHeader(text):
		return KindHunk, 0
	case text[0] == '\\' || hasPrefix(text, "...") || hasPrefix(text, "…"):
		return KindMetadata, 0
	default: // a context line that lost its blank
		return KindContext, 0
	}
}

// classifyCombined reads the markers of a merge's row against the first parent.
func classifyCombined(markers []byte) (Kind, int) {
	width := 1
	for width < len(markers) && isMarker(markers[width]) {
		width++
	}
	switch {
	case markers[0] == '-':
		return KindDeleted, width
	case markers[0] == '+':
		return KindAdded, width
	case bytes.IndexByte(markers[:width], '-') >= 0: // only in another parent
		return KindMetadata, 0
	default:
		return KindContext, width
	}
}

func isMarker(b byte) bool { return b == ' ' || b == '+' || b == '-' }

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}
