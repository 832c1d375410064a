package diff

// Side says where a row stands side by side.
type Side uint8

// The sides.
const (
	BothSides Side = iota
	LeftSide
	RightSide
)

// Edit is Left rows and the Right rows after them, which pair up side by side. With neither, it is one row
// that takes both sides. Its rows are counted through the whole patch.
type Edit struct {
	Row, SplitRow int64
	Left, Right   int64
}

// place returns where the row that the cursor has just passed stands.
func (c *cursor) place() (splitRow int64, side Side) {
	switch {
	case c.right > 0:
		return c.split + c.right - 1, RightSide
	case c.left > 0:
		return c.split + c.left - 1, LeftSide
	default:
		return c.split - 1, BothSides
	}
}

// EditAt returns what stands on a side-by-side row, which must exist. However long the edit, it reads only from
// the last checkpoint in it.
func (p *Patch) EditAt(splitRow int64) (Edit, error) {
	at, i, err := p.checkpoints.Floor(bySplitRow, splitRow)
	if err != nil {
		return Edit{}, err
	}
	s := &Scanner{patch: p, at: *at, ahead: *at, checkpoint: i}
	last := s.at
	for ; last.row < p.Summary.Rows; last = s.at {
		if last.row-at.row > 2*checkpointRows {
			return Edit{}, errIndexMismatch
		}
		if _, err := s.Next(); err != nil {
			return Edit{}, err
		}
		if s.at.split > splitRow {
			break
		}
	}
	if last.splitRows() > splitRow {
		return Edit{last.row - last.left - last.right, last.split, last.left, last.right}, nil
	}
	return Edit{Row: last.row, SplitRow: splitRow}, nil
}
