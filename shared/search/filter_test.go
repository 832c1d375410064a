package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/search"
)

func filterOf(t *testing.T, patch *diff.Patch) [][]byte {
	t.Helper()
	filter, err := search.MakeFilter(patch)
	if err != nil {
		t.Fatal(err)
	}
	return filter
}

// checkFiltered compares a filtered search with a plain one. It returns the lines found and the frames skipped.
func checkFiltered(t *testing.T, patch *diff.Patch, filter [][]byte, q search.Query) (lines, skipped int) {
	t.Helper()
	pattern, err := search.Compile(q)
	if err != nil {
		t.Fatal(err)
	}
	frames, _ := pattern.Frames(func(bucket int) ([]byte, error) { return filter[bucket], nil })
	want, _ := findAll(t, patch, q, patch.Summary.Rows, 1000)
	for _, limit := range []int64{0, 7} {
		var searcher search.Searcher
		var got []search.Match
		var count int64
		for span := (search.Range{To: patch.Summary.Rows, Limit: limit}); span.From.Row < span.To; {
			result, err := searcher.StepIn(frames, patch, pattern, span)
			if err != nil {
				t.Fatal(err)
			}
			got, count, span.From = append(got, result.Matches...), count+result.Count, result.Next
		}
		if count != int64(len(want)) || limit > 0 && !slices.Equal(got, want) {
			t.Fatalf("%+v: counted %d lines and listed %d, want %d", q, count, len(got), len(want))
		}
	}
	for frame := range patch.Summary.Bytes / diff.FrameSize {
		if !frames.Has(frame) {
			skipped++
		}
	}
	return len(want), skipped
}

func TestAFilterLosesNoMatch(t *testing.T) {
	found, skipped := 0, 0
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 11))
		word := func() string { return fmt.Sprintf("Wört%c_%dK", 'a'+random.IntN(26), random.IntN(4)) }
		var text strings.Builder
		for file := 0; text.Len() < 12*diff.FrameSize; file++ {
			lines := make([]string, 1+random.IntN(400))
			for i := range lines {
				length := random.IntN(40)
				if random.IntN(900) == 0 {
					length = random.IntN(50_000)
				}
				lines[i] = strings.Repeat("hay ", length)
				if random.IntN(100) == 0 {
					lines[i] += word() + "(" + word() + ")"
				}
			}
			text.WriteString(patchtest.AddedLines(fmt.Sprint(word(), file), lines...))
		}
		patch, _ := patchtest.Open(t, []byte(text.String()))
		filter := filterOf(t, patch)
		for range 4 {
			for _, q := range []search.Query{
				{Text: word()},
				{Text: word() + "(W"},
				{Text: strings.ToUpper(word()), IgnoreCase: true},
				{Text: strings.ToUpper(word())[3:], IgnoreCase: true},
				{Text: word() + "|" + word(), Regexp: true},
				{Text: word() + `|K\)`, Regexp: true}, // the second has no gram
			} {
				lines, frames := checkFiltered(t, patch, filter, q)
				found, skipped = found+lines, skipped+frames
			}
		}
	}
	if found < 100 || skipped < 100 {
		t.Errorf("only %d matches were compared, and %d frames skipped", found, skipped)
	}
}

func TestAFilterFindsAMatchAtTheEdgeOfAFrame(t *testing.T) {
	for _, width := range []int{100, 9000, 40_000, 300_000} {
		plain := added(slices.Repeat([]string{strings.Repeat("x", width)}, 4*diff.FrameSize/width+1)...)
		for _, shift := range []int{-40, -6, -4, -1, 0, 1, 40, -width / 2, width / 2} {
			text, at := slices.Clone(plain), 2*diff.FrameSize+shift
			for strings.Trim(string(text[at:at+6]), "x") != "" {
				at++
			}
			copy(text[at:], "needle")
			patch, _ := patchtest.Open(t, text)
			if lines, _ := checkFiltered(t, patch, filterOf(t, patch), search.Query{Text: "needle"}); lines != 1 {
				t.Errorf("lines of %d, %d past the edge: %d matches", width, shift, lines)
			}
		}
	}
}
