package patchtest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/quire-review/quire/shared/diff"
)

// File is what a random patch holds for one path.
type File struct {
	Path string
	Rows []Row
}

// Row is a whole row. A line number is 0 where the row has none.
type Row struct {
	Kind          diff.Kind
	Before, After int64
	Text          string
}

// Random returns a patch in git's form that depends only on seed.
func Random(seed uint64) []byte {
	patch, _ := RandomWithRows(seed)
	return patch
}

// RandomWithRows also returns what the patch holds. Its lines and blocks cross frames, pages and checkpoints.
func RandomWithRows(seed uint64) ([]byte, []File) {
	random := rand.New(rand.NewPCG(seed, 1))
	var patch bytes.Buffer
	files := make([]File, 1+random.IntN(5))
	for i := range files {
		path := fmt.Sprintf("dir%d/file %d.txt", random.IntN(3), i)
		files[i] = File{path, randomRows(random)}
		fmt.Fprintf(&patch, "diff --git a/%s b/%[1]s\nindex 1111111..2222222 100644\n", path)
		fmt.Fprintf(&patch, "--- a/%s\t\n+++ b/%[1]s\t\n", path)
		for _, row := range files[i].Rows {
			patch.WriteString(markers[row.Kind] + row.Text + "\n")
		}
	}
	return patch.Bytes(), files
}

var markers = map[diff.Kind]string{diff.KindContext: " ", diff.KindAdded: "+", diff.KindDeleted: "-"}

func randomRows(random *rand.Rand) (rows []Row) {
	before, after := int64(1), int64(1)
	for range 1 + random.IntN(4) {
		skipped := random.Int64N(50)
		before, after = before+skipped, after+skipped
		header, firstBefore, firstAfter := len(rows), before, after
		rows = append(rows, Row{Kind: diff.KindHunk})
		for _, kind := range randomKinds(random) {
			row := Row{Kind: kind, Text: randomText(random)}
			if kind.HasBefore() {
				row.Before, before = before, before+1
			}
			if kind.HasAfter() {
				row.After, after = after, after+1
			}
			rows = append(rows, row)
		}
		rows[header].Text = fmt.Sprintf("@@ -%d,%d +%d,%d @@ func()",
			firstBefore, before-firstBefore, firstAfter, after-firstAfter)
	}
	if random.IntN(3) == 0 {
		rows = append(rows, Row{Kind: diff.KindMetadata, Text: `\ No newline at end of file`})
	}
	return rows
}

func randomKinds(random *rand.Rand) []diff.Kind {
	kinds := []diff.Kind{diff.KindContext}
	for range 1 + random.IntN(4) {
		for _, kind := range []diff.Kind{diff.KindDeleted, diff.KindAdded, diff.KindContext} {
			count := random.IntN(5)
			if random.IntN(25) == 0 {
				count = random.IntN(1300)
			}
			for range count {
				kinds = append(kinds, kind)
			}
		}
	}
	if !slices.Contains(kinds, diff.KindDeleted) {
		kinds = append(kinds, diff.KindAdded)
	}
	return kinds
}

var pieces = []string{
	"x", "word", " ", "\t", "é", "€", "😀", "<i>", "&", `"`, `\`, "\r",
	"\x00", "\x1b[1m", "\u2028", "\xff", "\xe2\x82",
	"-- ", "++ ", "@@ -1 +1 @@", "diff --git a/x b/x",
}

func randomText(random *rand.Rand) string {
	count := random.IntN(12)
	switch n := random.IntN(1500); {
	case n == 0:
		count = 15000 + random.IntN(50000)
	case n < 15:
		count = random.IntN(3000)
	}
	var text strings.Builder
	for range count {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}
