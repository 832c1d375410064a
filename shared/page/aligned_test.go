package page_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
)

func TestLinesPairByLikeness(t *testing.T) {
	for name, want := range map[string][][2]string{
		"a line inserted above": {
			{"", "// Tax is part of the sum now."},
			{"total := price * count", "total := price * count« + tax»"},
			{"return round(total, «2»)", "return round(total, «3»)"},
		},
		"a block wrapped in an if": {
			{"", "if ready {"},
			{"~for range jobs {", "~«\t»for range jobs {"},
			{"\tstart(worker, «10»)", "\t«\t»start(worker, «20»)"},
			{"~}", "~«\t»}"},
			{"", "}"},
		},
		"more rows than the index counts": {
			{"", "import os"},
			{"width = measure(«box»)", "width = measure(«frame»)"},
			{"height = width * «2»", "height = width * «3»"},
			{"print('done')", ""},
		},
		"lines alike in nothing": {
			{"open(path, mode);", "wait(lock, 5);"},
			{"first words", ""},
		},
		"a call split over lines": {
			{"result = compute(alpha, «beta», gamma)", "result = compute("},
			{"", "    alpha,"},
			{"", "    «delta»,"},
			{"", "    gamma"},
			{"", ")"},
		},
		"a call split and nothing else": {
			{"~send(message, receiver)", "~send(message,"},
			{"", "~     receiver)"},
		},
		"a split line whose rest starts like the whole": {
			{"", "~napi_status status ="},
			{"~napi_status status = napi_get_value_string(env, value, &length);", "~    napi_get_value_string(env, value, &length);"},
		},
		"a reflowed paragraph": {
			{"The engine reads a page of rows and then", "The engine reads a page of"},
			{"writes «their» markup for the browser to show", "rows and then writes «its» markup for the"},
			{"on the screen.", "browser to show on the screen."},
		},
		"a reflowed comment": {
			{"// Close waits for all «open» requests and then frees", "// Close waits for all «running» requests"},
			{"// the listener and its buffers.", "// and then frees the listener and"},
			{"", "// its buffers."},
		},
		"code that joins a comment": {
			{"// Check the key before the request is read or answered", "// Check the key before the request is"},
			{"// in any way.", "// read or answered in any way."},
			{"«verify(key)»", "// «verify(key)»"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var sides [2][]string
			for i := range want {
				for side, text := range want[i] {
					if text != "" {
						sides[side] = append(sides[side], undrawn.Replace(text))
					}
				}
			}
			patch, file := openEdit(t, sides[0], sides[1])
			var got [][2]string
			for _, pair := range alignedFrom(t, patch, file, 1, 100) {
				got = append(got, [2]string{drawn(pair.Left), drawn(pair.Right)})
			}
			if !slices.Equal(got, want) {
				t.Errorf("got  %q\nwant %q", got, want)
			}
		})
	}
}

func TestLongEditsStayAligned(t *testing.T) {
	for _, size := range []int{300, 1000, 6000} {
		var before, after []string
		for i := range size {
			line := []string{fmt.Sprintf("if step(%d) {", i), fmt.Sprintf("\tuse(%d)", i), "}"}[i%3]
			if i%97 != 50 {
				before = append(before, line)
			}
			if i%41 == 7 {
				after = append(after, "// A new remark.")
			}
			if i%197 != 100 {
				after = append(after, "\t"+line)
			}
		}
		kept := 0
		for i := range size {
			if i%97 != 50 && i%197 != 100 {
				kept++
			}
		}
		for _, sides := range [][2][]string{{before, after}, {after, before}} {
			patch, file := openEdit(t, sides[0], sides[1])
			aligned := 0
			for _, pair := range alignedFrom(t, patch, file, 1, 100) {
				if pair.Left != nil && pair.Left.Marks.OnlySpace {
					aligned++
				}
			}
			if aligned != kept {
				t.Errorf("of %d lines, %d stand beside themselves, want %d", size, aligned, kept)
			}
		}
	}
}

type countedText struct {
	diff.Text
	frames map[int64]bool
}

func (c countedText) Chunk(position int64) ([]byte, error) {
	c.frames[position/diff.FrameSize] = true
	return c.Text.Chunk(position)
}

func TestAPageOfAHugeEditReadsFewFrames(t *testing.T) {
	for _, shape := range []struct{ lines, width int }{{100_000, 40}, {900, 5000}} {
		lines := make([]string, shape.lines)
		for i := range lines {
			lines[i] = fmt.Sprintf("%0*d", shape.width, i)
		}
		patch, file := openEdit(t, lines, lines[3:])
		counted := countedText{patch.Text, map[int64]bool{}}
		patch.Text = counted
		if _, _, err := page.ReadAligned(patch, file, page.Options{Offset: file.SplitRows / 2}); err != nil {
			t.Fatal(err)
		}
		if len(counted.frames) > 12 {
			t.Errorf("%+v: read %d frames", shape, len(counted.frames))
		}
	}
}

// editedLines returns random lines, and the same after lines were added, dropped, indented, edited and split.
func editedLines(random *rand.Rand, count int) (before, after []string) {
	newLine := func() string {
		words := make([]string, random.IntN(7))
		for i := range words {
			words[i] = []string{"}", "return", "会議", "(", fmt.Sprint("name", random.IntN(300))}[min(random.IntN(9), 4)]
		}
		return strings.Join(words, " ")
	}
	for range count {
		line := newLine()
		before = append(before, line)
		switch random.IntN(8) {
		case 0:
		case 1:
			after = append(after, newLine(), line)
		case 2:
			after = append(after, line+" more")
		case 3:
			after = append(after, strings.SplitN(line, " ", 2)...)
		default:
			after = append(after, "\t"+line)
		}
	}
	if random.IntN(2) == 0 {
		return after, before
	}
	return before, after
}

func TestEveryLineShowsOnceAndAlikeFromAnyPage(t *testing.T) {
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 11))
		before, after := editedLines(random, []int{4, 30, 400, 2200}[seed%4])
		patch, file := openEdit(t, before, after)
		checkAligned(t, random, patch, file)

		patch, files := patchtest.Open(t, patchtest.Random(seed))
		for i := range files {
			checkAligned(t, random, patch, &files[i])
		}
		if t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

// A placedPair is the counted row of a pair, and the offsets of its lines or -1.
type placedPair struct{ row, left, right int64 }

func placesOf(pairs []page.Pair) (places []placedPair) {
	for _, pair := range pairs {
		place := placedPair{left: -1, right: -1}
		if pair.Left != nil {
			place.row, place.left = pair.Left.SplitOffset, pair.Left.Offset
		}
		if pair.Right != nil {
			place.row, place.right = pair.Right.SplitOffset, pair.Right.Offset
		}
		places = append(places, place)
	}
	return places
}

func checkAligned(t *testing.T, random *rand.Rand, patch *diff.Patch, file *diff.File) {
	pairs := alignedFrom(t, patch, file, 0, page.MaxRows)
	shown := make([]*page.Line, file.Rows)
	last := [2]int64{-1, -1}
	for _, pair := range pairs {
		for side, line := range [2]*page.Line{pair.Left, pair.Right} {
			if line == nil {
				continue
			}
			if line.Offset <= last[side] || line.Side == [2]diff.Side{diff.RightSide, diff.LeftSide}[side] {
				t.Errorf("row %d is out of place", line.Offset)
			}
			shown[line.Offset], last[side] = line, line.Offset
		}
	}
	if missing := slices.Index(shown, nil); missing >= 0 {
		t.Errorf("row %d is not shown", missing)
		return
	}
	places := placesOf(pairs)
	for range 6 {
		offset := random.Int64N(file.SplitRows)
		some, end, err := page.ReadAligned(
			patch,
			file,
			page.Options{Offset: offset, Limit: 1 + random.IntN(120), TextOffset: random.Int64N(2)},
		)
		want := slices.DeleteFunc(
			slices.Clone(places),
			func(p placedPair) bool { return p.row < offset || p.row >= end },
		)
		if got := placesOf(some); err != nil || !slices.Equal(got, want) || got[0].row != offset {
			t.Errorf("the pairs from %d are %v, %v; want %v", offset, got, err, want)
		}

		lines := read(t, patch, file, page.Options{Offset: random.Int64N(file.Rows), Limit: 1 + random.IntN(300)}).Lines
		if row, err := page.AlignedOffset(
			patch,
			file,
			&lines[0],
		); err != nil ||
			row != shown[lines[0].Offset].SplitOffset {
			t.Errorf(
				"row %d converts to %d, %v; want %d",
				lines[0].Offset,
				row,
				err,
				shown[lines[0].Offset].SplitOffset,
			)
		}
		if err := page.FindMarks(patch, file, lines); err != nil {
			t.Error(err)
		}
		for _, line := range lines {
			if want := shown[line.Offset].Marks; fmt.Sprint(line.Marks) != fmt.Sprint(want) {
				t.Errorf("row %d has the marks %v, but side by side %v", line.Offset, line.Marks, want)
			}
		}
	}
}
