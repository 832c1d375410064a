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

// wantedPairs lays rows out side by side, as their offsets, with -1 for an empty side.
func wantedPairs(rows []patchtest.Row) (pairs [][2]int64) {
	var sides [2][]int64
	flush := func() {
		for i := range max(len(sides[0]), len(sides[1])) {
			pair := [2]int64{-1, -1}
			for side, offsets := range sides {
				if i < len(offsets) {
					pair[side] = offsets[i]
				}
			}
			pairs = append(pairs, pair)
		}
		sides = [2][]int64{}
	}
	for i, row := range rows {
		offset, note := int64(i), row.Kind == diff.KindMetadata
		if row.Kind == diff.KindDeleted && len(sides[1]) > 0 {
			flush()
		}
		switch {
		case row.Kind == diff.KindAdded || note && len(sides[1]) > 0:
			sides[1] = append(sides[1], offset)
		case row.Kind == diff.KindDeleted || note && len(sides[0]) > 0:
			sides[0] = append(sides[0], offset)
		default:
			flush()
			pairs = append(pairs, [2]int64{offset, offset})
		}
	}
	flush()
	return pairs
}

func offsetOf(t *testing.T, line *page.Line, rows []patchtest.Row) int64 {
	t.Helper()
	if line == nil {
		return -1
	}
	if row := rows[line.Offset]; line.Kind != row.Kind || !strings.HasPrefix(row.Text, string(line.Text)) ||
		line.Kind.HasAfter() && line.After != row.After {
		t.Fatalf("row %d is %+v", line.Offset, line)
	}
	return line.Offset
}

func TestBothSidesHoldExactlyTheUnifiedRows(t *testing.T) {
	for seed := range uint64(40) {
		text, want := patchtest.RandomWithRows(seed)
		patch, files := patchtest.Open(t, text)
		random := rand.New(rand.NewPCG(seed, 7))
		for i := range files {
			file, rows, name := &files[i], want[i].Rows, fmt.Sprintf("seed %d, file %d", seed, i)
			wanted := wantedPairs(rows)
			pairsFrom := func(offset int64) (got [][2]int64) {
				pairs, err := page.ReadPairs(patch, file, page.Options{Offset: offset, Limit: 1 + random.IntN(500)})
				for _, pair := range pairs {
					got = append(got, [2]int64{offsetOf(t, pair.Left, rows), offsetOf(t, pair.Right, rows)})
				}
				if err != nil || len(got) == 0 || !slices.Equal(got, wanted[offset:][:len(got)]) {
					t.Fatalf("%s: the pairs from %d are %v, %v", name, offset, got, err)
				}
				return got
			}
			for offset := int64(0); offset < int64(len(wanted)); offset += int64(len(pairsFrom(offset))) {
				pairsFrom(random.Int64N(int64(len(wanted))))
			}

			lines := read(
				t,
				patch,
				file,
				page.Options{Offset: random.Int64N(file.Rows), Limit: 1 + random.IntN(30)},
			).Lines
			if err := page.FindPartners(patch, file, lines); err != nil {
				t.Fatal(err)
			}
			for _, line := range lines {
				pair, partner := wanted[line.SplitOffset], offsetOf(t, line.Partner, rows)
				if line.Side != diff.BothSides && pair != [2]int64{line.Offset, partner} &&
					pair != [2]int64{partner, line.Offset} {
					t.Fatalf("%s: row %d has the partner %d, but stands in %v", name, line.Offset, partner, pair)
				}
			}
		}
	}
}
