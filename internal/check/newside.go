package check

import "github.com/quire-review/quire/shared/diff"

// placeOnNewSide gives each finding on a deleted line the line that now stands there, or else the last one above. A
// forge can annotate only the new side. It reads each file's rows once.
func (r *Report) placeOnNewSide() error {
	byFile := map[int]map[int64][]*Finding{}
	for _, list := range [][]Finding{r.Findings, r.Excepted} {
		for i := range list {
			f := &list[i]
			if f.Side != "before" || f.Offset == nil {
				continue
			}
			if byFile[*f.File] == nil {
				byFile[*f.File] = map[int64][]*Finding{}
			}
			byFile[*f.File][*f.Offset] = append(byFile[*f.File][*f.Offset], f)
		}
	}
	for index, byOffset := range byFile {
		if err := r.placeInFile(index, byOffset); err != nil {
			return err
		}
	}
	return nil
}

func (r *Report) placeInFile(index int, byOffset map[int64][]*Finding) error {
	file, err := r.view.Patch.File(index)
	if err != nil {
		return err
	}
	var offset, line int64
	var waiting []*Finding
	return r.view.EachRow(&file, func(row *diff.Row, _ *diff.Scanner) error {
		switch {
		case row.Kind == diff.KindHunk:
			line, waiting = max(row.After+row.Skipped-1, 0), nil
		case row.Kind.HasAfter():
			for _, f := range waiting {
				f.newLine = row.After
			}
			line, waiting = row.After, nil
		}
		for _, f := range byOffset[offset] {
			f.newLine, waiting = line, append(waiting, f)
		}
		offset++
		return nil
	})
}
