package diff

// ScanNear starts at a row of a file from which a line of one side, or the gap between hunks that holds it, is at most
// one checkpoint away. It reads no text to find it. The file must have rows.
func (p *Patch) ScanNear(file *File, before bool, line int64) (scanner *Scanner, offset int64, err error) {
	_, low, err := p.checkpoints.Floor(byRow, file.FirstRow)
	if err != nil {
		return nil, 0, err
	}
	_, high, err := p.checkpoints.Floor(byRow, file.FirstRow+file.Rows-1)
	if err != nil {
		return nil, 0, err
	}
	for low < high {
		middle := (low + high + 1) / 2
		at, err := p.checkpoints.At(middle)
		if err != nil {
			return nil, 0, err
		}
		if before && at.before <= line || !before && at.after <= line {
			low, offset = middle, at.row-file.FirstRow
		} else {
			high = middle - 1
		}
	}
	scanner, err = p.Scan(file.FirstRow + offset)
	return scanner, offset, err
}
