package anchor

import (
	"context"
	"hash/fnv"
	"strconv"
	"strings"
	"unicode"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/diff"
)

// A key stands for the text of a line without the white space around it. Its lowest bit says that the line has words.
type key uint64

// Keys that no line has.
const (
	unknown   key = 0
	fileStart key = 1
	fileEnd   key = 3
)

func (k key) hasWords() bool { return k&1 == 1 }

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func keyOf(line *driver.Line) key {
	text := strings.TrimSpace(strings.TrimPrefix(line.Text, "\uFEFF"))
	if line.Size > 0 {
		text += strconv.FormatInt(line.Size, 10)
	}
	hash := fnv.New64a()
	hash.Write([]byte(text))
	// 52 bits survive any JSON reader.
	k := key(hash.Sum64()>>12)&^1 | 4
	if strings.ContainsFunc(text, isWord) {
		k |= 1
	}
	return k
}

// maxTextBytes bounds what is read of one side of one file.
const maxTextBytes = 16 << 20

// fileLines is the lines that an archive has of a stretch of one side of a file.
type fileLines struct {
	view, side string
	file       diff.File
	lines      map[int64]*driver.Line
	keys       map[int64]key
	numbers    map[key][]int64
	bytes      int
	// whole says that no line of the file is missing, and all that none is missing which the archive has.
	whole, all bool
}

func readLines(
	ctx context.Context, review *driver.Review, view string, file diff.File, side string, from, to int64,
) (*fileLines, error) {
	t := &fileLines{
		view: view, side: side, file: file,
		lines: map[int64]*driver.Line{}, keys: map[int64]key{}, numbers: map[key][]int64{},
	}
	t.add(0, fileStart)
	part := driver.Lines{Next: max(from, 1)}
	var last int64
	for part.Next != 0 && !t.full() {
		var err error
		part, err = review.Lines(ctx, driver.Position{View: view, File: file.Index},
			side == model.SideBefore, part.Next, to)
		if err != nil {
			return nil, err
		}
		for _, line := range part.Lines {
			if t.lines[line.Line] == nil {
				t.lines[line.Line] = &line
				t.bytes += len(line.Text)
				t.add(line.Line, keyOf(&line))
				last = line.Line
			}
		}
	}
	toEnd := part.Next == 0 && last < to-1 && (part.Whole || file.LastLine < to)
	if toEnd && part.Whole && (last > 0 || from <= 1) {
		t.add(last+1, fileEnd)
	}
	t.all = toEnd && from <= 1
	t.whole = t.all && part.Whole
	return t, nil
}

// full reports whether very long lines have used up the bound, so that the end of the stretch may be missing.
func (t *fileLines) full() bool { return t.bytes >= maxTextBytes }

func (t *fileLines) add(number int64, k key) {
	t.keys[number] = k
	t.numbers[k] = append(t.numbers[k], number)
}

// run returns the keys of count lines, going from one in steps.
func (t *fileLines) run(from, step, count int64) []key {
	keys := make([]key, count)
	for i := range keys {
		keys[i] = t.keys[from+int64(i)*step]
	}
	return keys
}

// has reports whether any of some lines is of a kind.
func (t *fileLines) has(kind diff.Kind, s span) bool {
	for number := s.first; number <= s.last; number++ {
		if line := t.lines[number]; line != nil && line.Kind == kind.String() {
			return true
		}
	}
	return false
}

// A span is the lines from first to last, both included.
type span struct{ first, last int64 }

// place returns nil if it lacks either end of the span.
func (t *fileLines) place(s span) *model.Place {
	first, last := t.lines[s.first], t.lines[s.last]
	if first == nil || last == nil {
		return nil
	}
	place := filePlace(t.view, t.file)
	place.Side, place.Line, place.EndLine = t.side, s.first, s.last
	place.Offset, place.EndOffset, place.Outside = first.Offset, last.Offset, first.Outside || last.Outside
	return place
}

func filePlace(view string, file diff.File) *model.Place {
	return &model.Place{Location: model.Location{View: view, Path: file.Path, File: &file.Index}}
}
