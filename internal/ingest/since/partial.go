package since

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/quire-review/quire/internal/linediff"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

const (
	// unknownMark starts a line that stands for one which neither patch shows.
	unknownMark     = 0
	maxPartialLines = 1_000_000
	contextLines    = 3
)

// A partialBase is a file of the base revision as far as two changes to it show it.
type partialBase struct {
	lines [][]byte // nil where unknown
	size  int64
	// ends says that the last line is known to be the file's last.
	ends bool
}

// compareByRows returns the hunks between two changes to one file, for when its contents were not stored. Every line
// that differs is in one of them, with its context. ok is false if the hunks would need a line that is in neither.
func compareByRows(changes [2]entrySide) (hunks []byte, ok bool, err error) {
	var base partialBase
	for _, change := range changes {
		if err := base.learn(change); errors.Is(err, errTooLarge) {
			return nil, false, nil
		} else if err != nil {
			return nil, false, err
		}
	}
	text := base.text()
	var sides [2]content
	for i, change := range changes {
		sides[i] = content{known: true, text: text}
		if !change.before {
			sides[i], err = contentOf(change.in.view.Rebuild(change.file, text, false))
		}
		if err != nil || !sides[i].known {
			return nil, false, err
		}
	}
	for line := range bytes.Lines(linediff.Hunks(sides[0].text, sides[1].text)) {
		if line[1] == unknownMark {
			return nil, false, nil
		}
		if lines, _, found := bytes.Cut(line, []byte(" @@ ")); found && line[0] == '@' {
			line = append(lines, " @@\n"...) // a nearer heading may be among the unknown lines
		}
		hunks = append(hunks, line...)
	}
	return hunks, true, nil
}

func (b *partialBase) learn(change entrySide) error {
	var last diff.Row
	trailing := contextLines
	err := change.in.view.EachRow(change.file, func(row *diff.Row, scanner *diff.Scanner) error {
		defer func() { last = *row }()
		trailing++
		if row.Kind != diff.KindContext {
			trailing = 0
		}
		if row.Kind == diff.KindMetadata && last.Kind.HasBefore() { // "\ No newline at end of file"
			b.lines[last.Before-1] = bytes.TrimSuffix(b.lines[last.Before-1], []byte("\n"))
		}
		if !row.Kind.HasBefore() {
			return nil
		}
		if b.size += row.Size; b.size > 2*archive.MaxContentBytes || row.Before > maxPartialLines || row.Before < 1 {
			return errTooLarge
		}
		for int64(len(b.lines)) < row.Before {
			b.lines = append(b.lines, nil)
		}
		text, err := scanner.Bytes(0, row.Size)
		b.lines[row.Before-1] = append(bytes.Clone(text), '\n')
		return err
	})
	b.ends = b.ends || trailing < contextLines
	return err
}

func (b *partialBase) text() (text []byte) {
	lines := b.lines
	if !b.ends {
		lines = append(lines, nil)
	}
	for i, line := range lines {
		if line == nil {
			line = strconv.AppendInt([]byte{unknownMark}, int64(i), 36)
			line = append(line, '\n')
		}
		text = append(text, line...)
	}
	return text
}

var errTooLarge = errors.New("too large to hold")
